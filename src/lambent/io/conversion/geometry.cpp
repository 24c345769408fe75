#include "lambent/io/conversion/geometry.hpp"

#include "lambent/geometry/mesh_editing.hpp"
#include "lambent/io/obj/obj.hpp"
#include "lambent/io/ply/ply.hpp"

namespace lambent::conversion {
namespace {

constexpr uint32_t sides_of_a_turn = 64;
constexpr double full_turn = 2 * std::numbers::pi;

/// A point of a profile. Its front is to the right as one follows it, with z up and the radius to
/// the right.
struct ProfilePoint {
  double radius, z;
  double outward, upward;  ///< Its normal.
  double v;
};

double angle_of_side(double sweep) {
  return clamp(sweep, 0.0, 360.0) / 360 * full_turn / sides_of_a_turn;
}

Mesh lathe(std::span<const ProfilePoint> profile, double sweep) {
  constexpr uint32_t row = sides_of_a_turn + 1;
  Mesh mesh;
  for (const ProfilePoint& point : profile) {
    for (uint32_t i = 0; i < row; ++i) {
      // A whole turn must end exactly where it began.
      const double angle = angle_of_side(sweep) * (sweep >= 360 ? i % sides_of_a_turn : i);
      const Vec3d out{std::cos(angle), std::sin(angle), 0};
      mesh.positions.push_back(to_float(out * point.radius + Vec3d{0, 0, point.z}));
      mesh.normals.push_back(to_float(out * point.outward + Vec3d{0, 0, point.upward}));
      mesh.uvs.push_back({static_cast<float>(i) / sides_of_a_turn, static_cast<float>(point.v)});
    }
  }
  for (uint32_t ring = 0; ring + 1 < profile.size(); ++ring) {
    for (uint32_t i = ring * row; i < ring * row + sides_of_a_turn; ++i) {
      if (profile[ring].radius > 0) mesh.triangles.push_back({i, i + 1, i + row + 1});
      if (profile[ring + 1].radius > 0) mesh.triangles.push_back({i, i + row + 1, i + row});
    }
  }
  return mesh;
}

void add_square(Vec3 centre, Vec3 along_u, Vec3 along_v, Mesh& mesh) {
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  for (const Vec2 uv : {Vec2{0, 0}, Vec2{1, 0}, Vec2{1, 1}, Vec2{0, 1}}) {
    mesh.positions.push_back(centre + along_u * (2 * uv.x - 1) + along_v * (2 * uv.y - 1));
    mesh.uvs.push_back(uv);
  }
  mesh.triangles.push_back({first, first + 1, first + 2});
  mesh.triangles.push_back({first, first + 2, first + 3});
}

Geometry geometry_of(Scene shapes) {
  std::erase_if(shapes.meshes, [](const Mesh& mesh) { return mesh.triangles.empty(); });
  std::ranges::for_each(shapes.meshes, wind_as_normals);
  return {std::move(shapes.meshes), shapes.instances.at(0).transform};
}

}  // namespace

Mesh make_sphere(double bottom, double top, double sweep) {
  constexpr uint32_t rings = sides_of_a_turn / 2;
  const double first = std::asin(clamp(min(bottom, top), -1.0, 1.0));
  const double last = std::asin(clamp(max(bottom, top), -1.0, 1.0));
  std::vector<ProfilePoint> profile;
  for (uint32_t i = 0; i <= rings; ++i) {
    const double share = static_cast<double>(i) / rings;
    const double z = std::sin(std::lerp(first, last, share));
    const double radius = std::sqrt(1 - z * z);
    profile.push_back({radius, z, radius, z, 1 - share});
  }
  return lathe(profile, sweep);
}

Mesh make_disk(double hole_radius, double sweep) {
  const double angle = angle_of_side(sweep);
  const double radius = angle > 0 ? std::sqrt(angle / std::sin(angle)) : 1;
  return lathe(std::to_array<ProfilePoint>(
                   {{radius, 0, 0, 1, 1}, {radius * clamp(hole_radius, 0.0, 1.0), 0, 0, 1, 0}}),
               sweep);
}

Mesh make_cylinder(double sweep) {
  return lathe(std::to_array<ProfilePoint>({{1, 0, 1, 0, 1}, {1, 1, 1, 0, 0}}), sweep);
}

Mesh make_rectangle() {
  Mesh mesh;
  add_square({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, mesh);
  return mesh;
}

Mesh make_cube() {
  constexpr Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
  Mesh mesh;
  for (const auto& [along_u, along_v] :
       {std::pair{y, -z}, {y, z}, {-x, -z}, {z, x}, {y, x}, {-y, x}}) {
    add_square(cross(along_v, along_u), along_u, along_v, mesh);
  }
  reverse(mesh);
  return mesh;
}

std::vector<Triangle> triangles_of(std::span<const double> indices, size_t vertex_count) {
  std::vector<Triangle> triangles(indices.size() / 3);
  for (size_t i = 0; i < 3 * triangles.size(); ++i) {
    const double index = indices[i];
    if (index < 0 || index >= static_cast<double>(vertex_count) || index != std::floor(index))
      throw InputError(
          fmt::format("{} is not the index of one of the {} vertices", index, vertex_count));
    triangles[i / 3][i % 3] = static_cast<uint32_t>(index);
  }
  return triangles;
}

void reverse(Mesh& mesh) {
  for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
  for (Vec3& normal : mesh.normals) normal = -normal;
}

void wind_as_normals(Mesh& mesh) {
  if (mesh.normals.empty()) return;
  for (Triangle& triangle : mesh.triangles) {
    Vec3d sum{};
    for (const uint32_t vertex : triangle) sum += to_double(mesh.normals[vertex]);
    if (dot(sum, face_normal(mesh, triangle)) < 0) std::swap(triangle[1], triangle[2]);
  }
}

void add_smooth_normals(Mesh& mesh) {
  set_from_corners(mesh, &Mesh::normals,
                   smooth_corner_normals(mesh, std::vector<uint32_t>(mesh.triangles.size(), 1)));
}

Geometry read_obj(const std::filesystem::path& file, Source& source) {
  return geometry_of(load_obj_shapes(file, source.options()));
}

Geometry read_ply(const std::filesystem::path& file, Source& source) {
  const std::string bytes = source.read(file);
  LoadOptions options = source.options();
  options.model = file;
  options.model_bytes = bytes;
  options.archives.clear();
  return geometry_of(load_ply_shapes(file, options));
}

}  // namespace lambent::conversion
