#include "lambent/dataset/model_stream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "lambent/base/futures.hpp"
#include "lambent/dataset/export/transforms.hpp"
#include "lambent/dataset/inputs.hpp"
#include "lambent/dataset/model_queue.hpp"
#include "lambent/dataset/sources.hpp"

namespace lambent::dataset {
namespace {

std::vector<BatchModel> named_models(const BatchJob& job, const WarningSink& warn) {
  BatchInputs inputs = find_models(job.inputs, warn);
  if (inputs.models.empty()) throw InputError("there are no models to render");
  if (!inputs.left_out.empty()) {
    const ModelReport& first = inputs.left_out[0];
    warn(fmt::format("{} files or folders are left out, such as {}: {}", inputs.left_out.size(),
                     first.model.file.string(), first.error));
  }
  const ModelNames names{.root = inputs.common_folder,
                         .naming = job.name_by.value_or(FolderNaming::path)};
  std::unordered_map<std::string_view, const BatchModel*> by_name;
  for (BatchModel& model : inputs.models) {
    model = names.named(std::move(model));
    if (const auto [other, is_new] = by_name.emplace(model.folder, &model); !is_new) {
      throw InputError(
          fmt::format("{} and {} would share a name, and so their random views; choose --name-by "
                      "path or sha256",
                      other->second->file.string(), model.file.string()));
    }
  }
  return std::move(inputs.models);
}

LoadedModel load_model(std::shared_ptr<const RecipePlan> plan, BatchModel model,
                       const bake::BuildContext& build) {
  require_file(model.file);
  if (model.naming == FolderNaming::sha256) model.folder = sha256_of(model.file);
  LoadedModel loaded{.plan = std::move(plan), .name = model.folder};
  const LoadOptions load = options_for(model, loaded.plan->first_load_options());
  LoadOptions first = load;
  first.warn = [&](const std::string& warning) {
    if (loaded.warnings.size() < most_warnings_of_a_model) loaded.warnings.push_back(warning);
  };
  Scene scene = read_model(*loaded.plan, model.file, first);
  loaded.staged = std::make_unique<StagedModel>(*loaded.plan, std::move(scene), model.file, load,
                                                model.seed_name(), build);
  if (loaded.staged->has_added_studio()) first.warn(studio_note);
  loaded.transforms = transforms_text(*loaded.plan, loaded.staged->staging());
  return loaded;
}

}  // namespace

ModelStream::ModelStream(const BatchJob& job, const WarningSink& warn)
    : plan_(job.recipe, job.load, warn),
      models_(named_models(job, warn)),
      renderer_(open_device(job.device, warn)) {
  if (std::ranges::count(plan_.shots, plan_.shots[0].size, &Shot::size) < std::ssize(plan_.shots)) {
    throw InputError("pictures of different sizes do not fit one array; give them all a --size");
  }
  plan_.open_maps(/*checks_all=*/true);
  renderer_.set_memory_limit(job.memory_limit);
}

uint64_t ModelStream::seed_of(uint64_t epoch) const {
  const uint64_t seed = plan_.overrides.settings.seed;
  return epoch == 0 ? seed : Dice(seed)["epoch"][epoch].seed();
}

std::future<LoadedModel> ModelStream::start_loading(size_t index, uint64_t epoch) const {
  auto plan = std::make_shared<RecipePlan>(plan_);
  plan->overrides.settings.seed = seed_of(epoch);
  return start_task([plan, model = models_.at(index), build = renderer_.build_context()] {
    return load_model(plan, model, build);
  });
}

std::optional<ViewArrays> ModelStream::render(LoadedModel& model, const ArrayForms& forms,
                                              const std::function<bool()>& go_on) {
  Run all(plan_.shots.size());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<Run> runs = model.staged->runs_of(all);
  std::optional<ViewArrays> arrays;
  for (size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index];
    std::vector<View> views;
    try {
      views = model.staged->begin_run(renderer_, runs, index);
    } catch (const SystemError& error) {
      check_device(renderer_, plan_);
      throw InputError(error.what());
    }
    if (!arrays) arrays = renderer_.make_arrays(all.size(), forms);
    // Shots that follow each other are rendered together, since they lie so in the arrays.
    for (size_t first = 0, end = 1; first < run.size(); first = end++) {
      while (end < run.size() && run[end] == run[end - 1] + 1) ++end;
      if (!renderer_.render_views(std::span(views).subspan(first, end - first), *arrays, run[first],
                                  [&](double /*done*/) { return go_on(); })) {
        return std::nullopt;
      }
    }
  }
  return arrays;
}

}  // namespace lambent::dataset
