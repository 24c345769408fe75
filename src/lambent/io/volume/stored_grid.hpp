// What the formats of volumes have in common. All throw InputError with the reason alone.
#pragma once

#include <functional>

#include "lambent/base/error.hpp"
#include "lambent/scene/volume.hpp"

namespace lambent::volume {

/// A grid that a file lists, and that is read only if it is wanted.
struct StoredGrid {
  std::string name;
  uint32_t channels = 0;  ///< 0 if its values are of a type that cannot be read.
  std::function<Grid(const WarningSink&)> read;
};

/// The bytes must outlive the results.
std::vector<StoredGrid> list_nanovdb(std::string_view bytes);
std::vector<StoredGrid> list_openvdb(std::string_view bytes);

Grid finish_grid(GridBuilder builder, const Transform& to_volume, bool is_level_set,
                 const WarningSink& warn);

}  // namespace lambent::volume
