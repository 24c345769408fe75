// From a hit to the geometry that shading needs: the equivalent of pbrt's SurfaceInteraction.
#pragma once

#include "lambent/kernel/bvh/motion.hpp"
#include "lambent/kernel/shapes/sphere.hpp"
#include "lambent/kernel/shapes/triangle.hpp"

namespace lambent::kernel {

/// The interpolated vertex attributes that a material reads.
struct SurfaceAttributes {
  Vec2 uv{};
  Vec2 second_uv{};
  Vec4 color{1, 1, 1, 1};
};

/// In world space. Both normals are of unit length and on the front side.
struct SurfacePoint {
  Vec3 position;
  Vec3 normal;
  Vec3 shading_normal;
  Vec3 tangent;      ///< Of any length; zero if there is none.
  float handedness;  ///< The bitangent is `cross(shading_normal, tangent)` times its sign.
  float margin;      ///< Rays start this far from the surface, which covers all rounding errors.
  SurfaceAttributes attributes;
  uint32_t material;
  uint32_t object;  ///< The shape's index, or the number of shapes plus the instance's index.
  uint32_t face;    ///< The face's index within its object.
};

template <class T>
LAMBENT_PORTABLE T interpolate(ConstSpan<T> values, uint32_t first, const Face& face,
                               Vec2 weights) {
  const T a = values[first + face.vertices[0]];
  const T b = values[first + face.vertices[1]];
  const T c = values[first + face.vertices[2]];
  return a + (b - a) * weights.x + (c - a) * weights.y;
}

template <Features F>
LAMBENT_PORTABLE SurfaceAttributes triangle_attributes(const Geometry& geometry, const Face& face,
                                                       Vec2 barycentric) {
  SurfaceAttributes attributes;
  if constexpr (has(F, feature::textures)) {
    const ShapeRecord& shape = geometry.shapes[face.shape];
    if (shape.uvs != no_index) {
      attributes.uv = interpolate(geometry.uvs, shape.uvs, face, barycentric);
    }
  }
  if constexpr (has(F, feature::surface_detail)) {
    const ShapeRecord& shape = geometry.shapes[face.shape];
    if (shape.second_uvs != no_index) {
      attributes.second_uv = interpolate(geometry.uvs, shape.second_uvs, face, barycentric);
    }
    if (shape.colors != no_index) {
      attributes.color = interpolate(geometry.colors, shape.colors, face, barycentric);
    }
  }
  return attributes;
}

template <Features F>
LAMBENT_PORTABLE SurfaceAttributes sphere_attributes(Vec3 normal) {
  if constexpr (has(F, feature::textures)) return {sphere_uv(normal), sphere_uv(normal)};
  return {};
}

/// The same for a sphere in the BVH, which may be a coloured point of a cloud.
template <Features F>
LAMBENT_PORTABLE SurfaceAttributes sphere_attributes(const Geometry& geometry, const Face& face,
                                                     Vec3 normal) {
  SurfaceAttributes attributes = sphere_attributes<F>(normal);
  if constexpr (has(F, feature::surface_detail)) {
    const uint32_t colors = geometry.shapes[face.shape].colors;
    if (colors != no_index) attributes.color = geometry.colors[colors + face.vertices[0]];
  }
  return attributes;
}

/// The ray in the space that the hit's primitive is stored in.
template <Features F>
LAMBENT_PORTABLE Ray local_ray(const Geometry& geometry, const Ray& ray, const Hit& hit,
                               float time) {
  if (!has(F, feature::instances) || hit.instance == no_index) return ray;
  return instance_at<F>(geometry, hit.instance, time).ray_to_object(ray);
}

namespace detail {

LAMBENT_PORTABLE void place_on_sphere(SurfacePoint& point, const Primitive& sphere, Vec3 near) {
  const float radius = sphere.b().x;
  point.normal = normalize(near - sphere.a());
  point.shading_normal = point.normal;
  point.tangent = {point.normal.z, 0, -point.normal.x};
  point.handedness = 1;
  point.position = sphere.a() + point.normal * radius;
  point.margin = sphere_margin(point.position, point.normal, radius);
}

LAMBENT_PORTABLE void place_on_triangle(SurfacePoint& point, const Primitive& triangle,
                                        Vec2 barycentric) {
  const Vec3 edge_1 = triangle.b() - triangle.a();
  const Vec3 edge_2 = triangle.c() - triangle.a();
  point.position = triangle.a() + (edge_1 * barycentric.x + edge_2 * barycentric.y);
  point.normal = triangle_normal(edge_1, edge_2);
  point.shading_normal = point.normal;
  point.margin = triangle_margin(point.position, point.normal, edge_1, edge_2);
}

// Van Antwerpen 2023, "Solving Self-Intersection Artifacts in DirectX Raytracing": the margin also
// covers taking the point to the world, and the next ray back to the object.
LAMBENT_PORTABLE void move_to_world(SurfacePoint& point, const InstanceRecord& instance) {
  const Vec3 turned = instance.to_world.times(point.position);
  const Vec3 object_error = instance.to_object.magnitude(turned) * (6 * unit_roundoff);
  const Vec3 world_error =
      (instance.to_world.magnitude(point.position) * 6 + abs(instance.translation) * 3) *
      unit_roundoff;
  const float object_margin = point.margin + dot(abs(point.normal), object_error);

  const Vec3 normal = instance.to_object.transposed_times(point.normal);
  const float stretch = 1 / length(normal);
  point.position = turned + instance.translation;
  point.normal = normal * stretch;
  point.shading_normal = instance.to_object.transposed_times(point.shading_normal) * stretch;
  point.tangent = instance.to_world.times(point.tangent);
  if (instance.to_world.mirrors()) point.handedness = -point.handedness;
  point.margin = object_margin * stretch + dot(abs(point.normal), world_error);
}

}  // namespace detail

template <Features F>
LAMBENT_PORTABLE SurfacePoint surface_point_at(const Geometry& geometry, const Ray& ray,
                                               const Hit& hit, float time = mid_shutter) {
  const Primitive primitive = primitive_at<F>(geometry, hit.primitive, time);
  const Face face = geometry.faces[primitive.tag().id()];
  const ShapeRecord shape = geometry.shapes[face.shape];
  SurfacePoint point{};
  point.material = shape.material;
  point.object = face.shape;
  point.face = primitive.tag().id() - shape.first_face;

  const bool is_on_sphere = is_sphere<F>(primitive.tag().kind());
  if (is_on_sphere) {
    detail::place_on_sphere(point, primitive,
                            local_ray<F>(geometry, ray, hit, time).at(hit.distance));
    point.attributes = sphere_attributes<F>(geometry, face, point.normal);
  } else {
    detail::place_on_triangle(point, primitive, hit.barycentric);
    point.attributes = triangle_attributes<F>(geometry, face, hit.barycentric);
    if (shape.normals != no_index && deforms<F>(primitive.traits())) {
      const auto [a, b, c] = corners_at(geometry, face, &Deformation::first_normal, time);
      point.shading_normal = a + (b - a) * hit.barycentric.x + (c - a) * hit.barycentric.y;
    } else if (shape.normals != no_index) {
      point.shading_normal = interpolate(geometry.normals, shape.normals, face, hit.barycentric);
    }
    if (has(F, feature::surface_detail) && shape.tangents != no_index) {
      const Vec4 tangent = interpolate(geometry.tangents, shape.tangents, face, hit.barycentric);
      point.tangent = tangent.xyz();
      point.handedness = tangent.w;
    }
  }
  if (has(F, feature::instances) && hit.instance != no_index) {
    detail::move_to_world(point, instance_at<F>(geometry, hit.instance, time));
    // A moving instance's inverse is computed in floats, and so is less exact.
    if (has(F, feature::motion) && !geometry.instance_motions.empty()) point.margin *= 4;
    point.object = geometry.shapes.size + hit.instance;
  }
  if (is_on_sphere) return point;

  // Vertex normals may be zero, cancel each other, or be at odds with the winding.
  const float agreement = dot(point.shading_normal, point.normal);
  point.shading_normal =
      std::abs(agreement) > 1e-6f
          ? point.shading_normal * std::copysign(1 / length(point.shading_normal), agreement)
          : point.normal;
  return point;
}

}  // namespace lambent::kernel
