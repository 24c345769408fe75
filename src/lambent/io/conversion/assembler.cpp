#include "lambent/io/conversion/assembler.hpp"

#include <oneapi/tbb/parallel_for.h>

#include "lambent/geometry/mesh_editing.hpp"
#include "lambent/geometry/tangents.hpp"
#include "lambent/scene/orientation.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent::conversion {
namespace {

bool is_boundary(const Material& material) {
  return std::holds_alternative<Volume>(material.surface);
}

bool has_texture(const Material& material) {
  const bool is_rough_in_places = std::visit(
      []<class Kind>(const Kind& surface) {
        if constexpr (requires { surface.roughness; }) return surface.roughness.texture.has_value();
        return false;
      },
      material.surface);
  return is_rough_in_places || material.color.texture || material.emission.texture ||
         material.opacity.texture || material.normal;
}

void fill(Material& material, const Medium& medium, Source& source) {
  auto* layered = std::get_if<MetallicRoughness>(&material.surface);
  if (layered != nullptr && layered->transmission.peak() == 0) layered->thin_walled = false;
  if (material.solid_ior()) material.interior = medium;
  const bool is_sheet = std::holds_alternative<Dielectric>(material.surface) ||
                        (layered != nullptr && layered->thin_walled);
  if (material.has_alpha() || (is_sheet && !material.solid_ior()))
    source.warn("a medium behind a thin sheet or a mask is ignored");
}

/// Both renderers take the bitangent from the normal and the tangent in their world, whichever way
/// v runs.
void add_tangents(Mesh& mesh, bool is_mirrored) {
  generate_tangents(mesh, 0);
  for (Vec4& tangent : mesh.tangents) tangent.w = is_mirrored ? -1 : 1;
}

/// Within a hundredth of its size.
bool holds(const WorldBounds& outer, const WorldBounds& inner) {
  const Vec3d slack = inner.size() * 0.01;
  return inner.empty() || (outer.contains(inner.low + slack) && outer.contains(inner.high - slack));
}

/// Of a point from (0, 0) to (1, 1) in an EnvironmentMap.
Vec3d direction_in_map(double u, double v) {
  const double longitude = 2 * std::numbers::pi * (u - 0.5);
  const double polar = std::numbers::pi * v;
  return {std::sin(polar) * std::sin(longitude), std::cos(polar),
          -std::sin(polar) * std::cos(longitude)};
}

Vec3d checked_direction(Vec3d direction) {
  const Vec3d unit = direction_of(direction);
  if (unit == Vec3d{}) throw InputError("the light has no direction");
  return unit;
}

}  // namespace

Shape::Extent Shape::extent() const {
  if (!geometry)
    return {4 * std::numbers::pi * std::pow(std::abs(transform.determinant()), 2.0 / 3),
            transform.origin};
  const Transform to_world = transform * geometry->transform;
  Extent sum;
  for (const Mesh& mesh : geometry->meshes) {
    for (const Triangle& corners : mesh.triangles) {
      const auto corner = [&](size_t i) {
        return to_world.point(to_double(mesh.positions[corners[i]]));
      };
      const Vec3d normal = cross(corner(1) - corner(0), corner(2) - corner(0)) / 2.0;
      sum.area += length(normal);
      sum.centroid += (corner(0) + corner(1) + corner(2)) * (length(normal) / 3);
      sum.facing += normal;
    }
  }
  if (sum.area == 0) return {};
  const double sign = is_reversed == (to_world.determinant() < 0) ? 1 : -1;
  return {sum.area, sum.centroid / sum.area, sum.facing * (sign / sum.area)};
}

Assembler::Assembler(Source& source, const Settings& settings)
    : source_(source),
      to_scene_(upright_transform(source.options().model_up.value_or(UpAxis::y))),
      scene_{.settings = settings} {
  // Neither renderer has a tone curve.
  scene_.settings.display.tone_map = ToneMap::srgb;
}

void Assembler::set_camera(const Transform& frame, Camera lens) {
  if (frame.determinant() > 0) to_scene_ = Transform::scaling({-1, 1, 1}) * to_scene_;
  const Transform placed = to_scene_ * frame;
  lens.look_from = placed.origin;
  lens.look_at = placed.origin + direction_of(placed.z_axis) * lens.focus_distance.value_or(1);
  lens.up = direction_of(placed.y_axis);
  scene_.set_camera(lens);
  validate_view(scene_);
}

