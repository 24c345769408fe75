#include "lambent/io/gltf/nodes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/io/gltf/choices.hpp"

namespace lambent::gltf {
namespace {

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

bool read_visibility(const JsonValue& node, const Pose& pose) {
  if (!pose.visible.empty()) return pose.visible[0] != 0;
  const std::optional<JsonValue> extension = find_extension(node, "KHR_node_visibility");
  return !extension || boolean_or(*extension, "visible", true);
}

struct Links {
  std::optional<size_t> parent;
  std::vector<size_t> children;
};

std::vector<Links> read_links(std::span<const JsonValue> nodes) {
  std::vector<Links> links(nodes.size());
  for (size_t parent = 0; parent < nodes.size(); ++parent) {
    for (const JsonValue& reference : elements_of(nodes[parent], "children")) {
      const size_t child = reference.index(nodes.size(), "nodes");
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

std::vector<size_t> read_roots(const JsonValue& scene, std::span<const Links> links) {
  std::vector<size_t> roots;
  std::vector<bool> listed(links.size());
  for (const JsonValue& reference : elements_of(scene, "nodes")) {
    const size_t root = reference.index(links.size(), "nodes");
    if (const std::optional<size_t> parent = links[root].parent) {
      reference.fail(fmt::format("node {} is already a child of node {}", root, *parent));
    }
    if (listed[root]) reference.fail(fmt::format("node {} is listed twice", root));
    listed[root] = true;
    roots.push_back(root);
  }
  return roots;
}

}  // namespace

std::vector<Node> read_nodes(Document& document, std::span<const Pose> poses) {
  const std::vector<JsonValue> nodes = elements_of(document.root(), "nodes");
  const std::vector<Links> links = read_links(nodes);
  check_for_cycles(nodes, links);

  std::vector<Node> result;
  result.reserve(nodes.size());
  for (size_t node = 0; node < nodes.size(); ++node) {
    result.push_back(
        {nodes[node], read_local_transform(nodes[node], poses[node]), poses[node].weights});
  }
  // Nodes that are not shown are placed too, because they may be the joints of one that is.
  const std::vector<size_t> roots = find_roots(links);
  for (const size_t node : with_descendants(roots, links)) {
    Transform& to_world = result[node].to_world;
    if (const auto parent = links[node].parent) to_world = result[*parent].to_world * to_world;
    if (!is_finite(to_world)) nodes[node].fail("its world transform is not finite");
  }
  const std::optional<JsonValue> scene = choose_scene(document);
  for (const size_t node : with_descendants(scene ? read_roots(*scene, links) : roots, links)) {
    result[node].is_in_scene = true;
    if (document.reads_as_release_0_2()) continue;
    const std::optional<size_t> parent = links[node].parent;
    result[node].is_visible =
        (!parent || result[*parent].is_visible) && read_visibility(nodes[node], poses[node]);
  }
  return result;
}

}  // namespace lambent::gltf
