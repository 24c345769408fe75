#include "lambent/device/multi/multi_device.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/device/multi/balance.hpp"

namespace lambent {
namespace {

/// Gives requests to the workers of a multi-device, so that they work side by side.
class Workers {
 public:
  struct Task {
    size_t worker;
    WithPayload<Request> request;
  };

  explicit Workers(std::vector<std::unique_ptr<Worker>> workers)
      : workers_(std::move(workers)), bytes_in_use_(workers_.size()) {}

  size_t size() const { return workers_.size(); }
  const Worker::Description& operator[](size_t worker) const {
    return workers_[worker]->description();
  }
  /// Of the worker that uses most.
  uint64_t bytes_in_use() const { return std::ranges::max(bytes_in_use_); }

  /// Returns the replies in the order of the tasks, which is also the order in which one worker
  /// does its own. If any fails, none is still at work when that is thrown.
  std::vector<WithPayload<Reply>> run(std::vector<Task> tasks);
  std::vector<WithPayload<Reply>> run_on_all(const Request& request, const Payload& payload = {});

 private:
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<uint64_t> bytes_in_use_;
};

std::vector<WithPayload<Reply>> Workers::run(std::vector<Task> tasks) {
  // A round has at most one task of each worker.
  std::vector<std::vector<size_t>> rounds;
  std::vector<size_t> given(size());
  for (size_t i = 0; i < tasks.size(); ++i) {
    const size_t round = given[tasks[i].worker]++;
    rounds.resize(max(rounds.size(), round + 1));
    rounds[round].push_back(i);
  }

  std::vector<WithPayload<Reply>> replies(tasks.size());
  for (const std::vector<size_t>& round : rounds) {
    for (const size_t i : round) workers_[tasks[i].worker]->start(std::move(tasks[i].request));
    std::exception_ptr failure;
    for (const size_t i : round) {
      try {
        replies[i] = workers_[tasks[i].worker]->finish();
        bytes_in_use_[tasks[i].worker] = replies[i].head.bytes_in_use;
      } catch (...) {
        if (!failure) failure = std::current_exception();
      }
    }
    if (failure) std::rethrow_exception(failure);
  }
  return replies;
}

std::vector<WithPayload<Reply>> Workers::run_on_all(const Request& request,
                                                    const Payload& payload) {
  std::vector<Task> tasks;
  for (size_t worker = 0; worker < size(); ++worker) tasks.push_back({worker, {request, payload}});
  return run(std::move(tasks));
}

class MultiDevice final : public Device {
 public:
  explicit MultiDevice(std::vector<std::unique_ptr<Worker>> workers)
      : workers_(std::move(workers)), balance_(0, guess_speeds()) {}

  std::string name() const override { return name_of_devices(workers_[0].name, workers_.size()); }
  uint32_t batch_capacity() const override;
  uint32_t device_count() const override { return static_cast<uint32_t>(workers_.size()); }
  uint64_t bytes_in_use() const override { return workers_.bytes_in_use(); }
  DeviceMemory memory() const override;
  std::optional<int> gpu() const override { return workers_[0].gpu; }

  void upload(const bake::Geometry& part) override { workers_.run_on_all(request::Upload{&part}); }
  void upload(const bake::Materials& part) override { workers_.run_on_all(request::Upload{&part}); }
  void upload(const bake::Environment& part) override {
    workers_.run_on_all(request::Upload{&part});
  }
  void upload(const bake::Lights& part) override { workers_.run_on_all(request::Upload{&part}); }

  void upload(const bake::Identities& part) override {
    workers_.run_on_all(request::Upload{&part});
  }

  bool train(const TrainingStep& step) override {
    const std::vector<WithPayload<Reply>> replies = workers_.run_on_all(request::Train{step});
    return std::ranges::all_of(replies, [](const auto& reply) { return reply.head.is_trained; });
  }
  void begin_frame(const FrameRequest& frame, uint32_t batch_items) override;
  void reserve(uint32_t batch_items) override {
    workers_.run_on_all(request::Reserve{batch_items});
  }
  kernel::Tally render(const kernel::Batch& batch) override;

  void read_film(uint32_t plane, uint32_t first,
                 std::span<kernel::FilmPixel> pixels) const override {
    gather({first, static_cast<uint32_t>(pixels.size())}, std::as_writable_bytes(pixels),
           [&](PixelRun run) {
             return request::Read{plane, run};
           });
  }
  void write_film(uint32_t plane, uint32_t first,
                  std::span<const kernel::FilmPixel> pixels) override;
  void develop(const kernel::Output& output, PixelRun pixels, std::span<std::byte> bytes) override {
    gather(pixels, bytes, [&](PixelRun run) { return request::Develop{output, run}; });
  }

 private:
  std::vector<double> guess_speeds() const;
  /// Asks the owner of each part of the run, and joins the payloads of their replies.
  void gather(PixelRun pixels, std::span<std::byte> bytes,
              const std::function<Request(PixelRun)>& request_for) const;
  /// Each worker gets the sums of its run that others own.
  void move_sums(uint32_t plane, std::span<const PixelRun> runs);
  void hand_over(std::span<const PixelRun> runs);

