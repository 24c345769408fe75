#include "viewer/ui/handles.hpp"

#include <numbers>

#include "viewer/model/selection.hpp"

namespace lambent::viewer {
namespace {

constexpr float handle_length = 5;  // In ems, as are the next two.
constexpr float grip = 0.5f;
constexpr float least_drag = 0.25f;
constexpr std::array<ImU32, 3> axis_colors{IM_COL32(250, 85, 125, 255), IM_COL32(150, 220, 60, 255),
                                           IM_COL32(70, 150, 255, 255)};

float dot(ImVec2 a, ImVec2 b) { return a.x * b.x + a.y * b.y; }
float length(ImVec2 v) { return std::hypot(v.x, v.y); }

float distance_to(std::span<const ImVec2> stroke, ImVec2 point) {
  float nearest = FLT_MAX;
  for (size_t i = 1; i < stroke.size(); ++i) {
    const ImVec2 edge = stroke[i] - stroke[i - 1];
    const ImVec2 offset = point - stroke[i - 1];
    const float share = clamp(dot(offset, edge) / max(dot(edge, edge), 1e-6f), 0.f, 1.f);
    nearest = min(nearest, length(offset - ImVec2{edge.x * share, edge.y * share}));
  }
  return nearest;
}

// Only the corners of a box, which hide little of what is in it.
void draw_corners(const WorldBounds& box, const Overlay& overlay) {
  for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
    for (const int axis_bit : {1, 2, 4}) {
      const Vec3d from = box.corner(corner);
      overlay.line(from, from + (box.corner(corner ^ axis_bit) - from) * 0.18,
                   ImGui::GetColorU32(palette::accent));
    }
  }
}

}  // namespace

std::optional<Handles::Layout> Handles::lay_out(const Overlay& overlay) const {
  const std::span<const Part> selection = session_.selected();
  const Edits& edits = session_.document().overrides().edits;
  const WorldBounds box = bounds_of(session_.parts(), selection, edits);
  // A sun is nowhere, and can only be turned.
  const bool has_sun = box.empty() && !selection.empty() && selection[0].kind == PartKind::light;
  if (box.empty() && !(has_sun && tool == Tool::turn)) return std::nullopt;
  const Vec3d pivot = has_sun ? overlay.camera().look_at : box.centre();
  const std::optional<ImVec2> centre = overlay.place_of(pivot);
  if (!centre) return std::nullopt;

  Layout layout{pivot, *centre, overlay.unit_at(pivot) * em(handle_length)};
  Transform frame;
  if (tool == Tool::scale) {
    const std::optional<Transform> own = own_axes_of(session_.parts(), selection[0], edits);
    if (!own || selection.size() > 1) return layout;
    frame = *own;
  }
  layout.axes = {frame.x_axis, frame.y_axis, frame.z_axis};
  for (size_t i = 0; i < 3; ++i) {
    const auto add = [&](Vec3d offset) {
      if (const auto place = overlay.place_of(pivot + offset * layout.reach))
        layout.strokes[i].push_back(*place);
    };
    constexpr int steps = 48;
    for (int step = 0; step <= steps && tool == Tool::turn; ++step) {
      const double angle = 2 * std::numbers::pi * step / steps;
      add(layout.axes[(i + 1) % 3] * std::cos(angle) + layout.axes[(i + 2) % 3] * std::sin(angle));
    }
    if (tool == Tool::turn) continue;
    add({});
    add(layout.axes[i]);
    // One that points at the viewer could not be dragged.
    if (length(layout.strokes[i].back() - *centre) < em(1)) layout.strokes[i].clear();
  }
  return layout;
}

std::optional<int> Handles::hovered_handle(const Layout& layout) const {
  const ImVec2 cursor = ImGui::GetMousePos();
  if (tool != Tool::turn && length(cursor - layout.centre) < em(grip * 1.2f)) return middle;
  std::optional<int> hovered;
  float nearest = em(grip);
  for (int i = 0; i < 3; ++i) {
    if (const float distance = distance_to(layout.strokes[i], cursor); distance < nearest) {
      nearest = distance;
      hovered = i;
    }
  }
  return hovered;
}

void Handles::apply(Drag& drag, const Overlay& overlay) {
  const Layout& layout = drag.layout;
  const Parts& parts = session_.parts();
  const ImVec2 moved = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 0);
  const Camera::Axes view = overlay.camera().axes();
  Edits edits = drag.edits;
  if (tool == Tool::turn) {
    const ImVec2 to = ImGui::GetMousePos() - layout.centre;
    const ImVec2 from = to - moved;
    // It goes on past half a turn.
    const double clockwise = degrees(std::atan2(from.x * to.y - from.y * to.x, dot(from, to)));
    drag.degrees += std::remainder(clockwise - drag.degrees, 360);
    const Vec3d axis = layout.axes[drag.handle];
    const double sign = dot(axis, overlay.camera().look_from - layout.pivot) > 0 ? -1 : 1;
    turn(parts, drag.selection, Transform::rotation(axis, sign * drag.degrees), layout.pivot,
         edits);
  } else if (drag.handle == middle && tool == Tool::move) {
    shift(
        parts, drag.selection,
        (view.right * double{moved.x} - view.up * double{moved.y}) * overlay.unit_at(layout.pivot),
        edits);
  } else if (drag.handle == middle) {
    resize(parts, drag.selection, std::exp2((moved.x - moved.y) / em(handle_length * 2)),
           layout.pivot, edits);
  } else {
    const ImVec2 along = layout.strokes[drag.handle].back() - layout.centre;
    const double lengths = dot(moved, along) / dot(along, along);
    tool == Tool::move
        ? shift(parts, drag.selection, layout.axes[drag.handle] * (lengths * layout.reach), edits)
        : stretch(parts, drag.selection[0], drag.handle, max(1 + lengths, 0.01), edits);
  }
  session_.document().overrides().edits = std::move(edits);
}

