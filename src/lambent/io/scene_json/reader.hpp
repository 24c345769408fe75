// What the source files of the scene reader share.
#pragma once

#include <map>

#include "lambent/io/asset_path.hpp"
#include "lambent/io/scene_json/scene_json.hpp"
#include "lambent/io/scene_json/values.hpp"
#include "lambent/io/scene_json/vocabulary.hpp"

namespace lambent::scene_json {

/// Opens the files that a scene file refers to.
struct NamedFiles {
  std::filesystem::path scene_file;
  LoadOptions options;

  /// Finds the file and returns `read(path)`. An error in either step is prefixed with the JSON
  /// path of `name`, which tells the user what needed the file.
  template <class Read>
  auto load(const JsonValue& name, const Read& read) const {
    const std::string& text = name.string();
    try {
      return read(asset_path(scene_file, text, options));
    } catch (const InputError& error) {
      name.fail(error.what());
    }
  }
};

// materials.cpp

/// Reads a scene's materials, and turns references to them into indices.
class MaterialTable {
 public:
  explicit MaterialTable(NamedFiles files) : files_(std::move(files)) {}

  /// Reads the `materials` object. Unused ones are read too, so that their errors show at once.
  void add_named(const JsonValue& object);
  uint32_t add(Material material);
  /// `reference` is a name, or a material written in place.
  uint32_t resolve(const JsonValue& reference);
  /// Diffuse grey, for shapes that name no material.
  uint32_t default_material();

  std::vector<Material> release() && { return std::move(materials_); }

 private:
  uint32_t read_material(const JsonValue& object, const std::string& name);
  template <class Part>
  void read_part(const JsonValue& object, Part& part);
  template <class T>
  void read_field(const JsonValue& value, const FieldInfo& info, T& field);
  template <class T>
  void read_field(const JsonValue& value, const FieldInfo& info, Textured<T>& field);
  /// Empty if the image is missing and the options allow that.
  std::optional<Texture> read_image(const JsonValue& object);
  /// Decodes each file only once.
  std::shared_ptr<const TextureImage> bitmap(const std::filesystem::path& path);

  NamedFiles files_;
  std::vector<Material> materials_;
  std::map<std::string, uint32_t> named_;
  std::optional<uint32_t> default_;
  std::map<std::filesystem::path, std::shared_ptr<const TextureImage>> bitmaps_;
  std::map<std::filesystem::path, std::string> failures_;  ///< So that none is decoded again.
};

/// Fails if the images of the scene's materials together exceed the limit on texels. It reads only
/// their headers, and leaves other errors to MaterialTable.
void check_texel_count(const JsonValue& root, const NamedFiles& files);

// lights.cpp

/// Adds one element of `lights`.
void add_light(const JsonValue& object, Scene& scene);
Environment read_environment(const JsonValue& object, const NamedFiles& files);

// shapes.cpp

/// Adds one element of `shapes`: a sphere, or a mesh and its instance.
void add_shape(const JsonValue& object, MaterialTable& materials, Scene& scene);
/// The `transform` of a shape or model; the identity if it has none.
Transform read_transform_of(const JsonValue& owner);

// models.cpp

/// Sets the options that both a placed model and a base have keys for.
LoadOptions with_model_keys(const JsonValue& owner, LoadOptions options);
/// Places each element of `models` in the scene. A file is loaded once however often it is named.
void add_models(const JsonValue& array, const NamedFiles& files, const ModelReader& reader,
                MaterialTable& materials, Scene& scene);

// volumes.cpp

/// Adds each element of `volumes`. A grid is read once however often it is named.
void add_volumes(const JsonValue& array, NamedFiles files, Scene& scene);

// scene_json.cpp

/// The materials, shapes, lights, volumes and models.
Scene read_contents(const JsonValue& root, NamedFiles files, const ModelReader& models);

// edits.cpp

Edits read_edits(const JsonValue& object, const NamedFiles& files);
PartName read_part_name(const JsonValue& value);
std::vector<std::string_view> texture_slot_names();
/// Every property that some part of this kind has. Use only their names, kinds and ranges.
std::span<const Property> possible_properties(PartKind kind);

}  // namespace lambent::scene_json
