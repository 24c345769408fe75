#include "lambent/io/conversion/subdivision.hpp"

#include <unordered_map>

namespace lambent::conversion {
namespace {

struct Edge {
  uint32_t from, to;
  uint32_t faces = 0;
  Vec3d opposite_sum{};  ///< Of the corners that face it.

  bool is_boundary() const { return faces != 2; }
};

struct Topology {
  std::vector<Edge> edges;
  std::vector<Triangle> edges_of_faces;  ///< Edge `i` runs from corner `i` to the next.

  explicit Topology(const Mesh& mesh) {
    std::unordered_map<uint64_t, uint32_t> known;
    for (const Triangle& corners : mesh.triangles) {
      Triangle& face = edges_of_faces.emplace_back();
      for (size_t i = 0; i < 3; ++i) {
        const auto [from, to] = std::minmax(corners[i], corners[(i + 1) % 3]);
        const auto [entry, is_new] = known.try_emplace(uint64_t{from} << 32 | to, edges.size());
        if (is_new) edges.push_back({from, to});
        Edge& edge = edges[face[i] = entry->second];
        ++edge.faces;
        edge.opposite_sum += to_double(mesh.positions[corners[(i + 2) % 3]]);
      }
    }
  }
};

enum class Mask : uint8_t { next_level, limit };

/// Moves each vertex towards its neighbours, or on a boundary towards those along it.
std::vector<Vec3> relaxed(const std::vector<Vec3>& positions, const Topology& topology, Mask mask) {
  struct Ring {
    Vec3d sum{};
    uint32_t count = 0;
  };
  std::vector<std::array<Ring, 2>> rings(positions.size());  // Inner edges, then boundaries.
  for (const Edge& edge : topology.edges) {
    for (const auto& [vertex, other] :
         {std::pair(edge.from, edge.to), std::pair(edge.to, edge.from)}) {
      Ring& ring = rings[vertex][edge.is_boundary() ? 1 : 0];
      ring.sum += to_double(positions[other]);
      ++ring.count;
    }
  }
  std::vector<Vec3> moved = positions;
  for (size_t i = 0; i < positions.size(); ++i) {
    const bool is_on_boundary = rings[i][1].count > 0;
    const Ring& ring = rings[i][is_on_boundary ? 1 : 0];
    if (ring.count == 0) continue;
    // The share of all neighbours together, with Warren's weights.
    double share = is_on_boundary ? 1.0 / 4 : ring.count == 3 ? 9.0 / 16 : 3.0 / 8;
    if (mask == Mask::limit) share = is_on_boundary ? 1.0 / 3 : share / (share + 3.0 / 8);
    moved[i] = to_float(to_double(positions[i]) * (1 - share) + ring.sum * (share / ring.count));
  }
  return moved;
}

Mesh next_level(const Mesh& mesh) {
  const Topology topology(mesh);
  Mesh finer{.positions = relaxed(mesh.positions, topology, Mask::next_level)};
  for (const Edge& edge : topology.edges) {
    const Vec3d ends = to_double(mesh.positions[edge.from]) + to_double(mesh.positions[edge.to]);
    finer.positions.push_back(
        to_float(edge.is_boundary() ? ends / 2.0 : (ends * 3.0 + edge.opposite_sum) / 8.0));
  }
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  for (size_t face = 0; face < mesh.triangles.size(); ++face) {
    const Triangle& edges = topology.edges_of_faces[face];
    const Triangle middles{first + edges[0], first + edges[1], first + edges[2]};
    finer.triangles.push_back(middles);
    for (size_t i = 0; i < 3; ++i)
      finer.triangles.push_back({mesh.triangles[face][i], middles[i], middles[(i + 2) % 3]});
  }
  return finer;
}

}  // namespace

Mesh subdivided(Mesh mesh, uint32_t levels) {
  for (uint32_t level = 0; level < levels; ++level) mesh = next_level(mesh);
  std::vector<Vec3> positions = relaxed(mesh.positions, Topology(mesh), Mask::limit);
  return {.positions = std::move(positions), .triangles = std::move(mesh.triangles)};
}

}  // namespace lambent::conversion
