// Finds the subject of a scene, to frame it. The shapes are split into islands (connected
// components), because an OBJ or PLY file may have everything in one mesh. Then the islands that
// are specks, grounds or backdrops are removed.
#include <algorithm>
#include <bit>
#include <map>
#include <numbers>

#include "lambent/scene/extent.hpp"
#include "lambent/scene/framing.hpp"

namespace lambent {
namespace {

/// The faces of one instance that are joined by vertices in the same place, or one sphere, or
/// one cloud of points.
struct Island {
  WorldBounds bounds;
  double area = 0;
  uint64_t faces = 0;
  size_t placement = 0;  ///< Which of the visible instances it belongs to.
  const Sphere* sphere = nullptr;
  const Instance* cloud = nullptr;

  bool has_triangles() const { return sphere == nullptr && cloud == nullptr; }
};

using Corners = std::array<Vec3d, 3>;
/// Some of the islands, in the order of `Islands::all`.
using Selection = std::vector<const Island*>;

/// Splits a scene into islands, leaving out degenerate faces and invisible materials. The scene
/// must outlive it.
class Islands {
 public:
  explicit Islands(const Scene& scene);
  Islands(const Islands&) = delete;
  Islands& operator=(const Islands&) = delete;

  Selection all() const;

  /// Calls `visit(triangle, corners)` with corners in the world, and `finish()` after each
  /// instance.
  template <class Visit, class Finish>
  void for_each_face(const Selection& selection, const Visit& visit, const Finish& finish) const {
    std::vector<bool> is_selected(islands_.size());
    for (const Island* island : selection) is_selected[index_of(island)] = true;
    size_t done = placements_.size();
    for (const Island* island : selection) {
      if (!island->has_triangles() || island->placement == done) continue;
      done = island->placement;
      const Placement& placement = placements_[done];
      for (const Triangle& triangle : placement.mesh->triangles) {
        if (!is_selected[placement.island_of(triangle)]) continue;
        const Corners corners = placement.corners_of(triangle);
        if (has_visible_area(corners)) visit(triangle, corners);
      }
      finish();
    }
  }

  /// Calls `visit(corners)`.
  template <class Visit>
  void for_each_face(const Selection& selection, const Visit& visit) const {
    for_each_face(
        selection, [&](const Triangle& /*indices*/, const Corners& corners) { visit(corners); },
        [] {});
  }

 private:
  struct Labels {
    std::vector<uint32_t> of_vertex;
    uint32_t count = 0;
  };
  struct Placement {
    const Mesh* mesh;
    const Transform* transform;
    const Labels* labels;  ///< Null if the whole instance counts as one island.
    size_t first_island;

    size_t island_of(const Triangle& triangle) const {
      return first_island + (labels != nullptr ? labels->of_vertex[triangle[0]] : 0);
    }
    Corners corners_of(const Triangle& triangle) const {
      const auto at = [&](uint32_t i) { return transform->point(to_double(mesh->positions[i])); };
      return {at(triangle[0]), at(triangle[1]), at(triangle[2])};
    }
  };

  static Labels label(const Mesh& mesh);
  void add(const Mesh& mesh, const Transform& transform, const Labels* labels);
  size_t index_of(const Island* island) const {
    return static_cast<size_t>(island - islands_.data());
  }