uint32_t Assembler::material_for(const Appearance& appearance) {
  return remembered(materials_, appearance, [&] {
    limits::converted_materials.check(scene_.materials.size() + 1);
    Material material = *appearance.surface;
    if (appearance.emitter && is_boundary(material)) {
      source_.warn("an emitter without a surface is drawn as a black one");
      material = {.name = material.name, .color = {Rgb{}}};
    }
    if (appearance.emitter) {
      material.emission = appearance.emitter->radiance;
      material.double_sided = appearance.emitter->is_two_sided;
      if (std::exchange(material.alpha_mode, AlphaMode::opaque) != AlphaMode::opaque)
        source_.warn("the mask of an emitter is ignored");
    }
    if (appearance.opacity && !is_boundary(material)) {
      material.opacity = *appearance.opacity;
      material.alpha_mode = AlphaMode::blend;
    }
    if (const Medium* medium = std::get_if<Medium>(appearance.inside.get()))
      fill(material, *medium, source_);
    scene_.materials.push_back(std::move(material));
    return static_cast<uint32_t>(scene_.materials.size() - 1);
  });
}

const Assembler::Meshes& Assembler::meshes_for(const std::shared_ptr<const Geometry>& geometry,
                                               uint32_t material, bool is_reversed,
                                               bool is_mirrored) {
  const Material& look = scene_.materials[material];
  return remembered(meshes_, {geometry, material, is_reversed, is_mirrored && look.normal}, [&] {
    Meshes added{static_cast<uint32_t>(scene_.meshes.size()),
                 static_cast<uint32_t>(geometry->meshes.size())};
    for (const Mesh& original : geometry->meshes) {
      size_.add({.triangles = original.triangles.size(),
                 .vertices = original.positions.size(),
                 .meshes = 1});
      Mesh& mesh = scene_.meshes.emplace_back(original);
      mesh.material = material;
      if (!look.vertex_colors) mesh.colors.clear();
      if (is_reversed) reverse(mesh);
      if (look.normal) add_tangents(mesh, is_mirrored);
      if (mesh.uvs.empty() && has_texture(look))
        source_.warn("a textured mesh without coordinates takes one texel");
      const Bounds bounds = mesh.bounds();
      added.bounds.extend({to_double(bounds.low), to_double(bounds.high)});
    }
    return added;
  });
}

WorldBounds Assembler::place(const Shape& shape, const Appearance& appearance, bool is_reversed,
                             const Transform& transform) {
  const uint32_t material = material_for(appearance);
  const std::string name = shortened_name(shape.name);
  if (!shape.geometry && !is_reversed && transform.scales_evenly() &&
      !has_texture(scene_.materials[material])) {
    size_.add({.instances = 1});
    return scene_.spheres
        .emplace_back(
            Sphere{name, transform.origin, static_cast<float>(transform.largest_scale()), material})
        .bounds();
  }
  if (!shape.geometry) {
    source_.warn("a sphere that is textured, stretched or inside out is drawn as triangles");
    if (!tessellated_sphere_)
      tessellated_sphere_ = std::make_shared<Geometry>(Geometry{{make_sphere()}});
  }
  const auto& geometry = shape.geometry ? shape.geometry : tessellated_sphere_;
  const Meshes& meshes = meshes_for(geometry, material, is_reversed,
                                    transform.determinant() * to_scene_.determinant() < 0);
  size_.add({.instances = max(meshes.count, 1U)});
  const Transform to_world = transform * geometry->transform;
  for (uint32_t i = 0; i < meshes.count; ++i)
    scene_.instances.push_back({name, meshes.first + i, to_world});
  return to_world.bounds(meshes.bounds);
}

/// It gives the same flux from one point, since only lights of no size can hide from every ray.
void Assembler::add_hidden_lamp(const Shape& shape) {
  source_.warn("an area light that cannot be seen is replaced by a point or spot light");
  const Emitter& emitter = *shape.appearance.emitter;
  const auto [area, centroid, facing] = shape.extent();
  const bool is_flat = !emitter.is_two_sided && length(facing) > 0.5;
  // A spot of 90 degrees fades with the square of the cosine, and so fills 2 pi / 3 steradians.
  const double intensity = area * (is_flat ? 1.5 : emitter.is_two_sided ? 0.5 : 0.25);
  add(PointLight{shortened_name(shape.name), centroid,
                 scaled_amount(emitter.radiance.value, intensity),
                 is_flat ? std::optional(Spot{facing, 0, 90}) : std::nullopt});
}

