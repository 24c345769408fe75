// All shapes of a scene, as flat arrays.
#pragma once

#include "lambent/kernel/bvh/bvh8_node.hpp"
#include "lambent/kernel/bvh/primitive.hpp"

namespace lambent::kernel {

/// A 3x3 matrix, given by its rows.
struct Matrix3 {
  Vec3 x, y, z;

  LAMBENT_PORTABLE Vec3 times(Vec3 v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
  LAMBENT_PORTABLE Vec3 transposed_times(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
  LAMBENT_PORTABLE float determinant() const { return dot(x, cross(y, z)); }
  LAMBENT_PORTABLE bool mirrors() const { return determinant() < 0; }
  /// Zero if there is none.
  LAMBENT_PORTABLE Matrix3 inverse() const {
    const float scale = std::abs(determinant()) > 1e-30f ? 1 / determinant() : 0;
    const Matrix3 columns{cross(y, z) * scale, cross(z, x) * scale, cross(x, y) * scale};
    return {{columns.x.x, columns.y.x, columns.z.x},
            {columns.x.y, columns.y.y, columns.z.y},
            {columns.x.z, columns.y.z, columns.z.z}};
  }
  /// `times` with absolute values throughout. Its rounding error is proportional to this.
  LAMBENT_PORTABLE Vec3 magnitude(Vec3 v) const {
    return Matrix3{abs(x), abs(y), abs(z)}.times(abs(v));
  }
};

struct alignas(16) Affine {
  Matrix3 linear;
  Vec3 translation;

  LAMBENT_PORTABLE Vec3 operator()(Vec3 point) const { return linear.times(point) + translation; }
};

/// One placement of a mesh that has a BLAS.
struct alignas(16) InstanceRecord {
  Matrix3 to_object;
  Vec3 translation;
  uint32_t root;
  Matrix3 to_world;
  float tolerance;  ///< The largest `placement_error`, in object space.
  uint32_t hash;    ///< A hash of the transform.

  /// How far rounding the transform may have moved a point of the world, along each axis.
  LAMBENT_PORTABLE Vec3 placement_error(Vec3 point) const {
    return (abs(point) + Vec3::all(max_component(abs(point - translation)))) * (4 * unit_roundoff);
  }
  LAMBENT_PORTABLE Ray ray_to_object(const Ray& ray) const {
    return {to_object.times(ray.origin - translation), to_object.times(ray.direction)};
  }
};

/// A mesh or a sphere. Each attribute is the offset of its values in that array, or `no_index`.
struct alignas(16) ShapeRecord {
  uint32_t material;
  uint32_t first_face;
  uint32_t normals = no_index;
  uint32_t uvs = no_index;
  uint32_t second_uvs = no_index;
  uint32_t colors = no_index;
  uint32_t tangents = no_index;
};

/// A triangle, a point of a cloud, or the one face of a sphere. Vertices are counted from the
/// shape's first.
struct alignas(16) Face {
  std::array<uint32_t, 3> vertices;
  uint32_t shape;
};

/// The sort key of the connected part of a mesh that a face belongs to: its area as a float with 10
/// mantissa bits, above a 13-bit hash of its triangles. Smaller patches sort first, and ties do not
/// depend on the order in the file.
struct Patch {
  static constexpr uint32_t hash_mask = (1U << 13) - 1;

  uint32_t bits;

  static LAMBENT_PORTABLE Patch make(float area, uint32_t hash) {
    return {((float_to_bits(area) + hash_mask / 2) & ~hash_mask) | (hash & hash_mask)};
  }
  LAMBENT_PORTABLE float area() const { return bits_to_float(bits & ~hash_mask); }
  /// The same patch in an instance.
  LAMBENT_PORTABLE Patch placed(float area_scale, uint32_t instance_hash) const {
    return make(area() * area_scale, bits ^ instance_hash);
  }
};

/// How an instance changes while the shutter is open.
struct alignas(16) InstanceMotion {
  uint32_t first_key = 0;
  uint32_t segments = 0;  ///< Between its transforms. 0 if it has only its own.
  /// A deforming mesh has a BLAS for each slice of time, since boxes around its whole sweep
  /// overlap.
  uint32_t first_root = 0;
  uint32_t slices = 1;
};

/// Where a shape's keys are: all vertices of one key, and then those of the next.
struct alignas(16) Deformation {
  uint32_t first_position = no_index;
  uint32_t first_normal = no_index;
  uint32_t vertex_count = 0;
  uint32_t segments = 0;
};

/// How far an object's points move in the world, to the next frame or to the previous one.
struct Displacement {
  Affine by_position{};
  uint32_t first_vertex = no_index;  ///< If it deforms, each vertex has its own instead.
};

/// The arrays are `Array<T>`: vectors while they are baked, and spans in the kernel.
template <template <class> class Array>
struct GeometryArrays {
  /// The first is the root of the TLAS, which holds triangles, spheres and instances.
  Array<Bvh8Node> nodes;
  Array<Primitive> primitives;
  Array<InstanceRecord> instances;
  Array<ShapeRecord> shapes;
  Array<Face> faces;
  Array<Patch> patches;  ///< By face.
  Array<Vec3> normals;
  Array<Vec2> uvs;  ///< Of both sets.
  Array<Vec4> colors;
  Array<Vec4> tangents;
  // These are empty unless a shape moves while the shutter is open.
  Array<InstanceMotion> instance_motions;
  Array<Affine> transform_keys;
  Array<uint32_t> roots;
  Array<Deformation> deformations;  ///< By shape.
  Array<Vec3> vertex_keys;
  // These are empty unless one moves between frames.
  Array<std::array<Displacement, 2>> displacements;  ///< By `SurfacePoint::object`; next, previous.
  Array<Vec3> vertex_displacements;

  /// The same arrays, each passed through `convert`.
  template <template <class> class To, class Convert>
  GeometryArrays<To> map(Convert&& convert) const {
    return {named(convert(nodes), "nodes"),
            named(convert(primitives), "primitives"),
            named(convert(instances), "instances"),
            named(convert(shapes), "shapes"),
            named(convert(faces), "faces"),
            named(convert(patches), "patches"),
            named(convert(normals), "normals"),
            named(convert(uvs), "uvs"),
            named(convert(colors), "colors"),
            named(convert(tangents), "tangents"),
            named(convert(instance_motions), "instance_motions"),
            named(convert(transform_keys), "transform_keys"),
            named(convert(roots), "roots"),
            named(convert(deformations), "deformations"),
            named(convert(vertex_keys), "vertex_keys"),
            named(convert(displacements), "displacements"),
            named(convert(vertex_displacements), "vertex_displacements")};
  }
};

using Geometry = GeometryArrays<ConstSpan>;

}  // namespace lambent::kernel
