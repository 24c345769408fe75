#include "lambent/render/guiding_choice.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "lambent/bake/enclosure.hpp"
#include "lambent/device/cpu/probe.hpp"

namespace lambent {
namespace {

constexpr uint32_t probe_rays = 128;
constexpr uint32_t samples_per_probe_ray = 32;
/// Below these relative variances, guiding saves less than its kernel costs. In the open, paths are
/// short and stratification does much of its work already.
constexpr double least_variance_indoors = 0.85;
constexpr double least_variance_in_the_open = 2.4;
/// A room that lacks a wall, for its camera to look in, still has this share of hits.
constexpr double least_indoors_for_a_room = 0.9;
/// In steradians. A bounce through glass finds a larger sun often enough.
constexpr float largest_small_sun = 0.01f;

/// Its caustics are fireflies so rare that no probe would see one.
bool has_sun_on_glass(const kernel::LightArrays<bake::Array>& lights) {
  return !lights.casters.empty() &&
         std::ranges::any_of(lights.distant_lights, [](const kernel::DistantLight& sun) {
           return !sun.is_delta() && 2 * pi * sun.cap_height < largest_small_sun;
         });
}

/// A view of one pixel, from somewhere amid the scene's detail.
kernel::ViewSetup probe_ray(const BakedScene& baked, uint32_t index) {
  const auto draw = [&](uint32_t number) {
    return kernel::to_unit_float(kernel::hash(kernel::hash(index), number));
  };
  const Bounds& detail = baked.lights().detail;
  const Vec3 origin = detail.low + detail.size() * Vec3{draw(0), draw(1), draw(2)};
  const kernel::Frame frame = kernel::Frame::around(kernel::sample_cap({draw(3), draw(4)}, 2));
  return {{.position = origin, .frame = frame, .pixel_size = 0},
          index,
          bake::media_around(origin, baked.geometry(), baked.materials())};
}

struct ProbeResult {
  bool is_covered = false;
  std::optional<double> relative_variance;  ///< Of one sample, if any found light.
};

ProbeResult probe_along(const cpu::Probe& probe, uint32_t ray) {
  double sum = 0;
  double squares = 0;
  for (uint32_t sample = 0; sample < samples_per_probe_ray; ++sample) {
    const kernel::SampleResult result = probe.trace(ray, sample);
    if (result.covered == 0) return {};
    sum += average(result.radiance);
    squares += square(double{average(result.radiance)});
  }
  if (!(sum > 0 && std::isfinite(squares))) return {true};
  return {true, samples_per_probe_ray * squares / square(sum) - 1};
}

SceneProbe probe_scene(const BakedScene& baked, uint32_t max_depth) {
  FrameRequest frame{
      {.setup = {.width = 1, .pixels_per_view = 1, .max_depth = max_depth, .starts_in_media = true},
       .pixel_count = probe_rays,
       .variant = kernel::choose_variant(baked.features())}};
  frame.views.resize(probe_rays);
  tbb::parallel_for(0U, probe_rays,
                    [&](uint32_t ray) { frame.views[ray] = probe_ray(baked, ray); });
  cpu::HostScene host;
  baked.for_each_part(Changes::all(), [&](const auto& part) { host.set(part); });
  const cpu::Probe probe(host, std::move(frame));

  std::array<ProbeResult, probe_rays> results;
  tbb::parallel_for(0U, probe_rays,
                    [&](uint32_t ray) { results.at(ray) = probe_along(probe, ray); });
  double indoors = 0;
  double variances = 0;
  double lit = 0;
  for (const auto& [is_covered, relative_variance] : results) {
    indoors += is_covered ? 1.0 / probe_rays : 0;
    variances += relative_variance.value_or(0);
    lit += relative_variance ? 1 : 0;
  }
  return {indoors, variances / max(lit, 1.0)};
}

}  // namespace

void GuidingChoice::update(const Scene& scene, Changes changes) {
  if (changes.lights || scene.settings.max_depth != max_depth_) probe_.reset();
  setting_ = scene.settings.guiding;
  // Clay has a kernel so much faster than the guided one that few rooms would gain.
  if (setting_ == Guiding::automatic && scene.settings.clay) setting_ = Guiding::off;
  max_depth_ = scene.settings.max_depth;
  is_model_ = scene.is_model;
}

bool GuidingChoice::guides(const BakedScene& baked, const View& view) const {
  if (setting_ == Guiding::off || !baked.lights().has_light || max_depth_ == 0) return false;
  if (view.is_blurred() ||
      kernel::has(baked.features(), kernel::feature::motion | kernel::feature::grids))
    return false;
  if (setting_ == Guiding::on) return true;
  const bool is_outside = !baked.geometry().bounds.contains(view.camera.look_from);
  // Photons know nothing of the light that these two let in.
  if (view.has_own_lighting() || (is_outside && baked.frame().setup.cutaway)) return false;
  // Data sets show models from outside under a sky, and must not even pay for the probe.
  const bool is_model_from_outside = is_model_ && is_outside;
  if (is_model_from_outside && baked.has_sky()) return false;
  if (!is_model_from_outside && has_sun_on_glass(baked.lights().arrays)) return true;

  if (!probe_) probe_ = probe_scene(baked, max_depth_);
  if (is_model_from_outside && probe_->indoors < least_indoors_for_a_room) return false;
  return probe_->relative_variance >
         std::lerp(least_variance_in_the_open, least_variance_indoors, probe_->indoors);
}

}  // namespace lambent
