#include "lambent/bake/lights.hpp"

#include <numeric>

#include "lambent/bake/balls.hpp"
#include "lambent/bake/distributions.hpp"
#include "lambent/bake/light_tree.hpp"
#include "lambent/bake/materials.hpp"
#include "lambent/bake/rounding_error.hpp"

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

/// Estimates a triangle's mean emitted luminance from 13 texture samples. A little is added, so
/// that a thin bright line which they all miss is still sampled.
double mean_luminance(const Textured<Rgb>& emission, const Mesh& mesh, const Triangle& triangle) {
  if (!emission.texture) return luminance(emission.value);
  const Texture& texture = *emission.texture;
  const std::vector<Vec2>& uvs = texture.uv_set == 0 ? mesh.uvs : mesh.second_uvs;
  if (uvs.empty()) return luminance(emission.peak());

  const TextureTexels source = texels_for(texture.bitmap, TextureRole::radiance);
  const kernel::HostTexture texels = host_texture(
      *source.image, {texture.wrap_u, texture.wrap_v, TextureFilter::nearest, source.is_srgb});
  constexpr int count = 13;
  Rgb sum{};
  for (int i = 0; i < count; ++i) {
    const Vec2 weights = kernel::sample_triangle(
        Vec2{0.5f + static_cast<float>(i), 0.5f + static_cast<float>(i * 8 % count)} *
        (1.0f / count));
    const Vec2 corner = uvs[triangle[0]];
    const Vec2 uv =
        corner + (uvs[triangle[1]] - corner) * weights.x + (uvs[triangle[2]] - corner) * weights.y;
    sum += texels.fetch(texture.transform(uv)).xyz();
  }
  return luminance(emission.low + (emission.value - emission.low) * sum / count) +
         0.002 * luminance(emission.peak());
}

/// The number of connected pieces, if triangles that share a vertex are listed near each other.
size_t count_connected_parts(const Mesh& mesh) {
  std::vector<bool> seen(mesh.positions.size());
  size_t count = 0;
  for (const Triangle& triangle : mesh.triangles) {
    if (!seen[triangle[0]] && !seen[triangle[1]] && !seen[triangle[2]]) ++count;
    for (const uint32_t vertex : triangle) seen[vertex] = true;
  }
  return count;
}

class LightBaker {
 public:
  LightBaker(std::span<const Material> materials, const Geometry& geometry)
      : materials_(materials), geometry_(geometry) {
    arrays_.first_light.assign(geometry.arrays.shapes.size() + geometry.arrays.instances.size(),
                               kernel::no_index);
  }

  void add(const Mesh& mesh, const Transform& transform, Placement placement) {
    if (placement.shape == kernel::no_index) return;
    const bool instanced = placement.instance != kernel::no_index;
    const uint32_t object =
        instanced ? next_index(geometry_.arrays.shapes) + placement.instance : placement.shape;
    // The points of a cloud are too many to sample, so only bounces find them.
    const size_t light_count = mesh.point_count() > 0 ? light_limit + 1 : mesh.triangles.size();
    if (!begin_object(object, mesh.material, light_count)) return;

    // An instance keeps its mesh's winding in a mirror.
    const float side = instanced && transform.determinant() < 0 ? -1 : 1;
    const uint32_t first_face = geometry_.arrays.shapes[placement.shape].first_face;
    const RoundingError rounding_error(mesh.positions, transform);
    for (uint32_t face = first_face; face < first_face + mesh.triangles.size(); ++face) {
      const auto vertex = [&](int i) {
        const uint32_t index = geometry_.arrays.faces[face].vertices[i];
        return geometry_.origin(transform.point(to_double(mesh.positions[index])));
      };
      AreaLight light{kernel::PrimitiveKind::triangle, mesh.material, face};
      kernel::TriangleLight& triangle = light.triangle;
      triangle = {vertex(0), vertex(1) - vertex(0), vertex(2) - vertex(0)};
      light.instance = placement.instance;
      light.is_twin = (geometry_.flags_of_face(face) & kernel::Traits::twin) != 0;
      if (kernel::has_area(triangle.edge_1, triangle.edge_2) &&
          geometry_.repeats[face].is_dropped == 0) {
        triangle.normal = kernel::triangle_normal(triangle.edge_1, triangle.edge_2) * side;
        triangle.area = static_cast<float>(
            length(to_double(kernel::area_vector(triangle.edge_1, triangle.edge_2))) / 2);
        const Vec3 reach = max(abs(vertex(0)), max(abs(vertex(1)), abs(vertex(2))));
        light.margin =
            kernel::triangle_clearance(reach, triangle.normal, triangle.edge_1, triangle.edge_2);
        const auto [a, b, c] = geometry_.arrays.faces[face].vertices;
        light.margin += rounding_error.across(
            triangle.normal, {mesh.positions[a], mesh.positions[b], mesh.positions[c]},
            {vertex(0), vertex(1), vertex(2)});
        if (instanced) {
          allow_for_instance(light, geometry_.arrays.instances[placement.instance], reach);
        }
      }
      const Material& material = materials_[mesh.material];
      const double intensity = triangle.area * mean_luminance(material.emission, mesh,
                                                              mesh.triangles[face - first_face]);
      const Bounds bounds{min(vertex(0), min(vertex(1), vertex(2))),
                          max(vertex(0), max(vertex(1), vertex(2)))};
      const bool shines_both_ways = material.double_sided && !light.is_twin;
      light.moves = moves(placement);
      add(bounds, {triangle.normal, shines_both_ways || light.moves ? pi : 0}, intensity,
          shines_both_ways ? 2 * pi : pi);
      if (light.moves) triangle = own_triangle(mesh, face);
      arrays_.area_lights.push_back(light);
    }
    lamps_ += count_connected_parts(mesh);
  }

