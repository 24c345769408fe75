// One XML file of a 3MF package.
#pragma once

#include <pugixml.hpp>

#include <map>

#include "lambent/io/load_options.hpp"
#include "lambent/io/mesh/numbers.hpp"

namespace lambent::three_mf {

// Files choose their own prefixes for namespaces, so names are compared without them.
std::string_view local_name(pugi::xml_node element);
std::vector<pugi::xml_node> children_named(pugi::xml_node parent, std::string_view name);
pugi::xml_node child_named(pugi::xml_node parent, std::string_view name);
pugi::xml_attribute attribute_named(pugi::xml_node element, std::string_view name);

/// Such as `<object id="3">`, for messages.
std::string describe(pugi::xml_node element);

/// Its methods throw InputError with the reason alone.
class Part {
 public:
  /// Adds its elements and attributes to `node_count`, which is for the whole package.
  Part(std::filesystem::path path, const LoadOptions& options, Repairs& repairs,
       uint64_t& node_count);
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;

  const std::filesystem::path& path() const { return path_; }
  pugi::xml_node root() const { return document_.document_element(); }
  /// An object or a group of properties.
  pugi::xml_node resource(uint32_t id) const;

  double number(std::string_view text) { return numbers_.read(text, Magnitude::any); }
  /// Of an attribute that must be there.
  double number(pugi::xml_node element, const char* name);
  /// Of an attribute that lists them between spaces. There are none if it is absent.
  std::vector<double> numbers(pugi::xml_node element, const char* name);
  /// Fails if a number is still ambiguous.
  void finish() const { numbers_.finish(); }

 private:
  std::filesystem::path path_;
  pugi::xml_document document_;
  std::map<uint32_t, pugi::xml_node> resources_;
  NumberReader numbers_;
};

std::optional<uint32_t> find_index(pugi::xml_node element, const char* name);
/// Throws InputError unless it is there, and below `count`.
uint32_t read_index(pugi::xml_node element, const char* name, uint64_t count = UINT64_MAX);

}  // namespace lambent::three_mf
