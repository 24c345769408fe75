#pragma once

#include "lambent/kernel/materials/shading_frame.hpp"
#include "lambent/kernel/media/medium_stack.hpp"

namespace lambent::kernel {

/// A point as one path meets it: both `normal` and the frames face where the path came from.
template <Features F>
struct Vertex {
  Vec3 position;
  Vec3 normal;
  float margin;
  Frame frame;
  Frame tangents;  ///< Before the normal map. Only z is not zero if the shape has no tangents.
  Boundary<F> boundary;
  /// Other faces lie behind it in the same place, and a ray that it transmits is to meet them.
  bool covers_others = false;
  uint32_t cell = 0;  ///< Of the guiding field.

  /// Leaves those last three to the caller.
  static LAMBENT_PORTABLE Vertex at(const SurfacePoint& point, const Material& material,
                                    const TextureReader<F>& read, Vec3 view) {
    const float side = dot(view, point.normal) > 0 ? 1 : -1;
    Vertex vertex{point.position, point.normal * side, point.margin};
    Vec3 shading_normal = point.shading_normal * side;
    if constexpr (has(F, feature::surface_detail)) {
      const Vec3 tangent = unit_or(point.tangent, {});
      const Vec3 bitangent =
          cross(point.shading_normal, tangent) * std::copysign(1.0f, point.handedness);
      vertex.tangents = {tangent * side, bitangent * side, shading_normal};
      const Vec3 mapped = unit_or(vertex.tangents.to_world(read(material.normal)), shading_normal);
      if (dot(mapped, vertex.normal) > 0) shading_normal = mapped;
    } else if constexpr (has(F, feature::layers)) {
      vertex.tangents.z = shading_normal;
    }
    if (has(F, feature::triangles) && !material.surface.is_diffuse<F>()) {
      shading_normal = keep_reflection_above(shading_normal, vertex.normal, view);
    }
    vertex.frame = Frame::around(shading_normal);
    return vertex;
  }

  /// Where a ray in a direction of the shading frame starts. The side is that of the event: if the
  /// shading normal sends a reflection into the surface, it scatters again and is not lost.
  LAMBENT_PORTABLE Vec3 origin(Vec3 local) const {
    return position + normal * (local.z < 0 && !covers_others ? -margin : margin);
  }

  LAMBENT_PORTABLE ShadingContext<F> context(const Appearance& appearance, const Material& material,
                                             const TextureReader<F>& read, Vec3 view) const {
    Vec3 local_view = frame.to_local(view);
    local_view.z = max(local_view.z, 1e-6f);
    return {read,
            appearance.tables[0],
            local_view,
            material.color_at(read),
            boundary.relative_ior,
            {frame.to_local(tangents.x), frame.to_local(tangents.y), frame.to_local(tangents.z)}};
  }
};

}  // namespace lambent::kernel
