// Loads the model files that a scene places.
#include <deque>
#include <set>

#include "lambent/base/checked.hpp"
#include "lambent/io/scene_json/reader.hpp"
#include "lambent/scene/placement.hpp"

namespace lambent::scene_json {
namespace {

/// The material that takes the place of all of a model's own, if one does.
using Replacement = std::optional<uint32_t>;

struct Model {
  Scene contents;
  /// Where its meshes start in the scene. A mesh has one material, so only placements that agree
  /// on the replacement can share them.
  std::map<Replacement, uint32_t> first_mesh;
  std::set<Replacement> counted;
};

struct Placement {
  JsonValue json;
  Model* model;
  Transform transform;
  Replacement replacement;
};

SceneSize size_of(const Scene& scene, bool with_meshes) {
  SceneSize size{.instances = scene.instances.size(),
                 .lights = scene.point_lights.size() + scene.distant_lights.size()};
  if (!with_meshes) return size;
  size.meshes = scene.meshes.size();
  for (const Mesh& mesh : scene.meshes) {
    size.triangles += mesh.face_count();
    size.vertices += mesh.positions.size();
  }
  return size;
}

// Returns the scene's index for each of the model's materials.
std::vector<uint32_t> add_materials(const Scene& contents, Replacement replacement,
                                    MaterialTable& materials) {
  std::vector<uint32_t> indices;
  indices.reserve(contents.materials.size());
  for (const Material& material : contents.materials) {
    indices.push_back(replacement ? *replacement : materials.add(material));
  }
  return indices;
}

uint32_t find_or_add_meshes(Model& model, Replacement replacement, MaterialTable& materials,
                            Scene& scene) {
  const auto [entry, is_new] = model.first_mesh.try_emplace(
      replacement, checked_cast<uint32_t>(scene.meshes.size(), "the number of meshes"));
  if (is_new) {
    const std::vector<uint32_t> indices = add_materials(model.contents, replacement, materials);
    for (const Mesh& mesh : model.contents.meshes) {
      scene.meshes.emplace_back(mesh).material = indices[mesh.material];
    }
  }
  return entry->second;
}

/// Gives each part a name that starts with the model's and that no other of its kind has, so that
/// edits find it whatever else is added or taken away.
class PartNamer {
 public:
  explicit PartNamer(std::string model) : model_(std::move(model)) {}

  std::string unique(const std::string& name) {
    const std::string usual = name.empty() ? model_ : model_ + "/" + name;
    std::string result = usual;
    while (!taken_.insert(result).second)
      result = fmt::format("{} {}", usual, ++repeats_[usual] + 1);
    return result;
  }

