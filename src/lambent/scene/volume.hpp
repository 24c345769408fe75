// Smoke, cloud and fire: media whose density is given on a grid.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "lambent/base/transform.hpp"
#include "lambent/kernel/media/grid.hpp"

namespace lambent {

/// Numbers or colours at the points of a lattice, and trilinear between them. They are finite and
/// not negative. Only the cells in which they vary take memory. GridBuilder makes one.
struct Grid {
  static constexpr uint64_t most_cells = 1 << 25;
  static constexpr uint64_t most_values = (uint64_t{1} << 31) - 1;

  uint32_t channels = 1;  ///< 1 or 3.
  std::array<uint32_t, 3> cell_counts{};
  std::vector<kernel::GridCell> cells;  ///< With x changing fastest.
  std::vector<float> values;
  Bounds domain;        ///< In cells. It is 0 outside. Empty if it is 0 everywhere.
  Transform to_volume;  ///< From cells to the space of a volume that has it.
};

/// Takes the samples of a grid in blocks of 8x8x8. The methods throw InputError with the reason
/// alone, past the limits of a Grid.
class GridBuilder {
 public:
  using Index = std::array<int64_t, 3>;
  static constexpr int64_t side = kernel::GridCell::side;
  static constexpr size_t block_samples = side * side * side;

  /// For samples from `first` to `last`. All others are 0.
  GridBuilder(Index first, Index last, uint32_t channels);

  /// `corner` is a multiple of 8. The values have x changing fastest, one channel after another.
  /// Those that are negative or not finite become 0.
  void add_block(Index corner, std::span<const float> values);
  /// A cube of samples with one value for each channel. Its corner and size are multiples of 8.
  void add_tile(Index corner, int64_t size, std::span<const float> value);

  /// How many values have become 0 in that way.
  uint64_t repaired_count() const { return repaired_; }

  /// `to_volume` takes a sample's index to its place.
  Grid finish(const Transform& to_volume) &&;

 private:
  struct Block {
    uint32_t first;  ///< In `samples_`.
    bool is_uniform;
  };

  size_t place_of(Index block) const;
  bool holds(Index block) const;
  uint32_t store(std::span<const float> values, bool is_uniform);
  kernel::GridCell make_cell(Index cell, Grid& grid) const;

  uint32_t channels_;
  Index first_block_{}, counts_{};
  std::vector<uint32_t> table_;  ///< Indices of `blocks_`, whose first is all zero.
  std::vector<Block> blocks_;
  std::vector<float> samples_;
  uint64_t repaired_ = 0;
};

/// What a dense grid has in the outer halves of its outermost voxels.
enum class GridEdge : uint8_t { holds, fades };

struct DenseGrid {
  std::array<uint32_t, 3> size;
  uint32_t channels = 1;
  std::span<const float> values;  ///< With the channel changing fastest, then x, then y.
  GridEdge edge = GridEdge::holds;
};

/// The voxels fill the box, and each value lies in the middle of its own. Throws InputError with
/// the reason alone, also for a value that is negative or not finite.
Grid make_grid(const DenseGrid& dense, const WorldBounds& box);

/// It has no surface, and may overlap shapes, fog and other volumes.
struct GridVolume {
  static constexpr size_t most_in_a_scene = 256;

  std::string name;
  Transform transform;
  std::shared_ptr<const Grid> density;  ///< `==` compares the pointers, not the values.
  Rgb extinction{1, 1, 1};              ///< Per unit of world length, where the density is 1.
  /// The share of extinction that is scattering. A grid multiplies it, by at most 1.
  Rgb albedo{0.9f, 0.9f, 0.9f};
  std::shared_ptr<const Grid> albedo_grid;
  /// Radiance for each unit of world length. Its grid multiplies it, or else the density does.
  Rgb emission{0, 0, 0};
  std::shared_ptr<const Grid> emission_grid;
  float anisotropy = 0;  ///< The Henyey-Greenstein g.

  WorldBounds bounds() const;
  friend bool operator==(const GridVolume&, const GridVolume&) = default;
};

}  // namespace lambent
