#include "viewer/ui/outline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "viewer/ui/panels.hpp"

namespace lambent::viewer {
namespace {

/// Groups of one name in one parent are shown as one.
struct Branch {
  std::string name;
  std::vector<std::variant<uint32_t, std::unique_ptr<Branch>>> members;
  std::map<std::string, Branch*> by_name;

  Branch& branch_for(const Group* group) {
    if (group == nullptr) return *this;
    Branch& parent = branch_for(group->parent.get());
    Branch*& found = parent.by_name[group->name];
    if (found == nullptr)
      found =
          std::get<1>(parent.members.emplace_back(std::make_unique<Branch>(Branch{group->name})))
              .get();
    return *found;
  }
};

}  // namespace

std::string label_of(const Parts& parts, Part part) {
  const std::string& name = parts.names(part.kind)[part.index];
  if (!name.empty()) return name;
  if (part.kind != PartKind::object) return fmt::format("#{}", part.index);
  const Object& object = parts.objects()[part.index];
  const std::string& material = parts.names(PartKind::material)[parts.materials_of(object)[0]];
  return fmt::format("{} #{}{}{}", object.is_sphere ? "sphere" : "mesh", part.index,
                     material.empty() ? "" : ", ", material);
}

void Outline::add_objects() {
  const Parts& parts = scene_->parts();
  Branch root;
  for (uint32_t i = 0; i < parts.objects().size(); ++i) {
    const Object& object = parts.objects()[i];
    root.branch_for(object.is_sphere ? nullptr
                                     : scene_->scene().instances[object.first].group.get())
        .members.emplace_back(i);
  }
  const auto add = [&](const auto& self, const Branch& branch, uint32_t level,
                       const std::string& key) -> void {
    for (const auto& member : branch.members) {
      const size_t place = nodes_.size();
      if (const auto* index = std::get_if<uint32_t>(&member)) {
        nodes_.push_back(
            {label_of(parts, {PartKind::object, *index}), Part{PartKind::object, *index}, level});
      } else if (const Branch& inner = *std::get<1>(member);
                 inner.name.empty() && inner.members.size() == 1) {
        self(self, inner, level, key);
        continue;
      } else {
        nodes_.push_back(
            {inner.name.empty() ? "group" : inner.name, {}, level, 0, key + "/" + inner.name});
        self(self, inner, level + 1, key + "/" + inner.name);
      }
      nodes_[place].end = nodes_.size();
    }
  };
  add(add, root, 1, "");
}

void Outline::rebuild() {
  scene_ = session_.file()->scene;
  nodes_.clear();
  anchor_ = 0;
  for (const PartKind kind : {PartKind::light, PartKind::material, PartKind::object}) {
    const size_t count = scene_->parts().names(kind).size();
    if (count == 0) continue;
    const size_t place = nodes_.size();
    const std::string name = caption(part_kind_names[static_cast<size_t>(kind)]) + "s";
    nodes_.push_back({name, {}, 0, 0, name});
    if (kind == PartKind::object) add_objects();
    for (uint32_t i = 0; i < count && kind != PartKind::object; ++i) {
      nodes_.push_back({label_of(scene_->parts(), {kind, i}), Part{kind, i}, 1, nodes_.size() + 1});
    }
    nodes_[place].end = nodes_.size();
  }
}

bool Outline::is_open(const Node& node) const {
  const auto chosen = opened_.find(node.key);
  return filter_.IsActive() || (chosen != opened_.end() ? chosen->second : node.key == "Objects");
}

Presence Outline::presence_of(Part part) const {
  const auto& edits = edits_[static_cast<size_t>(part.kind)];
  const auto edit = edits.find(part.index);
  return edit == edits.end() ? Presence::shown : edit->second.presence.value_or(Presence::shown);
}

std::vector<bool> Outline::listed_parts() const {
  std::vector<bool> is_listed(nodes_.size());
  size_t found_until = 0;
  for (size_t i = 0; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    if (node.level > 0 && filter_.PassFilter(node.label.c_str()))
      found_until = max(found_until, node.end);
    is_listed[i] = node.part && i < found_until && presence_of(*node.part) != Presence::removed;
  }
  return is_listed;
}

std::vector<size_t> Outline::visible_rows() const {
  // A group is listed if anything within it is.
  std::vector<size_t> listed_before{0};
  for (const bool is_listed : listed_parts())
    listed_before.push_back(listed_before.back() + (is_listed ? 1 : 0));
  std::vector<size_t> rows;
  for (size_t i = 0; i < nodes_.size(); i = is_open(nodes_[i]) ? i + 1 : nodes_[i].end) {
    if (listed_before[nodes_[i].end] > listed_before[i]) rows.push_back(i);
  }
  return rows;
}

void Outline::click(std::span<const size_t> rows, size_t row) {
  const ImGuiIO& io = ImGui::GetIO();
  const size_t clicked = rows[row];
  if (!io.KeyShift) anchor_ = clicked;
  const std::vector<bool> is_listed = listed_parts();
  std::vector<Part> parts;
  for (const size_t each : rows) {
    const bool is_chosen = each >= min(anchor_, clicked) && each <= max(anchor_, clicked);
    if (!is_chosen || (each != clicked && !nodes_[each].part)) continue;
    for (size_t i = each; i < nodes_[each].end; ++i) {
      if (is_listed[i]) parts.push_back(*nodes_[i].part);
    }
  }
  io.KeyCtrl ? session_.toggle(parts) : session_.select_all(parts);
  revealed_ = session_.selection();
  if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) viewport_.frame_selection();
}

