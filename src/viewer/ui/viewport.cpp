#include "viewer/ui/viewport.hpp"

#include "lambent/scene/defaults.hpp"
#include "viewer/model/selection.hpp"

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
  WorldBounds box =
      bounds_of(session_.parts(), session_.selected(), session_.document().overrides().edits);
  if (box.empty()) return frame_all();
  // A light has no size, and is of interest with what it lights.
  if (box.low == box.high) box.extend(camera().look_at);
  frame(box);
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
  } else if (purpose_ == Purpose::select_too) {
    if (const std::optional<Part> part = pick ? session_.object_at(*pick) : std::nullopt)
      session_.toggle({&*part, 1});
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
  const ImTextureID texture =
      surface_->show(snapshot, shows_aov ? AovView::look() : session_.overrides().settings,
                     in_pixels(picture.size), frame.is_finished);
  ImGui::GetWindowDrawList()->AddImage(texture, picture.corner, picture.far_corner());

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

// Each is a small pyramid with its tip at the camera.
void Viewport::draw_cameras(const Overlay& overlay) const {
  constexpr size_t most = 1000;
  for (const Camera& shown : std::span(cameras_to_draw).first(min(cameras_to_draw.size(), most))) {
    const double depth = 0.08 * length(shown.look_at - shown.look_from);
    const double half = depth * std::tan(radians(shown.fov) / 2);
    const Transform frame = shown.to_world();
    const auto corner = [&](int i) {
      return frame.point({i % 4 < 2 ? half : -half, (i + 1) % 4 < 2 ? half : -half, -depth});
    };
    for (int i = 0; i < 4; ++i) {
      overlay.line(shown.look_from, corner(i), ImGui::GetColorU32(palette::good), 0.07f);
      overlay.line(corner(i), corner(i + 1), ImGui::GetColorU32(palette::good), 0.07f);
    }
  }
}

void Viewport::draw_tools(Area area) {
  if (!session_.selection() || session_.selection()->kind == PartKind::material) return;
  ImGui::SetNextWindowPos(area.corner + ImVec2{em(0.5f), em(0.5f)});
  ImGui::Begin("tools", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  for (size_t i = 0; i < tool_names.size(); ++i) {
    if (i > 0) ImGui::SameLine();
    if (ImGui::RadioButton(caption(tool_names[i]).c_str(), tool() == static_cast<Tool>(i)))
      tool() = static_cast<Tool>(i);
  }
  ImGui::End();
}

void Viewport::follow_mouse(Area picture, const Overlay& overlay) {
  if (handles_.follow_mouse(overlay)) return;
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
  if (std::exchange(awaits_focus_, false) || io.KeyCtrl) return ask(Purpose::focus, point);
  if (const std::optional<Part> light = handles_.hovered_light(overlay))
    return io.KeyShift ? session_.toggle({&*light, 1}) : session_.select(light);
  ask(io.KeyShift ? Purpose::select_too : Purpose::select, point);
}

void Viewport::fly() {
  const ImGuiIO& io = ImGui::GetIO();
  const auto axis = [&](int positive, int negative) {
    return (screen_.is_held(positive) ? 1.0 : 0.0) - (screen_.is_held(negative) ? 1.0 : 0.0);
  };
  const Vec3d heading{axis('D', 'A'), axis('E', 'Q'), axis('S', 'W')};
  const bool keys_are_taken = io.WantTextInput || screen_.is_held(key::left_control) ||
                              screen_.is_held(key::right_control) ||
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
  follow_mouse(picture, Overlay(camera(), picture));
  fly();
  session_.notices().attempt([&] { show_picture(picture); });
  {
    const Overlay overlay(camera(), picture);
    draw_cameras(overlay);
    handles_.draw(overlay);
  }
  ImGui::End();
  draw_tools(area);
}

}  // namespace lambent::viewer
