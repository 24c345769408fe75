#include "lambent/bake/lights.hpp"

#include <numeric>

#include "lambent/bake/distributions.hpp"

namespace lambent::bake {
namespace {

using kernel::AreaLight;

/// Widens a light's margins by what a ray loses on its way into an instance's space. A transform
/// that squashes along a slanted axis magnifies those errors many times.
void allow_for_instance(AreaLight& light, const kernel::InstanceRecord& instance, Vec3 reach) {
  const Vec3 growth = instance.to_world.magnitude(instance.to_object.magnitude(Vec3::all(1)));
  light.margin_per_distance *= dot(abs(light.triangle.normal), growth);
  light.margin += light.margin_per_distance * max_component(reach + abs(instance.translation));
}

class LightBaker {
 public:
  LightBaker(std::span<const Material> materials, const Geometry& geometry)
      : materials_(materials), geometry_(geometry) {
    arrays_.first_light.assign(geometry.arrays.shapes.size() + geometry.arrays.instances.size(),
                               kernel::no_index);
  }

  void add(const Mesh& mesh, const Transform& transform, Placement placement) {
    const bool instanced = placement.instance != kernel::no_index;
    const uint32_t object =
        instanced ? next_index(geometry_.arrays.shapes) + placement.instance : placement.shape;
    if (!begin_object(object, mesh.material, mesh.triangles.size())) return;

    // An instance keeps its mesh's winding in a mirror.
    const float side = instanced && transform.determinant() < 0 ? -1 : 1;
    const uint32_t first_face = geometry_.arrays.shapes[placement.shape].first_face;
    for (uint32_t face = first_face; face < first_face + mesh.triangles.size(); ++face) {
      const auto vertex = [&](int i) {
        const uint32_t index = geometry_.arrays.faces[face].vertices[i];
        return geometry_.origin(transform.point(to_double(mesh.positions[index])));
      };
      AreaLight light{kernel::PrimitiveKind::triangle, mesh.material, face};
      kernel::TriangleLight& triangle = light.triangle;
      triangle = {vertex(0), vertex(1) - vertex(0), vertex(2) - vertex(0)};
      if (kernel::has_area(triangle.edge_1, triangle.edge_2)) {
        triangle.normal = kernel::triangle_normal(triangle.edge_1, triangle.edge_2) * side;
        triangle.area = static_cast<float>(
            length(to_double(kernel::area_vector(triangle.edge_1, triangle.edge_2))) / 2);
        const Vec3 reach = max(abs(vertex(0)), max(abs(vertex(1)), abs(vertex(2))));
        light.margin =
            kernel::triangle_clearance(reach, triangle.normal, triangle.edge_1, triangle.edge_2);
        if (instanced) {
          allow_for_instance(light, geometry_.arrays.instances[placement.instance], reach);
        }
      }
      add(light, triangle.area);
    }
  }

  void add(const Sphere& sphere, uint32_t shape) {
    if (!begin_object(shape, sphere.material, 1)) return;
    AreaLight light{kernel::PrimitiveKind::sphere, sphere.material};
    light.sphere = {geometry_.origin(sphere.centre), sphere.radius};
    light.margin = kernel::sphere_margin(abs(light.sphere.centre) + Vec3::all(sphere.radius),
                                         Vec3::all(1), sphere.radius);
    add(light, 4 * pi * square(double{sphere.radius}));
  }

  Lights finish(const Environment& environment) && {
    const double total = std::accumulate(powers_.begin(), powers_.end(), 0.0);
    if (total > 0) {
      for (size_t i = 0; i < powers_.size(); ++i) {
        arrays_.area_lights[i].probability = static_cast<float>(powers_[i] / total);
      }
      arrays_.by_power = make_alias_table(powers_);
    }
    // How much of the environment's power reaches the picture is anyone's guess, so it takes half.
    if (environment.takes_shadow_rays) arrays_.environment_probability = total > 0 ? 0.5f : 1;
    return {std::move(arrays_), has_emitter_ ? kernel::feature::area_lights : 0};
  }

 private:
  bool begin_object(uint32_t object, uint32_t material, size_t face_count) {
    if (!materials_[material].emits()) return false;
    has_emitter_ = true;
    if (arrays_.area_lights.size() + face_count > light_limit) return false;
    arrays_.first_light[object] = next_index(arrays_.area_lights);
    return true;
  }

  void add(const AreaLight& light, double area) {
    const Material& material = materials_[light.material];
    const bool shines_both_ways =
        material.double_sided && light.kind == kernel::PrimitiveKind::triangle;
    arrays_.area_lights.push_back(light);
    powers_.push_back(area * luminance(material.emission.value) * (shines_both_ways ? 2 : 1));
  }

  std::span<const Material> materials_;
  const Geometry& geometry_;
  kernel::LightArrays<Array> arrays_;
  std::vector<double> powers_;
  bool has_emitter_ = false;
};

}  // namespace

Lights bake_lights(const Scene& scene, std::span<const Material> materials,
                   const Geometry& geometry, const Environment& environment) {
  LightBaker baker(materials, geometry);
  for (size_t i = 0; i < scene.instances.size(); ++i) {
    const Instance& instance = scene.instances[i];
    baker.add(scene.meshes[instance.mesh], instance.transform, geometry.placements[i]);
  }
  for (uint32_t i = 0; i < scene.spheres.size(); ++i) {
    baker.add(scene.spheres[i], geometry.first_sphere_shape + i);
  }
  return std::move(baker).finish(environment);
}

}  // namespace lambent::bake
