#include "lambent/io/assimp/helper/collada_repairs.hpp"

#include <fmt/core.h>

#include <sstream>

#include "lambent/base/error.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::assimp {
namespace {

/// Assimp numbers a mesh's UV sets from 0, but takes a texture's set as the file numbers it, or
/// else from any digit in its name. 3ds Max counts from 1.
void count_uv_sets_from_zero(pugi::xml_node root) {
  const bool counts_from_one =
      select(root, "library_geometries//input[@semantic='TEXCOORD' and not(@set > 0)]").empty();
  std::set<std::string_view> bound;
  for (const pugi::xml_node binding : select(root, ".//bind_vertex_input")) {
    bound.insert(binding.attribute("semantic").value());
    pugi::xml_attribute set = binding.attribute("input_set");
    if (counts_from_one && set.as_int() > 0) set = set.as_int() - 1;
  }
  for (const pugi::xml_node texture : select(root, "library_effects//texture")) {
    pugi::xml_attribute name = texture.attribute("texcoord");
    if (!bound.contains(name.value())) name = "unbound0";
  }
}

/// Returns whether there were any.
bool fill_holes(pugi::xml_node root) {
  const std::vector<pugi::xml_node> holed = select(root, "library_geometries//polygons/ph");
  for (pugi::xml_node polygon : holed) {
    const std::string outline = polygon.child_value("p");
    polygon.remove_children();
    polygon.set_name("p");
    polygon.text() = outline.c_str();
  }
  return !holed.empty();
}

bool has_lost_parts(pugi::xml_node root) {
  std::set<std::string> urls;
  for (const pugi::xml_node part : select(root, ".//node | */geometry | */controller")) {
    urls.insert(url_of(part));
    urls.insert(std::string("#") + part.attribute("name").value());
  }
  return !std::ranges::all_of(
      select(root, ".//instance_node | .//instance_geometry | .//instance_controller"),
      [&](pugi::xml_node user) { return urls.contains(user.attribute("url").value()); });
}

}  // namespace

PlainCollada make_plain(std::string_view text) {
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata);
  if (!result) {
    throw InputError(fmt::format("this is not XML at byte {}: {}", result.offset,
                                 in_lower_case(result.description())));
  }
  const pugi::xml_node root = document.child("COLLADA");
  PlainCollada plain{.targets = make_controllers_plain(root)};
  count_uv_sets_from_zero(root);
  if (fill_holes(root)) plain.warnings.insert("holes in polygons are filled");
  if (has_lost_parts(root))
    plain.warnings.insert("parts that are missing or lie in other files are skipped");
  std::ostringstream saved;
  document.save(saved, "", pugi::format_raw);
  plain.text = std::move(saved).str();
  return plain;
}

}  // namespace lambent::assimp
