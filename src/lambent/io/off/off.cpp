#include "lambent/io/off/off.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "lambent/base/names.hpp"
#include "lambent/io/image/byte_reader.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/io/mesh/conventions.hpp"
#include "lambent/io/mesh/numbers.hpp"
#include "lambent/io/mesh/polygons.hpp"
#include "lambent/io/mesh/words.hpp"
#include "lambent/io/source_file.hpp"

namespace lambent {
namespace off {
namespace {

constexpr Repair extra_values = "values that the header does not announce are ignored";

/// The keyword is [ST][C][N][4]OFF.
struct Keyword {
  bool has_uvs = false;
  bool has_colors = false;
  bool has_normals = false;
  bool is_homogeneous = false;
  bool is_binary = false;
};

/// The numbers of a file. In text, a record is a line.
class Values {
 public:
  Values(std::string_view bytes, Repairs& repairs)
      : unread_(without_byte_order_mark(bytes)),
        repairs_(repairs),
        numbers_(repairs, [this] { return place(); }) {}

  /// The keyword may be left out, and ModelNet joins the first count to it.
  Keyword read_keyword() {
    if (!find_line()) throw InputError("the file is empty");
    const auto take = [&](std::string_view letters) {
      line_ = trimmed(line_);
      const bool is_there = in_lower_case(line_.substr(0, letters.size())) == letters;
      if (is_there) line_.remove_prefix(letters.size());
      return is_there;
    };
    Keyword keyword;
    if (std::string_view rest = line_; parse_integer(take_word(rest))) return keyword;
    keyword.has_uvs = take("st");
    keyword.has_colors = take("c");
    keyword.has_normals = take("n");
    keyword.has_colors |= take("c");
    keyword.is_homogeneous = take("4");
    if (!take("off"))
      throw InputError(R"(this is not OFF in ASCII or UTF-8: it does not start with "OFF")");
    keyword.is_binary = take("binary");
    if (keyword.is_binary) binary_.emplace(unread_);
    return keyword;
  }

  void begin_record() {
    if (!binary_ && !find_line()) throw InputError("the file is cut short");
  }
  void end_record() {
    if (!line_is_over()) note(extra_values);
    line_ = {};
  }

  double real(Magnitude magnitude) {
    return binary_ ? std::bit_cast<float>(binary_->big_endian<uint32_t>())
                   : numbers_.read(word(), magnitude);
  }

  uint64_t count() {
    if (binary_) return binary_->big_endian<uint32_t>();
    const std::string_view text = word();
    const std::optional<int64_t> value = parse_integer(text);
    if (!value || *value < 0)
      throw InputError("expected a count or an index, not " + in_quotes(text));
    return *value;
  }

  /// How many values are left in the record. In binary, that is what the caller expects.
  size_t left(size_t in_binary) const {
    if (binary_) return in_binary;
    size_t words = 0;
    for (std::string_view rest = line_; !take_word(rest).empty();) ++words;
    return words;
  }

  size_t bytes_left() const {
    return binary_ ? binary_->rest().size() : line_.size() + unread_.size();
  }
  std::string place() const {
    return binary_ ? fmt::format("{} bytes from the end", bytes_left())
                   : fmt::format("line {}", line_number_);
  }
  void note(Repair kind) {
    repairs_.note(kind, [this] { return place(); });
  }
  void finish() {
    if (!binary_ && find_line()) note(extra_values);
    numbers_.finish();
  }

 private:
  bool line_is_over() const { return trimmed(line_).empty(); }

  bool find_line() {
    while (line_is_over() && !unread_.empty()) {
      line_ = take_line(unread_);
      line_ = line_.substr(0, line_.find('#'));
      ++line_number_;
    }
    return !line_is_over();
  }

  std::string_view word() {
    begin_record();
    return take_word(line_);
  }

