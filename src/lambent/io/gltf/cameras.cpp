#include "lambent/io/gltf/cameras.hpp"

#include <numbers>

namespace lambent::gltf {
namespace {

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

// The clipping planes are not read: they serve a depth buffer, and rays need none.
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

}  // namespace

std::optional<Camera> read_camera(const Node& node, const Document& document) {
  const std::optional<JsonValue> reference = node.json.find("camera");
  if (!reference) return std::nullopt;
  const JsonValue json = document.follow(*reference, "cameras");
  const auto projection =
      static_cast<Projection>(json.at("type").choice("camera type", projection_names));
  Camera camera = place_camera(node);
  camera.name = name_of(json.find("name") ? json : node.json);
  if (projection == Projection::orthographic) {
    read_orthographic(json.at("orthographic"), camera);
  } else {
    read_perspective(json.at("perspective"), camera);
  }
  return camera;
}

}  // namespace lambent::gltf
