#include "lambent/bake/geometry.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <numeric>

#include "lambent/bake/bulk_loops.hpp"
#include "lambent/bake/bvh/bvh8.hpp"
#include "lambent/bake/coincident_faces.hpp"
#include "lambent/bake/materials.hpp"
#include "lambent/bake/motion.hpp"
#include "lambent/base/names.hpp"
#include "lambent/base/stopwatch.hpp"
#include "lambent/scene/extent.hpp"

namespace lambent::bake {
namespace {

using kernel::Primitive;
using kernel::PrimitiveKind;
using kernel::PrimitiveTag;
using kernel::ShadingGroup;
using kernel::Traits;
namespace feature = kernel::feature;

kernel::Matrix3 linear_part(const Transform& m) {
  const auto row = [&](int i) { return to_float({m.x_axis[i], m.y_axis[i], m.z_axis[i]}); };
  return {row(0), row(1), row(2)};
}

Bounds widened(const Bounds& bounds, float relative_error) {
  const Vec3 error = max(abs(bounds.low), abs(bounds.high)) * relative_error;
  return {bounds.low - error, bounds.high + error};
}

/// Whether rays can be transformed to object space without losing most of their precision.
bool is_well_conditioned(const Transform& transform) {
  const double scale = transform.largest_scale();
  return scale > 1e-9 && scale < 1e9 &&
         std::abs(transform.determinant()) > 1e-9 * scale * scale * scale;
}

/// Throws InputError if the bounds pass `coordinate_limit`.
void check_within_limit(const Bounds& bounds, const std::string& name) {
  if (bounds.empty()) return;
  if (!(max_component(max(abs(bounds.low), abs(bounds.high))) <= coordinate_limit)) {
    throw InputError(fmt::format("the shape {} reaches further than {:g} from the scene's middle",
                                 in_quotes(name), coordinate_limit));
  }
}

/// The instance's mesh must have a BLAS.
Placement place_instance(const Instance& instance, Geometry& geometry, PrimitiveList& tlas) {
  const Blas& mesh = *geometry.blas[instance.mesh];
  const Transform transform = to_world(instance, geometry);
  const uint32_t index = next_index(geometry.arrays.instances);
  kernel::InstanceRecord record{linear_part(transform.inverse()), to_float(transform.origin),
                                mesh.root, linear_part(transform)};
  record.hash = static_cast<uint32_t>(hash_of(transform));

  // Rays are intersected in object space, so the box must allow for the transform's rounding errors
  // and for the faces' tolerances.
  const Bounds local = widened(mesh.bounds, 96 * unit_roundoff);
  WorldBounds box = transform.bounds({to_double(local.low), to_double(local.high)});
  if (kernel::has(geometry.features, feature::motion)) {
    kernel::InstanceMotion motion{next_index(geometry.arrays.transform_keys), 0, mesh.first_slice,
                                  mesh.slices};
    if (is_blurred(instance.motion)) {
      motion.segments = instance.motion->segments();
      for (const Transform& key : instance.motion->keys) {
        geometry.arrays.transform_keys.push_back(to_affine(transform * key));
        box.extend((transform * key).bounds({to_double(local.low), to_double(local.high)}));
      }
    }
    geometry.arrays.instance_motions.push_back(motion);
  }
  Bounds bounds{to_float(box.low), to_float(box.high)};
  check_within_limit(bounds, instance.name);
  if (!bounds.empty()) {
    const Vec3 error =
        max(record.placement_error(bounds.low), record.placement_error(bounds.high)) * 2;
    record.tolerance = length(record.to_object.magnitude(error));
    bounds = {bounds.low - error, bounds.high + error};
  }
  geometry.arrays.instances.push_back(record);
  const auto tag = PrimitiveTag::make(PrimitiveKind::instance, index);
  tlas.add(Primitive::make(tag), bounds);
  geometry.features |= feature::instances;
  return {mesh.shape, index};
}

PrimitiveView::Other sphere_primitive(PrimitiveTag tag, Vec3 centre, float radius,
                                      Traits traits = {}) {
  const Vec3 reach = Vec3::all(radius);
  return {Primitive::make(tag, centre, reach, {}, traits),
          widened({centre - reach, centre + reach}, 8 * unit_roundoff)};
}

void place_sphere(const Sphere& sphere, uint32_t shape, Geometry& geometry, PrimitiveList& tlas) {
  const uint32_t face = geometry.arrays.shapes[shape].first_face;
  const bool is_tagged = !geometry.flags.empty();
  const auto tag = PrimitiveTag::make(PrimitiveKind::sphere, face,
                                      is_tagged ? geometry.shading_groups[shape] : ShadingGroup{});
  const Traits traits{is_tagged ? geometry.flags[shape] : 0};
  const auto [primitive, bounds] =
      sphere_primitive(tag, geometry.origin(sphere.centre), sphere.radius, traits);
  check_within_limit(bounds, sphere.name);
  tlas.add(primitive, bounds);
  geometry.features |= feature::spheres;
}

/// Appends a BVH to the arrays, and returns the index of its root.
uint32_t append_bvh(const Bvh8& bvh, Geometry& geometry) {
  kernel::GeometryArrays<BulkArray>& arrays = geometry.arrays;
  const uint32_t root = next_index(arrays.nodes);
  for (kernel::Bvh8Node node : bvh.nodes) {
    node.first_child += root;
    node.first_primitive += next_index(arrays.primitives);
    arrays.nodes.push_back(node);
  }
  arrays.primitives.insert(arrays.primitives.end(), bvh.primitives.begin(), bvh.primitives.end());
  return root;
}

WorldOrigin choose_origin(const WorldBounds& bounds) {
  // A scene around the origin stays, so that its coordinates are not rounded again for nothing.
  if (bounds.empty() || max_component(abs(bounds.centre())) <= 2 * max_component(bounds.size())) {
    return {};
  }
  return {bounds.centre()};
}

/// Returns the index of the first value, or `no_index` if there are none.
template <class T>
uint32_t append(BulkArray<T>& array, const std::vector<T>& values) {
  const uint32_t first = values.empty() ? kernel::no_index : next_index(array);
  append_each(array, values.size(), [&](size_t i) { return values[i]; });
  return first;
}

uint32_t flags_of_shape(const Material& material, const kernel::ShapeRecord& shape) {
  if (std::holds_alternative<Volume>(material.surface)) {
    return Traits::bounds_medium | Traits::passes_light;
  }
  const bool has_vertex_alpha = material.alpha_mode != AlphaMode::opaque &&
                                material.vertex_colors && shape.colors != kernel::no_index;
  return (material.double_sided ? 0 : Traits::single_sided) |
         (material.has_alpha() || has_vertex_alpha ? Traits::has_alpha : 0) |
         (material.emits() ? Traits::emits : 0) |
         (material.solid_ior() ? Traits::bounds_medium : 0) |
         (is_pane(material) ? Traits::passes_light : 0);
}

/// For each mesh, whether it gets a BLAS. The cheapest to copy are copied.
std::vector<bool> choose_instanced_meshes(const Scene& scene, const std::vector<bool>& is_duplicate,
                                          uint64_t copy_budget) {
  std::vector<uint64_t> uses(scene.meshes.size());
  for (size_t i = 0; i < scene.instances.size(); ++i) {
    if (!is_duplicate[i]) ++uses[scene.instances[i].mesh];
  }
  const auto copied_triangles = [&](size_t mesh) {
    return (max<uint64_t>(uses[mesh], 1) - 1) * scene.meshes[mesh].face_count();
  };
  std::vector<size_t> order(scene.meshes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, copied_triangles);

  std::vector<bool> instanced(scene.meshes.size());
  uint64_t total = 0;
  for (const size_t mesh : order) {
    total += copied_triangles(mesh);
    instanced[mesh] = total > copy_budget;
  }
  return instanced;
}

class GeometryBaker {
 public:
  GeometryBaker(const Scene& scene, const BuildContext& context)
      : scene_(scene), context_(context) {
    baked_.blas.resize(scene.meshes.size());
    baked_.bounds = scene.bounds();
    baked_.origin = choose_origin(baked_.bounds);
  }

