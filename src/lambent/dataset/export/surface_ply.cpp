#include "lambent/dataset/export/surface_ply.hpp"

#include <bit>

#include "lambent/io/limits.hpp"
#include "lambent/scene/extent.hpp"

namespace lambent::dataset {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(Vec3) == 3 * sizeof(float));

/// Appends the values as they lie in memory.
template <class... Values>
void append_ply_record(std::string& bytes, const Values&... values) {
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

/// Every vertex starts with its position. `more` declares what follows that.
std::string ply_header(size_t vertices, std::string_view more) {
  return fmt::format(
      "ply\nformat binary_little_endian 1.0\nelement vertex {}\n"
      "property float x\nproperty float y\nproperty float z\n{}end_header\n",
      vertices, more);
}

/// The unit sphere, cut by longitude and latitude. It reaches 1 along each axis, and is nowhere
/// more than 0.25% short of that.
Mesh tessellated_sphere() {
  constexpr uint32_t bands = 32;
  constexpr uint32_t sectors = 2 * bands;
  Mesh mesh{.positions = {{0, 1, 0}}};
  for (uint32_t ring = 1; ring < bands; ++ring) {
    const double polar = radians(180.0 * ring / bands);
    for (uint32_t sector = 0; sector < sectors; ++sector) {
      const double azimuth = radians(360.0 * sector / sectors);
      mesh.positions.push_back(to_float(Vec3d{std::sin(polar) * std::sin(azimuth), std::cos(polar),
                                              std::sin(polar) * std::cos(azimuth)}));
    }
  }
  mesh.positions.push_back({0, -1, 0});

  const auto vertex = [&](uint32_t ring, uint32_t sector) {
    if (ring == 0) return 0U;
    return 1 + (ring - 1) * sectors + (ring == bands ? 0 : sector % sectors);
  };
  for (uint32_t ring = 0; ring < bands; ++ring) {
    for (uint32_t sector = 0; sector < sectors; ++sector) {
      const uint32_t top_left = vertex(ring, sector);
      const uint32_t bottom_right = vertex(ring + 1, sector + 1);
      if (ring > 0) mesh.triangles.push_back({top_left, bottom_right, vertex(ring, sector + 1)});
      if (ring + 1 < bands) {
        mesh.triangles.push_back({top_left, vertex(ring + 1, sector), bottom_right});
      }
    }
  }
  return mesh;
}

class MeshPlyWriter {
 public:
  explicit MeshPlyWriter(UpAxis up) : up_(up) {}

  void add(const Mesh& mesh, const Transform& transform) {
    if (written_as_.size() < mesh.positions.size()) written_as_.resize(mesh.positions.size());
    const bool mirrors = transform.determinant() < 0;
    for (size_t i = 0; i < mesh.point_count(); ++i, ++vertex_count_) {
      append_ply_record(
          vertices_, to_float(to_world_with(up_, transform.point(to_double(mesh.positions[i])))));
    }
    const uint32_t first_vertex = vertex_count_;
    for (const Triangle& triangle : mesh.triangles) {
      std::array<Vec3d, 3> own{};
      std::array<Vec3d, 3> placed{};
      for (size_t i = 0; i < 3; ++i) {
        own[i] = to_double(mesh.positions[triangle[i]]);
        placed[i] = transform.point(own[i]);
      }
      // `tight_bounds` may judge a face in either space.
      if (!has_visible_area(own) || !has_visible_area(placed)) continue;

      Triangle face{};
      for (size_t i = 0; i < 3; ++i) {
        std::optional<uint32_t>& index = written_as_[triangle[i]];
        if (!index || *index < first_vertex) {
          index = vertex_count_++;
          append_ply_record(vertices_, to_float(to_world_with(up_, placed[i])));
        }
        face[i] = *index;
      }
      if (mirrors) std::swap(face[1], face[2]);
      append_ply_record(faces_, uint8_t{3}, face);
      ++face_count_;
    }
  }

  std::string finish() && {
    const std::string face_element =
        fmt::format("element face {}\nproperty list uchar uint vertex_indices\n", face_count_);
    return ply_header(vertex_count_, face_element) + std::move(vertices_) + faces_;
  }

 private:
  UpAxis up_;
  std::string vertices_, faces_;
  uint32_t vertex_count_ = 0, face_count_ = 0;
  /// By vertex of a mesh, its index in the file. What earlier instances have left here is lower
  /// than the current one's first, so it is never cleared.
  std::vector<std::optional<uint32_t>> written_as_;
};

}  // namespace

std::string mesh_ply(const Scene& scene, UpAxis up) {
  const Mesh unit_sphere = scene.spheres.empty() ? Mesh{} : tessellated_sphere();
  limits::placed_triangles.check(scene.triangle_count() + scene.point_count() +
                                 scene.spheres.size() * unit_sphere.triangles.size());
  MeshPlyWriter writer(up);
  for (const Instance& instance : scene.instances) {
    writer.add(scene.meshes[instance.mesh], instance.transform);
  }
  for (const Sphere& sphere : scene.spheres) {
    writer.add(unit_sphere, Transform::translation(sphere.centre) *
                                Transform::scaling(Vec3d::all(sphere.radius)));
  }
  return std::move(writer).finish();
}

std::string points_ply(std::span<const SurfaceSample> points, UpAxis up) {
  std::string bytes = ply_header(points.size(),
                                 "property float nx\nproperty float ny\nproperty float nz\n"
                                 "property uchar red\nproperty uchar green\nproperty uchar blue\n");
  for (const auto& [position, normal, color] : points) {
    append_ply_record(bytes, to_float(to_world_with(up, position)), to_world_with(up, normal),
                      color.r, color.g, color.b);
  }
  return bytes;
}

}  // namespace lambent::dataset
