// Reads shapes and transforms.
#include <fmt/core.h>

#include <numbers>

#include "lambent/base/checked.hpp"
#include "lambent/io/scene_json/reader.hpp"

namespace lambent::scene_json {
namespace {

// Written in rows, so that it reads as on paper. Other programs print the fourth row too.
Transform read_matrix(const JsonValue& rows) {
  if (rows.size() != 3 && rows.size() != 4) rows.fail("expected 3 or 4 rows of 4 numbers");
  const auto x = rows[0].numbers<4>();
  const auto y = rows[1].numbers<4>();
  const auto z = rows[2].numbers<4>();
  if (rows.size() == 4 && rows[3].numbers<4>() != std::array<double, 4>{0, 0, 0, 1}) {
    rows[3].fail("the fourth row must be [0, 0, 0, 1]; a translation goes in the last column");
  }
  const auto column = [&](size_t i) { return Vec3d{x[i], y[i], z[i]}; };
  return {column(0), column(1), column(2), column(3)};
}

Transform read_scaling(const JsonValue& value) {
  const std::vector<JsonValue> factors = one_or_several(value, 3);
  return Transform::scaling({factors[0].number(), factors[1].number(), factors[2].number()});
}

Transform read_transform(const JsonValue& object) {
  object.allow_only(transform_keys);
  if (const auto matrix = object.find("matrix")) {
    if (object.members().size() > 1) {
      object.fail(R"("matrix" cannot be combined with "translate", "rotate" or "scale")");
    }
    return read_matrix(*matrix);
  }
  Transform transform;
  if (const auto scale = object.find("scale")) transform = read_scaling(*scale);
  if (const auto rotate = object.find("rotate")) {
    transform = Transform::rotation_xyz(read_vector(*rotate)) * transform;
  }
  if (const auto translate = object.find("translate")) transform.origin = read_vector(*translate);
  return transform;
}

// Vertices are floats and transforms are doubles, so a shape's position is kept apart from its
// vertices: far from the origin it would round them.
struct OffsetMesh {
  Mesh mesh;
  Vec3d offset{0, 0, 0};
};

Vec3d read_center_of(const JsonValue& shape) {
  const auto center = shape.find("center");
  return center ? read_vector(*center) : Vec3d{0, 0, 0};
}

Sphere read_sphere(const JsonValue& object) {
  object.allow_only(sphere_keys);
  return {.centre = read_center_of(object),
          .radius = static_cast<float>(read_positive(object.at("radius")))};
}

OffsetMesh read_quad(const JsonValue& object) {
  object.allow_only(quad_keys);
  const Vec3d corner = read_vector(object.at("corner"));
  const Vec3d edge_u = read_vector(object.at("edge_u"));
  const Vec3d edge_v = read_vector(object.at("edge_v"));
  if (are_parallel(edge_u, edge_v)) object.fail("has no area: its edges are parallel, or one is 0");
  if (!is_finite(to_float(edge_u) + to_float(edge_v))) object.fail("its far corner is not finite");
  return {make_quad(to_float(edge_u), to_float(edge_v), 0), corner};
}

// Each face has its own vertices, so that it carries a whole texture, upright on the four sides.
Mesh make_box(Vec3 size) {
  constexpr Vec3 x{1, 0, 0};
  constexpr Vec3 y{0, 1, 0};
  constexpr Vec3 z{0, 0, 1};
  const std::array<std::pair<Vec3, Vec3>, 6> faces{
      {{x, y}, {-z, y}, {-x, y}, {z, y}, {x, -z}, {x, z}}};
  Mesh box;
  for (const auto& [right, up] : faces) {
    const Mesh face = make_quad(right, up, 0);
    const Vec3 corner = (cross(right, up) - right - up) * 0.5f;
    const auto first = static_cast<uint32_t>(box.positions.size());
    for (const Vec3 position : face.positions) box.positions.push_back((corner + position) * size);
    box.uvs.insert(box.uvs.end(), face.uvs.begin(), face.uvs.end());
    for (const auto [a, b, c] : face.triangles) {
      box.triangles.push_back({first + a, first + b, first + c});
    }
  }
  return box;
}

OffsetMesh read_box(const JsonValue& object) {
  object.allow_only(box_keys);
  const std::vector<JsonValue> sides = one_or_several(object.at("size"), 3);
  const Vec3d size{read_positive(sides[0]), read_positive(sides[1]), read_positive(sides[2])};
  return {make_box(to_float(size)), read_center_of(object)};
}

// A floor that curves up into a wall at its back, which is towards -z.
OffsetMesh read_backdrop(const JsonValue& object) {
  constexpr int steps = 32;
  object.allow_only(backdrop_keys);
  const std::vector<JsonValue> sides = one_or_several(object.at("size"), 3);
  const Vec3d size{read_positive(sides[0]), read_positive(sides[1]), read_positive(sides[2])};
  const double most = min(size.y, size.z);
  const auto given = object.find("radius");
  const double radius = given ? given->number(0, most) : most / 3;
  const double span = size.y + size.z - radius * (2 - std::numbers::pi / 2);
  Mesh mesh;
  // `along` is the distance over it from its front edge.
  const auto add_row = [&](double y, double z, double angle, double along) {
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    for (const float u : {0.f, 1.f}) {
      mesh.positions.push_back(to_float({(u - 0.5) * size.x, y, z}));
      mesh.normals.push_back(to_float({0, std::cos(angle), std::sin(angle)}));
      mesh.uvs.push_back({u, static_cast<float>(1 - along / span)});
    }
    if (first > 0)
      mesh.triangles.insert(mesh.triangles.end(),
                            {{first - 2, first - 1, first + 1}, {first - 2, first + 1, first}});
  };
  add_row(0, size.z / 2, 0, 0);
  for (int i = 0; i <= steps; ++i) {
    const double angle = std::numbers::pi / 2 * i / steps;
    add_row(radius * (1 - std::cos(angle)), radius * (1 - std::sin(angle)) - size.z / 2, angle,
            size.z - radius + radius * angle);
  }
  add_row(size.y, -size.z / 2, std::numbers::pi / 2, span);
  return {std::move(mesh), read_center_of(object)};
}

Triangle read_triangle(const JsonValue& value, size_t vertex_count) {
  if (!value.is_array() || value.size() != 3) value.fail("expected an array of 3 vertex indices");
  const auto vertex = [&](size_t corner) {
    return static_cast<uint32_t>(value[corner].index(vertex_count, "positions"));
  };
  return {vertex(0), vertex(1), vertex(2)};
}

// The elements of an optional array that has one for each vertex.
std::vector<JsonValue> attribute(const JsonValue& mesh, std::string_view key, size_t vertex_count) {
  const auto values = mesh.find(key);
  if (!values) return {};
  if (values->size() != vertex_count) {
    values->fail(fmt::format("expected one for each of the {} positions, found {}", vertex_count,
                             values->size()));
  }
  return values->elements();
}

Vec4 read_vertex_color(const JsonValue& value) {
  if (!value.is_array() || value.size() < 3 || value.size() > 4) {
    value.fail("expected [red, green, blue] or [red, green, blue, alpha]");
  }
  const auto channel = [&](size_t index) {
    return index < value.size() ? static_cast<float>(value[index].number(0, 1)) : 1;
  };
  return {channel(0), channel(1), channel(2), channel(3)};
}

Vec4 read_tangent(const JsonValue& value) {
  const auto [x, y, z, sign] = value.numbers<4>();
  if (std::abs(sign) != 1) value[3].fail("expected 1 or -1");
  const Vec3 direction = to_float({x, y, z});
  return {direction.x, direction.y, direction.z, static_cast<float>(sign)};
}

OffsetMesh read_mesh(const JsonValue& object) {
  object.allow_only(mesh_keys);
  Mesh mesh;
  for (const JsonValue& position : object.at("positions").elements()) {
    mesh.positions.push_back(to_float(read_vector(position)));
  }
  const size_t vertex_count = mesh.positions.size();
  for (const JsonValue& triangle : object.at("triangles").elements()) {
    mesh.triangles.push_back(read_triangle(triangle, vertex_count));
  }
  for (const JsonValue& normal : attribute(object, "normals", vertex_count)) {
    mesh.normals.push_back(to_float(read_vector(normal)));
  }
  for (const JsonValue& uv : attribute(object, "uvs", vertex_count)) {
    mesh.uvs.push_back(read_pair(uv));
  }
  for (const JsonValue& uv : attribute(object, "second_uvs", vertex_count)) {
    mesh.second_uvs.push_back(read_pair(uv));
  }
  for (const JsonValue& color : attribute(object, "colors", vertex_count)) {
    mesh.colors.push_back(read_vertex_color(color));
  }
  for (const JsonValue& tangent : attribute(object, "tangents", vertex_count)) {
    mesh.tangents.push_back(read_tangent(tangent));
  }
  return {std::move(mesh)};
}

template <class Shape>
Shape with_name_and_material(Shape shape, const JsonValue& object, MaterialTable& materials) {
  shape.name = read_name_of(object);
  const auto material = object.find("material");
  shape.material = material ? materials.resolve(*material) : materials.default_material();
  return shape;
}

}  // namespace

Transform read_transform_of(const JsonValue& owner) {
  const auto transform = owner.find("transform");
  return transform ? read_transform(*transform) : Transform{};
}

void add_shape(const JsonValue& object, MaterialTable& materials, Scene& scene) {
  const auto add_mesh = [&](OffsetMesh shape) {
    const auto index = checked_cast<uint32_t>(scene.meshes.size(), "the number of meshes");
    scene.meshes.push_back(with_name_and_material(std::move(shape.mesh), object, materials));
    scene.instances.push_back(
        {.name = scene.meshes.back().name,
         .mesh = index,
         .transform = read_transform_of(object) * Transform::translation(shape.offset)});
  };
  switch (read_enum<ShapeType>(object.at("type"), "shape type", shape_types)) {
    case ShapeType::sphere:
      scene.spheres.push_back(with_name_and_material(read_sphere(object), object, materials));
      break;
    case ShapeType::quad: add_mesh(read_quad(object)); break;
    case ShapeType::box: add_mesh(read_box(object)); break;
    case ShapeType::backdrop: add_mesh(read_backdrop(object)); break;
    case ShapeType::mesh: add_mesh(read_mesh(object)); break;
  }
}

}  // namespace lambent::scene_json
