// Divides a scene's surfaces into the cells of the guiding field, by where photons land.
#pragma once

#include "lambent/bake/array.hpp"
#include "lambent/kernel/guiding/training_data.hpp"

namespace lambent::bake {

struct GuidingCells {
  Array<kernel::GuidingNode> nodes;
  Array<kernel::GuidingCell> cells{};
  Array<kernel::CellExtent> extents{};
  /// The medians of the samples, which make sums independent of the scene's units.
  float typical_flux = 1;
  float typical_score = 1;
};

/// There are at least `kernel::facing_count` cells, and no more than `most_cells` besides.
GuidingCells make_guiding_cells(std::span<const kernel::SurfaceSample> samples,
                                uint32_t most_cells);

}  // namespace lambent::bake
