// Conty Estevez and Kulla 2018, "Importance Sampling of Many Lights with Adaptive Tree Splitting".
#pragma once

#include "lambent/base/vector.hpp"
#include "lambent/kernel/sampling/hash.hpp"
#include "lambent/kernel/span.hpp"

namespace lambent::kernel {

/// A light tree node's reference to its light or its children.
struct LightLink {
  uint32_t index;  ///< A leaf's light; otherwise the first of two adjacent children.
  uint32_t is_leaf;
};

/// Bounds on a group of lights: a box, the sphere around it, and a cone of their normals.
struct alignas(16) LightNode {
  Vec3 centre;
  float radius;
  Vec3 axis;
  float intensity;  ///< The sum of the lights' peak intensities.
  Vec3 half_size;
  float spread_cosine;
  float spread_sine;
  LightLink below;

  /// An estimate of the light that reaches a point. It is zero only where none can.
  LAMBENT_PORTABLE float importance(Vec3 point) const {
    const Vec3 offset = point - centre;
    const float distance_squared = length_squared(offset);
    // The distance to the box separates the cluster over a point from its neighbours better than
    // the distance to the centre. The added term estimates the distance to the lights inside.
    const Vec3 gap = max(abs(offset) - half_size, Vec3{});
    const float irradiance = intensity / max(length_squared(gap) + 0.05f * square(radius), 1e-20f);

    // The smallest possible angle between a normal and the direction to the point: the angle to the
    // axis, minus the cone's half-angle, minus the half-angle that the sphere subtends.
    const float per_distance = 1 / std::sqrt(max(distance_squared, 1e-30f));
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
    return irradiance * (distance_squared <= square(radius) ? 1 : max(cosine, 0.0f));
  }
};

struct PickedLight {
  uint32_t index;
  float probability;  ///< Zero if there is none.
};

/// The probabilities of an inner node's two children, for one shading point.
struct LightFork {
  float first_share;  ///< NaN if neither can light the point.
  LightLink first, second;

  static LAMBENT_PORTABLE LightFork at(ConstSpan<LightNode> nodes, LightLink link, Vec3 point) {
    // Copying the nodes, with no branch in `importance`, makes each level a few overlapping loads.
    const LightNode first = nodes[link.index];
    const LightNode second = nodes[link.index + 1];
    const float importance = first.importance(point);
    return {importance / (importance + second.importance(point)), first.below, second.below};
  }
  LAMBENT_PORTABLE float share(bool of_second) const {
    return of_second ? 1 - first_share : first_share;
  }
  LAMBENT_PORTABLE LightLink link(bool of_second) const {
    return {of_second ? second.index : first.index, of_second ? second.is_leaf : first.is_leaf};
  }
};

/// Picks one of the lights below `link`.
LAMBENT_PORTABLE PickedLight sample_light_tree(ConstSpan<LightNode> nodes, LightLink link,
                                               Vec3 point, uint32_t bits) {
  float u = to_unit_float(bits);
  float probability = 1;
  while (link.is_leaf == 0) {
    // Reusing the number keeps it stratified, until too few of its digits are left.
    if (probability < 0x1p-10f) u = to_unit_float(hash(bits, link.index));
    const LightFork fork = LightFork::at(nodes, link, point);
    if (!(fork.first_share >= 0)) return {0, 0};
    const bool second = u >= fork.first_share;
    u = min((second ? u - fork.first_share : u) / fork.share(second), one_below_one);
    probability *= fork.share(second);
    link = fork.link(second);
  }
  return {link.index, probability};
}

/// The probability that `sample_light_tree` picks a light, for MIS. Its `trail` has one bit for
/// each choice of child from `link` down, lowest bit first. With fewer levels, it is that of
/// reaching a subtree.
LAMBENT_PORTABLE float light_tree_pmf(ConstSpan<LightNode> nodes, LightLink link, Vec3 point,
                                      uint64_t trail, uint32_t most_levels = 64) {
  float probability = 1;
  for (; link.is_leaf == 0 && most_levels > 0; trail >>= 1, --most_levels) {
    const LightFork fork = LightFork::at(nodes, link, point);
    if (!(fork.first_share >= 0)) return 0;
    const bool second = (trail & 1) != 0;
    probability *= fork.share(second);
    link = fork.link(second);
  }
  return probability;
}

}  // namespace lambent::kernel
