#include "lambent/io/gltf/gltf.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/geometry/point_clouds.hpp"
#include "lambent/io/gltf/document.hpp"
#include "lambent/io/gltf/materials.hpp"
#include "lambent/io/gltf/nodes.hpp"
#include "lambent/io/gltf/primitives.hpp"
#include "lambent/io/load_cache.hpp"
#include "lambent/io/scene_size.hpp"

namespace lambent {
namespace gltf {
namespace {

/// Adds up a scene's size from the accessors' counts before anything is built, because a few bytes
/// of glTF can repeat a large mesh. The methods take a node with a mesh, and throw at a limit.
class SizeCounter {
 public:
  SizeCounter(const Document& document, Accessors& accessors, PrimitiveKind drawn)
      : accessors_(accessors), drawn_(drawn), meshes_(document, "meshes") {}

  /// Counts a new copy of the node's mesh in one pose.
  void add_shape(const JsonValue& node, const Deformation& deformation);
  void add_instances(const JsonValue& node);
  const SceneSize& size() const { return size_; }

 private:
  struct MeshCost {
    SceneSize size;
    uint64_t json_values = 0;  ///< Counted for each copy, which parses them again.
    uint64_t morphed_vertices = 0;
    uint64_t skinned_vertices = 0;  ///< Once for each set of joints.
  };

  const MeshCost& cost_of(const JsonValue& node);
  void add_primitive(const JsonValue& primitive, MeshCost& cost);

  Accessors& accessors_;
  PrimitiveKind drawn_;
  Collection<MeshCost> meshes_;
  SceneSize size_;
  uint64_t json_values_ = 0;
  uint64_t deformations_ = 0;
};

void SizeCounter::add_primitive(const JsonValue& primitive, MeshCost& cost) {
  const JsonValue attributes = primitive.at("attributes");
  if (!attributes.find("POSITION") || kind_of(primitive) != drawn_) return;
  const PrimitiveSize size = measure(primitive, accessors_);
  uint64_t joint_sets = 0;
  while (attributes.find(fmt::format("JOINTS_{}", joint_sets))) ++joint_sets;
  primitive.blame([&] {
    limits::joint_sets.check(joint_sets);
    cost.size.add({.triangles = size.triangles, .vertices = size.vertices, .meshes = 1});
  });
  if (primitive.find("targets")) cost.morphed_vertices += size.vertices;
  cost.skinned_vertices += size.vertices * joint_sets;
}

const SizeCounter::MeshCost& SizeCounter::cost_of(const JsonValue& node) {
  return meshes_.get(node.at("mesh"), [&](const JsonValue& mesh) {
    const JsonValue primitives = mesh.at("primitives");
    MeshCost cost{.json_values = primitives.value_count()};
    for (size_t i = 0; i < primitives.size(); ++i) add_primitive(primitives[i], cost);
    return cost;
  });
}

void SizeCounter::add_shape(const JsonValue& node, const Deformation& deformation) {
  const MeshCost& cost = cost_of(node);
  const std::vector<double>& weights = deformation.weights;
  deformations_ += cost.morphed_vertices * (weights.size() - std::ranges::count(weights, 0.0));
  if (deformation.skin != nullptr) deformations_ += cost.skinned_vertices;
  node.blame([&] {
    size_.add(cost.size);
    limits::json_values.check(json_values_ += cost.json_values + weights.size());
    limits::deformations.check(deformations_);
  });
}

void SizeCounter::add_instances(const JsonValue& node) {
  const uint64_t instances = cost_of(node).size.meshes * count_copies(node, accessors_);
  node.blame([&] { size_.add({.instances = instances}); });
}

std::vector<double> read_weights(const JsonValue& owner) {
  std::vector<double> weights;
  for (const JsonValue& weight : elements_of(owner, "weights")) weights.push_back(weight.number());
  return weights;
}

// The node's morph weights, animated if they are. Returns nothing if the mesh's defaults apply.
std::optional<std::vector<double>> own_weights(const Node& node) {
  if (!node.animated_weights.empty()) return node.animated_weights;
  return node.json.find("weights") ? std::optional(read_weights(node.json)) : std::nullopt;
}

/// Points beside triangles are nearly always loose vertices that an exporter has left in.
PrimitiveKind choose_kind(std::span<const Node> nodes, const Document& document) {
  Collection<bool> meshes(document, "meshes");
  const auto has_triangles = [](const JsonValue& mesh) {
    return std::ranges::any_of(mesh.at("primitives").elements(), [](const JsonValue& primitive) {
      return primitive.at("attributes").find("POSITION") &&
             kind_of(primitive) == PrimitiveKind::triangles;
    });
  };
  const bool any = std::ranges::any_of(nodes, [&](const Node& node) {
    const auto reference = node.is_shown() ? node.json.find("mesh") : std::nullopt;
    return reference && meshes.get(*reference, has_triangles);
  });
  return any || document.reads_as_release_0_2() ? PrimitiveKind::triangles : PrimitiveKind::points;
}

// Follows references outwards from the nodes, so that the scene holds only what they use.
class SceneBuilder {
 public:
  explicit SceneBuilder(Document& document)
      : document_(document),
        buffers_(document),
        accessors_(document, buffers_),
        nodes_(read_nodes(document, play_animations(document, accessors_))),
        materials_(document, buffers_),
        skins_(document, "skins"),
        usual_weights_(document, "meshes"),
        drawn_(choose_kind(nodes_, document)) {}

  SceneSize measure() && {
    SizeCounter counter(document_, accessors_, drawn_);
    plan_shapes(counter);
    return counter.size();
  }

