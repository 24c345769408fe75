#include "lambent/dataset/export/picture_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/dataset/export/aov_pictures.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/io/picture_file.hpp"

namespace lambent::dataset {
namespace {

bool is_8_bit(const std::string& format) { return takes_bitmap("picture." + format); }
bool has_codes(const std::string& format) { return is_8_bit(format) || format == "ppm"; }

bool writes_depth_codes(const Recipe& recipe) {
  return recipe.settings.aov.has(Aov::depth) &&
         std::ranges::any_of(recipe.outputs.formats, has_codes);
}

double deepest_code(double unit) { return (kernel::Encoding::last_code + 0.5) * unit; }

bool may_overflow(const Recipe& recipe, const PictureSeries& series) {
  return writes_depth_codes(recipe) && series.depth_unit &&
         series.deepest >= deepest_code(*series.depth_unit);
}

void check_depth(const Picture& picture, double unit) {
  const float deepest = std::ranges::max(picture.find(Aov::depth)->values);
  if (deepest < deepest_code(unit)) return;
  throw UnwritablePicture(
      fmt::format("a depth of {:g} overflows 16 bits of --depth-unit {}, which reach {:g}; raise "
                  "it, or normalize to less",
                  deepest, unit, kernel::Encoding::last_code * unit));
}

}  // namespace

std::vector<std::string> picture_files(const RecipePlan& plan, const Shot& shot) {
  const Outputs& outputs = plan.recipe.outputs;
  const bool has_alpha = plan.overrides.settings.transparent;
  std::vector<std::string> names;
  for (const std::string& format : outputs.formats) {
    const std::string name = plan.picture_name(shot, format);
    if (!is_flow_file(name)) check_image_format(name, shot.size, has_alpha);
    // Several 8-bit formats have the same files of AOVs.
    for (const auto& file :
         files_of_picture(name, plan.recipe.settings.aov, {.shares_names = true})) {
      if (std::ranges::count(names, file.string()) == 0) names.push_back(file);
    }
  }
  for (const AovPicture& picture : outputs.aov_pictures) {
    names.push_back(filled_for_picture(picture.file, plan.placeholders(shot)));
    check_image_format(names.back(), shot.size, has_alpha);
  }
  return names;
}

// The 8-bit picture is always needed, because `find_view_fault` reads it.
PictureForms picture_forms(const RecipePlan& plan, const Staging& staging) {
  const Outputs& outputs = plan.recipe.outputs;
  PictureSeries series{
      .deepest = staging.deepest, .shares_names = true, .depth_unit = outputs.depth_unit};
  if (plan.recipe.model.frames) series.bounds = staging.bounds;
  return {!std::ranges::all_of(outputs.formats, is_8_bit) || !outputs.aov_pictures.empty() ||
              may_overflow(plan.recipe, series),
          true, series};
}

void write_pictures(const std::filesystem::path& folder, const RecipePlan& plan, const Shot& shot,
                    Picture picture, const PictureSeries& series) {
  const Recipe& recipe = plan.recipe;
  if (may_overflow(recipe, series)) check_depth(picture, series.depth_unit.value());
  for (const AovPicture& wanted : recipe.outputs.aov_pictures) {
    const AovPictureMaker maker(wanted, plan.overrides.settings.transparent);
    write_bitmap(folder / filled_for_picture(wanted.file, plan.placeholders(shot)),
                 maker.make(picture), maker.has_alpha());
  }
  picture.settings.aov = recipe.settings.aov;
  const auto is_unasked = [&](const auto& image) { return !recipe.settings.aov.has(image.aov); };
  std::erase_if(picture.layers, is_unasked);
  std::erase_if(picture.coded_aovs, is_unasked);
  for (const std::string& format : recipe.outputs.formats) {
    write_picture(folder / plan.picture_name(shot, format), picture, series);
  }
}

std::optional<double> depth_step(const RecipePlan& plan, const Staging& staging) {
  const Recipe& recipe = plan.recipe;
  if (!recipe.settings.aov.has(Aov::depth) || !has_codes(recipe.outputs.formats[0])) return {};
  return recipe.outputs.depth_unit.value_or(scale_reaching(staging.deepest));
}

}  // namespace lambent::dataset
