// Light from infinitely far away, which is also the background.
#pragma once

#include <filesystem>
#include <memory>
#include <variant>

#include "lambent/image/image.hpp"
#include "lambent/scene/fields.hpp"

namespace lambent {

/// Linear in the direction's y. Equal ends make a constant environment.
struct Gradient {
  Rgb bottom{0, 0, 0};
  Rgb top{0, 0, 0};

  static void for_each_field(auto&& visit) {
    visit("bottom", "Radiance straight down", &Gradient::bottom,
          {.range = non_negative_range, .is_required = true});
    visit("top", "Radiance straight up", &Gradient::top,
          {.range = non_negative_range, .is_required = true});
  }
  friend bool operator==(const Gradient&, const Gradient&) = default;
};

/// Equirectangular: the top row is +Y, the middle looks along -Z, and +X is a quarter to its right.
struct EnvironmentMap {
  std::shared_ptr<const Image> image;
  std::filesystem::path file;  ///< Empty if it was not read from a file.

  friend bool operator==(const EnvironmentMap&, const EnvironmentMap&) = default;
};

/// The built-in soft boxes and backdrop.
struct Studio {
  friend bool operator==(const Studio&, const Studio&) = default;
};

/// Daylight: atmospheric scattering, the sun's disc, and the ground below the horizon.
struct Sky {
  float sun_elevation = 40;
  float sun_azimuth = -50;
  float haze = 1;
  Rgb ground{0.3f, 0.3f, 0.3f};

  static void for_each_field(auto&& visit) {
    visit("sun_elevation", "Degrees above the horizon", &Sky::sun_elevation, {.range = {-90, 90}});
    visit("sun_azimuth", "Degrees about +Y, from +Z towards +X", &Sky::sun_azimuth, {});
    visit("haze", "Multiplies a clear day's aerosols", &Sky::haze, {.range = {0, 100}});
    visit("ground", "The albedo below the horizon", &Sky::ground, {unit_range});
  }
  friend bool operator==(const Sky&, const Sky&) = default;
};

struct Environment {
  using Source = std::variant<Gradient, EnvironmentMap, Studio, Sky>;

  Source source;
  float rotation = 0;
  float strength = 1;
  /// By default it is sampled as a light, unless it is so uniform that BSDF sampling does as well.
  std::optional<bool> shadow_rays;
  std::optional<Rgb> background;

  static void for_each_field(auto&& visit) {
    visit("rotation", "Degrees about +Y, counter-clockwise from above", &Environment::rotation, {});
    visit("strength", "Multiplies the radiance", &Environment::strength, {non_negative_range});
    visit("shadow_rays", "Whether it is sampled as a light. This changes only the noise",
          &Environment::shadow_rays, {});
    visit("background", "The radiance that the camera sees in its place. It lights nothing",
          &Environment::background, {.range = {0, 1e30}, .added_later = true});
  }
  friend bool operator==(const Environment&, const Environment&) = default;
};

}  // namespace lambent
