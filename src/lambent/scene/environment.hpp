// Light from infinitely far away, which is also the background.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <variant>

#include "lambent/image/image.hpp"

namespace lambent {

/// Linear in the direction's y. Equal ends make a constant environment.
struct Gradient {
  Rgb bottom{0, 0, 0};
  Rgb top{0, 0, 0};

  friend bool operator==(const Gradient&, const Gradient&) = default;
};

/// Equirectangular: the top row is +Y, the middle looks along -Z, and +X is a quarter to its right.
struct EnvironmentMap {
  std::shared_ptr<const Image> image;
  std::filesystem::path file;  ///< That it was read from, if any.

  friend bool operator==(const EnvironmentMap&, const EnvironmentMap&) = default;
};

/// The built-in soft boxes and backdrop.
struct Studio {
  friend bool operator==(const Studio&, const Studio&) = default;
};

/// Daylight: the air's scattering, the sun itself, and ground below the horizon.
struct Sky {
  float sun_elevation = 40;      ///< Degrees above the horizon.
  float sun_azimuth = -50;       ///< Degrees about +Y from +Z towards +X.
  float haze = 1;                ///< Multiplies a clear day's aerosols.
  Rgb ground{0.3f, 0.3f, 0.3f};  ///< Its albedo.

  friend bool operator==(const Sky&, const Sky&) = default;
};

struct Environment {
  using Source = std::variant<Gradient, EnvironmentMap, Studio, Sky>;

  Source source;
  float rotation = 0;  ///< Degrees about +Y, counter-clockwise when seen from above.
  float strength = 1;
  /// Whether shadow rays are aimed at it. By default they are, unless it is so even that following
  /// the materials finds it as well for less. The converged picture is the same either way.
  std::optional<bool> shadow_rays;

  friend bool operator==(const Environment&, const Environment&) = default;
};

}  // namespace lambent
