// What the leaves of a BVH hold.
#pragma once

#include <array>

#include "lambent/kernel/features.hpp"
#include "lambent/kernel/intrinsics.hpp"
#include "lambent/kernel/shapes/ray.hpp"

namespace lambent::kernel {

enum class PrimitiveKind : uint32_t { triangle, sphere, instance };

/// Whether a shape is a sphere and not a triangle; a constant if the scene has only one kind.
template <Features F>
LAMBENT_PORTABLE bool is_sphere(PrimitiveKind kind) {
  return has(F, feature::spheres) && (!has(F, feature::triangles) || kind == PrimitiveKind::sphere);
}

/// Materials that run mostly the same code, from the cheapest to the dearest.
enum class ShadingGroup : uint32_t { matte, glossy, glass, layered };

/// A scene with these features has only so many of the first groups.
LAMBENT_PORTABLE constexpr uint32_t shading_group_count(Features features) {
  if (has(features, feature::layers)) return 4;
  return has(features, feature::conductor | feature::dielectric | feature::metallic_roughness) ? 3
                                                                                               : 1;
}

/// A primitive's kind, its material's group, and the index of its face or its instance.
struct PrimitiveTag {
  static constexpr uint32_t id_limit = 1U << 27;

  uint32_t bits;

  static constexpr PrimitiveTag make(PrimitiveKind kind, uint32_t id,
                                     ShadingGroup group = ShadingGroup::matte) {
    return {(static_cast<uint32_t>(kind) << 30) | (static_cast<uint32_t>(group) << 28) | id};
  }
  LAMBENT_PORTABLE PrimitiveKind kind() const { return static_cast<PrimitiveKind>(bits >> 30); }
  LAMBENT_PORTABLE ShadingGroup shading_group() const {
    return static_cast<ShadingGroup>(bits >> 28 & 3);
  }
  LAMBENT_PORTABLE uint32_t id() const { return bits & (id_limit - 1); }
};

/// What traversal needs to know of a face besides its shape, in one word. From the top: 12 bits of
/// `tolerance`, 12 bits of `twice_area`, and 8 flags.
struct Traits {
  static constexpr uint32_t single_sided = 1 << 0;
  static constexpr uint32_t has_alpha = 1 << 1;
  static constexpr uint32_t emits = 1 << 2;
  /// It bounds a solid or fog. Any other face is a sheet.
  static constexpr uint32_t bounds_medium = 1 << 3;
  /// Light goes straight through it: it is a pane, or it bounds fog.
  static constexpr uint32_t passes_light = 1 << 4;
  /// Another face lies back to back with it, so rays cull its back side. A medium's boundary has
  /// this flag only if the whole solid is doubled in that way.
  static constexpr uint32_t twin = 1 << 5;
  /// The twin has the same vertices, so a ray that is clear of one is clear of both.
  static constexpr uint32_t exact_twin = 1 << 6;
  /// Its points are not the primitive's own, but come from keys: see motion.hpp.
  static constexpr uint32_t deforms = 1 << 7;
  static constexpr uint32_t flag_bits = 0xff;

  uint32_t bits;

  static LAMBENT_PORTABLE Traits make(float tolerance, float twice_area) {
    const auto rounded_up = [](float x) { return (float_to_bits(x) + 0xfffff) & 0xfff00000; };
    return {rounded_up(tolerance) | (rounded_up(twice_area) >> 12)};
  }
  LAMBENT_PORTABLE Traits with_flags(uint32_t flags) const { return {(bits & ~flag_bits) | flags}; }

  LAMBENT_PORTABLE uint8_t flags() const { return bits & flag_bits; }
  LAMBENT_PORTABLE bool is(uint32_t any_of) const { return (bits & any_of) != 0; }
  LAMBENT_PORTABLE bool is_pane() const { return is(passes_light) && !is(bounds_medium); }
  LAMBENT_PORTABLE bool is_fog() const { return is(bounds_medium) && is(passes_light); }

