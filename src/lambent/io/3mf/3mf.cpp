#include "lambent/io/3mf/3mf.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/base/names.hpp"
#include "lambent/io/3mf/paints.hpp"
#include "lambent/io/3mf/slicers.hpp"
#include "lambent/io/load_cache.hpp"
#include "lambent/io/mesh/polygons.hpp"
#include "lambent/io/mesh/words.hpp"
#include "lambent/io/scene_size.hpp"

namespace lambent {
namespace three_mf {
namespace {

constexpr Repair slicer_paint = "colours that were painted in a slicer are ignored";
constexpr Repair other_shapes =
    "beam lattices, booleans, displacement and level sets are not drawn";

double metres_per_unit(pugi::xml_node model) {
  constexpr std::array<std::string_view, 6> names{"micron", "millimeter", "centimeter",
                                                  "inch",   "foot",       "meter"};
  constexpr std::array metres{1e-6, 1e-3, 1e-2, 0.0254, 0.3048, 1.0};
  return metres.at(
      find_name("unit", in_lower_case(model.attribute("unit").as_string("millimeter")), names));
}

/// Slices only repeat a mesh, so they too can be ignored.
void check_extensions(pugi::xml_node model) {
  constexpr std::array<std::string_view, 4> known{"/core/", "/material/", "/production/",
                                                  "/slice/"};
  for (std::string_view rest = model.attribute("requiredextensions").value();
       !trimmed(rest).empty();) {
    const std::string prefix(take_word(rest));
    const std::string_view address =
        model.attribute(("xmlns:" + prefix).c_str()).as_string(prefix.c_str());
    const auto names_it = [&](std::string_view part) {
      return address.find(part) != std::string_view::npos;
    };
    if (std::ranges::none_of(known, names_it)) {
      throw InputError(
          fmt::format("the required extension {} is not supported", in_quotes(address)));
    }
  }
}

Transform read_transform(Part& part, pugi::xml_node element) {
  const std::vector<double> m = part.numbers(element, "transform");
  if (m.empty()) return {};
  if (m.size() != 12)
    throw InputError(
        fmt::format("{}: a transform needs 12 numbers, not {}", describe(element), m.size()));
  return {{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}, {m[9], m[10], m[11]}};
}

/// An object's meshes in the scene, and the objects that it is made of.
struct Object {
  struct Component {
    const Object* object;
    Transform transform;
  };

  std::string name;
  Vec3d origin{0, 0, 0};
  std::vector<uint32_t> meshes;
  std::vector<Component> components;
  uint64_t instance_count = 0;
  uint64_t depth = 0;
};

class PackageReader {
 public:
  PackageReader(std::filesystem::path package, const LoadOptions& options, WarningSink warn)
      : package_(std::move(package)),
        options_(options),
        warn_(std::move(warn)),
        paints_(package_.stem(), repairs_) {}

  /// All but the materials.
  Scene read_build() {
    Part& root = part_named(find_root());
    if (std::ranges::count(options_.archives.back()->members(), SlicerVolumes::file_name,
                           &Archive::Member::name) > 0) {
      volumes_ = {Part(package_ / SlicerVolumes::file_name, options_, repairs_, node_count_),
                  repairs_};
    }
    Object build;
    add_components(root, children_named(child_named(root.root(), "build"), "item"), 0, build);
    if (build.instance_count == 0) throw InputError("the model's build has no faces");
    place(build, package_.stem(), Transform::scaling(Vec3d::all(metres_per_unit(root.root()))));
    for (const auto& [path, part] : parts_) part.finish();
    repairs_.report(warn_);
    return std::move(scene_);
  }

  Paints& paints() { return paints_; }

 private:
  /// Names in a package start at its root, and letter case does not count.
  std::filesystem::path find_file(const std::string& name) const {
    return options_.archives.back()->find({package_ / "root", name}).file;
  }

  std::string find_root() {
    const Part relationships(find_file("_rels/.rels"), options_, repairs_, node_count_);
    for (const pugi::xml_node each : relationships.root()) {
      if (std::string_view(each.attribute("Type").value()).ends_with("/3dmodel"))
        return each.attribute("Target").value();
    }
    throw InputError("this is not 3MF: the package names no 3D model");
  }

