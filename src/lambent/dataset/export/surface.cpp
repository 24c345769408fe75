// Rejection sampling, driven by a Sobol sequence: one dimension picks a triangle or a sphere, two
// pick a place on it, and the fourth decides whether the point is kept.
#include "lambent/dataset/export/surface.hpp"

#include <algorithm>

#include "lambent/bake/tables/tables.hpp"
#include "lambent/device/cpu/host_scene.hpp"
#include "lambent/image/tone_map.hpp"
#include "lambent/kernel/integrator/vertex.hpp"
#include "lambent/kernel/sampling/mappings.hpp"
#include "lambent/scene/extent.hpp"

namespace lambent::dataset {
namespace {

constexpr uint64_t most_tries_per_sample = 128;
constexpr uint64_t most_tries_in_any_case = 1 << 20;

/// All that colour, opacity and the shading normal depend on.
constexpr kernel::Features sampled_features =
    kernel::feature::triangles | kernel::feature::textures | kernel::feature::surface_detail;

/// Picks indices in proportion to weights. Unlike the kernel's tables it is in double precision,
/// which millions of triangles need.
class WeightTable {
 public:
  struct Pick {
    size_t index;
    double rest;  ///< Where in the index's share the number fell: uniform in [0, 1) again.
  };

  void add(double weight) { sums_.push_back(total() + weight); }
  double total() const { return sums_.back(); }

  /// Requires a positive total. It never picks a weight of zero.
  Pick pick(double u) const {
    const double target = min(u * total(), std::nextafter(total(), 0.0));
    const size_t index = std::ranges::upper_bound(sums_, target) - sums_.begin() - 1;
    return {index, (target - sums_[index]) / (sums_[index + 1] - sums_[index])};
  }

