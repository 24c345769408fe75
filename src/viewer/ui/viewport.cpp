#include "viewer/ui/viewport.hpp"

#include "lambent/scene/defaults.hpp"
#include "viewer/model/navigation.hpp"

namespace lambent::viewer {
namespace {

constexpr float degrees_per_height = 180;
constexpr double zoom_per_notch = 1.15;
constexpr double seconds_to_cross_the_scene = 4;

Size in_pixels(ImVec2 size) {
  const ImVec2 density = ImGui::GetIO().DisplayFramebufferScale;
  return {static_cast<uint32_t>(max(std::round(size.x * density.x), 1.0f)),
          static_cast<uint32_t>(max(std::round(size.y * density.y), 1.0f))};
}

/// `drag` is in heights of the picture.
Camera dragged(const Camera& camera, ImGuiMouseButton button, Vec2 drag) {
  if (button == ImGuiMouseButton_Right)
    return turned(camera, drag * static_cast<float>(1.5 * camera.fov));
  if (button == ImGuiMouseButton_Middle || ImGui::GetIO().KeyShift) return panned(camera, drag);
  return orbited(camera, drag * degrees_per_height);
}

void greet(Area area, bool is_loading) {
  const char* words =
      is_loading ? "Loading…" : "Drop a model or a JSON scene here, or press Ctrl+O";
  ImGui::GetBackgroundDrawList()->AddText(
      area.at({0.5f, 0.5f}) - ImVec2{ImGui::CalcTextSize(words).x / 2, em(0.5f)},
      ImGui::GetColorU32(ImGuiCol_TextDisabled), words);
}

}  // namespace

void Viewport::move_camera(const std::function<Camera(const Camera&)>& move) {
  Camera from = pivot_depth_ ? pivoting_at(camera(), *pivot_depth_) : camera();
  from.unclip();
  pivot_depth_.reset();
  session_.document().navigate(move(from));
}

void Viewport::frame(const WorldBounds& bounds) {
  move_camera([&](const Camera& from) {
    return framing(from, bounds, *session_.overrides().settings.size);
  });
}

void Viewport::frame_all() {
  const Edits& edits = session_.document().overrides().edits;
  if (!edits[PartKind::object].empty()) return frame(session_.parts().bounds(edits));
  const BaseScene& base = *session_.file()->scene;
  if (usual_framing(base.scene()) != Framing::tight) return frame(base.bounds());
  move_camera([&](const Camera& from) {
    return tightly_framed(from, base.scene(), *session_.overrides().settings.size);
  });
}

void Viewport::frame_selection() {
  const std::optional<Part> part = session_.selection();
  if (!part || part->kind != PartKind::object) return frame_all();
  frame(session_.parts().bounds_of(part->index, session_.document().overrides().edits));
}

void Viewport::look_through(const Camera& camera) {
  session_.document().navigate(upright(camera));
  pivot_depth_.reset();
  needs_pivot_ = true;
}

void Viewport::ask(Purpose purpose, Vec2 point) {
  purpose_ = purpose;
  answer_ = session_.renderer().pick(point);
}

void Viewport::take_answer() {
  if (std::exchange(files_seen_, session_.files_opened()) != session_.files_opened()) {
    answer_ = {};
    pivot_depth_.reset();
    needs_pivot_ = true;
  }
  if (needs_pivot_ && session_.is_current() && !answer_.valid()) {
    needs_pivot_ = false;
    ask(Purpose::pivot, {0.5f, 0.5f});
  }
  if (!has_arrived(answer_)) return;

  const std::optional<Pick> pick = answer_.get();
  if (purpose_ == Purpose::select) {
    session_.select(pick ? session_.object_at(*pick) : std::nullopt);
  } else if (purpose_ == Purpose::pivot) {
    pivot_depth_ =
        depth_of(camera(), pick ? pick->position : session_.file()->scene->bounds().centre());
  } else if (pick && depth_of(camera(), pick->position) > 0) {
    session_.document().overrides().camera.focus_distance = depth_of(camera(), pick->position);
    if (camera().aperture == 0) {
      session_.notices().add(Notice::Kind::note,
                             "the focus is set; it shows once the camera has an aperture");
    }
  }
}

// One pixel for one, if that fits and is not tiny. It lies on whole pixels of the screen.
Area Viewport::place_picture(Area area) const {
  const Size size = *session_.overrides().settings.size;
  const double fit = min(1.0 * room_.width / size.width, 1.0 * room_.height / size.height);
  const double scale = fit < 1 ? fit : std::floor(fit);
  const float density = ImGui::GetIO().DisplayFramebufferScale.x;
  const auto length = [&](double pixels) {
    return static_cast<float>(std::round(pixels)) / density;
  };
  const ImVec2 shown{length(size.width * scale), length(size.height * scale)};
  return {area.corner + ImVec2{length((room_.width - size.width * scale) / 2),
                               length((room_.height - size.height * scale) / 2)},
          shown};
}

void Viewport::show_picture(Area picture) {
  if (!session_.status().frame) return;
  const LiveFrame& frame = *session_.status().frame;
  const bool shows_aov = aov_view_.update(frame, session_.shown_aov());
  const std::shared_ptr<const Snapshot>& snapshot = shows_aov ? aov_view_.colors() : frame.pixels;
  texture_.update(snapshot, shows_aov ? AovView::look() : session_.overrides().settings,
                  in_pixels(picture.size));
  ImGui::GetWindowDrawList()->AddImage(reinterpret_cast<ImTextureID>(uintptr_t{texture_.texture()}),
                                       picture.corner, picture.far_corner());

  if (!ImGui::IsWindowHovered() ||
      !ImGui::IsMouseHoveringRect(picture.corner, picture.far_corner()))
    return;
  const ImVec2 offset = ImGui::GetMousePos() - picture.corner;
  const auto index = [](float place, float side, uint32_t count) {
    return min(static_cast<uint32_t>((place + 0.5) / side * count), count - 1);
  };
  const Size size = snapshot->size();
  Probe probe{index(offset.x, picture.size.x, size.width),
              index(offset.y, picture.size.y, size.height)};
  if (shows_aov) {
    probe.channels = channels_of(aov_view_.image().aov);
    for (size_t i = 0; i < probe.channels.size(); ++i) {
      probe.values.at(i) = aov_view_.image().at(probe.x, probe.y, i);
    }
  } else {
    Vec4 color{};
    snapshot->read(uint64_t{probe.y} * size.width + probe.x, 1, {&color, 1});
    probe.values = {color.x, color.y, color.z};
  }
  probe_ = probe;
}

// Only the corners of its box, which hide little of it.
void Viewport::outline_selection(Area picture) const {
  const std::optional<Part> part = session_.selection();
  if (!part || part->kind != PartKind::object) return;
  const WorldBounds box =
      session_.parts().bounds_of(part->index, session_.document().overrides().edits);
  if (box.empty()) return;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.PushClipRect(picture.corner, picture.far_corner(), true);
  for (int corner = 0; corner < 8; ++corner) {
    for (const int axis_bit : {1, 2, 4}) {
      const Vec3d from = box.corner(corner);
      const auto line = project(camera(), in_pixels(picture.size), from,
                                from + (box.corner(corner ^ axis_bit) - from) * 0.18);
      if (line)
        draw.AddLine(picture.at(line->first), picture.at(line->second),
                     ImGui::GetColorU32(palette::accent), em(0.1f));
    }
  }
  draw.PopClipRect();
}

void Viewport::follow_mouse(Area picture) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    move_camera(
        [&](const Camera& from) { return zoomed(from, std::pow(zoom_per_notch, io.MouseWheel)); });
  }
  if (ImGui::IsItemHovered() && awaits_focus_) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);

  for (const ImGuiMouseButton button :
       {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle}) {
    if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(button, is_dragging_ ? 0 : em(0.25f)))
      continue;
    const ImVec2 pixels = ImGui::GetMouseDragDelta(button, 0);
    ImGui::ResetMouseDragDelta(button);
    is_dragging_ = true;
    if (pixels.x == 0 && pixels.y == 0) continue;
    const Vec2 drag = Vec2{pixels.x, pixels.y} * (1 / picture.size.y);
    move_camera([&](const Camera& from) { return dragged(from, button, drag); });
  }

  if (!ImGui::IsItemDeactivated() || std::exchange(is_dragging_, false)) return;
  if (!ImGui::IsMouseReleased(ImGuiMouseButton_Left)) return;
  const ImVec2 offset = io.MouseClickedPos[ImGuiMouseButton_Left] - picture.corner;
  const Vec2 point{(offset.x + 0.5f) / picture.size.x, (offset.y + 0.5f) / picture.size.y};
  if (min(point.x, point.y) < 0 || max(point.x, point.y) > 1) return session_.select(std::nullopt);
  ask(std::exchange(awaits_focus_, false) || io.KeyCtrl ? Purpose::focus : Purpose::select, point);
}