  std::string_view unread_, line_;
  size_t line_number_ = 0;
  std::optional<ByteReader> binary_;
  Repairs& repairs_;
  NumberReader numbers_;
};

Vec3d read_vector(Values& values, Magnitude magnitude) {
  return {values.real(magnitude), values.real(magnitude), values.real(magnitude)};
}

/// Reads so many values. Fewer than three are an index into a colour map that no file brings.
Vec4 read_color(Values& values, uint64_t count) {
  if (count > 4) throw InputError(fmt::format("a colour has at most four values, not {}", count));
  std::array<double, 4> read{};
  for (size_t i = 0; i < count; ++i) read[i] = values.real(Magnitude::small);
  const Vec3 color = to_float({read[0], read[1], read[2]});
  return count >= 3 && is_finite(color) ? Vec4{color.x, color.y, color.z, 1} : uncolored;
}

void read_vertex(Values& values, const Keyword& keyword, Polygons& polygons) {
  const Vec3d position = read_vector(values, Magnitude::any);
  const double weight = keyword.is_homogeneous ? values.real(Magnitude::any) : 1;
  if (!polygons.add_position(position / weight)) values.note(repair::bad_vertex);
  if (keyword.has_normals) {
    const Vec3 normal = to_float(read_vector(values, Magnitude::small));
    polygons.normals.push_back(is_finite(normal) ? normal : Vec3{});
  }
  const size_t uv_values = keyword.has_uvs ? 2 : 0;
  if (keyword.has_colors) {
    polygons.colors.push_back(
        read_color(values, max(values.left(4 + uv_values), uv_values) - uv_values));
  }
  // The format names no picture that these could address.
  for (size_t i = 0; i < uv_values; ++i) values.real(Magnitude::small);
}

void read_face(Values& values, const Keyword& keyword, Polygons& polygons) {
  const uint64_t size = values.count();
  limits::list_length.check(size);
  for (uint64_t i = 0; i < size; ++i) {
    const uint64_t vertex = values.count();
    if (vertex >= polygons.positions.size()) {
      throw InputError(fmt::format("there is no vertex {}: they count from 0, and there are {}",
                                   vertex, polygons.positions.size()));
    }
    polygons.corners.push_back(vertex);
  }
  const Vec4 color = read_color(values, keyword.is_binary ? values.count() : values.left(0));
  if (color != uncolored || !polygons.face_colors.empty()) {
    polygons.face_colors.resize(polygons.face_sizes.size(), uncolored);
    polygons.face_colors.push_back(color);
  }
  polygons.face_sizes.push_back(size);
}

Polygons read_polygons(Values& values, const Keyword& keyword) {
  const uint64_t vertex_count = values.count();
  const uint64_t face_count = values.count();
  if (values.left(1) > 0) values.count();  // Of edges, which nothing lists.
  values.end_record();
  limits::vertices.check(vertex_count);
  limits::triangles.check(face_count);
  if (5 * vertex_count + face_count > values.bytes_left()) {
    throw InputError(fmt::format("the file is cut short: it cannot hold {} vertices and {} faces",
                                 vertex_count, face_count));
  }
  Polygons polygons;
  uint64_t triangles = 0;
  for (uint64_t record = 0; record < vertex_count + face_count; ++record) {
    values.begin_record();
    if (record < vertex_count) {
      read_vertex(values, keyword, polygons);
    } else {
      read_face(values, keyword, polygons);
      limits::triangles.check(triangles += max(polygons.face_sizes.back(), 2U) - 2);
    }
    values.end_record();
  }
  for (std::vector<Vec4>* colors : {&polygons.colors, &polygons.face_colors}) {
    decode_vertex_colors(*colors, full_scale_of(*colors));
  }
  if (!prefers_face_colors(polygons.colors, polygons.face_colors)) polygons.face_colors.clear();
  return polygons;
}

}  // namespace
}  // namespace off

Scene load_off(const std::filesystem::path& path, const LoadOptions& options) {
  const FileBytes file = SourceFile(path, options).bytes();
  return naming_file(path, options, [&](const WarningSink& warn) {
    Repairs repairs;
    off::Values values(file.view(), repairs);
    const off::Keyword keyword = values.read_keyword();
    Polygons polygons;
    try {
      polygons = read_polygons(values, keyword);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", values.place(), error.what()));
    }
    values.finish();
    repairs.report(warn);
    PolygonMeshes parts = build_meshes(std::move(polygons), 1, warn);
    const Material material = plain_material_for(parts.meshes[0], path.stem());
    return scene_of(std::move(parts), {&material, 1}, path.stem(), options.point_size);
  });
}

}  // namespace lambent
