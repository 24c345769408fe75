// Which of a batch's pixels need their samples traced.
#pragma once

#include "lambent/kernel/bvh/beam.hpp"
#include "lambent/kernel/integrator/job.hpp"

namespace lambent::kernel {

/// Holds every ray that the camera may make for a pixel. Its t is depth.
LAMBENT_PORTABLE Beam beam_of(const Camera& camera, uint32_t x, uint32_t y) {
  const Vec2 film = camera.centre_of(x, y) * camera.pixel_size;
  const float filter = filter_reach(camera.filter) * camera.pixel_size;
  if (camera.orthographic) {
    const Vec3 offset = camera.frame.to_world({film.x, -film.y, 0});
    const float rounding = max_component(abs(offset)) * 0x1p-18f;
    return {{camera.position + offset, -camera.frame.z}, filter + rounding, 0};
  }
  const float defocus = camera.lens_radius > 0 ? camera.lens_radius / camera.focus_distance : 0;
  return {{camera.position, camera.frame.to_world({film.x, -film.y, -1})},
          camera.lens_radius,
          filter + defocus};
}

/// Whether to look for pixels that see only a transparent background. Their samples are all zero,
/// and most pixels of a data set are such. A beam costs about as much as a camera ray.
LAMBENT_PORTABLE bool culls_pixels(const FrameSetup& frame, const Batch& batch) {
  return frame.transparent && !frame.catches_shadows && frame.beams_suffice &&
         batch.sample_count >= 4;
}

/// Whether a batch needs a list of its active pixels. Without one, all are traced.
inline bool lists_active_pixels(const FrameSetup& frame, const FilmSetup& film,
                                const Batch& batch) {
  return batch.adds_color() && (film.is_adaptive() || culls_pixels(frame, batch));
}

/// Gives the film what tracing would, for a pixel whose camera rays all miss.
LAMBENT_PORTABLE Tally add_misses(const Batch& batch, uint32_t pixel, const Film& film) {
  const Tally tally = film.add_samples(pixel, batch.first_sample, batch.sample_count, [](uint32_t) {
    return SampleResult{{}, 1};
  });
  if (batch.adds_camera_hits(film.setup)) {
    film.count_aov_samples(pixel, batch.first_sample + batch.sample_count);
  }
  return tally;
}

/// Returns whether the pixel's samples are to be traced. If not, the film and `tally` have them.
template <RandomStreams Streams>
LAMBENT_PORTABLE bool settle_unless_active(const Job<Streams>& job, const Batch& batch,
                                           uint32_t pixel, const Film& film, Tally& tally) {
  set_current_sample({pixel, batch.first_sample});
  if (has_converged(film.squares_at(pixel))) {
    tally.skipped_samples += batch.sample_count;
    return false;
  }
  if (!culls_pixels(job.frame, batch) || film.at(color_plane, pixel).covered > 0) return true;
  const auto [x, y] = job.frame.coordinates_of(pixel);
  if (may_hit(job.geometry, beam_of(job.camera_of(pixel), x, y))) return true;
  tally += add_misses(batch, pixel, film);
  return false;
}

}  // namespace lambent::kernel
