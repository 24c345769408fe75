#include "lambent/bake/pick.hpp"

#include <algorithm>

#include "lambent/kernel/geometry/traversal.hpp"

namespace lambent::bake {
namespace {

kernel::Hit first_hit(const kernel::Ray& ray, const kernel::Geometry& geometry, bool with_fog) {
  namespace feature = kernel::feature;
  constexpr kernel::Features any_shape =
      feature::triangles | feature::spheres | feature::instances | feature::filter_all;
  kernel::Traversal<any_shape> traversal;
  kernel::TraversalStack<any_shape> stack;
  traversal.begin(ray, infinity, kernel::RayKind::camera, stack);
  while (!traversal.finished()) {
    traversal.advance(geometry, stack, [&](const kernel::Hit& /*hit*/, kernel::PrimitiveTag tag) {
      return with_fog || !tag.is(kernel::PrimitiveTag::bounds_volume);
    });
  }
  return traversal.hit();
}

}  // namespace

std::optional<Pick> pick(const kernel::Ray& ray, const Geometry& geometry) {
  const kernel::Geometry view = geometry.arrays.map<kernel::View>(host_view);
  kernel::Hit hit = first_hit(ray, view, false);
  if (!hit.found()) hit = first_hit(ray, view, true);
  if (!hit.found()) return std::nullopt;

  const uint32_t shape = view.faces[view.primitives[hit.primitive].tag().id()].shape;
  const auto placement = std::ranges::find_if(geometry.placements, [&](const Placement& each) {
    return each.shape == shape && each.instance == hit.instance;
  });
  const bool is_sphere = shape >= geometry.first_sphere_shape;
  return Pick{is_sphere,
              is_sphere ? shape - geometry.first_sphere_shape
                        : static_cast<uint32_t>(placement - geometry.placements.begin()),
              view.shapes[shape].material,
              to_double(ray.at(hit.distance)) + geometry.origin.position};
}

}  // namespace lambent::bake
