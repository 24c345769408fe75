// Arbitrary output variables: what a picture can hold besides its colour.
//
// To add one, give it a name and a row here, and its value in `aov_value` in integrator/aovs.hpp.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "lambent/base/portable.hpp"

namespace lambent {

/// docs/aovs.md defines them.
enum class Aov : uint8_t {
  albedo,
  normal,
  depth,
  position,
  uv,
  object_id,
  material_id,
  variance,
  samples,
  metallic,
  roughness,
  emission,
  camera_normal,
  flow,
  backward_flow
};

enum class AovSource : uint8_t {
  camera_rays,  ///< The mean over the first hits of the picture's own camera rays.
  centre_ray,   ///< One ray through the pixel's centre, for values that must not be blended.
  film          ///< It follows from the colour's samples, and needs no plane of its own.
};

/// How it is stored in PNG and PPM. All but `srgb` are 16-bit codes.
enum class AovCoding : uint8_t {
  srgb,
  direction,  ///< From -1 to 1.
  fraction,   ///< From 0 to 1.
  fitted,     ///< With the least power of two for a scale that holds its range.
  count,      ///< Likewise, but with a scale of at least 1.
  id
};

struct AovInfo {
  std::string_view name;
  std::string_view channels;  ///< A letter for each.
  AovSource source;
  AovCoding coding;
};

/// In the order of the enumeration.
inline constexpr auto aov_table = std::to_array<AovInfo>({
    {"albedo", "RGB", AovSource::camera_rays, AovCoding::srgb},
    {"normal", "XYZ", AovSource::camera_rays, AovCoding::direction},
    {"depth", "Z", AovSource::centre_ray, AovCoding::fitted},
    {"position", "XYZ", AovSource::centre_ray, AovCoding::fitted},
    {"uv", "UV", AovSource::centre_ray, AovCoding::fitted},
    {"object_id", "Y", AovSource::centre_ray, AovCoding::id},
    {"material_id", "Y", AovSource::centre_ray, AovCoding::id},
    {"variance", "RGB", AovSource::film, AovCoding::fitted},
    {"samples", "Y", AovSource::film, AovCoding::count},
    {"metallic", "Y", AovSource::camera_rays, AovCoding::fraction},
    {"roughness", "Y", AovSource::camera_rays, AovCoding::fraction},
    {"emission", "RGB", AovSource::camera_rays, AovCoding::fitted},
    {"camera_normal", "XYZ", AovSource::camera_rays, AovCoding::direction},
    {"flow", "UV", AovSource::centre_ray, AovCoding::fitted},
    {"backward_flow", "UV", AovSource::centre_ray, AovCoding::fitted},
});

constexpr const AovInfo& info_of(Aov aov) { return aov_table.at(static_cast<size_t>(aov)); }
constexpr std::string_view name_of(Aov aov) { return info_of(aov).name; }
constexpr std::string_view channels_of(Aov aov) { return info_of(aov).channels; }
constexpr bool is_id(Aov aov) { return info_of(aov).coding == AovCoding::id; }

inline constexpr auto aov_names = [] {
  std::array<std::string_view, aov_table.size()> names{};
  for (size_t i = 0; i < names.size(); ++i) names[i] = aov_table[i].name;
  return names;
}();

class AovSet {
 public:
  constexpr AovSet() = default;
  constexpr AovSet(std::initializer_list<Aov> members) {
    for (const Aov aov : members) set(aov, true);
  }

  /// What "all" means. Flow is left out, since a scene must be loaded for it.
  static constexpr AovSet all_of_one_pose() {
    AovSet aovs;
    aovs.bits_ = (1U << aov_table.size()) - 1 - bit(Aov::flow) - bit(Aov::backward_flow);
    return aovs;
  }

  constexpr bool has_flow() const { return has(Aov::flow) || has(Aov::backward_flow); }
  constexpr bool has(Aov aov) const { return (bits_ & bit(aov)) != 0; }
  constexpr bool has_ids() const { return has(Aov::object_id) || has(Aov::material_id); }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr void set(Aov aov, bool is_member) {
    bits_ = is_member ? bits_ | bit(aov) : bits_ & ~bit(aov);
  }

  /// In the order of the enumeration.
  std::vector<Aov> members() const {
    std::vector<Aov> list;
    for (size_t i = 0; i < aov_table.size(); ++i) {
      if (has(static_cast<Aov>(i))) list.push_back(static_cast<Aov>(i));
    }
    return list;
  }

  friend constexpr bool operator==(AovSet, AovSet) = default;

 private:
  static constexpr uint32_t bit(Aov aov) { return 1U << static_cast<uint32_t>(aov); }

  uint32_t bits_ = 0;
};

}  // namespace lambent
