#include "lambent/bake/enclosure.hpp"

#include <algorithm>
#include <map>

#include "lambent/kernel/geometry/traversal.hpp"

namespace lambent::bake {
namespace {

constexpr kernel::Features shapes = kernel::feature::triangles | kernel::feature::spheres |
                                    kernel::feature::instances | kernel::feature::filter_all;
constexpr int most_crossings = 1 << 12;

/// The media that a ray leaves without having entered, innermost first.
std::vector<uint32_t> left_by(kernel::Ray ray, const kernel::Geometry& geometry,
                              const Materials& materials) {
  std::vector<uint32_t> left;
  std::map<uint32_t, int> entries;
  // A floor would hide the fog that rests on it. And a camera, which does not see the back of a
  // single-sided solid, could never leave one.
  const auto bounds_a_solid = [&](const kernel::Hit& /*hit*/, kernel::PrimitiveTag tag) {
    const uint32_t material = geometry.shapes[geometry.faces[tag.id()].shape].material;
    return materials.arrays.materials[material].interior != kernel::vacuum &&
           !tag.is(kernel::PrimitiveTag::single_sided);
  };
  kernel::Traversal<shapes> traversal;
  kernel::TraversalStack<shapes> stack;
  for (int i = 0; i < most_crossings; ++i) {
    traversal.begin(ray, infinity, kernel::RayKind::bounce, stack);
    while (!traversal.finished()) traversal.advance(geometry, stack, bounds_a_solid);
    if (!traversal.hit().found()) break;

    const kernel::SurfacePoint point = kernel::locate<shapes>(geometry, ray, traversal.hit());
    const uint32_t medium = materials.arrays.materials[point.material].interior;
    const bool enters = dot(ray.direction, point.normal) < 0;
    if (enters) {
      ++entries[medium];
    } else if (entries[medium] > 0) {
      --entries[medium];
    } else {
      left.push_back(medium);
    }
    ray.origin = point.position + point.normal * (enters ? -point.margin : point.margin);
  }
  return left;
}

}  // namespace

kernel::MediumStack media_around(Vec3 point, const Geometry& geometry, const Materials& materials) {
  kernel::MediumStack media{};
  if (!kernel::has(materials.features, kernel::feature::solids)) return media;

  // A ray can also leave through a lone sheet, but the opposite ray will not.
  const kernel::Geometry view = geometry.arrays.map<kernel::View>(host_view);
  const Vec3 direction = normalize(Vec3{0.31f, 0.87f, 0.38f});
  const std::vector<uint32_t> one_way = left_by({point, direction}, view, materials);
  const std::vector<uint32_t> other_way = left_by({point, -direction}, view, materials);
  for (size_t i = one_way.size(); i-- > 0;) {
    if (std::ranges::count(other_way, one_way[i]) > 0) media = media.entering(one_way[i]);
  }
  return media;
}

}  // namespace lambent::bake
