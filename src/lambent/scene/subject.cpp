// Finds the subject of a scene, to frame it: its islands, without specks, grounds and backdrops.
#include <algorithm>
#include <map>

#include "lambent/scene/extent.hpp"
#include "lambent/scene/framing.hpp"
#include "lambent/scene/islands.hpp"

namespace lambent {
namespace {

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
