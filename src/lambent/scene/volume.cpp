#include "lambent/scene/volume.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/base/error.hpp"

namespace lambent {
namespace {

using kernel::GridCell;
using Index = GridBuilder::Index;

/// Calls `visit` for each index from `first` up to `end`, with x changing fastest.
template <class Visit>
void for_each_in_box(Index first, Index end, const Visit& visit) {
  for (int64_t z = first[2]; z < end[2]; ++z) {
    for (int64_t y = first[1]; y < end[1]; ++y) {
      for (int64_t x = first[0]; x < end[0]; ++x) visit(Index{x, y, z});
    }
  }
}

Index each_axis(const auto& along) { return {along(0), along(1), along(2)}; }
size_t place_in(Index counts, Index at) { return (at[2] * counts[1] + at[1]) * counts[0] + at[0]; }

Vec3d to_point(Index at) {
  return {static_cast<double>(at[0]), static_cast<double>(at[1]), static_cast<double>(at[2])};
}

void check_value_count(uint64_t count) {
  if (count > Grid::most_values)
    throw InputError(fmt::format("the grid has more than {} values that vary", Grid::most_values));
}

/// Gives each empty cell the level of the largest aligned cube around it that is empty too.
void mark_empty_cubes(Index counts, std::vector<GridCell>& cells) {
  constexpr uint32_t levels = 5;
  for (uint32_t level = 1; level <= levels; ++level) {
    const Index cubes = each_axis([&](int axis) { return ((counts[axis] - 1) >> level) + 1; });
    const auto cube_of = [&](Index at) {
      return place_in(cubes, each_axis([&](int axis) { return at[axis] >> level; }));
    };
    std::vector<bool> is_taken(cubes[0] * cubes[1] * cubes[2]);
    for_each_in_box({}, counts, [&](Index at) {
      if (!cells[place_in(counts, at)].is_empty()) is_taken[cube_of(at)] = true;
    });
    for_each_in_box({}, counts, [&](Index at) {
      if (!is_taken[cube_of(at)]) cells[place_in(counts, at)].values = level;
    });
  }
}

}  // namespace

// The cell before the first block has that block's first samples as its last.
GridBuilder::GridBuilder(Index first, Index last, uint32_t channels)
    : channels_(channels),
      first_block_(each_axis([&](int axis) { return (first[axis] - 1) >> 3; })),
      counts_(each_axis(
          [&](int axis) { return max<int64_t>((last[axis] >> 3) - first_block_[axis] + 1, 1); })),
      blocks_{{0, true}},
      samples_(channels) {
  const Vec3d counts = to_point(counts_);
  if (counts.x * counts.y * counts.z > Grid::most_cells) {
    throw InputError(fmt::format("the grid's box of {}x{}x{} voxels is past the limit of {}",
                                 side * counts_[0], side * counts_[1], side * counts_[2],
                                 Grid::most_cells * block_samples));
  }
  table_.resize(counts_[0] * counts_[1] * counts_[2]);
}

size_t GridBuilder::place_of(Index block) const { return place_in(counts_, block); }

bool GridBuilder::holds(Index block) const {
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    return block[axis] >= 0 && block[axis] < counts_[axis];
  });
}

uint32_t GridBuilder::store(std::span<const float> values, bool is_uniform) {
  const size_t first = samples_.size();
  check_value_count(first + values.size());
  for (const float value : values) {
    const bool is_sound = value >= 0 && value < infinity;
    repaired_ += is_sound ? 0 : 1;
    samples_.push_back(is_sound ? value : 0);
  }
  if (std::ranges::max(std::span(samples_).subspan(first)) == 0) {
    samples_.resize(first);
    return 0;
  }
  blocks_.push_back({static_cast<uint32_t>(first), is_uniform});
  return blocks_.size() - 1;
}

void GridBuilder::add_block(Index corner, std::span<const float> values) {
  const Index block = each_axis([&](int axis) { return (corner[axis] >> 3) - first_block_[axis]; });
  if (holds(block)) table_[place_of(block)] = store(values, false);
}

void GridBuilder::add_tile(Index corner, int64_t size, std::span<const float> value) {
  const uint32_t block = store(value, true);
  if (block == 0) return;
  const auto clipped = [&](int64_t offset) {
    return each_axis([&](int axis) {
      return clamp<int64_t>(((corner[axis] + offset) >> 3) - first_block_[axis], 0, counts_[axis]);
    });
  };
  for_each_in_box(clipped(0), clipped(size), [&](Index at) { table_[place_of(at)] = block; });
}

