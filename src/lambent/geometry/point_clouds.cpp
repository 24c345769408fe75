#include "lambent/geometry/point_clouds.hpp"

#include <algorithm>
#include <span>

namespace lambent {
namespace {

/// On a square grid, the fourth nearest neighbour is one step away.
constexpr size_t neighbour_rank = 4;
/// A little more than the diagonal of that grid's cell.
constexpr float diameter_per_spacing = 1.5f;
constexpr float most_diameter_per_extent = 0.04f;
constexpr size_t most_points_of_cell = 256;
constexpr int levels_of_both_halves = 6;

Bounds bounds_of(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3 point : points) bounds.extend(point);
  return bounds;
}

/// Appends each point's distance to its neighbour of `neighbour_rank`. Copies of a point are no
/// neighbours, since some files repeat every point.
void add_spacings(std::span<Vec3> cell, std::vector<float>& spacings) {
  std::ranges::sort(cell, {}, [](Vec3 point) { return std::tuple(point.x, point.y, point.z); });
  cell = cell.first(std::unique(cell.begin(), cell.end()) - cell.begin());
  if (cell.size() < 2) return;
  std::vector<float> distances(cell.size());
  for (const Vec3 point : cell) {
    std::ranges::transform(cell, distances.begin(), [&](Vec3 other) {
      return static_cast<float>(length(to_double(other) - to_double(point)));
    });
    const auto neighbour = distances.begin() + std::ptrdiff_t(min(neighbour_rank, cell.size() - 1));
    std::ranges::nth_element(distances, neighbour);
    spacings.push_back(*neighbour);
  }
}

/// Descends a k-d tree that is never stored. Below its first levels only one half is followed, so
/// the time is linear, and the cells that are measured each stand for as many points.
void sample_spacings(std::span<Vec3> points, int level, std::vector<float>& spacings) {
  if (points.size() <= most_points_of_cell) return add_spacings(points, spacings);
  const Vec3 size = bounds_of(points).size();
  const int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  const size_t half = points.size() / 2;
  std::ranges::nth_element(points, points.begin() + std::ptrdiff_t(half), {},
                           [&](Vec3 point) { return point[axis]; });
  const bool takes_both = level < levels_of_both_halves;
  if (takes_both || level % 2 == 0) sample_spacings(points.first(half), level + 1, spacings);
  if (takes_both || level % 2 == 1) sample_spacings(points.subspan(half), level + 1, spacings);
}

}  // namespace

float diameter_from_spacing(std::vector<Vec3> points) {
  const Bounds bounds = bounds_of(points);
  const auto extent = static_cast<float>(length(to_double(bounds.high) - to_double(bounds.low)));
  if (!(extent > 0)) return 1;
  std::vector<float> spacings;
  sample_spacings(points, 0, spacings);
  const float largest = most_diameter_per_extent * extent;
  if (spacings.empty()) return largest;
  const auto median = spacings.begin() + std::ptrdiff_t(spacings.size() / 2);
  std::ranges::nth_element(spacings, median);
  return min(diameter_per_spacing * *median, largest);
}

void size_points(Scene& scene, std::optional<double> diameter) {
  std::vector<const Instance*> first_instances;
  std::vector<bool> is_seen(scene.meshes.size());
  for (const Instance& instance : scene.instances) {
    if (!scene.meshes[instance.mesh].triangles.empty() || is_seen[instance.mesh]) continue;
    if (!diameter && scene.meshes[instance.mesh].point_radius > 0) continue;
    is_seen[instance.mesh] = true;
    first_instances.push_back(&instance);
  }
  if (first_instances.empty()) return;

  if (!diameter) {
    std::vector<Vec3> points;
    const Vec3d origin = first_instances[0]->transform.origin;
    for (const Instance* instance : first_instances) {
      for (const Vec3 position : scene.meshes[instance->mesh].positions) {
        const Vec3 point = to_float(instance->transform.point(to_double(position)) - origin);
        if (is_finite(point)) points.push_back(point);
      }
    }
    diameter = points.empty() ? 1 : diameter_from_spacing(std::move(points));
  }
  for (const Instance* instance : first_instances) {
    const double radius = *diameter / 2 / instance->transform.largest_scale();
    scene.meshes[instance->mesh].point_radius = static_cast<float>(clamp(radius, 1e-18, 1e18));
  }
}

}  // namespace lambent