  mutable Workers workers_;
  Balance balance_;
  PixelOwners owners_;
  uint32_t plane_count_ = 0;
};

std::vector<double> MultiDevice::guess_speeds() const {
  std::vector<double> speeds;
  for (size_t i = 0; i < workers_.size(); ++i) {
    speeds.push_back(1.0 * workers_[i].batch_capacity / workers_[0].batch_capacity);
  }
  return speeds;
}

uint32_t MultiDevice::batch_capacity() const {
  uint32_t most = 0;
  for (size_t i = 0; i < workers_.size(); ++i) most = max(most, workers_[i].batch_capacity);
  return most;
}

// Every worker has room for every pixel, so the one with the least sets the limit.
DeviceMemory MultiDevice::memory() const {
  const std::vector<WithPayload<Reply>> replies = workers_.run_on_all(request::MeasureMemory{});
  std::map<decltype(DeviceMemory::owner), uint64_t> sharers;
  for (const WithPayload<Reply>& reply : replies) ++sharers[reply.head.memory.owner];
  DeviceMemory least{};
  for (const WithPayload<Reply>& reply : replies) {
    const DeviceMemory& memory = reply.head.memory;
    least.scene = max(least.scene, memory.scene);
    least.bytes_per_pixel = max(least.bytes_per_pixel, memory.bytes_per_pixel);
    if (!memory.for_frames) continue;
    least.for_frames =
        min(least.for_frames.value_or(UINT64_MAX), *memory.for_frames / sharers[memory.owner]);
  }
  return least;
}

void MultiDevice::begin_frame(const FrameRequest& frame, uint32_t batch_items) {
  workers_.run_on_all(request::BeginFrame{frame, batch_items}, payload_of(std::span(frame.views)));
  plane_count_ = frame.film.plane_count();
  // The next frame of an animation, or of a viewer, is much like the last.
  if (balance_.pixel_count() != frame.pixel_count) balance_ = {frame.pixel_count, guess_speeds()};
  owners_ = {};
  hand_over(balance_.cut({0, frame.pixel_count}));
}

void MultiDevice::hand_over(std::span<const PixelRun> runs) {
  for (size_t worker = 0; worker < runs.size(); ++worker) owners_.give(runs[worker], worker);
}

void MultiDevice::move_sums(uint32_t plane, std::span<const PixelRun> runs) {
  std::vector<Workers::Task> reads;
  std::vector<Workers::Task> writes;
  for (size_t worker = 0; worker < runs.size(); ++worker) {
    for (const auto& [run, owner] : owners_.of(runs[worker])) {
      if (owner == worker) continue;
      reads.push_back({owner, {request::Read{plane, run}}});
      writes.push_back({worker, {request::Write{plane, run.first}}});
    }
  }
  std::vector<WithPayload<Reply>> found = workers_.run(std::move(reads));
  for (size_t i = 0; i < writes.size(); ++i)
    writes[i].request.payload = std::move(found[i].payload);
  workers_.run(std::move(writes));
}

kernel::Tally MultiDevice::render(const kernel::Batch& batch) {
  const std::vector<PixelRun> runs = balance_.cut({batch.first_pixel, batch.pixel_count});
  for (uint32_t plane = 0; plane < plane_count_ && !batch.has_empty_pixels(); ++plane) {
    move_sums(plane, runs);
  }
  hand_over(runs);

  std::vector<size_t> busy;
  std::vector<Workers::Task> tasks;
  for (size_t worker = 0; worker < runs.size(); ++worker) {
    const auto [first, count] = runs[worker];
    if (count == 0) continue;
    busy.push_back(worker);
    tasks.push_back(
        {worker,
         {request::Render{{first, count, batch.first_sample, batch.sample_count, batch.planes}}}});
  }
  const std::vector<WithPayload<Reply>> replies = workers_.run(std::move(tasks));
  kernel::Tally tally;
  std::vector<double> seconds(runs.size());
  for (size_t i = 0; i < busy.size(); ++i) {
    tally += replies[i].head.tally;
    seconds[busy[i]] = replies[i].head.seconds;
  }
  if (batch.adds_color()) balance_.learn(runs, seconds);
  return tally;
}

void MultiDevice::gather(PixelRun pixels, std::span<std::byte> bytes,
                         const std::function<Request(PixelRun)>& request_for) const {
  std::vector<Workers::Task> tasks;
  for (const auto& [run, owner] : owners_.of(pixels)) tasks.push_back({owner, {request_for(run)}});
  auto next = bytes.begin();
  for (const WithPayload<Reply>& reply : workers_.run(std::move(tasks))) {
    next = std::ranges::copy(reply.payload, next).out;
  }
}

void MultiDevice::write_film(uint32_t plane, uint32_t first,
                             std::span<const kernel::FilmPixel> pixels) {
  std::vector<Workers::Task> tasks;
  for (const auto& [run, owner] : owners_.of({first, static_cast<uint32_t>(pixels.size())})) {
    Payload payload = payload_of(pixels.subspan(run.first - first, run.count));
    tasks.push_back({owner, {request::Write{plane, run.first}, std::move(payload)}});
  }
  workers_.run(std::move(tasks));
}

}  // namespace

std::unique_ptr<Device> combine_devices(std::vector<std::unique_ptr<Worker>> workers) {
  return std::make_unique<MultiDevice>(std::move(workers));
}

std::unique_ptr<Device> combine_devices(std::vector<std::unique_ptr<Device>> devices) {
  if (devices.size() == 1) return std::move(devices[0]);
  std::vector<std::unique_ptr<Worker>> workers;
  for (std::unique_ptr<Device>& device : devices) {
    std::string name = device->name();
    workers.push_back(std::make_unique<LocalWorker>(std::move(name), std::move(device)));
  }
  return combine_devices(std::move(workers));
}

std::string name_of_devices(const std::string& first, size_t size) {
  return size == 1 ? first : fmt::format("{} and {} more", first, size - 1);
}

}  // namespace lambent
