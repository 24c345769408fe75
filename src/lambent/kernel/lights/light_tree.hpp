// Conty Estevez and Kulla 2018, "Importance Sampling of Many Lights with Adaptive Tree Splitting".
#pragma once

#include "lambent/base/vector.hpp"
#include "lambent/kernel/sampling/hash.hpp"
#include "lambent/kernel/span.hpp"

namespace lambent::kernel {

/// Lights within a box and the sphere around that, whose normals are within a cone.
struct alignas(16) LightNode {
  Vec3 centre;
  float radius;
  Vec3 axis;
  float intensity;  ///< The sum of the most that each sends in any direction.
  Vec3 half_size;
  float spread_cosine;
  float spread_sine;
  uint32_t index;  ///< A leaf's light; otherwise the first of two adjacent children.
  bool is_leaf;

  /// An estimate of the light that reaches a point. It is zero only where none can.
  LAMBENT_PORTABLE float importance(Vec3 point) const {
    const Vec3 offset = point - centre;
    const float distance_squared = length_squared(offset);
    // The gap to the box, unlike the distance to the centre, tells the cluster over a point from
    // its neighbours. The added term stands for the distance to the lights within.
    const Vec3 gap = max(abs(offset) - half_size, Vec3{});
    const float irradiance = intensity / max(length_squared(gap) + 0.05f * square(radius), 1e-20f);
    if (distance_squared <= square(radius)) return irradiance;

    // The least angle between a normal and a way to the point: the angle to the axis, less the
    // cone's, less the one that the sphere fills.
    const float per_distance = 1 / std::sqrt(distance_squared);
    float cosine = dot(offset, axis) * per_distance;
    float sine = safe_sqrt(1 - square(cosine));
    const auto subtract = [&](float other_cosine, float other_sine) {
      const bool within = cosine >= other_cosine;
      const float difference = cosine * other_cosine + sine * other_sine;
      sine = within ? 0 : sine * other_cosine - cosine * other_sine;
      cosine = within ? 1 : difference;
    };
    subtract(spread_cosine, spread_sine);
    subtract(safe_sqrt(1 - square(radius * per_distance)), radius * per_distance);
    return irradiance * max(cosine, 0.0f);
  }
};

struct PickedLight {
  uint32_t index;
  float probability;  ///< Zero if there is none.
};

/// The chance of going to an inner node's first child. NaN if neither can light the point.
LAMBENT_PORTABLE float first_child_share(View<LightNode> nodes, uint32_t first, Vec3 point) {
  const float importance = nodes[first].importance(point);
  return importance / (importance + nodes[first + 1].importance(point));
}

LAMBENT_PORTABLE PickedLight pick_from_tree(View<LightNode> nodes, Vec3 point, uint32_t bits) {
  float u = to_unit_float(bits);
  float probability = 1;
  uint32_t node = 0;
  while (!nodes[node].is_leaf) {
    // Reusing the number keeps it stratified, until too few of its digits are left.
    if (probability < 0x1p-10f) u = to_unit_float(hash(bits, node));
    const float first = first_child_share(nodes, nodes[node].index, point);
    if (!(first >= 0)) return {0, 0};
    const bool second = u >= first;
    const float share = second ? 1 - first : first;
    u = min((second ? u - first : u) / share, one_below_one);
    probability *= share;
    node = nodes[node].index + (second ? 1 : 0);
  }
  return {nodes[node].index, probability};
}

/// Of picking a light. Its `trail` has a bit for each turn from the root, lowest first.
LAMBENT_PORTABLE float tree_probability(View<LightNode> nodes, Vec3 point, uint64_t trail) {
  float probability = 1;
  for (uint32_t node = 0; !nodes[node].is_leaf; trail >>= 1) {
    const float first = first_child_share(nodes, nodes[node].index, point);
    if (!(first >= 0)) return 0;
    probability *= (trail & 1) != 0 ? 1 - first : first;
    node = nodes[node].index + static_cast<uint32_t>(trail & 1);
  }
  return probability;
}

}  // namespace lambent::kernel
