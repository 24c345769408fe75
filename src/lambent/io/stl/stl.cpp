// A facet's stored normal is never read: many exporters write zeros, and the winding says the same.
#include "lambent/io/stl/stl.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "lambent/base/names.hpp"
#include "lambent/geometry/mesh_editing.hpp"
#include "lambent/io/mesh/conventions.hpp"
#include "lambent/io/mesh/numbers.hpp"
#include "lambent/io/mesh/polygons.hpp"
#include "lambent/io/mesh/words.hpp"
#include "lambent/io/scene_size.hpp"
#include "lambent/io/source_file.hpp"

namespace lambent {
namespace stl {
namespace {

constexpr size_t header_bytes = 80;
constexpr size_t first_facet = 84;
constexpr size_t facet_bytes = 50;

struct Solid {
  std::string name;
  Vec3d origin{0, 0, 0};
  std::vector<Vec3> corners;  ///< Three for each facet.
  std::vector<Vec4> colors;   ///< One for each facet, one for all, or none.
};

template <class T>
T read_at(std::string_view bytes, size_t offset) {
  static_assert(std::endian::native == std::endian::little);
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// Many binary headers start with "solid" too. But a count of facets has a zero byte, and text
/// none.
bool is_text(std::string_view bytes) {
  if (bytes.size() >= first_facet &&
      bytes.size() == first_facet + facet_bytes * read_at<uint32_t>(bytes, header_bytes)) {
    return false;
  }
  return bytes.substr(0, first_facet + facet_bytes).find('\0') == std::string_view::npos;
}

size_t count_facets(std::string_view bytes, const WarningSink& warn) {
  if (bytes.size() < first_facet) throw InputError("the file is cut short within its header");
  const size_t stated = read_at<uint32_t>(bytes, header_bytes);
  const size_t room = (bytes.size() - first_facet) / facet_bytes;
  if (stated > room) {
    throw InputError(
        fmt::format("the file is cut short, or is neither binary nor UTF-8: its header counts {} "
                    "facets, and it has room for {}",
                    stated, room));
  }
  // Programs that write to a pipe cannot go back to fill in the count.
  if (stated == 0 && room > 0)
    warn(fmt::format("the header counts no facets, but there are {}", room));
  if (stated > 0 && stated < room)
    warn(fmt::format("what follows its {} facets is ignored", stated));
  return stated == 0 ? room : stated;
}

/// A facet ends in 16 bits, which two programs have given rival meanings. If the header has
/// "COLOR=" they are Materialise's: red is lowest, and the top bit asks for the header's colour.
/// Otherwise they are VisCAM's: blue is lowest, and the top bit says that there is a colour.
std::vector<Vec4> read_colors(std::string_view bytes, size_t count) {
  constexpr std::string_view mark = "COLOR=";
  const size_t marked = bytes.substr(0, header_bytes - sizeof(Rgba8)).find(mark);
  const bool is_materialise = marked != std::string_view::npos;
  // MeshLab writes Materialise's order under this header, but sets the top bit as VisCAM does.
  const bool top_bit_is_color = !is_materialise || bytes.starts_with("COLOR=\x7f\x7f\x7f");
  std::vector<uint16_t> codes(count);
  for (size_t i = 0; i < count; ++i)
    codes[i] = read_at<uint16_t>(bytes, first_facet + (i + 1) * facet_bytes - 2);
  if (std::ranges::adjacent_find(codes, std::not_equal_to{}) == codes.end())
    codes.resize(min<size_t>(count, 1));
  // Zero throughout is not black, but what an exporter that knows of no colours writes.
  const bool is_unset = codes == std::vector<uint16_t>{0};
  const auto has_color = [&](uint16_t code) {
    return !is_unset && (code >> 15 != 0) == top_bit_is_color;
  };
  if (!is_materialise && std::ranges::none_of(codes, has_color)) return {};

  const auto [r, g, b, a] =
      is_materialise ? read_at<Rgba8>(bytes, marked + mark.size()) : Rgba8{231, 231, 231, 255};
  const Vec4 usual = Vec4{1.0f * r, 1.0f * g, 1.0f * b, 0} * (1.0f / 255);
  std::vector<Vec4> colors(codes.size());
  std::ranges::transform(codes, colors.begin(), [&](uint16_t code) {
    const auto field = [&](int shift) { return static_cast<float>(code >> shift & 31) / 31; };
    return has_color(code)
               ? Vec4{field(is_materialise ? 0 : 10), field(5), field(is_materialise ? 10 : 0), 1}
               : usual;
  });
  decode_vertex_colors(colors, 1);
  return colors;
}

Solid read_binary(std::string_view bytes, const WarningSink& warn) {
  const size_t count = count_facets(bytes, warn);
  limits::triangles.check(count);
  Solid solid{.corners = std::vector<Vec3>(3 * count), .colors = read_colors(bytes, count)};
  for (size_t i = 0; i < solid.corners.size(); ++i) {
    solid.corners[i] =
        read_at<Vec3>(bytes, first_facet + i / 3 * facet_bytes + (1 + i % 3) * sizeof(Vec3));
  }
  return solid;
}

/// Only the words that bound solids and loops matter, wherever the lines break.
class TextReader {
 public:
  TextReader(std::string_view text, Repairs& repairs)
      : unread_(without_byte_order_mark(text)),
        numbers_(repairs, [this] { return fmt::format("line {}", line_number_); }) {}

  std::vector<Solid> read(const WarningSink& warn) && {
    std::string word = next_word();
    if (word.empty()) throw InputError("the file is empty");
    if (!word.starts_with("solid") && word != "facet") {
      throw InputError(R"(this is not STL: it is text, but does not start with "solid")");
    }
    bool has_ended = false;
    try {
      for (; !word.empty(); word = next_word()) {
        if (word == "vertex") word = read_loop();
        if (word == "solid") begin_solid();
        if (word == "endsolid" || word == "end") line_ = {};
        has_ended = word == "endsolid" || word == "end" || (has_ended && word != "endloop");
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("line {}: {}", line_number_, error.what()));
    }
    end_solid();
    numbers_.finish();
    if (!has_ended) warn(R"(there is no "endsolid", so the file may be cut short)");
    return std::move(solids_);
  }

 private:
  std::string_view take() {
    std::string_view word = take_word(line_);
    for (; word.empty() && !unread_.empty(); word = take_word(line_)) {
      line_ = take_line(unread_);
      ++line_number_;
    }
    return word;
  }

  std::string next_word() { return in_lower_case(take()); }

  void begin_solid() {
    end_solid();
    const size_t length = min(line_.find("facet normal"), line_.size());
    name_ = shortened_name(unquoted(trimmed(line_.substr(0, length))));
    line_.remove_prefix(length);
  }

  void end_solid() {
    if (corners_.empty()) return;
    limits::meshes.check(solids_.size() + 1);
    LocalPositions local = to_local(corners_);
    solids_.push_back({name_, local.origin, std::move(local.offsets)});
    corners_.clear();
  }

  /// Reads from after the first "vertex", and returns the word that ends the loop. More than three
  /// vertices make a fan.
  std::string read_loop() {
    const size_t first = corners_.size();
    std::string word = "vertex";
    for (size_t count = 0; word == "vertex"; word = next_word(), ++count) {
      if (count >= 3) corners_.insert(corners_.end(), {corners_[first], corners_.back()});
      if (count >= 2) limits::triangles.check(++triangles_);
      corners_.push_back({number(), number(), number()});
    }
    if (word.empty()) throw InputError("the file is cut short within a facet");
    if (!word.starts_with("end"))
      throw InputError(R"(expected "vertex" or "endloop", not )" + in_quotes(word));
    if (corners_.size() < first + 3) throw InputError("a facet needs three vertices");
    return "endloop";
  }

  double number() {
    const std::string_view word = take();
    if (word.empty()) throw InputError("the file is cut short within a facet");
    const double value = numbers_.read(word, Magnitude::any);
    return std::abs(value) <= std::numeric_limits<float>::max() ? value : std::nan("");
  }

  std::string_view unread_, line_;
  size_t line_number_ = 0;
  NumberReader numbers_;
  std::string name_;
  std::vector<Vec3d> corners_;
  uint64_t triangles_ = 0;
  std::vector<Solid> solids_;
};

/// Facets share no vertices in the file. Joining equal ones saves five sixths of them.
Mesh welded_mesh(const std::vector<Vec3>& corners) {
  std::vector<uint32_t> vertex_of(corners.size());
  const size_t count = meshopt_generateVertexRemap(vertex_of.data(), nullptr, corners.size(),
                                                   corners.data(), corners.size(), sizeof(Vec3));
  Mesh mesh{.positions = std::vector<Vec3>(count),
            .triangles = std::vector<Triangle>(corners.size() / 3)};
  for (size_t i = 0; i < corners.size(); ++i) {
    mesh.positions[vertex_of[i]] = corners[i];
    mesh.triangles[i / 3][i % 3] = vertex_of[i];
  }
  return mesh;
}

void add_solid(const Solid& solid, const std::string& file_name, Repairs& repairs, Scene& scene) {
  if (solid.corners.empty()) return;
  Mesh mesh = welded_mesh(solid.corners);
  mesh.name = solid.name.empty() ? file_name : solid.name;
  if (solid.colors.size() > 1) {
    std::vector<Vec4> by_corner;
    for (const Vec4 color : solid.colors) by_corner.insert(by_corner.end(), 3, color);
    set_from_corners(mesh, &Mesh::colors, by_corner);
  }
  const size_t bad =
      std::ranges::count_if(mesh.positions, [](Vec3 point) { return !is_finite(point); });
  repairs.note(
      repair::bad_vertex, [&] { return "solid " + in_quotes(mesh.name); }, bad);
  if (bad > 0) drop_non_finite_vertices(mesh);
  if (mesh.triangles.empty()) return;

  if (scene.materials.empty()) scene.materials.push_back(plain_material_for(mesh, file_name));
  if (solid.colors.size() == 1) scene.materials[0].color = {solid.colors[0].xyz()};
  scene.instances.push_back({mesh.name, static_cast<uint32_t>(scene.meshes.size()),
                             Transform::translation(solid.origin)});
  scene.meshes.push_back(std::move(mesh));
}

}  // namespace
}  // namespace stl

Scene load_stl(const std::filesystem::path& path, const LoadOptions& options) {
  const FileBytes file = SourceFile(path, options).bytes();
  return naming_file(path, options, [&](const WarningSink& warn) {
    Repairs repairs;
    std::vector<stl::Solid> solids;
    if (stl::is_text(file.view())) {
      solids = stl::TextReader(file.view(), repairs).read(warn);
    } else {
      solids.push_back(stl::read_binary(file.view(), warn));
    }
    Scene scene;
    for (const stl::Solid& solid : solids) stl::add_solid(solid, path.stem(), repairs, scene);
    if (scene.meshes.empty()) throw InputError("the model has no faces");
    repairs.report(warn);
    return scene;
  });
}

}  // namespace lambent
