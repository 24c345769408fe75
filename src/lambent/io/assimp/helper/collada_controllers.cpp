#include "lambent/io/assimp/helper/collada_controllers.hpp"

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "lambent/io/mesh/numbers.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::assimp {
namespace {

using pugi::xml_node;

std::string url_of(xml_node node) { return std::string("#") + node.attribute("id").value(); }

class ControllerReader {
 public:
  explicit ControllerReader(pugi::xml_document& document) : root_(document.child("COLLADA")) {
    for (const xml_node node : all(".//source | .//sampler")) by_url_.emplace(url_of(node), node);
    for (const xml_node channel : all(".//channel")) {
      samplers_.emplace(channel.attribute("target").value(),
                        by_url_[channel.attribute("source").value()]);
    }
  }

  /// Takes the morphs out of the document, and points what used them at their geometries.
  ColladaTargets take_morphs() {
    ColladaTargets targets;
    std::map<std::string, std::string> geometry_of;
    for (const xml_node morph : all("library_controllers/controller/morph")) {
      const std::string geometry = morph.attribute("source").value();
      geometry_of[url_of(morph.parent())] = geometry;
      if (geometry.starts_with('#')) targets[geometry.substr(1)] = read_targets(morph);
    }
    for (xml_node user : all(".//instance_controller | library_controllers/controller/skin")) {
      const bool is_instance = !user.attribute("url").empty();
      pugi::xml_attribute url = user.attribute(is_instance ? "url" : "source");
      const auto geometry = geometry_of.find(url.value());
      if (geometry == geometry_of.end()) continue;
      url = geometry->second.c_str();
      if (is_instance) user.set_name("instance_geometry");
    }
    for (const xml_node controller : all("library_controllers/controller[morph]")) {
      controller.parent().remove_child(controller);
    }
    return targets;
  }

  /// Assimp's default for the matrix is zero.
  void state_bind_shapes() const {
    for (xml_node skin : all("library_controllers/controller/skin[not(bind_shape_matrix)]")) {
      skin.prepend_child("bind_shape_matrix").text() = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1";
    }
  }

 private:
  std::vector<xml_node> all(const char* xpath) const {
    std::vector<xml_node> nodes;
    for (const pugi::xpath_node& found : root_.select_nodes(xpath)) nodes.push_back(found.node());
    return nodes;
  }

  xml_node input(xml_node parent, const char* semantic) {
    return by_url_
        [parent.find_child_by_attribute("input", "semantic", semantic).attribute("source").value()];
  }

  static std::vector<std::string_view> words_of(xml_node source) {
    std::string_view text = source
                                .find_child([](xml_node child) {
                                  return std::string_view(child.name()).ends_with("_array");
                                })
                                .child_value();
    std::vector<std::string_view> words;
    while (!text.empty()) {
      for (std::string_view line = take_line(text); !trimmed(line).empty();)
        words.push_back(take_word(line));
    }
    return words;
  }

  static std::vector<float> numbers_of(xml_node source) {
    std::vector<float> numbers;
    for (const std::string_view word : words_of(source))
      numbers.push_back(static_cast<float>(parse_number(word).value_or(0)));
    return numbers;
  }

  Track track_of(const std::string& address) {
    const xml_node sampler = samplers_[address];
    Track track{.times = numbers_of(input(sampler, "INPUT")),
                .numbers = numbers_of(input(sampler, "OUTPUT"))};
    const bool is_sound =
        track.times.size() == track.numbers.size() && std::ranges::is_sorted(track.times);
    return is_sound ? track : Track{};
  }

  std::vector<ColladaTarget> read_targets(xml_node morph) {
    const std::vector<std::string_view> geometries =
        words_of(input(morph.child("targets"), "MORPH_TARGET"));
    const xml_node weights = input(morph.child("targets"), "MORPH_WEIGHT");
    const std::vector<float> values = numbers_of(weights);
    std::vector<ColladaTarget> targets;
    for (size_t i = 0; i < std::min(geometries.size(), values.size()); ++i) {
      targets.push_back(
          {add_node(geometries[i]), values[i],
           track_of(weights.attribute("id").value() + ("(" + std::to_string(i) + ")")),
           std::string_view(morph.attribute("method").value()) == "RELATIVE"});
    }
    return targets;
  }

  /// Returns its id, which has a space so that it is none of the file's own.
  std::string add_node(std::string_view geometry) {
    const std::string id = "morph target " + std::to_string(node_count_++);
    xml_node node = shown_scene_.append_child("node");
    node.append_attribute("id") = id.c_str();
    node.append_child("instance_geometry").append_attribute("url") =
        ("#" + std::string(geometry)).c_str();
    return id;
  }

  xml_node root_;
  xml_node shown_scene_ = root_
                              .select_node(
                                  "library_visual_scenes/visual_scene[concat('#', @id) = "
                                  "/COLLADA/scene/instance_visual_scene/@url]")
                              .node();
  std::map<std::string, xml_node> by_url_;
  std::map<std::string, xml_node> samplers_;  ///< By the address of what they animate.
  size_t node_count_ = 0;
};

}  // namespace

PlainCollada with_plain_controllers(std::string_view text) {
  pugi::xml_document document;
  if (text.find("<controller") == std::string_view::npos ||
      !document.load_buffer(text.data(), text.size())) {
    return {};
  }
  ControllerReader reader(document);
  ColladaTargets targets = reader.take_morphs();
  reader.state_bind_shapes();
  std::ostringstream plain;
  document.save(plain, "", pugi::format_raw);
  return {std::move(plain).str(), std::move(targets)};
}

}  // namespace lambent::assimp
