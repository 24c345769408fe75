#include <fmt/format.h>

#include <atomic>

#include "cli/batch/batch_run.hpp"
#include "cli/cluster.hpp"
#include "cli/output.hpp"
#include "cli/signals.hpp"
#include "lambent/base/memory.hpp"
#include "lambent/base/stopwatch.hpp"
#include "lambent/device/team/team.hpp"

namespace lambent::cli {
namespace {

using Devices = std::vector<std::unique_ptr<Device>>;

std::vector<BatchModel> models_of(const BatchOptions& options) {
  const std::vector<BatchModel> all = find_models(options.inputs);
  if (all.empty()) throw InputError("there are no models to render");
  std::vector<BatchModel> share;
  for (size_t i = options.shard.index; i < all.size(); i += options.shard.count) {
    share.push_back(all[i]);
  }
  return share;
}

/// The recipe names an environment's file, which need not be the same file on every host.
Fingerprint input_of(const BatchOptions& options) {
  Scene empty{.cameras = {Camera{}}};
  Decisions decisions;
  options.render.scene.apply(empty, decisions);
  Fingerprint parts = options.recipe;
  parts["environment"] = fingerprint_of(empty).at("environment");
  parts["--format"] = fmt::format("{}", fmt::join(options.extensions, " "));
  return parts;
}

/// One thread drives each device, while this one answers the other processes.
void work_through(Dispatcher& dispatcher, const BatchOptions& options, Devices devices,
                  Cluster& cluster) {
  std::atomic<bool> has_failed = false;
  const auto closing_on_failure = [&](const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      has_failed = true;
      dispatcher.close();
      throw;
    }
  };
  std::vector<std::future<void>> runs;
  for (std::unique_ptr<Device>& device : devices) {
    runs.push_back(std::async(std::launch::async, closing_on_failure, [&] {
      BatchRun(options, dispatcher, has_failed).run(std::move(device));
    }));
  }
  closing_on_failure([&] { cluster.lead_batch(dispatcher, [&] { return has_failed.load(); }); });
  for (std::future<void>& run : runs) run.get();
}

int follow_batch(const BatchOptions& options, std::unique_ptr<Device> device, Cluster& cluster) {
  cluster.agree([&] { return input_of(options); }, *device);
  cluster.check_shared(options.out);
  catch_stop_signals();
  const std::unique_ptr<ModelFeed> feed = cluster.follow_batch();
  const std::atomic<bool> never = false;
  BatchRun(options, *feed, never).run(std::move(device));
  return stop_signal() ? exit_status::after_signal(*stop_signal()) : exit_status::done;
}

int run_batch(BatchOptions& options, Cluster& cluster) {
  const Stopwatch stopwatch;
  share_heaps_among_threads();
  const auto thread_limit = options.render.limit_threads();
  options.settle();
  options.render.device.turn = cluster.turn();
  std::future<Devices> opening = options.render.start_devices();
  if (!cluster.leads()) return follow_batch(options, form_team(opening.get()), cluster);

  std::vector<BatchModel> models = models_of(options);
  const Ledger ledger(options.out, options.recipe);
  Devices devices = opening.get();
  cluster.agree([&] { return input_of(options); }, *devices[0]);
  cluster.check_shared(options.out);
  options.render.tell_device_note();
  const size_t device_count = devices.size() * cluster.place().count;
  const std::string name = name_of_team(devices[0]->name(), device_count);

  catch_stop_signals();
  Dispatcher dispatcher(std::move(models), ledger, device_count);
  work_through(dispatcher, options, std::move(devices), cluster);
  ledger.tidy();
  return dispatcher.conclude(name, stopwatch.seconds());
}

}  // namespace

Command batch_command(Cluster& cluster) {
  const auto options = std::make_shared<BatchOptions>();
  return {"batch", "Render many models from many views", options->declare(),
          [options, &cluster] { return run_batch(*options, cluster); }};
}

}  // namespace lambent::cli