 private:
  std::vector<double> sums_{0};
};

/// How a mesh's triangles are weighed, in its own space: by the area of their shadows along an
/// axis, or by their own.
///
/// Instances share these weights. If one is scaled evenly, a triangle's area in the world is a
/// multiple of its own. If not, it is at most the sum of the areas of its three shadows there, and
/// without shear at least 1 / sqrt(3) of that. Rejection takes away the excess.
enum class AreaMeasure : uint8_t { along_x, along_y, along_z, own };

std::array<Vec3d, 3> corners_of(const Mesh& mesh, const Triangle& triangle) {
  return {to_double(mesh.positions[triangle[0]]), to_double(mesh.positions[triangle[1]]),
          to_double(mesh.positions[triangle[2]])};
}

/// The normal, as long as the area is large.
Vec3d area_vector(const std::array<Vec3d, 3>& corners) {
  return cross(corners[1] - corners[0], corners[2] - corners[0]) / 2;
}

WeightTable weigh_triangles(const Mesh& mesh, AreaMeasure measure) {
  WeightTable table;
  for (const Triangle& triangle : mesh.triangles) {
    const std::array<Vec3d, 3> corners = corners_of(mesh, triangle);
    const Vec3d area = has_visible_area(corners) ? abs(area_vector(corners)) : Vec3d{};
    table.add(measure == AreaMeasure::own ? length(area) : area[static_cast<int>(measure)]);
  }
  return table;
}

Vec3d axis_lengths(const Transform& transform) {
  return {length(transform.x_axis), length(transform.y_axis), length(transform.z_axis)};
}

/// Whether no texture or vertex colour could make it visible.
bool is_invisible(const Material& material) {
  if (std::holds_alternative<Volume>(material.surface)) return true;
  const float peak = material.opacity.peak();
  return (material.alpha_mode == AlphaMode::blend && peak <= 0) ||
         (material.alpha_mode == AlphaMode::mask && peak < material.alpha_cutoff);
}

/// A point before its material has had a say.
struct SurfaceCandidate {
  Vec3d position;
  kernel::SurfacePoint point;  ///< Without its position, for which floats may not do.
  double chance = 1;           ///< Of being kept, if it is opaque.
};

/// The share of the unit square that `candidate_on_sphere` accepts.
constexpr double disk_share = pi / 4;

// Marsaglia 1972, "Choosing a Point from the Surface of a Sphere". It needs no sine, whose last bit
// differs between machines.
std::optional<SurfaceCandidate> candidate_on_sphere(const Sphere& sphere, Vec2 u) {
  const double a = 2.0 * u.x - 1;
  const double b = 2.0 * u.y - 1;
  const double squared = a * a + b * b;
  if (squared >= 1) return std::nullopt;
  const double spread = 2 * std::sqrt(1 - squared);
  const Vec3d outward{a * spread, 1 - 2 * squared, b * spread};
  const Vec3 normal = to_float(outward);
  return SurfaceCandidate{sphere.centre + outward * static_cast<double>(sphere.radius),
                          {.normal = normal,
                           .shading_normal = normal,
                           .tangent = {normal.z, 0, -normal.x},
                           .handedness = 1,
                           .attributes = kernel::sphere_attributes<sampled_features>(normal),
                           .material = sphere.material}};
}

Vec3d unit_or_zero(Vec3d v) { return length_squared(v) > 0 ? normalize(v) : Vec3d{}; }

SurfaceCandidate candidate_on_triangle(const Mesh& mesh, const Triangle& triangle,
                                       const Transform& transform, Vec2 u) {
  const Vec2 weights = kernel::sample_triangle(u);
  const auto interpolated = [&]<class T>(const std::vector<T>& values, T otherwise) {
    if (values.empty()) return otherwise;
    return kernel::interpolate(bake::host_view(values), 0, {triangle}, weights);
  };
  const auto blend = [&](const std::array<Vec3d, 3>& at) {
    return at[0] + (at[1] - at[0]) * double{weights.x} + (at[2] - at[0]) * double{weights.y};
  };
  const std::array<Vec3d, 3> corners = corners_of(mesh, triangle);
  const Transform for_normals = transform.for_normals();
  const Vec3d normal = unit_or_zero(for_normals.vector(area_vector(corners)));

  Vec3d shading_normal = normal;
  if (!mesh.normals.empty()) {
    const auto at = [&](int i) { return unit_or_zero(to_double(mesh.normals[triangle[i]])); };
    const Vec3d smooth = unit_or_zero(for_normals.vector(blend({at(0), at(1), at(2)})));
    // As in the kernel, the winding says which side is the front.
    const double agreement = dot(smooth, normal);
    if (std::abs(agreement) > 1e-6) shading_normal = agreement < 0 ? -smooth : smooth;
  }
  const Vec4 tangent = interpolated(mesh.tangents, Vec4{});
  return {transform.point(blend(corners)),
          {.normal = to_float(normal),
           .shading_normal = to_float(shading_normal),
           .tangent = to_float(unit_or_zero(transform.vector(to_double(tangent.xyz())))),
           .handedness = transform.determinant() < 0 ? -tangent.w : tangent.w,
           .attributes = {interpolated(mesh.uvs, Vec2{}), interpolated(mesh.second_uvs, Vec2{}),
                          interpolated(mesh.colors, Vec4{1, 1, 1, 1})},
           .material = mesh.material}};
}

/// One of the cloud's own points. It faces along the normal that the file gives it, if any.
std::optional<SurfaceCandidate> candidate_in_cloud(const Mesh& mesh, const Transform& transform,
                                                   double which, Vec2 u) {
  const size_t count = mesh.point_count();
  const size_t index = min(static_cast<size_t>(which * static_cast<double>(count)), count - 1);
  std::optional<SurfaceCandidate> candidate =
      candidate_on_sphere({.centre = transform.point(to_double(mesh.positions[index])),
                           .radius = 0,
                           .material = mesh.material},
                          u);
  if (!candidate) return std::nullopt;
  kernel::SurfacePoint& point = candidate->point;
  if (!mesh.colors.empty()) point.attributes.color = mesh.colors[index];
  const Vec3d normal = mesh.normals.empty()
                           ? Vec3d{}
                           : transform.for_normals().vector(to_double(mesh.normals[index]));
  if (length_squared(normal) > 0) point.normal = point.shading_normal = to_float(normalize(normal));
  return candidate;
}

/// Draws candidates from all shapes whose materials can be seen.
class SurfaceCandidates {
 public:
  SurfaceCandidates(const Scene& scene, std::span<const Material> materials)
      : scene_(scene), triangle_weights_(scene.meshes.size()) {
    for (const Sphere& sphere : scene.spheres) {
      const double area = 4.0 * pi * square(double{sphere.radius});
      weights_.add(is_invisible(materials[sphere.material]) ? 0 : area / disk_share);
    }
    for (const Instance& instance : scene.instances) {
      if (is_invisible(materials[scene.meshes[instance.mesh].material])) continue;
      if (const Mesh& mesh = scene.meshes[instance.mesh]; mesh.point_count() > 0) {
        // Its spheres overlap, and stand for a surface of about the area of their shadows.
        const double area = pi * square(placed_point_radius(mesh, instance.transform));
        measured_.push_back({&instance, AreaMeasure::own});
        weights_.add(area * static_cast<double>(mesh.point_count()));
        continue;
      }
      const Vec3d area_scales = axis_lengths(instance.transform.for_normals());
      if (instance.transform.scales_evenly()) {
        add({&instance, AreaMeasure::own}, area_scales.x);
        continue;
      }
      for (int axis = 0; axis < 3; ++axis) {
        add({&instance, static_cast<AreaMeasure>(axis)}, area_scales[axis]);
      }
    }
  }

