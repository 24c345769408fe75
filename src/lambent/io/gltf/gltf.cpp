#include "lambent/io/gltf/gltf.hpp"

#include <fmt/core.h>

#include "lambent/io/file.hpp"
#include "lambent/io/gltf/cameras.hpp"
#include "lambent/io/gltf/extensions.hpp"
#include "lambent/io/gltf/instancing.hpp"
#include "lambent/io/gltf/lights.hpp"
#include "lambent/io/gltf/material_table.hpp"
#include "lambent/io/gltf/primitives.hpp"

namespace lambent {
namespace gltf {
namespace {

// An animation's weights come before the node's, and those before the mesh's.
std::vector<double> read_weights(const Node& node, const JsonValue& mesh) {
  if (!node.animated_weights.empty()) return node.animated_weights;
  std::vector<double> weights;
  for (const JsonValue& weight :
       elements_of(node.json.find("weights") ? node.json : mesh, "weights")) {
    weights.push_back(weight.number());
  }
  return weights;
}

// Follows references outwards from the nodes, so that the scene holds only what they use.
class SceneBuilder {
 public:
  explicit SceneBuilder(Document& document)
      : document_(document),
        buffers_(document),
        accessors_(document, buffers_),
        materials_(document, buffers_),
        skins_(document, "skins"),
        nodes_(read_nodes(document, read_poses(document, accessors_))) {}

  Scene build() && {
    for (const Node& node : nodes_) {
      if (!node.is_shown) continue;
      if (const auto mesh = node.json.find("mesh")) add_instances(node, *mesh);
      if (const auto camera = read_camera(node, document_)) scene_.cameras.push_back(*camera);
      add_light(node, document_, scene_);
    }
    if (scene_.instances.empty() && scene_.point_lights.empty() && scene_.distant_lights.empty()) {
      throw InputError(has_points_or_lines_ ? "the scene has no faces, only points or lines"
                                            : "the scene has no faces");
    }
    if (has_points_or_lines_) document_.warn("points and lines are skipped");
    scene_.materials = std::move(materials_).finish();
    scene_.animation_seconds = read_duration(document_);
    return std::move(scene_);
  }

 private:
  /// What one primitive has become.
  struct Part {
    uint32_t mesh;
    bool is_skinned;
  };

  void add_instances(const Node& node, const JsonValue& reference) {
    const JsonValue mesh = document_.follow(reference, "meshes");
    const Deformation deformation{read_weights(node, mesh), find_skin(node)};
    const auto [entry, is_new] =
        parts_.try_emplace({reference.integer(), deformation.skin, deformation.weights});
    if (is_new) entry->second = add_parts(mesh, deformation);

    const std::string name = name_of(node.json);
    for (const Transform& copy : read_copies(node.json, accessors_)) {
      for (const Part& part : entry->second) {
        // Joints alone place a skinned mesh.
        const Transform transform = part.is_skinned
                                        ? copy * Transform::translation(deformation.skin->anchor)
                                        : node.to_world * copy;
        scene_.instances.push_back({.name = name, .mesh = part.mesh, .transform = transform});
      }
    }
  }

  const Skin* find_skin(const Node& node) {
    const std::optional<JsonValue> reference = node.json.find("skin");
    if (!reference) return nullptr;
    return &skins_.get(*reference,
                       [&](const JsonValue& json) { return read_skin(json, nodes_, accessors_); });
  }

  std::vector<Part> add_parts(const JsonValue& json, const Deformation& deformation) {
    std::vector<Part> parts;
    for (const JsonValue& primitive : json.at("primitives").elements()) {
      if (!primitive.at("attributes").find("POSITION")) {
        document_.warn("primitives without positions are skipped");
      } else if (is_points_or_lines(primitive)) {
        has_points_or_lines_ = true;
      } else if (PrimitiveReader reader(primitive, accessors_, document_); reader.has_triangles()) {
        const MaterialTable::Entry material = materials_.add(primitive);
        parts.push_back(
            {static_cast<uint32_t>(scene_.meshes.size()), deformation.skins(primitive)});
        Mesh& mesh =
            scene_.meshes.emplace_back(std::move(reader).read(material.uv_sets, deformation));
        mesh.name = name_of(json);
        mesh.material = material.index;
      }
    }
    return parts;
  }

  Document& document_;
  Buffers buffers_;
  Accessors accessors_;
  MaterialTable materials_;
  Collection<Skin> skins_;
  std::vector<Node> nodes_;
  /// Nodes share meshes if they have the same mesh index, skin and weights.
  std::map<std::tuple<uint64_t, const Skin*, std::vector<double>>, std::vector<Part>> parts_;
  bool has_points_or_lines_ = false;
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