  Scene build() && {
    SizeCounter counter(document_, accessors_, drawn_);
    const std::vector<Shape*> shapes = plan_shapes(counter);
    for (size_t i = 0; i < nodes_.size(); ++i) {
      const Node& node = nodes_[i];
      if (!node.is_in_scene) continue;
      if (shapes[i] != nullptr) add_instances(node, *shapes[i]);
      if (const auto camera = read_camera(node, document_)) scene_.cameras.push_back(*camera);
      if (node.is_visible) add_light(node, document_, scene_);
    }
    if (scene_.instances.empty() && scene_.point_lights.empty() && scene_.distant_lights.empty()) {
      refuse_empty_scene();
    }
    if (skips_primitives_) {
      document_.warn(drawn_ == PrimitiveKind::points ? "lines are skipped"
                                                     : "points and lines are skipped");
    }
    size_points(scene_, document_.options().point_size);
    scene_.variants = materials_.variants();
    scene_.materials = std::move(materials_).finish();
    document_.repairs().report([&](const std::string& message) { document_.warn(message); });
    scene_.animation_seconds = read_duration(document_);
    return std::move(scene_);
  }

 private:
  /// The mesh that was made from one primitive.
  struct Part {
    uint32_t mesh;
    bool is_skinned;
  };

  /// A mesh of the file in one pose.
  struct Shape {
    JsonValue mesh;
    Deformation deformation;
    std::optional<std::vector<Part>> parts;  ///< Made when first placed.
  };

  // Throws, unless an animation has merely hidden everything at this time.
  void refuse_empty_scene() const {
    const bool hides_meshes = std::ranges::any_of(
        nodes_, [](const Node& node) { return !node.is_visible && node.json.find("mesh"); });
    if (hides_meshes && document_.options().time) return;
    if (hides_meshes) throw InputError("the scene has no faces that KHR_node_visibility shows");
    if (document_.repairs().include(repair::bad_vertex)) {
      throw InputError("the scene has no faces whose corners are all finite");
    }
    throw InputError(skips_primitives_ ? "the scene has no faces, only lines"
                                       : "the scene has no faces");
  }

  // The shape of each node, or null. All are counted first, so too large a scene costs no memory.
  std::vector<Shape*> plan_shapes(SizeCounter& counter) {
    std::vector<Shape*> shapes(nodes_.size());
    for (size_t i = 0; i < nodes_.size(); ++i) {
      const Node& node = nodes_[i];
      const auto reference = node.is_shown() ? node.json.find("mesh") : std::nullopt;
      if (!reference) continue;
      const std::vector<double>& usual = usual_weights_.get(*reference, read_weights);
      std::optional<std::vector<double>> weights = own_weights(node);
      if (weights == usual) weights.reset();
      const Skin* skin = find_skin(node);
      const auto [entry, is_new] = shapes_.try_emplace(
          {reference->integer(), skin, weights}, Shape{document_.follow(*reference, "meshes")});
      if (is_new) {
        entry->second.deformation = {weights.value_or(usual), skin};
        counter.add_shape(node.json, entry->second.deformation);
      }
      counter.add_instances(node.json);
      shapes[i] = &entry->second;
    }
    return shapes;
  }

  void add_instances(const Node& node, Shape& shape) {
    if (!shape.parts) shape.parts = add_parts(shape.mesh, shape.deformation);
    if (shape.parts->empty()) return;
    const std::string name = name_of(node.json);
    for (const Transform& copy : read_copies(node.json, accessors_)) {
      for (const Part& part : *shape.parts) {
        // glTF ignores the node's transform for a skinned mesh.
        const Transform transform =
            part.is_skinned ? copy * Transform::translation(shape.deformation.skin->anchor)
                            : node.to_world * copy;
        if (!is_finite(transform)) node.json.fail("an instance's transform is not finite");
        scene_.instances.push_back(
            {.name = name, .mesh = part.mesh, .transform = transform, .group = node.group});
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
      } else if (kind_of(primitive) != drawn_) {
        skips_primitives_ = true;
      } else if (PrimitiveReader reader(primitive, accessors_, document_); !reader.is_empty()) {
        const MaterialTable::Entry material = materials_.add(primitive);
        Mesh mesh = std::move(reader).read(material.uv_sets, deformation);
        if (mesh.positions.empty()) continue;
        mesh.name = name_of(json);
        mesh.material = material.index;
        parts.push_back(
            {static_cast<uint32_t>(scene_.meshes.size()), deformation.skins(primitive)});
        scene_.meshes.push_back(std::move(mesh));
      }
    }
    return parts;
  }

  Document& document_;
  Buffers buffers_;
  Accessors accessors_;
  std::vector<Node> nodes_;  ///< Animations may change the document, so these come first.
  MaterialTable materials_;
  Collection<Skin> skins_;
  Collection<std::vector<double>> usual_weights_;
  PrimitiveKind drawn_;
  /// Nodes share meshes if they have the same mesh index, skin and weights.
  std::map<std::tuple<uint64_t, const Skin*, std::optional<std::vector<double>>>, Shape> shapes_;
  bool skips_primitives_ = false;
  Scene scene_;
};

template <class Result>
Result read(const std::filesystem::path& path, const LoadOptions& options,
            Result (SceneBuilder::*step)() &&) {
  const auto bytes = read_once(options, path);
  return naming_file(path, options, [&](const WarningSink& /*warn*/) {
    Document document(path, split_container(bytes->view()), options);
    check_extensions(document);
    return (SceneBuilder(document).*step)();
  });
}

}  // namespace
}  // namespace gltf

Scene load_gltf(const std::filesystem::path& path, const LoadOptions& options) {
  return gltf::read(path, options, &gltf::SceneBuilder::build);
}

SceneSize measure_gltf(const std::filesystem::path& path, const LoadOptions& options) {
  return gltf::read(path, options, &gltf::SceneBuilder::measure);
}

}  // namespace lambent
