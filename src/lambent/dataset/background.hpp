// The work that other threads do while a scene loads or a device renders.
#pragma once

#include <tbb/global_control.h>

#include <deque>
#include <functional>
#include <utility>

#include "lambent/base/futures.hpp"
#include "lambent/device/devices.hpp"
#include "lambent/device/gpu_builder.hpp"

namespace lambent::dataset {

/// Limits all parallel work to `device.threads` for as long as the result lives.
inline std::unique_ptr<tbb::global_control> limit_threads(const DeviceChoice& device) {
  if (!device.threads) return nullptr;
  return std::make_unique<tbb::global_control>(tbb::global_control::max_allowed_parallelism,
                                               *device.threads);
}

inline size_t allowed_threads() {
  return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
}

struct OpenedDevices {
  std::vector<std::unique_ptr<Device>> devices;
  std::string note;  ///< Why `auto` fell back to the CPU, if it did.
};

struct Opening {
  std::future<OpenedDevices> devices;
  bake::BuildContext build;  ///< Builds on the first device, if that is a GPU.
};

/// Starting CUDA takes about as long as loading a scene, so the two should overlap. With a memory
/// limit, BVHs are built on the host.
inline Opening start_opening(const DeviceChoice& choice, std::optional<uint64_t> memory_limit) {
  std::promise<std::optional<int>> gpu;
  Opening opening;
  if (choice.kind != DeviceChoice::Kind::cpu && !memory_limit) {
    opening.build.gpu = make_gpu_builder(gpu.get_future().share());
  }
  opening.devices = std::async(std::launch::async, [choice, gpu = std::move(gpu)]() mutable {
    OpenedDevices opened;
    try {
      opened.devices = open_devices(choice, [&](const std::string& note) { opened.note = note; });
    } catch (...) {
      gpu.set_value(std::nullopt);
      throw;
    }
    gpu.set_value(opened.devices[0]->gpu());
    return opened;
  });
  return opening;
}

/// Runs tasks on other threads while the device goes on. Only a few are under way at a time, so
/// the memory that they hold does not grow. Each method throws what an earlier task threw.
class WorkQueue {
 public:
  void start(std::function<void()> task) {
    collect(most_tasks_ - 1);
    tasks_.push_back(start_task(std::move(task)).share());
  }
  /// Runs the task once all earlier ones have succeeded.
  void start_after_all(std::function<void()> task) {
    start([earlier = tasks_, task = std::move(task)] {
      for (const std::shared_future<void>& each : earlier) each.get();
      task();
    });
  }
  void finish() { collect(0); }

 private:
  void collect(size_t most_left) {
    const auto is_running = [](const std::shared_future<void>& task) {
      return task.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
    };
    while (!tasks_.empty() && (tasks_.size() > most_left || !is_running(tasks_.front()))) {
      const std::shared_future<void> oldest = std::move(tasks_.front());
      tasks_.pop_front();
      oldest.get();
    }
  }

  size_t most_tasks_ = std::min<size_t>(allowed_threads(), 16);
  std::deque<std::shared_future<void>> tasks_;
};

}  // namespace lambent::dataset
