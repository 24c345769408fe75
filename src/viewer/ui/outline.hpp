// The scene's lights, materials and objects, to select from.
#pragma once

#include "viewer/ui/viewport.hpp"

namespace lambent::viewer {

class Outline {
 public:
  Outline(Session& session, Viewport& viewport) : session_(session), viewport_(viewport) {}

  void draw();

 private:
  /// A part, or a heading or group. Each comes before those within it.
  struct Node {
    std::string label;
    std::optional<Part> part;
    uint32_t level;
    size_t end = 0;   ///< Past the last node within it.
    std::string key;  ///< Of a group. It stays when the scene is built again.
  };

  void rebuild();
  void add_objects();
  /// For each node, whether it is a part that is not removed, and that the search finds by its own
  /// name or by a group's.
  std::vector<bool> listed_parts() const;
  std::vector<size_t> visible_rows() const;
  bool is_open(const Node& node) const;
  Presence presence_of(Part part) const;
  void click(std::span<const size_t> rows, size_t row);
  void draw_row(std::span<const size_t> rows, size_t row);
  void open_groups_around(Part part);

  Session& session_;
  Viewport& viewport_;
  std::shared_ptr<const BaseScene> scene_;
  std::vector<Node> nodes_;
  std::map<std::string, bool> opened_;
  std::array<std::map<uint32_t, PartEdit>, part_kinds.size()> edits_;
  ImGuiTextFilter filter_;
  std::optional<Part> revealed_;
  size_t anchor_ = 0;  ///< The node from which Shift+click selects.
};

}  // namespace lambent::viewer
