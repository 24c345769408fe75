// Emissive triangles and spheres.
#pragma once

#include "lambent/kernel/lights/light_sample.hpp"
#include "lambent/kernel/materials/material.hpp"
#include "lambent/kernel/sampling/frame.hpp"

namespace lambent::kernel {

/// A point picked on a light.
struct LightPoint {
  Vec3 position;
  Vec3 normal;
  Vec2 barycentric;
};

/// Converts a uniform pdf over an area to a pdf per solid angle at `from`.
LAMBENT_PORTABLE float uniform_area_pdf(float area, Vec3 from, Vec3 position, Vec3 normal) {
  const Vec3 offset = position - from;
  const float distance_squared = length_squared(offset);
  return distance_squared / area *
         (std::sqrt(distance_squared) / max(std::abs(dot(offset, normal)), 1e-30f));
}

struct TriangleLight {
  Vec3 corner, edge_1, edge_2;
  Vec3 normal;
  float area;

  LAMBENT_PORTABLE LightPoint sample(Vec3 /*from*/, Vec2 u) const {
    const Vec2 weights = sample_triangle(u);
    return {corner + (edge_1 * weights.x + edge_2 * weights.y), normal, weights};
  }
  LAMBENT_PORTABLE float pdf(Vec3 from, Vec3 position) const {
    return uniform_area_pdf(area, from, position, normal);
  }
};

/// Sampled uniformly within the cone that it subtends, or by area from inside.
struct SphereLight {
  Vec3 centre;
  float radius;

  LAMBENT_PORTABLE LightPoint sample(Vec3 from, Vec2 u) const {
    const float sine_squared = cone_sine_squared(from);
    Vec3 normal = sample_cap(u, 2);
    if (sine_squared < widest_cone) {
      // The law of sines gives the point from angles alone, which stays exact for a far sphere.
      const Vec3 ray = sample_cap(u, cap_height(sine_squared));
      const float sine = std::sqrt(sine_squared);
      const float ray_sine_squared = square(ray.x) + square(ray.y);
      const float chord = safe_sqrt(1 - ray_sine_squared / sine_squared);
      const float reach = ray.z / sine - chord;
      normal =
          Frame::around(normalize(centre - from))
              .to_world({ray.x * reach, ray.y * reach, -ray_sine_squared / sine - ray.z * chord});
      normal = normalize(normal);
    }
    return {centre + normal * radius, normal, {}};
  }

  /// Whether `sample` can return this point: cone sampling reaches only the near side.
  LAMBENT_PORTABLE bool reaches(Vec3 from, Vec3 position, Vec3 normal) const {
    return cone_sine_squared(from) >= widest_cone || dot(from - position, normal) > 0;
  }

  LAMBENT_PORTABLE float pdf(Vec3 from, Vec3 position) const {
    const float sine_squared = cone_sine_squared(from);
    if (sine_squared < widest_cone) return cap_pdf(cap_height(sine_squared));
    return uniform_area_pdf(4 * pi * square(radius), from, position, (position - centre) / radius);
  }

 private:
  // A point on the sphere is sampled by area from either side of it, so that both agree.
  static constexpr float widest_cone = 0.999f;

  LAMBENT_PORTABLE float cone_sine_squared(Vec3 from) const {
    return square(radius) / length_squared(centre - from);
  }
  // 1 - cosine, without the cancellation.
  static LAMBENT_PORTABLE float cap_height(float sine_squared) {
    return sine_squared / (1 + std::sqrt(1 - sine_squared));
  }
};

/// A tagged union of the two, in world space.
struct alignas(16) AreaLight {
  PrimitiveKind kind;
  uint32_t material;
  uint32_t face;
  /// The chance of picking it by power. Zero if NEE never samples it, even with the tree.
  float probability;
  float margin;  ///< `SurfacePoint::margin` for any point on it, plus the face's tolerance.
  /// A long shadow ray is also off by rounding errors in proportion to its length.
  float margin_per_distance = 16 * unit_roundoff;
  uint32_t instance = no_index;
  bool is_twin = false;  ///< It has a twin face behind it, so it emits from its front only.
  bool moves = false;    ///< Its triangle is then in the space of its instance.
  union {
    TriangleLight triangle;
    SphereLight sphere;
  };

