#include "lambent/geometry/tangents.hpp"

#include <numeric>
#include <string_view>
#include <unordered_map>

#include "lambent/geometry/mesh_editing.hpp"

namespace lambent {
namespace {

struct Corner {
  Vec3 position;
  Vec3 normal;
  Vec2 uv;
};

struct FaceTangent {
  Vec3d direction{0, 0, 0};
  float handedness = 0;  // Zero if the triangle has no area, in space or in the texture.
};

size_t next_corner(size_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

Vec3d flatten(Vec3d vector, Vec3d normal) { return vector - normal * dot(vector, normal); }

std::vector<Corner> corners_of(const Mesh& mesh, std::span<const Vec2> uvs) {
  // Adding zero turns -0 into 0, so that equal corners have equal bytes.
  constexpr Vec3 zero{0, 0, 0};
  std::vector<Corner> corners;
  corners.reserve(3 * mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (const uint32_t vertex : triangle) {
      const bool is_flat = mesh.normals.empty() || mesh.normals[vertex] == zero;
      const Vec3d normal =
          is_flat ? face_normal(mesh, triangle) : direction_of(to_double(mesh.normals[vertex]));
      corners.push_back(
          {mesh.positions[vertex] + zero, to_float(normal) + zero, uvs[vertex] + Vec2{0, 0}});
    }
  }
  return corners;
}

// For each corner, the first that is equal to it. The result must not depend on whether an exporter
// shared vertices between triangles.
std::vector<uint32_t> weld(std::span<const Corner> corners) {
  std::unordered_map<std::string_view, uint32_t> first_with_bytes;
  std::vector<uint32_t> welded(corners.size());
  for (uint32_t i = 0; i < corners.size(); ++i) {
    const std::string_view bytes(reinterpret_cast<const char*>(&corners[i]), sizeof(Corner));
    welded[i] = first_with_bytes.try_emplace(bytes, i).first->second;
  }
  return welded;
}

FaceTangent face_tangent(const Corner& a, const Corner& b, const Corner& c) {
  const Vec3d edge_b = to_double(b.position) - to_double(a.position);
  const Vec3d edge_c = to_double(c.position) - to_double(a.position);
  const Vec2 step_b = b.uv - a.uv;
  const Vec2 step_c = c.uv - a.uv;
  // Signed as if v ran upwards, because that is where the bitangent points.
  const double uv_area = double{step_c.x} * step_b.y - double{step_b.x} * step_c.y;
  const Vec3d direction = direction_of((edge_c * step_b.y - edge_b * step_c.y) / uv_area);
  if (length_squared(direction) == 0 || length_squared(cross(edge_b, edge_c)) == 0) return {};
  return {direction, uv_area > 0 ? 1.0f : -1.0f};
}

// Disjoint sets of corners. Those of one fan surround one vertex, and share a tangent.
class Fans {
 public:
  // Joins corners across each edge between two triangles of the same handedness.
  Fans(std::span<const uint32_t> welded, std::span<const FaceTangent> faces)
      : parents_(welded.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    std::unordered_map<uint64_t, size_t> open_edges;
    for (size_t from = 0; from < welded.size(); ++from) {
      const float handedness = faces[from / 3].handedness;
      if (handedness == 0) continue;
      const size_t to = next_corner(from);
      const auto twin = open_edges.find(uint64_t{welded[to]} << 32 | welded[from]);
      if (twin != open_edges.end() && faces[twin->second / 3].handedness == handedness) {
        parents_[of(to)] = of(twin->second);
        parents_[of(from)] = of(next_corner(twin->second));
        open_edges.erase(twin);
      } else {
        open_edges[uint64_t{welded[from]} << 32 | welded[to]] = from;
      }
    }
  }

  // The corner that stands for the whole fan.
  size_t of(size_t corner) {
    while (parents_[corner] != corner) corner = parents_[corner] = parents_[parents_[corner]];
    return corner;
  }

 private:
  std::vector<size_t> parents_;
};

// A triangle's contribution to a corner's tangent: projected off the normal, weighted by angle.
Vec3d weighted_tangent(std::span<const Corner> corners, size_t corner, const FaceTangent& face) {
  const Vec3d normal = to_double(corners[corner].normal);
  const auto edge_to = [&](size_t end) {
    return flatten(to_double(corners[end].position) - to_double(corners[corner].position), normal);
  };
  const size_t next = next_corner(corner);
  return direction_of(flatten(face.direction, normal)) *
         angle_between(edge_to(next), edge_to(next_corner(next)));
}

Vec3d any_perpendicular(Vec3d normal) {
  return direction_of(flatten(std::abs(normal.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}, normal));
}

std::vector<Vec4> corner_tangents(std::span<const Corner> corners) {
  std::vector<FaceTangent> faces;
  for (size_t i = 0; i < corners.size(); i += 3) {
    faces.push_back(face_tangent(corners[i], corners[i + 1], corners[i + 2]));
  }
  const std::vector<uint32_t> welded = weld(corners);
  Fans fans(welded, faces);

  std::vector<Vec3d> sums(corners.size());
  // A triangle with no tangent of its own borrows one from another at the same vertex.
  std::vector<uint32_t> donors = welded;
  for (uint32_t i = 0; i < corners.size(); ++i) {
    if (faces[i / 3].handedness == 0) continue;
    sums[fans.of(i)] += weighted_tangent(corners, i, faces[i / 3]);
    donors[welded[i]] = i;
  }

  std::vector<Vec4> tangents(corners.size());
  for (size_t i = 0; i < corners.size(); ++i) {
    const size_t source = faces[i / 3].handedness == 0 ? donors[welded[i]] : i;
    Vec3d direction = direction_of(sums[fans.of(source)]);
    if (length_squared(direction) == 0) direction = any_perpendicular(to_double(corners[i].normal));
    const Vec3 tangent = to_float(direction);
    tangents[i] = {tangent.x, tangent.y, tangent.z, faces[source / 3].handedness < 0 ? -1.f : 1.f};
  }
  return tangents;
}

}  // namespace

void generate_tangents(Mesh& mesh, uint8_t uv_set) {
  const std::vector<Vec2>& uvs = uv_set == 0 ? mesh.uvs : mesh.second_uvs;
  if (uvs.empty()) return;
  const std::vector<Triangle> before = mesh.motion ? mesh.triangles : std::vector<Triangle>{};
  set_from_corners(mesh, &Mesh::tangents, corner_tangents(corners_of(mesh, uvs)));
  if (!mesh.motion) return;
  Motion<MeshPose> motion = *mesh.motion;
  for (MeshPose& key : motion.keys) key = renumbered(key, before, mesh);
  if (motion.neighbours) {
    for (MeshPose& pose : *motion.neighbours) pose = renumbered(pose, before, mesh);
  }
  mesh.motion = std::make_shared<Motion<MeshPose>>(std::move(motion));
}

void add_missing_tangents(Scene& scene) {
  for (Mesh& mesh : scene.meshes) {
    const std::optional<uint8_t> uv_set = scene.materials[mesh.material].tangent_uv_set();
    if (uv_set && mesh.tangents.empty()) generate_tangents(mesh, *uv_set);
  }
}

}  // namespace lambent
