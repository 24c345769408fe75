#include "lambent/render/schedule.hpp"

namespace lambent {
namespace {

/// The size of each part when `total` is cut evenly into as few as are no larger than `limit`.
uint32_t even_part(uint32_t total, uint64_t limit) {
  const auto parts = static_cast<uint32_t>((total - 1) / limit + 1);
  return (total - 1) / parts + 1;
}

}  // namespace

// A frame in bands goes to the device and back in each pass, so its passes are long.
uint32_t Schedule::longest_pass(uint64_t items, uint32_t samples_so_far) const {
  if (band_pixels_ < pixel_count_) return min(clamp(samples_so_far, 16U, 256U), device_capacity_);
  return static_cast<uint32_t>(
      clamp<uint64_t>(items / pixel_count_, 1, kernel::most_samples_in_a_pass));
}

uint32_t Schedule::largest_batch(const Goal& goal) const {
  const uint64_t samples =
      max(min(longest_pass(capacity_, UINT32_MAX), goal.samples_per_pixel), position_.pass_samples);
  return static_cast<uint32_t>(min<uint64_t>(band_pixels_ * samples, device_capacity_));
}

uint32_t Schedule::next_pass(const Goal& goal, double seconds) const {
  const uint32_t done = position_.samples;
  if (done >= goal.samples_per_pixel) return 0;
  uint32_t samples = even_part(goal.samples_per_pixel - done, longest_pass(budget_, done));
  if (goal.is_adaptive) {
    // Samples after a pixel has converged are wasted, so passes are short and end at convergence
    // tests.
    constexpr uint32_t step = kernel::FilmSetup::convergence_step;
    samples = min(samples, max(done / 8 / step, 1U) * step - done % step);
  }
  if (!goal.seconds) return samples;
  if (done == 0) return 1;
  // Passes grow no faster than what is known about their speed.
  const double affordable = std::round((*goal.seconds - seconds) / seconds * done);
  return affordable < 1
             ? 0
             : min(samples, static_cast<uint32_t>(min(affordable, 4.0 * min(done, samples))));
}

std::optional<kernel::Batch> Schedule::next(const Goal& goal, double seconds) const {
  const uint32_t first = position_.next_pixel;
  const uint32_t samples = first > 0 ? position_.pass_samples : next_pass(goal, seconds);
  if (samples == 0) return std::nullopt;
  const uint32_t left_in_band = min(band_pixels_ - first % band_pixels_, pixel_count_ - first);
  return kernel::Batch{first, even_part(left_in_band, max<uint64_t>(budget_ / samples, 1)),
                       position_.samples, samples};
}

void Schedule::finish(const kernel::Batch& batch, double seconds) {
  const double items = 1.0 * batch.pixel_count * batch.sample_count;
  const double affordable = items * batch_seconds_ / max(seconds, 1e-9);
  const auto most = static_cast<double>(capacity_);
  budget_ = static_cast<uint64_t>(clamp(affordable, max(most / 256, 1.0), most));
  const uint32_t end = batch.first_pixel + batch.pixel_count;
  position_ = end == pixel_count_ ? kernel::Position{position_.samples + batch.sample_count}
                                  : kernel::Position{position_.samples, batch.sample_count, end};
}

TrainingStep TrainingSchedule::next(TrainingPlan plan, uint32_t batch_capacity) const {
  if (plan == plan_) return {plan, false, photons_per_step_};
  return {plan, true, max(batch_capacity / 64, 1U)};
}

void TrainingSchedule::finish(const TrainingStep& step, bool is_last, double length) {
  plan_ = step.plan;
  is_finished_ = is_last;
  const double photons = step.most_photons / clamp(length, 0.25, 2.0);
  photons_per_step_ = static_cast<uint32_t>(clamp<double>(photons, 1024, step.plan.photons));
}

}  // namespace lambent
