// Files of grids: NanoVDB, OpenVDB and Mitsuba's VOL.
#pragma once

#include "lambent/io/load_options.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// One volume, whose grids are picked by their names. Throws InputError, naming the file.
Scene load_volume(const std::filesystem::path& path, const LoadOptions& options);

/// The grid of that name, or by default the density. Throws likewise.
std::shared_ptr<const Grid> load_grid(const std::filesystem::path& path,
                                      const std::optional<std::string>& name,
                                      const LoadOptions& options);

/// Of a VOL file. It fills `box`, or by default the box in its header. Throws InputError with the
/// reason alone.
Grid decode_vol(std::string_view bytes, const std::optional<WorldBounds>& box = {});

}  // namespace lambent