  /// A reference to itself, if nothing can move.
  template <Features F>
  LAMBENT_PORTABLE decltype(auto) at(const Geometry& geometry, float time) const {
    if constexpr (has(F, feature::motion)) {
      return moves ? moved(geometry, time) : AreaLight(*this);
    } else {
      return *this;
    }
  }

  /// The pdf per solid angle of sampling `position`, given that this light was picked.
  template <Features F>
  LAMBENT_PORTABLE float pdf(Vec3 from, Vec3 position) const {
    return is_sphere<F>(kind) ? sphere.pdf(from, position) : triangle.pdf(from, position);
  }

  template <Features F>
  LAMBENT_PORTABLE LightSample sample(const Geometry& geometry, const Appearance& appearance,
                                      Vec3 from, Vec2 u) const {
    const LightPoint point = is_sphere<F>(kind) ? sphere.sample(from, u) : triangle.sample(from, u);
    const Vec3 offset = point.position - from;
    const float distance = length(offset);
    const float solid_angle_pdf = pdf<F>(from, point.position);
    if (!(solid_angle_pdf > 0 && solid_angle_pdf < infinity && distance > 0)) return {};

    const TextureReader<F> read = appearance.reader<F>(
        is_sphere<F>(kind)
            ? sphere_attributes<F>(point.normal)
            : triangle_attributes<F>(geometry, geometry.faces[face], point.barycentric));
    const Material& surface = appearance.materials[material];
    const float approach = dot(offset, point.normal);
    if (is_twin && approach >= 0) return {};
    Rgb radiance = surface.emitted(read, approach < 0, approach / distance);
    if constexpr (has(F, feature::alpha)) radiance *= surface.coverage(read);

    const float error = margin + margin_per_distance * distance;
    return {.direction = offset / distance,
            .radiance = radiance,
            .pdf = solid_angle_pdf,
            .distance = distance,
            .target = point.position,
            .end_slack = min(error / std::abs(approach), 0.5f),
            .face_key = face_key(face, instance),
            .one_sided_normal =
                surface.double_sided || surface.interior != vacuum ? Vec3{} : point.normal};
  }

 private:
  LAMBENT_PORTABLE AreaLight moved(const Geometry& geometry, float time) const {
    TriangleLight own = triangle;
    const Face vertices = geometry.faces[face];
    if (geometry.deformations[vertices.shape].segments > 0) {
      const auto [a, b, c] = corners_at(geometry, vertices, &Deformation::first_position, time);
      own = {a, b - a, c - a};
    }
    const InstanceRecord placed = moved_instance(geometry, instance, time);
    const Matrix3& turn = placed.to_world;
    AreaLight light = *this;
    TriangleLight& world = light.triangle;
    world = {turn.times(own.corner) + placed.translation, turn.times(own.edge_1),
             turn.times(own.edge_2)};
    if (!has_area(world.edge_1, world.edge_2)) return light;
    const Vec3 normal = triangle_normal(world.edge_1, world.edge_2);
    world.normal = turn.mirrors() ? -normal : normal;
    world.area = dot(area_vector(world.edge_1, world.edge_2), normal) / 2;
    const Vec3 reach = turn.magnitude(abs(own.corner) + abs(own.edge_1) + abs(own.edge_2)) +
                       abs(placed.translation);
    light.margin = 2 * (triangle_clearance(reach, normal, world.edge_1, world.edge_2) +
                        margin_per_distance * max_component(reach));
    return light;
  }
};

}  // namespace lambent::kernel
