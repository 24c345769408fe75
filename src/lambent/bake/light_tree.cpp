#include "lambent/bake/light_tree.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace lambent::bake {
namespace {

constexpr int bin_count = 12;
constexpr uint32_t trail_bits = 64;

/// The narrowest cone around both.
Cone merge(const Cone& a, const Cone& b) {
  const float between = 2 * std::asin(min(length(a.axis - b.axis) / 2, 1.0f));
  if (between + b.angle <= a.angle) return a;
  if (between + a.angle <= b.angle) return b;
  const float angle = (a.angle + between + b.angle) / 2;
  const Vec3 sideways = b.axis - a.axis * dot(a.axis, b.axis);
  if (length(sideways) < 1e-3f) return {a.axis, min(between + b.angle, pi)};
  const float turn = angle - a.angle;
  return {normalize(a.axis * std::cos(turn) + normalize(sideways) * std::sin(turn)),
          min(angle, pi)};
}

struct Cluster {
  Bounds bounds;
  double intensity = 0;

  void add(const Cluster& other) {
    bounds.extend(other.bounds);
    intensity += other.intensity;
  }
  /// Uses the diagonal, because the surface area is zero for lights in a row.
  double cost() const { return intensity * length_squared(bounds.size()); }
};

/// Reorders the lights into two compact groups, and returns the size of the first.
size_t divide(std::span<LightBounds> lights) {
  Bounds centres;
  for (const LightBounds& light : lights) centres.extend(light.bounds.centre());
  const auto bin_of = [&](const LightBounds& light, int axis) {
    const float share = (light.bounds.centre()[axis] - centres.low[axis]) / centres.size()[axis];
    return static_cast<int>(clamp(share * bin_count, 0.0f, bin_count - 1.0f));
  };

  double best_cost = infinity;
  int best_axis = 0;
  int best_bin = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!(centres.size()[axis] > 0)) continue;
    std::array<Cluster, bin_count> bins;
    for (const LightBounds& light : lights)
      bins[bin_of(light, axis)].add({light.bounds, light.intensity});
    std::array<Cluster, bin_count> from = bins;
    for (int i = bin_count - 2; i > 0; --i) from[i].add(from[i + 1]);
    Cluster before;
    for (int i = 1; i < bin_count; ++i) {
      before.add(bins[i - 1]);
      if (before.cost() + from[i].cost() < best_cost) {
        best_cost = before.cost() + from[i].cost();
        best_axis = axis;
        best_bin = i;
      }
    }
  }
  if (best_bin == 0) return lights.size() / 2;
  const auto second = std::partition(lights.begin(), lights.end(), [&](const LightBounds& light) {
    return bin_of(light, best_axis) < best_bin;
  });
  return second - lights.begin();
}

LightBounds build(LightTree& tree, uint32_t node, std::span<LightBounds> lights, uint64_t trail,
                  uint32_t depth) {
  LightBounds all = lights[0];
  if (lights.size() == 1) {
    tree.trails[all.index] = trail;
  } else {
    const bool must_halve = depth + std::bit_width(lights.size()) >= trail_bits;
    const size_t count = must_halve ? lights.size() / 2 : divide(lights);
    const uint32_t children = next_index(tree.nodes);
    tree.nodes.resize(children + 2);
    const LightBounds a = build(tree, children, lights.first(count), trail, depth + 1);
    const LightBounds b =
        build(tree, children + 1, lights.subspan(count), trail | (uint64_t{1} << depth), depth + 1);
    all = {merge(a.bounds, b.bounds), merge(a.cone, b.cone), a.intensity + b.intensity, children};
  }
  tree.nodes[node] = {all.bounds.centre(),
                      length(all.bounds.size()) / 2,
                      all.cone.axis,
                      all.intensity,
                      all.bounds.size() / 2,
                      std::cos(all.cone.angle),
                      std::sin(all.cone.angle),
                      {all.index, lights.size() == 1 ? 1U : 0U}};
  return all;
}

}  // namespace

Array<kernel::LightLink> LightTree::groups() const {
  Array<kernel::LightLink> roots;
  for (uint32_t group = 0; group < kernel::light_group::local_count; ++group) {
    kernel::LightLink link = nodes[0].below;
    uint32_t level = 0;
    for (; level < kernel::light_group::depth && link.is_leaf == 0; ++level) {
      link = nodes[link.index + (group >> level & 1)].below;
    }
    roots.push_back(group >> level == 0 ? link : kernel::LightLink{kernel::no_index, 1});
  }
  return roots;
}

LightTree build_light_tree(std::vector<LightBounds> lights, size_t light_count) {
  LightTree tree{Array<kernel::LightNode>(1), Array<uint64_t>(light_count)};
  tree.nodes.reserve(2 * lights.size());
  build(tree, 0, lights, 0, 0);
  return tree;
}

}  // namespace lambent::bake
