#include "lambent/io/3mf/part.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/base/names.hpp"
#include "lambent/io/archive.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/io/mesh/words.hpp"
#include "lambent/io/source_file.hpp"

namespace lambent::three_mf {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

std::string_view required(pugi::xml_node element, const char* name) {
  const pugi::xml_attribute attribute = element.attribute(name);
  if (attribute.empty())
    throw InputError(fmt::format("{} lacks the attribute {}", describe(element), name));
  return trimmed(attribute.value());
}

}  // namespace

std::string_view local_name(pugi::xml_node element) { return without_prefix(element.name()); }

std::vector<pugi::xml_node> children_named(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent) {
    if (local_name(child) == name) found.push_back(child);
  }
  return found;
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return local_name(child) == name; });
}

pugi::xml_attribute attribute_named(pugi::xml_node element, std::string_view name) {
  return element.find_attribute(
      [&](pugi::xml_attribute each) { return without_prefix(each.name()) == name; });
}

std::string describe(pugi::xml_node element) {
  const pugi::xml_attribute id = element.attribute("id");
  return fmt::format("<{}{}>", local_name(element).substr(0, 40),
                     id.empty() ? "" : " id=" + in_quotes(id.value()));
}

Part::Part(std::filesystem::path path, const LoadOptions& options, Repairs& repairs,
           uint64_t& node_count)
    : path_(std::move(path)), numbers_(repairs, [this] { return path_.filename().string(); }) {
  const FileBytes file = SourceFile(path_, options).bytes();
  node_count += std::ranges::count(file.view(), '<') + std::ranges::count(file.view(), '=');
  limits::xml_nodes.for_bytes(options.archives.front()->stored_bytes()).check(node_count);
  const pugi::xml_parse_result result =
      document_.load_buffer(file.view().data(), file.view().size());
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!result) {
    throw InputError(fmt::format("{} is not XML at byte {}: {}", path_.filename().string(),
                                 result.offset, in_lower_case(result.description())));
  }
  for (const pugi::xml_node each : child_named(root(), "resources")) {
    if (const auto id = find_index(each, "id")) resources_.emplace(*id, each);
  }
}

pugi::xml_node Part::resource(uint32_t id) const {
  const auto found = resources_.find(id);
  if (found == resources_.end())
    throw InputError(
        fmt::format("{} has no resource with the id {}", path_.filename().string(), id));
  return found->second;
}

double Part::number(pugi::xml_node element, const char* name) {
  return number(required(element, name));
}

std::vector<double> Part::numbers(pugi::xml_node element, const char* name) {
  std::vector<double> values;
  for (std::string_view rest = element.attribute(name).value(); !trimmed(rest).empty();) {
    values.push_back(number(take_word(rest)));
  }
  return values;
}

std::optional<uint32_t> find_index(pugi::xml_node element, const char* name) {
  if (*element.attribute(name).value() == 0) return std::nullopt;
  return read_index(element, name);
}

uint32_t read_index(pugi::xml_node element, const char* name, uint64_t count) {
  const std::string_view text = required(element, name);
  const int64_t index = parse_integer(text).value_or(-1);
  if (index >= 0 && static_cast<uint64_t>(index) < min<uint64_t>(count, UINT32_MAX))
    return static_cast<uint32_t>(index);
  throw InputError(fmt::format("{}: {} is {}, and not an index{}", describe(element), name,
                               in_quotes(text),
                               count == UINT64_MAX ? "" : fmt::format(" below {}", count)));
}

}  // namespace lambent::three_mf