  // Both floats read up to 25% too large, because the lower bits of the word are not masked off.
  /// How far rounding may have moved it along its normal, from where its author meant it to be.
  LAMBENT_PORTABLE float tolerance() const { return bits_to_float(bits); }
  /// The length of the triangle's `area_vector`.
  LAMBENT_PORTABLE float twice_area() const { return bits_to_float(bits << 12); }
};

/// One coordinate of three points.
struct alignas(16) PrimitiveRow {
  float a, b, c;
  uint32_t word;
};

/// Three points, as one row for each axis. The watertight test wants the axes in an order that
/// depends on the ray, and this way that costs only a choice of addresses.
struct PrimitiveRows {
  std::array<PrimitiveRow, 3> rows;

  LAMBENT_PORTABLE Vec3 a() const { return {rows[0].a, rows[1].a, rows[2].a}; }
  LAMBENT_PORTABLE Vec3 b() const { return {rows[0].b, rows[1].b, rows[2].b}; }
  LAMBENT_PORTABLE Vec3 c() const { return {rows[0].c, rows[1].c, rows[2].c}; }
};

/// A tagged union. A triangle's points are its vertices. A sphere's first is its centre, and each
/// coordinate of its second is the radius. An instance has only the tag.
struct Primitive : PrimitiveRows {
  static LAMBENT_PORTABLE constexpr Primitive make(PrimitiveTag tag, Vec3 a = {}, Vec3 b = {},
                                                   Vec3 c = {}, Traits traits = {}) {
    return {{{{{a.x, b.x, c.x, tag.bits},
               {a.y, b.y, c.y, traits.bits},
               {a.z, b.z, c.z, traits.bits}}}}};
  }
  LAMBENT_PORTABLE PrimitiveTag tag() const { return {rows[0].word}; }
  LAMBENT_PORTABLE Traits traits() const { return {rows[1].word}; }
};

/// A primitive with its rows permuted for a ray. Two rows hold the traits and one the tag, so XOR
/// gives the tag and bitwise majority the traits, each in one instruction for any permutation.
struct RotatedPrimitive : PrimitiveRows {
  LAMBENT_PORTABLE PrimitiveTag tag() const { return {rows[0].word ^ rows[1].word ^ rows[2].word}; }
  LAMBENT_PORTABLE Traits traits() const {
    return {(rows[0].word & rows[1].word) | (rows[2].word & (rows[0].word | rows[1].word))};
  }
};

/// A ray with its axes rotated so that it runs mostly along z, where its direction is
/// (slope_x, slope_y, 1) / distance_per_z.
struct ShearedRay {
  Vec3 origin;
  float slope_x, slope_y, distance_per_z;
  uint32_t x_axis, y_axis, z_axis;
  float per_length_squared = 1 / (square(slope_x) + square(slope_y) + 1);  ///< For spheres.

  static LAMBENT_PORTABLE ShearedRay from(const Ray& ray) {
    const Vec3 size = abs(ray.direction);
    const uint32_t z_axis = size.x > max(size.y, size.z) ? 0 : (size.y > size.z ? 1 : 2);
    const auto rotate = [&](Vec3 v) {
      return z_axis == 0 ? Vec3{v.y, v.z, v.x} : (z_axis == 1 ? Vec3{v.z, v.x, v.y} : v);
    };
    const Vec3 direction = rotate(ray.direction);
    const float per_z = 1 / direction.z;
    return {rotate(ray.origin),
            direction.x * per_z,
            direction.y * per_z,
            per_z,
            z_axis == 2 ? 0 : z_axis + 1,
            z_axis == 0 ? 2 : z_axis - 1,
            z_axis};
  }

  /// The primitive with its axes rotated likewise.
  LAMBENT_PORTABLE RotatedPrimitive rotate(const Primitive& primitive) const {
    return {{{primitive.rows[x_axis], primitive.rows[y_axis], primitive.rows[z_axis]}}};
  }
};

/// Where a ray's line meets a surface. The distance may be negative, and is NaN if it is edge-on.
struct Intersection {
  float distance;
  Vec2 barycentric{};
  bool from_front = false;
  float slack = -0.0f;  ///< The true surface is within this much of `distance`.
};

}  // namespace lambent::kernel