  std::map<uint32_t, Labels> labels_;  ///< By mesh.
  std::map<uint32_t, Mesh> boxes_;     ///< By mesh: stand-ins for meshes past the face limit.
  std::vector<Placement> placements_;
  std::vector<Island> islands_;
};

/// After this many faces, the remaining instances count as their boxes.
constexpr uint64_t most_island_faces = 1 << 25;
/// An instance that would bring their number above this is not taken apart.
constexpr size_t most_islands = 1 << 20;
constexpr uint32_t no_vertex = UINT32_MAX;

/// Two tetrahedra, which between them have all of the box's corners.
Mesh mesh_on_corners(const Bounds& box) {
  Mesh mesh{.triangles = {{0, 3, 5}, {0, 3, 6}, {0, 5, 6}, {1, 2, 4}, {1, 2, 7}, {1, 4, 7}}};
  for (int i = 0; i < 8; ++i) mesh.positions.push_back(box.corner(i));
  return mesh;
}

Island island_of_cloud(const Instance& cloud, const Mesh& mesh) {
  const Bounds box = mesh.bounds();
  const double radius = placed_point_radius(mesh, cloud.transform);
  return {.bounds = cloud.transform.bounds({to_double(box.low), to_double(box.high)}),
          .area = std::numbers::pi * square(radius) * static_cast<double>(mesh.point_count()),
          .faces = mesh.point_count(),
          .cloud = &cloud};
}

/// For each vertex, the index of the first vertex at the same position.
std::vector<uint32_t> welded_vertices(const Mesh& mesh) {
  std::vector<uint32_t> table(std::bit_ceil(2 * mesh.positions.size()), no_vertex);
  std::vector<uint32_t> first(mesh.positions.size());
  for (uint32_t i = 0; i < first.size(); ++i) {
    const Vec3 point = mesh.positions[i];
    uint64_t key = 0;
    for (const float coordinate : {point.x, point.y, point.z}) {
      key =
          (key + (coordinate == 0 ? 0 : std::bit_cast<uint32_t>(coordinate))) * 0x9e3779b97f4a7c15;
      key ^= key >> 32;
    }
    size_t slot = key & (table.size() - 1);
    while (table[slot] != no_vertex && mesh.positions[table[slot]] != point) {
      slot = (slot + 1) & (table.size() - 1);
    }
    if (table[slot] == no_vertex) table[slot] = i;
    first[i] = table[slot];
  }
  return first;
}

/// A threshold such that all smaller islands together have a negligible fraction of the area.
double negligible_area(const Selection& islands) {
  constexpr double negligible_share = 1e-3;
  std::map<int, double> by_exponent;
  double total = 0;
  for (const Island* island : islands) {
    by_exponent[std::ilogb(island->area)] += island->area;
    total += island->area;
  }
  double sum = 0;
  for (const auto& [exponent, area] : by_exponent) {
    sum += area;
    if (sum > negligible_share * total) return std::ldexp(1.0, exponent);
  }
  return 0;
}

// A union-find in which a vertex's parent never comes after it.
Islands::Labels Islands::label(const Mesh& mesh) {
  std::vector<uint32_t> parent = welded_vertices(mesh);
  const auto root = [&](uint32_t i) {
    while (parent[i] != i) i = parent[i] = parent[parent[i]];
    return i;
  };
  for (const Triangle& triangle : mesh.triangles) {
    const std::array roots{root(triangle[0]), root(triangle[1]), root(triangle[2])};
    for (const uint32_t each : roots) parent[each] = min(roots[0], min(roots[1], roots[2]));
  }
  uint32_t count = 0;
  for (uint32_t i = 0; i < parent.size(); ++i) {
    parent[i] = parent[i] == i ? count++ : parent[parent[i]];
  }
  return {std::move(parent), count};
}

Islands::Islands(const Scene& scene) {
  uint64_t faces = 0;
  for (const Instance& instance : scene.instances) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    if (mesh.face_count() == 0 || !scene.materials[mesh.material].is_visible()) continue;
    if (faces > most_island_faces) {
      if (!boxes_.contains(instance.mesh)) boxes_[instance.mesh] = mesh_on_corners(mesh.bounds());
      add(boxes_[instance.mesh], instance.transform, nullptr);
      continue;
    }
    faces += mesh.face_count();
    if (mesh.point_count() > 0) {
      islands_.push_back(island_of_cloud(instance, mesh));
      continue;
    }
    Labels& labels = labels_[instance.mesh];
    if (labels.count == 0) labels = label(mesh);
    add(mesh, instance.transform,
        islands_.size() + labels.count <= most_islands ? &labels : nullptr);
  }
  for (const Sphere& sphere : scene.spheres) {
    const double area = 4 * std::numbers::pi * square(double{sphere.radius});
    islands_.push_back({.bounds = sphere.bounds(), .area = area, .faces = 1, .sphere = &sphere});
  }
}

void Islands::add(const Mesh& mesh, const Transform& transform, const Labels* labels) {
  const size_t first = islands_.size();
  islands_.resize(first + (labels != nullptr ? labels->count : 1),
                  {.placement = placements_.size()});
  const Placement& placement =
      placements_.emplace_back(Placement{&mesh, &transform, labels, first});
  for (const Triangle& triangle : mesh.triangles) {
    const Corners face = placement.corners_of(triangle);
    if (!has_visible_area(face)) continue;
    Island& island = islands_[placement.island_of(triangle)];
    for (const Vec3d corner : face) island.bounds.extend(corner);
    island.area += length(cross(face[1] - face[0], face[2] - face[0])) / 2;
    ++island.faces;
  }
}

Selection Islands::all() const {
  Selection selection;
  for (const Island& island : islands_) {
    if (island.faces > 0) selection.push_back(&island);
  }
  return selection;
}

WorldBounds bounds_of(const Selection& islands) {
  WorldBounds bounds;
  for (const Island* island : islands) bounds.extend(island->bounds);
  return bounds;
}

/// Removes specks: islands of negligible total area that lie further from the rest than the rest is
/// wide.
Selection without_specks(Selection islands) {
  const double least_area = negligible_area(islands);
  WorldBounds core;
  for (const Island* island : islands) {
    if (island->area >= least_area) core.extend(island->bounds);
  }
  const Vec3d reach = Vec3d::all(max_component(core.size()));
  const WorldBounds near{core.low - reach, core.high + reach};
  std::erase_if(islands,
                [&](const Island* island) { return intersection(island->bounds, near).empty(); });
  return islands;
}

/// How much wider a level ground must be than what stands upright on it.
constexpr double least_ground_ratio = 4;
/// How much longer any other ground must be than the rest.
constexpr double least_vast_ratio = 30;
/// A flat island is at most this thick, as a share of its width.
constexpr double flat_share = 0.06;
/// Anything lower than this fraction of its own width is a label on a surface, not an object.
constexpr double label_share = 0.02;
constexpr size_t most_grounds = 16;

Vec3d area_vector(const Corners& face) { return cross(face[1] - face[0], face[2] - face[0]) * 0.5; }

/// Whether a thing of that height and size stands on a slab of that thickness. A label on a card, a
/// chip on a board and a lens on a telephone do not.
bool stands_out(double height, double size, double thickness) {
  const bool is_low = height < size / 4;
  return height >= label_share * size && thickness <= (is_low ? height / 2 : 2 * height);
}

/// The height of the highest vertex on any of the four upright sides of the bounds.
double height_at_rim(const Islands& islands, const Selection& selection,
                     const WorldBounds& bounds) {
  const Vec3d inner = bounds.size() * 0.499;
  double height = -infinity;
  islands.for_each_face(selection, [&](const Corners& face) {
    for (const Vec3d corner : face) {
      const Vec3d offset = abs(corner - bounds.centre());
      if (offset.x >= inner.x || offset.z >= inner.z) height = max(height, corner.y);
    }
  });
  return height;
}

/// An island that is flat, or is open and faces one way as a floor with a backdrop does.
struct Sheet {
  std::array<Vec3d, 3> axes{};  ///< Two in its plane, and its normal, which does not point down.
  WorldBounds box;              ///< Along the axes.
  uint64_t faces = 0;

