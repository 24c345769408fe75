#include "lambent/geometry/mesh_editing.hpp"
#include "lambent/io/mitsuba/converter.hpp"

namespace lambent::mitsuba {
namespace {

void turn_v_over(Mesh& mesh) {
  for (Vec2& uv : mesh.uvs) uv.y = 1 - uv.y;
}

Mesh built_in_mesh(std::string_view type) {
  if (type == "rectangle") return make_rectangle();
  if (type == "cube") return make_cube();
  Mesh mesh = type == "disk" ? make_disk() : make_cylinder();
  for (Vec2& uv : mesh.uvs) uv = type == "disk" ? Vec2{uv.y, uv.x} : Vec2{uv.x, 1 - uv.y};
  return mesh;
}

/// From the unit cylinder.
Transform cylinder_transform(const Plugin& cylinder) {
  const Vec3d from = cylinder.point("p0", {0, 0, 0});
  const Vec3d axis = cylinder.point("p1", {0, 0, 1}) - from;
  const double radius = cylinder.number("radius", 1);
  // The basis of Duff and others (2017), which decides where its texture begins.
  const Vec3d n = direction_of(axis);
  const double sign = std::copysign(1.0, n.z);
  const double a = -1 / (sign + n.z);
  const double b = n.x * n.y * a;
  return {Vec3d{1 + sign * n.x * n.x * a, sign * b, -sign * n.x} * radius,
          Vec3d{b, sign + n.y * n.y * a, -n.y} * radius, axis, from};
}

}  // namespace

Shape Converter::shape_from_file(const Plugin& plugin) {
  const std::string& type = plugin.type;
  const std::filesystem::path file = source_.find(plugin.required_text("filename"));
  const uint32_t index = plugin.count("shape_index", 0, 0, UINT32_MAX);
  const bool is_flat = plugin.flag("face_normals");
  // Our readers of OBJ and PLY have turned v over already.
  const bool turns_v = type != "serialized" && !plugin.flag("flip_tex_coords", type == "obj");
  const auto read = [&] {
    if (type != "serialized")
      return type == "obj" ? read_obj(file, source_) : read_ply(file, source_);
    const FileBytes& bytes = remembered(serialized_files_, identity_of(file), [&] {
      return SourceFile(file, source_.options()).bytes();
    });
    return naming_file(file, source_.options(), [&](const WarningSink& /*warn*/) {
      return Geometry{{read_serialized(bytes.view(), index, source_)}};
    });
  };
  const std::string key =
      fmt::format("{} {} {} {} {}", type, index, is_flat, turns_v, identity_of(file).string());
  const auto& [geometry, has_own_normals] = remembered(from_files_, key, [&] {
    const auto made = std::make_shared<Geometry>(read());
    bool has_normals = false;
    for (Mesh& mesh : made->meshes) {
      if (turns_v) turn_v_over(mesh);
      if (is_flat) mesh.normals.clear();
      has_normals |= !mesh.normals.empty();
      if (!is_flat && mesh.normals.empty()) add_smooth_normals(mesh);
    }
    return FileGeometry{made, has_normals};
  });
  // Mitsuba computes missing normals after the transform, so a mirror turns them inwards.
  return {.geometry = geometry,
          .is_reversed = !has_own_normals && plugin.transform().determinant() < 0};
}

std::optional<Shape> Converter::bare_shape(const Plugin& plugin) {
  const std::string& type = plugin.type;
  if (type == "obj" || type == "ply" || type == "serialized") return shape_from_file(plugin);
  if (type == "sphere") {
    const double radius = plugin.number("radius", 1);
    if (radius <= 0) return std::nullopt;
    return Shape{.transform = Transform::translation(plugin.point("center", {0, 0, 0})) *
                              Transform::scaling(Vec3d::all(radius))};
  }
  if (type == "disk" || type == "cylinder") {
    source_.warn(plugin.describe() + " is drawn as triangles");
  } else if (type != "rectangle" && type != "cube") {
    source_.drop(plugin);
    return std::nullopt;
  }
  return Shape{
      .geometry = remembered(
          built_in_, type,
          [&] { return std::make_shared<const Geometry>(Geometry{{built_in_mesh(type)}}); }),
      .transform = type == "cylinder" ? cylinder_transform(plugin) : Transform{}};
}

std::optional<Shape> Converter::shape(const Plugin& plugin) {
  plugin.skip({"silhouette_sampling_weight"});
  std::optional<Shape> made = bare_shape(plugin);
  if (!made) return std::nullopt;
  made->name = plugin.id;
  made->transform = plugin.transform() * made->transform;
  made->is_reversed = made->is_reversed != plugin.flag("flip_normals");
  Appearance& appearance = made->appearance;
  appearance.emitter = area_emitter(plugin.child_of_kind("emitter"));
  appearance.inside = medium(plugin.child_named("interior"));
  made->outside = medium(plugin.child_named("exterior"));
  const Plugin* bsdf = plugin.child_of_kind("bsdf");
  static const auto black = std::make_shared<const Material>(Material{.color = {Rgb{}}});
  appearance.surface = bsdf == nullptr && appearance.emitter ? black : material(bsdf);
  return made;
}

void Converter::add_shape(const Plugin& plugin) {
  if (plugin.type == "shapegroup") return;
  const auto shapes_in = [&](const Plugin& group) {
    std::vector<Shape> shapes;
    for (const Plugin* member : group.children_of_kind("shape")) {
      if (std::optional<Shape> made = source_.reading(*member, [&] { return shape(*member); }))
        shapes.push_back(std::move(*made));
    }
    return shapes;
  };
  if (plugin.type != "instance" && plugin.type != "merge") {
    if (const std::optional<Shape> made = shape(plugin)) assembler_.add(*made);
    return;
  }
  const Plugin* group = plugin.type == "merge" ? &plugin : plugin.child_of_kind("shape");
  if (group == nullptr) throw InputError("an instance needs a shapegroup");
  for (const Shape& part : remembered(groups_, group, [&] { return shapes_in(*group); }))
    assembler_.add(part, plugin.transform());
}

}  // namespace lambent::mitsuba