void Assembler::add(Shape shape, const Transform& placement) {
  shape.transform = placement * shape.transform;
  const Transform transform = to_scene_ * shape.transform;
  if (!is_finite(transform)) throw InputError("the transform is not finite");
  Appearance& appearance = shape.appearance;
  if (appearance.emitter && appearance.opacity && appearance.opacity->peak() == 0)
    return add_hidden_lamp(shape);
  // A solid has its medium behind its faces, and what is around it follows from where it is.
  if (is_boundary(*appearance.surface) && !appearance.inside && shape.outside &&
      shape.outside != around_camera_) {
    appearance.inside = shape.outside;
    shape.is_reversed = !shape.is_reversed;
  }
  const GridVolume* grid = add_grid(appearance.inside);
  const size_t instance_count = scene_.instances.size();
  const size_t sphere_count = scene_.spheres.size();
  const WorldBounds bounds = place(shape, appearance, shape.is_reversed, transform);
  if (grid != nullptr && !holds(bounds, grid->bounds()))
    source_.warn("a medium on a grid is not cut off at the shape that holds it");

  const Material& material = scene_.materials[material_for(appearance)];
  if (grid != nullptr && is_boundary(material)) {
    // A grid needs no boundary.
    scene_.instances.resize(instance_count);
    scene_.spheres.resize(sphere_count);
  } else if (!material.double_sided && !material.solid_ior() &&
             scene_.instances.size() > instance_count) {
    // A camera would see through the back of a single-sided lamp, so that gets a face of its own.
    place(shape, {.surface = appearance.surface, .opacity = appearance.opacity}, !shape.is_reversed,
          transform);
  }
}

const GridVolume* Assembler::add_grid(const std::shared_ptr<const Filling>& filling) {
  const GridVolume* grid = std::get_if<GridVolume>(filling.get());
  if (grid == nullptr) return nullptr;
  const size_t index = remembered(grids_, filling, [&] {
    limits::volumes.check(scene_.volumes.size() + 1);
    scene_.volumes.emplace_back(*grid).transform = to_scene_ * grid->transform;
    return scene_.volumes.size() - 1;
  });
  return &scene_.volumes[index];
}

void Assembler::fill_world(const std::shared_ptr<const Filling>& filling) {
  around_camera_ = filling;
  add_grid(filling);
}

void Assembler::add(PointLight light) {
  size_.add({.lights = 1});
  light.position = to_scene_.point(light.position);
  if (light.spot)
    light.spot->direction = checked_direction(to_scene_.vector(light.spot->direction));
  scene_.point_lights.push_back(std::move(light));
}

void Assembler::add(DistantLight light) {
  size_.add({.lights = 1});
  light.direction = checked_direction(to_scene_.vector(light.direction));
  scene_.distant_lights.push_back(std::move(light));
}

bool Assembler::takes_environment_map(const Entity& light) {
  if (environment_map_) source_.replace(light, "is ignored, as it is a second environment map");
  return !environment_map_;
}

void Assembler::add_environment(const std::function<Rgb(Vec3d)>& radiance,
                                const Transform& to_world, uint32_t width) {
  const Transform to_light = checked_inverse(to_scene_ * to_world);
  const uint32_t height = clamp(width / 2, 256U, 4096U);
  Image& map = environment_map_.emplace(Size{2 * height, height});
  tbb::parallel_for(0U, height, [&](uint32_t y) {
    for (uint32_t x = 0; x < map.width(); ++x) {
      const Vec3d direction = direction_in_map((x + 0.5) / map.width(), (y + 0.5) / height);
      map.at(x, y) =
          min(radiance(direction_of(to_light.vector(direction))), Rgb::all(largest_amount));
    }
  });
}

void Assembler::add_fog(const Medium& fog) {
  source_.warn("the medium around the camera ends at twice the scene's radius");
  WorldBounds bounds = scene_.bounds();
  bounds.extend(scene_.cameras[0].look_from);
  for (const PointLight& light : scene_.point_lights) bounds.extend(light.position);
  scene_.spheres.push_back({"fog", bounds.centre(),
                            static_cast<float>(max(length(bounds.size()), 1e-3)),
                            static_cast<uint32_t>(scene_.materials.size())});
  scene_.materials.push_back(
      {.name = "fog", .surface = Volume{}, .color = {Rgb::all(1)}, .interior = fog});
}

Scene Assembler::finish() && {
  source_.place = {&source_.main_file()};
  if (const Medium* fog = std::get_if<Medium>(around_camera_.get())) add_fog(*fog);
  const Rgb constant = min(constant_environment_, Rgb::all(largest_amount));
  scene_.environment = {Gradient{constant, constant}};
  if (environment_map_) {
    for (Rgb& texel : environment_map_->pixels()) texel += constant;
    scene_.environment = {
        EnvironmentMap{std::make_shared<const Image>(std::move(*environment_map_))}};
  }
  validate_shapes(scene_);
  validate_lights(scene_);
  return std::move(scene_);
}

}  // namespace lambent::conversion