  Vec3d local(Vec3d point) const {
    return {dot(point, axes[0]), dot(point, axes[1]), dot(point, axes[2])};
  }
  double width() const { return min(box.size().x, box.size().y); }
  double span() const { return max(box.size().x, box.size().y); }
  double thickness() const { return box.size().z; }
  bool is_flat() const { return thickness() <= flat_share * width(); }
  /// A road may be little wider than what stands on it.
  bool is_vast_beside(double size) const {
    return span() >= least_vast_ratio * size && width() >= 2 * size;
  }
};

/// The direction that most of the area faces, or faces away from: the main eigenvector of the sum
/// of each normal's outer product, found by squaring that matrix.
Vec3d main_normal(std::array<Vec3d, 3> rows) {
  for (int step = 0; step < 8; ++step) {
    const double trace = rows[0].x + rows[1].y + rows[2].z;
    for (Vec3d& row : rows) row = row / trace;
    const std::array<Vec3d, 3> old = rows;
    for (Vec3d& row : rows) row = old[0] * row.x + old[1] * row.y + old[2] * row.z;
  }
  const Vec3d normal =
      normalize(std::ranges::max(rows, {}, [](Vec3d row) { return length_squared(row); }));
  return normal.y < 0 ? -normal : normal;
}

std::optional<Sheet> as_sheet(const Islands& islands, const Island& island) {
  if (!island.has_triangles()) return std::nullopt;
  std::array<Vec3d, 3> moments{};
  Vec3d facing{0, 0, 0};
  Corners largest{};
  double largest_area = 0;
  islands.for_each_face({&island}, [&](const Corners& face) {
    const Vec3d vector = area_vector(face);
    const double area = length(vector);
    const Vec3d normal = vector / area;
    moments = {moments[0] + vector * normal.x, moments[1] + vector * normal.y,
               moments[2] + vector * normal.z};
    facing = facing + vector;
    if (area > largest_area) largest = face;
    largest_area = max(largest_area, area);
  });

  // One of the largest face's edges usually runs along a side of the sheet.
  const Vec3d normal = main_normal(moments);
  std::vector<Sheet> fits;
  for (size_t i = 0; i < 3; ++i) {
    const Vec3d across = cross(normal, largest[(i + 1) % 3] - largest[i]);
    if (!(length_squared(across) > 0)) continue;
    const Vec3d axis = normalize(across);
    fits.push_back({.axes = {axis, cross(normal, axis), normal}, .faces = island.faces});
  }
  if (fits.empty()) return std::nullopt;
  islands.for_each_face({&island}, [&](const Corners& face) {
    for (Sheet& fit : fits) {
      for (const Vec3d corner : face) fit.box.extend(fit.local(corner));
    }
  });
  const Sheet sheet =
      std::ranges::min(fits, {}, [](const Sheet& fit) { return fit.width() * fit.span(); });
  // Net vector area over total area is 0.58 for a floor with two walls, 0.5 for a bowl, 0 if
  // closed.
  const bool faces_one_way = length(facing) >= 0.55 * island.area;
  return sheet.is_flat() || faces_one_way ? std::optional(sheet) : std::nullopt;
}

/// False if the rest is only a detail of the sheet: a tassel, a nail, a chip or a stray scrap.
bool is_ground_of(const Sheet& sheet, const WorldBounds& rest, uint64_t faces_of_rest) {
  WorldBounds box;
  for (int i = 0; i < 8; ++i) box.extend(sheet.local(rest.corner(i)));
  const Vec3d offset = abs(box.centre() - sheet.box.centre());
  const double off_centre = max(offset.x / sheet.box.size().x, offset.y / sheet.box.size().y);
  const bool is_a_relief =
      sheet.thickness() > sheet.span() / 1000 && sheet.faces > 100 * faces_of_rest;
  if (off_centre > 0.5 || is_a_relief) return false;

  const double size = max_component(rest.size());
  const double height = box.size().z;
  const bool is_vast = sheet.is_vast_beside(size);
  const bool is_level = sheet.axes[2].y > 0.95;
  const bool is_central = off_centre <= 0.25;
  if (!sheet.is_flat()) return is_vast && (is_level || is_central);

  const bool is_on_top =
      is_level && height >= label_share * size && box.high.z > sheet.box.centre().z;
  if (is_vast) return (is_on_top || is_central) && sheet.thickness() <= 5 * height;
  return is_on_top && sheet.width() >= least_ground_ratio * size &&
         stands_out(height, size, sheet.thickness());
}

/// Whether every sheet is a ground for `rest`, or a wall of about the size of such a ground.
bool are_scenery_of(std::span<const Sheet> sheets, const Selection& rest) {
  const WorldBounds bounds = bounds_of(rest);
  uint64_t faces = 0;
  for (const Island* island : rest) faces += island->faces;
  double ground_span = 0;
  double wall_span = infinity;
  for (const Sheet& sheet : sheets) {
    if (is_ground_of(sheet, bounds, faces)) {
      ground_span = max(ground_span, sheet.span());
    } else if (sheet.is_vast_beside(max_component(bounds.size()))) {
      wall_span = min(wall_span, sheet.span());
    } else {
      return false;
    }
  }
  return ground_span > 0 && wall_span >= ground_span / 4;
}

/// The height just above a level floor that is far wider than everything on it. This looks at
/// faces, so the floor may be many tiles, or be joined to what stands on it.
std::optional<double> find_floor(const Islands& islands, const Selection& selection) {
  const WorldBounds bounds = bounds_of(selection);
  const Vec3d size = bounds.size();
  const double width = min(size.x, size.z);
  if (bounds.empty() || size.y >= width) return std::nullopt;

  // Only the floor reaches the rim. Turning a Z-up file upright tilts it by a rounding error.
  const double level = height_at_rim(islands, selection, bounds);
  const double rounding = 2e-6 * (max(size.x, size.z) + std::abs(level));
  WorldBounds rest;
  double level_area = 0;
  islands.for_each_face(selection, [&](const Corners& face) {
    const auto [bottom, top] = std::minmax({face[0].y, face[1].y, face[2].y});
    if (top > level + rounding) {
      for (const Vec3d corner : face) rest.extend(corner);
    } else if (bottom >= level - rounding) {
      level_area += length(area_vector(face));
    }
  });
  for (const Island* island : selection) {
    if (!island->has_triangles()) rest.extend(island->bounds);
  }
  if (rest.empty()) return std::nullopt;

  const double rise = rest.high.y - level;
  const bool is_a_plane = level_area >= size.x * size.z / 4;
  const bool is_far_larger = width >= least_ground_ratio * max_component(rest.size());
  const bool is_a_detail = !stands_out(rise, max_component(rest.size()), level - bounds.low.y);
  if (!is_a_plane || !is_far_larger || is_a_detail) return std::nullopt;
  return level + rounding;
}

/// Removes the sheets, in any orientation, that are a ground or backdrop for the rest. Grounds may
/// be stacked, so that none is far larger than everything else. The largest islands are therefore
/// removed one by one, and the result is the last remainder for which all of them were scenery.
Selection without_grounds(const Islands& islands, const Selection& selection) {
  const auto size_of = [](const Island* island) { return max_component(island->bounds.size()); };
  Selection subject = selection;
  Selection remaining = selection;
  std::vector<Sheet> sheets;
  while (remaining.size() > 1 && sheets.size() < most_grounds) {
    const auto largest = std::ranges::max_element(remaining, {}, size_of);
    const std::optional<Sheet> sheet = as_sheet(islands, **largest);
    if (!sheet) break;
    sheets.push_back(*sheet);
    remaining.erase(largest);
    Selection rest = without_specks(remaining);
    if (are_scenery_of(sheets, rest)) subject = std::move(rest);
  }
  return subject;
}

/// Scans have stray points. Those are left out that lie further from the bulk than that is wide.
std::vector<Vec3d> points_without_strays(const Mesh& mesh, const Transform& transform) {
  constexpr size_t most_sampled = 1 << 14;
  constexpr size_t points_for_a_stray = 500;
  std::vector<Vec3> sample;
  for (size_t i = 0; i < mesh.point_count(); i += mesh.point_count() / most_sampled + 1) {
    sample.push_back(mesh.positions[i]);
  }
  Bounds bulk;
  const size_t strays = sample.size() / points_for_a_stray;
  for (float Vec3::*const axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    std::ranges::sort(sample, {}, axis);
    bulk.low.*axis = sample[strays].*axis;
    bulk.high.*axis = sample[sample.size() - 1 - strays].*axis;
  }
  const Vec3 reach = Vec3::all(max_component(bulk.size()));
  const Bounds near{bulk.low - reach, bulk.high + reach};
  std::vector<Vec3d> points;
  for (const Vec3 point : mesh.positions) {
    if (near.contains(point)) points.push_back(transform.point(to_double(point)));
  }
  return points;
}

}  // namespace

