#include <fmt/core.h>

#include "lambent/io/limits.hpp"
#include "viewer/model/navigation.hpp"
#include "viewer/ui/panels.hpp"

namespace lambent::viewer {
namespace {

void choose_camera(Session& session, Viewport& viewport) {
  const std::vector<Camera>& cameras = session.file()->cameras;
  if (cameras.empty() || !ImGui::BeginCombo(row("File's cameras").c_str(), "Look through…")) return;
  for (size_t i = 0; i < cameras.size(); ++i) {
    const std::string label =
        fmt::format("{}  {}", i, cameras[i].name.empty() ? "Camera" : cameras[i].name);
    if (ImGui::Selectable(label.c_str())) viewport.look_through(cameras[i]);
  }
  ImGui::EndCombo();
}

Camera present_view(Session& session, std::string name) {
  Camera view = session.overrides().camera;
  view.name = std::move(name);
  view.motion.reset();
  return view;
}

void edit_named_cameras(Session& session, Viewport& viewport) {
  std::vector<Camera>& cameras = session.document().overrides().named_cameras;
  for (size_t i = 0; i < cameras.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    std::array<char, 257> name{};
    shortened_name(cameras[i].name).copy(name.data(), name.size() - 1);
    ImGui::SetNextItemWidth(-em(10));
    const bool is_typed = ImGui::InputText("##name", name.data(), name.size());
    if (is_typed && name[0] != 0 && std::ranges::count(cameras, name.data(), &Camera::name) == 0)
      cameras[i].name = name.data();
    if (ImGui::SameLine(); ImGui::Button("Look")) viewport.look_through(cameras[i]);
    if (ImGui::SameLine(); ImGui::Button("Update"))
      cameras[i] = present_view(session, cameras[i].name);
    if (ImGui::SameLine(); ImGui::Button("×"))
      cameras.erase(cameras.begin() + static_cast<ptrdiff_t>(i));
    ImGui::PopID();
  }
  if (!ImGui::Button("Keep this view", {-FLT_MIN, 0})) return;
  std::string name;
  for (int number = 1; name.empty() || std::ranges::count(cameras, name, &Camera::name) > 0;
       ++number)
    name = fmt::format("view {}", number);
  cameras.push_back(present_view(session, name));
}

void edit_view(Camera& camera, double size) {
  Camera moved = camera;
  const std::array changes{vector_row("Look from", moved.look_from, size / 1000),
                           vector_row("Look at", moved.look_at, size / 1000),
                           vector_row("Up", moved.up, 0.005)};
  const bool is_a_view = moved.look_from != moved.look_at && length(moved.up) > 0;
  if (changes == decltype(changes){} || !is_a_view) return;
  camera = upright(moved);
  camera.unclip();
}

void edit_clipping(Camera& camera, double size) {
  const double step = size / 10000;
  const double farthest_near = max(camera.clip_far.value_or(infinity) - step, 0.0);
  amount_row("Clip near", camera.clip_near, step, {0, farthest_near});
  if (bool has_far = camera.clip_far.has_value(); flag_row("Set clip far", has_far)) {
    const double beyond = camera.clip_near + length(camera.look_at - camera.look_from) + size;
    camera.clip_far = has_far ? std::optional(beyond) : std::nullopt;
  }
  if (camera.clip_far) {
    amount_row("Clip far", *camera.clip_far, step, {camera.clip_near + step, infinity});
  }
}

void edit_lens(Camera& camera, Viewport& viewport, double size) {
  const double reach = length(camera.look_at - camera.look_from);
  const Range<double> lengths{size * 1e-6, infinity};
  if (bool is_orthographic = camera.orthographic_height.has_value();
      flag_row("Orthographic", is_orthographic)) {
    camera.orthographic_height =
        is_orthographic ? std::optional(camera.height_at(reach)) : std::nullopt;
  }
  if (camera.orthographic_height) {
    amount_row("Height", *camera.orthographic_height, size / 10000, lengths);
    return;
  }
  slider_row("Field of view", camera.fov, {5, 120}, {0.01, 179}, "%.1f°",
             "From the picture's top to its bottom");
  // The picture's height is that of 35 mm film, which is 24 mm.
  if (double millimetres = 12 / std::tan(radians(camera.fov) / 2);
      slider_row("Focal length", millimetres, {12, 200}, {0.2, 1e5}, "%.1f mm",
                 "For a sensor that is 24 mm high")) {
    camera.fov = 2 * degrees(std::atan(12 / millimetres));
  }
  amount_row("Aperture", camera.aperture, reach / 5000, {0, infinity});
  if (double focus = camera.focus_distance.value_or(reach);
      amount_row("Focus distance", focus, size / 10000, lengths)) {
    camera.focus_distance = focus;
  }
  row("");
  if (ImGui::Button(viewport.awaits_focus() ? "Click in the picture…" : "Pick the focus",
                    {-FLT_MIN, 0})) {
    viewport.await_focus(!viewport.awaits_focus());
  }
}

}  // namespace

void draw_camera_panel(Session& session, Viewport& viewport) {
  Camera& camera = session.document().overrides().camera;
  heading("View");
  choose_camera(session, viewport);
  edit_view(camera, session.file()->scene->size());
  ImGui::Separator();
  heading("Lens");
  edit_lens(camera, viewport, session.file()->scene->size());
  edit_clipping(camera, session.file()->scene->size());
  ImGui::Separator();
  heading("Named cameras");
  edit_named_cameras(session, viewport);
}

}  // namespace lambent::viewer
