// Controls for a material, an object or a light, made from its properties.
#include <fmt/core.h>

#include <algorithm>

#include "lambent/base/names.hpp"
#include "viewer/ui/panels.hpp"

namespace lambent::viewer {
namespace {

bool edit_number(const std::string& label, const Property& property, double& value, double size) {
  const Range<double> slid = property.slider.value_or(property.range);
  if (!std::isfinite(slid.high)) return amount_row(label, value, size / 10000, property.range);
  return slider_row(label, value, slid, property.range, slid.high > 10 ? "%.1f" : "%.3f");
}

bool edit_triple(const std::string& label, const Property& property, Vec3d& value, double size) {
  using Kind = Property::Kind;
  if (property.kind == Kind::color || property.kind == Kind::light) {
    Rgb color = to_float(value);
    const bool is_changed = (property.kind == Kind::color ? color_row : light_row)(label, color);
    value = as_typed(color);
    return is_changed;
  }
  if (property.kind == Kind::direction) return vector_row(label, value, 0.01) && length(value) > 0;
  return vector_row(
      label, value,
      property.slider ? (property.slider->high - property.slider->low) / 720 : size / 1000);
}

/// Draws one control, and returns the new value if the user changed it. The scene's `size` sets
/// how fast a drag moves.
std::optional<PropertyValue> edit_property(const std::string& label, const Property& property,
                                           double size) {
  PropertyValue value = property.get();
  bool is_changed = false;
  if (auto* flag = std::get_if<bool>(&value)) {
    is_changed = flag_row(label, *flag);
  } else if (auto* number = std::get_if<double>(&value)) {
    is_changed = edit_number(label, property, *number, size);
  } else if (auto* triple = std::get_if<Vec3d>(&value)) {
    is_changed = edit_triple(label, property, *triple, size);
  } else {
    size_t index = find_name("value", std::get<std::string>(value), property.choices);
    is_changed = choice_row(label, index, property.choices);
    value = std::string(property.choices[index]);
  }
  return is_changed ? std::optional(value) : std::nullopt;
}

/// It gives the selected objects another material.
void choose_material(Session& session, Part present, float width) {
  const Parts& parts = session.parts();
  ImGui::SetNextItemWidth(width);
  if (!ImGui::BeginCombo("##material", fitted(label_of(parts, present), width - em(2.25f)).c_str(),
                         ImGuiComboFlags_HeightLarge))
    return;
  const auto assign = [&](std::optional<uint32_t> material) {
    session.build(
        [&session, material](Builder& builder) { builder.assign(session.selected(), material); });
  };
  if (ImGui::Selectable("New material")) assign(std::nullopt);
  ImGui::Separator();
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(parts.names(PartKind::material).size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Part material{PartKind::material, static_cast<uint32_t>(i)};
      ImGui::PushID(i);
      if (ImGui::Selectable("", material == present)) assign(material.index);
      ImGui::SameLine(0, 0);
      text(label_of(parts, material));
      ImGui::PopID();
    }
  }
  ImGui::EndCombo();
}

void draw_part_heading(Session& session, Part part) {
  Edits& edits = session.document().overrides().edits;
  const float right = ImGui::GetContentRegionMax().x - em(3.75f);
  heading(caption(part_kind_names[static_cast<size_t>(part.kind)]));
  ImGui::SameLine();
  const float width = right - ImGui::GetCursorPosX() - em(0.25f);
  if (part.kind == PartKind::material && session.selection() &&
      session.selection()->kind == PartKind::object) {
    choose_material(session, part, width);
  } else {
    text(fitted(label_of(session.parts(), part), width));
    hint(label_of(session.parts(), part));
  }
  if (!session.parts().is_edited(part, edits)) return;
  ImGui::SameLine(right);
  if (ImGui::Button("Revert", {-FLT_MIN, 0})) session.parts().revert(part, edits);
}

void draw_texture_menu(Session& session, Dialogs& dialogs, Part material, const TextureSlot& slot) {
  if (!ImGui::BeginPopup("texture")) return;
  if (ImGui::MenuItem("Choose a texture…"))
    dialogs.choose_texture(material, std::string(slot.name));
  if (ImGui::MenuItem("Clear the texture", nullptr, false, slot.is_filled))
    session.set_texture(material, std::string(slot.name), {});
  ImGui::EndPopup();
}

/// A small checker before the last row's control, which is lit if there is a texture.
void draw_texture_mark(Session& session, Dialogs& dialogs, Part material, const TextureSlot& slot) {
  ImGui::PushID(slot.name.data(), slot.name.data() + slot.name.size());
  go_before_control();
  if (ImGui::InvisibleButton("mark", {em(1), ImGui::GetFrameHeight()})) ImGui::OpenPopup("texture");
  hint(slot.is_filled ? "It has a texture, which the value multiplies" : "Give it a texture");
  const float side = em(0.375f);
  const ImVec2 corner =
      ImGui::GetItemRectMin() + ImVec2{em(0.125f), std::round(ImGui::GetFrameHeight() / 2 - side)};
  const ImU32 color =
      slot.is_filled
          ? ImGui::GetColorU32(palette::accent)
          : ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_Text : ImGuiCol_ButtonActive);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRect(corner, corner + ImVec2{2 * side, 2 * side}, color);
  for (const float offset : {0.f, side})
    list.AddRectFilled(corner + ImVec2{offset, offset},
                       corner + ImVec2{offset + side, offset + side}, color);
  draw_texture_menu(session, dialogs, material, slot);
  ImGui::PopID();
}

}  // namespace

