// Builds on a base: the parts that a scene file adds, its copies, and the materials that it
// assigns.
#include "lambent/base/names.hpp"
#include "lambent/io/scene_json/reader.hpp"
#include "lambent/io/source_file.hpp"
#include "lambent/scene/placement.hpp"

namespace lambent {
namespace scene_json {
namespace {

std::string describe(const PartName& name) {
  const auto* number = std::get_if<uint32_t>(&name);
  return number != nullptr ? std::to_string(*number) : in_quotes(std::get<std::string>(name));
}

/// A copy is of the object as it is before any edit.
void add_copies(const JsonValue& array, EditedScene& edited, const WarningSink& warn) {
  Scene& scene = edited.scene;
  const Parts parts(scene, edited.own_parts);
  for (const JsonValue& copy : array.elements()) {
    copy.allow_only(copy_keys);
    const PartName source = read_part_name(copy.at("object"));
    const std::string name = shortened_name(copy.at("name").string());
    const std::optional<Part> part = parts.find(PartKind::object, source);
    if (!part) {
      warn(fmt::format("the object {} is missing or is one of several, so it is not copied",
                       describe(source)));
      continue;
    }
    const Object& object = parts.objects()[part->index];
    copy.blame([&] { limits::instances.check(scene.instances.size() + object.count); });
    const auto append = [&](auto& list) {
      for (uint32_t i = 0; i < object.count; ++i)
        list.emplace_back(std::remove_cvref_t<decltype(list[0])>(list[object.first + i])).name =
            name;
    };
    object.is_sphere ? append(scene.spheres) : append(scene.instances);
  }
}

/// A mesh has one material, so an object that is given another gets copies of its meshes.
void assign_materials(EditedScene& edited, const WarningSink& warn) {
  const auto assigns = [](const PartEdit& edit) { return edit.material.has_value(); };
  if (std::ranges::none_of(edited.edits[PartKind::object], assigns)) return;
  Scene& scene = edited.scene;
  const Parts parts(scene, edited.own_parts);
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> copies;
  SceneSize copied;
  for (const auto& [index, edit] : parts.edits_by_part(PartKind::object, edited.edits)) {
    if (!edit.material) continue;
    const std::optional<Part> material = parts.find(PartKind::material, *edit.material);
    const Object& object = parts.objects()[index];
    if (!material) {
      warn(fmt::format("the material {} is missing or is one of several, so no object gets it",
                       describe(*edit.material)));
    } else if (object.is_sphere) {
      scene.spheres[object.first].material = material->index;
    } else {
      for (Instance& instance : std::span(scene.instances).subspan(object.first, object.count)) {
        const auto [entry, is_new] =
            copies.try_emplace({instance.mesh, material->index}, scene.meshes.size());
        if (is_new) {
          Mesh mesh = scene.meshes[instance.mesh];
          copied.add(
              {.triangles = mesh.face_count(), .vertices = mesh.positions.size(), .meshes = 1});
          scene.meshes.emplace_back(std::move(mesh)).material = material->index;
        }
        instance.mesh = entry->second;
      }
    }
  }
}

}  // namespace
}  // namespace scene_json

void construct(EditedScene& edited, const ModelReader& models) {
  using namespace scene_json;
  NamedFiles files{edited.additions.scene_file, edited.base.options};
  if (files.scene_file.empty()) files.scene_file = edited.base.file;
  // These choices are among what the base's file has.
  for (auto* choice : {&files.options.scene, &files.options.variant, &files.options.animation})
    choice->reset();
  files.options.point_size.reset();
  edited.own_parts = OwnParts::all_of(edited.scene);
  naming_file(files.scene_file, files.options, [&](const WarningSink& warn) {
    if (!edited.additions.empty()) {
      const JsonValue root = JsonValue::parse(edited.additions.json);
      add_model(read_contents(root, files, models), {}, edited.scene);
      if (const auto copies = root.find("copies")) add_copies(*copies, edited, warn);
    }
    assign_materials(edited, warn);
  });
}

}  // namespace lambent
