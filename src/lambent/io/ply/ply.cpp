#include "lambent/io/ply/ply.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <string_view>
#include <vector>

#include "lambent/base/error.hpp"
#include "lambent/base/names.hpp"
#include "lambent/base/vector.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/io/load_options.hpp"
#include "lambent/io/mesh/conventions.hpp"
#include "lambent/io/mesh/polygons.hpp"
#include "lambent/io/mesh/texture_files.hpp"
#include "lambent/io/ply/records.hpp"
#include "lambent/io/source_file.hpp"

namespace lambent {
namespace ply {
namespace {

/// A face's part is an index into `texture_files`, or one past it for no texture.
struct PlyFile : Polygons {
  std::vector<std::string> texture_files;
  bool holds_splats = false;
};

using Names = std::initializer_list<std::string_view>;
using Column = std::optional<size_t>;

enum class Shape : uint8_t { scalar, list };

Column find(const Element& element, Names names, Shape shape = Shape::scalar) {
  for (size_t i = 0; i < element.properties.size(); ++i) {
    const Property& property = element.properties[i];
    if (property.count_type.has_value() == (shape == Shape::list) &&
        std::ranges::count(names, property.name) > 0) {
      return i;
    }
  }
  return std::nullopt;
}

[[noreturn]] void fail_for_lack_of(std::string_view needed, const Element& element) {
  std::string names;
  for (const Property& property : element.properties)
    names.append(" ").append(in_quotes(property.name));
  throw InputError(fmt::format("each {} needs {}, but its properties are:{}", element.name, needed,
                               names.empty() ? " none" : names));
}

// The three properties that make up a vector.
struct Columns {
  Column x, y, z;

  bool exist() const { return x && y && z; }
  Vec3d read(const RecordReader& record) const {
    return {record.scalar(*x), record.scalar(*y), record.scalar(*z)};
  }
};

class ColorColumns {
 public:
  ColorColumns(const Element& element, ReaderRevision revision)
      : columns_{find(element, {"red", "diffuse_red", "r"}),
                 find(element, {"green", "diffuse_green", "g"}),
                 find(element, {"blue", "diffuse_blue", "b"})},
        harmonics_{find(element, {"f_dc_0"}), find(element, {"f_dc_1"}), find(element, {"f_dc_2"})},
        type_(columns_.exist() ? element.properties[*columns_.x].type : Type::float32),
        revision_(revision) {}

  bool is_of_splats() const { return harmonics_.exist(); }

  void append(RecordReader& record, std::vector<Vec4>& colors) const {
    if (!columns_.exist() && !is_of_splats()) return;
    const Vec3 color =
        to_float(columns_.exist() ? columns_.read(record) : mean_color_of_splat(record));
    const bool is_kept = is_finite(color) || revision_ == ReaderRevision::release_0_2;
    if (!is_kept) record.note(repair::bad_attribute);
    colors.push_back(is_kept ? Vec4{color.x, color.y, color.z, 1} : uncolored);
  }

  void decode(std::span<Vec4> colors) const {
    const bool is_real = type_ == Type::float32 || type_ == Type::float64;
    const float integer_scale = type_ == Type::uint16 ? 65535 : 255;
    decode_vertex_colors(colors, is_real ? full_scale_of(colors) : integer_scale);
  }

 private:
  /// That is the term of degree 0 in its spherical harmonics.
  Vec3d mean_color_of_splat(const RecordReader& record) const {
    const Vec3d color = Vec3d::all(0.5) + harmonics_.read(record) * (std::numbers::inv_sqrtpi / 2);
    return min(color, Vec3d::all(1));
  }