void for_each_subject_point(const Scene& scene, const PointSink& take) {
  const Islands islands(scene);
  Selection subject = without_specks(islands.all());
  const double floor = find_floor(islands, subject).value_or(-infinity);
  std::erase_if(subject, [&](const Island* island) { return island->bounds.high.y <= floor; });
  subject = without_grounds(islands, without_specks(std::move(subject)));

  std::vector<bool> is_taken;
  std::vector<Vec3d> points;
  const auto add_face = [&](const Triangle& indices, const Corners& corners) {
    if (max(corners[0].y, max(corners[1].y, corners[2].y)) <= floor) return;
    for (size_t i = 0; i < corners.size(); ++i) {
      if (indices[i] >= is_taken.size()) is_taken.resize(2 * size_t{indices[i]} + 1);
      if (is_taken[indices[i]]) continue;
      is_taken[indices[i]] = true;
      // The floor hides what is sunk into it.
      points.push_back({corners[i].x, max(corners[i].y, floor), corners[i].z});
    }
  };
  islands.for_each_face(subject, add_face, [&] {
    take(points, 0);
    points.clear();
    is_taken.clear();
  });
  for (const Island* island : subject) {
    if (island->sphere != nullptr) take({&island->sphere->centre, 1}, island->sphere->radius);
    if (const Instance* cloud = island->cloud) {
      const Mesh& mesh = scene.meshes[cloud->mesh];
      take(points_without_strays(mesh, cloud->transform),
           placed_point_radius(mesh, cloud->transform));
    }
  }
  for (const GridVolume& volume : scene.volumes) {
    const WorldBounds box = volume.bounds();
    for (int i = 0; i < 8 && !box.empty(); ++i) take(std::array{box.corner(i)}, 0);
  }
  if (!subject.empty()) return;

  const WorldBounds bounds = scene.bounds();
  for (int i = 0; i < 8 && !bounds.empty(); ++i) take(std::array{bounds.corner(i)}, 0);
}

}  // namespace lambent
