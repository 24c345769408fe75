#include <algorithm>
#include <future>

#include "cli/arguments.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/render_options.hpp"
#include "lambent/image/exposure.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/io/output_file.hpp"
#include "lambent/render/renderer.hpp"
#include "lambent/scene/defaults.hpp"

namespace lambent::cli {
namespace {

namespace fs = std::filesystem;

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
  const auto thread_limit = options.limit_threads();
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
  const auto options = std::make_shared<RenderOptions>();
  return {"render", "Render a scene to image files", options->declare(),
          [=] { return run(*options); }};
}

}  // namespace lambent::cli