  Geometry bake(uint64_t copy_budget) && {
    const std::vector<bool> is_duplicate = find_duplicate_instances(scene_);
    const std::vector<bool> instanced = choose_instanced_meshes(scene_, is_duplicate, copy_budget);
    if (std::ranges::any_of(scene_.instances,
                            [&](const Instance& each) { return is_blurred(each, scene_); }))
      baked_.features |= feature::motion;
    for (const Instance& instance : scene_.instances) {
      const Transform transform = to_world(instance, baked_);
      // Only an instance can stretch spheres.
      const bool stretches_points =
          scene_.meshes[instance.mesh].point_count() > 0 && !transform.scales_evenly();
      if (is_duplicate[baked_.placements.size()]) {
        baked_.placements.push_back({kernel::no_index});
      } else if ((instanced[instance.mesh] || stretches_points || is_blurred(instance, scene_)) &&
                 is_well_conditioned(transform)) {
        add_blas(instance.mesh);
        baked_.placements.push_back(place_instance(instance, baked_, primitive_lists_[0]));
      } else {
        baked_.placements.push_back(
            {add_mesh(scene_.meshes[instance.mesh], transform, primitive_lists_[0]).shape});
      }
    }
    baked_.first_sphere_shape = next_index(arrays().shapes);
    for (const Sphere& sphere : scene_.spheres)
      place_sphere(sphere, add_sphere(sphere), baked_, primitive_lists_[0]);
    build_bvhs();
    add_displacements(scene_, baked_);
    return std::move(baked_);
  }

