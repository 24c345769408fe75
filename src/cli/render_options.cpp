#include "cli/render_options.hpp"

#include <tbb/global_control.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/output.hpp"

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
       {"--device", "auto|cpu|cuda|cuda:N", "Where to render; auto takes a GPU if there is one",
        [this](Text text) { device = DeviceChoice::parse(text); }},
       {"--threads", "N", "CPU threads (default: all that the process may use)", [this](Text text) {
          device.threads = parse_number(text, Range<uint32_t>{1, 1024});
        }}});
  return options;
}

std::shared_ptr<void> RenderOptions::limit_threads() const {
  if (!device.threads) return nullptr;
  return std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism,
                                               *device.threads);
}

std::string stats_json(const Statistics& stats, double load_seconds) {
  return json_text({{"device", stats.device},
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
                    {"parts", stats.parts}});
}

}  // namespace lambent::cli
