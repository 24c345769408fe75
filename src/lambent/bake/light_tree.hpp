// Builds the light tree that kernel/lights/light_tree.hpp samples.
#pragma once

#include "lambent/bake/array.hpp"
#include "lambent/base/bounds.hpp"
#include "lambent/kernel/lights/light_groups.hpp"
#include "lambent/kernel/lights/light_tree.hpp"

namespace lambent::bake {

/// The directions within `angle` radians of a unit axis.
struct Cone {
  Vec3 axis{0, 0, 1};
  float angle = pi;
};

/// Bounds on a light's position, normals and intensity. It emits up to 90 degrees beyond its cone.
struct LightBounds {
  Bounds bounds;
  Cone cone;
  float intensity;
  uint32_t index;
};

struct LightTree {
  Array<kernel::LightNode> nodes;
  Array<uint64_t> trails;

  /// See kernel/lights/light_groups.hpp.
  Array<kernel::LightLink> groups() const;
};

/// Needs at least one light, each with an index below `light_count`. Every leaf has one light:
/// leaves of up to 16 similar triangles save a third of the levels, but gave 55% more error in
/// Sponza.
LightTree build_light_tree(std::vector<LightBounds> lights, size_t light_count);

}  // namespace lambent::bake
