#include "viewer/ui/app.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/base/installation.hpp"
#include "lambent/io/file.hpp"

namespace lambent::viewer {
namespace {

/// Dear ImGui takes a few frames to lay out what an event has changed.
constexpr int frames_after_an_event = 3;
/// In seconds. Open files are polled for changes this often.
constexpr double longest_sleep = 0.35;

std::filesystem::path examples_folder() { return find_installed("scenes").value_or("scenes"); }

}  // namespace

std::unique_ptr<Session> start_session(const options::ViewOptions& options, Screen& screen,
                                       const std::shared_ptr<const Scene>& given) {
  const options::SceneOptions& scene = options.render.scene;
  std::vector<std::string> notes;
  auto session = std::make_unique<Session>(
      open_device(options.render.device, [&](const std::string& note) { notes.push_back(note); }),
      [&screen] { screen.wake(); });
  for (const std::string& note : notes) session->notices().add(Notice::Kind::note, note);
  const std::filesystem::path file = given                  ? "scene"
                                     : scene.path().empty() ? examples_folder() / "showcase.json"
                                                            : scene.path();
  session->open({.source = {file, scene.load_options()}, .options = &scene, .given = given});
  return session;
}

App::App(Screen& screen, Session& session, const options::ViewOptions& options)
    : screen_(screen),
      session_(session),
      viewport_(screen, session),
      dialogs_(session, {options.render.outputs, options.render.stats}),
      recipe_window_(screen, session, viewport_, options.render.device) {
  std::error_code has_no_examples;
  for (const auto& entry :
       std::filesystem::directory_iterator(examples_folder(), has_no_examples)) {
    if (extension_of(entry) == ".json") examples_.push_back(entry);
  }
  std::sort(examples_.begin(), examples_.end());
}

void App::handle(const Events& events, std::span<const MenuItem> items) {
  for (const KeyPress& press : events.keys) {
    if (press.key == key::escape &&
        (dialogs_.is_open() || shows_keys_ || viewport_.awaits_focus())) {
      dialogs_.cancel();
      shows_keys_ = false;
      viewport_.await_focus(false);
    } else if (!dialogs_.is_open() && !ImGui::IsAnyItemActive()) {
      run_shortcut(items, press);
    }
  }
  for (const std::filesystem::path& file : events.dropped_files) dialogs_.take_drop(file);
  has_quit_ |= events.must_close;
  if (events.wants_to_close) dialogs_.drop_edits_and([this] { has_quit_ = true; });
}

void App::draw_tabs(bool with_statistics) {
  const bool is_new_selection =
      std::exchange(last_selection_, session_.selection()) != session_.selection() &&
      last_selection_;
  const auto tab = [](const char* name, bool must_show, const std::function<void()>& draw) {
    if (!ImGui::BeginTabItem(name, nullptr, must_show ? ImGuiTabItemFlags_SetSelected : 0)) return;
    ImGui::BeginChild(name);
    draw();
    ImGui::EndChild();
    ImGui::EndTabItem();
  };
  if (!ImGui::BeginTabBar("tabs")) return;
  tab("Selection", is_new_selection, [&] { draw_selection_panel(session_, dialogs_); });
  tab("Light", false, [&] { draw_environment_panel(session_, dialogs_); });
  tab("Camera", false, [&] { draw_camera_panel(session_, viewport_); });
  tab("Render", false, [&] { draw_render_panel(session_); });
  if (with_statistics) tab("Stats", false, [&] { draw_statistics(session_, viewport_); });
  ImGui::EndTabBar();
}

void App::draw_divider(Area area, float side_bar_height) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  begin_pane("divider", area, ImGuiWindowFlags_NoBackground, Layer::front);
  ImGui::PopStyleVar();
  ImGui::InvisibleButton("divider", area.size);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  if (ImGui::IsItemActive()) {
    outline_share_ =
        clamp(outline_share_ + ImGui::GetIO().MouseDelta.y / side_bar_height, 0.1f, 0.7f);
  }
  ImGui::End();
}

