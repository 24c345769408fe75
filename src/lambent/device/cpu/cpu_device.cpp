#include "lambent/device/cpu/cpu_device.hpp"

#include <fmt/core.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "lambent/device/cpu/host_scene.hpp"
#include "lambent/device/cpu/passes.hpp"
#include "lambent/kernel/integrator/active_pixels.hpp"

namespace lambent::cpu {
namespace {

using Range = tbb::blocked_range<uint32_t>;

/// About a tenth of a second of work.
constexpr uint32_t items_per_thread = 1 << 16;

/// Calls `count(index, tally)` for each index, in parallel, and returns the total.
template <class Count>
kernel::Tally tally_each(const Range& indices, const Count& count) {
  return tbb::parallel_reduce(
      indices, kernel::Tally{},
      [&](const Range& part, kernel::Tally tally) {
        for (uint32_t index = part.begin(); index < part.end(); ++index) count(index, tally);
        return tally;
      },
      [](kernel::Tally a, const kernel::Tally& b) { return a += b; });
}

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(uint32_t threads) : threads_(threads), arena_(static_cast<int>(threads)) {}

  std::string name() const override {
    return fmt::format("cpu ({} thread{})", threads_, threads_ == 1 ? "" : "s");
  }
  uint32_t batch_capacity() const override { return min(threads_, 256U) * items_per_thread; }
  uint64_t bytes_in_use() const override {
    return scene_.bytes() + std::span(film_).size_bytes() + std::span(results_).size_bytes() +
           std::span(hits_).size_bytes();
  }
  DeviceMemory memory() const override {
    return {scene_.bytes(), std::nullopt, sizeof(kernel::FilmPixel)};
  }

  void upload(const bake::Geometry& geometry) override { scene_.set(geometry); }
  void upload(const bake::Materials& materials) override { scene_.set(materials); }
  void upload(const bake::Environment& environment) override { scene_.set(environment); }
  void upload(const bake::Lights& lights) override { scene_.set(lights); }
  void upload(const bake::Identities& identities) override { scene_.set(identities); }

  bool train(const TrainingStep& step) override {
    return in_arena([&] { return scene_.train(step); });
  }

  void begin_frame(const FrameRequest& frame, uint32_t batch_items) override {
    frame_ = frame;
    const size_t size = size_t{frame.pixel_count} * frame.film.plane_count();
    // A small frame does not keep the memory of a large one.
    if (size < film_.capacity() / 64) film_ = decltype(film_)();
    film_.assign(size, {});
    reserve(batch_items);
  }
  void reserve(uint32_t batch_items) override {
    results_.resize(batch_items);
    hits_.resize(frame_.film.averaged.count > 0 ? batch_items : 0);
  }

  kernel::Tally render(const kernel::Batch& batch) override {
    return in_arena([&] {
      Job job = job_for(scene_, frame_);
      if (!batch.adds_color()) job.frame.end_paths_at_first_surface();
      kernel::Tally tally;
      const kernel::Items items = active_items(job, batch, tally);
      const bool adds_hits = batch.adds_camera_hits(frame_.film);
      if (batch.adds_color() || adds_hits) trace(job, items, adds_hits);
      if (batch.adds_color()) tally += accumulate(items);
      if (adds_hits) {
        accumulate_aovs(job, items, bake::host_view(results_), bake::host_view(hits_), film());
      }
      if (batch.adds_centre_rays(frame_.film)) {
        trace_centre_rays(job, {batch.first_pixel, batch.pixel_count}, film());
      }
      return tally;
    });
  }

  void read_film(uint32_t plane, uint32_t first,
                 std::span<kernel::FilmPixel> pixels) const override {
    std::copy_n(&film_[plane * frame_.pixel_count + first], pixels.size(), pixels.begin());
  }
  void write_film(uint32_t plane, uint32_t first,
                  std::span<const kernel::FilmPixel> pixels) override {
    std::ranges::copy(pixels, &film_[plane * frame_.pixel_count + first]);
  }
  void develop(const kernel::Output& output, PixelRun pixels, std::span<std::byte> bytes) override {
    in_arena([&] { cpu::develop(job_for(scene_, frame_), film(), output, pixels, bytes); });
  }

 private:
  kernel::Film film() {
    return {frame_.film, frame_.pixel_count, {film_.data(), bake::next_index(film_)}};
  }

  template <class Work>
  std::invoke_result_t<Work> in_arena(const Work& work) const {
    try {
      return arena_.execute(work);
    } catch (const kernel::BoundsFault& fault) {
      throw_bounds_fault(fault, frame_);
    }
  }

  // Here results are found by slot alone, so there is no way back from a pixel to its slot.
  kernel::Items active_items(const Job& job, const kernel::Batch& batch, kernel::Tally& tally) {
    if (!kernel::lists_active_pixels(job.frame, frame_.film, batch)) return {batch};
    const kernel::Film planes = film();
    active_.resize(batch.pixel_count);
    tally += tally_each(Range(0, batch.pixel_count), [&](uint32_t i, kernel::Tally& sum) {
      const uint32_t pixel = batch.first_pixel + i;
      const bool is_active = kernel::settle_unless_active(job, batch, pixel, planes, sum);
      active_[i] = is_active ? pixel : kernel::no_index;
    });
    std::erase(active_, kernel::no_index);
    return {{0, bake::next_index(active_), batch.first_sample, batch.sample_count},
            bake::host_view(active_)};
  }

  void trace(const Job& job, const kernel::Items& items, bool records_hits) {
    tbb::parallel_for(Range(0, items.count(), 64), [&](const Range& range) {
      for (uint32_t item = range.begin(); item < range.end(); ++item) {
        results_[item] = trace_sample(job, frame_.variant, items.pixel_of(item),
                                      items.sample_of(item), records_hits ? &hits_[item] : nullptr);
      }
    });
  }

  kernel::Tally accumulate(const kernel::Items& items) {
    const kernel::Film planes = film();
    const uint32_t first = items.batch.first_pixel;
    return tally_each(Range(first, first + items.batch.pixel_count),
                      [&](uint32_t slot, kernel::Tally& sum) {
                        sum += items.accumulate(slot, bake::host_view(results_), planes);
                      });
  }

  uint32_t threads_;
  mutable tbb::task_arena arena_;
  HostScene scene_;
  FrameRequest frame_{};
  std::vector<kernel::FilmPixel> film_;
  std::vector<uint32_t> active_;
  std::vector<kernel::CameraHit> hits_;
  std::vector<kernel::SampleResult> results_;
};

}  // namespace

uint32_t available_threads() { return tbb::this_task_arena::max_concurrency(); }

std::unique_ptr<Device> open_device(uint32_t threads) {
  return std::make_unique<CpuDevice>(threads);
}

}  // namespace lambent::cpu
