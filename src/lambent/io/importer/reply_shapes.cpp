#include <algorithm>
#include <cstring>
#include <numeric>
#include <set>

#include "lambent/base/names.hpp"
#include "lambent/io/importer/replies.hpp"
#include "lambent/io/mesh/conventions.hpp"
#include "lambent/io/mesh/polygons.hpp"
#include "lambent/io/repairs.hpp"
#include "lambent/io/scene_size.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent::importer {
namespace {

constexpr Repair bad_transform = "objects whose transforms are not finite are dropped";

/// Empty if the object lacks it.
template <class T>
std::vector<T> read_array(const JsonValue& object, std::string_view key, const Message& reply) {
  const std::optional<JsonValue> range = object.find(key);
  const std::string_view bytes = range ? data_at(*range, reply) : "";
  if (bytes.size() % sizeof(T) != 0)
    object.at(key).fail("its length is not a whole number of elements");
  std::vector<T> values(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
  return values;
}

// Each repairs one value, and returns whether it was sound.
bool tidy(Vec3& normal) {
  if (is_finite(normal)) return true;
  normal = {};
  return false;
}
bool tidy(Vec2& uv) {
  const bool is_sound = std::isfinite(uv.x) && std::isfinite(uv.y);
  uv = is_sound ? from_upward_uv(uv) : Vec2{};
  return is_sound;
}
bool tidy(Vec4& color) {
  const bool is_sound = is_finite(color.xyz()) && std::isfinite(color.w);
  const auto fraction = [&](float value) { return is_sound ? clamp(value, 0.0f, 1.0f) : 1; };
  color = {fraction(color.x), fraction(color.y), fraction(color.z), fraction(color.w)};
  return is_sound;
}

class ShapeReader {
 public:
  ShapeReader(const Message& reply, const WarningSink& warn) : reply_(reply), warn_(warn) {}

  Scene read() && {
    for (const JsonValue& mesh : reply_.json.at("meshes").elements()) add_mesh(mesh);
    const std::vector<JsonValue> placements = reply_.json.at("instances").elements();
    for (const JsonValue& each : placements) {
      size_.add({.instances = parts_of(each).meshes.size() *
                              (data_at(each.at("transforms"), reply_).size() / sizeof(Transform))});
    }
    for (const JsonValue& each : placements) add_instances(each);
    repairs_.report(warn_);
    return std::move(scene_);
  }

 private:
  /// The scene's meshes that one of the reply's has become.
  struct Parts {
    Vec3d origin;
    std::vector<uint32_t> meshes;
  };

  void note(Repair kind, const JsonValue& object, uint64_t count) {
    repairs_.note(
        kind, [&] { return "the object " + in_quotes(name_in(object)); }, count);
  }

  template <class T>
  std::vector<T> read_attribute(const JsonValue& mesh, std::string_view key, size_t count) {
    std::vector<T> values = read_array<T>(mesh, key, reply_);
    if (!values.empty() && values.size() != count) mesh.at(key).fail("it has the wrong length");
    uint64_t bad = 0;
    for (T& value : values) bad += tidy(value) ? 0 : 1;
    note(repair::bad_attribute, mesh, bad);
    return values;
  }

  Polygons read_polygons(const JsonValue& mesh, size_t part_count) {
    Polygons polygons{.corners = read_array<uint32_t>(mesh, "corners", reply_),
                      .face_sizes = read_array<uint32_t>(mesh, "face_sizes", reply_),
                      .face_parts = read_array<uint32_t>(mesh, "face_materials", reply_),
                      .is_smooth = mesh.find("is_smooth") && mesh.at("is_smooth").boolean()};
    for (const Vec3 position : read_array<Vec3>(mesh, "positions", reply_)) {
      if (!polygons.add_position(to_double(position))) note(repair::bad_vertex, mesh, 1);
    }
    const size_t vertices = polygons.positions.size();
    const size_t corners = polygons.corners.size();
    const auto are_below = [](const std::vector<uint32_t>& indices, size_t count) {
      return std::ranges::all_of(indices, [&](uint32_t index) { return index < count; });
    };
    uint64_t triangles = polygons.face_sizes.empty() ? vertices : 0;
    for (const uint32_t size : polygons.face_sizes) triangles += max(size, 2U) - 2;
    size_.add({.triangles = triangles, .vertices = vertices, .meshes = part_count});
    if (std::accumulate(polygons.face_sizes.begin(), polygons.face_sizes.end(), uint64_t{0}) !=
        corners) {
      throw InputError("its faces' sizes do not add up to its corners");
    }
    if (!are_below(polygons.corners, vertices))
      throw InputError("a face has a vertex that does not exist");
    if (!are_below(polygons.face_parts, part_count) || part_count == 0 ||
        (!polygons.face_parts.empty() &&
         polygons.face_parts.size() != polygons.face_sizes.size())) {
      throw InputError("a face has a material that does not exist");
    }
    polygons.normals = read_attribute<Vec3>(mesh, "normals", vertices);
    polygons.uvs = read_attribute<Vec2>(mesh, "uvs", vertices);
    polygons.second_uvs = read_attribute<Vec2>(mesh, "second_uvs", vertices);
    polygons.colors = read_attribute<Vec4>(mesh, "colors", vertices);
    polygons.corner_normals = read_attribute<Vec3>(mesh, "corner_normals", corners);
    polygons.corner_uvs = read_attribute<Vec2>(mesh, "corner_uvs", corners);
    polygons.corner_second_uvs = read_attribute<Vec2>(mesh, "corner_second_uvs", corners);
    polygons.corner_colors = read_attribute<Vec4>(mesh, "corner_colors", corners);
    return polygons;
  }

  void add_mesh(const JsonValue& json) {
    const std::vector<JsonValue> materials = json.at("materials").elements();
    const std::string name = name_in(json);
    const auto warn_once = [&](const std::string& problem) {
      if (given_.insert(problem).second) warn_(problem);
    };
    PolygonMeshes built;
    try {
      built = build_meshes(read_polygons(json, materials.size()), materials.size(), warn_once);
    } catch (const InputError& error) {
      throw InputError(fmt::format("the mesh {}: {}", in_quotes(name), error.what()));
    }
    Parts& parts = parts_.emplace_back(Parts{built.origin});
    for (size_t i = 0; i < materials.size(); ++i) {
      if (built.meshes[i].positions.empty()) continue;
      parts.meshes.push_back(scene_.meshes.size());
      Mesh& mesh = scene_.meshes.emplace_back(std::move(built.meshes[i]));
      mesh.name = name;
      if (const auto size = json.find("point_size"); size && mesh.triangles.empty())
        mesh.point_radius = static_cast<float>(size->number(1e-12, 1e12) / 2);
      mesh.material = materials[i].index(reply_.json.at("materials").size(), "materials");
    }
  }

  const Parts& parts_of(const JsonValue& placement) const {
    return parts_[placement.at("mesh").index(parts_.size(), "meshes")];
  }

  void add_instances(const JsonValue& json) {
    const Parts& parts = parts_of(json);
    const std::string name = name_in(json);
    std::shared_ptr<const Group> group;
    for (const JsonValue& parent : json.at("parents").elements())
      group = Group::within(group, shortened_name(parent.string()));
    for (const Transform& given : read_array<Transform>(json, "transforms", reply_)) {
      const Transform transform = given * Transform::translation(parts.origin);
      if (!is_finite(transform)) {
        note(bad_transform, json, 1);
        continue;
      }
      for (const uint32_t mesh : parts.meshes)
        scene_.instances.push_back(
            {.name = name, .mesh = mesh, .transform = transform, .group = group});
    }
  }

  const Message& reply_;
  const WarningSink& warn_;
  std::set<std::string> given_;
  Repairs repairs_;
  SceneSize size_;
  std::vector<Parts> parts_;
  Scene scene_;
};

/// Nothing if it could not take a picture. Files are full of cameras that nobody uses.
std::optional<Camera> read_camera(const JsonValue& json) {
  try {
    Camera camera{.name = name_in(json),
                  .look_from = read_vector(json.at("position")),
                  .up = normalize(read_vector(json.at("up")))};
    camera.look_at = camera.look_from + normalize(read_vector(json.at("direction")));
    if (const auto fov = json.find("fov")) camera.fov = fov->number();
    if (const auto height = json.find("orthographic_height"))
      camera.orthographic_height = height->number();
    camera.aspect_ratio = json.at("aspect_ratio").number(1e-3, 1e3);
    validate_view(Scene{.cameras = {camera}});
    return camera;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void add_light(const JsonValue& json, Scene& scene) {
  const Rgb strength = to_float(max(read_vector(json.at("strength")), Vec3d{}));
  const Vec3d direction = normalize(read_vector(json.at("direction")));
  const auto angle = [&](std::string_view key, double most) {
    return json.find(key) ? static_cast<float>(clamp(json.at(key).number(), 0.0, most)) : 0.0f;
  };
  const std::optional<JsonValue> position = json.find("position");
  // A node that is scaled to nothing has no direction.
  if (is_black(strength) || !is_finite(direction)) return;
  if (!position)
    return scene.distant_lights.push_back(
        {name_in(json), direction, strength, angle("diameter", 179)});
  PointLight& light =
      scene.point_lights.emplace_back(PointLight{name_in(json), read_vector(*position), strength});
  if (const float outer = angle("outer_angle", 180); outer > 0)
    light.spot = {direction, angle("inner_angle", outer), outer};
}

}  // namespace

std::string_view data_at(const JsonValue& range, const Message& reply) {
  if (range.size() != 2) range.fail("expected an offset and a length");
  const uint64_t offset = range[0].integer(0, reply.data.size());
  return std::string_view(reply.data)
      .substr(offset, range[1].integer(0, reply.data.size() - offset));
}

std::string one_line(const JsonValue& text) {
  constexpr size_t longest = 1000;
  std::string line = text.string();
  std::ranges::replace_if(
      line, [](unsigned char letter) { return letter < ' '; }, ' ');
  return shortened(line, longest);
}

std::string name_in(const JsonValue& object) {
  const std::optional<JsonValue> name = object.find("name");
  return name ? shortened_name(name->string()) : "";
}

Vec3d read_vector(const JsonValue& array) {
  const auto [x, y, z] = array.numbers<3>();
  return {x, y, z};
}

Scene read_shapes(const Message& reply, const WarningSink& warn) {
  return ShapeReader(reply, warn).read();
}

void read_cameras_and_lights(const JsonValue& reply, Scene& scene) {
  for (const JsonValue& json : reply.at("cameras").elements()) {
    if (const auto camera = read_camera(json)) scene.cameras.push_back(*camera);
  }
  for (const JsonValue& json : reply.at("lights").elements()) add_light(json, scene);
  if (const auto variants = reply.find("variants")) {
    for (const JsonValue& name : variants->elements())
      scene.variants.push_back(shortened_name(name.string()));
  }
  scene.animation_seconds = clamp(reply.at("seconds").number(), 0.0, 1e9);
}

void check_contents(const Scene& scene, bool is_posed) {
  validate_shapes(scene);
  validate_lights(scene);
  const bool may_be_hidden = is_posed && scene.animation_seconds > 0;
  if (scene.instances.empty() && scene.point_lights.empty() && scene.distant_lights.empty() &&
      !may_be_hidden) {
    throw InputError("the scene has no faces");
  }
}

}  // namespace lambent::importer