  Part& part_named(const std::string& name) {
    const std::filesystem::path path = find_file(name);
    const auto [entry, is_new] = parts_.try_emplace(path, path, options_, repairs_, node_count_);
    if (is_new) check_extensions(entry->second.root());
    return entry->second;
  }

  void add_components(Part& part, std::span<const pugi::xml_node> references, uint64_t level,
                      Object& whole) {
    for (const pugi::xml_node reference : references) {
      const std::string elsewhere = attribute_named(reference, "path").value();
      Part& owner = elsewhere.empty() ? part : part_named(elsewhere);
      const Object& object =
          object_of(owner, owner.resource(read_index(reference, "objectid")), level + 1);
      if (object.instance_count == 0) continue;
      whole.components.push_back({&object, read_transform(part, reference)});
      limits::instances.check(whole.instance_count += object.instance_count);
      limits::component_depth.check(whole.depth = max(whole.depth, object.depth + 1));
    }
  }

  const Object& object_of(Part& part, pugi::xml_node element, uint64_t level) {
    if (const auto known = objects_.find(element); known != objects_.end()) {
      if (!known->second) throw InputError(describe(element) + " is a component of itself");
      return *known->second;
    }
    if (local_name(element) != "object") throw InputError(describe(element) + " is not an object");
    limits::component_depth.check(level);
    std::optional<Object>& slot = objects_[element];
    Object object{.name = shortened_name(element.attribute("name").value())};
    // Slicers keep the volumes that only change their settings as "other".
    if (std::string_view(element.attribute("type").value()) == "other") return slot.emplace(object);
    for (const pugi::xml_node shape : element) {
      const std::string_view kind = local_name(shape);
      if (kind == "mesh") add_mesh(part, element, shape, object);
      if (kind == "components")
        add_components(part, children_named(shape, "component"), level, object);
      if (kind == "booleanshape" || kind == "displacementmesh" || kind == "levelset" ||
          !child_named(shape, "beamlattice").empty()) {
        repairs_.note(other_shapes, [&] { return describe(element); });
      }
    }
    return slot.emplace(std::move(object));
  }

  /// Null if the triangle has no properties. Without its own it takes the object's.
  std::array<const Paint*, 3> paints_of(Part& part, pugi::xml_node object,
                                        pugi::xml_node triangle) {
    const bool has_own = find_index(triangle, "p1").has_value();
    std::optional<uint32_t> id = has_own ? find_index(triangle, "pid") : std::nullopt;
    if (!id) id = find_index(object, "pid");
    if (!id || (!has_own && !find_index(object, "pindex"))) return {};
    const std::vector<Paint>& group = paints_.group(part, *id);
    const Paint* first =
        &group[read_index(has_own ? triangle : object, has_own ? "p1" : "pindex", group.size())];
    const auto other = [&](const char* name) {
      return has_own && find_index(triangle, name)
                 ? &group[read_index(triangle, name, group.size())]
                 : first;
    };
    return {first, other("p2"), other("p3")};
  }

