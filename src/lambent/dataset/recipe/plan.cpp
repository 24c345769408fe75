#include "lambent/dataset/recipe/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lambent/base/names.hpp"
#include "lambent/dataset/export/aov_pictures.hpp"
#include "lambent/dataset/recipe/checks.hpp"
#include "lambent/dataset/recipe/given_cameras.hpp"
#include "lambent/dataset/recipe/overriding.hpp"
#include "lambent/dataset/recipe/recipe_json.hpp"
#include "lambent/dataset/text.hpp"
#include "lambent/io/load_cache.hpp"
#include "lambent/render/denoise/oidn.hpp"

namespace lambent::dataset {
namespace {

constexpr Size usual_size{512, 512};
constexpr uint32_t usual_views = 8;

void fill_in_defaults(Recipe& recipe, bool is_as_in_0_2) {
  ModelRules& model = recipe.model;
  model.normalize = model.normalize.value_or(model.normalize_by || model.normalize_to);
  for (std::optional<bool>* choice :
       {&model.keep_file_lights, &model.hide_back_faces, &model.share_noise, &model.trust_lights,
        &model.count_degenerate}) {
    *choice = choice->value_or(is_as_in_0_2);
  }
  std::set<std::string> seen;
  std::erase_if(recipe.outputs.formats,
                [&](const auto& name) { return !seen.insert(name).second; });
  if (recipe.outputs.formats.empty()) recipe.outputs.formats = {"png"};

  const std::vector<CameraFile>& cameras = recipe.outputs.camera_files;
  if (!recipe.outputs.picture_name && cameras.size() == 1 &&
      cameras[0].format == CameraFormat::colmap) {
    recipe.outputs.picture_name = "images/{view}";
  }

  if (std::ranges::count(recipe.outputs.formats, "flo") > 0)
    recipe.settings.aov.set(Aov::flow, true);

  // To 0.2, `--aov all` meant the AOVs up to `samples`.
  AovSet& aovs = recipe.settings.aov;
  if (is_as_in_0_2 && aovs == AovSet::all_of_one_pose()) {
    for (const Aov aov : aovs.members()) aovs.set(aov, aov <= Aov::samples);
  }
}

Overrides overrides_for(const Recipe& recipe) {
  Overrides overrides = settings_of(recipe);
  const Lighting& lights = recipe.lights;
  overrides.settings.transparent |= lights.background.has_value();
  for (const AovPicture& picture : recipe.outputs.aov_pictures) {
    for (const Aov aov :
         AovPictureMaker(picture, overrides.settings.transparent).aovs().members()) {
      overrides.settings.aov.set(aov, true);
    }
  }
  if (lights.environment) {
    overrides.environment = built_in_environment(*lights.environment)
                                .value_or(EnvironmentMap{nullptr, *lights.environment});
  }
  // What is drawn belongs to the views, and starts from an environment as it is.
  if (const auto& turn = lights.rotation) {
    overrides.environment_rotation = static_cast<float>(turn->is_fixed() ? turn->low : 0);
  }
  if (const auto& strength = lights.strength) {
    overrides.environment_strength = static_cast<float>(strength->is_fixed() ? strength->low : 1);
  }
  return overrides;
}

void require_denoiser() {
  try {
    oidn::functions();
  } catch (const SystemError& error) {
    throw SystemError(fmt::format("{}; or add --no-denoise", error.what()));
  }
}

/// Sets the rig's count of views. The cameras are empty unless they come from a file.
GivenViews views_of(Split& rig, const Settings& settings, bool is_as_in_0_2,
                    const WarningSink& warn) {
  GivenViews given;
  if (rig.transforms) {
    given = read_transforms(
        *rig.transforms,
        {settings.size, usual_size, rig.transforms_up, settings.world_up, rig.name, is_as_in_0_2},
        warn);
    if (rig.views > given.cameras.size()) {
      throw InputError(fmt::format("--views: {} has only {} frames", rig.transforms->string(),
                                   given.cameras.size()));
    }
    given.cameras.resize(rig.views.value_or(given.cameras.size()));
  }
  const size_t listed = max(given.cameras.size(), rig.angles.size());
  rig.views = rig.views.value_or(listed > 0 ? listed : usual_views);
  given.sizes.resize(*rig.views, settings.size.value_or(usual_size));
  return given;
}

std::vector<Shot> for_each_frame(const std::vector<Shot>& stills, Range<uint32_t> frames) {
  std::vector<Shot> shots;
  for (uint32_t frame = frames.low; frame <= frames.high; ++frame) {
    for (const Shot& still : stills) shots.emplace_back(still).frame = frame;
  }
  return shots;
}

/// With at least three digits, and as many as `highest` has.
std::string padded(uint32_t number, uint32_t highest) {
  return fmt::format("{:0{}}", number, max<size_t>(std::to_string(highest).size(), 3));
}

}  // namespace

RecipePlan::RecipePlan(Recipe given, LoadOptions reading, const WarningSink& warn,
                       bool is_as_in_0_2)
    : recipe(std::move(given)), load(std::move(reading)) {
  check_recipe(recipe);
  fill_in_defaults(recipe, is_as_in_0_2);
  overrides = overrides_for(recipe);
  overrides.keeps_defaults_of_0_2 = is_as_in_0_2;
  if (!load.model_up) load.model_up = recipe.model.model_up;
  if (!load.time) load.time = recipe.model.at;
  if (!load.point_size) load.point_size = recipe.model.point_size;
  if (!load.shutter) load.shutter = recipe.model.shutter;
  load.fps = recipe.model.fps.value_or(load.fps);
  load.tracks_flow = overrides.settings.aov.has_flow();
  if (recipe.model.fps && !recipe.model.frames && !load.shutter && !load.tracks_flow)
    throw InputError("--fps: there is no --frames, and neither --shutter nor flow");
  if (load.animation) load.time = load.time.value_or(0);
  if (recipe.outputs.depth_unit && !recipe.settings.aov.has(Aov::depth)) {
    throw InputError("--depth-unit: there is no --aov depth");
  }
  if (recipe.settings.denoise) require_denoiser();

  const Range<uint32_t> frames = recipe.model.frames.value_or(Range<uint32_t>{0, 0});
  splits = splits_of(recipe);
  for (uint32_t split = 0; split < splits.size(); ++split) {
    GivenViews views = views_of(splits[split], recipe.settings, is_as_in_0_2, warn);
    const std::optional<std::filesystem::path>& file = splits[split].transforms;
    if (file && !views.is_of_split && std::ranges::count(splits, file, &Split::transforms) > 1) {
      throw InputError(fmt::format(
          "--transforms: {} has no {}_filenames, so the splits would share its cameras; give each "
          "its own, as in --split 'NAME transforms=FILE'",
          file->string(), splits[split].name));
    }
    for (uint32_t i = 0; i < views.sizes.size(); ++i) {
      shots.push_back({split, i, static_cast<uint32_t>(shots.size()), {}, views.sizes[i]});
    }
    given_cameras.push_back(std::move(views.cameras));
    if (shots.size() * (frames.high - frames.low + 1) > most_views) {
      throw InputError(fmt::format(
          "--views, --split and --frames make more than {} pictures of a model", most_views));
    }
  }
  if (recipe.model.frames) shots = for_each_frame(shots, frames);
}

void RecipePlan::open_maps(bool checks_all) {
  const EnvironmentMap* map = overrides.environment_map();
  if (map == nullptr) return;
  try {
    maps = std::make_shared<EnvironmentMaps>(map->file);
    if (checks_all) maps->check_all();
  } catch (const InputError& error) {
    throw InputError(std::string("--env: ") + error.what());
  }
}

double RecipePlan::time_of(uint32_t frame) const {
  return load.time.value_or(0) + frame / load.fps;
}

LoadOptions RecipePlan::first_load_options() const {
  LoadOptions options = load;
  if (const std::optional<uint32_t> frame = shots[0].frame) {
    options.time = time_of(*frame);
    options.cache = std::make_shared<LoadCache>();
  }
  return options;
}

Placeholders RecipePlan::placeholders(const Shot& shot) const {
  const Split& split = splits[shot.split];
  const std::string view = padded(shot.index, split.views.value() - 1);
  const std::string name = split.angles.empty() ? "" : split.angles[shot.index].name;
  return {view, std::to_string(shot.index), name.empty() ? view : name, split.name,
          shot.frame ? padded(*shot.frame, recipe.model.frames.value().high) : ""};
}

std::string RecipePlan::picture_name(const Shot& shot, const std::string& format) const {
  return filled_for_picture(recipe.outputs.picture_name.value_or("{view}") + "." + format,
                            placeholders(shot));
}

}  // namespace lambent::dataset
