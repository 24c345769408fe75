#include "lambent/scene/fingerprint.hpp"

#include <fmt/core.h>

#include "lambent/base/digest.hpp"
#include "lambent/base/names.hpp"
#include "lambent/scene/defaults.hpp"

namespace lambent {
namespace {

/// Types that are only numbers, with no padding, and so can be hashed as raw bytes.
template <class T>
concept Packed = std::is_arithmetic_v<T> || std::is_enum_v<T> ||
    is_one_of<T, Vec2, Vec3, Vec3d, Vec4, Rgba8, Rgba16, Size, Triangle, Transform, UvTransform,
              kernel::GridCell>;

/// Hashes the parts of a scene, without their names. Checkpoints store the result, so the bytes
/// that each `add` feeds to the hash must never change.
class SceneHasher {
 public:
  /// The hash of the values, as 16 hexadecimal digits.
  template <class... Values>
  static std::string hash(const Values&... values) {
    SceneHasher hasher;
    hasher.add_all(values...);
    return fmt::format("{:016x}", hasher.digest_.value());
  }

 private:
  template <class... Values>
  void add_all(const Values&... values) {
    (add(values), ...);
  }

  // Numbers and containers.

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
  void add(const std::optional<T>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
  template <class T>
  void add(const std::vector<T>& values) {
    add(std::span(values));
  }
  template <class... Types>
  void add(const std::variant<Types...>& value) {
    add(uint64_t{value.index()});
    std::visit([this](const auto& held) { this->add(held); }, value);
  }
  /// Many materials may share an image, so its pixels are hashed only once.
  template <class Picture>
  void add(const std::shared_ptr<const Picture>& image) {
    std::string& known = image_hashes_[image.get()];
    if (known.empty()) known = hash(*image);
    digest_.add(std::as_bytes(std::span(known)));
  }
  template <class Pixel>
  void add(const Raster<Pixel>& raster) {
    add_all(raster.size(), raster.pixels());
  }
  void add(const TextureImage& image) {
    std::visit([this](const auto& raster) { this->add(raster); }, image.texels());
  }

  // Structs with a list of fields are hashed in the order of the list.

  template <class T>
  void add_fields(const T& part) {
    for_each_field<T>(
        [&](std::string_view name, auto /*help*/, auto member, const FieldInfo& info) {
          if (info.added_later) {
            if (part.*member == T{}.*member) return;
            digest_.add(std::as_bytes(std::span(name)));  // Tells two such fields apart.
          }
          this->add(part.*member);
        });
  }
  template <class T>
  requires HasFields<T> || std::is_empty_v<T>
  void add(const T& part) { add_fields(part); }
  void add(const Material& material) {
    add(material.surface);
    add_fields(material);
  }
  void add(const Environment& environment) {
    add(environment.source);
    add_fields(environment);
  }

  // The other structs use structured bindings, which stop compiling when a member is added.

  template <class T>
  void add(const Textured<T>& parameter) {
    const auto& [value, texture, low] = parameter;
    add_all(value, texture, low);
  }
  void add(const Texture& texture) {
    const auto& [bitmap, wrap_u, wrap_v, filter, channel, transform, uv_set] = texture;
    add_all(bitmap, wrap_u, wrap_v, filter, channel, transform, uv_set);
  }
  void add(const NormalMap& map) {
    const auto& [texture, scale] = map;
    add_all(texture, scale);
  }
  void add(const Mesh& mesh) {
    const auto& [name, positions, normals, uvs, triangles, material, second_uvs, colors, tangents,
                 point_radius, motion] = mesh;
    add_all(positions, normals, uvs, triangles, material, second_uvs, colors, tangents);
    if (point_radius > 0) add(point_radius);
    add_keys(motion);
  }
  void add(const Instance& instance) {
    const auto& [name, mesh, transform, motion, group] = instance;
    add_all(mesh, transform);
    add_keys(motion);
  }
  /// No sample depends on the neighbouring frames.
  template <class Pose>
  void add_keys(const SharedMotion<Pose>& motion) {
    if (is_blurred(motion)) add(motion->keys);
  }
  void add(const MeshPose& pose) {
    const auto& [positions, normals] = pose;
    add_all(positions, normals);
  }
  void add(const CameraPose& pose) {
    const auto& [to_own, zoom] = pose;
    add_all(to_own, zoom);
  }
  void add(const Grid& grid) {
    const auto& [channels, cell_counts, cells, values, domain, to_volume] = grid;
    add_all(channels, cell_counts[0], cell_counts[1], cells, values, domain.low, domain.high,
            to_volume);
  }
  void add(const GridVolume& volume) {
    const auto& [name, transform, density, extinction, albedo, albedo_grid, emission, emission_grid,
                 anisotropy] = volume;
    add_all(transform, extinction, albedo, emission, anisotropy);
    for (const auto& grid : {density, albedo_grid, emission_grid})
      add(grid ? std::optional(grid) : std::nullopt);
  }
  void add(const Sphere& sphere) {
    const auto& [name, centre, radius, material] = sphere;
    add_all(centre, radius, material);
  }
  void add(const Spot& spot) {
    const auto& [direction, inner_angle, outer_angle] = spot;
    add_all(direction, inner_angle, outer_angle);
  }
  void add(const DistantLight& light) {
    const auto& [name, direction, irradiance, diameter] = light;
    add_all(direction, irradiance, diameter);
  }
  void add(const EnvironmentMap& map) {
    const auto& [image, file] = map;
    add(image);
  }
  /// The aspect ratio only chooses the size, which the fingerprint has separately.
  void add(const Camera& camera) {
    const auto& [name, from, at, up, fov, aperture, focus, aspect_ratio, height, clip_near,
                 clip_far, shift_x, shift_y, motion] = camera;
    add_all(from, at, up, fov, aperture, focus, height);
    if (clip_near > 0 || clip_far) add_all(clip_near, clip_far);
    if (camera.is_shifted()) add_all(shift_x, shift_y);
    add_keys(motion);
  }
  void add(const PointLight& light) {
    const auto& [name, position, intensity, spot, range] = light;
    add_all(position, intensity, spot);
    if (range) add(*range);
  }

  Digest digest_;
  std::map<const void*, std::string> image_hashes_;
};

}  // namespace

Fingerprint fingerprint_of(const Scene& scene) {
  // A new member of Scene or Settings breaks these bindings: decide then whether samples depend on
  // it.
  const auto& [materials, meshes, instances, spheres, cameras, environment, settings, point_lights,
               distant_lights, animation_seconds, is_model, volumes, lacks_neighbours, variants] =
      scene;
  const auto& [given_size, spp, time, max_depth, seed, sampler, filter, clay, display,
               light_picking, transparent, shadow_catcher, ground_height, clamp_level,
               noise_threshold, denoise, aov, build_effort, cutaway, world_up, guiding] = settings;
  const Size size = frame_size(scene);
  const auto name = [](const auto& names, auto value) {
    return std::string(names.at(static_cast<size_t>(value)));
  };
  Fingerprint parts{{"shapes", SceneHasher::hash(meshes, instances, spheres)},
                    {"materials", SceneHasher::hash(materials)},
                    {"lights", SceneHasher::hash(point_lights, distant_lights)},
                    {"environment", SceneHasher::hash(environment.value_or(Environment{}))},
                    {"camera", SceneHasher::hash(cameras.at(0))},
                    {"size", fmt::format("{}x{}", size.width, size.height)},
                    {"max_depth", std::to_string(max_depth)},
                    {"seed", std::to_string(seed)},
                    {"sampler", name(sampler_names, sampler)},
                    {"filter", name(filter_names, filter)},
                    {"light_picking", name(light_picking_names, light_picking)},
                    {"clay", fmt::format("{}", clay)},
                    {"transparent", fmt::format("{}", transparent)}};
  // These are left out at their defaults, so that checkpoints without them still match.
  if (guiding != Guiding::automatic) parts["guiding"] = name(guiding_names, guiding);
  if (!volumes.empty()) parts["volumes"] = SceneHasher::hash(volumes);
  if (cutaway) parts["cutaway"] = "true";
  if (shadow_catcher) parts["shadow_catcher"] = "true";
  if (shadow_catcher && ground_height) parts["ground_height"] = fmt::format("{}", *ground_height);
  if (clamp_level > 0) parts["clamp"] = fmt::format("{}", clamp_level);
  if (noise_threshold > 0) {
    parts["noise_threshold"] = fmt::format("{}", noise_threshold);
  } else if (aov.has(Aov::variance)) {
    parts["aov variance"] = "true";  // The only AOV that changes what the film stores.
  }
  return parts;
}

std::string digest_of_contents(const Scene& scene) {
  return SceneHasher::hash(scene.meshes, scene.instances, scene.spheres, scene.materials) +
         (scene.volumes.empty() ? "" : SceneHasher::hash(scene.volumes));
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
