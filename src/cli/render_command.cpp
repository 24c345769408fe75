#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/process.hpp"
#include "lambent/base/stopwatch.hpp"
#include "lambent/dataset/output_checks.hpp"
#include "lambent/device/multi/multi_device.hpp"
#include "lambent/image/exposure.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/load_scene.hpp"
#include "lambent/io/picture_file.hpp"
#include "lambent/render/checkpoint.hpp"
#include "lambent/render/inspection.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view wipe_line = "\r\x1b[K";
constexpr size_t bar_width = 30;
constexpr double seconds_between_drawings = 0.1;
constexpr double seconds_between_lines = 1;

std::string clock_text(double seconds) {
  const int64_t whole = std::llround(std::ceil(seconds));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// Drawn on a terminal, and wiped by the destructor. An MPI job has no terminal, so there it prints
/// a line for each tenth of the work, but not more than one a second.
class ProgressBar {
 public:
  explicit ProgressBar(bool in_cluster)
      : on_terminal_(isatty(STDERR_FILENO) != 0),
        writes_lines_(!on_terminal_ && in_cluster),
        next_drawing_(writes_lines_ ? seconds_between_lines : 0) {}

  ~ProgressBar() {
    if (on_terminal_) std::cerr << wipe_line;
  }

  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(double share_done) {
    const double seconds = stopwatch_.seconds();
    if (seconds < next_drawing_ || share_done <= 0) return;
    const std::string figures = fmt::format("{:3.0f}%  {} left", std::floor(share_done * 100),
                                            clock_text(seconds / share_done - seconds));
    if (on_terminal_) {
      next_drawing_ = seconds + seconds_between_drawings;
      const std::string bar(static_cast<size_t>(share_done * bar_width), '#');
      std::cerr << fmt::format("{}[{:-<{}}] {}", wipe_line, bar, bar_width, figures);
    } else if (const auto tenths = static_cast<int>(share_done * 10);
               writes_lines_ && tenths > tenths_told_) {
      next_drawing_ = seconds + seconds_between_lines;
      tenths_told_ = tenths;
      tell("progress", figures);
    }
  }

 private:
  bool on_terminal_;
  bool writes_lines_;
  int tenths_told_ = 0;
  Stopwatch stopwatch_;
  double next_drawing_ = 0;
};

struct ResumedScene {
  Scene scene;
  std::shared_ptr<bake::Geometry> shapes;  ///< Null unless they had to be baked already.
  CheckpointOrigin origin;
  /// For a render that 0.2 began, the fingerprint that 0.2 would give the same files and options.
  std::optional<Fingerprint> as_read_by_0_2;
};

CheckpointOrigin origin_of(const fs::path& checkpoint) {
  // A file that cannot be read is refused later, when it is opened.
  return CheckpointReader::peek(checkpoint).value_or(CheckpointHeader{}).origin;
}

/// Takes the camera and the light that 0.2 chose, and returns the scene's fingerprint there.
Fingerprint decide_as_0_2(const SceneOptions& options, Decisions& decisions) {
  LoadOptions load = options.load_options();
  load.revision = ReaderRevision::release_0_2;
  Scene scene = load_scene(options.path(), load);
  scene.is_model = false;  // 0.2 treated a model as it did a JSON scene.
  decisions.light.own_lights_suffice = is_finished(scene);
  options.apply(scene, decisions);
  decisions.camera = scene.cameras[0];
  if (auto* map = std::get_if<EnvironmentMap>(&scene.environment.value().source)) {
    *map = load_environment_map(map->file, load.revision);
  }
  return fingerprint_of(scene);
}

void tell_choices_of_0_2(const fs::path& checkpoint, const Scene& scene) {
  const bool is_lit_by_itself = scene.environment == Environment{};
  tell("note", fmt::format("{} keeps the defaults of Lambent 0.2: --tonemap agx --framing sphere "
                           "--cutaway=false{}",
                           checkpoint.string(), is_lit_by_itself ? " --env none" : ""));
}

/// Reads the file and applies the options. If the leader has a checkpoint, what they leave open is
/// chosen as it was then. Whether the checkpoint fits the scene is not checked here.
ResumedScene load_for_resuming(SceneOptions& options, const std::optional<fs::path>& checkpoint,
                               dataset::Cluster& cluster, const bake::BuildContext& build) {
  ResumedScene resumed;
  if (checkpoint) {
    resumed.origin = cluster.share(cluster.leads() ? origin_of(*checkpoint) : CheckpointOrigin{});
  }
  Decisions decisions{
      .light = {.own_lights_suffice = resumed.origin.own_lights_suffice, .build = build}};
  if (resumed.origin.is_from_0_2) {
    options.keeps_defaults_of_0_2 = true;
    resumed.as_read_by_0_2 = decide_as_0_2(options, decisions);
  }
  resumed.scene = options.load(decisions);
  resumed.shapes = decisions.light.shapes;
  resumed.origin.own_lights_suffice = decisions.light.own_lights_suffice;
  if (resumed.origin.is_from_0_2 && resumed.scene.is_model) {
    tell_choices_of_0_2(checkpoint.value(), resumed.scene);
  }
  return resumed;
}

void report(const Statistics& stats) {
  if (stats.nonfinite_samples > 0) {
    warn(fmt::format("{} samples were not finite, and were dropped", stats.nonfinite_samples));
  }
  tell("rendered", fmt::format("{}x{} at {} spp in {:.3g} s on {}, {:.1f} million rays a second",
                               stats.size.width, stats.size.height, stats.samples_per_pixel,
                               stats.render_seconds, stats.device,
                               static_cast<double>(stats.rays) / stats.render_seconds / 1e6));
  const double mean = static_cast<double>(stats.samples) / static_cast<double>(stats.size.area());
  if (mean < stats.samples_per_pixel) {
    tell("note", fmt::format("pixels converged after {:.1f} samples on average", mean));
  }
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

void report(const Agreement& agreement, const std::string& device) {
  const std::string figures = fmt::format(
      "{} of {} pixels differ by more than noise, and the mean by {:+.2f}% where {:.2f}% is "
      "allowed",
      agreement.outliers, agreement.pixels, 100 * agreement.mean_error,
      100 * agreement.mean_tolerance);
  if (!agreement.holds())
    throw SystemError(fmt::format("{} does not agree with the CPU: {}", device, figures));
  tell("validated", fmt::format("{} agrees with the CPU: {}", device, figures));
}

/// "FIRST:LAST", or one number.
AnimationJob parse_frames(std::string_view text) {
  const size_t colon = text.find(':');
  const auto first = try_number<uint32_t>(text.substr(0, colon));
  const auto last =
      colon == std::string_view::npos ? first : try_number<uint32_t>(text.substr(colon + 1));
  if (!first || !last || *first > *last || *last > last_frame_number) {
    throw InputError("expected FIRST:LAST, such as 0:47, found " + in_quotes(text));
  }
  return {.first_frame = *first, .last_frame = *last};
}

int render_frames(AnimationJob job, const RenderOptions& options, dataset::Cluster& cluster) {
  job.file = options.scene.path();
  job.outputs = options.outputs;
  job.stats = options.stats;
  job.load = options.scene.load_options();
  job.fps = job.load.fps;
  job.overrides = options.scene.overrides();
  job.device = options.device;
  job.memory_limit = options.memory_limit;
  std::future<dataset::Pose> next_pose;
  std::optional<ProgressBar> bar;
  JobCallbacks callbacks = console_callbacks();
  callbacks.on_start = [&] {
    catch_stop_signals();
    bar.emplace(!cluster.is_alone());
  };
  callbacks.on_progress = [&](double share_done) { bar->show(share_done); };

  const AnimationSummary done = dataset::render_animation(job, callbacks, cluster, next_pose);
  bar.reset();
  tell("wrote", fmt::format("{} of {} frames in {:.3g} s on {}, from {} on", done.frames,
                            job.last_frame - job.first_frame + 1, done.seconds, done.device,
                            done.first_file.string()));
  const int status = stop_status_or(exit_status::done);
  // Returning would wait for a pose that is still being built, however long that takes.
  if (is_stopping() && next_pose.valid() &&
      next_pose.wait_for(std::chrono::milliseconds(500)) != std::future_status::ready) {
    std::_Exit(status);
  }
  return status;
}

bool is_tone_mapped(const fs::path& output) {
  const std::string extension = extension_of(output);
  return extension == ".png" || extension == ".ppm";
}

class RenderCommand {
 public:
  explicit RenderCommand(dataset::Cluster& cluster) : cluster_(cluster) {}

  std::vector<Option> declare() {
    std::vector<Option> options = options_.declare();
    options.insert(
        options.end(),
        {{"--checkpoint", "FILE", "Save progress there, and resume from it if it exists",
          store(checkpoint_)},
         {"--checkpoint-every", "SECONDS", "How often to save it (default: 60)",
          [this](const std::string& text) {
            if (!checkpoint_) throw InputError("there is no --checkpoint to save");
            checkpoint_seconds_ = parse_number(text, Range<double>{0, 1e9});
          }},
         options_.declare_memory_limit(),
         {"--validate", "", "Render some pixels on the CPU too, and fail if they disagree",
          store(validates_, parse_flag)},
         {"--replay", "X,Y,SAMPLE", "Make no picture, but print the rays of one sample, on the CPU",
          store(replay_, parse_pixel_sample)},
         {"--frames", "FIRST:LAST", "Render these frames of the animation, to numbered files",
          [this](const std::string& text) {
            if (checkpoint_ || validates_ || replay_) {
              throw InputError(
                  "--checkpoint, --validate and --replay are for one picture; use --at");
            }
            animation_ = parse_frames(text);
          }},
         {"--fps", "N", "Frames a second (default: 24)", [this](const std::string& text) {
            const LoadOptions load = options_.scene.load_options();
            // A scene file may ask for either itself.
            const bool is_scene_file = !is_model_file(options_.scene.path());
            if (!is_scene_file && !animation_ && !load.shutter && !load.tracks_flow &&
                !writes_flow())
              throw InputError("there are no --frames, and neither --shutter nor flow");
            options_.scene.set_fps(parse_number(text, Range<double>{1e-3, 1e6}));
          }}});
    return options;
  }

  bool writes_flow() const { return std::ranges::any_of(options_.outputs, is_flow_file); }

  int run() {
    const auto thread_limit = options_.limit_threads();
    if (replay_) {
      const auto [x, y, sample] = *replay_;
      Decisions decisions;
      if (cluster_.leads()) replay(options_.scene.load(decisions), x, y, sample, print);
      return exit_status::done;
    }
    if (options_.outputs.empty()) {
      options_.outputs.push_back(options_.scene.path().filename().replace_extension(".png"));
    }

    if (writes_flow()) options_.scene.settings.aov.set(Aov::flow, true);
    options_.device.turn = cluster_.turn();
    if (animation_) return render_frames(*animation_, options_, cluster_);

    dataset::Opening opening = dataset::start_opening(options_.device, options_.memory_limit);
    const Stopwatch loading;
    ResumedScene loaded = load_for_resuming(options_.scene, checkpoint_, cluster_, opening.build);
    const Scene& scene = loaded.scene;
    std::shared_ptr<bake::Geometry> shapes = std::move(loaded.shapes);
    load_seconds_ = loading.seconds() - (shapes ? shapes->bake_seconds : 0);
    if (cluster_.leads()) check_outputs(scene);
    validate_view(scene);
    std::optional<Checkpoint> checkpoint =
        cluster_.leads() ? open_checkpoint(loaded) : std::nullopt;
    // A GPU's driver takes about as long to start as a large scene's BVH does to build.
    if (!shapes && cluster_.is_alone()) shapes = bake_shapes(scene, opening.build);
    dataset::OpenedDevices opened = opening.devices.get();
    std::unique_ptr<Device> device = combine_devices(std::move(opened.devices));
    cluster_.agree([&] { return fingerprint_of(scene); }, device->name(), device->batch_capacity());
    if (!cluster_.leads()) {
      catch_stop_signals();  // The leader must still be able to collect the samples.
      cluster_.follow_frame(scene, shapes, std::move(device));
      return exit_status::done;
    }

    Renderer renderer(cluster_.lead_frame(std::move(device)));
    renderer.set_memory_limit(options_.memory_limit);
    renderer.set_scene(scene, Changes::all(), shapes);
    const Statistics& stats = renderer.statistics();
    if (!opened.note.empty()) tell("note", opened.note);
    if (stats.parts > 1)
      tell("note", fmt::format("the device takes the picture in {} parts", stats.parts));
    if (checkpoint && checkpoint->resume(renderer, warn)) {
      tell("note", fmt::format("resuming from {} at {} spp", checkpoint_->string(),
                               stats.samples_per_pixel));
    }

    const bool is_finished = render(renderer, checkpoint);
    if (stats.samples == 0) {
      tell("note", "stopped before the first sample; nothing is written");
      return stop_status_or(failure_status_);
    }
    if (!is_finished) tell("note", "stopped early; writing the picture so far");
    report(stats);
    write_outputs(renderer, scene.settings, is_finished);
    return failure_status_ == exit_status::done ? stop_status_or(exit_status::done)
                                                : failure_status_;
  }

 private:
  void check_outputs(const Scene& scene) const {
    const std::vector<fs::path> taken =
        dataset::check_outputs(options_.outputs, options_.stats, scene, options_.scene.inputs());
    if (!checkpoint_) return;
    check_writable(*checkpoint_);
    for (const fs::path& other : taken)
      dataset::refuse_overwriting("--checkpoint", *checkpoint_, other);
  }

  std::optional<Checkpoint> open_checkpoint(const ResumedScene& loaded) const {
    if (!checkpoint_) return std::nullopt;
    std::optional<Checkpoint> checkpoint(std::in_place, *checkpoint_, loaded.scene, loaded.origin,
                                         loaded.as_read_by_0_2);
    // An earlier run may have been killed while it wrote these.
    for (const fs::path& output : options_.outputs) {
      for (const fs::path& file : files_of_picture(output, loaded.scene.settings.aov))
        remove_abandoned_writes(file);
    }
    if (options_.stats) remove_abandoned_writes(*options_.stats);
    return checkpoint;
  }

  bool render(Renderer& renderer, std::optional<Checkpoint>& checkpoint) {
    catch_stop_signals();
    bool can_save = checkpoint.has_value();
    std::optional<ProgressBar> bar(std::in_place, !cluster_.is_alone());
    const auto save = [&] {
      return can_save = attempt([&] {
               try {
                 checkpoint->save(renderer);
               } catch (...) {
                 bar.reset();  // The message needs its line.
                 throw;
               }
             });
    };
    // The bar covers only this run's work, since it estimates the time left from the time so far.
    std::optional<double> start;
    if (renderer.statistics().samples == 0) start = 0;
    const bool is_finished = renderer.render([&](double share_done) {
      start = start.value_or(share_done);
      if (share_done > *start) bar->show((share_done - *start) / (1 - *start));
      const bool is_due =
          checkpoint && checkpoint->seconds_since_saved() >= checkpoint_seconds_.value_or(60);
      return (!is_due || save()) && !is_stopping();
    });
    if (can_save) save();
    return is_finished;
  }

  void write_outputs(const Renderer& renderer, const Settings& settings, bool is_finished) {
    Picture picture = renderer.noisy_picture(0, {.codes = forms_for(options_.outputs).codes});
    // If the denoiser fails, the samples are still worth having.
    attempt([&] { renderer.denoise(picture); });
    for (const fs::path& output : options_.outputs) {
      if (!attempt([&] { write_picture(output, picture); })) continue;
      for (const fs::path& file : files_of_picture(output, settings.aov))
        tell("wrote", file.string());
    }
    if (options_.stats) {
      attempt([&] {
        write_file(*options_.stats, dataset::stats_json(renderer.statistics(), load_seconds_));
      });
    }
    if (!is_finished) return;
    if (std::ranges::any_of(options_.outputs, is_tone_mapped))
      hint_at_exposure(picture.color, picture.settings.display);
    if (validates_)
      report(compare_with_cpu(renderer, renderer.image()), renderer.statistics().device);
  }

  /// One file that cannot be written must not cost the others. Returns whether it succeeded.
  bool attempt(const std::function<void()>& step) {
    const int status = with_errors_reported([&] {
      step();
      return exit_status::done;
    });
    failure_status_ = max(failure_status_, status);
    return status == exit_status::done;
  }

  dataset::Cluster& cluster_;
  RenderOptions options_;
  std::optional<fs::path> checkpoint_;
  std::optional<double> checkpoint_seconds_;
  bool validates_ = false;
  std::optional<std::array<uint32_t, 3>> replay_;
  std::optional<AnimationJob> animation_;

  double load_seconds_ = 0;
  int failure_status_ = exit_status::done;
};

}  // namespace

Command render_command(dataset::Cluster& cluster) {
  const auto command = std::make_shared<RenderCommand>(cluster);
  return {"render", "Render a scene to image files", command->declare(),
          [=] { return command->run(); }};
}

}  // namespace lambent::cli
