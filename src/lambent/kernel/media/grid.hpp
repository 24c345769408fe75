// Sparse grids of densities, and walking a ray through their cells.
#pragma once

#include "lambent/base/bounds.hpp"
#include "lambent/base/color.hpp"
#include "lambent/kernel/bvh/geometry.hpp"

namespace lambent::kernel {

/// 8x8x8 voxels. Its brick has the 9x9x9 samples at their corners, so that a lookup needs no other.
struct alignas(8) GridCell {
  static constexpr uint32_t side = 8;
  static constexpr uint32_t brick_side = side + 1;
  static constexpr uint32_t brick_samples = brick_side * brick_side * brick_side;

  /// The offset of its brick, or `no_index` if all samples equal the peak. In an empty cell it is
  /// k, if the aligned cube of 2^k cells around it is empty too.
  uint32_t values;
  float peak;  ///< Of all samples and channels, and so a majorant.

  LAMBENT_PORTABLE bool is_empty() const { return peak == 0; }
};

/// One grid as it lies in the world. Its space is measured in cells.
struct Grid {
  Affine from_world;
  Bounds domain;
  std::array<uint32_t, 3> cell_counts;
  uint32_t first_cell, first_value;
  uint32_t channels;  ///< 1 or 3, or 0 if there is no grid.
};

/// Smoke, or its glow. One that has emission has no extinction.
struct GridMedium {
  Grid density;
  Rgb extinction, emission;  ///< Per unit of length, where the density is 1.
  Grid albedo_grid;
  Rgb albedo;
  float glow_rate;  ///< Samples of emission per unit of length.
  uint32_t phase_material;

  LAMBENT_PORTABLE bool glows() const { return glow_rate > 0; }
  /// Of tentative collisions in a cell that is not empty.
  LAMBENT_PORTABLE float rate_in(GridCell cell) const {
    return glows() ? glow_rate : cell.peak * max_component(extinction);
  }
};

/// See GeometryArrays.
template <template <class> class Array>
struct GridArrays {
  Array<GridMedium> media;
  Array<GridCell> cells;
  Array<float> values;

  template <template <class> class To, class Convert>
  GridArrays<To> map(Convert&& convert) const {
    return {named(convert(media), "grid media"), named(convert(cells), "grid cells"),
            named(convert(values), "grid values")};
  }
};

using Grids = GridArrays<ConstSpan>;

LAMBENT_PORTABLE GridCell cell_at(const Grids& grids, const Grid& grid, Vec3 corner) {
  const auto index = [&](int axis) { return static_cast<uint32_t>(corner[axis]); };
  return grids.cells[grid.first_cell +
                     (index(2) * grid.cell_counts[1] + index(1)) * grid.cell_counts[0] + index(0)];
}

/// Trilinear, at a point from 0 to 1 within a cell that is not empty.
LAMBENT_PORTABLE Rgb value_in(const Grids& grids, const Grid& grid, GridCell cell, Vec3 point) {
  if (cell.values == no_index) return Rgb::all(cell.peak);
  constexpr float side = GridCell::side;
  const Vec3 place = min(max(point, Vec3{}), Vec3::all(1)) * side;
  const auto below = [&](int axis) {
    return min(static_cast<uint32_t>(place[axis]), GridCell::side - 1);
  };
  const auto share = [&](int axis) { return place[axis] - static_cast<float>(below(axis)); };
  constexpr uint32_t row = GridCell::brick_side;
  const uint32_t first =
      grid.first_value + cell.values + (below(2) * row + below(1)) * row + below(0);
  const auto channel = [&](uint32_t number) {
    const auto along_x = [&](uint32_t offset) {
      const uint32_t at = first + number * GridCell::brick_samples + offset;
      return mix(grids.values[at], grids.values[at + 1], share(0));
    };
    return mix(mix(along_x(0), along_x(row), share(1)),
               mix(along_x(row * row), along_x(row * row + row), share(1)), share(2));
  };
  return grid.channels == 1 ? Rgb::all(channel(0)) : Rgb{channel(0), channel(1), channel(2)};
}

/// The lowest corner of the cell that holds a point, or is nearest to it.
LAMBENT_PORTABLE Vec3 corner_of_cell(const Grid& grid, Vec3 point) {
  const auto along = [&](int axis) {
    const auto last = static_cast<float>(grid.cell_counts[axis] - 1);
    return point[axis] > 0 ? min(std::floor(point[axis]), last) : 0;
  };
  return {along(0), along(1), along(2)};
}

/// Outside its domain a grid has the value at the nearest edge.
LAMBENT_PORTABLE Rgb value_at(const Grids& grids, const Grid& grid, Vec3 world_point) {
  const Vec3 point = min(max(grid.from_world(world_point), grid.domain.low), grid.domain.high);
  const Vec3 corner = corner_of_cell(grid, point);
  const GridCell cell = cell_at(grids, grid, corner);
  return cell.is_empty() ? Rgb{} : value_in(grids, grid, cell, point - corner);
}

/// Takes a ray from cell to cell (Amanatides and Woo 1987), and over empty cubes of them at once.
class GridWalk {
 public:
  /// It refers to the arrays and the medium. The ray's direction is of unit length.
  LAMBENT_PORTABLE GridWalk(const Grids& grids, const GridMedium& medium, const Ray& ray,
                            float from, float to)
      : grids_(grids),
        medium_(medium),
        direction_(medium.density.from_world.linear.times(ray.direction)) {
    const auto invert = [](float x) { return 1 / std::copysign(max(std::abs(x), 1e-20f), x); };
    per_direction_ = {invert(direction_.x), invert(direction_.y), invert(direction_.z)};
    const Grid& grid = medium.density;
    const Vec3 origin = grid.from_world(ray.origin);
    const Vec3 to_low = (grid.domain.low - origin) * per_direction_;
    const Vec3 to_high = (grid.domain.high - origin) * per_direction_;
    // Distances count from the entry, so that they stay precise for a ray from afar.
    start_ = max(from, max_component(min(to_low, to_high)));
    end_ = min(to, min_component(max(to_low, to_high))) - start_;
    origin_ = origin + direction_ * start_;
    corner_ = corner_of_cell(grid, origin_);
  }

