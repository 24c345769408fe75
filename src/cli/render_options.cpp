#include "cli/render_options.hpp"

#include <tbb/global_control.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/output.hpp"
#include "lambent/io/output_file.hpp"
#include "lambent/io/picture_file.hpp"
#include "lambent/scene/defaults.hpp"

namespace lambent::cli {

std::vector<Option> RenderOptions::declare() {
  using Text = const std::string&;
  std::vector<Option> options = scene.declare();
  options.insert(
      options.begin() + 1,
      {{"-o,--output", "FILE",
        "A .png, .ppm, .exr or .pfm; may be repeated (default: SCENE's name as .png)",
        [this](Text text) { outputs.emplace_back(text); }},
       {"--stats", "FILE", "Write counts and times as JSON", [this](Text text) { stats = text; }},
       {"--device", "auto|cpu|cuda|cuda:N",
        "Where to render; auto takes a GPU if there is one. cuda:all and cuda:0,2 take several",
        [this](Text text) { device = DeviceChoice::parse(text); }},
       {"--threads", "N", "CPU threads (default: all that the process may use)",
        [this](Text text) { device.threads = parse_number(text, thread_range); }}});
  return options;
}

std::shared_ptr<void> RenderOptions::limit_threads() const {
  if (!device.threads) return nullptr;
  return std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism,
                                               *device.threads);
}

Option RenderOptions::declare_memory_limit() {
  return {"--memory-limit", "SIZE",
          "Use no more of the device's memory than this, such as 512M or 8G",
          [this](const std::string& text) { memory_limit = parse_bytes(text); }};
}

std::future<std::vector<std::unique_ptr<Device>>> RenderOptions::start_devices() {
  return std::async(std::launch::async, [this] {
    return open_devices(device, [&](const std::string& note) { device_note = note; });
  });
}

void RenderOptions::tell_device_note() const {
  if (!device_note.empty()) tell("note", device_note);
}

std::vector<std::filesystem::path> RenderOptions::check_outputs(
    const Scene& to_render, const std::vector<std::filesystem::path>& inputs) const {
  std::vector<std::filesystem::path> taken = inputs;
  for (const std::filesystem::path& output : outputs) {
    check_picture_output(output, frame_size(to_render), to_render.settings);
    for (const std::filesystem::path& file : files_of_picture(output, to_render.settings.aov)) {
      for (const std::filesystem::path& input : inputs) refuse_overwriting("--output", file, input);
      taken.push_back(file);
    }
  }
  if (stats) {
    check_writable(*stats);
    for (const std::filesystem::path& other : taken) refuse_overwriting("--stats", *stats, other);
    taken.push_back(*stats);
  }
  return taken;
}

std::string stats_json(const Statistics& stats, double load_seconds) {
  nlohmann::ordered_json figures{{"device", stats.device},
                                 {"width", stats.size.width},
                                 {"height", stats.size.height},
                                 {"spp", stats.samples_per_pixel},
                                 {"samples", stats.samples},
                                 {"rays", stats.rays},
                                 {"nonfinite_samples", stats.nonfinite_samples},
                                 {"load_seconds", load_seconds},
                                 {"build_seconds", stats.build_seconds},
                                 {"init_seconds", stats.init_seconds},
                                 {"render_seconds", stats.render_seconds},
                                 {"device_bytes", stats.device_bytes},
                                 {"parts", stats.parts}};
  if (!stats.denoiser.empty()) figures["denoiser"] = stats.denoiser;
  return json_text(figures);
}

}  // namespace lambent::cli
