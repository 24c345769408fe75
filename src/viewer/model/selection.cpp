#include "viewer/model/selection.hpp"

#include "lambent/geometry/mesh_editing.hpp"

namespace lambent::viewer {
namespace {

template <class T>
std::optional<T> get(const Parts& parts, Part part, std::string_view name, const Edits& edits) {
  const std::optional<PropertyValue> value =
      part.kind == PartKind::material ? std::nullopt : parts.value_of(part, name, edits);
  return value ? std::optional(std::get<T>(*value)) : std::nullopt;
}

/// Does nothing to a part that lacks the property.
template <class T, class Change>
void change(const Parts& parts, Part part, std::string_view name, Edits& edits,
            const Change& changed) {
  if (const std::optional<T> old = get<T>(parts, part, name, edits))
    parts.edit(part, name, changed(*old), edits);
}

/// The inverse of `Transform::rotation_xyz`.
Vec3d angles_of(const Transform& rotation) {
  const double level = std::hypot(rotation.x_axis.x, rotation.x_axis.y);
  const double about_y = degrees(std::atan2(-rotation.x_axis.z, level));
  // At a quarter turn about y the other two are one turn.
  if (level < 1e-9) return {degrees(std::atan2(-rotation.z_axis.y, rotation.y_axis.y)), about_y, 0};
  return {degrees(std::atan2(rotation.y_axis.z, rotation.z_axis.z)), about_y,
          degrees(std::atan2(rotation.x_axis.y, rotation.x_axis.x))};
}

/// Moves each part's place by the map.
void carry(const Parts& parts, std::span<const Part> selection, const Transform& map, Vec3d pivot,
           Edits& edits) {
  for (const Part& part : selection) {
    if (const std::optional<Vec3d> place = place_of(parts, part, edits)) {
      const Vec3d offset = map.vector(*place - pivot) - (*place - pivot);
      if (length(offset) > 1e-12 * length(*place)) shift(parts, {&part, 1}, offset, edits);
    }
  }
}

}  // namespace

std::optional<Vec3d> place_of(const Parts& parts, Part part, const Edits& edits) {
  if (part.kind != PartKind::object) return get<Vec3d>(parts, part, "position", edits);
  const WorldBounds box = parts.bounds_of(part.index, edits);
  return box.empty() ? std::nullopt : std::optional(box.centre());
}

WorldBounds bounds_of(const Parts& parts, std::span<const Part> selection, const Edits& edits) {
  WorldBounds box;
  for (const Part part : selection) {
    if (part.kind == PartKind::object) {
      box.extend(parts.bounds_of(part.index, edits));
    } else if (const std::optional<Vec3d> place = place_of(parts, part, edits)) {
      box.extend(*place);
    }
  }
  return box;
}

std::optional<Transform> own_axes_of(const Parts& parts, Part part, const Edits& edits) {
  const std::optional<Vec3d> angles = get<Vec3d>(parts, part, "rotate", edits);
  return angles ? std::optional(Transform::rotation_xyz(*angles)) : std::nullopt;
}

void shift(const Parts& parts, std::span<const Part> selection, Vec3d offset, Edits& edits) {
  for (const Part part : selection) {
    for (const char* name : {"translate", "center", "position"})
      change<Vec3d>(parts, part, name, edits, [&](Vec3d old) { return old + offset; });
  }
}

void turn(const Parts& parts, std::span<const Part> selection, const Transform& rotation,
          Vec3d pivot, Edits& edits) {
  carry(parts, selection, rotation, pivot, edits);
  for (const Part part : selection) {
    change<Vec3d>(parts, part, "rotate", edits,
                  [&](Vec3d old) { return angles_of(rotation * Transform::rotation_xyz(old)); });
    change<Vec3d>(parts, part, "direction", edits, [&](Vec3d old) { return rotation.vector(old); });
  }
}

void resize(const Parts& parts, std::span<const Part> selection, double factor, Vec3d pivot,
            Edits& edits) {
  carry(parts, selection, Transform::scaling(Vec3d::all(factor)), pivot, edits);
  for (const Part part : selection) {
    change<Vec3d>(parts, part, "scale", edits, [&](Vec3d old) { return old * factor; });
    change<double>(parts, part, "radius", edits, [&](double old) { return old * factor; });
  }
}

void stretch(const Parts& parts, Part part, int axis, double factor, Edits& edits) {
  change<Vec3d>(parts, part, "scale", edits, [&](Vec3d scale) {
    scale.set(axis, scale[axis] * factor);
    return scale;
  });
}

void aim(const Scene& scene, const Parts& parts, Part part, Vec3d target, Edits& edits) {
  const Vec3d place = place_of(parts, part, edits).value_or(target);
  const Vec3d wanted = direction_of(target - place);
  if (wanted == Vec3d{}) return;
  change<Vec3d>(parts, part, "direction", edits, [&](Vec3d /*old*/) { return wanted; });
  const std::optional<Transform> axes = own_axes_of(parts, part, edits);
  if (!axes) return;
  const Instance& instance = scene.instances[parts.objects()[part.index].first];
  const Mesh& mesh = scene.meshes[instance.mesh];
  if (mesh.triangles.empty()) return;
  const Transform to_world = *axes *
                             Transform::scaling(get<Vec3d>(parts, part, "scale", edits).value()) *
                             instance.transform;
  const Vec3d facing =
      direction_of(to_world.for_normals().vector(face_normal(mesh, mesh.triangles[0])));
  const Vec3d axis = direction_of(cross(facing, wanted));
  if (axis != Vec3d{})
    turn(parts, {&part, 1}, Transform::rotation(axis, degrees(angle_between(facing, wanted))),
         place, edits);
}

}  // namespace lambent::viewer
