// The kernel is compiled for a few sets of features, so that a scene pays only for what it uses.
#pragma once

#include <array>
#include <type_traits>
#include <utility>

#include "lambent/base/portable.hpp"

namespace lambent::kernel {

using Features = uint32_t;

namespace feature {
inline constexpr Features triangles = 1 << 0;
inline constexpr Features spheres = 1 << 1;
inline constexpr Features instances = 1 << 2;
inline constexpr Features textures = 1 << 3;
inline constexpr Features alpha = 1 << 4;
inline constexpr Features conductor = 1 << 5;
inline constexpr Features dielectric = 1 << 6;
inline constexpr Features metallic_roughness = 1 << 7;
inline constexpr Features solids = 1 << 8;  ///< Paths can be inside something.
inline constexpr Features area_lights = 1 << 9;
inline constexpr Features environment_light = 1 << 10;  ///< A map, or shadow rays to the sky.
/// Normal maps, vertex colours, second texture coordinates, anisotropy and unlit surfaces.
inline constexpr Features surface_detail = 1 << 11;
inline constexpr Features layers = 1 << 12;
/// Media that scatter, disperse or have no surface.
inline constexpr Features volumes = 1 << 13;
inline constexpr Features light_tree = 1 << 14;
inline constexpr Features punctual_lights = 1 << 15;  ///< Point, spot and distant.
inline constexpr Features panes = 1 << 16;  ///< Smooth, thin glass, which shadow rays pass through.
/// The setting, and single-sided faces for it to cut.
inline constexpr Features cutaway = 1 << 17;
inline constexpr Features many_media = 1 << 18;     ///< More than a byte can number.
inline constexpr Features view_lighting = 1 << 19;  ///< See ViewLighting.
/// All that a still scene without grids can need.
inline constexpr Features all = (1 << 20) - 1;

/// Not for rendering: traversal asks about every primitive, and not only those with alpha.
inline constexpr Features filter_all = 1 << 20;

/// Paths follow the guiding field. Unlike the others, it is not left to the scene at run time.
inline constexpr Features guiding = 1 << 21;

/// Rays carry a time, and cameras, instances and vertices have keys. Such paths are never guided.
inline constexpr Features motion = 1 << 22;
/// Media whose density varies. Likewise.
inline constexpr Features grids = 1 << 23;

/// Without any of these there are no shadow rays.
inline constexpr Features any_light =
    area_lights | environment_light | punctual_lights | view_lighting;
/// Without any of these a ray neither passes a face nor is transmitted by one.
inline constexpr Features passable = alpha | dielectric | metallic_roughness;
inline constexpr Features plain_gltf =
    triangles | textures | alpha | metallic_roughness | solids | panes | area_lights | light_tree;
/// What most models need in Lambent's own light.
inline constexpr Features lit_model =
    plain_gltf | environment_light | surface_detail | punctual_lights | cutaway;
inline constexpr Features any_plain_surface =
    all & ~(layers | volumes | many_media | view_lighting);
}  // namespace feature

LAMBENT_PORTABLE constexpr bool has(Features set, Features any_of) { return (set & any_of) != 0; }

/// Takes no room, and reads as zero.
template <class T>
struct Unused {
  LAMBENT_PORTABLE operator T() const { return {}; }
};

/// A path's size decides how many a GPU can hold, so it has only what its variant can change.
template <Features F, Features Users, class T>
using OnlyWith = std::conditional_t<has(F, Users), T, Unused<T>>;

/// For code that depends only on the kinds of shape, so that variants can share it.
LAMBENT_PORTABLE constexpr Features shapes_of(Features set) {
  return set & (feature::triangles | feature::spheres | feature::instances | feature::motion);
}

/// The compiled sets, cheapest first. Diffuse surfaces and a gradient sky are in all of them.
inline constexpr std::array<Features, 18> variants{
    feature::triangles | feature::area_lights,
    feature::triangles | feature::area_lights | feature::light_tree,
    feature::spheres | feature::conductor | feature::dielectric | feature::solids,
    feature::plain_gltf,
    feature::lit_model,
    feature::lit_model | feature::view_lighting,
    feature::plain_gltf | feature::layers,
    feature::lit_model | feature::layers,
    feature::lit_model | feature::view_lighting | feature::layers,
    feature::any_plain_surface,
    feature::all & ~feature::view_lighting,
    feature::all,
    feature::plain_gltf | feature::guiding,
    feature::any_plain_surface | feature::guiding,
    feature::all | feature::guiding,
    feature::triangles | feature::any_light | feature::grids,
    feature::lit_model | feature::view_lighting | feature::instances | feature::motion,
    feature::all | feature::motion | feature::grids,
};

/// The index of the first variant that has all of `needed`.
constexpr size_t choose_variant(Features needed) {
  size_t index = 0;
  while ((needed & ~variants.at(index)) != 0) ++index;
  return index;
}

/// An array of what the template `make` gives for each variant.
template <class Make>
constexpr auto for_each_variant(Make make) {
  return [&]<size_t... Index>(std::index_sequence<Index...>) {
    return std::array{make.template operator()<variants[Index]>()...};
  }
  (std::make_index_sequence<variants.size()>{});
}

}  // namespace lambent::kernel
