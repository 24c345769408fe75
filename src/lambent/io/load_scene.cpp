#include "lambent/io/load_scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/io/file.hpp"
#include "lambent/io/gltf/gltf.hpp"
#include "lambent/io/obj/obj.hpp"
#include "lambent/io/ply/ply.hpp"
#include "lambent/io/scene_json/scene_json.hpp"
#include "lambent/scene/tangents.hpp"

namespace lambent {
namespace {

Scene load_json(const std::filesystem::path& path, const LoadOptions& options);

struct Format {
  std::string_view extension;
  Scene (*load)(const std::filesystem::path&, const LoadOptions&);
};

constexpr std::array scene_formats{Format{".json", load_json}, Format{".gltf", load_gltf},
                                   Format{".glb", load_gltf}, Format{".obj", load_obj},
                                   Format{".ply", load_ply}};
// All but the first: a JSON scene that could place another could place itself.
constexpr std::span model_formats = std::span(scene_formats).subspan(1);

Scene load_as_one_of(std::span<const Format> formats, std::string_view what,
                     const std::filesystem::path& path, const LoadOptions& options) {
  const auto format = std::ranges::find(formats, extension_of(path), &Format::extension);
  if (format != formats.end()) return format->load(path, options);

  std::string known;
  for (const Format& each : formats) {
    known += fmt::format("{}{}", known.empty() ? "" : ", ", each.extension);
  }
  throw InputError(
      fmt::format("{}: the name of a {} must end in one of {}", path.string(), what, known));
}

Scene load_json(const std::filesystem::path& path, const LoadOptions& options) {
  return load_scene_json(path, options, [&](const std::filesystem::path& model) {
    return load_as_one_of(model_formats, "placed model", model, options);
  });
}

}  // namespace

Scene load_scene(const std::filesystem::path& path, const LoadOptions& options) {
  Scene scene = load_as_one_of(scene_formats, "scene", path, options);
  // Last, because a JSON scene can give a placed model a material that needs them.
  add_missing_tangents(scene);
  return scene;
}

}  // namespace lambent
