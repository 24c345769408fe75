// Times the viewer's renderer, from a change to a frame of the full size that shows it.
#include <fmt/core.h>

#include <algorithm>

#include "lambent/render/live/live_renderer.hpp"
#include "lambent/scene/defaults.hpp"
#include "options/render_options.hpp"

namespace lambent {
namespace {

Scene load(options::SceneOptions& options) {
  Decisions decisions;
  return options.load(decisions);
}

class Timer {
 public:
  explicit Timer(options::RenderOptions& options)
      : base_(std::make_shared<const BaseScene>(load(options.scene))),
        overrides_{base_->scene().cameras[0], *base_->scene().environment, base_->scene().settings},
        renderer_(open_device(options.device), [this] {
          const std::lock_guard lock(mutex_);
          news_.notify_one();
        }) {
    overrides_.settings.size = frame_size(base_->scene());
    pixels_.resize(overrides_.settings.size->area());
    const LiveFrame first = await(renderer_.open({base_, overrides_}, overrides_));
    fmt::print("{}; milliseconds from a change to a frame of the full size\n\n",
               first.statistics.device);
  }

  /// `change` is given a number that is different each time.
  void measure(std::string_view name, const std::function<void(SceneOverrides&, double)>& change) {
    constexpr int count = 41;
    std::vector<double> on_device;
    std::vector<double> on_host;
    for (int i = 1; i <= count; ++i) {
      const Stopwatch stopwatch;
      change(overrides_, 1.0 * i / count);
      const LiveFrame frame = await(renderer_.show(overrides_));
      on_device.push_back(stopwatch.seconds() * 1000);
      frame.pixels->read(0, 1, pixels_);
      on_host.push_back(stopwatch.seconds() * 1000);
    }
    std::sort(on_device.begin(), on_device.end());
    std::sort(on_host.begin(), on_host.end());
    fmt::print("| {} | {:.1f} | {:.1f} | {:.1f} |\n", name, on_device[count / 2],
               on_host[count / 2], on_host.back());
  }

  const Parts& parts() const { return base_->parts(); }

 private:
  LiveFrame await(uint64_t revision) {
    std::unique_lock lock(mutex_);
    while (true) {
      const LiveRenderer::Status status = renderer_.status();
      if (status.error) throw SystemError(*status.error);
      if (status.frame && status.frame->revision == revision &&
          status.frame->pixels->size() == overrides_.settings.size)
        return *status.frame;
      news_.wait(lock);
    }
  }

  std::shared_ptr<const BaseScene> base_;
  SceneOverrides overrides_;
  std::vector<Vec4> pixels_;
  std::mutex mutex_;
  std::condition_variable news_;
  LiveRenderer renderer_;
};

int measure_latency(options::RenderOptions& options) {
  Timer timer(options);
  fmt::print(
      "| Change | On the device, median | On the host, median | On the host, worst "
      "|\n|---|--:|--:|--:|\n");
  timer.measure("camera", [](SceneOverrides& overrides, double /*amount*/) {
    overrides.camera.look_from += (overrides.camera.look_at - overrides.camera.look_from) / 1000;
  });
  timer.measure("material", [&](SceneOverrides& overrides, double amount) {
    timer.parts().edit({PartKind::material, 0}, "color", Vec3d::all(amount), overrides.edits);
  });
  return options::exit_status::done;
}

}  // namespace
}  // namespace lambent

int main(int argc, char** argv) {
  using namespace lambent;
  return options::with_errors_reported([&] {
    options::RenderOptions options;
    return options::run_command_line(
        options::Command{"latency", "Time the viewer's answer to changes", options.declare(),
                         [&] { return measure_latency(options); }},
        argc, argv);
  });
}
