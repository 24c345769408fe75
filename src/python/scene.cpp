// Loading a scene, and its cameras, materials, spheres and environment.
#include <algorithm>
#include <cstring>

#include "lambent/base/names.hpp"
#include "lambent/geometry/tangents.hpp"
#include "lambent/io/environment_map.hpp"
#include "lambent/io/load_cache.hpp"
#include "options/values.hpp"
#include "python/properties.hpp"

namespace lambent::python {
namespace {

using Texels = nb::ndarray<const uint8_t, nb::shape<-1, -1, 4>, nb::c_contig, nb::device::cpu>;
using Radiances = nb::ndarray<const float, nb::shape<-1, -1, 3>, nb::c_contig, nb::device::cpu>;

template <class Pixel, class Array>
std::shared_ptr<Raster<Pixel>> raster_of(const Array& array) {
  if (array.size() == 0) throw InputError("a picture needs at least one pixel");
  auto raster = std::make_shared<Raster<Pixel>>(
      Size{static_cast<uint32_t>(array.shape(1)), static_cast<uint32_t>(array.shape(0))});
  std::memcpy(raster->pixels().data(), array.data(), array.nbytes());
  return raster;
}

Material edited_material(const Material& old, const Values& values,
                         const std::optional<Texels>& texels) {
  Material material = with_values(old, values);
  if (!texels) return material;
  Texture texture{.bitmap = std::make_shared<TextureImage>(std::move(*raster_of<Rgba8>(*texels)))};
  material.color.texture = texture;
  material.color.low = {};
  texture.channel = Channel::alpha;
  material.opacity.texture = texture;
  material.opacity.low = 0;
  return material;
}

/// Has the same defaults as a scene file's material. The first of `values` is the type.
Material new_material(const std::string& name, const Values& values) {
  const MaterialType& type = type_of(with_values(Material{}, {values.at(0)}).surface);
  Material material{name, type.defaults.surface};
  if (type.has("color")) material.color = type.defaults.color;
  return material;
}

/// Updates the material that has this id, or adds one if there is no id. Returns its id.
PartId set_material(SharedScene& shared, std::optional<PartId> id, const std::string& name,
                    const Values& values, const std::optional<Texels>& texels) {
  constexpr PartList list = PartList::materials;
  return shared.edit([&](Scene& scene) {
    const size_t index = id ? shared.index_of(list, *id) : scene.materials.size();
    const Material material =
        edited_material(id ? scene.materials[index] : new_material(name, values), values, texels);
    const PartId stored = shared.store(list, scene.materials, id, material);
    const auto lacks_tangents = [&](const Mesh& mesh) {
      return mesh.material == index && mesh.tangents.empty();
    };
    if (id && material.tangent_uv_set() && std::ranges::any_of(scene.meshes, lacks_tangents)) {
      ++shared.shapes_revision;
      add_missing_tangents(scene);
    }
    return stored;
  });
}

/// Likewise. A new sphere with no material gets a diffuse one.
PartId set_sphere(SharedScene& shared, std::optional<PartId> id, const std::string& name,
                  const Values& values, std::optional<PartId> material) {
  constexpr PartList list = PartList::spheres;
  return shared.edit_shapes([&](Scene& scene) {
    Sphere sphere =
        with_values(id ? scene.spheres[shared.index_of(list, *id)] : Sphere{name}, values);
    if (!id && !material) material = shared.store(PartList::materials, scene.materials, {}, {});
    if (material) sphere.material = shared.index_of(PartList::materials, *material);
    return shared.store(list, scene.spheres, id, sphere);
  });
}

/// A string is parsed like `--env`. A path is always a file, even if it is named "sky".
void set_environment(SharedScene& shared,
                     const std::variant<std::string, std::filesystem::path, Radiances>& given,
                     float rotation, float strength) {
  if (!std::isfinite(rotation) || !(strength >= 0 && strength < infinity)) {
    throw InputError("an environment needs a finite rotation, and a finite strength of 0 or more");
  }
  Environment environment{.rotation = rotation, .strength = strength};
  if (const auto* text = std::get_if<std::string>(&given)) {
    const WithoutGil released;
    environment.source = options::parse_environment(*text);
  } else if (const auto* path = std::get_if<std::filesystem::path>(&given)) {
    const WithoutGil released;
    environment.source = load_environment_map(*path);
  } else {
    const std::shared_ptr<Image> image = raster_of<Rgb>(std::get<Radiances>(given));
    const auto is_light = [](Rgb texel) { return is_finite(texel) && min_component(texel) >= 0; };
    if (!std::ranges::all_of(image->pixels(), is_light)) {
      throw InputError("an environment map must be finite, and not negative");
    }
    environment.source = EnvironmentMap{image};
  }
  shared.edit([&](Scene& scene) { scene.environment = environment; });
}

/// A model in memory, and its format if that is given.
using ModelBytes = std::pair<nb::bytes, std::optional<std::string>>;

nb::tuple load(const std::variant<ModelBytes, std::filesystem::path>& source,
               std::optional<double> at, const std::optional<std::string>& animation,
               const std::optional<std::string>& scene, const std::optional<std::string>& variant,
               bool allow_missing_textures, const std::optional<std::filesystem::path>& asset_root,
               const std::optional<std::string>& model_up, std::optional<double> point_size,
               std::optional<double> shutter, std::optional<double> fps,
               std::shared_ptr<LoadCache> cache) {
  if (at && !(*at >= 0 && *at <= 1e9)) throw InputError("at: expected a number from 0 to 1e9");
  std::vector<std::string> warnings;
  LoadOptions options{.warn = [&](const std::string& text) { warnings.push_back(text); },
                      .allow_missing_textures = allow_missing_textures,
                      .asset_root = asset_root,
                      .time = animation ? at.value_or(0) : at,
                      .animation = animation,
                      .scene = scene,
                      .variant = variant,
                      .cache = std::move(cache),
                      .point_size = point_size,
                      .shutter = shutter,
                      .tracks_flow = fps.has_value(),
                      .fps = fps.value_or(LoadOptions{}.fps)};
  if (model_up) {
    options.model_up = static_cast<UpAxis>(find_name("model_up", *model_up, up_axis_names));
  }
  const auto shared = std::make_shared<SharedScene>();
  const auto* model = std::get_if<ModelBytes>(&source);
  const std::string_view bytes =
      model == nullptr ? "" : std::string_view(model->first.c_str(), model->first.size());
  shared->scene = run_interruptibly([&](const auto& /*go_on*/) {
    return model == nullptr ? load_scene(std::get<std::filesystem::path>(source), options)
                            : load_model_bytes(bytes, model->second, options);
  });
  nb::list texts;
  for (const std::string& warning : warnings) texts.append(to_text(warning));
  return nb::make_tuple(shared, texts);
}

void bind_camera(nb::module_& module) {
  using Maybe = std::optional<double>;
  nb::class_<Camera>(module, "Camera")
      .def(
          "__init__",
          [](Camera* self, const Triple& from, const Triple& at, const Triple& up, double fov,
             double aperture, Maybe focus, Maybe height, Maybe aspect_ratio, double clip_near,
             Maybe clip_far, double shift_x, double shift_y) {
            new (self) Camera{"",       to_vector(from), to_vector(at), to_vector(up), fov,
                              aperture, focus,           aspect_ratio,  height,        clip_near,
                              clip_far, shift_x,         shift_y};
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(),
          nb::arg().none(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def("fields",
           [](const Camera& self) {
             const auto tuple = [](Vec3d v) { return nb::make_tuple(v.x, v.y, v.z); };
             return nb::make_tuple(tuple(self.look_from), tuple(self.look_at), tuple(self.up),
                                   self.fov, self.aperture, self.focus_distance,
                                   self.orthographic_height, self.aspect_ratio, self.clip_near,
                                   self.clip_far, self.shift_x, self.shift_y);
           })
      .def("moves", [](const Camera& self) { return self.motion != nullptr; })
      .def("axes", [](const Camera& self) {
        const auto [right, up, back] = self.axes();
        return std::array{to_triple(right), to_triple(up), to_triple(back)};
      });
}

}  // namespace

void bind_scene(nb::module_& module, nb::class_<SharedScene>& scene_class) {
  using Self = SharedScene&;
  bind_camera(module);
  nb::class_<LoadCache>(module, "LoadCache").def(nb::init());
  module.def("load", load, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
             nb::arg().none(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
             nb::arg().none(), nb::arg().none(), nb::arg().none());
  scene_class.def(nb::init())
      .def("copy",
           [](Self self) {
             auto copy = std::make_shared<SharedScene>();
             copy->scene = self.read([](const Scene& scene) { return scene; });
             return copy;
           })
      .def("cameras",
           [](Self self) { return self.read([](const Scene& scene) { return scene.cameras; }); })
      .def("set_camera",
           [](Self self, const Camera& camera) {
             self.edit([&](Scene& scene) { scene.set_camera(camera); });
           })
      .def("bounds",
           [](Self self) {
             const WorldBounds bounds = self.read(tight_bounds);
             return std::array{to_triple(bounds.low), to_triple(bounds.high)};
           })
      .def("normalize",
           [](Self self) {
             const Normalization done = self.edit_shapes(normalize_to_unit_cube);
             return std::pair{done.scale, to_triple(done.offset)};
           })
      .def("set_environment", set_environment)
      .def("set_material", set_material, nb::arg().none(), nb::arg(), nb::arg(), nb::arg().none())
      .def("set_sphere", set_sphere, nb::arg().none(), nb::arg(), nb::arg(), nb::arg().none())
      .def("sphere_material", [](Self self, PartId id) {
        return self.read([&](const Scene& scene) {
          const Sphere& sphere = scene.spheres[self.index_of(PartList::spheres, id)];
          return self.id_at(PartList::materials, sphere.material);
        });
      });
}

}  // namespace lambent::python
