#include "lambent/io/mitsuba/document.hpp"

#include <pugixml.hpp>

#include "lambent/base/names.hpp"
#include "lambent/geometry/mesh_editing.hpp"
#include "lambent/io/conversion/quantities.hpp"
#include "lambent/io/conversion/spectra.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::mitsuba {
namespace {

constexpr auto plugin_kinds = std::to_array<std::string_view>(
    {"bsdf", "emitter", "film", "integrator", "medium", "phase", "rfilter", "sampler", "sensor",
     "shape", "subsurface", "texture", "volume"});

/// Files before version 2 write "intIOR" for "int_ior".
std::string in_snake_case(std::string_view name) {
  std::string result;
  for (size_t i = 0; i < name.size(); ++i) {
    const auto is_between = [&](size_t at, char first, char last) {
      return name[at] >= first && name[at] <= last;
    };
    if (i > 0 && is_between(i, 'A', 'Z') && is_between(i - 1, 'a', 'z')) result += '_';
    result += name[i];
  }
  return in_lower_case(result);
}

class Reader {
 public:
  explicit Reader(Source& source) : source_(source) {}

  std::deque<Plugin> read() && {
    read_file(source_.main_file(), plugins_.emplace_back(Plugin{{source_.place, "scene"}}), 0);
    for (const auto& [parent, index, id, place] : references_) {
      source_.place = place;
      parent->children[index].plugin = plugin_with(id);
    }
    return std::move(plugins_);
  }

 private:
  struct Reference {
    Plugin* parent;
    size_t index;
    std::string id;
    Place place;
  };

  const Plugin* plugin_with(const std::string& id) const {
    const auto found = by_id_.find(id);
    if (found == by_id_.end()) throw InputError("nothing has the id " + in_quotes(id));
    return found->second;
  }

  void read_file(const SourceText& file, Plugin& parent, uint64_t depth) {
    pugi::xml_document document;
    const pugi::xml_parse_result result = document.load_buffer(file.text.data(), file.text.size());
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
    source_.place = {&file, static_cast<size_t>(result ? document.document_element().offset_debug()
                                                       : result.offset)};
    if (!result) throw InputError("this is not XML: " + in_lower_case(result.description()));
    const pugi::xml_node root = document.document_element();
    if (root.name() == std::string_view("scene")) return read_children(root, file, parent, depth);
    if (depth == 0)
      throw InputError(
          fmt::format("this is not a scene of Mitsuba: its root is {}", in_quotes(root.name())));
    read_children(document, file, parent, depth);
  }

  /// With each `$name` replaced. The longest name that fits counts.
  std::string attribute(pugi::xml_node node, const char* name, const char* fallback = nullptr) {
    const char* given = node.attribute(name).as_string(fallback);
    if (given == nullptr)
      throw InputError(
          fmt::format("<{}> lacks the attribute {}", shortened(node.name(), 40), name));
    std::string_view rest = given;
    std::string text;
    for (size_t sign = 0; (sign = rest.find('$')) != std::string_view::npos;) {
      text += rest.substr(0, sign);
      rest.remove_prefix(sign + 1);
      std::string_view key = rest.substr(0, 64);
      while (!key.empty() && !defaults_.contains(key)) key.remove_suffix(1);
      if (key.empty())
        throw InputError(fmt::format("{} needs a <default>", in_quotes(fmt::format("${}", rest))));
      const std::string& value = defaults_.find(key)->second;
      limits::substituted_bytes.check(substituted_bytes_ += value.size());
      text += value;
      rest.remove_prefix(key.size());
    }
    return text += rest;
  }

  std::vector<double> numbers(pugi::xml_node node, const char* name,
                              std::initializer_list<size_t> counts) {
    std::vector<double> values = numbers_in(attribute(node, name));
    if (std::ranges::count(counts, values.size()) == 0)
      throw InputError(fmt::format("the {} of <{}> has {} numbers, and needs {}", name, node.name(),
                                   values.size(), *counts.begin()));
    return values;
  }

  Vec3d vector(pugi::xml_node node, const char* name) {
    const std::vector<double> values = numbers(node, name, {3, 1});
    return values.size() == 1 ? Vec3d::all(values[0]) : Vec3d{values[0], values[1], values[2]};
  }

  /// From "value", or from "x", "y" and "z".
  Vec3d components(pugi::xml_node node, double fallback) {
    if (!node.attribute("value").empty()) return vector(node, "value");
    const auto component = [&](const char* name) {
      return node.attribute(name).empty() ? fallback : numbers(node, name, {1})[0];
    };
    return {component("x"), component("y"), component("z")};
  }

  Transform transform_step(pugi::xml_node node) {
    const std::string step = in_lower_case(node.name());
    if (step == "translate") return Transform::translation(components(node, 0));
    if (step == "scale") return Transform::scaling(components(node, 1));
    if (step == "rotate")
      return checked_rotation(components(node, 0), numbers(node, "angle", {1})[0]);
    if (step == "lookat") {
      const Vec3d origin = vector(node, "origin");
      const Vec3d target = vector(node, "target");
      const bool is_steep = std::abs(direction_of(target - origin).y) > 0.9;
      return look_at(origin, target,
                     !node.attribute("up").empty() ? vector(node, "up")
                     : is_steep                    ? Vec3d{0, 0, 1}
                                                   : Vec3d{0, 1, 0});
    }
    if (step != "matrix") throw InputError(in_quotes(step) + " is not a step of a transform");
    const std::vector<double> m = numbers(node, "value", {16, 9});
    if (m.size() == 9) return {{m[0], m[3], m[6]}, {m[1], m[4], m[7]}, {m[2], m[5], m[8]}};
    return affine_from_rows(std::span(m).first<16>());
  }