  /// Goes on until the majorant's optical depth has grown by so much. False if the ray ends first.
  LAMBENT_PORTABLE bool advance(float optical_depth) {
    LAMBENT_KEEP_LOOP
    while (distance_ < end_) {
      cell_ = cell_at(grids_, medium_.density, corner_);
      const auto size = static_cast<float>(cell_.is_empty() ? 1U << cell_.values : 1);
      const auto low = [&](int axis) { return std::floor(corner_[axis] * (1 / size)) * size; };
      const auto exit = [&](int axis) {
        return (low(axis) + (per_direction_[axis] > 0 ? size : 0) - origin_[axis]) *
               per_direction_[axis];
      };
      const Vec3 exits{exit(0), exit(1), exit(2)};
      const float nearest = min_component(exits);
      if (!cell_.is_empty()) {
        const float depth_here = rate() * max(min(nearest, end_) - distance_, 0.0f);
        if (optical_depth < depth_here) {
          distance_ += optical_depth / rate();
          return true;
        }
        optical_depth -= depth_here;
      }
      distance_ = max(distance_, nearest);
      const auto next = [&](int axis) {
        return next_index(axis, low(axis), size, exits[axis] > nearest);
      };
      corner_ = {next(0), next(1), next(2)};
    }
    return false;
  }

  // After `advance` has returned true.
  LAMBENT_PORTABLE float distance() const { return start_ + distance_; }
  LAMBENT_PORTABLE float rate() const { return medium_.rate_in(cell_); }
  LAMBENT_PORTABLE Rgb density() const {
    return value_in(grids_, medium_.density, cell_, origin_ + direction_ * distance_ - corner_);
  }

 private:
  /// After a cube of cells, which the ray leaves along another axis if it `stays`. No index ever
  /// goes back, and one goes on, so the walk ends whatever the rounding.
  LAMBENT_PORTABLE float next_index(int axis, float low, float size, bool stays) {
    const float reached = std::floor(origin_[axis] + direction_[axis] * distance_);
    const float high = low + size;
    const float index = per_direction_[axis] > 0
                            ? (stays ? max(min(reached, high - 1), corner_[axis]) : high)
                            : (stays ? min(max(reached, low), corner_[axis]) : low - 1);
    if (!(index >= 0 && index < static_cast<float>(medium_.density.cell_counts[axis]))) end_ = 0;
    return index;
  }

  const Grids& grids_;
  const GridMedium& medium_;
  Vec3 direction_, per_direction_, origin_;
  Vec3 corner_;  ///< Of the present cell.
  GridCell cell_{};
  float start_, end_, distance_ = 0;
};

}  // namespace lambent::kernel