  Geometry bake_movable() && {
    for (const Instance& instance : scene_.instances) add_blas(instance.mesh);
    baked_.first_sphere_shape = next_index(arrays().shapes);
    for (const Sphere& sphere : scene_.spheres) add_sphere(sphere);
    build_bvhs();
    baked_.unmoving = {next_index(arrays().nodes), next_index(arrays().primitives)};
    return std::move(baked_);
  }

 private:
  struct AddedMesh {
    uint32_t shape;
    Bounds bounds;
  };

  kernel::GeometryArrays<BulkArray>& arrays() { return baked_.arrays; }

  uint32_t add_shape(uint32_t material, size_t face_count) {
    if (arrays().faces.size() + face_count > PrimitiveTag::id_limit) {
      throw InputError(
          fmt::format("the scene has more than {} triangles and points, not counting instances",
                      PrimitiveTag::id_limit));
    }
    arrays().shapes.push_back({material, next_index(arrays().faces)});
    radii_.push_back(0);
    return next_index(arrays().shapes) - 1;
  }

  void add_attributes(const Mesh& mesh, const Transform& transform, kernel::ShapeRecord& shape) {
    if (!mesh.normals.empty()) {
      shape.normals = next_index(arrays().normals);
      // One factor for the whole mesh, so that normals blend as they would in an instance.
      const Transform turn = transform.for_normals();
      const double scale = turn.largest_scale();
      append_each(arrays().normals, mesh.normals.size(), [&](size_t i) {
        const Vec3 turned = to_float(turn.vector(normalize(to_double(mesh.normals[i]))) / scale);
        return is_finite(turned) ? turned : Vec3{};
      });
    }
    shape.uvs = append(arrays().uvs, mesh.uvs);
    shape.second_uvs = append(arrays().uvs, mesh.second_uvs);
    shape.colors = append(arrays().colors, mesh.colors);
    shape.tangents = append(arrays().tangents, mesh.tangents);
    const float mirror = transform.determinant() < 0 ? -1 : 1;
    const double stretch = transform.largest_scale();
    for (Vec4& tangent : std::span(arrays().tangents).last(mesh.tangents.size())) {
      const Vec3 turned = to_float(transform.vector(to_double(tangent.xyz())) / stretch);
      tangent = {turned.x, turned.y, turned.z, tangent.w * mirror};
    }
    if (!mesh.second_uvs.empty() || !mesh.colors.empty())
      baked_.features |= feature::surface_detail;
  }

  AddedMesh add_cloud(const Mesh& mesh, const Transform& transform, PrimitiveList& list) {
    const size_t count = mesh.point_count();
    AddedMesh added{add_shape(mesh.material, count), {}};
    arrays().shapes.back().colors = append(arrays().colors, mesh.colors);
    const uint32_t first_face = next_index(arrays().faces);
    append_each(arrays().faces, count, [&](uint32_t i) {
      return kernel::Face{{i, i, i}, added.shape};
    });
    const auto radius = static_cast<float>(placed_point_radius(mesh, transform));
    added.bounds = list.add_each(count, [&](uint32_t i) {
      return sphere_primitive(PrimitiveTag::make(PrimitiveKind::sphere, first_face + i),
                              to_float(transform.point(to_double(mesh.positions[i]))), radius);
    });
    check_within_limit(added.bounds, mesh.name);
    radii_[added.shape] = radius;
    baked_.features |= feature::spheres | (mesh.colors.empty() ? 0 : feature::surface_detail);
    return added;
  }

