#include "lambent/scene/fingerprint.hpp"

#include <fmt/core.h>

#include "lambent/base/digest.hpp"
#include "lambent/base/names.hpp"
#include "lambent/scene/defaults.hpp"

namespace lambent {
namespace {

template <class T, class... Types>
constexpr bool is_one_of = (std::is_same_v<T, Types> || ...);

/// Made of numbers, with no padding between them.
template <class T>
concept Packed = std::is_arithmetic_v<T> || std::is_enum_v<T> ||
    is_one_of<T, Vec2, Vec3, Vec3d, Vec4, Rgba8, Size, Triangle, Transform, UvTransform>;

/// Each struct is taken apart by a structured binding, which stops compiling when a field is added.
class SceneDigest {
 public:
  template <class... Values>
  static std::string of(const Values&... values) {
    SceneDigest digest;
    digest.all(values...);
    return fmt::format("{:016x}", digest.digest_.value());
  }

 private:
  template <class... Values>
  void all(const Values&... values) {
    (add(values), ...);
  }

  template <Packed T>
  void add(const T& value) {
    digest_.add(std::as_bytes(std::span(&value, 1)));
  }

  template <class T>
  void add(std::span<const T> values) {
    add(uint64_t{values.size()});
    if constexpr (Packed<T>) {
      digest_.add(std::as_bytes(values));
    } else {
      for (const T& value : values) add(value);
    }
  }
  template <class T>
  void add(const std::vector<T>& values) {
    add(std::span(values));
  }

  template <class T>
  void add(const std::optional<T>& value) {
    add(value.has_value());
    if (value) add(*value);
  }

  template <class... Types>
  void add(const std::variant<Types...>& value) {
    add(uint64_t{value.index()});
    std::visit([this](const auto& held) { this->add(held); }, value);
  }

  template <class T>
  requires std::is_empty_v<T>
  void add(const T& /*value*/) {}

  // Many materials may share one picture.
  template <class Pixel>
  void add(const std::shared_ptr<const Raster<Pixel>>& picture) {
    std::string& known = pictures_[picture.get()];
    if (known.empty()) known = of(picture->size(), picture->pixels());
    digest_.add(std::as_bytes(std::span(known)));
  }

  template <class T>
  void add(const Textured<T>& parameter) {
    const auto& [value, texture, low] = parameter;
    all(value, texture, low);
  }

// The names are only for the reader.
#define LAMBENT_FIELDS(Type, ...)      \
  void add(const Type& whole) {        \
    const auto& [__VA_ARGS__] = whole; \
    all(__VA_ARGS__);                  \
  }
#define LAMBENT_FIELDS_AFTER_NAME(Type, ...) \
  void add(const Type& whole) {              \
    const auto& [name, __VA_ARGS__] = whole; \
    all(__VA_ARGS__);                        \
  }
  LAMBENT_FIELDS(Texture, bitmap, wrap_u, wrap_v, filter, channel, transform, uv_set)
  LAMBENT_FIELDS(NormalMap, texture, scale)
  LAMBENT_FIELDS(Conductor, roughness, multiple_scattering)
  LAMBENT_FIELDS(Dielectric, roughness, ior, thin_walled, multiple_scattering, dispersion)
  LAMBENT_FIELDS(Clearcoat, weight, roughness, normal)
  LAMBENT_FIELDS(Sheen, color, roughness)
  LAMBENT_FIELDS(Anisotropy, strength, rotation, texture)
  LAMBENT_FIELDS(Iridescence, weight, ior, thickness)
  LAMBENT_FIELDS(DiffuseTransmission, weight, color)
  LAMBENT_FIELDS(MetallicRoughness, metallic, roughness, ior, specular, specular_color,
                 transmission, thin_walled, dispersion, clearcoat, sheen, anisotropy, iridescence,
                 diffuse_transmission)
  LAMBENT_FIELDS(Medium, absorption, scattering, anisotropy)
  LAMBENT_FIELDS(Spot, direction, inner_angle, outer_angle)
  LAMBENT_FIELDS(Gradient, bottom, top)
  LAMBENT_FIELDS(Sky, sun_elevation, sun_azimuth, haze, ground)
  LAMBENT_FIELDS(Environment, source, rotation, strength, shadow_rays)
  LAMBENT_FIELDS_AFTER_NAME(Material, surface, color, emission, interior, alpha_mode, opacity,
                            alpha_cutoff, double_sided, normal, vertex_colors)
  LAMBENT_FIELDS_AFTER_NAME(Mesh, positions, normals, uvs, triangles, material, second_uvs, colors,
                            tangents)
  LAMBENT_FIELDS_AFTER_NAME(Instance, mesh, transform)
  LAMBENT_FIELDS_AFTER_NAME(Sphere, centre, radius, material)
  LAMBENT_FIELDS_AFTER_NAME(DistantLight, direction, irradiance, diameter)
#undef LAMBENT_FIELDS
#undef LAMBENT_FIELDS_AFTER_NAME

