// Cutting a render into batches.
#pragma once

#include <optional>

#include "lambent/device/training.hpp"
#include "lambent/kernel/film/film.hpp"
#include "lambent/kernel/integrator/job.hpp"

namespace lambent {

/// When a render is done: at whichever comes first.
struct Goal {
  uint32_t samples_per_pixel;
  std::optional<double> seconds;
  bool is_adaptive = false;
};

/// A pass gives every pixel the same run of samples, in one batch or several. A goal is met only
/// between passes, so its picture is that of a whole number of samples. How the work is cut never
/// shows in the picture. Batches start small and follow the measured speed, so that a scene with
/// very long paths does not trip a display's watchdog.
class Schedule {
 public:
  static constexpr double usual_batch_seconds = 0.2;

  Schedule() = default;
  /// No batch crosses a multiple of `band_pixels`. Each of a multi-device's `workers` has that
  /// capacity.
  Schedule(uint32_t pixel_count, uint32_t batch_capacity,
           double batch_seconds = usual_batch_seconds, uint32_t band_pixels = UINT32_MAX,
           uint32_t workers = 1)
      : batch_seconds_(batch_seconds),
        pixel_count_(pixel_count),
        band_pixels_(min(band_pixels, pixel_count)),
        device_capacity_(batch_capacity),
        capacity_(uint64_t{batch_capacity} * workers),
        budget_(max<uint64_t>(capacity_ / 16, 1)) {}

  /// The room that a device, or each worker of a multi-device, needs from here towards this goal.
  uint32_t largest_batch(const Goal& goal) const;
  /// The batch to render next, if any. `seconds` is the time that all before it took.
  std::optional<kernel::Batch> next(const Goal& goal, double seconds) const;
  /// `seconds` is the time that this batch took. It sizes the next.
  void finish(const kernel::Batch& batch, double seconds);

  /// For more views of the same scene, whose batches need not start small again.
  void take_pace_of(const Schedule& earlier) {
    budget_ = clamp(earlier.budget_, budget_, capacity_);
  }

  kernel::Position position() const { return position_; }
  void go_to(kernel::Position position) { position_ = position; }
  /// In finished passes.
  uint32_t samples_per_pixel() const { return position_.samples; }
  /// Over all pixels, with those of an unfinished pass.
  uint64_t total_samples() const {
    return uint64_t{position_.samples} * pixel_count_ +
           uint64_t{position_.pass_samples} * position_.next_pixel;
  }

 private:
  uint32_t longest_pass(uint64_t items, uint32_t samples_so_far) const;
  uint32_t next_pass(const Goal& goal, double seconds) const;

  double batch_seconds_ = 0;
  uint32_t pixel_count_ = 0;
  uint32_t band_pixels_ = 0;
  uint32_t device_capacity_ = 0;
  uint64_t capacity_ = 0;
  uint64_t budget_ = 0;  ///< The most items in the next batch.
  kernel::Position position_;
};

/// Cuts training into steps that take about as long as a batch.
class TrainingSchedule {
 public:
  bool has_finished(TrainingPlan plan) const { return plan == plan_ && is_finished_; }
  /// Another plan than the last starts anew.
  TrainingStep next(TrainingPlan plan, uint32_t batch_capacity) const;
  /// `length` is the step's time over that of a batch.
  void finish(const TrainingStep& step, bool is_last, double length);

 private:
  TrainingPlan plan_;
  bool is_finished_ = false;
  uint32_t photons_per_step_ = 0;
};

}  // namespace lambent