  AddedMesh add_mesh(const Mesh& mesh, const Transform& transform, PrimitiveList& list) {
    if (mesh.point_count() > 0) return add_cloud(mesh, transform, list);
    AddedMesh added{add_shape(mesh.material, mesh.triangles.size()), {}};
    add_attributes(mesh, transform, arrays().shapes.back());
    const uint32_t first_face = next_index(arrays().faces);
    const bool mirrored = transform.determinant() < 0;
    append_each(arrays().faces, mesh.triangles.size(), [&](size_t i) {
      const auto [a, b, c] = mesh.triangles[i];
      return kernel::Face{mirrored ? Triangle{a, c, b} : Triangle{a, b, c}, added.shape};
    });
    added.bounds = list.add_triangles(mesh.positions, transform,
                                      std::span(arrays().faces).subspan(first_face), first_face);
    check_within_limit(added.bounds, mesh.name);
    baked_.features |= feature::triangles;
    return added;
  }

  void add_blas(uint32_t mesh) {
    if (baked_.blas[mesh]) return;
    // Until `build_bvhs`, `root` holds the index of the primitive list.
    const uint32_t bvh = next_index(primitive_lists_);
    const AddedMesh added = add_mesh(scene_.meshes[mesh], {}, primitive_lists_.emplace_back());
    Blas& blas = baked_.blas[mesh].emplace(Blas{added.shape, added.bounds, bvh, bvh});
    const Mesh& source = scene_.meshes[mesh];
    if (!kernel::has(baked_.features, feature::motion) || !is_blurred(source.motion) ||
        source.face_count() == 0)
      return;
    primitive_lists_.pop_back();
    for (PrimitiveList& slice : add_deformation(source, added.shape, baked_)) {
      blas.bounds.extend(slice.bounds());
      primitive_lists_.push_back(std::move(slice));
    }
    blas.slices = next_index(primitive_lists_) - bvh;
    check_within_limit(blas.bounds, source.name);
  }

  uint32_t add_sphere(const Sphere& sphere) {
    const uint32_t shape = add_shape(sphere.material, 1);
    arrays().faces.push_back({{}, shape});
    radii_[shape] = sphere.radius;
    return shape;
  }

  void build_bvhs() {
    std::vector<Bvh8> bvhs(primitive_lists_.size());
    const auto largest =
        static_cast<size_t>(std::ranges::max_element(primitive_lists_, {}, &PrimitiveList::size) -
                            primitive_lists_.begin());
    uint64_t primitive_count = 0;
    for (const PrimitiveList& list : primitive_lists_) primitive_count += list.size();
    const Builder builder = choose_builder(scene_.settings, context_, primitive_count);
    baked_.repeats.resize(arrays().faces.size());
    append_each(arrays().patches, arrays().faces.size(), [&](size_t face) {
      return kernel::Patch::make(4 * pi * square(radii_[arrays().faces[face].shape]), 0);
    });
    tbb::parallel_for(size_t{0}, bvhs.size(), [&](size_t i) {
      PrimitiveList primitives = std::exchange(primitive_lists_[i], {});
      find_duplicate_triangles(primitives, scene_.materials, baked_);
      tbb::parallel_invoke(
          [&] {
            const Stopwatch stopwatch;
            BuiltBvh built = build_with(builder, context_, primitives);
            bvhs[i] = std::move(built.bvh);
            if (i != largest) return;
            baked_.builder = built.builder;
            baked_.bvh_seconds = stopwatch.seconds();
          },
          [&] { find_patches(primitives, baked_); });
    });
    arrays().nodes = std::move(bvhs[0].nodes);
    arrays().primitives = std::move(bvhs[0].primitives);

    std::vector<uint32_t> roots(bvhs.size());
    for (size_t i = 1; i < bvhs.size(); ++i)
      roots[i] = append_bvh(std::exchange(bvhs[i], {}), baked_);
    for (std::optional<Blas>& mesh : baked_.blas) {
      if (mesh) mesh->root = roots[mesh->root];
    }
    for (kernel::InstanceRecord& instance : arrays().instances)
      instance.root = roots[instance.root];
    if (!kernel::has(baked_.features, feature::motion)) return;
    arrays().roots.assign(roots.begin(), roots.end());
    arrays().deformations.resize(arrays().shapes.size(), {});
  }