void draw_part(Session& session, Dialogs& dialogs, Part part) {
  ImGui::PushID(static_cast<int>(part.kind));
  ImGui::PushID(static_cast<int>(part.index));
  draw_part_heading(session, part);
  Edits& edits = session.document().overrides().edits;
  std::optional<Material> material;
  if (part.kind == PartKind::material) material = session.parts().material(part.index, edits);
  const std::vector<TextureSlot> slots =
      material ? texture_slots_of(*material) : std::vector<TextureSlot>{};
  const auto mark_slot = [&](std::string_view name) {
    if (const auto slot = std::ranges::find(slots, name, &TextureSlot::name); slot != slots.end())
      draw_texture_mark(session, dialogs, part, *slot);
  };
  session.parts().inspect(part, edits, [&](std::span<const Property> properties) {
    std::string_view group;
    bool is_open = true;
    for (const Property& property : properties) {
      if (group.empty() && !property.group.empty() && !slots.empty() &&
          slots.back().name == "normal") {
        row("Normal map");
        dim_text(slots.back().is_filled ? "A texture" : "None");
        mark_slot("normal");
      }
      if (std::exchange(group, property.group) != property.group) {
        is_open =
            ImGui::TreeNodeEx(std::string(group).c_str(), ImGuiTreeNodeFlags_NoTreePushOnOpen |
                                                              ImGuiTreeNodeFlags_SpanAvailWidth |
                                                              ImGuiTreeNodeFlags_FramePadding);
      }
      if (!is_open) continue;
      if (const auto value =
              edit_property(caption(property.name), property, session.file()->scene->size())) {
        session.parts().edit(part, property.name, *value, edits);
      }
      mark_slot(property.name);
    }
  });
  ImGui::PopID();
  ImGui::PopID();
}

void draw_emission(Session& session, Part part) {
  Edits& edits = session.document().overrides().edits;
  ImGui::PushID(static_cast<int>(part.index));
  session.parts().inspect(part, edits, [&](std::span<const Property> properties) {
    const auto emission = std::ranges::find(properties, "emission", &Property::name);
    if (emission == properties.end()) return;
    if (const auto value = edit_property(label_of(session.parts(), part), *emission, 1)) {
      session.parts().edit(part, emission->name, *value, edits);
    }
  });
  ImGui::PopID();
}

void draw_selection_panel(Session& session, Dialogs& dialogs) {
  const std::optional<Part> part = session.selection();
  if (!part) {
    ImGui::PushTextWrapPos();
    dim_text("Click on an object in the picture, or on anything in the list above, to edit it.");
    ImGui::PopTextWrapPos();
    return;
  }
  if (session.selected().size() > 1)
    dim_text(fmt::format("The last of {} that are selected:", session.selected().size()));
  draw_part(session, dialogs, *part);
  if (part->kind != PartKind::object) return;
  for (const uint32_t material :
       session.parts().materials_of(session.parts().objects()[part->index])) {
    ImGui::Separator();
    draw_part(session, dialogs, {PartKind::material, material});
  }
}

}  // namespace lambent::viewer