void Viewport::fly() {
  const ImGuiIO& io = ImGui::GetIO();
  const auto axis = [&](int positive, int negative) {
    return (window_.is_held(positive) ? 1.0 : 0.0) - (window_.is_held(negative) ? 1.0 : 0.0);
  };
  const Vec3d heading{axis(GLFW_KEY_D, GLFW_KEY_A), axis(GLFW_KEY_E, GLFW_KEY_Q),
                      axis(GLFW_KEY_S, GLFW_KEY_W)};
  const bool keys_are_taken = io.WantTextInput || window_.is_held(GLFW_KEY_LEFT_CONTROL) ||
                              window_.is_held(GLFW_KEY_RIGHT_CONTROL) ||
                              ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  // The first frame may follow a long sleep.
  const double seconds = std::exchange(is_flying_, heading != Vec3d{} && !keys_are_taken)
                             ? min(io.DeltaTime, 0.1f)
                             : 0.01;
  if (!is_flying_) return;
  move_camera([&](const Camera& from) {
    // A vast floor must not make flying about a small thing on it too fast.
    const double span =
        min(session_.file()->scene->size(), 4 * length(from.look_at - from.look_from));
    return flown(from,
                 heading * (span / seconds_to_cross_the_scene * seconds * (io.KeyShift ? 4 : 1)));
  });
}

void Viewport::draw(Area area) {
  room_ = in_pixels(area.size);
  probe_.reset();
  if (session_.file() == nullptr) return greet(area, session_.loader().is_busy());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  begin_pane("picture", area, ImGuiWindowFlags_NoBackground);
  ImGui::PopStyleVar();
  const Area picture = place_picture(area);
  take_answer();
  ImGui::InvisibleButton("picture", area.size,
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  follow_mouse(picture);
  fly();
  session_.notices().attempt([&] { show_picture(picture); });
  outline_selection(picture);
  ImGui::End();
}

}  // namespace lambent::viewer
