#include "lambent/dataset/recipe/checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lambent/base/names.hpp"
#include "lambent/dataset/export/aov_pictures.hpp"
#include "lambent/dataset/recipe/file_names.hpp"
#include "lambent/dataset/recipe/overriding.hpp"
#include "lambent/dataset/recipe/recipe_json.hpp"
#include "lambent/dataset/text.hpp"

namespace lambent::dataset {
namespace {

/// Runs `check`, and gives any InputError from it this place.
void at_place(const std::string& place, const std::function<void()>& check) {
  try {
    check();
  } catch (const InputError& error) {
    throw RecipeError(place, error.what());
  }
}

void require(bool holds, const std::string& problem) {
  if (!holds) throw InputError(problem);
}

/// Unsets all that places cameras.
void keep_only_transforms(CameraRig& rig) {
  rig = {.views = rig.views,
         .framing = rig.framing == Framing::sphere ? rig.framing : std::nullopt,
         .transforms = rig.transforms,
         .transforms_up = rig.transforms_up};
}

void check_transforms(const CameraRig& rig) {
  CameraRig allowed = rig;
  keep_only_transforms(allowed);
  const OrderedJson kept = json_of(allowed);
  for_each_field_of(rig, [&](auto name, auto /*help*/, const auto& field, const RecipeField& info) {
    require(!is_set(field) || kept.contains(name),
            fmt::format("{} cannot go with --transforms", info.option));
  });
}

void check_rig(const CameraRig& rig) {
  require(rig.framing != Framing::tight || (!rig.transforms && !rig.distance),
          "--framing tight places the cameras, so it cannot go with --distance or --transforms");
  require(rig.framing != Framing::tight || (!rig.look_at && !rig.orthographic_height),
          "--framing tight cannot go with --look-at or --orthographic-height");
  if (rig.transforms) return check_transforms(rig);
  require(!rig.transforms_up, "--transforms-up: there is no --transforms");
  require(!rig.is_orthographic() || !rig.fov, "--fov cannot go with an orthographic camera");
  require(rig.angles.empty() || (!rig.layout && !rig.elevation),
          "--angles cannot go with --layout or --elevation");
  require(rig.angles.empty() || rig.views <= rig.angles.size(),
          fmt::format("--views: --angles lists only {}", rig.angles.size()));
  require(
      rig.is_orbit() || !rig.elevation || !rig.elevation->is_fixed(),
      fmt::format("one --elevation is of an orbit, and cannot go with --layout {}; give a range",
                  view_layout_names.at(static_cast<size_t>(rig.layout.value_or(ViewLayout{})))));
  require(!rig.share_below || (!rig.is_orbit() && !rig.elevation),
          "--share-below needs a --layout on the sphere, and no --elevation");
  for (const Angles& angles : rig.angles) {
    if (!angles.name.empty()) check_plain_name(angles.name);
  }
}

bool is_zero(const std::optional<VaryingPoint>& point) {
  return point && std::ranges::all_of(*point, [](Varying x) { return x.low == 0 && x.high == 0; });
}

void check_lamp(const Lamp& lamp) {
  require(!lamp.position || (!lamp.azimuth && !lamp.elevation && !lamp.distance),
          "--light: a position cannot go with an azimuth, an elevation or a distance");
  require(lamp.type != LampType::point || (!lamp.size && !lamp.direction),
          "--light: a point light has no size and no direction");
  require(lamp.type == LampType::area || !lamp.up, "--light: only an area light has an up");
  require(lamp.type != LampType::area || lamp.size.value_or(1).low >= 1e-9,
          "--light: an area light needs a size above 0");
  require(lamp.type != LampType::sun || lamp.size.value_or(0).high < 180,
          "--light: a sun needs a size below 180 degrees");
  require(!is_zero(lamp.direction) && !is_zero(lamp.up), "--light: a direction cannot be 0,0,0");
  require(lamp.type == LampType::point || lamp.direction || lamp.fixed_to == Anchor::camera ||
              !is_zero(lamp.position),
          "--light: at 0,0,0 it needs a direction");
}

void check_camera_file(const CameraFile& file, const Recipe& recipe) {
  const std::string option =
      fmt::format("--cameras {}", json_of(file)["format"].get<std::string>());
  if (file.file) check_pattern(*file.file);
  require(file.format != CameraFormat::trellis || !file.file,
          option + " adds keys to transforms.json, and has no file of its own");
  const std::vector<std::string>& formats = recipe.outputs.formats;
  require(file.format != CameraFormat::nerf || formats.empty() ||
              std::ranges::count(formats, "png") > 0,
          option + " needs --format png, which its readers assume");
}

void check_outputs(const Recipe& recipe) {
  const Outputs& outputs = recipe.outputs;
  at_place("outputs.picture_name", [&] {
    const std::string name = outputs.picture_name.value_or("{view}");
    check_pattern(name);
    const auto is_its_end = [&](std::string_view format) {
      return name.ends_with(fmt::format(".{}", format));
    };
    require(std::ranges::none_of(batch_formats, is_its_end),
            "--picture-name: leave out the extension, which --format gives");
  });
  for (size_t i = 0; i < outputs.aov_pictures.size(); ++i) {
    at_place(fmt::format("outputs.aov_pictures[{}]", i), [&] {
      check_pattern(outputs.aov_pictures[i].file);
      AovPictureMaker(outputs.aov_pictures[i],
                      recipe.settings.transparent || recipe.lights.background);
    });
  }
  for (size_t i = 0; i < outputs.camera_files.size(); ++i) {
    at_place(fmt::format("outputs.camera_files[{}]", i),
             [&] { check_camera_file(outputs.camera_files[i], recipe); });
  }
}

}  // namespace

void check_recipe(const Recipe& recipe) {
  // A program may have filled it in, so the ranges of its fields are checked as a file's are.
  read_recipe(JsonValue(recipe_json(recipe)));
  at_place("cameras", [&] { check_rig(recipe.cameras); });
  std::set<std::string> names;
  const std::vector<Split> splits = splits_of(recipe);
  for (size_t i = 0; i < recipe.splits.size(); ++i) {
    at_place(fmt::format("splits[{}]", i), [&] {
      check_plain_name(splits[i].name);
      require(names.insert(splits[i].name).second,
              "--split: two are named " + in_quotes(splits[i].name));
      check_rig(splits[i]);
    });
  }
  const Lighting& lights = recipe.lights;
  if (lights.environment) {
    at_place("lights.environment", [&] { built_in_environment(*lights.environment); });
  }
  at_place("lights.lamps", [&] {
    require(lights.lamps.size() <= View::most_lights,
            fmt::format("--light: there may be at most {}", View::most_lights));
  });
  for (size_t i = 0; i < lights.lamps.size(); ++i) {
    at_place(fmt::format("lights.lamps[{}]", i), [&] { check_lamp(lights.lamps[i]); });
  }
  check_outputs(recipe);
}

}  // namespace lambent::dataset