  /// `materials` gets the material of each part.
  Polygons read_polygons(Part& part, pugi::xml_node object, pugi::xml_node mesh,
                         std::vector<uint32_t>& materials) {
    const std::vector<pugi::xml_node> vertices =
        children_named(child_named(mesh, "vertices"), "vertex");
    const std::vector<pugi::xml_node> triangles =
        volumes_.printed(object, children_named(child_named(mesh, "triangles"), "triangle"));
    if (std::ranges::any_of(triangles, is_painted))
      repairs_.note(slicer_paint, [&] { return describe(object); });
    size_.add({.triangles = triangles.size(), .vertices = vertices.size()});
    Polygons polygons{.face_sizes = std::vector<uint32_t>(triangles.size(), 3)};
    for (const pugi::xml_node vertex : vertices) {
      if (polygons.add_position(
              {part.number(vertex, "x"), part.number(vertex, "y"), part.number(vertex, "z")}))
        continue;
      repairs_.note(repair::bad_vertex, [&] { return describe(object); });
    }
    std::map<uint32_t, uint32_t> part_of_material;
    const auto set_corner = [&]<class T>(std::vector<T>& values, const std::optional<T>& value) {
      if (!value) return;
      values.resize(3 * triangles.size());
      values[polygons.corners.size()] = *value;
    };
    for (const pugi::xml_node triangle : triangles) {
      const std::array<const Paint*, 3> paints = paints_of(part, object, triangle);
      const uint32_t material = paints[0] != nullptr ? paints[0]->material : 0;
      const auto [entry, is_new] = part_of_material.try_emplace(material, materials.size());
      if (is_new) materials.push_back(material);
      polygons.face_parts.push_back(entry->second);
      for (size_t i = 0; i < 3; ++i) {
        if (paints[i] != nullptr) {
          set_corner(polygons.corner_colors, paints[i]->color);
          set_corner(polygons.corner_uvs, paints[i]->uv);
        }
        polygons.corners.push_back(
            read_index(triangle, std::array{"v1", "v2", "v3"}[i], vertices.size()));
      }
    }
    return polygons;
  }

  void add_mesh(Part& part, pugi::xml_node element, pugi::xml_node mesh, Object& object) {
    try {
      std::vector<uint32_t> materials;
      Polygons polygons = read_polygons(part, element, mesh, materials);
      if (materials.empty()) return;
      size_.add({.meshes = materials.size()});
      PolygonMeshes built = build_meshes(std::move(polygons), materials.size(), warn_);
      object.origin = built.origin;
      for (size_t i = 0; i < materials.size(); ++i) {
        if (built.meshes[i].triangles.empty()) continue;
        built.meshes[i].name = object.name;
        built.meshes[i].material = materials[i];
        object.meshes.push_back(scene_.meshes.size());
        ++object.instance_count;
        scene_.meshes.push_back(std::move(built.meshes[i]));
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", describe(element), error.what()));
    }
  }

  /// An object that has no name takes that of what it is a part of.
  void place(const Object& object, const std::string& name_of_whole, const Transform& transform) {
    const std::string& name = object.name.empty() ? name_of_whole : object.name;
    const Transform placing = transform * Transform::translation(object.origin);
    if (!is_finite(placing))
      throw InputError(fmt::format("the transform of {} is not finite", in_quotes(name)));
    for (const uint32_t mesh : object.meshes) scene_.instances.push_back({name, mesh, placing});
    for (const auto& [component, inner] : object.components)
      place(*component, name, transform * inner);
  }

  std::filesystem::path package_;
  const LoadOptions& options_;
  WarningSink warn_;
  Repairs repairs_;
  uint64_t node_count_ = 0;
  SlicerVolumes volumes_;
  Paints paints_;
  std::map<std::filesystem::path, Part> parts_;
  std::map<pugi::xml_node, std::optional<Object>> objects_;  ///< Empty while it is being read.
  SceneSize size_;
  Scene scene_;
};

/// Gives the scene only the materials that its meshes use.
void set_materials(std::span<const Material> all, Scene& scene) {
  std::map<uint32_t, uint32_t> kept;
  for (Mesh& mesh : scene.meshes) {
    const auto [entry, is_new] = kept.try_emplace(mesh.material, scene.materials.size());
    if (is_new) scene.materials.push_back(all[mesh.material]);
    if (!all[mesh.material].vertex_colors) mesh.colors = {};
    mesh.material = entry->second;
  }
}

}  // namespace
}  // namespace three_mf

Scene load_3mf(const std::filesystem::path& path, const LoadOptions& options) {
  LoadOptions within = options;
  open_archive(path, within);
  std::optional<three_mf::PackageReader> reader;
  Scene scene = naming_file(path, options, [&](const WarningSink& warn) {
    return reader.emplace(path, within, warn).read_build();
  });
  three_mf::set_materials(std::move(reader->paints()).finish(path, within), scene);
  return scene;
}

}  // namespace lambent
