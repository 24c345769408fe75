// Building small scenes in a few lines.
#pragma once

#include "lambent/scene/scene.hpp"

namespace lambent::test {

inline Material matte(float albedo) { return {.color = {Rgb::all(albedo)}}; }
inline Material white(const Surface& surface) {
  return {.surface = surface, .color = {Rgb::all(1)}};
}
/// Reflects nothing.
inline Material lamp(float radiance) {
  return {.color = {Rgb{}}, .emission = {Rgb::all(radiance)}};
}
inline Environment even_sky(float radiance) {
  return {Gradient{Rgb::all(radiance), Rgb::all(radiance)}};
}

inline Mesh make_box(Vec3 size, uint32_t material) {
  Mesh mesh{.material = material};
  for (uint32_t corner = 0; corner < 8; ++corner) {
    const auto side = [&](uint32_t bit) { return (corner & bit) != 0 ? 0.5f : -0.5f; };
    mesh.positions.push_back(size * Vec3{side(1), side(2), side(4)});
  }
  mesh.triangles = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                    {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
  return mesh;
}

struct Stage : Scene {
  uint32_t add(const Material& material) {
    materials.push_back(material);
    return static_cast<uint32_t>(materials.size() - 1);
  }

  void place(Mesh mesh, const Transform& transform = {}) {
    instances.push_back({.mesh = static_cast<uint32_t>(meshes.size()), .transform = transform});
    meshes.push_back(std::move(mesh));
  }

  void quad(Vec3 centre, Vec3 edge_u, Vec3 edge_v, const Material& material) {
    place(make_quad(edge_u, edge_v, add(material)),
          Transform::translation(to_double(centre - (edge_u + edge_v) / 2)));
  }

  /// A level square that faces up, centred on the y axis.
  void sheet(float height, float side, const Material& material) {
    quad({0, height, 0}, {side, 0, 0}, {0, 0, -side}, material);
  }

  void box(Vec3 size, const Material& material) { place(make_box(size, add(material))); }

  void sphere(Vec3d centre, float radius, const Material& material) {
    spheres.push_back({.centre = centre, .radius = radius, .material = add(material)});
  }

  void view(const Camera& camera, Size size, uint32_t spp) {
    cameras = {camera};
    settings.size = size;
    settings.spp = spp;
    settings.filter = PixelFilter::box;
  }
};

}  // namespace lambent::test