void App::draw_side_bar(Area area) {
  const auto pane = [](const char* name, Area place, const std::function<void()>& draw) {
    begin_pane(name, place);
    draw();
    ImGui::End();
  };
  const float gap = em(0.125f);
  const float height = area.size.y;
  pane("outline", area.cut_top(std::round(area.size.y * outline_share_)), [&] { outline_.draw(); });
  area.cut_top(gap);
  draw_divider({area.corner - ImVec2{0, 3 * gap}, {area.size.x, 5 * gap}}, height);
  const bool is_roomy = area.size.y > em(29);
  if (is_roomy) {
    pane("statistics", area.cut_bottom(em(12)), [&] { draw_statistics(session_, viewport_); });
    area.cut_bottom(gap);
  }
  pane("tabs", area, [&] { draw_tabs(!is_roomy); });
}

void App::draw(const Events& events) {
  const std::vector<MenuItem> items = menu_items();
  handle(events, items);

  Area area{{0, 0}, ImGui::GetIO().DisplaySize};
  area.cut_top(draw_menu_bar(items));
  const Area status = area.cut_bottom(em(1) + 2 * ImGui::GetStyle().WindowPadding.y);
  const Area side_bar = area.cut_right(shows_panels_ ? em(21.25f) : 0);
  if (session_.file() != nullptr && shows_panels_) {
    draw_side_bar(side_bar);
    if (session_.file()->scene->scene().animation_seconds > 0) {
      begin_pane("timeline",
                 area.cut_bottom(ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y));
      draw_timeline(session_);
      ImGui::End();
    }
  }
  area.size = {max(area.size.x, 1.0f), max(area.size.y, 1.0f)};
  viewport_.draw(area);

  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_MenuBarBg));
  begin_pane("status", status);
  ImGui::PopStyleColor();
  draw_status_bar(session_, viewport_);
  ImGui::End();

  recipe_window_.draw(area);
  if (shows_keys_) draw_key_list(items, area);
  draw_notices(session_.notices(), area);
  dialogs_.draw();
  if (!ImGui::IsAnyItemActive()) session_.document().commit();
}

std::string App::title() {
  if (session_.file() == nullptr) return "Lambent";
  return fmt::format("{}{} ({}) - Lambent",
                     session_.file()->request.source.file.filename().string(),
                     session_.document().is_unsaved() ? "*" : "", progress_text(session_));
}

void App::run() {
  int frames_owed = frames_after_an_event;
  while (!has_quit_) {
    const bool is_waiting = session_.is_busy() || dialogs_.is_busy() || recipe_window_.is_busy();
    const bool must_draw = frames_owed > 0 && screen_.can_be_drawn();
    const bool was_used = screen_.wait(must_draw ? 0 : (is_waiting ? 0.03 : longest_sleep));
    const size_t notices = session_.notices().shown.size();
    // A model is framed for the room that it gets, which the first frame lays out.
    const bool awaits_layout = must_draw && viewport_.room().area() == 0;
    const bool has_news = awaits_layout || session_.update(viewport_.room());
    if (was_used || is_waiting || viewport_.has_answer() ||
        session_.notices().shown.size() != notices) {
      frames_owed = frames_after_an_event;
    } else if (has_news || ImGui::GetIO().WantTextInput) {
      frames_owed = max(frames_owed, 1);
    }
    screen_.set_title(title());
    if (frames_owed == 0 || !screen_.can_be_drawn()) continue;

    draw(screen_.begin_frame());
    // Update before the swap, so that the renderer does not wait for the screen.
    const bool is_lively =
        session_.update(viewport_.room()) || viewport_.is_flying() || ImGui::IsAnyMouseDown();
    screen_.end_frame();
    frames_owed = is_lively ? frames_after_an_event : frames_owed - 1;
  }
}

}  // namespace lambent::viewer
