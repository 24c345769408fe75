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

}  // namespace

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

}  // namespace lambent::gltf