  void add(const Sphere& sphere, uint32_t shape) {
    if (!begin_object(shape, sphere.material, 1)) return;
    AreaLight light{kernel::PrimitiveKind::sphere, sphere.material,
                    geometry_.arrays.shapes[shape].first_face};
    light.sphere = {geometry_.origin(sphere.centre), sphere.radius};
    light.margin = kernel::sphere_margin(abs(light.sphere.centre) + Vec3::all(sphere.radius),
                                         Vec3::all(1), sphere.radius);
    arrays_.area_lights.push_back(light);
    const Vec3 reach = Vec3::all(sphere.radius);
    add({light.sphere.centre - reach, light.sphere.centre + reach}, {},
        pi * square(double{sphere.radius}) * luminance(materials_[sphere.material].emission.peak()),
        4 * pi);
    ++lamps_;
  }

  /// Call after adding all area lights, which are numbered first.
  void add(const PointLight& point) {
    const kernel::PointLight light = bake_light(point, geometry_.origin);
    Cone cone;
    if (point.spot) cone = {light.axis, static_cast<float>(radians(point.spot->outer_angle))};
    arrays_.point_lights.push_back(light);
    add({light.position, light.position}, cone, luminance(point.intensity),
        4 * pi * square(std::sin(cone.angle / 2)));
    features_ |= kernel::feature::punctual_lights;
    ++lamps_;
  }

  void add(const DistantLight& light) {
    if (is_black(light.irradiance)) return;
    arrays_.distant_lights.push_back(bake_light(light));
    features_ |= kernel::feature::punctual_lights;
  }

  Lights finish(const Environment& environment, LightPicking picking) && {
    if (environment.sun) {
      arrays_.environment_sun = next_index(arrays_.distant_lights);
      add(*environment.sun);
    }
    const double total = std::accumulate(powers_.begin(), powers_.end(), 0.0);
    if (total > 0) {
      const size_t area_count = arrays_.area_lights.size();
      for (size_t i = 0; i < powers_.size(); ++i) {
        (i < area_count ? arrays_.area_lights[i].probability
                        : arrays_.point_lights[i - area_count].probability) =
            static_cast<float>(powers_[i] / total);
      }
      arrays_.by_power = make_alias_table(powers_);
      arrays_.picks_by_tree = picking == LightPicking::tree ||
                              (picking == LightPicking::automatic && has_many_lights(total));
      if (arrays_.picks_by_tree) features_ |= kernel::feature::light_tree;
      if (picking != LightPicking::power) {
        LightTree tree = build_light_tree(std::move(light_bounds_), powers_.size());
        arrays_.groups = tree.groups();
        arrays_.tree = std::move(tree.nodes);
        arrays_.trails = std::move(tree.trails);
      }
    }
    // Infinite lights get half of the samples, since how much of them is occluded is unknown.
    set_infinite_light_probabilities(environment, total > 0 ? 0.5f : 1);
    arrays_.photon_sources = {{total > 0 ? 1.0f : 0, environment.mean_luminance > 0 ? 1.0f : 0,
                               arrays_.distant_lights.empty() ? 0 : 1.0f}};
    const bool has_light = arrays_.photon_sources.normalize() > 0;
    return {std::move(arrays_), features_, has_light};
  }

 private:
  bool moves(Placement placement) const {
    const kernel::GeometryArrays<BulkArray>& arrays = geometry_.arrays;
    return placement.instance != kernel::no_index && !arrays.instance_motions.empty() &&
           (arrays.instance_motions[placement.instance].segments > 0 ||
            arrays.deformations[placement.shape].segments > 0);
  }

