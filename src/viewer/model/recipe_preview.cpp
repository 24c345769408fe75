#include "viewer/model/recipe_preview.hpp"

#include "lambent/dataset/recipe/staged_model.hpp"

namespace lambent::viewer {
namespace {

constexpr uint32_t cell_side = 96;
constexpr uint32_t gap = 2;
constexpr uint32_t most_columns = 6;

dataset::RecipePlan plan_for_thumbnails(const std::string& source) {
  Recipe recipe = load_recipe(source);
  recipe.model.frames.reset();
  recipe.model.fps.reset();
  recipe.settings.denoise = false;
  recipe.forced_settings.insert("denoise");
  dataset::RecipePlan plan(std::move(recipe), {}, LoadOptions{}.warn);
  plan.open_maps(/*checks_all=*/false);
  Settings& settings = plan.overrides.settings;
  settings.spp = 16;
  settings.aov = {};
  for (dataset::Shot& shot : plan.shots) {
    const uint64_t longer = max(shot.size.width, shot.size.height);
    const auto shrunk = [&](uint64_t side) {
      return max(static_cast<uint32_t>(side * cell_side / longer), 1U);
    };
    shot.size = {shrunk(shot.size.width), shrunk(shot.size.height)};
  }
  return plan;
}

void paste(const Bitmap& view, size_t place, Bitmap& sheet) {
  const auto left = static_cast<uint32_t>(place % most_columns * (cell_side + gap) +
                                          (cell_side - view.width()) / 2);
  const auto top = static_cast<uint32_t>(place / most_columns * (cell_side + gap) +
                                         (cell_side - view.height()) / 2);
  for (uint32_t y = 0; y < view.height(); ++y) {
    for (uint32_t x = 0; x < view.width(); ++x)
      sheet.at(left + x, top + y) = kernel::blended_over(view.at(x, y), {72, 72, 72, 255});
  }
}

RecipePreview::Result preview(const std::string& recipe, Scene scene, const DeviceChoice& device,
                              const std::atomic<bool>& is_wanted) {
  const dataset::RecipePlan plan = plan_for_thumbnails(recipe);
  Renderer renderer(open_device(device));
  dataset::StagedModel model(plan, std::move(scene), {}, {}, "", renderer.build_context());
  RecipePreview::Result result;
  const auto [scale, offset] = model.staging().normalization;
  for (const View& view : model.staging().views) {
    Camera& camera = result.cameras.emplace_back(view.camera);
    for (Vec3d* point : {&camera.look_from, &camera.look_at}) *point = (*point - offset) / scale;
  }

  const auto count = static_cast<uint32_t>(
      result.views_on_sheet = min(plan.shots.size(), RecipePreview::most_views_on_a_sheet));
  dataset::Run shots;
  for (uint32_t i = 0; i < count; ++i)
    shots.push_back(static_cast<uint32_t>(i * plan.shots.size() / count));
  const auto span_of = [](uint32_t cells) { return cells * (cell_side + gap) - gap; };
  Bitmap sheet({span_of(min(count, most_columns)), span_of((count - 1) / most_columns + 1)},
               {34, 34, 34, 255});
  const std::vector<dataset::Run> runs = model.runs_of(shots);
  for (size_t run = 0; run < runs.size() && is_wanted; ++run) {
    const auto take = [&](size_t index, const Picture& picture) {
      paste(picture.display, std::ranges::find(shots, runs[run][index]) - shots.begin(), sheet);
    };
    renderer.render_views(model.begin_run(renderer, runs, run), take,
                          {.floats = false, .codes = true},
                          [&](double /*done*/) { return is_wanted.load(); });
  }
  result.sheet = std::make_shared<HostSnapshot>(decode_srgb(sheet), Alpha{});
  return result;
}

}  // namespace

RecipePreview::RecipePreview(std::string recipe, Scene scene, const DeviceChoice& device)
    : recipe_(std::move(recipe)),
      work_(std::async(std::launch::async, preview, recipe_, std::move(scene), device,
                       std::cref(is_wanted_))) {}

const RecipePreview::Result* RecipePreview::collect() {
  if (has_arrived(work_)) result_ = work_.get();
  return result_ ? &*result_ : nullptr;
}

}  // namespace lambent::viewer
