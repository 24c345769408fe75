#include "lambent/bake/bvh/build_plan.hpp"

#include <tbb/global_control.h>

namespace lambent::bake {
namespace {

// Measured on an H200 and its host. They need only be right within a factor of two.
constexpr double sbvh_seconds_per_primitive = 8e-6;  ///< On one thread.
constexpr double hlbvh_seconds_per_primitive = 1e-6;
constexpr double gpu_build_seconds = 0.005;
constexpr double samples_per_second = 5e8;
/// Most of such a picture is empty, and its paths are short.
constexpr double transparent_samples_per_second = 5e9;
/// The share of the time for rendering that an SBVH saves.
constexpr double gain_of_sbvh = 0.08;
/// The host has its own work meanwhile, such as decoding textures.
constexpr double idle_share_of_host = 0.25;

/// Below this the host is done before a GPU has started.
constexpr uint32_t least_primitives_for_gpu = 2048;
constexpr uint32_t most_primitives_for_free_sbvh = 128;

double seconds_to_render(const Settings& settings, size_t view_count) {
  const double samples = static_cast<double>(settings.size.value_or(Size{1024, 1024}).area()) *
                         settings.spp.value_or(default_samples_per_pixel);
  const double rate = settings.transparent ? transparent_samples_per_second : samples_per_second;
  return static_cast<double>(view_count) * settings.time.value_or(samples / rate);
}

}  // namespace

Builder choose_builder(const Settings& settings, const BuildContext& context, uint64_t primitives) {
  if (settings.build_effort == BuildEffort::thorough) return Builder::sbvh;
  const bool is_quick =
      settings.build_effort == BuildEffort::quick || primitives > most_primitives_for_sbvh;
  const Builder on_host = is_quick ? Builder::hlbvh : Builder::sbvh;
  if (!context.gpu || primitives < least_primitives_for_gpu) return on_host;

  using Control = tbb::global_control;
  const auto threads = static_cast<double>(Control::active_value(Control::max_allowed_parallelism));
  const double host_seconds = static_cast<double>(primitives) / threads *
                              (is_quick ? hlbvh_seconds_per_primitive : sbvh_seconds_per_primitive);
  const double wait = context.gpu->seconds_until_ready();
  if (is_quick) return host_seconds < wait ? on_host : Builder::gpu;
  const double gain = seconds_to_render(settings, context.view_count) *
                      (gain_of_sbvh + (context.overlaps_rendering ? idle_share_of_host : 0));
  return host_seconds < wait + gpu_build_seconds + gain ? on_host : Builder::gpu;
}

BuiltBvh build_with(Builder builder, const BuildContext& context, const PrimitiveList& primitives) {
  if (builder == Builder::sbvh) return {build_bvh(primitives, BuildEffort::thorough), builder};
  if (builder == Builder::gpu && primitives.size() >= least_primitives_for_gpu) {
    if (auto bvh = context.gpu->build(primitives)) {
      return {with_primitives(std::move(*bvh), primitives), builder};
    }
  }
  // A TLAS of a few instances is worth the little that an SBVH costs.
  if (builder == Builder::gpu && primitives.size() < most_primitives_for_free_sbvh) {
    return {build_bvh(primitives, BuildEffort::thorough), Builder::sbvh};
  }
  return {build_bvh(primitives, BuildEffort::quick), Builder::hlbvh};
}

}  // namespace lambent::bake
