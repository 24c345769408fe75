#include "lambent/io/obj/obj_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "lambent/base/names.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/io/mesh/conventions.hpp"
#include "lambent/io/mesh/words.hpp"
#include "lambent/io/obj/statements.hpp"

namespace lambent::obj {
namespace {

// Stands for the colour of a vertex that has none, until the scale of the others is known.
constexpr Vec4 uncolored{-1, -1, -1, 0};

// OBJ states no counts. This finds too many triangles in a fraction of the time and memory that
// parsing would take to. It may count too few, as the parser counts too.
void check_triangle_count(const std::filesystem::path& path, std::string_view text) {
  if (text.size() < 2 * limits::triangles.most) return;
  uint64_t triangles = 0;
  for (size_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (!line.starts_with("f ")) continue;
    for (const char end : {'#', '\\', '\r'}) line = line.substr(0, line.find(end));
    uint64_t corners = 0;
    for (size_t i = 2; i < line.size(); ++i) {
      corners += static_cast<int>(line[i - 1] == ' ') & static_cast<int>(line[i] > ' ');
    }
    triangles += max<uint64_t>(corners, 2) - 2;
    if (triangles <= limits::triangles.most) continue;
    throw InputError(
        fmt::format("{}:{}: {}", path.string(), number, limits::triangles.complaint(triangles)));
  }
}

class Parser {
 public:
  Parser(const std::filesystem::path& path, const WarningSink& warn) : statements_(path, warn) {
    check_triangle_count(path, statements_.unread());
  }

  ObjFile parse() && {
    while (statements_.advance()) read_statement(statements_.keyword());
    finish_colors();
    return std::move(file_);
  }

 private:
  void read_statement(std::string_view keyword) {
    if (keyword == "v") return read_position();
    if (keyword == "vt") return read_uv();
    if (keyword == "vn") return read_normal();
    if (keyword == "f") return read_face();
    if (keyword == "s") return read_smoothing_group();
    if (keyword == "o") {
      group_.clear();
      return start_part(object_);
    }
    if (keyword == "g") return start_part(group_);
    if (keyword == "usemtl") return start_part(material_);
    if (keyword == "mtllib") return read_library();
    statements_.ignore();
  }

  void check(const Limit& limit, uint64_t count) const {
    if (count > limit.most) statements_.fail(limit.complaint(count));
  }

  void read_position() {
    check(limits::vertices, file_.positions.size() + 1);
    file_.positions.push_back({statements_.number(), statements_.number(), statements_.number()});
    // One more number is a weight for curves. Three or four more are a colour.
    std::array<float, 4> extras{};
    size_t count = 0;
    while (count < extras.size() && !statements_.peek().empty()) {
      extras[count++] = statements_.single();
    }
    if (count < 3) return;
    file_.colors.resize(file_.positions.size(), uncolored);
    file_.colors.back() = {extras[0], extras[1], extras[2], 1};
  }

  void finish_colors() {
    if (file_.colors.empty()) return;
    file_.colors.resize(file_.positions.size(), uncolored);
    const float full_scale = full_scale_of(file_.colors);
    std::ranges::replace(file_.colors, uncolored, Vec4{full_scale, full_scale, full_scale, 1});
    decode_vertex_colors(file_.colors, full_scale);
  }

  void read_uv() {
    file_.uvs.push_back(from_upward_uv({statements_.single(), statements_.single_or(0)}));
  }

  void read_normal() {
    // Exporters normalise the zero normal of a degenerate face, and print the result.
    if (const auto first = parse_number(statements_.peek()); first && std::isnan(*first)) {
      statements_.warn("normals that are not numbers are shaded flat");
      file_.normals.push_back({0, 0, 0});
      return;
    }
    file_.normals.push_back({statements_.single(), statements_.single(), statements_.single()});
  }

  void read_smoothing_group() {
    const std::string name = in_lower_case(statements_.word());
    const auto next_group = static_cast<uint32_t>(smoothing_groups_.size() + 1);
    const bool is_off = name.empty() || name == "off" || name == "0";
    smoothing_group_ = is_off ? 0 : smoothing_groups_.try_emplace(name, next_group).first->second;
  }

  void read_library() { file_.libraries.emplace_back(statements_.name()); }

  void start_part(std::string& name) {
    name = shortened_name(statements_.name());
    part_.reset();
  }

  // A part begins with its first face, so that none is empty.
  uint32_t current_part() {
    if (part_) return *part_;
    const std::string name =
        object_.empty() || group_.empty() ? object_ + group_ : object_ + "/" + group_;
    const auto [entry, is_new] =
        parts_.try_emplace({name, material_}, static_cast<uint32_t>(file_.parts.size()));
    if (is_new) file_.parts.push_back({name, material_});
    check(limits::meshes, file_.parts.size());
    return part_.emplace(entry->second);
  }

  void read_face() {
    uint32_t count = 0;
    for (auto word = statements_.word(); !word.empty(); word = statements_.word()) {
      file_.corners.push_back(parse_corner(word));
      check(limits::list_length, ++count);
    }
    if (count >= 3) {
      check(limits::triangles, triangles_ += count - 2);
      file_.faces.push_back(
          {count, current_part(), smoothing_group_, static_cast<uint32_t>(statements_.line())});
    } else {
      statements_.warn("faces with fewer than three corners are ignored");
      file_.corners.resize(file_.corners.size() - count);
    }
  }

  // One of p, p/t, p//n and p/t/n.
  Corner parse_corner(std::string_view text) const {
    const auto take_field = [&] {
      const std::string_view field = text.substr(0, text.find('/'));
      text.remove_prefix(std::min(field.size() + 1, text.size()));
      return field;
    };
    Corner corner{resolve(take_field(), file_.positions.size(), "vertex")};
    const std::string_view uv = take_field();
    if (!uv.empty()) corner.uv = resolve(uv, file_.uvs.size(), "texture coordinate");
    if (!text.empty()) corner.normal = resolve(text, file_.normals.size(), "normal");
    return corner;
  }

  uint32_t resolve(std::string_view text, size_t count, std::string_view kind) const {
    const std::optional<int64_t> written = parse_integer(text);
    if (!written) statements_.fail(fmt::format("{} is not a {} index", in_quotes(text), kind));
    const int64_t index = *written < 0 ? static_cast<int64_t>(count) + *written : *written - 1;
    if (index < 0 || index >= static_cast<int64_t>(count)) {
      statements_.fail(fmt::format("there is no {} {}: they count from 1, and there are {} so far",
                                   kind, *written, count));
    }
    return static_cast<uint32_t>(index);
  }

  Statements statements_;
  ObjFile file_;
  std::string object_;
  std::string group_;
  std::string material_;
  std::map<std::pair<std::string, std::string>, uint32_t> parts_;
  std::optional<uint32_t> part_;
  std::map<std::string, uint32_t> smoothing_groups_;
  uint32_t smoothing_group_ = 0;
  uint64_t triangles_ = 0;
};

}  // namespace

ObjFile parse_obj(const std::filesystem::path& path, const WarningSink& warn) {
  return Parser(path, warn).parse();
}

}  // namespace lambent::obj
