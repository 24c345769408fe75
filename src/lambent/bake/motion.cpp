#include "lambent/bake/motion.hpp"

#include <algorithm>

#include "lambent/bake/bulk_loops.hpp"

namespace lambent::bake {
namespace {

/// Enough that the average face moves by about its own size in each, within a budget of memory.
uint32_t count_slices(const Mesh& mesh) {
  constexpr uint32_t most_slices = 16;
  constexpr uint64_t most_primitives = 1 << 22;
  const std::vector<MeshPose>& keys = mesh.motion->keys;
  double sizes = 2.0 * mesh.point_radius * static_cast<double>(mesh.point_count());
  for (const auto& [a, b, c] : mesh.triangles)
    sizes += length(mesh.positions[b] - mesh.positions[a]);
  double travel = 0;
  for (size_t key = 1; key < keys.size(); ++key) {
    for (size_t i = 0; i < mesh.positions.size(); ++i)
      travel += length(keys[key].positions[i] - keys[key - 1].positions[i]);
  }
  const double sweep = travel / static_cast<double>(mesh.positions.size()) /
                       (sizes / static_cast<double>(mesh.face_count()));
  uint32_t slices = 1;
  while (slices < most_slices && 2 * slices <= sweep &&
         2 * slices * mesh.face_count() <= most_primitives)
    slices *= 2;
  return slices;
}

/// The ends of a slice of time, and the keys between them.
std::vector<float> turning_points(uint32_t slice, uint32_t slices, uint32_t segments) {
  const auto share = [](uint32_t part, uint32_t whole) {
    return static_cast<float>(part) / static_cast<float>(whole);
  };
  std::vector<float> times{share(slice, slices), share(slice + 1, slices)};
  for (uint32_t key = 1; key < segments; ++key) {
    if (share(key, segments) > times[0] && share(key, segments) < times[1])
      times.push_back(share(key, segments));
  }
  return times;
}

PrimitiveView::Other swept_face(const kernel::Geometry& view, uint32_t face, float radius,
                                std::span<const float> times) {
  Bounds bounds;
  float twice_area = 0;
  for (const float time : times) {
    const auto [a, b, c] =
        kernel::corners_at(view, view.faces[face], &kernel::Deformation::first_position, time);
    for (const Vec3 corner : {a, b, c}) bounds.extend(corner);
    twice_area = max(twice_area, length(cross(b - a, c - a)));
  }
  const float tolerance =
      8 * unit_roundoff * (max_component(max(abs(bounds.low), abs(bounds.high))) + radius);
  const Vec3 reach = Vec3::all(radius + 4 * tolerance);
  const auto kind = radius > 0 ? kernel::PrimitiveKind::sphere : kernel::PrimitiveKind::triangle;
  return {kernel::Primitive::make(
              kernel::PrimitiveTag::make(kind, face), bounds.centre(), Vec3::all(radius), {},
              kernel::Traits::make(tolerance, twice_area).with_flags(kernel::Traits::deforms)),
          {bounds.low - reach, bounds.high + reach}};
}

/// `which` is 0 for the next frame, and 1 for the previous one.
kernel::Displacement displacement_of(const Instance& instance, const Mesh& mesh, size_t which,
                                     Geometry& geometry) {
  const Transform now = to_world(instance, geometry);
  const Transform then =
      has_flow(instance.motion) ? now * (*instance.motion->neighbours)[which] : now;
  if (has_flow(mesh.motion)) {
    const std::vector<Vec3>& moved = (*mesh.motion->neighbours)[which].positions;
    const uint32_t first = next_index(geometry.arrays.vertex_displacements);
    append_each(geometry.arrays.vertex_displacements, moved.size(), [&](size_t i) {
      return to_float(then.point(to_double(moved[i])) - now.point(to_double(mesh.positions[i])));
    });
    return {.first_vertex = first};
  }
  if (then == now || now.determinant() == 0) return {};
  const Transform move = then * now.inverse();
  const Transform still;
  return {to_affine({move.x_axis - still.x_axis, move.y_axis - still.y_axis,
                     move.z_axis - still.z_axis, move.origin})};
}

}  // namespace

std::vector<PrimitiveList> add_deformation(const Mesh& mesh, uint32_t shape, Geometry& geometry) {
  kernel::GeometryArrays<BulkArray>& arrays = geometry.arrays;
  const Motion<MeshPose>& motion = *mesh.motion;
  kernel::Deformation deformation{.first_position = next_index(arrays.vertex_keys),
                                  .vertex_count = next_index(mesh.positions),
                                  .segments = motion.segments()};
  for (const MeshPose& key : motion.keys)
    arrays.vertex_keys.insert(arrays.vertex_keys.end(), key.positions.begin(), key.positions.end());
  deformation.first_normal = next_index(arrays.vertex_keys);
  for (const MeshPose& key : motion.keys) {
    append_each(arrays.vertex_keys, key.normals.size(), [&](size_t i) {
      const Vec3 normal = normalize(key.normals[i]);
      return is_finite(normal) ? normal : Vec3{};
    });
  }
  arrays.deformations.resize(shape + 1, {});
  arrays.deformations[shape] = deformation;

  const kernel::Geometry view = arrays.map<kernel::ConstSpan>(host_view);
  std::vector<PrimitiveList> slices(count_slices(mesh));
  for (uint32_t slice = 0; slice < slices.size(); ++slice) {
    const std::vector<float> times = turning_points(slice, slices.size(), motion.segments());
    slices[slice].add_each(mesh.face_count(), [&](uint32_t i) {
      return swept_face(view, arrays.shapes[shape].first_face + i, mesh.point_radius, times);
    });
  }
  return slices;
}

void add_displacements(const Scene& scene, Geometry& geometry) {
  kernel::GeometryArrays<BulkArray>& arrays = geometry.arrays;
  for (size_t i = 0; i < scene.instances.size(); ++i) {
    const Instance& instance = scene.instances[i];
    const Mesh& mesh = scene.meshes[instance.mesh];
    const auto [shape, record] = geometry.placements[i];
    if (shape == kernel::no_index || (!has_flow(instance.motion) && !has_flow(mesh.motion)))
      continue;
    arrays.displacements.resize(arrays.shapes.size() + arrays.instances.size(), {});
    arrays.displacements[record == kernel::no_index ? shape : arrays.shapes.size() + record] = {
        displacement_of(instance, mesh, 0, geometry), displacement_of(instance, mesh, 1, geometry)};
  }
}

}  // namespace lambent::bake
