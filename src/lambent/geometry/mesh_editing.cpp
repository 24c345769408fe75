#include "lambent/geometry/mesh_editing.hpp"

#include <algorithm>
#include <bit>
#include <string_view>
#include <unordered_map>

namespace lambent {
namespace {

// `from` and `to` may be the same mesh.
uint32_t copy_vertex(const Mesh& from, uint32_t vertex, Mesh& to) {
  const auto copy = [&](auto attribute) {
    if (!(from.*attribute).empty()) (to.*attribute).push_back((from.*attribute)[vertex]);
  };
  copy(&Mesh::positions);
  copy(&Mesh::normals);
  copy(&Mesh::uvs);
  copy(&Mesh::second_uvs);
  copy(&Mesh::colors);
  copy(&Mesh::tangents);
  return static_cast<uint32_t>(to.positions.size() - 1);
}

// A vertex with one value of an attribute. Comparing bytes lets a NaN equal itself.
template <class T>
struct Variant {
  uint32_t vertex;
  std::array<char, sizeof(T)> value;

  friend bool operator==(const Variant&, const Variant&) = default;

  struct Hash {
    size_t operator()(const Variant& variant) const {
      return std::hash<std::string_view>{}({variant.value.data(), sizeof(T)}) + variant.vertex;
    }
  };
};

}  // namespace

template <class T>
void set_from_corners(Mesh& mesh, std::vector<T> Mesh::*attribute, const std::vector<T>& corners) {
  std::vector<T>& values = mesh.*attribute;
  values.assign(mesh.positions.size(), T{});
  std::vector<bool> is_set(values.size());
  std::unordered_map<Variant<T>, uint32_t, typename Variant<T>::Hash> copies;
  for (size_t corner = 0; corner < corners.size(); ++corner) {
    uint32_t& vertex = mesh.triangles[corner / 3][corner % 3];
    const T value = corners[corner];
    if (is_set[vertex] && values[vertex] != value) {
      const auto [copy, is_new] =
          copies.try_emplace({vertex, std::bit_cast<std::array<char, sizeof(T)>>(value)});
      if (is_new) copy->second = copy_vertex(mesh, vertex, mesh);
      vertex = copy->second;
    } else {
      is_set[vertex] = true;
    }
    values[vertex] = value;
  }
}

template void set_from_corners(Mesh&, std::vector<Vec2> Mesh::*, const std::vector<Vec2>&);
template void set_from_corners(Mesh&, std::vector<Vec3> Mesh::*, const std::vector<Vec3>&);
template void set_from_corners(Mesh&, std::vector<Vec4> Mesh::*, const std::vector<Vec4>&);

MeshPose renumbered(const MeshPose& pose, std::span<const Triangle> triangles, const Mesh& mesh) {
  MeshPose result{mesh.positions, mesh.normals};
  for (size_t corner = 0; corner < 3 * triangles.size(); ++corner) {
    const uint32_t from = triangles[corner / 3][corner % 3];
    const uint32_t to = mesh.triangles[corner / 3][corner % 3];
    result.positions[to] = pose.positions[from];
    if (!result.normals.empty() && !pose.normals.empty()) result.normals[to] = pose.normals[from];
  }
  return result;
}

std::vector<Mesh> split_mesh(const Mesh& whole, std::span<const uint32_t> part_of_triangle,
                             size_t part_count) {
  std::vector<Mesh> parts(part_count);
  for (size_t i = 0; i < whole.triangles.size(); ++i) {
    parts[part_of_triangle[i]].triangles.push_back(whole.triangles[i]);
  }
  // Remembering which part made a copy saves clearing the table for each of many small parts.
  struct Copy {
    const Mesh* part = nullptr;
    uint32_t vertex = 0;
  };
  std::vector<Copy> copies(whole.positions.size());
  for (Mesh& part : parts) {
    for (Triangle& triangle : part.triangles) {
      for (uint32_t& vertex : triangle) {
        Copy& copy = copies[vertex];
        if (copy.part != &part) copy = {&part, copy_vertex(whole, vertex, part)};
        vertex = copy.vertex;
      }
    }
  }
  return parts;
}

void drop_non_finite_vertices(Mesh& mesh) {
  const auto is_sound = [&](uint32_t vertex) { return is_finite(mesh.positions[vertex]); };
  Mesh kept;
  if (mesh.triangles.empty()) {
    for (uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      if (is_sound(vertex)) copy_vertex(mesh, vertex, kept);
    }
  } else {
    std::erase_if(mesh.triangles, [&](const Triangle& triangle) {
      return !std::ranges::all_of(triangle, is_sound);
    });
    kept = std::move(split_mesh(mesh, std::vector<uint32_t>(mesh.triangles.size()), 1).front());
  }
  kept.name = std::move(mesh.name);
  kept.material = mesh.material;
  mesh = std::move(kept);
}

LocalPositions to_local(std::span<const Vec3d> positions) {
  Vec3d low = Vec3d::all(infinity);
  Vec3d high = -low;
  for (const Vec3d position : positions) {
    if (!is_finite(position)) continue;
    low = min(low, position);
    high = max(high, position);
  }
  // Nearer than this, recentring gains at most four bits, so the file's own numbers are kept.
  constexpr double far_in_sizes = 16;
  const Vec3d centre = (low + high) * 0.5;
  LocalPositions local;
  if (length(centre) > far_in_sizes * length(high - low)) local.origin = centre;
  local.offsets.reserve(positions.size());
  for (const Vec3d position : positions) local.offsets.push_back(to_float(position - local.origin));
  return local;
}

Vec3d direction_of(Vec3d vector) {
  const Vec3d direction = normalize(vector);
  return is_finite(direction) ? direction : Vec3d{0, 0, 0};
}

double angle_between(Vec3d a, Vec3d b) {
  if (length_squared(a) == 0 || length_squared(b) == 0) return 0;
  return std::atan2(length(cross(a, b)), dot(a, b));
}

Vec3d face_normal(const Mesh& mesh, const Triangle& triangle) {
  const auto at = [&](int corner) { return to_double(mesh.positions[triangle[corner]]); };
  return direction_of(cross(at(1) - at(0), at(2) - at(0)));
}

std::vector<Vec3> smooth_corner_normals(const Mesh& mesh,
                                        std::span<const uint32_t> group_of_triangle) {
  std::unordered_map<uint64_t, Vec3d> sums;
  const auto sum_at = [&](size_t triangle, size_t corner) -> Vec3d& {
    return sums[uint64_t{group_of_triangle[triangle]} << 32 | mesh.triangles[triangle][corner]];
  };
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    if (group_of_triangle[i] == 0) continue;
    const Triangle& triangle = mesh.triangles[i];
    const auto at = [&](size_t corner) { return to_double(mesh.positions[triangle[corner % 3]]); };
    const Vec3d normal = face_normal(mesh, triangle);
    for (size_t corner = 0; corner < 3; ++corner) {
      sum_at(i, corner) +=
          normal * angle_between(at(corner + 1) - at(corner), at(corner + 2) - at(corner));
    }
  }
  std::vector<Vec3> normals(3 * mesh.triangles.size());
  for (size_t corner = 0; corner < normals.size(); ++corner) {
    if (group_of_triangle[corner / 3] == 0) continue;
    normals[corner] = to_float(direction_of(sum_at(corner / 3, corner % 3)));
  }
  return normals;
}

}  // namespace lambent
