#include "lambent/io/assimp/helper/collada_controllers.hpp"

#include <algorithm>

#include "lambent/io/mesh/numbers.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::assimp {
namespace {

using pugi::xml_node;

class ControllerReader {
 public:
  explicit ControllerReader(xml_node root) : root_(root) {
    for (const xml_node node : all(".//source | .//sampler | .//node | */controller"))
      by_url_.emplace(url_of(node), node);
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

  /// Assimp seeks a joint's scoped id in the whole scene, and not in the skin's own skeleton.
  void name_joints_by_id() {
    for (const xml_node user : all(".//instance_controller")) {
      const xml_node names =
          input(by_url_[user.attribute("url").value()].child("skin").child("joints"), "JOINT");
      std::string ids;
      for (std::string_view name : words_of(names)) {
        for (const xml_node root : user.children("skeleton")) {
          const auto& joints = joints_under(by_url_[root.child_value()]);
          const auto joint = joints.find(name);
          if (joint == joints.end()) continue;
          name = joint->second;
          break;
        }
        ids.append(name) += ' ';
      }
      names.child("Name_array").text() = ids.c_str();
    }
  }

 private:
  std::vector<xml_node> all(const char* xpath) const { return select(root_, xpath); }

  /// The ids of a skeleton's nodes, by their scoped ids.
  const std::map<std::string_view, std::string_view>& joints_under(xml_node root) {
    const auto [entry, is_new] = skeletons_.try_emplace(root);
    if (!is_new) return entry->second;
    for (const xml_node joint : select(root, "descendant-or-self::node[@sid and @id]"))
      entry->second.emplace(joint.attribute("sid").value(), joint.attribute("id").value());
    return entry->second;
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
    std::string id = "morph target " + std::to_string(node_count_++);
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
  std::map<xml_node, std::map<std::string_view, std::string_view>> skeletons_;
  size_t node_count_ = 0;
};

}  // namespace

ColladaTargets make_controllers_plain(xml_node root) {
  ControllerReader reader(root);
  reader.name_joints_by_id();
  reader.state_bind_shapes();
  return reader.take_morphs();
}

std::vector<xml_node> select(xml_node from, const char* xpath) {
  std::vector<xml_node> nodes;
  for (const pugi::xpath_node& found : from.select_nodes(xpath)) nodes.push_back(found.node());
  return nodes;
}

}  // namespace lambent::assimp
