#include "lambent/io/scene_json/camera.hpp"

#include "lambent/io/scene_json/values.hpp"
#include "lambent/io/scene_json/vocabulary.hpp"

namespace lambent::scene_json {
namespace {

double read_fov(const JsonValue& value) {
  const double fov = read_positive(value);
  if (fov >= 180) value.fail("the field of view must be less than 180 degrees");
  return fov;
}

}  // namespace

Camera read_camera(const JsonValue& object) {
  object.allow_only(camera_keys);
  Camera camera{.look_from = read_vector(object.at("look_from")),
                .look_at = read_vector(object.at("look_at"))};
  if (const auto name = object.find("name")) camera.name = name->string();
  if (const auto up = object.find("up")) camera.up = read_vector(*up);
  if (const auto fov = object.find("fov")) camera.fov = read_fov(*fov);
  if (const auto aperture = object.find("aperture"))
    camera.aperture = aperture->number(0, infinity);
  if (const auto focus = object.find("focus_distance"))
    camera.focus_distance = read_positive(*focus);
  if (const auto ratio = object.find("aspect_ratio")) camera.aspect_ratio = read_positive(*ratio);
  if (const auto height = object.find("orthographic_height")) {
    camera.orthographic_height = read_positive(*height);
  }
  if (const auto near = object.find("clip_near")) camera.clip_near = near->number(0, infinity);
  if (const auto far = object.find("clip_far")) {
    camera.clip_far = read_positive(*far);
    if (*camera.clip_far <= camera.clip_near) far->fail(R"(must be beyond "clip_near")");
  }

  const Vec3d view = camera.look_at - camera.look_from;
  if (length(view) == 0) object.at("look_at").fail(R"(must differ from "look_from")");
  if (are_parallel(view, camera.up)) {
    object.fail(R"("up" is zero or along the line of sight; give one that points across it)");
  }
  return camera;
}

}  // namespace lambent::scene_json