bool Handles::follow_mouse(const Overlay& overlay) {
  if (ImGui::IsItemActivated() && ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
      !ImGui::GetIO().KeyShift) {
    const std::optional<Layout> layout = lay_out(overlay);
    if (const std::optional<int> handle = layout ? hovered_handle(*layout) : std::nullopt) {
      drag_ = {*handle,
               *layout,
               session_.document().overrides().edits,
               {session_.selected().begin(), session_.selected().end()}};
    }
  }
  // A reload may have renumbered the parts.
  if (drag_ && !std::ranges::equal(drag_->selection, session_.selected())) drag_.reset();
  if (!drag_) return false;
  if (!ImGui::IsItemActive()) return std::exchange(drag_, std::nullopt)->has_moved;
  drag_->has_moved |= ImGui::IsMouseDragging(ImGuiMouseButton_Left, em(least_drag));
  if (drag_->has_moved) apply(*drag_, overlay);
  return true;
}

// Marks would be in the way of one who only looks, so they come with a selection.
std::vector<std::pair<Part, Vec3d>> Handles::marked_lights() const {
  constexpr size_t most = 64;
  const Parts& parts = session_.parts();
  const Edits& edits = session_.document().overrides().edits;
  std::vector<std::pair<Part, Vec3d>> lights;
  for (uint32_t i = 0; i < min(parts.names(PartKind::light).size(), most) && session_.selection();
       ++i) {
    const Part light{PartKind::light, i};
    const std::optional<Vec3d> place = place_of(parts, light, edits);
    if (place && !parts.edit_of(light, edits).presence) lights.emplace_back(light, *place);
  }
  return lights;
}

std::optional<Part> Handles::hovered_light(const Overlay& overlay) const {
  for (const auto& [light, position] : marked_lights()) {
    const std::optional<ImVec2> place = overlay.place_of(position);
    if (place && length(*place - ImGui::GetMousePos()) < em(grip * 1.2f)) return light;
  }
  return std::nullopt;
}

void Handles::draw_marks(const Overlay& overlay) const {
  constexpr size_t most_boxes = 16;
  const Parts& parts = session_.parts();
  const Edits& edits = session_.document().overrides().edits;
  const std::span<const Part> selection = session_.selected();
  if (selection.size() > most_boxes) draw_corners(bounds_of(parts, selection, edits), overlay);
  for (const Part& part : selection.first(selection.size() > most_boxes ? 0 : selection.size())) {
    if (part.kind == PartKind::object) draw_corners(parts.bounds_of(part.index, edits), overlay);
    const std::optional<PropertyValue> direction =
        part.kind == PartKind::light ? parts.value_of(part, "direction", edits) : std::nullopt;
    if (!direction) continue;
    const Vec3d start = place_of(parts, part, edits).value_or(overlay.camera().look_at);
    overlay.line(start,
                 start + normalize(std::get<Vec3d>(*direction)) *
                             (overlay.unit_at(start) * em(2 * handle_length)),
                 ImGui::GetColorU32(palette::accent));
  }
  for (const auto& [light, position] : marked_lights()) {
    if (const std::optional<ImVec2> place = overlay.place_of(position))
      Overlay::list().AddCircle(*place, em(0.6f), ImGui::GetColorU32(palette::accent), 0,
                                em(0.125f));
  }
}

void Handles::draw(const Overlay& overlay) const {
  draw_marks(overlay);
  const std::optional<Layout> layout = lay_out(overlay);
  if (!layout) return;
  const int lit = drag_                      ? drag_->handle
                  : ImGui::IsWindowHovered() ? hovered_handle(*layout).value_or(-1)
                                             : -1;
  ImDrawList& list = Overlay::list();
  const auto knob = [&](ImVec2 place, ImU32 color) {
    const ImVec2 half{em(0.3f), em(0.3f)};
    tool == Tool::scale ? list.AddRectFilled(place - half, place + half, color)
                        : list.AddCircleFilled(place, half.x, color);
  };
  for (int i = 0; i < 3; ++i) {
    const std::vector<ImVec2>& stroke = layout->strokes[i];
    const ImU32 color = i == lit ? IM_COL32_WHITE : axis_colors[i];
    list.AddPolyline(stroke.data(), static_cast<int>(stroke.size()), color, 0, em(0.15f));
    if (tool != Tool::turn && !stroke.empty()) knob(stroke.back(), color);
  }
  if (tool != Tool::turn)
    knob(layout->centre, lit == middle ? IM_COL32_WHITE : IM_COL32(210, 210, 210, 255));
}

}  // namespace lambent::viewer