  void add(const EnvironmentMap& map) {
    const auto& [image, file] = map;
    add(image);
  }
  void add(const Camera& camera) {
    const auto& [name, from, at, up, fov, aperture, focus, aspect_ratio, height, clip_near,
                 clip_far] = camera;
    all(from, at, up, fov, aperture, focus, height);
    if (clip_near > 0 || clip_far) all(clip_near, clip_far);
  }
  void add(const PointLight& light) {
    const auto& [name, position, intensity, spot, range] = light;
    all(position, intensity, spot);
    if (range) add(*range);
  }

  Digest digest_;
  std::map<const void*, std::string> pictures_;
};

}  // namespace

Fingerprint fingerprint_of(const Scene& scene) {
  const auto& [materials, meshes, instances, spheres, cameras, environment, settings, point_lights,
               distant_lights, animation_seconds, is_model] = scene;
  const auto& [given_size, spp, time, max_depth, seed, sampler, filter, clay, display,
               light_picking, transparent, shadow_catcher, ground_height, clamp_level,
               noise_threshold, denoise, aov, build_effort, cutaway] = settings;
  const Size size = frame_size(scene);
  const auto name = [](const auto& names, auto value) {
    return std::string(names.at(static_cast<size_t>(value)));
  };
  Fingerprint parts{{"shapes", SceneDigest::of(meshes, instances, spheres)},
                    {"materials", SceneDigest::of(materials)},
                    {"lights", SceneDigest::of(point_lights, distant_lights)},
                    {"environment", SceneDigest::of(environment.value_or(Environment{}))},
                    {"camera", SceneDigest::of(cameras.at(0))},
                    {"size", fmt::format("{}x{}", size.width, size.height)},
                    {"max_depth", std::to_string(max_depth)},
                    {"seed", std::to_string(seed)},
                    {"sampler", name(sampler_names, sampler)},
                    {"filter", name(filter_names, filter)},
                    {"light_picking", name(light_picking_names, light_picking)},
                    {"clay", fmt::format("{}", clay)},
                    {"transparent", fmt::format("{}", transparent)}};
  if (cutaway) parts["cutaway"] = "true";
  if (shadow_catcher) parts["shadow_catcher"] = "true";
  if (shadow_catcher && ground_height) parts["ground_height"] = fmt::format("{}", *ground_height);
  if (clamp_level > 0) parts["clamp"] = fmt::format("{}", clamp_level);
  if (noise_threshold > 0) {
    parts["noise_threshold"] = fmt::format("{}", noise_threshold);
  } else if (aov.has(Aov::variance)) {
    parts["aov variance"] = "true";  // No other layer needs more of the film than its sums.
  }
  return parts;
}

std::string digest_of_contents(const Scene& scene) {
  return SceneDigest::of(scene.meshes, scene.instances, scene.spheres, scene.materials);
}

std::vector<std::string> differences(const Fingerprint& a, const Fingerprint& b) {
  Fingerprint either = a;
  either.insert(b.begin(), b.end());
  std::vector<std::string> names;
  for (const auto& [name, value] : either) {
    if (!a.contains(name) || !b.contains(name) || b.at(name) != value) {
      names.push_back(in_quotes(name));
    }
  }
  return names;
}

}  // namespace lambent
