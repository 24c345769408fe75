#include "options/batch_options.hpp"

#include <algorithm>

#include "options/values.hpp"

namespace lambent::options {
namespace {

/// The options of `render` that are about one picture or one camera, or that a recipe has too.
constexpr auto options_left_out = std::to_array<std::string_view>(
    {"file", "-o,--output", "--camera", "--look-from", "--look-at", "--up", "--fov",
     "--orthographic-height", "--aperture", "--focus-distance", "--clip-near", "--clip-far",
     "--framing", "--env", "--env-rotation", "--env-strength"});

Shard parse_shard(std::string_view text) {
  const size_t slash = min(text.find('/'), text.size());
  const auto index = try_number<uint32_t>(text.substr(0, slash));
  const auto count = try_number<uint32_t>(text.substr(min(slash + 1, text.size())));
  if (!index || !count || *index >= *count) {
    throw InputError("expected I/N with I from 0 to N-1, such as 0/8, found " + in_quotes(text));
  }
  return {*index, *count};
}

}  // namespace

std::vector<Option> BatchOptions::declare() {
  std::vector<Option> options{
      {.names = "inputs",
       .value_name = "INPUT",
       .help = "Models, folders of them, or lists with one on each line: .txt, .lst or -",
       .take = [this](const std::string& text) { job_.inputs.emplace_back(text); },
       .may_repeat = true},
      {"--out", "DIR", "The output folder", store(job_.out)},
      {"--shard", "I/N", "Take only every Nth model, from number I on, counting from 0",
       store(job_.shard, parse_shard)},
      {"--name-by", "stem|path|sha256",
       "What each model's folder is named after (default: path, or with a recipe stem)",
       [this](const std::string& text) {
         job_.name_by = static_cast<FolderNaming>(find_name("value", text, folder_naming_names));
       }},
      {"--tar", "", "Pack the models into WebDataset tar shards, in place of folders",
       store(job_.tar, parse_flag)},
      {"--tar-size", "SIZE", "Begin a new shard once one has this size (default: 1GB)",
       store(job_.tar_size, parse_bytes)},
      {"--model-timeout", "SECONDS",
       "Fail a model that takes longer to load and render (default: 600, for loading alone)",
       store(job_.model_timeout, Range<double>{1e-3, 1e9})}};
  std::ranges::move(recipe_.declare(), std::back_inserter(options));
  for (Option& option : render_.declare()) {
    if (option.names == "--size") {
      option.help = "Width and height in pixels (default: those of --transforms, or 512x512)";
    }
    if (std::ranges::count(options_left_out, option.names) == 0) options.push_back(option);
    if (option.names == "--denoise") {
      options.push_back({"--no-denoise", "", "Do not denoise, though the recipe does",
                         [take = option.take](const std::string& text) {
                           if (parse_flag(text)) take("false");
                         }});
    }
  }
  options.push_back(render_.declare_memory_limit());
  return options;
}

BatchJob BatchOptions::job() const {
  BatchJob job = job_;
  job.recipe = recipe_.recipe(render_.scene.overrides());
  if (recipe_.has_recipe() && !job.name_by) job.name_by = FolderNaming::stem;
  job.load = render_.scene.load_options();
  job.stats = render_.stats;
  job.device = render_.device;
  job.memory_limit = render_.memory_limit;
  return job;
}

}  // namespace lambent::options
