// The keys and names of the scene format that no list of fields or settings declares. Users keep
// their scene files, so a word is never removed or given a new meaning. A test checks that
// docs/scene.schema.json has the same words.
#pragma once

#include <array>
#include <string_view>

#include "lambent/base/portable.hpp"

namespace lambent::scene_json {

inline constexpr uint64_t newest_version = 1;

constexpr auto words(auto... word) { return std::array{std::string_view(word)...}; }

inline constexpr auto scene_keys =
    words("$schema", "description", "version", "camera", "environment", "materials", "shapes",
          "lights", "models", "volumes", "render", "base", "edits", "copies", "cameras");
/// In a scene with a base, these are its Additions.
inline constexpr auto addition_keys =
    words("materials", "shapes", "lights", "models", "volumes", "copies");
inline constexpr auto copy_keys = words("object", "name");
inline constexpr auto base_keys =
    words("file", "scene", "variant", "animation", "at", "shutter", "model_up", "point_size");
inline constexpr auto edits_keys = words("materials", "objects", "lights");  // As PartKind.
inline constexpr auto part_edit_keys = words("index", "name");
inline constexpr auto transform_keys = words("translate", "rotate", "scale", "matrix");
inline constexpr auto model_keys =
    words("file", "name", "transform", "material", "model_up", "point_size");
inline constexpr auto volume_keys =
    words("file", "grid", "name", "transform", "extinction", "albedo", "albedo_grid", "emission",
          "emission_grid", "anisotropy");
inline constexpr auto grid_keys = words("file", "grid");

enum class EnvironmentType : uint8_t { constant, gradient, map, studio, sky, none };
inline constexpr auto environment_types =
    words("constant", "gradient", "map", "studio", "sky", "none");

enum class LightType : uint8_t { point, spot, directional, sun };
inline constexpr auto light_types = words("point", "spot", "directional", "sun");

constexpr auto light_keys(auto... own) { return words("type", own..., "strength", "name"); }
inline constexpr auto point_keys = light_keys("position", "intensity", "range");
inline constexpr auto spot_keys =
    light_keys("position", "intensity", "range", "direction", "inner_angle", "outer_angle");
inline constexpr auto directional_keys = light_keys("direction", "irradiance");
inline constexpr auto sun_keys = light_keys("direction", "irradiance", "diameter");

/// Breaks ties in "did you mean" when a material's keys are equally near. New keys need no entry.
inline constexpr auto preferred_keys =
    words("type", "color", "metallic", "roughness", "ior", "dispersion", "specular",
          "specular_color", "transmission", "thin_walled", "interior", "multiple_scattering",
          "normal", "clearcoat", "sheen", "anisotropy", "iridescence", "diffuse_transmission",
          "emission", "strength", "double_sided", "opacity");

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

enum class ShapeType : uint8_t { sphere, quad, box, mesh, backdrop };
inline constexpr auto shape_types = words("sphere", "quad", "box", "mesh", "backdrop");

constexpr auto shape_keys(auto... own) { return words("type", own..., "name", "material"); }
inline constexpr auto sphere_keys = shape_keys("center", "radius");
inline constexpr auto quad_keys = shape_keys("corner", "edge_u", "edge_v", "transform");
inline constexpr auto box_keys = shape_keys("center", "size", "transform");
inline constexpr auto backdrop_keys = shape_keys("center", "size", "radius", "transform");
inline constexpr auto mesh_keys = shape_keys("positions", "triangles", "normals", "uvs",
                                             "second_uvs", "colors", "tangents", "transform");

}  // namespace lambent::scene_json
