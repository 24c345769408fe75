#include "lambent/io/gltf/nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numbers>

#include "lambent/io/gltf/document.hpp"
#include "lambent/io/gltf/properties.hpp"

namespace lambent::gltf {
namespace {

constexpr Repair listed_twice = "nodes that are listed twice are placed once";

Transform read_matrix(const JsonValue& matrix) {
  const auto m = matrix.numbers<16>();
  // The tolerance is for exporters that get their matrices by inverting others.
  if (std::max({std::abs(m[3]), std::abs(m[7]), std::abs(m[11]), std::abs(m[15] - 1)}) > 1e-3) {
    matrix.fail("the last row must be 0, 0, 0, 1, with the numbers given column by column");
  }
  return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

Vec3d read_vector(const JsonValue& node, std::string_view key, double otherwise,
                  std::span<const double> animated) {
  if (!animated.empty()) return {animated[0], animated[1], animated[2]};
  const auto [x, y, z] = numbers_or<3>(node, key, {otherwise, otherwise, otherwise});
  return {x, y, z};
}

Quaternion read_rotation(const JsonValue& node, std::span<const double> animated) {
  if (!animated.empty()) return {animated[0], animated[1], animated[2], animated[3]};
  const auto [x, y, z, w] = numbers_or<4>(node, "rotation", {0, 0, 0, 1});
  if (x == 0 && y == 0 && z == 0 && w == 0) node.at("rotation").fail("the quaternion is zero");
  return {x, y, z, w};
}

Transform read_local_transform(const JsonValue& node, const Pose& pose) {
  if (const auto matrix = node.find("matrix")) {
    const bool is_moved =
        !pose.translation.empty() || !pose.rotation.empty() || !pose.scale.empty();
    if (is_moved) matrix->fail("an animated node cannot have a matrix");
    return read_matrix(*matrix);
  }
  return Transform::translation(read_vector(node, "translation", 0, pose.translation)) *
         Transform::rotation(read_rotation(node, pose.rotation)) *
         Transform::scaling(read_vector(node, "scale", 1, pose.scale));
}

// Exporters write NaN in unused helper nodes, so it is an error only if the transform is used.
Transform read_local_transform_or_nan(const JsonValue& node, const Pose& pose) {
  for (const std::string_view key : {"matrix", "translation", "rotation", "scale"}) {
    const std::optional<JsonValue> value = node.find(key);
    if (!value || !value->has_nan()) continue;
    return Transform::scaling(Vec3d::all(std::numeric_limits<double>::quiet_NaN()));
  }
  return read_local_transform(node, pose);
}

bool read_visibility(const JsonValue& node, const Pose& pose) {
  if (!pose.visible.empty()) return pose.visible[0] != 0;
  const std::optional<JsonValue> extension = find_extension(node, "KHR_node_visibility");
  return !extension || boolean_or(*extension, "visible", true);
}

struct Links {
  std::optional<size_t> parent;
  std::vector<size_t> children;
};

std::vector<Links> read_links(std::span<const JsonValue> nodes, Document& document) {
  std::vector<Links> links(nodes.size());
  for (size_t parent = 0; parent < nodes.size(); ++parent) {
    for (const JsonValue& reference : elements_of(nodes[parent], "children")) {
      const size_t child = reference.index(nodes.size(), "nodes");
      if (links[child].parent == parent) {
        document.note(listed_twice, reference);
        continue;
      }
      if (const std::optional<size_t> other = links[child].parent) {
        reference.fail(fmt::format("node {} is already a child of node {}", child, *other));
      }
      links[child].parent = parent;
      links[parent].children.push_back(child);
    }
  }
  return links;
}

std::vector<size_t> find_roots(std::span<const Links> links) {
  std::vector<size_t> roots;
  for (size_t node = 0; node < links.size(); ++node) {
    if (!links[node].parent) roots.push_back(node);
  }
  return roots;
}

// Parents come before their children. The result is its own queue, so depth costs no stack.
std::vector<size_t> with_descendants(std::vector<size_t> order, std::span<const Links> links) {
  for (size_t next = 0; next < order.size(); ++next) {
    const std::vector<size_t>& children = links[order[next]].children;
    order.insert(order.end(), children.begin(), children.end());
  }
  return order;
}

// As no node has two parents, one that no root leads to must hang from a cycle.
void check_for_cycles(std::span<const JsonValue> nodes, std::span<const Links> links) {
  std::vector<bool> reached(nodes.size());
  for (const size_t node : with_descendants(find_roots(links), links)) reached[node] = true;
  for (size_t node = 0; node < nodes.size(); ++node) {
    if (!reached[node]) nodes[node].fail("its ancestors form a cycle");
  }
}

std::optional<JsonValue> choose_scene(Document& document) {
  const std::vector<JsonValue> scenes = elements_of(document.root(), "scenes");
  if (const auto chosen = choose("scene", document.options().scene, scenes, document)) {
    return scenes[*chosen];
  }
  if (const auto usual = document.root().find("scene")) return document.follow(*usual, "scenes");
  return scenes.empty() ? std::nullopt : std::optional(scenes.front());
}

// Some exporters list every node, and not only the roots. Such a node stays under its parent.
void mark_listed_nodes(const JsonValue& scene, std::span<const Links> links, std::span<Node> nodes,
                       Document& document) {
  for (const JsonValue& reference : elements_of(scene, "nodes")) {
    const size_t node = reference.index(nodes.size(), "nodes");
    if (links[node].parent || nodes[node].is_in_scene) document.note(listed_twice, reference);
    nodes[node].is_in_scene = true;
  }
}

bool places_something(const Node& node) {
  return node.is_in_scene &&
         (node.json.find("mesh") || node.json.find("camera") || has_light(node.json));
}

// Reports the bad number, which may be in an ancestor. If there is none, a product overflowed.
[[noreturn]] void refuse_transform(size_t node, std::span<const JsonValue> nodes,
                                   std::span<const Links> links) {
  for (std::optional<size_t> each = node; each; each = links[*each].parent) {
    read_local_transform(nodes[*each], {});
  }
  nodes[node].fail("its world transform is not finite");
}

enum class Projection : uint8_t { perspective, orthographic };
constexpr std::array<std::string_view, 2> projection_names{"perspective", "orthographic"};

// The axes are normalised because a node's scale does not affect its camera.
Camera place_camera(const Node& node) {
  const Vec3d forward = normalize(-node.to_world.z_axis);
  const Vec3d up = normalize(node.to_world.y_axis);
  if (!is_finite(normalize(cross(forward, up)))) {
    node.json.fail("its transform flattens its camera, which then has no orientation");
  }
  return {.look_from = node.to_world.origin, .look_at = node.to_world.origin + forward, .up = up};
}

void read_perspective(const JsonValue& perspective, Camera& camera) {
  const JsonValue fov = perspective.at("yfov");
  if (fov.number() <= 0 || fov.number() >= std::numbers::pi) {
    fov.fail("must be above 0 and below pi radians");
  }
  camera.fov = degrees(fov.number());
  // Some exporters write 0 to leave the shape of the picture open.
  const double aspect_ratio = number_or(perspective, "aspectRatio", 0);
  if (aspect_ratio > 0) camera.aspect_ratio = aspect_ratio;
}

// The magnifications are half the width and half the height of the view.
void read_orthographic(const JsonValue& orthographic, Camera& camera) {
  const auto read_extent = [&](std::string_view key) {
    const JsonValue half = orthographic.at(key);
    if (half.number() == 0) half.fail("must not be 0");
    return 2 * std::abs(half.number());
  };
  camera.orthographic_height = read_extent("ymag");
  camera.aspect_ratio = read_extent("xmag") / *camera.orthographic_height;
}

// They are in world units, whatever the node's scale.
void read_clipping_planes(const JsonValue& projection, Document& document, Camera& camera) {
  const double clip_near = find_distance(projection, "znear").value_or(0);
  const std::optional<double> clip_far = find_distance(projection, "zfar");
  if (clip_far && *clip_far <= clip_near) {
    document.warn(projection.path() + ": zfar is not beyond znear, so both are ignored");
    return;
  }
  camera.clip_near = clip_near;
  camera.clip_far = clip_far;
}

constexpr std::string_view extension_name = "KHR_lights_punctual";

enum class LightType : uint8_t { point, spot, directional };
constexpr std::array<std::string_view, 3> type_names{"point", "spot", "directional"};

std::optional<JsonValue> find_light(const JsonValue& node) {
  const std::optional<JsonValue> extension = find_extension(node, extension_name);
  return extension ? extension->find("light") : std::nullopt;
}

JsonValue follow_light(const JsonValue& reference, const Document& document) {
  const std::optional<JsonValue> extension = find_extension(document.root(), extension_name);
  if (!extension) reference.fail("the file defines no lights");
  const JsonValue lights = extension->at("lights");
  return lights[reference.index(lights.size(), "lights")];
}

Spot read_spot(const JsonValue& light, Vec3d direction) {
  Spot spot{.direction = direction};
  if (const auto cone = light.find("spot")) {
    const double outer = number_or(*cone, "outerConeAngle", std::numbers::pi / 4);
    if (outer <= 0) cone->at("outerConeAngle").fail("must be above 0");
    spot.outer_angle = clamp_factor(degrees(outer), 90);
    spot.inner_angle =
        clamp_factor(degrees(number_or(*cone, "innerConeAngle", 0)), spot.outer_angle);
  }
  return spot;
}

// Like the intensity, it does not change with the node's scale.
std::optional<float> read_range(const JsonValue& light, const Document& document) {
  const std::optional<double> range = find_distance(light, "range");
  if (!range || document.reads_as_release_0_2()) return std::nullopt;
  return static_cast<float>(*range);
}

constexpr std::string_view instancing_extension = "EXT_mesh_gpu_instancing";

Transform rotation_by(Vec4 quaternion) {
  return Transform::rotation(Quaternion{quaternion.x, quaternion.y, quaternion.z, quaternion.w});
}

}  // namespace

std::vector<Node> read_nodes(Document& document, std::span<const Pose> poses) {
  const std::vector<JsonValue> nodes = elements_of(document.root(), "nodes");
  const std::vector<Links> links = read_links(nodes, document);
  check_for_cycles(nodes, links);

  std::vector<Node> result;
  result.reserve(nodes.size());
  for (size_t node = 0; node < nodes.size(); ++node) {
    result.push_back(
        {nodes[node], read_local_transform_or_nan(nodes[node], poses[node]), poses[node].weights});
  }
  const std::optional<JsonValue> scene = choose_scene(document);
  if (scene) mark_listed_nodes(*scene, links, result, document);
  // Nodes that are not shown are placed too, because they may be the joints of one that is.
  for (const size_t index : with_descendants(find_roots(links), links)) {
    Node& node = result[index];
    const Node* parent = links[index].parent ? &result[*links[index].parent] : nullptr;
    if (parent != nullptr) node.to_world = parent->to_world * node.to_world;
    if (!scene || (parent != nullptr && parent->is_in_scene)) node.is_in_scene = true;
    if (!is_finite(node.to_world) && places_something(node)) refuse_transform(index, nodes, links);
    if (node.is_in_scene && !links[index].children.empty()) {
      const auto group = Group::within(node.group, name_of(node.json));
      for (const size_t child : links[index].children) result[child].group = group;
    }
    if (!node.is_in_scene || document.reads_as_release_0_2()) continue;
    node.is_visible =
        (parent == nullptr || parent->is_visible) && read_visibility(node.json, poses[index]);
  }
  return result;
}

std::optional<Camera> read_camera(const Node& node, Document& document) {
  const std::optional<JsonValue> reference = node.json.find("camera");
  if (!reference) return std::nullopt;
  const JsonValue json = document.follow(*reference, "cameras");
  const size_t type = json.at("type").choice("camera type", projection_names);
  Camera camera = place_camera(node);
  camera.name = name_of(json.find("name") ? json : node.json);
  const JsonValue projection = json.at(projection_names.at(type));
  if (static_cast<Projection>(type) == Projection::orthographic) {
    read_orthographic(projection, camera);
  } else {
    read_perspective(projection, camera);
  }
  if (!document.reads_as_release_0_2()) read_clipping_planes(projection, document, camera);
  return camera;
}

bool has_light(const JsonValue& node) { return find_light(node).has_value(); }

void add_light(const Node& node, Document& document, Scene& scene) {
  const std::optional<JsonValue> reference = find_light(node.json);
  if (!reference) return;
  const JsonValue light = follow_light(*reference, document);
  const auto type = static_cast<LightType>(light.at("type").choice("light type", type_names));
  const std::string name = name_of(light.find("name") ? light : node.json);
  const Rgb strength = clamp_color(
      to_double(read_color(light, "color", 1, largest_float)) * number_or(light, "intensity", 1),
      largest_float);
  const Vec3d direction = normalize(-node.to_world.z_axis);
  const std::optional<float> range = read_range(light, document);

  if (type == LightType::point) {
    scene.point_lights.push_back({name, node.to_world.origin, strength, std::nullopt, range});
  } else if (!is_finite(direction)) {
    document.warn("lights whose nodes are scaled to nothing have no direction, and are skipped");
  } else if (type == LightType::spot) {
    scene.point_lights.push_back(
        {name, node.to_world.origin, strength, read_spot(light, direction), range});
  } else {
    scene.distant_lights.push_back({name, direction, strength});
  }
}

// An application's own attributes count too, and may be the only ones.
uint32_t count_copies(const JsonValue& node, Accessors& accessors) {
  const std::optional<JsonValue> extension = find_extension(node, instancing_extension);
  if (!extension) return 1;
  std::optional<uint32_t> count;
  for (const auto& [name, reference] : extension->at("attributes").members()) {
    const Accessor& accessor = accessors.get(reference);
    accessor.expect_data(reference);
    if (count) accessor.expect_count(*count, "instances", reference);
    count = accessor.count();
  }
  return count.value_or(1);
}

std::vector<Transform> read_copies(const JsonValue& node, Accessors& accessors) {
  const std::optional<JsonValue> extension = find_extension(node, instancing_extension);
  if (!extension) return {Transform{}};
  const JsonValue attributes = extension->at("attributes");
  const auto find = [&](std::string_view name, uint32_t component_count) {
    const std::optional<JsonValue> reference = attributes.find(name);
    return reference ? &accessors.vectors(*reference, component_count) : nullptr;
  };
  const Accessor* translations = find("TRANSLATION", 3);
  const Accessor* rotations = find("ROTATION", 4);
  const Accessor* scales = find("SCALE", 3);

  std::vector<Transform> copies(count_copies(node, accessors));
  for (uint32_t i = 0; i < copies.size(); ++i) {
    Transform& copy = copies[i];
    if (scales != nullptr) copy = Transform::scaling(to_double(scales->vec3(i)));
    if (rotations != nullptr) copy = rotation_by(rotations->vec4(i)) * copy;
    if (translations != nullptr) copy.origin = to_double(translations->vec3(i));
    if (!is_finite(copy)) attributes.fail(fmt::format("instance {} has no finite transform", i));
  }
  return copies;
}

}  // namespace lambent::gltf