  kernel::TriangleLight own_triangle(const Mesh& mesh, uint32_t face) const {
    const auto [a, b, c] = geometry_.arrays.faces[face].vertices;
    return {mesh.positions[a], mesh.positions[b] - mesh.positions[a],
            mesh.positions[c] - mesh.positions[a]};
  }

  bool begin_object(uint32_t object, uint32_t material, size_t face_count) {
    if (!materials_[material].emits()) return false;
    features_ |= kernel::feature::area_lights;
    if (arrays_.area_lights.size() + face_count > light_limit) return false;
    arrays_.first_light[object] = next_index(arrays_.area_lights);
    return true;
  }

  /// Sampling by power ignores which triangles of a curved lamp face the shading point, so many
  /// triangles call for the tree too, unless a few have most of the power.
  bool has_many_lights(double total_power) const {
    const double squares = std::inner_product(powers_.begin(), powers_.end(), powers_.begin(), 0.0);
    const double lights_that_matter = std::round(square(total_power) / squares);
    return lamps_ > most_lamps_without_tree || lights_that_matter > most_lamps_without_tree;
  }

  /// The light's power is its greatest intensity times `solid_angle`.
  void add(const Bounds& bounds, Cone cone, double intensity, double solid_angle) {
    const double power = intensity * solid_angle;
    if (power > 0)
      light_bounds_.push_back({bounds, cone, static_cast<float>(intensity), next_index(powers_)});
    powers_.push_back(power);
  }

  /// Divides `share` among the environment and the distant lights: half uniformly and half by
  /// irradiance, because the brightest may be occluded.
  void set_infinite_light_probabilities(const Environment& environment, float share) {
    const double sky = environment.uses_nee ? pi * environment.mean_luminance : 0;
    const size_t count = arrays_.distant_lights.size() + (environment.uses_nee ? 1 : 0);
    if (count == 0) return;
    double total = sky;
    for (const auto& light : arrays_.distant_lights) total += luminance(light.irradiance);
    const auto probability = [&](double irradiance) {
      return static_cast<float>(share * (1 / static_cast<double>(count) + irradiance / total) / 2);
    };
    arrays_.infinite_probability = share;
    if (environment.uses_nee) arrays_.environment_probability = probability(sky);
    for (auto& light : arrays_.distant_lights)
      light.probability = probability(luminance(light.irradiance));
  }

  std::span<const Material> materials_;
  const Geometry& geometry_;
  kernel::LightArrays<Array> arrays_;
  std::vector<double> powers_;
  std::vector<LightBounds> light_bounds_;
  size_t lamps_ = 0;
  kernel::Features features_ = 0;
};

}  // namespace

kernel::PointLight bake_light(const PointLight& point, WorldOrigin origin) {
  kernel::PointLight light{origin(point.position), 1, point.intensity};
  light.range = point.range.value_or(infinity);
  if (point.spot) {
    const double inner = std::cos(radians(point.spot->inner_angle));
    const double outer = std::cos(radians(point.spot->outer_angle));
    light.axis = to_float(normalize(point.spot->direction));
    light.falloff_scale = static_cast<float>(1 / max(inner - outer, 1e-6));
    light.falloff_offset = static_cast<float>(-outer * light.falloff_scale);
  }
  return light;
}

kernel::DistantLight bake_light(const DistantLight& light) {
  // A disc too narrow for floats to resolve becomes a delta light.
  const double height =
      light.diameter < 0.01f ? 0 : 2 * square(std::sin(radians(light.diameter) / 4));
  return {to_float(-normalize(light.direction)), static_cast<float>(height), light.irradiance, 1};
}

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
  for (const PointLight& light : scene.point_lights) baker.add(light);
  for (const DistantLight& light : scene.distant_lights) baker.add(light);
  Lights lights = std::move(baker).finish(environment, scene.settings.light_picking);
  kernel::LightArrays<Array>& arrays = lights.arrays;
  arrays.casters = balls_around_casters(scene, materials, geometry.origin);
  const WorldBounds detail = bounds_of_detail(scene);
  lights.detail = {geometry.origin(detail.low), geometry.origin(detail.high)};
  const WorldBounds around{detail.low - detail.size() / 2.0, detail.high + detail.size() / 2.0};
  arrays.photon_targets = {ball_around(geometry.bounds, geometry.origin),
                           ball_around(around, geometry.origin)};
  std::ranges::copy(arrays.casters, std::back_inserter(arrays.photon_targets));
  return lights;
}

}  // namespace lambent::bake
