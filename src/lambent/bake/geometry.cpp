#include "lambent/bake/geometry.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "lambent/bake/tree/wide_tree.hpp"
#include "lambent/base/names.hpp"
#include "lambent/kernel/geometry/triangle.hpp"

namespace lambent::bake {
namespace {

using kernel::Primitive;
using kernel::PrimitiveKind;
using kernel::PrimitiveTag;
namespace feature = kernel::feature;

WorldOrigin choose_origin(const WorldBounds& bounds) {
  // A scene around the origin stays, so that its coordinates are not rounded again for nothing.
  if (bounds.empty() || max_component(abs(bounds.centre())) <= 2 * max_component(bounds.size())) {
    return {};
  }
  return {bounds.centre()};
}

double largest_scale(const Transform& m) {
  return max(length(m.x_axis), max(length(m.y_axis), length(m.z_axis)));
}

/// Returns where the values begin, or none if there are none.
template <class T>
uint32_t append(Array<T>& array, const std::vector<T>& values) {
  const uint32_t first = values.empty() ? kernel::no_index : next_index(array);
  array.insert(array.end(), values.begin(), values.end());
  return first;
}

uint32_t tag_flags(const Material& material, const kernel::ShapeRecord& shape) {
  if (std::holds_alternative<Volume>(material.surface)) return PrimitiveTag::bounds_volume;
  const bool has_vertex_alpha = material.alpha_mode != AlphaMode::opaque &&
                                material.vertex_colors && shape.colors != kernel::no_index;
  return (material.double_sided ? 0 : PrimitiveTag::single_sided) |
         (material.has_alpha() || has_vertex_alpha ? PrimitiveTag::has_alpha : 0);
}

/// Whether rays can be taken into the mesh's space without losing most of their digits.
bool is_well_conditioned(const Transform& transform) {
  const double scale = largest_scale(transform);
  return scale > 1e-9 && scale < 1e9 &&
         std::abs(transform.determinant()) > 1e-9 * scale * scale * scale;
}

/// For each mesh, whether it gets a tree of its own. The cheapest to copy are copied.
std::vector<bool> choose_instanced_meshes(const Scene& scene, uint64_t copy_budget) {
  std::vector<uint64_t> uses(scene.meshes.size());
  for (const Instance& instance : scene.instances) ++uses[instance.mesh];
  const auto copied_triangles = [&](size_t mesh) {
    return (max<uint64_t>(uses[mesh], 1) - 1) * scene.meshes[mesh].triangles.size();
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

kernel::Matrix3 linear_part(const Transform& m) {
  const auto row = [&](int i) { return to_float({m.x_axis[i], m.y_axis[i], m.z_axis[i]}); };
  return {row(0), row(1), row(2)};
}

Bounds widened(const Bounds& bounds, float relative_error) {
  const Vec3 error = max(abs(bounds.low), abs(bounds.high)) * relative_error;
  return {bounds.low - error, bounds.high + error};
}

void check_within_limit(const Bounds& bounds, const std::string& name) {
  if (bounds.empty()) return;
  if (!(max_component(max(abs(bounds.low), abs(bounds.high))) <= coordinate_limit)) {
    throw InputError(fmt::format("the shape {} reaches further than {:g} from the scene's middle",
                                 in_quotes(name), coordinate_limit));
  }
}

class GeometryBaker {
 public:
  explicit GeometryBaker(const Scene& scene) : scene_(scene), prototypes_(scene.meshes.size()) {
    baked_.origin = choose_origin(scene.bounds());
  }

  Geometry bake(uint64_t copy_budget) && {
    const std::vector<bool> instanced = choose_instanced_meshes(scene_, copy_budget);
    for (const Instance& instance : scene_.instances) {
      Transform to_world = instance.transform;
      to_world.origin = to_world.origin - baked_.origin.position;
      baked_.placements.push_back(
          instanced[instance.mesh] && is_well_conditioned(to_world)
              ? add_instance(instance, to_world)
              : Placement{add_mesh(scene_.meshes[instance.mesh], to_world, trees_[0]).shape});
    }
    baked_.first_sphere_shape = next_index(arrays().shapes);
    for (const Sphere& sphere : scene_.spheres) add_sphere(sphere);
    build_trees();
    return std::move(baked_);
  }

 private:
  struct AddedMesh {
    uint32_t shape;
    Bounds bounds;
  };

  /// A mesh in its own space, with its own tree.
  struct Prototype {
    AddedMesh mesh;
    uint32_t tree;
  };

  kernel::GeometryArrays<Array>& arrays() { return baked_.arrays; }

  uint32_t add_shape(uint32_t material, size_t face_count) {
    if (arrays().faces.size() + face_count > PrimitiveTag::id_limit) {
      throw InputError(fmt::format("the scene has more than {} triangles, not counting instances",
                                   PrimitiveTag::id_limit));
    }
    arrays().shapes.push_back({material, next_index(arrays().faces)});
    return next_index(arrays().shapes) - 1;
  }

  void add_attributes(const Mesh& mesh, const Transform& transform, kernel::ShapeRecord& shape) {
    if (!mesh.normals.empty()) {
      shape.normals = next_index(arrays().normals);
      // One factor for the whole mesh, so that normals blend as they would in an instance.
      const Transform turn = transform.for_normals();
      const double scale = largest_scale(turn);
      for (const Vec3 normal : mesh.normals) {
        const Vec3 turned = to_float(turn.vector(normalize(to_double(normal))) / scale);
        arrays().normals.push_back(is_finite(turned) ? turned : Vec3{});
      }
    }
    shape.uvs = append(arrays().uvs, mesh.uvs);
    shape.second_uvs = append(arrays().uvs, mesh.second_uvs);
    shape.colors = append(arrays().colors, mesh.colors);
    shape.tangents = append(arrays().tangents, mesh.tangents);
    const float mirror = transform.determinant() < 0 ? -1 : 1;
    const double stretch = largest_scale(transform);
    for (Vec4& tangent : std::span(arrays().tangents).last(mesh.tangents.size())) {
      const Vec3 turned = to_float(transform.vector(to_double(tangent.xyz())) / stretch);
      tangent = {turned.x, turned.y, turned.z, tangent.w * mirror};
    }
    if (!mesh.second_uvs.empty() || !mesh.colors.empty())
      baked_.features |= feature::surface_detail;
  }

  AddedMesh add_mesh(const Mesh& mesh, const Transform& transform, TreeBuilder& tree) {
    AddedMesh added{add_shape(mesh.material, mesh.triangles.size()), {}};
    add_attributes(mesh, transform, arrays().shapes.back());
    std::vector<Vec3> positions(mesh.positions.size());
    std::ranges::transform(mesh.positions, positions.begin(),
                           [&](Vec3 point) { return to_float(transform.point(to_double(point))); });

    const bool mirrored = transform.determinant() < 0;
    for (Triangle vertices : mesh.triangles) {
      if (mirrored) std::swap(vertices[1], vertices[2]);
      const auto tag = PrimitiveTag::make(PrimitiveKind::triangle, next_index(arrays().faces));
      arrays().faces.push_back({vertices, added.shape});
      const Vec3 a = positions[vertices[0]];
      const Vec3 b = positions[vertices[1]];
      const Vec3 c = positions[vertices[2]];
      const Bounds bounds{min(a, min(b, c)), max(a, max(b, c))};
      added.bounds.extend(bounds);
      if (kernel::has_area(b - a, c - a)) tree.add(Primitive::make(tag, a, b, c), bounds);
    }
    check_within_limit(added.bounds, mesh.name);
    baked_.features |= feature::triangles;
    return added;
  }

  Placement add_instance(const Instance& instance, const Transform& to_world) {
    std::optional<Prototype>& prototype = prototypes_[instance.mesh];
    if (!prototype) {
      const uint32_t tree = next_index(trees_);
      prototype = {add_mesh(scene_.meshes[instance.mesh], {}, trees_.emplace_back()), tree};
    }
    const uint32_t index = next_index(arrays().instances);
    // `root` is the tree's number until the trees are laid out.
    arrays().instances.push_back({linear_part(to_world.inverse()), to_float(to_world.origin),
                                  prototype->tree, linear_part(to_world)});

    // Rays meet the mesh in its own space, a few rounding errors from where it is in the world.
    const Bounds local = widened(prototype->mesh.bounds, 32 * unit_roundoff);
    const WorldBounds world = to_world.bounds({to_double(local.low), to_double(local.high)});
    const Bounds bounds = widened({to_float(world.low), to_float(world.high)}, 8 * unit_roundoff);
    check_within_limit(bounds, instance.name);
    trees_[0].add(Primitive::make(PrimitiveTag::make(PrimitiveKind::instance, index)), bounds);
    baked_.features |= feature::instances;
    return {prototype->mesh.shape, index};
  }

  void add_sphere(const Sphere& sphere) {
    const uint32_t shape = add_shape(sphere.material, 1);
    const auto tag = PrimitiveTag::make(PrimitiveKind::sphere, next_index(arrays().faces));
    arrays().faces.push_back({{}, shape});
    const Vec3 centre = baked_.origin(sphere.centre);
    const Vec3 reach = Vec3::all(sphere.radius);
    const Bounds bounds = widened({centre - reach, centre + reach}, 8 * unit_roundoff);
    check_within_limit(bounds, sphere.name);
    trees_[0].add(Primitive::make(tag, centre, reach), bounds);
    baked_.features |= feature::spheres;
  }

  void build_trees() {
    std::vector<WideTree> trees(trees_.size());
    tbb::parallel_for(size_t{0}, trees.size(),
                      [&](size_t i) { trees[i] = std::exchange(trees_[i], {}).build(); });
    arrays().nodes = std::move(trees[0].nodes);
    arrays().primitives = std::move(trees[0].primitives);

    std::vector<uint32_t> roots(trees.size());
    for (size_t i = 1; i < trees.size(); ++i) {
      const WideTree tree = std::move(trees[i]);
      roots[i] = next_index(arrays().nodes);
      for (kernel::WideNode node : tree.nodes) {
        node.first_child += roots[i];
        node.first_primitive += next_index(arrays().primitives);
        arrays().nodes.push_back(node);
      }
      arrays().primitives.insert(arrays().primitives.end(), tree.primitives.begin(),
                                 tree.primitives.end());
    }
    for (kernel::InstanceRecord& instance : arrays().instances)
      instance.root = roots[instance.root];
  }

  const Scene& scene_;
  Geometry baked_;
  std::vector<std::optional<Prototype>> prototypes_;
  std::vector<TreeBuilder> trees_{1};  ///< The world's first.
};

}  // namespace

Geometry bake_geometry(const Scene& scene, uint64_t copy_budget) {
  return GeometryBaker(scene).bake(copy_budget);
}

bool tag_primitives(Geometry& geometry, std::span<const Material> materials) {
  kernel::GeometryArrays<Array>& arrays = geometry.arrays;
  bool changed = false;
  for (Primitive& primitive : arrays.primitives) {
    const PrimitiveTag old = primitive.tag();
    if (old.kind() == PrimitiveKind::instance) continue;
    const kernel::ShapeRecord& shape = arrays.shapes[arrays.faces[old.id()].shape];
    const auto tag =
        PrimitiveTag::make(old.kind(), old.id(), tag_flags(materials[shape.material], shape));
    changed |= tag.bits != old.bits;
    for (kernel::PrimitiveRow& row : primitive.rows) row.tag = tag;
  }
  return changed;
}

}  // namespace lambent::bake