  std::vector<double> transform_numbers(pugi::xml_node node) {
    Transform whole;
    for (const pugi::xml_node step : node) {
      if (step.type() == pugi::node_element) whole = transform_step(step) * whole;
    }
    if (!is_finite(whole)) throw InputError("the transform is not finite");
    std::vector<double> values;
    for (const Vec3d& column : {whole.x_axis, whole.y_axis, whole.z_axis, whole.origin})
      values.insert(values.end(), {column.x, column.y, column.z});
    return values;
  }

  Parameter parameter(pugi::xml_node node, std::string_view tag) {
    Parameter read{std::string(tag), in_snake_case(attribute(node, "name", ""))};
    if (tag == "float" || tag == "integer") {
      read.numbers = numbers(node, "value", {1});
    } else if (tag == "boolean") {
      const std::string value = in_lower_case(trimmed(attribute(node, "value")));
      if (value != "true" && value != "false") read.refuse("true or false");
      read.numbers = {value == "true" ? 1.0 : 0.0};
    } else if (tag == "string") {
      read.texts = {attribute(node, "value")};
    } else if (tag == "point" || tag == "vector" || tag == "rgb") {
      const Vec3d value = components(node, 0);
      read.numbers = {value.x, value.y, value.z};
    } else if (tag == "spectrum") {
      const std::string file = attribute(node, "filename", "");
      read.numbers = file.empty() ? numbers_in(attribute(node, "value"))
                                  : parse_spectrum_file(source_.text_of(file).text);
    } else if (tag == "transform") {
      read.numbers = transform_numbers(node);
    } else {
      throw InputError(fmt::format("{} is not an element of Mitsuba 2 or 3", in_quotes(tag)));
    }
    return read;
  }

  void read_plugin(pugi::xml_node node, const SourceText& file, Plugin& parent, uint64_t depth) {
    Plugin& plugin = plugins_.emplace_back(
        Plugin{{source_.place, node.name(), attribute(node, "type")}, attribute(node, "id", "")});
    if (!plugin.id.empty() && !by_id_.emplace(plugin.id, &plugin).second)
      throw InputError("two things have the id " + in_quotes(plugin.id));
    parent.children.push_back({in_snake_case(attribute(node, "name", "")), &plugin});
    read_children(node, file, plugin, depth);
  }

  void read_children(pugi::xml_node element, const SourceText& file, Plugin& parent,
                     uint64_t depth) {
    limits::entity_depth.check(++depth);
    for (const pugi::xml_node node : element) {
      if (node.type() != pugi::node_element) continue;
      source_.place = {&file, static_cast<size_t>(node.offset_debug())};
      limits::entities.check(++element_count_);
      const std::string_view tag = node.name();
      if (std::ranges::count(plugin_kinds, tag) > 0 ||
          (tag == "spectrum" && !node.attribute("type").empty())) {
        read_plugin(node, file, parent, depth);
      } else if (tag == "ref") {
        references_.push_back(
            {&parent, parent.children.size(), attribute(node, "id"), source_.place});
        parent.children.push_back({in_snake_case(attribute(node, "name", "")), nullptr});
      } else if (tag == "alias") {
        by_id_[attribute(node, "as")] = plugin_with(attribute(node, "id"));
      } else if (tag == "default") {
        defaults_.try_emplace(attribute(node, "name"), attribute(node, "value"));
      } else if (tag == "include") {
        source_.include(attribute(node, "filename"),
                        [&](const SourceText& included) { read_file(included, parent, depth); });
      } else if (tag == "path") {
        source_.add_search_path(attribute(node, "value"));
      } else {
        parent.parameters.push_back(parameter(node, tag));
      }
    }
  }

  Source& source_;
  std::deque<Plugin> plugins_;
  std::map<std::string, const Plugin*> by_id_;
  std::vector<Reference> references_;
  std::map<std::string, std::string, std::less<>> defaults_;
  uint64_t element_count_ = 0, substituted_bytes_ = 0;
};

}  // namespace

const Plugin* Plugin::child_named(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Child::name);
  return found == children.end() ? nullptr : found->plugin;
}

std::vector<const Plugin*> Plugin::children_of_kind(std::string_view wanted) const {
  std::vector<const Plugin*> found;
  for (const Child& child : children) {
    if (child.plugin->kind == wanted) found.push_back(child.plugin);
  }
  return found;
}

const Plugin* Plugin::child_of_kind(std::string_view wanted) const {
  const std::vector<const Plugin*> found = children_of_kind(wanted);
  return found.empty() ? nullptr : found[0];
}

Transform Plugin::transform(std::string_view name) const {
  const Parameter* parameter = find(name);
  if (parameter == nullptr) return {};
  if (parameter->type != "transform") parameter->refuse("a transform");
  const auto column = [&](size_t i) {
    return Vec3d{parameter->numbers[i], parameter->numbers[i + 1], parameter->numbers[i + 2]};
  };
  return {column(0), column(3), column(6), column(9)};
}

std::deque<Plugin> read_plugins(Source& source) { return Reader(source).read(); }

std::vector<double> numbers_in(std::string_view text) {
  constexpr std::string_view separators = " \t\r\n,:";
  std::vector<double> numbers;
  for (size_t start = 0;
       (start = text.find_first_not_of(separators, start)) != std::string_view::npos;) {
    const size_t end = text.find_first_of(separators, start);
    numbers.push_back(number_in(text.substr(start, end - start)));
    start = end;
  }
  return numbers;
}

}  // namespace lambent::mitsuba
