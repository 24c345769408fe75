#include "lambent/dataset/batch_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "lambent/base/digest.hpp"
#include "lambent/base/names.hpp"
#include "lambent/dataset/batch_folder.hpp"
#include "lambent/dataset/export/model_files.hpp"
#include "lambent/dataset/export/picture_files.hpp"
#include "lambent/dataset/recipe/recipe_json.hpp"
#include "lambent/dataset/text.hpp"

namespace lambent::dataset {
namespace {

/// Returns whether its folder has a batch that release 0.2 began.
bool check_job(const BatchJob& job) {
  const auto require = [](bool holds, const std::string& problem) {
    if (!holds) throw InputError(problem);
  };
  require(!job.out.empty(), "--out is required; see --help");
  require(job.shard.index < job.shard.count, "--shard: the index must be less than the count");
  require(!job.model_timeout || job.use_worker_process, "--model-timeout needs a worker process");
  return is_batch_of_0_2(job.out);
}

void check_file_names(const FileNames& names) {
  const std::set<std::filesystem::path> files(names.begin(), names.end());
  std::set<std::string> seen;
  for (const std::string& name : names) {
    std::filesystem::path folder = std::filesystem::path(name).parent_path();
    while (!folder.empty() && !files.contains(folder)) folder = folder.parent_path();
    if (seen.insert(name).second && folder.empty()) continue;
    throw InputError(fmt::format(
        "two things in a model's folder would be named {}; change --picture-name, or the file of "
        "--aov-picture or --cameras",
        in_quotes(folder.empty() ? name : folder.string())));
  }
}

/// None unless cameras come from a file.
std::optional<std::string> digest_of_given_cameras(const RecipePlan& plan) {
  Digest digest;
  std::vector<Size> sizes;
  for (const Shot& shot : plan.shots) {
    if (plan.given_cameras[shot.split].empty()) continue;
    const Camera& camera = plan.given_cameras[shot.split][shot.index];
    const std::array numbers{camera.look_from, camera.look_at, camera.up, Vec3d::all(camera.fov)};
    digest.add(std::as_bytes(std::span(numbers)));
    // What is usual is left out, so that the digests which batches have stored still match.
    const std::array lens{camera.orthographic_height.value_or(0), camera.shift_x, camera.shift_y};
    if (lens != std::array<double, 3>{}) digest.add(std::as_bytes(std::span(lens)));
    sizes.push_back(shot.size);
  }
  if (sizes.empty()) return std::nullopt;
  if (std::ranges::count(sizes, sizes[0]) < std::ssize(sizes)) {
    digest.add(std::as_bytes(std::span(sizes)));
  }
  return fmt::format("cameras {:016x}", digest.value());
}

/// As the option takes it.
std::string option_text(const OrderedJson& value) {
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  return value.is_string() ? value.get<std::string>()
                           : value.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

/// It leaves out what changes no finished file, such as formats and devices: those may differ from
/// run to run.
OptionTexts options_of(const BatchPlan& plan) {
  OptionTexts options;
  const auto add_if_set = [&](const char* name, const auto& value) {
    if (value) options[name] = fmt::format("{}", *value);
  };
  for (const auto& [name, text] : settings_of(plan.recipe).given_settings()) {
    if (name != "build_effort") options[option_for(name)] = text;
  }
  add_if_set("--scene", plan.load.scene);
  add_if_set("--variant", plan.load.variant);
  add_if_set("--animation", plan.load.animation);
  add_if_set("--at", plan.load.time);
  add_if_set("--shutter", plan.load.shutter);
  add_if_set("--point-size", plan.load.point_size);
  if (plan.load.model_up) options["--model-up"] = name_of(*plan.load.model_up);

  Recipe recipe = plan.recipe;
  recipe.outputs.formats.clear();
  for (Split& split : recipe.splits) split.transforms.reset();  // Their digest stands for them.
  // These are stored even as defaults, so that a new default cannot mix two kinds of picture.
  if (!recipe.cameras.views) recipe.cameras.views = plan.splits[0].views;
  recipe.cameras.framing = recipe.cameras.framing.value_or(Framing::sphere);
  options["--size"] = fmt::format("{}x{}", plan.shots[0].size.width, plan.shots[0].size.height);
  for_each_option_of(recipe,
                     [&](auto /*name*/, auto /*help*/, const auto& field, const auto& info) {
                       if (is_set(field))
                         options[std::string(info.option)] = option_text(json_of(field, info));
                     });
  options.erase("--transforms");
  add_if_set("--transforms", digest_of_given_cameras(plan));
  if (plan.is_begun_by_0_2) options.insert(defaults_of_0_2().begin(), defaults_of_0_2().end());
  options.emplace("--tonemap", "auto");
  return canonical(options);
}

/// Numbers between commas, each in the shortest form that gives the same T. Other text is kept.
template <class T>
std::string shortest_numbers(const std::string& text) {
  std::vector<T> numbers;
  std::istringstream parts(text);
  for (std::string part; std::getline(parts, part, ',');) {
    std::erase(part, ' ');
    const std::optional<T> number = try_number<T>(part);
    if (!number) return text;
    numbers.push_back(*number);
  }
  return fmt::format("{}", fmt::join(numbers, ","));
}

}  // namespace

OptionTexts canonical(OptionTexts options) {
  for (auto& [name, text] : options) {
    if (name.starts_with("--env")) text = shortest_numbers<float>(text);
    if (name == "--env" && text == "0,0,0") text = "none";
    if (name == "--at" || name == "--elevation" || name == "--distance" || name == "--fov") {
      text = shortest_numbers<double>(text);
    }
  }
  OptionTexts implied{{"--normalize", "false"},
                      {"--transforms-up", "y"},
                      {"--denoise", "false"},
                      {"--mesh", "false"},
                      {"--world-up", "y"}};
  if (options.contains("--animation")) implied["--at"] = "0";
  std::erase_if(options, [&](const auto& entry) { return std::ranges::count(implied, entry) > 0; });
  return options;
}

const OptionTexts& defaults_of_0_2() {
  static const OptionTexts options{{"--tonemap", "agx"},       {"--file-lights", "keep"},
                                   {"--back-faces", "hide"},   {"--noise", "shared"},
                                   {"--framing", "sphere"},    {"--cutaway", "false"},
                                   {"--trust-lights", "true"}, {"--count-degenerate", "true"}};
  return options;
}

BatchPlan::BatchPlan(BatchJob given, const JobCallbacks& callbacks)
    : RecipePlan(given.recipe, given.load, callbacks.sink(Severity::warning), check_job(given)),
      job(std::move(given)),
      is_begun_by_0_2(overrides.keeps_defaults_of_0_2),
      files_of_model(model_file_names(*this)) {
  record_options = options = options_of(*this);
  if (overrides.settings.aov.has_ids()) files_of_model.emplace_back(ids_name);
  for (const Shot& shot : shots) files_of_view.push_back(picture_files(*this, shot));
  check_file_names(all_files());

  if (!is_begun_by_0_2) return;
  std::string note = job.out.string() + " was begun by Lambent 0.2, and goes on with";
  for (const auto& [name, usual] : defaults_of_0_2()) note += " " + name + "=" + options.at(name);
  callbacks.on_message(Severity::note, note);
  callbacks.on_message(
      Severity::warning,
      "new pictures get corrected physics and readers, and may differ from those of 0.2");
}

void BatchPlan::set_environment_digest(const std::string& digest) {
  if (!digest.empty()) record_options["--env"] = "map " + digest;
  // One more map changes what every model draws. That is refused, so as not to replace a whole data
  // set.
  if (maps && maps->is_folder()) options["--env's maps of digest"] = digest;
}

FileNames BatchPlan::all_files() const {
  FileNames names = files_of_model;
  for (const FileNames& more : files_of_view) names.insert(names.end(), more.begin(), more.end());
  return names;
}

}  // namespace lambent::dataset