 private:
  std::string model_;
  std::set<std::string> taken_;
  std::map<std::string, size_t> repeats_;
};

Scene with_own_names(Scene contents, const std::string& name) {
  PartNamer materials(name), lights(name), objects(name);
  for (Material& material : contents.materials) material.name = materials.unique(material.name);
  for (PointLight& light : contents.point_lights) light.name = lights.unique(light.name);
  for (DistantLight& light : contents.distant_lights) light.name = lights.unique(light.name);

  std::map<std::shared_ptr<const Group>, std::shared_ptr<const Group>> groups{
      {nullptr, Group::within(nullptr, name)}};
  const auto under_name =
      [&](const auto& self,
          const std::shared_ptr<const Group>& group) -> std::shared_ptr<const Group> {
    if (const auto found = groups.find(group); found != groups.end()) return found->second;
    return groups[group] = Group::within(self(self, group->parent), group->name);
  };
  const Parts parts(contents);
  for (uint32_t i = 0; i < parts.objects().size(); ++i) {
    const Object& object = parts.objects()[i];
    const std::string own = objects.unique(parts.names(PartKind::object)[i]);
    for (Instance& instance : std::span(contents.instances).subspan(object.first, object.count)) {
      instance.name = own;
      instance.group = under_name(under_name, instance.group);
    }
  }
  return contents;
}

void place(const Placement& placement, MaterialTable& materials, Scene& scene) {
  const uint32_t first_mesh =
      find_or_add_meshes(*placement.model, placement.replacement, materials, scene);
  place_model(placement.model->contents, first_mesh, placement.transform, scene);
}

// A few bytes of glTF can expand to gigabytes, so the sizes that the files declare are checked
// against the limits before any is loaded. Other errors are reported when the file is loaded.
void check_stated_sizes(const JsonValue& array, const NamedFiles& files,
                        const ModelReader& reader) {
  NamedFiles quiet = files;
  quiet.options.warn = [](const std::string&) {};
  quiet.options.on_asset = [](const std::filesystem::path&) {};
  std::map<std::filesystem::path, SceneSize> stated;
  const auto added_by = [&](const std::filesystem::path& path) {
    const auto [entry, is_new] = stated.try_emplace(identity_of(path));
    if (is_new) entry->second = reader.measure(path, quiet.options);
    return is_new ? entry->second : SceneSize{.instances = entry->second.instances};
  };
  SceneSize total;
  for (const JsonValue& object : array.elements()) {
    SceneSize more;
    try {
      more = quiet.load(object.at("file"), added_by);
    } catch (const InputError&) {
      return;
    }
    object.blame([&] { total.add(more); });
  }
}

}  // namespace

LoadOptions with_model_keys(const JsonValue& owner, LoadOptions options) {
  const std::optional<JsonValue> axis = owner.find("model_up");
  options.model_up =
      axis ? std::optional(read_enum<UpAxis>(*axis, "axis", up_axis_names)) : std::nullopt;
  if (const auto size = owner.find("point_size")) {
    options.point_size =
        options.point_size.value_or(size->number(smallest_point_size, largest_point_size));
  }
  return options;
}

void add_models(const JsonValue& array, const NamedFiles& files, const ModelReader& reader,
                MaterialTable& materials, Scene& scene) {
  if (array.size() > 1) check_stated_sizes(array, files, reader);
  std::map<std::tuple<std::filesystem::path, std::optional<UpAxis>, std::optional<double>>, Model>
      models;
  const auto find_or_load = [&](const std::filesystem::path& path, const LoadOptions& options) {
    const auto [entry, is_new] =
        models.try_emplace({identity_of(path), options.model_up, options.point_size});
    if (is_new) entry->second.contents = reader.load(path, options);
    return &entry->second;
  };

  // All are counted before any is placed, so that too large a scene costs no memory.
  SceneSize size = size_of(scene, /*with_meshes=*/true);
  size_t volumes = scene.volumes.size();
  std::deque<Model> named;  // They have materials of their own.
  std::vector<Placement> placements;
  for (const JsonValue& object : array.elements()) {
    object.allow_only(model_keys);
    const Transform transform = read_transform_of(object);
    const LoadOptions options = with_model_keys(object, files.options);
    Replacement replacement;
    if (const auto material = object.find("material")) replacement = materials.resolve(*material);
    Model* model = files.load(object.at("file"), [&](const std::filesystem::path& path) {
      return find_or_load(path, options);
    });
    if (model->contents.environment)
      object.at("file").fail(R"(a whole scene cannot be placed, but it can be a "base")");
    object.blame([&] { limits::volumes.check(volumes += model->contents.volumes.size()); });
    if (const std::string name = shortened_name(read_name_of(object)); !name.empty()) {
      model = &named.emplace_back(Model{with_own_names(model->contents, name)});
    }
    const bool is_new_copy = model->counted.insert(replacement).second;
    object.blame([&] { size.add(size_of(model->contents, is_new_copy)); });
    placements.push_back({object, model, transform, replacement});
  }
  for (const Placement& placement : placements) {
    placement.json.blame([&] { place(placement, materials, scene); });
  }
}

}  // namespace lambent::scene_json