GridCell GridBuilder::make_cell(Index cell, Grid& grid) const {
  std::array<uint32_t, 8> around{};
  for_each_in_box({}, {2, 2, 2}, [&](Index step) {
    const Index block = each_axis([&](int axis) { return cell[axis] + step[axis]; });
    around[place_in({2, 2, 2}, step)] = holds(block) ? table_[place_of(block)] : 0;
  });
  if (std::ranges::max(around) == 0) return {0, 0};
  const float first_sample = samples_[blocks_[around[0]].first];
  const auto has_only_that = [&](uint32_t index) {
    return blocks_[index].is_uniform && samples_[blocks_[index].first] == first_sample;
  };
  if (channels_ == 1 && std::ranges::all_of(around, has_only_that))
    return {kernel::no_index, first_sample};

  const size_t first = grid.values.size();
  check_value_count(first + size_t{channels_} * GridCell::brick_samples);
  for (uint32_t channel = 0; channel < channels_; ++channel) {
    for_each_in_box({}, {side + 1, side + 1, side + 1}, [&](Index at) {
      const Block block = blocks_[around[place_in(
          {2, 2, 2}, each_axis([&](int axis) { return at[axis] / side; }))]];
      const size_t within =
          place_in({side, side, side}, each_axis([&](int axis) { return at[axis] % side; }));
      grid.values.push_back(
          samples_[block.first + (block.is_uniform ? channel : channel * block_samples + within)]);
    });
  }
  const auto [least, peak] = std::ranges::minmax(std::span(grid.values).subspan(first));
  if (least < peak) return {static_cast<uint32_t>(first), peak};
  grid.values.resize(first);
  return {peak > 0 ? kernel::no_index : 0, peak};
}

Grid GridBuilder::finish(const Transform& to_volume) && {
  Grid grid{.channels = channels_,
            .to_volume = to_volume * Transform::scaling(Vec3d::all(side)) *
                         Transform::translation(to_point(first_block_))};
  std::ranges::copy(counts_, grid.cell_counts.begin());
  grid.cells.reserve(table_.size());
  for_each_in_box({}, counts_, [&](Index cell) {
    if (grid.cells.emplace_back(make_cell(cell, grid)).is_empty()) return;
    const Vec3 corner = to_float(to_point(cell));
    grid.domain.extend({corner, corner + Vec3::all(1)});
  });
  mark_empty_cubes(counts_, grid.cells);
  return grid;
}

// The lattice has one more sample on each side, and voxel i is sample i + 1.
Grid make_grid(const DenseGrid& dense, const WorldBounds& box) {
  constexpr int64_t side = GridBuilder::side;
  const Index size = each_axis([&](int axis) { return int64_t{dense.size[axis]}; });
  const Vec3d voxels = to_point(size);
  if (dense.values.empty() || (dense.channels != 1 && dense.channels != 3) ||
      static_cast<double>(dense.values.size()) != voxels.x * voxels.y * voxels.z * dense.channels) {
    throw InputError("a grid needs one value, or three, for each of at least one voxel");
  }
  if (!std::ranges::all_of(dense.values,
                           [](float value) { return value >= 0 && value < infinity; }))
    throw InputError("a grid's values must be finite, and not negative");

  // The first sample is said to be 1, so that cells start at sample 0.
  GridBuilder builder({1, 1, 1}, each_axis([&](int axis) { return size[axis] + 1; }),
                      dense.channels);
  std::vector<float> block(GridBuilder::block_samples * dense.channels);
  for_each_in_box(
      {}, each_axis([&](int axis) { return (size[axis] + 1) / side + 1; }), [&](Index number) {
        const Index corner = each_axis([&](int axis) { return number[axis] * side; });
        for_each_in_box({}, {side, side, side}, [&](Index at) {
          const Index voxel = each_axis([&](int axis) { return corner[axis] + at[axis] - 1; });
          const Index nearest =
              each_axis([&](int axis) { return clamp<int64_t>(voxel[axis], 0, size[axis] - 1); });
          const bool is_set = dense.edge == GridEdge::holds || voxel == nearest;
          for (uint32_t channel = 0; channel < dense.channels; ++channel) {
            block[channel * GridBuilder::block_samples + place_in({side, side, side}, at)] =
                is_set ? dense.values[place_in(size, nearest) * dense.channels + channel] : 0;
          }
        });
        builder.add_block(corner, block);
      });
  Grid grid = std::move(builder).finish(Transform::translation(box.low) *
                                        Transform::scaling(box.size() / voxels) *
                                        Transform::translation(Vec3d::all(-0.5)));
  constexpr float per_cell = 1.0f / side;
  grid.domain = intersection(
      grid.domain, {Vec3::all(0.5f * per_cell), (to_float(voxels) + Vec3::all(0.5f)) * per_cell});
  return grid;
}

WorldBounds GridVolume::bounds() const {
  WorldBounds box;
  for (const Grid* grid : {density.get(), is_black(emission) ? nullptr : emission_grid.get()}) {
    if (grid == nullptr || grid->domain.empty()) continue;
    box.extend((transform * grid->to_volume)
                   .bounds({to_double(grid->domain.low), to_double(grid->domain.high)}));
  }
  return box;
}

}  // namespace lambent
