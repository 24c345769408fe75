#include "lambent/io/obj/obj.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/geometry/mesh_editing.hpp"
#include "lambent/geometry/triangulation.hpp"
#include "lambent/io/obj/libraries.hpp"
#include "lambent/io/obj/maps.hpp"
#include "lambent/io/obj/materials.hpp"
#include "lambent/io/obj/obj_file.hpp"
#include "lambent/io/source_file.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {
namespace obj {
namespace {

// What the file says about each triangle of a mesh.
struct Sources {
  std::vector<Corner> corners;
  std::vector<uint32_t> parts;
  std::vector<uint32_t> smoothing_groups;
};

Sources add_triangles(const ObjFile& file, Mesh& mesh) {
  Sources sources;
  std::span<const Corner> corners = file.corners;
  std::vector<uint32_t> polygon;
  std::vector<Triangle> pieces;
  for (const Face& face : file.faces) {
    polygon.clear();
    pieces.clear();
    for (const Corner& corner : corners.first(face.corner_count)) {
      polygon.push_back(corner.position);
    }
    try {
      triangulate(mesh.positions, polygon, pieces);
    } catch (const InputError& error) {
      throw InputError(fmt::format("line {}: {}", face.line, error.what()));
    }
    for (const Triangle& piece : pieces) {
      mesh.triangles.push_back({polygon[piece[0]], polygon[piece[1]], polygon[piece[2]]});
      for (const uint32_t corner : piece) sources.corners.push_back(corners[corner]);
      sources.parts.push_back(face.part);
      sources.smoothing_groups.push_back(face.smoothing_group);
    }
    corners = corners.subspan(face.corner_count);
  }
  return sources;
}

void add_normals(const ObjFile& file, const Sources& sources, Mesh& mesh) {
  const bool are_all_given = std::ranges::count(sources.corners, absent, &Corner::normal) == 0;
  std::vector<Vec3> normals = are_all_given ? std::vector<Vec3>(sources.corners.size())
                                            : smooth_corner_normals(mesh, sources.smoothing_groups);
  for (size_t i = 0; i < normals.size(); ++i) {
    if (sources.corners[i].normal != absent) normals[i] = file.normals[sources.corners[i].normal];
  }
  set_from_corners(mesh, &Mesh::normals, normals);
}

void add_uvs(const ObjFile& file, const Sources& sources, Mesh& mesh) {
  std::vector<Vec2> uvs(sources.corners.size());
  for (size_t i = 0; i < uvs.size(); ++i) {
    if (sources.corners[i].uv != absent) uvs[i] = file.uvs[sources.corners[i].uv];
  }
  set_from_corners(mesh, &Mesh::uvs, uvs);
}

// An attribute that only other parts of the file have is zero throughout this one.
template <class T>
void drop_if_zero(std::vector<T>& values) {
  if (std::ranges::all_of(values, [](T value) { return value == T{}; })) values = std::vector<T>();
}

/// One mesh and one instance for each of the file's parts, in order, and no materials yet.
Scene build_shapes(const ObjFile& file) {
  LocalPositions local = to_local(file.positions);
  // The parts are separated last, so that smoothing reaches across a change of material.
  Mesh whole{.positions = std::move(local.offsets), .colors = file.colors};
  const Sources sources = add_triangles(file, whole);
  add_normals(file, sources, whole);
  add_uvs(file, sources, whole);

  Scene scene{.meshes = split_mesh(whole, sources.parts, file.parts.size())};
  for (uint32_t i = 0; i < scene.meshes.size(); ++i) {
    Mesh& mesh = scene.meshes[i];
    mesh.name = file.parts[i].name;
    drop_if_zero(mesh.normals);
    drop_if_zero(mesh.uvs);
    scene.instances.push_back({mesh.name, i, Transform::translation(local.origin)});
  }
  return scene;
}

void add_materials(const ObjFile& file, const std::filesystem::path& path,
                   const LoadOptions& options, bool guesses, Scene& scene) {
  auto [used, material_of_part] = read_used_materials(file, path, options, guesses);
  for (size_t i = 0; i < scene.meshes.size(); ++i) scene.meshes[i].material = material_of_part[i];

  const bool is_current = options.revision != ReaderRevision::release_0_2;
  Repairs repairs;
  if (is_current) {
    repair_inverted_dissolve(used, repairs);
    std::ranges::for_each(used, restate_classic_keys);
  }
  load_maps(used, options);
  for (MtlMaterial& material : used) {
    // The default grey would darken vertex colours.
    if (!file.colors.empty()) material.values.try_emplace(Key::diffuse, Rgb{1, 1, 1});
    scene.materials.push_back(to_material(material));
  }
  if (is_current) cut_out_by_color_alpha(used, scene, repairs);
  repairs.report(options.warn);
}

// If the guessed materials fail to load, tries again without guessing. An error then is the file's.
void add_best_materials(const ObjFile& file, const std::filesystem::path& path,
                        const LoadOptions& options, Scene& scene) {
  std::vector<std::string> warnings;
  LoadOptions trial = options;
  trial.warn = [&](const std::string& warning) { warnings.push_back(warning); };
  try {
    add_materials(file, path, trial, options.revision != ReaderRevision::release_0_2, scene);
  } catch (const InputError& error) {
    scene.materials.clear();
    add_materials(file, path, options, /*guesses=*/false, scene);
    warnings = {fmt::format("{}: the materials that it seems to mean are not used: {}",
                            path.string(), error.what())};
  }
  std::ranges::for_each(warnings, options.warn);
}

Scene shapes_of(const ObjFile& file, const std::filesystem::path& path,
                const LoadOptions& options) {
  return naming_file(path, options, [&](const WarningSink& /*warn*/) {
    if (file.faces.empty()) {
      throw InputError(file.has_bad_vertices
                           ? "the model has no faces whose corners are all finite"
                           : "the model has no faces, so there is nothing to see");
    }
    return build_shapes(file);
  });
}

}  // namespace
}  // namespace obj

Scene load_obj_shapes(const std::filesystem::path& path, const LoadOptions& options) {
  obj::ObjFile file = obj::parse_obj(path, options);
  for (auto& face : file.faces) face.part = 0;
  file.parts.resize(1);
  return obj::shapes_of(file, path, options);
}

Scene load_obj(const std::filesystem::path& path, const LoadOptions& options) {
  const obj::ObjFile file = obj::parse_obj(path, options);
  Scene scene = obj::shapes_of(file, path, options);
  obj::add_best_materials(file, path, options, scene);
  return scene;
}

}  // namespace lambent
