// Meshes and their instances, to and from arrays.
#include <cstring>

#include "lambent/geometry/tangents.hpp"
#include "lambent/scene/validate.hpp"
#include "python/bindings.hpp"

namespace lambent::python {
namespace {

template <class Scalar, nb::ssize_t Columns>
using Rows =
    std::optional<nb::ndarray<const Scalar, nb::shape<-1, Columns>, nb::c_contig, nb::device::cpu>>;

template <class Element, class Array>
void assign_rows(std::vector<Element>& to, const Array& from) {
  if (!from) return;
  to.resize(from->shape(0));
  if (!to.empty()) std::memcpy(to.data(), from->data(), from->nbytes());
}

template <class Scalar, class Element>
nb::object rows_of(std::vector<Element> elements) {
  const auto held = std::make_shared<const std::vector<Element>>(std::move(elements));
  // Writing to a copy would silently do nothing, so it is read-only.
  return nb::cast(nb::ndarray<nb::numpy, const Scalar>(
      held->data(), {held->size(), sizeof(Element) / sizeof(Scalar)}, holding(held)));
}

/// Updates the given arrays of the mesh that has this id, or adds a mesh if there is no id. A new
/// mesh with no material gets a diffuse one. Returns its id.
PartId set_mesh(SharedScene& shared, std::optional<PartId> id, const std::string& name,
                const Rows<float, 3>& positions, const Rows<uint32_t, 3>& triangles,
                const Rows<float, 3>& normals, const Rows<float, 2>& uvs,
                const Rows<float, 4>& colors, std::optional<PartId> material_id) {
  return shared.edit_shapes([&](Scene& scene) {
    // It is made and checked in a scene of its own, so that a mistake changes nothing.
    Scene alone{.meshes = {id ? scene.meshes[shared.index_of(PartList::meshes, *id)] : Mesh{name}}};
    Mesh& mesh = alone.meshes[0];
    assign_rows(mesh.positions, positions);
    assign_rows(mesh.triangles, triangles);
    assign_rows(mesh.normals, normals);
    assign_rows(mesh.uvs, uvs);
    assign_rows(mesh.colors, colors);
    if (!mesh.triangles.empty()) mesh.point_radius = 0;
    if (positions || triangles || normals || uvs) mesh.tangents.clear();
    if (positions || triangles || normals) mesh.motion.reset();
    if (mesh.second_uvs.size() != mesh.positions.size()) mesh.second_uvs.clear();
    const bool needs_material = !id && !material_id;
    auto material = needs_material ? static_cast<uint32_t>(scene.materials.size()) : mesh.material;
    if (material_id) material = shared.index_of(PartList::materials, *material_id);
    mesh.material = 0;
    // Grey would darken vertex colours.
    const Material plain = mesh.colors.empty() ? Material{} : Material{.color = {Rgb::all(1)}};
    alone.materials = {needs_material ? plain : scene.materials.at(material)};
    validate_shapes(alone);
    add_missing_tangents(alone);
    if (needs_material) scene.materials.push_back(plain);
    mesh.material = material;
    return shared.store(PartList::meshes, scene.meshes, id, std::move(mesh));
  });
}

nb::object mesh_field(SharedScene& shared, PartId id, const std::string& field) {
  const auto read = [&](const auto& use) {
    return shared.read([&](const Scene& scene) {
      return use(scene.meshes[shared.index_of(PartList::meshes, id)]);
    });
  };
  const auto copy = [&](auto member) { return read(std::mem_fn(member)); };
  if (field == "material") {
    return nb::cast(
        read([&](const Mesh& mesh) { return shared.id_at(PartList::materials, mesh.material); }));
  }
  if (field == "triangles") return rows_of<uint32_t>(copy(&Mesh::triangles));
  if (field == "uvs") return rows_of<float>(copy(&Mesh::uvs));
  if (field == "colors") return rows_of<float>(copy(&Mesh::colors));
  return rows_of<float>(copy(field == "normals" ? &Mesh::normals : &Mesh::positions));
}

PartId add_instance(SharedScene& shared, PartId mesh_id, const MatrixRows& rows) {
  return shared.edit_shapes([&](Scene& scene) {
    const uint32_t mesh = shared.index_of(PartList::meshes, mesh_id);
    return shared.store(PartList::instances, scene.instances, {},
                        {scene.meshes[mesh].name, mesh, to_transform(rows)});
  });
}

void move_instance(SharedScene& shared, PartId id, const MatrixRows& rows) {
  shared.edit_shapes([&](Scene& scene) {
    scene.instances[shared.index_of(PartList::instances, id)].transform = to_transform(rows);
  });
}

/// The id of its mesh, and its matrix.
std::pair<PartId, MatrixRows> instance_fields(SharedScene& shared, PartId id) {
  return shared.read([&](const Scene& scene) {
    const Instance& instance = scene.instances[shared.index_of(PartList::instances, id)];
    const auto& [x, y, z, origin] = instance.transform;
    MatrixRows rows{};
    for (int i = 0; i < 3; ++i) rows.at(i) = {x[i], y[i], z[i], origin[i]};
    return std::pair{shared.id_at(PartList::meshes, instance.mesh), rows};
  });
}

}  // namespace

void bind_meshes(nb::class_<SharedScene>& scene_class) {
  const auto maybe = nb::arg().none();
  scene_class.def("set_mesh", set_mesh, maybe, nb::arg(), maybe, maybe, maybe, maybe, maybe, maybe)
      .def("mesh_field", mesh_field)
      .def("add_instance", add_instance)
      .def("move_instance", move_instance)
      .def("instance_fields", instance_fields);
}

}  // namespace lambent::python