  Columns columns_;
  Columns harmonics_;
  Type type_;
  ReaderRevision revision_;
};

Vec2 to_uv(double u, double v, RecordReader& record) {
  const Vec2 uv{static_cast<float>(u), static_cast<float>(v)};
  if (std::isfinite(uv.x) && std::isfinite(uv.y)) return from_upward_uv(uv);
  record.note(repair::bad_attribute);
  return {0, 0};
}

template <class Visitor>
void for_each_record(const Element& element, RecordReader& reader, Visitor visit) {
  for (uint64_t i = 0; i < element.count; ++i) {
    try {
      reader.read(element, i);
      visit();
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", reader.place(), error.what()));
    }
  }
}

// Scanners write NaN where they could not estimate a normal.
Vec3 to_normal(Vec3d direction, RecordReader& record) {
  if (is_finite(to_float(direction))) return to_float(direction);
  record.note(repair::bad_attribute);
  return {0, 0, 0};
}

void read_vertices(const Element& element, ReaderRevision revision, RecordReader& record,
                   PlyFile& file) {
  const Columns position{find(element, {"x"}), find(element, {"y"}), find(element, {"z"})};
  const Columns normal{find(element, {"nx", "normal_x"}), find(element, {"ny", "normal_y"}),
                       find(element, {"nz", "normal_z"})};
  const Column u = find(element, {"u", "s", "texture_u", "texture_s"});
  const Column v = find(element, {"v", "t", "texture_v", "texture_t"});
  const ColorColumns color(element, revision);
  if (!position.exist()) fail_for_lack_of("x, y and z", element);

  file.holds_splats = color.is_of_splats();
  file.positions.reserve(element.count);
  for_each_record(element, record, [&] {
    if (!file.add_position(position.read(record))) record.note(repair::bad_vertex);
    if (normal.exist()) file.normals.push_back(to_normal(normal.read(record), record));
    if (u && v) file.uvs.push_back(to_uv(record.scalar(*u), record.scalar(*v), record));
    color.append(record, file.colors);
  });
  color.decode(file.colors);
}

uint32_t to_index(double value, uint64_t count, std::string_view kind) {
  if (!(value >= 0 && value < static_cast<double>(count)) ||
      value != static_cast<uint32_t>(value)) {
    throw InputError(
        fmt::format("there is no {} {}: they count from 0, and there are {}", kind, value, count));
  }
  return static_cast<uint32_t>(value);
}

// A face without a texture has an empty list.
void append_corner_uvs(std::span<const double> values, size_t corner_count, RecordReader& record,
                       PlyFile& file) {
  if (!values.empty() && values.size() != 2 * corner_count) {
    throw InputError(fmt::format("it has {} corners but {} numbers in \"texcoord\"", corner_count,
                                 values.size()));
  }
  for (size_t i = 0; i < values.size(); i += 2) {
    file.corner_uvs.push_back(to_uv(values[i], values[i + 1], record));
  }
  file.corner_uvs.resize(file.corners.size());
}

void read_faces(const Element& element, uint64_t vertex_count, ReaderRevision revision,
                RecordReader& record, PlyFile& file) {
  const Column indices = find(element, {"vertex_indices", "vertex_index"}, Shape::list);
  const Column uvs = find(element, {"texcoord"}, Shape::list);
  const Column texture = find(element, {"texnumber"});
  const ColorColumns color(element, revision);
  if (!indices) fail_for_lack_of("a list called vertex_indices or vertex_index", element);

  const auto texture_count = static_cast<uint32_t>(file.texture_files.size());
  file.face_sizes.reserve(element.count);
  file.corners.reserve(3 * element.count);
  uint64_t triangles = 0;
  for_each_record(element, record, [&] {
    const std::span<const double> corners = record.list(*indices);
    limits::triangles.check(triangles += max<size_t>(corners.size(), 2) - 2);
    for (const double corner : corners) {
      file.corners.push_back(to_index(corner, vertex_count, "vertex"));
    }
    file.face_sizes.push_back(static_cast<uint32_t>(corners.size()));
    if (uvs) append_corner_uvs(record.list(*uvs), corners.size(), record, file);
    if (texture && texture_count > 0) {
      const double number = record.scalar(*texture);
      file.face_parts.push_back(number < 0 ? texture_count
                                           : to_index(number, texture_count, "texture"));
    }
    color.append(record, file.face_colors);
  });
  color.decode(file.face_colors);
}

const Element* find_element(const Header& header, std::string_view name) {
  const auto found = std::ranges::find(header.elements, name, &Element::name);
  return found == header.elements.end() || found->count == 0 ? nullptr : &*found;
}

/// Neither its errors nor its warnings name the file.
PlyFile parse_ply(std::string_view bytes, ReaderRevision revision, const WarningSink& warn) {
  const Header header = take_header(bytes, bytes.size());
  const Element* const vertices = find_element(header, "vertex");
  const Element* const faces = find_element(header, "face");
  const uint64_t vertex_count = vertices != nullptr ? vertices->count : 0;

  PlyFile file{.texture_files = header.texture_files};
  RecordReader reader(bytes, header.encoding);
  for (const Element& element : header.elements) {
    if (&element == vertices) {
      read_vertices(element, revision, reader, file);
    } else if (&element == faces) {
      read_faces(element, vertex_count, revision, reader, file);
    } else if (element.count > 0) {
      warn(fmt::format("the element {} is ignored", in_quotes(element.name)));
      // Records with no properties take no bytes, so nothing bounds the time to step over them.
      if (!element.properties.empty()) for_each_record(element, reader, [] {});
    }
  }
  reader.finish(warn);
  return file;
}

// Reads only the header, so that a huge file over the limits is refused without being loaded.
Header read_header(const std::filesystem::path& path, const LoadOptions& options) {
  const SourceFile file(path, options);
  const uint64_t file_size = file.size();
  const std::string start = file.read(limits::ply_header_bytes.most + 1);
  return naming_file(path, options, [&](const WarningSink& /*warn*/) {
    std::string_view bytes = start;
    Header header = take_header(bytes, file_size);
    const Element* const vertices = find_element(header, "vertex");
    if (vertices != nullptr && find_element(header, "face") == nullptr)
      limits::points.check(vertices->count);
    return header;
  });
}

struct Model {
  PolygonMeshes parts;  ///< One for each texture, and one more for faces that have none.
  std::vector<std::string> texture_files;
};

Model read_model(const std::filesystem::path& path, const LoadOptions& options) {
  read_header(path, options);
  std::string bytes = SourceFile(path, options).read();
  return naming_file(path, options, [&](const WarningSink& warn) {
    PlyFile file = parse_ply(bytes, options.revision, warn);
    std::string().swap(bytes);  // Frees them before the mesh needs the room.
    if (file.holds_splats && file.face_sizes.empty()) {
      warn("Gaussian splats are drawn as points, without their shapes and opacities");
    }
    if (!prefers_face_colors(file.colors, file.face_colors)) file.face_colors.clear();
    std::vector<std::string> texture_files = std::move(file.texture_files);
    return Model{build_meshes(std::move(file), texture_files.size() + 1, warn), texture_files};
  });
}

Material material_for(const Mesh& mesh, const std::string& name,
                      const std::shared_ptr<const TextureImage>& bitmap) {
  if (!bitmap || mesh.uvs.empty() || mesh.triangles.empty()) return plain_material_for(mesh, name);
  // A scan that has a texture and vertex colours holds the same colours twice.
  return {.name = name, .color = {{1, 1, 1}, Texture{.bitmap = bitmap}}, .vertex_colors = false};
}

}  // namespace
}  // namespace ply

SceneSize measure_ply(const std::filesystem::path& path, const LoadOptions& options) {
  SceneSize size;
  for (const ply::Element& element : ply::read_header(path, options).elements) {
    if (element.name == "vertex") size.vertices = element.count;
    if (element.name == "face") size.triangles = element.count;
  }
  return size;
}

Scene load_ply_shapes(const std::filesystem::path& path, const LoadOptions& options) {
  ply::Model model = ply::read_model(path, options);
  const std::vector<Material> materials(model.parts.meshes.size());
  return naming_file(path, options, [&](const WarningSink& /*warn*/) {
    return scene_of(std::move(model.parts), materials, path.stem().string(), options.point_size);
  });
}

Scene load_ply(const std::filesystem::path& path, const LoadOptions& options) {
  ply::Model model = ply::read_model(path, options);
  const std::string name = path.stem().string();

  std::vector<TextureRequest> requests;
  for (const std::string& texture : model.texture_files) {
    requests.push_back({path, texture, path.string(), name});
  }
  std::vector<std::shared_ptr<const TextureImage>> bitmaps = load_textures(requests, options);
  bitmaps.emplace_back();  // For faces without a texture.

  std::vector<Material> materials;
  for (size_t i = 0; i < bitmaps.size(); ++i) {
    materials.push_back(ply::material_for(model.parts.meshes[i], name, bitmaps[i]));
  }
  return naming_file(path, options, [&](const WarningSink& /*warn*/) {
    return scene_of(std::move(model.parts), materials, name, options.point_size);
  });
}

}  // namespace lambent
