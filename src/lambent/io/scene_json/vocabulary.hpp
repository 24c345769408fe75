// Every word of the scene format, but for the settings and the editable properties, which
// scene/settings.hpp and scene/properties.hpp declare.
// Users keep these files, so words are added and never removed or given a new meaning. A test
// holds docs/scene.schema.json to these lists.
#pragma once

#include <array>
#include <string_view>

#include "lambent/base/portable.hpp"

namespace lambent::scene_json {

inline constexpr uint64_t newest_version = 1;

constexpr auto words(auto... word) { return std::array{std::string_view(word)...}; }

inline constexpr auto scene_keys =
    words("$schema", "description", "version", "camera", "environment", "materials", "shapes",
          "lights", "models", "render", "base", "edits");
/// A scene with a base has none of these.
inline constexpr auto content_keys = words("materials", "shapes", "lights", "models");
inline constexpr auto base_keys = words("file", "scene", "variant", "animation", "at");
inline constexpr auto edits_keys = words("materials", "objects", "lights");  // As PartKind.
inline constexpr auto part_edit_keys = words("index", "name");
inline constexpr auto camera_keys =
    words("name", "look_from", "look_at", "up", "fov", "aperture", "focus_distance", "aspect_ratio",
          "orthographic_height", "clip_near", "clip_far");
inline constexpr auto transform_keys = words("translate", "rotate", "scale", "matrix");
inline constexpr auto model_keys = words("file", "transform", "material");

enum class EnvironmentType : uint8_t { constant, gradient, map, studio, sky, none };
inline constexpr auto environment_types =
    words("constant", "gradient", "map", "studio", "sky", "none");

constexpr auto environment_keys(auto... own) {
  return words("type", own..., "rotation", "strength", "shadow_rays");
}
inline constexpr auto constant_keys = environment_keys("color");
inline constexpr auto gradient_keys = environment_keys("bottom", "top");
inline constexpr auto map_keys = environment_keys("file");
inline constexpr auto sky_keys = environment_keys("sun_elevation", "sun_azimuth", "haze", "ground");

enum class LightType : uint8_t { point, spot, directional, sun };
inline constexpr auto light_types = words("point", "spot", "directional", "sun");

constexpr auto light_keys(auto... own) { return words("type", own..., "strength", "name"); }
inline constexpr auto point_keys = light_keys("position", "intensity", "range");
inline constexpr auto spot_keys =
    light_keys("position", "intensity", "range", "direction", "inner_angle", "outer_angle");
inline constexpr auto directional_keys = light_keys("direction", "irradiance");
inline constexpr auto sun_keys = light_keys("direction", "irradiance", "diameter");

enum class MaterialType : uint8_t { diffuse, conductor, dielectric, emissive, pbr, unlit, volume };
inline constexpr auto material_types =
    words("diffuse", "conductor", "dielectric", "emissive", "pbr", "unlit", "volume");

constexpr auto material_keys(auto... own) {
  return words("type", own..., "emission", "strength", "double_sided", "opacity", "alpha_mode",
               "alpha_cutoff", "vertex_colors");
}
inline constexpr auto diffuse_keys = material_keys("color", "normal");
inline constexpr auto conductor_keys =
    material_keys("color", "roughness", "multiple_scattering", "normal");
inline constexpr auto dielectric_keys =
    material_keys("color", "roughness", "ior", "dispersion", "thin_walled", "interior",
                  "multiple_scattering", "normal");
inline constexpr auto emissive_keys = material_keys();
inline constexpr auto pbr_keys =
    material_keys("color", "metallic", "roughness", "ior", "dispersion", "specular",
                  "specular_color", "transmission", "thin_walled", "interior", "normal",
                  "clearcoat", "sheen", "anisotropy", "iridescence", "diffuse_transmission");
inline constexpr auto unlit_keys = material_keys("color");
inline constexpr auto volume_keys = words("type", "interior");
inline constexpr auto medium_keys = words("absorption", "scattering", "anisotropy");

inline constexpr auto clearcoat_keys = words("weight", "roughness", "normal");
inline constexpr auto sheen_keys = words("color", "roughness");
inline constexpr auto anisotropy_keys = words("strength", "rotation", "directions");
inline constexpr auto iridescence_keys = words("weight", "ior", "thickness");
inline constexpr auto diffuse_transmission_keys = words("weight", "color");

constexpr auto texture_keys(auto... own) {
  return words("file", own..., "wrap", "filter", "uv_scale", "uv_offset", "uv_set");
}
inline constexpr auto color_texture_keys = texture_keys("factor", "low");
inline constexpr auto number_texture_keys = texture_keys("factor", "low", "channel");
inline constexpr auto normal_map_keys = texture_keys("scale");
inline constexpr auto checker_keys = words("checker", "uv_scale", "uv_offset", "uv_set");

// Each in the order of the enumeration that it names.
inline constexpr auto wrap_names = words("repeat", "clamp", "mirror");
inline constexpr auto texture_filter_names = words("linear", "nearest");
inline constexpr auto channel_names = words("red", "green", "blue", "alpha");

enum class ShapeType : uint8_t { sphere, quad, box, mesh };
inline constexpr auto shape_types = words("sphere", "quad", "box", "mesh");

constexpr auto shape_keys(auto... own) { return words("type", own..., "name", "material"); }
inline constexpr auto sphere_keys = shape_keys("center", "radius");
inline constexpr auto quad_keys = shape_keys("corner", "edge_u", "edge_v", "transform");
inline constexpr auto box_keys = shape_keys("center", "size", "transform");
inline constexpr auto mesh_keys = shape_keys("positions", "triangles", "normals", "uvs",
                                             "second_uvs", "colors", "tangents", "transform");

}  // namespace lambent::scene_json
