// How a scene is rendered. Each setting is declared here once, for scene files and all front ends.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "lambent/base/up_axis.hpp"
#include "lambent/image/tone_map.hpp"
#include "lambent/kernel/options.hpp"

namespace lambent {

using kernel::PixelFilter;
using kernel::SamplerKind;

inline constexpr uint32_t default_samples_per_pixel = 64;
inline constexpr uint32_t most_samples_per_pixel = 1U << 31;

/// How a shadow ray picks its light. It changes the noise, and not the converged picture.
enum class LightPicking : uint8_t { automatic, tree, power };

/// How much time goes into the BVHs that rays traverse. It changes speed, and no bit of a picture.
enum class BuildEffort : uint8_t { automatic, quick, thorough };

/// Whether paths follow what photons have learned. It changes the noise, and not the converged
/// picture.
enum class Guiding : uint8_t { automatic, on, off };

struct Settings {
  std::optional<Size> size;
  /// Rendering stops at whichever of the two comes first; with neither, at the default count.
  std::optional<uint32_t> spp;
  std::optional<double> time;
  uint32_t max_depth = 64;
  uint64_t seed = 0;
  SamplerKind sampler = SamplerKind::sobol;
  PixelFilter filter = PixelFilter::gaussian;
  bool clay = false;
  Display display;
  LightPicking light_picking = LightPicking::automatic;
  bool transparent = false;
  bool shadow_catcher = false;
  std::optional<double> ground_height;
  double clamp = 0;
  double noise_threshold = 0;
  bool denoise = false;
  AovSet aov;
  BuildEffort build_effort = BuildEffort::automatic;
  bool cutaway = false;
  UpAxis world_up = UpAxis::y;
  Guiding guiding = Guiding::automatic;

  /// Whether the film must keep the squares of the samples too.
  bool measures_noise() const { return noise_threshold > 0 || aov.has(Aov::variance); }

  friend bool operator==(const Settings&, const Settings&) = default;
};

/// The values that a number, or each side of a size, may take. Both ends are included.
template <class T>
struct Range {
  T low, high;
};

inline constexpr Range<uint32_t> image_side_range{1, 65536};
inline constexpr Range<float> exposure_range{-64, 64};
inline constexpr std::array<std::string_view, 2> sampler_names{"sobol", "random"};
inline constexpr std::array<std::string_view, 3> filter_names{"box", "tent", "gaussian"};
inline constexpr std::array<std::string_view, 3> light_picking_names{"auto", "tree", "power"};
inline constexpr std::array<std::string_view, 3> guiding_names{"auto", "on", "off"};
inline constexpr std::array<std::string_view, 3> build_effort_names{"auto", "quick", "thorough"};

/// Calls `visit(name, help, field, domain)` for each setting. The domain of an enumeration, or of
/// a set of its values, is the array of its names, in order; that of any other field is a Range. On
/// the command line a name's underscores are hyphens.
template <class SettingsType, class Visitor>
void for_each_setting(SettingsType& settings, Visitor&& visit) {
  visit("size", "Width and height in pixels (default: 1024 on the longer side)", settings.size,
        image_side_range);
  visit("spp", "Samples per pixel (default: 64, or no limit when a time is given)", settings.spp,
        Range<uint32_t>{1, most_samples_per_pixel});
  visit("time", "Stop after about this many seconds of rendering", settings.time,
        Range<double>{1e-3, 1e9});
  visit("max_depth", "Most scattering events on a path: 0 shows emitters, 1 adds direct light",
        settings.max_depth, Range<uint32_t>{0, 4096});
  visit("seed", "Picks the random numbers", settings.seed, Range<uint64_t>{0, UINT64_MAX});
  visit("sampler", "Where sample points come from", settings.sampler, sampler_names);
  visit("filter", "The pixel filter", settings.filter, filter_names);
  visit("light_picking", "How shadow rays pick a light; auto takes the tree if there are many",
        settings.light_picking, light_picking_names);
  visit("guiding", "Steer paths towards light that is hard to find; auto does where that pays",
        settings.guiding, guiding_names);
  visit("clay", "Make all that emits nothing opaque Lambertian grey", settings.clay,
        Range<bool>{false, true});
  visit("transparent", "Leave the background out, and give the picture an alpha channel",
        settings.transparent, Range<bool>{false, true});
  visit("exposure", "Brighten 8-bit output by this many stops", settings.display.exposure,
        exposure_range);
  visit("tonemap",
        "How 8-bit output fits light into a display's range; auto is srgb for an unlit "
        "model, neutral for a model in Lambent's own light, and else agx",
        settings.display.tone_map, tone_map_names);
  visit("denoise", "Remove the noise with Open Image Denoise", settings.denoise,
        Range<bool>{false, true});
  visit("noise_threshold", "Stop each pixel at this relative error, such as 0.02; 0 never does",
        settings.noise_threshold, Range<double>{0, 1});
  visit("clamp", "Dim samples that are brighter than this, against fireflies; 0 never does",
        settings.clamp, Range<double>{0, 1e30});
  visit("shadow_catcher", "Show the shadows that fall on an unseen level ground",
        settings.shadow_catcher, Range<bool>{false, true});
  visit("ground_height", "Where that ground is (default: at the scene's lowest point)",
        settings.ground_height, Range<double>{-1e30, 1e30});
  visit("aov", "AOVs to write besides the colour", settings.aov, aov_names);
  visit("build_effort",
        "A quick BVH starts sooner and traces slower; auto takes what ends the job sooner",
        settings.build_effort, build_effort_names);
  visit("cutaway",
        "Let light in through the single-sided walls that the camera looks through (default: for "
        "a model that has such walls)",
        settings.cutaway, Range<bool>{false, true});
  visit("world_up", "Which axis is up in the normals, positions and cameras that are written",
        settings.world_up, up_axis_names);
}

}  // namespace lambent
