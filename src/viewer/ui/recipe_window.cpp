#include "viewer/ui/recipe_window.hpp"

#include <fmt/core.h>

namespace lambent::viewer {

void RecipeWindow::open(const std::string& recipe) {
  const SceneOverrides overrides = session_.overrides();
  Scene scene = session_.file()->scene->with(overrides.edits);
  // A batch would get the model, or else the scene as it is saved.
  scene.is_model =
      session_.file()->is_model && overrides.additions.empty() && overrides.edits == Edits{};
  if (!scene.is_model) {
    scene.environment = overrides.environment;
    scene.settings = overrides.settings;
    scene.set_camera(overrides.camera);
  }
  files_seen_ = session_.files_opened();
  preview_.emplace(std::string(recipe), std::move(scene), device_);
}

bool RecipeWindow::draw_result(const RecipePreview::Result& result, Area area) {
  const Size size = result.sheet->size();
  const ImVec2 whole{static_cast<float>(size.width), static_cast<float>(size.height)};
  const float scale =
      min(em(1) / 16, min(0.45f * area.size.x / whole.x, 0.45f * area.size.y / whole.y));
  const ImVec2 shown{std::ceil(whole.x * scale), std::ceil(whole.y * scale)};
  ImGui::Image(sheet_->show(result.sheet, AovView::look(), size, true), shown);
  dim_text(fmt::format("{} of {} views, with few samples", result.views_on_sheet,
                       result.cameras.size()));
  if (ImGui::Button("Frame the cameras")) {
    WorldBounds box;
    for (const Camera& camera : result.cameras) box.extend(camera.look_from);
    box.extend(result.cameras[0].look_at);
    viewport_.frame(box);
  }
  ImGui::SameLine();
  return ImGui::Button("Refresh");
}

void RecipeWindow::draw(Area area) {
  const RecipePreview::Result* result = nullptr;
  if (preview_ && (files_seen_ != session_.files_opened() ||
                   !session_.notices().attempt([&] { result = preview_->collect(); })))
    preview_.reset();
  viewport_.cameras_to_draw = result != nullptr ? result->cameras : std::vector<Camera>{};
  if (!preview_) return;

  bool is_open = true;
  ImGui::SetNextWindowPos(area.at({0, 1}) + ImVec2{em(0.5f), -em(0.5f)}, ImGuiCond_Always, {0, 1});
  const std::string recipe = preview_->recipe();
  ImGui::Begin(
      (std::filesystem::path(recipe).stem().string() + "###recipe").c_str(), &is_open,
      ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoCollapse);
  if (result == nullptr) dim_text("Rendering its views…");
  const bool starts_again = result != nullptr && draw_result(*result, area);
  ImGui::End();
  if (starts_again) open(recipe);
  if (!is_open) preview_.reset();
}

}  // namespace lambent::viewer