  const Scene& scene_;
  const BuildContext& context_;
  Geometry baked_;
  std::vector<float> radii_;                       ///< By shape. It is 0 for triangles.
  std::vector<PrimitiveList> primitive_lists_{1};  ///< For the TLAS, and then for each BLAS.
};

}  // namespace

kernel::Affine to_affine(const Transform& transform) {
  return {linear_part(transform), to_float(transform.origin)};
}

Transform to_world(const Instance& instance, const Geometry& geometry) {
  Transform transform = instance.transform;
  transform.origin = transform.origin - geometry.origin.position;
  return transform;
}

uint32_t Geometry::flags_of_face(uint32_t face) const {
  const uint32_t own = flags[arrays.faces[face].shape];
  const Repeat repeat = repeats[face];
  // Two solids that touch have back-to-back faces too, but a ray must cross both.
  if ((own & Traits::bounds_medium) != 0) return own | (repeat.is_doubled != 0 ? Traits::twin : 0);
  if (repeat.is_exact_twin == 0 && repeat.is_twin == 0) return own;

  // A see-through face is a twin only if its whole patch is, as in a window. A glass box that
  // stands on a floor of its own size is not.
  const auto can_be_twin = [&](uint32_t either) {
    const uint32_t its = flags[arrays.faces[either].shape];
    const bool is_opaque = (its & (Traits::has_alpha | Traits::passes_light)) == 0;
    return (its & Traits::bounds_medium) == 0 && (is_opaque || repeats[either].is_backed != 0);
  };
  if (!can_be_twin(face) || !can_be_twin(repeat.twin_face)) return own;
  return own | Traits::twin | (repeat.is_exact_twin != 0 ? Traits::exact_twin : 0);
}

Geometry bake_geometry(const Scene& scene, const BuildContext& context, uint64_t copy_budget) {
  const Stopwatch stopwatch;
  Geometry geometry = GeometryBaker(scene, context).bake(copy_budget);
  geometry.bake_seconds = stopwatch.seconds();
  return geometry;
}

Geometry bake_movable_geometry(const Scene& scene) {
  return GeometryBaker(scene, {}).bake_movable();
}

bool tag_primitives(Geometry& geometry, std::span<const Material> materials) {
  kernel::GeometryArrays<BulkArray>& arrays = geometry.arrays;
  std::vector<uint32_t> flags;
  std::vector<ShadingGroup> groups;
  for (const kernel::ShapeRecord& shape : arrays.shapes) {
    const bool deforms =
        !arrays.deformations.empty() && arrays.deformations[flags.size()].segments > 0;
    flags.push_back(flags_of_shape(materials[shape.material], shape) |
                    (deforms ? Traits::deforms : 0));
    groups.push_back(shading_group_of(materials[shape.material]));
  }
  if (flags == geometry.flags && groups == geometry.shading_groups) return false;
  geometry.flags = std::move(flags);
  geometry.shading_groups = std::move(groups);
  ++geometry.revision;

  for_each_index(arrays.primitives.size(), [&](size_t index) {
    Primitive& primitive = arrays.primitives[index];
    const PrimitiveTag tag = primitive.tag();
    if (tag.kind() == PrimitiveKind::instance) return;
    const ShadingGroup group = geometry.shading_groups[arrays.faces[tag.id()].shape];
    primitive = Primitive::make(PrimitiveTag::make(tag.kind(), tag.id(), group), primitive.a(),
                                primitive.b(), primitive.c(),
                                primitive.traits().with_flags(geometry.flags_of_face(tag.id())));
  });
  return true;
}

void move_objects(const Scene& scene, Geometry& geometry) {
  kernel::GeometryArrays<BulkArray>& arrays = geometry.arrays;
  arrays.nodes.resize(geometry.unmoving.value().nodes);
  arrays.primitives.resize(geometry.unmoving.value().primitives);
  arrays.instances.clear();
  geometry.placements.clear();
  ++geometry.revision;

  PrimitiveList tlas;
  const std::vector<bool> is_duplicate = find_duplicate_instances(scene);
  for (size_t i = 0; i < scene.instances.size(); ++i) {
    const Instance& instance = scene.instances[i];
    const bool is_seen = !is_duplicate[i] && is_well_conditioned(to_world(instance, geometry));
    geometry.placements.push_back(is_seen ? place_instance(instance, geometry, tlas)
                                          : Placement{kernel::no_index});
  }
  for (uint32_t i = 0; i < scene.spheres.size(); ++i) {
    place_sphere(scene.spheres[i], geometry.first_sphere_shape + i, geometry, tlas);
  }
  // The TLAS goes last because its size changes. Traversal starts at node 0, so its root is copied
  // there.
  const uint32_t root = append_bvh(build_bvh(tlas, scene.settings.build_effort), geometry);
  arrays.nodes[0] = arrays.nodes[root];
}

}  // namespace lambent::bake
