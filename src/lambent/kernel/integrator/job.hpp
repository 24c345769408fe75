// What a device hands to the kernel: the scene, the views of it, and a batch of samples to trace.
#pragma once

#include "lambent/base/up_axis.hpp"
#include "lambent/kernel/divisor.hpp"
#include "lambent/kernel/film/film.hpp"
#include "lambent/kernel/guiding/field.hpp"
#include "lambent/kernel/integrator/camera.hpp"
#include "lambent/kernel/lights/lights.hpp"
#include "lambent/kernel/media/medium_stack.hpp"
#include "lambent/kernel/media/tracking.hpp"

namespace lambent::kernel {

struct SceneView {
  Geometry geometry;
  Appearance appearance;
  Lights lights;
  ConstSpan<uint32_t> object_ids;  ///< By `SurfacePoint::object`, if an AOV needs them.
  GuidingField guiding;
  Grids grids;
};

/// What differs between the views of one frame.
struct alignas(16) ViewSetup {
  Camera camera;
  uint64_t seed = 0;
  WideMediumStack media{};  ///< The solids that camera rays start in.
  ViewLighting lighting{};
  CameraMotion motion{};
};

/// A frame is its views' pictures, one below another. A device may hold only a band of its rows,
/// and numbers its pixels from the start of that.
struct FrameSetup {
  Divisor width;
  Divisor pixels_per_view;
  uint32_t first_pixel = 0;  ///< Of the band, in the whole frame.
  uint32_t max_depth = 0;
  bool transparent = false;  ///< Camera rays do not see the background.
  bool cutaway = false;      ///< See `is_cut_away`.
  bool catches_shadows = false;
  uint8_t caustics_period = 0;  ///< `DeltaCaustics` takes one sample in so many. 0 is none.
  bool has_far_plane = false;   ///< In any view. These two spare the others a load for each sample.
  bool starts_in_media = false;  ///< Likewise.
  bool has_motion = false;       ///< Of anything, while the shutter is open.
  /// Beams know nothing of moving cameras and of grids.
  bool beams_suffice = true;
  float ground_height = 0;
  UpAxis world_up = UpAxis::y;  ///< For AOVs.
  Vec3d origin{};               ///< Of the kernel's world, in the scene's.
  bool has_background = false;
  Rgb background{};  ///< What camera rays then see in place of the environment.

  void end_paths_at_first_surface() {
    max_depth = 0;
    catches_shadows = false;
    caustics_period = 0;
  }

  LAMBENT_PORTABLE uint32_t view_of(uint32_t pixel) const {
    return pixels_per_view.quotient_of(first_pixel + pixel);
  }
  /// It is also the subsequence of the pixel's random numbers, so those do not depend on the other
  /// views.
  LAMBENT_PORTABLE uint32_t index_in_view(uint32_t pixel) const {
    return pixels_per_view.remainder_of(first_pixel + pixel);
  }
  LAMBENT_PORTABLE std::array<uint32_t, 2> coordinates_of(uint32_t pixel) const {
    return {width.remainder_of(index_in_view(pixel)), width.quotient_of(index_in_view(pixel))};
  }
};

/// All that the kernel reads.
template <RandomStreams Streams>
struct Job : SceneView {
  FrameSetup frame;
  ConstSpan<ViewSetup> views;
  Sampler<Streams> sampler;

