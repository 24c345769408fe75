#include "lambent/io/gltf/gltf.hpp"

#include <fmt/core.h>

#include "lambent/io/file.hpp"
#include "lambent/io/gltf/cameras.hpp"
#include "lambent/io/gltf/extensions.hpp"
#include "lambent/io/gltf/materials.hpp"
#include "lambent/io/gltf/primitives.hpp"

namespace lambent {
namespace gltf {
namespace {

// Follows references outwards from the nodes, so that the scene holds only what they use.
class SceneBuilder {
 public:
  explicit SceneBuilder(Document& document)
      : document_(document),
        buffers_(document),
        accessors_(document, buffers_),
        images_(document, buffers_),
        meshes_(document, "meshes"),
        materials_(document, "materials") {}

  Scene build() && {
    for (const Node& node : read_scene_nodes(document_)) add_node(node);
    if (!elements_of(document_.root(), "animations").empty()) {
      document_.warn("animations are ignored");
    }
    images_.decode();
    return std::move(scene_);
  }

 private:
  void add_node(const Node& node) {
    if (const auto reference = node.json.find("mesh")) {
      const std::vector<uint32_t>& meshes =
          meshes_.get(*reference, [&](const JsonValue& mesh) { return add_primitives(mesh); });
      for (const uint32_t mesh : meshes) {
        scene_.instances.push_back(
            {.name = name_of(node.json), .mesh = mesh, .transform = node.to_world});
      }
    }
    if (const auto camera = read_camera(node, document_)) scene_.cameras.push_back(*camera);
    if (node.json.find("skin")) document_.warn("skins are ignored");
  }

  std::vector<uint32_t> add_primitives(const JsonValue& json) {
    std::vector<uint32_t> added;
    for (const JsonValue& primitive : json.at("primitives").elements()) {
      Mesh mesh = read_primitive(primitive, accessors_, document_);
      if (mesh.triangles.empty()) continue;
      mesh.name = name_of(json);
      mesh.material = material_of(primitive);
      added.push_back(append(scene_.meshes, std::move(mesh)));
    }
    return added;
  }

  uint32_t material_of(const JsonValue& primitive) {
    if (const auto reference = primitive.find("material")) {
      return materials_.get(*reference, [&](const JsonValue& material) {
        return append(scene_.materials, read_material(material, images_, document_));
      });
    }
    if (!default_material_) default_material_ = append(scene_.materials, default_material());
    return *default_material_;
  }

  template <class T>
  static uint32_t append(std::vector<T>& items, T item) {
    items.push_back(std::move(item));
    return static_cast<uint32_t>(items.size() - 1);
  }

  Document& document_;
  Buffers buffers_;
  Accessors accessors_;
  Images images_;
  Collection<std::vector<uint32_t>> meshes_;  ///< Indices of the scene's meshes.
  Collection<uint32_t> materials_;            ///< Indices of the scene's materials.
  std::optional<uint32_t> default_material_;
  Scene scene_;
};

}  // namespace
}  // namespace gltf

Scene load_gltf(const std::filesystem::path& path, const LoadOptions& options) {
  const std::string bytes = read_file(path);
  try {
    gltf::Document document(path, gltf::split_container(bytes), options);
    gltf::check_extensions(document);
    return gltf::SceneBuilder(document).build();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace lambent