  bool empty() const { return weights_.total() <= 0; }

  std::optional<SurfaceCandidate> draw(double which, Vec2 where) const {
    const auto [index, rest] = weights_.pick(which);
    if (index < scene_.spheres.size()) return candidate_on_sphere(scene_.spheres[index], where);

    const auto [instance, measure] = measured_[index - scene_.spheres.size()];
    const Mesh& mesh = scene_.meshes[instance->mesh];
    if (mesh.point_count() > 0) return candidate_in_cloud(mesh, instance->transform, rest, where);
    const WeightTable& table = *triangle_weights_[instance->mesh][static_cast<size_t>(measure)];
    const Triangle& triangle = mesh.triangles[table.pick(rest).index];
    SurfaceCandidate candidate = candidate_on_triangle(mesh, triangle, instance->transform, where);
    if (measure != AreaMeasure::own) {
      const Transform for_normals = instance->transform.for_normals();
      const Vec3d area = area_vector(corners_of(mesh, triangle));
      candidate.chance =
          length(for_normals.vector(area)) / dot(axis_lengths(for_normals), abs(area));
    }
    return candidate;
  }

 private:
  struct MeasuredInstance {
    const Instance* instance;
    AreaMeasure measure;
  };

  void add(MeasuredInstance measured, double area_scale) {
    const uint32_t mesh = measured.instance->mesh;
    std::optional<WeightTable>& table =
        triangle_weights_[mesh][static_cast<size_t>(measured.measure)];
    if (!table) table = weigh_triangles(scene_.meshes[mesh], measured.measure);
    measured_.push_back(measured);
    weights_.add(table->total() * area_scale);
  }

  const Scene& scene_;
  /// By mesh and by measure.
  std::vector<std::array<std::optional<WeightTable>, 4>> triangle_weights_;
  std::vector<MeasuredInstance> measured_;
  WeightTable weights_;  ///< Of the spheres, and then of `measured_`.
};

/// Empty if the candidate is rejected, which `u` decides.
std::optional<SurfaceSample> shade_candidate(const SurfaceCandidate& candidate,
                                             const kernel::Appearance& appearance, float u) {
  const kernel::SurfacePoint& point = candidate.point;
  const kernel::Material& material = appearance.materials[point.material];
  const auto read = appearance.reader<sampled_features>(point.attributes);
  if (!(u < candidate.chance * min(material.coverage(read), 1.0f))) return std::nullopt;
  const auto vertex = kernel::Vertex<sampled_features>::at(point, material, read, point.normal);
  return SurfaceSample{candidate.position, vertex.frame.z,
                       tone_tables().tone_mapped(material.color_at(read), ToneMap::srgb)};
}

}  // namespace

std::vector<SurfaceSample> sample_surface(const Scene& scene, uint32_t count, uint64_t seed) {
  const std::vector<Material> materials = bake::materials_in_effect(scene);
  const SurfaceCandidates candidates(scene, materials);
  if (candidates.empty()) return {};
  const bake::Materials baked = bake::bake_materials(materials);
  cpu::HostScene host;
  host.set(baked);

  using kernel::hash;
  using kernel::to_unit_float;
  const uint32_t key = hash(hash(static_cast<uint32_t>(seed >> 32)), static_cast<uint32_t>(seed));
  const uint64_t most_tries = max(most_tries_in_any_case, most_tries_per_sample * count);
  std::vector<SurfaceSample> samples;
  samples.reserve(count);
  for (uint64_t i = 0; i < most_tries && samples.size() < count; ++i) {
    const auto run = static_cast<uint32_t>(i >> kernel::sobol_digits);
    const kernel::Block bits =
        kernel::scrambled_sobol(bake::sobol_table(), static_cast<uint32_t>(i), hash(key, run));
    const std::optional<SurfaceCandidate> candidate =
        candidates.draw(bits[0] * 0x1p-32, {to_unit_float(bits[1]), to_unit_float(bits[2])});
    if (!candidate) continue;
    const std::optional<SurfaceSample> sample =
        shade_candidate(*candidate, host.view().appearance, to_unit_float(bits[3]));
    if (sample) samples.push_back(*sample);
  }
  if (samples.empty()) return {};
  for (size_t i = 0; samples.size() < count; ++i) samples.push_back(samples[i]);
  return samples;
}

}  // namespace lambent::dataset
