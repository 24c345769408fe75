#include <tbb/global_control.h>

#include <algorithm>
#include <future>
#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/scene_options.hpp"
#include "lambent/image/exposure.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/io/output_file.hpp"
#include "lambent/render/renderer.hpp"
#include "lambent/scene/defaults.hpp"

namespace lambent::cli {
namespace {

namespace fs = std::filesystem;

struct RenderOptions {
  SceneOptions scene;
  std::vector<fs::path> outputs;
  std::optional<fs::path> stats;
  DeviceChoice device;
  std::optional<uint32_t> threads;
};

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
                    {"device_bytes", stats.device_bytes}});
}

void report(const Statistics& stats) {
  if (stats.nonfinite_samples > 0) {
    warn(fmt::format("{} samples were not finite, and were dropped", stats.nonfinite_samples));
  }
  tell("rendered", fmt::format("{}x{} at {} spp in {:.3g} s on {}, {:.1f} million rays a second",
                               stats.size.width, stats.size.height, stats.samples_per_pixel,
                               stats.render_seconds, stats.device,
                               static_cast<double>(stats.rays) / stats.render_seconds / 1e6));
}

bool is_tone_mapped(const fs::path& output) {
  const std::string extension = extension_of(output);
  return extension == ".png" || extension == ".ppm";
}

// Exporters disagree on the units of light by factors of hundreds.
void hint_at_exposure(const Image& image, Display display) {
  const auto [fault, suggested] = meter_exposure(image, display);
  if (fault == ExposureFault::no_light) {
    tell("hint", "no light reaches the camera, so no --exposure can help; try --env studio");
  } else if (fault != ExposureFault::none) {
    tell("hint",
         fmt::format("the picture is nearly all {}; try --exposure {}",
                     fault == ExposureFault::nearly_white ? "white" : "black",
                     static_cast<int>(clamp(suggested, exposure_range.low, exposure_range.high))));
  }
}

void check_outputs(const RenderOptions& options, const Scene& scene) {
  for (const fs::path& output : options.outputs) {
    check_image_output(output, frame_size(scene), scene.settings.transparent);
    for (const fs::path& input : options.scene.inputs()) {
      refuse_overwriting("--output", output, input);
    }
  }
  if (!options.stats) return;
  check_writable(*options.stats);
  for (const auto& files : {options.scene.inputs(), options.outputs}) {
    for (const fs::path& file : files) refuse_overwriting("--stats", *options.stats, file);
  }
}

int run(RenderOptions& options) {
  std::optional<tbb::global_control> thread_limit;
  if (options.threads) {
    thread_limit.emplace(tbb::global_control::max_allowed_parallelism, *options.threads);
  }
  options.device.threads = options.threads;
  if (options.outputs.empty()) {
    options.outputs.push_back(options.scene.path().filename().replace_extension(".png"));
  }

  // Starting CUDA takes about as long as loading a scene, so the two overlap.
  std::string device_note;
  auto device = std::async(std::launch::async, [&] {
    return open_device(options.device, [&](const std::string& note) { device_note = note; });
  });
  const Stopwatch loading;
  const Scene scene = options.scene.load();
  const double load_seconds = loading.seconds();
  check_outputs(options, scene);

  Renderer renderer(device.get());
  renderer.set_scene(scene);
  if (!device_note.empty()) tell("note", device_note);
  {
    ProgressBar bar;
    renderer.render([&](double share_done) {
      bar.show(share_done);
      return true;
    });
  }
  report(renderer.statistics());

  const Image image = renderer.image();
  const Alpha alpha = scene.settings.transparent ? renderer.alpha() : Alpha{};
  for (const fs::path& output : options.outputs) {
    write_image(output, image, scene.settings.display, alpha);
    tell("wrote", output.string());
  }
  if (std::ranges::any_of(options.outputs, is_tone_mapped)) {
    hint_at_exposure(image, scene.settings.display);
  }
  if (options.stats) write_file(*options.stats, stats_json(renderer.statistics(), load_seconds));
  return exit_status::done;
}

}  // namespace

Command render_command() {
  using Text = const std::string&;
  const auto options = std::make_shared<RenderOptions>();
  Command command{"render", "Render a scene to image files", options->scene.declare(),
                  [=] { return run(*options); }};
  command.options.insert(
      command.options.begin() + 1,
      {{"-o,--output", "FILE",
        "A .png, .ppm, .exr or .pfm; may be repeated (default: SCENE's name as .png)",
        [=](Text text) { options->outputs.emplace_back(text); }},
       {"--stats", "FILE", "Write counts and times as JSON",
        [=](Text text) { options->stats = text; }},
       {"--device", "auto|cpu|cuda|cuda:N", "Where to render; auto takes a GPU if there is one",
        [=](Text text) { options->device = DeviceChoice::parse(text); }},
       {"--threads", "N", "CPU threads (default: all that the process may use)", [=](Text text) {
          options->threads = parse_number(text, Range<uint32_t>{1, 1024});
        }}});
  return command;
}

}  // namespace lambent::cli
