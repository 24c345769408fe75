#include "lambent/io/obj/obj.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "lambent/base/names.hpp"
#include "lambent/io/asset_path.hpp"
#include "lambent/io/mesh/words.hpp"
#include "lambent/io/obj/maps.hpp"
#include "lambent/io/obj/materials.hpp"
#include "lambent/io/obj/meshes.hpp"

namespace lambent {
namespace obj {
namespace {

namespace fs = std::filesystem;

// The format separates names with spaces, and exporters write names that hold spaces. The
// extension tells where one ends.
std::vector<std::string_view> library_names(std::string_view arguments) {
  std::vector<std::string_view> names;
  for (std::string_view rest = arguments; !rest.empty();) {
    const std::string word = in_lower_case(take_word(rest));
    if (!rest.empty() && !word.ends_with(".mtl") && !word.ends_with(".mtl\"")) continue;
    names.push_back(unquoted(trimmed(arguments.substr(0, arguments.size() - rest.size()))));
    arguments = rest;
  }
  return names;
}

std::vector<fs::path> find_libraries(const ObjFile& file, const fs::path& path,
                                     const LoadOptions& options) {
  std::vector<fs::path> libraries;
  std::set<std::string_view> seen;
  std::set<fs::path> identities;
  for (const std::string& arguments : file.libraries) {
    for (const std::string_view name : library_names(arguments)) {
      if (!seen.insert(name).second) continue;
      try {
        const fs::path library = exported_asset_path(path, name, options);
        if (identities.insert(identity_of(library)).second) libraries.push_back(library);
      } catch (const OutsideRootError& error) {
        throw InputError(fmt::format("{}: mtllib: {}", path.string(), error.what()));
      } catch (const InputError& error) {
        options.warn(fmt::format("{}: {}", path.string(), error.what()));
      }
    }
  }
  return libraries;
}

void add_materials(const ObjFile& file, const fs::path& path, const LoadOptions& options,
                   Scene& scene) {
  std::map<std::string, MtlMaterial> defined;
  for (const fs::path& library : find_libraries(file, path, options)) {
    for (const MtlMaterial& material : parse_mtl(library, options.warn)) {
      defined.try_emplace(material.name, material);
    }
  }
  const auto definition_of = [&](const std::string& name) {
    if (const auto found = defined.find(name); found != defined.end()) return found->second;
    if (!name.empty()) {
      options.warn(fmt::format("{}: the material {} is not defined, so it is plain", path.string(),
                               in_quotes(name)));
    }
    return MtlMaterial{.name = name};
  };

  // Libraries are shared between models, so the textures of unused materials need not exist.
  std::vector<MtlMaterial> used;
  std::map<std::string, uint32_t> index_of_name;
  for (size_t i = 0; i < file.parts.size(); ++i) {
    const std::string& name = file.parts[i].material;
    const auto [entry, is_new] = index_of_name.try_emplace(name, used.size());
    if (is_new) used.push_back(definition_of(name));
    scene.meshes[i].material = entry->second;
  }
  if (options.revision != ReaderRevision::release_0_2) {
    std::ranges::for_each(used, restate_classic_keys);
  }
  load_maps(used, options);
  for (MtlMaterial& material : used) {
    // The default grey would darken vertex colours.
    if (!file.colors.empty()) material.values.try_emplace(Key::diffuse, Rgb{1, 1, 1});
    scene.materials.push_back(to_material(material));
  }
}

}  // namespace
}  // namespace obj

Scene load_obj(const std::filesystem::path& path, const LoadOptions& options) {
  const obj::ObjFile file = obj::parse_obj(path, options.warn);
  Scene scene;
  try {
    if (file.faces.empty()) throw InputError("the model has no faces, so there is nothing to see");
    scene = obj::build_shapes(file);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
  obj::add_materials(file, path, options, scene);
  return scene;
}

}  // namespace lambent
