// Shapes at a moment within the shutter. Time runs from 0 to 1, keys are evenly spaced in it, and
// points move linearly between them. Whatever moves is an instance.
#pragma once

#include "lambent/kernel/bvh/geometry.hpp"

namespace lambent::kernel {

/// The frame's own moment.
inline constexpr float mid_shutter = 0.5f;

/// A time, as the key before it and the share of the way to the next.
struct BetweenKeys {
  uint32_t key;
  float share;

  LAMBENT_PORTABLE BetweenKeys(float time, uint32_t segments)
      : key(min(static_cast<uint32_t>(product(time, static_cast<float>(segments))), segments - 1)),
        share(multiply_add(time, static_cast<float>(segments), -static_cast<float>(key))) {}

  /// Rounded in the same way everywhere, so that shading finds the surface that traversal has hit.
  LAMBENT_PORTABLE Vec3 mix(Vec3 a, Vec3 b) const {
    return {multiply_add(b.x - a.x, share, a.x), multiply_add(b.y - a.y, share, a.y),
            multiply_add(b.z - a.z, share, a.z)};
  }
};

LAMBENT_PORTABLE InstanceRecord moved_instance(const Geometry& geometry, uint32_t index,
                                               float time) {
  InstanceRecord instance = geometry.instances[index];
  const InstanceMotion motion = geometry.instance_motions[index];
  if (motion.slices > 1) {
    instance.root = geometry.roots[motion.first_root + BetweenKeys(time, motion.slices).key];
  }
  if (motion.segments == 0) return instance;
  const BetweenKeys at(time, motion.segments);
  const Affine a = geometry.transform_keys[motion.first_key + at.key];
  const Affine b = geometry.transform_keys[motion.first_key + at.key + 1];
  instance.to_world = {at.mix(a.linear.x, b.linear.x), at.mix(a.linear.y, b.linear.y),
                       at.mix(a.linear.z, b.linear.z)};
  instance.to_object = instance.to_world.inverse();
  instance.translation = at.mix(a.translation, b.translation);
  return instance;
}

/// A reference to the record itself, if nothing can move.
template <Features F>
LAMBENT_PORTABLE decltype(auto) instance_at(const Geometry& geometry, uint32_t index, float time) {
  if constexpr (has(F, feature::motion)) {
    return geometry.instance_motions.empty() ? InstanceRecord(geometry.instances[index])
                                             : moved_instance(geometry, index, time);
  } else {
    return geometry.instances[index];
  }
}

/// The positions or the normals of a deforming face's corners. `first` is that of the first key.
LAMBENT_PORTABLE std::array<Vec3, 3> corners_at(const Geometry& geometry, const Face& face,
                                                uint32_t Deformation::*first, float time) {
  const Deformation deformation = geometry.deformations[face.shape];
  const BetweenKeys at(time, deformation.segments);
  const auto corner = [&](int i) {
    const uint32_t before =
        deformation.*first + at.key * deformation.vertex_count + face.vertices[i];
    return at.mix(geometry.vertex_keys[before],
                  geometry.vertex_keys[before + deformation.vertex_count]);
  };
  return {corner(0), corner(1), corner(2)};
}

template <Features F>
LAMBENT_PORTABLE bool deforms(Traits traits) {
  return has(F, feature::motion) && LAMBENT_SELDOM(traits.is(Traits::deforms));
}

/// For a primitive that `deforms`.
LAMBENT_PORTABLE Primitive deformed(const Geometry& geometry, const Primitive& primitive,
                                    float time) {
  const PrimitiveTag tag = primitive.tag();
  const auto [a, b, c] =
      corners_at(geometry, geometry.faces[tag.id()], &Deformation::first_position, time);
  return Primitive::make(tag, a, tag.kind() == PrimitiveKind::sphere ? primitive.b() : b, c,
                         primitive.traits());
}

template <Features F>
LAMBENT_PORTABLE Primitive primitive_at(const Geometry& geometry, uint32_t index, float time) {
  const Primitive primitive = geometry.primitives[index];
  return deforms<F>(primitive.traits()) ? deformed(geometry, primitive, time) : primitive;
}

}  // namespace lambent::kernel