  LAMBENT_PORTABLE const ViewSetup& view_of(uint32_t pixel) const {
    return views[frame.view_of(pixel)];
  }
  LAMBENT_PORTABLE const Camera& camera_of(uint32_t pixel) const { return view_of(pixel).camera; }
  LAMBENT_PORTABLE const ViewLighting& lighting_of(uint32_t pixel) const {
    return view_of(pixel).lighting;
  }
  LAMBENT_PORTABLE float time_of(SampleId sample) const {
    return frame.has_motion ? sampler.draw(sample, draw_for::time).point().x : mid_shutter;
  }
  template <Features F = feature::motion>
  LAMBENT_PORTABLE Ray camera_ray(SampleId sample, float time) const {
    Camera camera = load_at_once(camera_of(sample.pixel));
    if (has(F, feature::motion) && frame.has_motion) {
      const CameraMotion& motion = view_of(sample.pixel).motion;
      if (motion.segments > 0) camera = camera.posed(motion.at(time));
    }
    const Draw draw = sampler.draw(sample, draw_for::camera);
    const auto [x, y] = frame.coordinates_of(sample.pixel);
    return camera.ray(x, y, draw.point(), {draw.choice(), draw.extra()});
  }
};

/// The first surface on a camera ray.
struct alignas(16) CameraHit {
  Vec3 origin;  ///< Of the ray, which may have moved past faces that alpha or culling let it
                ///< through.
  Hit hit;
};

/// Some samples of some pixels. An item is one sample of one pixel, and a pixel's items are
/// adjacent, so that threads which start together trace nearly the same camera ray.
struct Batch {
  /// With `aovs`, paths end at their first surface, and the colour stays as it is.
  enum class Planes : uint32_t { all, color, aovs };

  uint32_t first_pixel;
  uint32_t pixel_count;
  uint32_t first_sample;
  uint32_t sample_count;
  Planes planes = Planes::all;

  LAMBENT_PORTABLE uint32_t item_count() const { return pixel_count * sample_count; }
  LAMBENT_PORTABLE uint32_t item_of(uint32_t pixel, uint32_t sample) const {
    return (pixel - first_pixel) * sample_count + (sample - first_sample);
  }

  bool has_empty_pixels() const { return first_sample == 0 && planes != Planes::aovs; }
  bool adds_color() const { return planes != Planes::aovs; }
  LAMBENT_PORTABLE bool adds_camera_hits(const FilmSetup& film) const {
    return planes != Planes::color && film.averaged.count > 0 &&
           first_sample < FilmSetup::most_aov_samples;
  }
  bool adds_centre_rays(const FilmSetup& film) const {
    return planes != Planes::color && film.centred.count > 0 && first_sample == 0;
  }
};

/// A batch's active pixels: see active_pixels.hpp. Each has a slot, in any order.
struct Items {
  Batch batch;  ///< Its `first_pixel` and `pixel_count` count slots.
  /// By slot and by pixel. While no pixel is left out, both are empty and a pixel is its own slot.
  ConstSpan<uint32_t> pixels{};
  ConstSpan<uint32_t> slots{};
  Divisor samples_per_slot = batch.sample_count;

  LAMBENT_PORTABLE uint32_t count() const { return batch.item_count(); }
  LAMBENT_PORTABLE uint32_t pixel_at(uint32_t slot) const {
    return pixels.empty() ? slot : pixels[slot];
  }
  LAMBENT_PORTABLE uint32_t pixel_of(uint32_t item) const {
    return pixel_at(batch.first_pixel + samples_per_slot.quotient_of(item));
  }
  LAMBENT_PORTABLE uint32_t sample_of(uint32_t item) const {
    return batch.first_sample + samples_per_slot.remainder_of(item);
  }
  LAMBENT_PORTABLE uint32_t item_of(SampleId sample) const {
    return batch.item_of(slots.empty() ? sample.pixel : slots[sample.pixel], sample.index);
  }

  /// Adds one pixel's results to the film's colour, in sample order.
  LAMBENT_PORTABLE Tally accumulate(uint32_t slot, ConstSpan<SampleResult> results,
                                    const Film& film) const {
    const uint32_t pixel = pixel_at(slot);
    set_current_sample({pixel, batch.first_sample});
    const uint32_t first = batch.item_of(slot, batch.first_sample);
    return film.add_samples(pixel, batch.first_sample, batch.sample_count,
                            [&](uint32_t i) { return results[first + i]; });
  }
};

}  // namespace lambent::kernel
