// A denoiser's guides: the albedo and the normal of the first rough surface, behind any mirrors and
// glass. They take a path of their own, so they are traced after the picture.
#pragma once

#include "lambent/kernel/film/denoiser_pixel.hpp"
#include "lambent/kernel/integrator/aovs.hpp"
#include "lambent/kernel/integrator/integrator.hpp"

namespace lambent::kernel {

template <RandomStreams Streams>
class GuideTracer {
 public:
  LAMBENT_PORTABLE explicit GuideTracer(const Job<Streams>& job) : job_(job), integrator_(job) {}

  LAMBENT_PORTABLE DenoiserPixel trace_pixel(uint32_t pixel, const Film& film) const {
    set_current_sample({pixel, 0});
    const FilmPixel sums = film.at(color_plane, pixel);
    const bool is_empty = job_.frame.transparent && sums.covered == 0;
    const Guides guides =
        mean_guides(pixel, is_empty ? 0 : min(sums.count, FilmSetup::most_aov_samples));
    // Guides do not show fog, but its light tells it from the ground.
    const bool is_ground = job_.frame.transparent && guides.albedo == Rgb{} &&
                           guides.normal == Vec3{} && sums.mean() == Rgb{};
    return {sums.mean(),
            sums.coverage(),
            guides.albedo,
            guides.normal,
            Rgb::all(sums.coverage()),
            is_empty || is_ground,
            is_ground && job_.frame.catches_shadows};
  }

 private:
  struct Guides {
    Rgb albedo{};
    Vec3 normal{};
  };

  static constexpr Features features = any_surface;
  static constexpr uint32_t most_mirrors = 8;
  /// A lobe whose pdf times its cosine is higher shows a picture of what lies beyond it.
  static constexpr float sharp_pdf = 50;

  LAMBENT_PORTABLE Guides mean_guides(uint32_t pixel, uint32_t samples) const {
    Vec3d albedo{};
    Vec3d normal{};
    for (uint32_t sample = 0; sample < samples; ++sample) {
      const Guides seen = trace(pixel, sample);
      if (!is_finite(seen.albedo + seen.normal)) continue;
      albedo += to_double(min(seen.albedo, Rgb::all(1)));
      normal += to_double(seen.normal);
    }
    const double divisor = max(samples, 1U);
    return {to_float(albedo / divisor), to_float(normal / divisor)};
  }

  // To follow the few rays that a varnish reflects would put the picture's own noise into its
  // guides, where a denoiser takes it for detail.
  static LAMBENT_PORTABLE bool shows_what_lies_beyond(const SeenSurface& seen) {
    const TextureReader<features> read = seen.reader();
    return seen.material().surface.visit<features>([&]<class Kind>(const Kind& surface) {
      const auto is_mostly_clear = [&](const MetallicRoughness& base) {
        return read(base.metallic) + read(base.transmission) >= 0.5f;
      };
      if constexpr (std::is_same_v<Kind, MetallicRoughness>) return is_mostly_clear(surface);
      if constexpr (std::is_same_v<Kind, Layered>) return is_mostly_clear(surface.base);
      return !std::is_same_v<Kind, Diffuse>;
    });
  }

  /// Traces the path's ray to a surface, through fog. Returns whether there is one.
  LAMBENT_PORTABLE bool find_surface(Path<features>& path) const {
    const Camera& camera = job_.camera_of(path.sample.pixel);
    const auto filter = [&](const Hit& hit, PrimitiveTag tag, Traits traits) {
      if (traits.is_fog()) return Presence{Role::ignored};
      return presence_for<features>(job_, camera, path, hit, tag, traits);
    };
    CandidateStorage candidates;
    do {
      ++path.rays;
      const auto nearest =
          traverse(job_.geometry, path.ray, path.next_query(), candidates, filter, path.time);
      arrive<features>(job_, path, nearest, candidates);
      const Hit& hit = path.arrival.hit;
      if (!hit.found() || (path.depth == 0 && camera.clips(path.ray, hit))) return false;
      if (!path.arrival.passes_by()) return true;
      integrator_.pass_by(path);
    } while (path.continues);
    return false;
  }

  // Backgrounds and lamps have detail that a denoiser should keep, so guides show them too.
  LAMBENT_PORTABLE Guides trace(uint32_t pixel, uint32_t sample) const {
    Path<features> path{};
    integrator_.start(path, pixel, sample);
    for (Guides guides;;) {
      if (!find_surface(path)) {
        if (path.depth == 0 && job_.frame.transparent) return guides;
        if (path.depth == 0 && job_.frame.has_background)
          return {path.throughput * min(job_.frame.background, Rgb::all(1)), guides.normal};
        const EnvironmentValue sky = job_.lights.template background<feature::all>(
            job_.lighting_of(pixel), path.ray.direction);
        return {path.throughput * min(sky.radiance, Rgb::all(1)), guides.normal};
      }
      const SeenSurface seen(job_, path.ray, path.arrival.hit, path.time);
      guides = {path.throughput * max(seen.color(), min(seen.emission(), Rgb::all(1))),
                seen.normal()};
      if (!shows_what_lies_beyond(seen)) return guides;

      // A pane leaves the pdf as it was, and is as sharp as a mirror.
      path.pdf = infinity;
      path.continues = false;
      integrator_.shade(path, [](const CameraHit&) { return false; });
      const bool is_sharp = path.pdf * std::abs(dot(path.ray.direction, guides.normal)) > sharp_pdf;
      if (!path.continues || !is_sharp || path.depth > most_mirrors) return guides;
    }
  }

  const Job<Streams>& job_;
  Integrator<features, Streams> integrator_;
};

}  // namespace lambent::kernel
