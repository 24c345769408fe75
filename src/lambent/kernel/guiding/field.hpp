// The guiding field: for each cell of the scene's surfaces, which directions and which lights are
// worth sampling. photons.hpp and learning.hpp train it. It only shifts probabilities, and BSDF
// sampling and every light keep a share, so even a bad field leaves a picture unbiased.
#pragma once

#include "lambent/kernel/lights/light_groups.hpp"
#include "lambent/kernel/sampling/frame.hpp"

namespace lambent::kernel {

/// Of a k-d tree.
struct alignas(8) GuidingNode {
  static constexpr uint32_t leaf_axis = 3;

  float split = 0;
  uint32_t axis : 2 = leaf_axis;
  uint32_t index : 30 = 0;  ///< A leaf's cell; otherwise the first of two adjacent children.
};

/// Each way that a surface can mainly face has a tree of its own, so that the two sides of a wall
/// never share a cell.
inline constexpr uint32_t facing_count = 6;

LAMBENT_PORTABLE uint32_t facing_of(Vec3 normal) {
  const Vec3 size = abs(normal);
  if (size.x >= size.y && size.x >= size.z) return normal.x < 0 ? 1 : 0;
  if (size.y >= size.z) return normal.y < 0 ? 3 : 2;
  return normal.z < 0 ? 5 : 4;
}

struct alignas(16) GuidingCell {
  Vec3 normal{0, 0, 1};  ///< The mean of its surfaces.
  float share = 0;       ///< The chance that a matte surface takes its direction from the field.
  /// For roulette, how brightly it is lit: in all, and by the light that MIS leaves to bounces.
  /// Only ratios mean anything. Both are 0 if that is not known.
  float brightness = 0;
  float brightness_by_bounces = 0;
};

/// A grid on the upper half of an octahedron, which stands for the hemisphere about +z.
struct DirectionBin {
  static constexpr uint32_t side = 32;

  uint32_t column, row;

  /// The direction must be in the hemisphere.
  static LAMBENT_PORTABLE DirectionBin of(Vec3 direction) {
    const float scale = side / (2 * norm(direction));
    const auto index = [&](float x) {
      return min(static_cast<uint32_t>(max(x * scale + side / 2.0f, 0.0f)), side - 1);
    };
    return {index(direction.x + direction.y), index(direction.x - direction.y)};
  }

  LAMBENT_PORTABLE Vec3 direction_at(Vec2 within) const {
    const float a = (static_cast<float>(column) + within.x) / side - 0.5f;
    const float b = (static_cast<float>(row) + within.y) / side - 0.5f;
    return normalize(Vec3{a + b, a - b, 1 - std::abs(a + b) - std::abs(a - b)});
  }

  LAMBENT_PORTABLE Vec3 centre() const { return direction_at({0.5f, 0.5f}); }

  /// What a bin would cover if all of it were stretched as it is at this direction.
  static LAMBENT_PORTABLE float solid_angle_at(Vec3 direction) {
    return 2 * square(norm(direction)) * norm(direction) / (side * side);
  }

 private:
  static LAMBENT_PORTABLE float norm(Vec3 v) { return std::abs(v.x) + std::abs(v.y) + v.z; }
};

/// A distribution over those bins. Sampling by row and column keeps points stratified.
struct alignas(128) DirectionMap {
  SmallCdf<DirectionBin::side> rows;
  std::array<SmallCdf<DirectionBin::side>, DirectionBin::side> columns;

  LAMBENT_PORTABLE Vec3 sample(Vec2 u) const {
    const Interval row = rows.sample(u.x);
    const Interval column = columns[row.index].sample(u.y);
    return DirectionBin{column.index, row.index}.direction_at({column.position, row.position});
  }

  LAMBENT_PORTABLE float pdf(Vec3 direction) const {
    if (!(direction.z > 0)) return 0;
    const auto [column, row] = DirectionBin::of(direction);
    return rows.probability(row) * columns[row].probability(column) /
           DirectionBin::solid_angle_at(direction);
  }
};

struct GuidingField {
  ConstSpan<GuidingNode> nodes;  ///< The roots come first, by `facing_of`.
  ConstSpan<GuidingCell> cells;
  ConstSpan<DirectionMap> directions;  ///< By cell, in the frame around its normal.
  ConstSpan<LightShares> lights;       ///< By cell.

  LAMBENT_PORTABLE uint32_t cell_at(Vec3 position, Vec3 normal) const {
    GuidingNode node = nodes[facing_of(normal)];
    LAMBENT_KEEP_LOOP
    while (node.axis != GuidingNode::leaf_axis) {
      const float place = node.axis == 0 ? position.x : node.axis == 1 ? position.y : position.z;
      node = nodes[node.index + (place < node.split ? 0 : 1)];
    }
    return node.index;
  }

  // Directions are in the world. These two are only for a cell whose share is not zero.

  LAMBENT_PORTABLE Vec3 sample(uint32_t cell, Vec2 u) const {
    return Frame::around(cells[cell].normal).to_world(directions[cell].sample(u));
  }
  LAMBENT_PORTABLE float pdf(uint32_t cell, Vec3 direction) const {
    return directions[cell].pdf(Frame::around(cells[cell].normal).to_local(direction));
  }
};

}  // namespace lambent::kernel
