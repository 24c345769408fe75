// What slicers keep in a package besides 3MF itself.
#pragma once

#include "lambent/io/3mf/part.hpp"

namespace lambent::three_mf {

/// PrusaSlicer joins an object's modifiers, support blockers and negative volumes to its mesh, and
/// tells them apart only in a file of its own.
class SlicerVolumes {
 public:
  static constexpr std::string_view file_name = "Metadata/Slic3r_PE_model.config";

  SlicerVolumes() = default;
  SlicerVolumes(const Part& config, Repairs& repairs);

  /// Of an object's triangles, those that are printed.
  std::vector<pugi::xml_node> printed(pugi::xml_node object,
                                      std::vector<pugi::xml_node> triangles) const;

 private:
  std::map<uint32_t, std::map<uint32_t, uint32_t>> last_by_first_;  ///< By object.
};

/// Whether a slicer has painted it with a filament's number.
bool is_painted(pugi::xml_node triangle);

}  // namespace lambent::three_mf
