// What all parts of a scene have in common: they are listed, brought by a model, and removed.
#include <fmt/core.h>

#include "lambent/base/names.hpp"
#include "lambent/scene/placement.hpp"
#include "python/properties.hpp"

namespace lambent::python {
namespace {

/// For each part of a list, whether it is to be removed.
using Marks = std::vector<bool>;

nb::object ids_in(SharedScene& shared, PartList list) {
  const auto ids = shared.read([&](const Scene& /*scene*/) { return shared.ids(list).all(); });
  return nb::cast(nb::ndarray<nb::numpy, const PartId>(ids->data(), {ids->size()}, holding(ids)));
}

/// The result of `use` for that part.
template <class Use>
auto read_part(SharedScene& shared, PartList list, PartId id, const Use& use) {
  return shared.read([&](const Scene& scene) {
    const size_t index = shared.index_of(list, id);
    return visit_list(scene, list, [&](const auto& parts) { return use(parts[index]); });
  });
}

nb::str part_name(SharedScene& shared, PartList list, PartId id) {
  return to_text(read_part(shared, list, id, [](const auto& part) { return part.name; }));
}

std::map<std::string, Value> part_values(SharedScene& shared, PartList list, PartId id) {
  return read_part(shared, list, id, []<class Part>(const Part& part) {
    if constexpr (is_one_of<Part, Mesh, Instance, GridVolume>) {
      return values_of({});
    } else {
      Part copy = part;
      return values_of(properties_of(copy));
    }
  });
}

template <class Shape>
void check_materials_stay(const std::vector<Shape>& shapes, const Marks& of_shapes,
                          const Scene& scene, const Marks& of_materials) {
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (of_shapes[i] || !of_materials[shapes[i].material]) continue;
    throw InputError(fmt::format("the material {} cannot be removed while the shape {} has it",
                                 in_quotes(scene.materials[shapes[i].material].name),
                                 in_quotes(shapes[i].name)));
  }
}

/// Where each part will be once the marked ones are gone.
std::vector<uint32_t> indices_after(const Marks& marks) {
  std::vector<uint32_t> indices(marks.size());
  uint32_t next = 0;
  for (size_t i = 0; i < marks.size(); ++i) indices[i] = marks[i] ? 0 : next++;
  return indices;
}

/// A mesh takes its instances along. Parts that are gone already are skipped.
void remove_parts(SharedScene& shared, const std::vector<std::pair<PartList, PartId>>& parts) {
  using enum PartList;
  shared.edit([&](Scene& scene) {
    ByList<Marks> marks;
    for (const PartList list : part_lists) marks[list].resize(shared.ids(list).all()->size());
    bool has_shapes = false;
    for (const auto& [list, id] : parts) {
      const std::optional<uint32_t> index = shared.ids(list).find(id);
      if (!index) continue;
      marks[list][*index] = true;
      has_shapes |= list != point_lights && list != suns;
    }
    for (size_t i = 0; i < scene.instances.size(); ++i) {
      if (marks[meshes][scene.instances[i].mesh]) marks[instances][i] = true;
    }
    check_materials_stay(scene.meshes, marks[meshes], scene, marks[materials]);
    check_materials_stay(scene.spheres, marks[spheres], scene, marks[materials]);

    const std::vector<uint32_t> new_mesh = indices_after(marks[meshes]);
    const std::vector<uint32_t> new_material = indices_after(marks[materials]);
    for (Instance& instance : scene.instances) instance.mesh = new_mesh[instance.mesh];
    for (Mesh& mesh : scene.meshes) mesh.material = new_material[mesh.material];
    for (Sphere& sphere : scene.spheres) sphere.material = new_material[sphere.material];
    for (const PartList list : part_lists) {
      shared.ids(list).erase(marks[list]);
      visit_list(scene, list, [&](auto& all) { erase_marked(all, marks[list]); });
    }
    if (has_shapes) ++shared.shapes_revision;
  });
}

/// Returns the ids that the model's parts have in the scene.
std::map<PartList, std::vector<PartId>> place_copy(SharedScene& shared, SharedScene& model,
                                                   const MatrixRows& rows) {
  // The two are locked in turn, since they may be one scene.
  Scene contents = model.read([](const Scene& scene) { return scene; });
  return shared.edit_shapes([&](Scene& scene) {
    ByList<ptrdiff_t> count_before;
    for (const PartList list : part_lists) count_before[list] = std::ssize(*shared.ids(list).all());
    add_model(std::move(contents), to_transform(rows), scene);
    std::map<PartList, std::vector<PartId>> added;
    for (const PartList list : part_lists) {
      const auto ids = shared.ids(list).all();
      added[list].assign(ids->begin() + count_before[list], ids->end());
    }
    return added;
  });
}

}  // namespace

void bind_parts(nb::module_& module, nb::class_<SharedScene>& scene_class) {
  nb::enum_<PartList>(module, "PartList")
      .value("materials", PartList::materials)
      .value("meshes", PartList::meshes)
      .value("instances", PartList::instances)
      .value("spheres", PartList::spheres)
      .value("point_lights", PartList::point_lights)
      .value("suns", PartList::suns)
      .value("volumes", PartList::volumes);
  scene_class.def("ids", ids_in)
      .def("index_of",
           [](SharedScene& self, PartList list, PartId id) {
             return self.read([&](const Scene& /*scene*/) { return self.index_of(list, id); });
           })
      .def("part_name", part_name)
      .def("part_values", part_values)
      .def("remove", remove_parts)
      .def("add_model", place_copy);
}

}  // namespace lambent::python
