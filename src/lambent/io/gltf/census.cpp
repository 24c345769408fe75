#include "lambent/io/gltf/census.hpp"

#include <algorithm>

#include "lambent/io/gltf/instancing.hpp"

namespace lambent::gltf {

void Census::add_primitive(const JsonValue& primitive, MeshCost& cost) {
  const JsonValue attributes = primitive.at("attributes");
  if (!attributes.find("POSITION") || is_points_or_lines(primitive)) return;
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

const Census::MeshCost& Census::cost_of(const JsonValue& node) {
  return meshes_.get(node.at("mesh"), [&](const JsonValue& mesh) {
    const JsonValue primitives = mesh.at("primitives");
    MeshCost cost{.json_values = primitives.value_count()};
    for (size_t i = 0; i < primitives.size(); ++i) add_primitive(primitives[i], cost);
    return cost;
  });
}

void Census::add_shape(const JsonValue& node, const Deformation& deformation) {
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

void Census::add_instances(const JsonValue& node) {
  const uint64_t instances = cost_of(node).size.meshes * count_copies(node, accessors_);
  node.blame([&] { size_.add({.instances = instances}); });
}

}  // namespace lambent::gltf
