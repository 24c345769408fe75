#include "lambent/io/volume/volume.hpp"

#include <algorithm>

#include "lambent/base/names.hpp"
#include "lambent/io/load_cache.hpp"
#include "lambent/io/mesh/words.hpp"
#include "lambent/io/volume/stored_grid.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent {
namespace {

using volume::StoredGrid;

std::vector<StoredGrid> list_grids(std::string_view bytes) {
  if (bytes.starts_with("NanoVDB")) return volume::list_nanovdb(bytes);
  if (bytes.starts_with(" BDV")) return volume::list_openvdb(bytes);
  if (bytes.starts_with("VOL"))
    return {{"density", 1, [bytes](const WarningSink&) { return decode_vol(bytes); }}};
  throw InputError("this is neither NanoVDB, OpenVDB nor Mitsuba's VOL");
}

const StoredGrid* find_any(const std::vector<StoredGrid>& grids,
                           std::initializer_list<std::string_view> names) {
  const auto found = std::ranges::find_if(grids, [&](const StoredGrid& grid) {
    return grid.channels > 0 && std::ranges::count(names, in_lower_case(grid.name)) > 0;
  });
  return found != grids.end() ? &*found : nullptr;
}

const StoredGrid& density_among(const std::vector<StoredGrid>& grids) {
  if (const StoredGrid* named = find_any(grids, {"density"})) return *named;
  const auto scalar = std::ranges::find(grids, 1U, &StoredGrid::channels);
  if (scalar == grids.end()) throw InputError("it has no grid of real numbers");
  return *scalar;
}

std::shared_ptr<const Grid> read(const StoredGrid& stored, const WarningSink& warn) {
  if (stored.channels == 0)
    throw InputError("the grid " + in_quotes(stored.name) +
                     " holds neither floats nor vectors of them");
  auto grid = std::make_shared<const Grid>(stored.read(warn));
  validate_lights({.volumes = {{.name = stored.name, .density = grid}}});
  return grid;
}

}  // namespace

Grid volume::finish_grid(GridBuilder builder, const Transform& to_volume, bool is_level_set,
                         const WarningSink& warn) {
  if (is_level_set) warn("a level set is drawn as smoke of density 1");
  if (builder.repaired_count() > 0) warn("values that are negative or not finite are taken as 0");
  return std::move(builder).finish(to_volume);
}

Scene load_volume(const std::filesystem::path& path, const LoadOptions& options) {
  const FileBytes file = SourceFile(path, options).bytes();
  return naming_file(path, options, [&](const WarningSink& warn) {
    const std::vector<StoredGrid> grids = list_grids(file.view());
    const StoredGrid& density = density_among(grids);
    const StoredGrid* albedo = find_any(grids, {"albedo", "color", "cd"});
    const StoredGrid* emission = find_any(grids, {"emission", "flame", "flames"});
    GridVolume smoke{.name = path.stem(), .density = read(density, warn)};
    if (albedo != nullptr) {
      smoke.albedo = Rgb::all(1);
      smoke.albedo_grid = read(*albedo, warn);
    }
    if (emission != nullptr) {
      smoke.emission = Rgb::all(1);
      smoke.emission_grid = read(*emission, warn);
    }
    const auto unused = std::ranges::find_if(grids, [&](const StoredGrid& grid) {
      return &grid != &density && &grid != albedo && &grid != emission;
    });
    if (unused != grids.end()) warn("grids such as " + in_quotes(unused->name) + " are ignored");
    if (smoke.bounds().empty()) throw InputError("the volume is 0 everywhere");
    return Scene{.volumes = {std::move(smoke)}};
  });
}

std::shared_ptr<const Grid> load_grid(const std::filesystem::path& path,
                                      const std::optional<std::string>& name,
                                      const LoadOptions& options) {
  return *load_once(options, path.string() + '#' + name.value_or(""), [&] {
    const FileBytes file = SourceFile(path, options).bytes();
    return naming_file(path, options, [&](const WarningSink& warn) {
      const std::vector<StoredGrid> grids = list_grids(file.view());
      std::vector<std::string_view> names(grids.size());
      std::ranges::transform(grids, names.begin(), &StoredGrid::name);
      return read(name ? grids[find_name("grid", *name, names)] : density_among(grids), warn);
    });
  });
}

}  // namespace lambent