void Outline::draw_row(std::span<const size_t> rows, size_t row) {
  const Node& node = nodes_[rows[row]];
  const float indent = ImGui::GetCursorPosX() + em(0.75f) * static_cast<float>(node.level);
  const bool is_selected = node.part && std::ranges::count(session_.selected(), *node.part) > 0;
  // The name is drawn apart, since Dear ImGui reads "##" in a label as its own.
  ImGui::PushID(static_cast<int>(rows[row]));
  if (ImGui::Selectable("", is_selected, ImGuiSelectableFlags_AllowDoubleClick)) {
    const float across = ImGui::GetMousePos().x - ImGui::GetWindowPos().x;
    if (!node.part && (node.level == 0 || across < indent + em(1))) {
      opened_[node.key] = !is_open(node);
    } else if (node.part && node.part->kind != PartKind::material &&
               across > ImGui::GetWindowContentRegionMax().x - em(3)) {
      const Presence other =
          presence_of(*node.part) == Presence::shown ? Presence::hidden : Presence::shown;
      session_.build([part = *node.part, other](Builder& builder) {
        builder.set_presence({&part, 1}, other);
      });
    } else {
      click(rows, row);
    }
  }
  const bool is_hovered = ImGui::IsItemHovered();
  const ImVec2 corner = ImGui::GetItemRectMin();
  ImGui::PopID();
  ImGui::SameLine(indent + em(1));
  if (!node.part) {
    const ImVec2 centre{ImGui::GetCursorScreenPos().x - em(0.6f), corner.y + em(0.65f)};
    const float size = em(0.25f);
    const auto at = [&](float along, float across) {
      return centre + (is_open(node) ? ImVec2{across * size, along * size}
                                     : ImVec2{along * size, across * size});
    };
    ImGui::GetWindowDrawList()->AddTriangleFilled(at(1, 0), at(-0.7f, 1), at(-0.7f, -1),
                                                  ImGui::GetColorU32(ImGuiCol_TextDisabled));
    return text(node.label);
  }
  const bool is_shown = presence_of(*node.part) == Presence::shown;
  const bool has_switch = node.part->kind != PartKind::material && (is_hovered || !is_shown);
  const bool is_edited = edits_[static_cast<size_t>(node.part->kind)].contains(node.part->index);
  const float right = ImGui::GetWindowContentRegionMax().x - em(has_switch ? 3 : 0);
  (is_shown ? text : dim_text)(fitted(node.label, right - ImGui::GetCursorPosX() - em(0.75f)) +
                               (is_edited ? " •" : ""));
  if (!has_switch) return;
  ImGui::SameLine(right + em(0.25f));
  dim_text(is_shown ? "Hide" : "Show");
}

void Outline::open_groups_around(Part part) {
  const size_t place = std::ranges::find(nodes_, part, &Node::part) - nodes_.begin();
  for (size_t i = 0; i < place; ++i) {
    if (nodes_[i].end > place) opened_[nodes_[i].key] = true;
  }
}

void Outline::draw() {
  if (scene_ != session_.file()->scene) rebuild();
  for (const PartKind kind : part_kinds)
    edits_[static_cast<size_t>(kind)] =
        session_.parts().edits_by_part(kind, session_.document().overrides().edits);
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::InputTextWithHint("##filter", "Search the scene", filter_.InputBuf,
                               sizeof filter_.InputBuf))
    filter_.Build();

  const std::optional<Part> selection = session_.selection();
  const bool is_new = std::exchange(revealed_, selection) != selection && selection;
  if (is_new) open_groups_around(*selection);
  const std::vector<size_t> rows = visible_rows();
  ImGui::BeginChild("parts");
  const float line = ImGui::GetTextLineHeightWithSpacing();
  if (is_new) {
    const auto place =
        std::ranges::find_if(rows, [&](size_t row) { return nodes_[row].part == selection; }) -
        rows.begin();
    ImGui::SetScrollY(static_cast<float>(place) * line - ImGui::GetWindowHeight() / 2);
  }
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(rows.size()), line);
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) draw_row(rows, row);
  }
  ImGui::EndChild();
}

}  // namespace lambent::viewer
