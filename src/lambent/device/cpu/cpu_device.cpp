#include "lambent/device/cpu/cpu_device.hpp"

#include <fmt/core.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "lambent/device/cpu/host_scene.hpp"
#include "lambent/device/cpu/trace.hpp"
#include "lambent/device/host_snapshot.hpp"

namespace lambent::cpu {
namespace {

using Range = tbb::blocked_range<uint32_t>;

/// About a tenth of a second of work.
constexpr uint32_t items_per_thread = 1 << 16;

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(uint32_t threads) : threads_(threads), arena_(static_cast<int>(threads)) {}

  std::string name() const override {
    return fmt::format("cpu ({} thread{})", threads_, threads_ == 1 ? "" : "s");
  }
  uint32_t batch_capacity() const override { return min(threads_, 256U) * items_per_thread; }
  uint64_t bytes_in_use() const override {
    return scene_.bytes() + std::span(film_).size_bytes() + std::span(results_).size_bytes();
  }
  DeviceMemory memory() const override {
    return {scene_.bytes(), std::nullopt, sizeof(kernel::FilmPixel)};
  }

  void upload(const bake::Geometry& geometry) override { scene_.set(geometry); }
  void upload(const bake::Materials& materials) override { scene_.set(materials); }
  void upload(const bake::Environment& environment) override { scene_.set(environment); }
  void upload(const bake::Lights& lights) override { scene_.set(lights); }

  void begin_frame(const FrameRequest& frame, uint32_t batch_items) override {
    frame_ = frame;
    // A small frame does not keep the memory of a large one.
    if (frame.pixel_count < film_.capacity() / 64) film_ = decltype(film_)();
    film_.assign(frame.pixel_count, {});
    reserve(batch_items);
  }
  void reserve(uint32_t batch_items) override { results_.resize(batch_items); }

  kernel::Tally render(const kernel::Batch& batch) override {
    try {
      return arena_.execute([&] {
        trace(batch);
        return accumulate(batch);
      });
    } catch (const kernel::BoundsFault& fault) {
      throw_bounds_fault(fault, frame_);
    }
  }

  void read_film(uint32_t first, std::span<kernel::FilmPixel> pixels) const override {
    std::ranges::copy(std::span(film_).subspan(first, pixels.size()), pixels.begin());
  }
  void write_film(uint32_t first, std::span<const kernel::FilmPixel> pixels) override {
    std::ranges::copy(pixels, film_.begin() + first);
  }
  std::unique_ptr<Snapshot> snapshot() const override {
    return std::make_unique<HostSnapshot>(frame_.size(), film_);
  }

 private:
  void trace(const kernel::Batch& batch) {
    const Job job = job_for(scene_, frame_);
    tbb::parallel_for(Range(0, batch.item_count(), 64), [&](const Range& items) {
      for (uint32_t item = items.begin(); item < items.end(); ++item) {
        results_[item] =
            trace_sample(job, frame_.variant, batch.pixel_of(item), batch.sample_of(item));
      }
    });
  }

  kernel::Tally accumulate(const kernel::Batch& batch) {
    const kernel::Span<kernel::FilmPixel> film{film_.data(), frame_.pixel_count};
    return tbb::parallel_reduce(
        Range(batch.first_pixel, batch.first_pixel + batch.pixel_count), kernel::Tally{},
        [&](const Range& pixels, kernel::Tally tally) {
          for (uint32_t pixel = pixels.begin(); pixel < pixels.end(); ++pixel) {
            tally += batch.accumulate(pixel, bake::host_view(results_), film);
          }
          return tally;
        },
        [](kernel::Tally a, const kernel::Tally& b) { return a += b; });
  }

  uint32_t threads_;
  tbb::task_arena arena_;
  HostScene scene_;
  FrameRequest frame_{};
  std::vector<kernel::FilmPixel> film_;
  std::vector<kernel::SampleResult> results_;
};

}  // namespace

uint32_t available_threads() { return tbb::this_task_arena::max_concurrency(); }

std::unique_ptr<Device> open_device(uint32_t threads) {
  return std::make_unique<CpuDevice>(threads);
}

}  // namespace lambent::cpu
