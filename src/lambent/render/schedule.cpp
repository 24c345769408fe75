#include "lambent/render/schedule.hpp"

namespace lambent {
namespace {

/// One thread adds up a pixel's samples, so a tiny frame must not have too many in a batch.
constexpr uint32_t most_samples_in_a_pass = 1 << 14;

/// The size of each part when `total` is cut evenly into as few as are no larger than `limit`.
uint32_t even_part(uint32_t total, uint32_t limit) {
  const uint32_t parts = (total - 1) / limit + 1;
  return (total - 1) / parts + 1;
}

}  // namespace

uint32_t Schedule::longest_pass(uint32_t items) const {
  return clamp(items / pixel_count_, 1U, most_samples_in_a_pass);
}

uint32_t Schedule::largest_batch(const Goal& goal) const {
  return min(pixel_count_, capacity_) * min(longest_pass(capacity_), goal.samples_per_pixel);
}

std::optional<kernel::Batch> Schedule::next(const Goal& goal, double seconds) const {
  if (samples_ >= goal.samples_per_pixel) return std::nullopt;
  uint32_t samples =
      next_pixel_ > 0 ? 1 : even_part(goal.samples_per_pixel - samples_, longest_pass(budget_));
  if (goal.seconds && next_pixel_ == 0) {
    // Passes grow no faster than what is known about their speed.
    const double affordable = std::round((*goal.seconds - seconds) / seconds * samples_);
    if (samples_ > 0 && affordable < 1) return std::nullopt;
    samples =
        samples_ == 0
            ? 1
            : min(samples, static_cast<uint32_t>(min(affordable, 4.0 * min(samples_, samples))));
  }
  return kernel::Batch{next_pixel_, even_part(pixel_count_ - next_pixel_, budget_), samples_,
                       samples};
}

void Schedule::finish(const kernel::Batch& batch, double seconds) {
  const double affordable = batch.item_count() * batch_seconds_ / max(seconds, 1e-9);
  budget_ = static_cast<uint32_t>(clamp(affordable, max(capacity_ / 256.0, 1.0), 1.0 * capacity_));
  next_pixel_ += batch.pixel_count;
  if (next_pixel_ == pixel_count_) {
    next_pixel_ = 0;
    samples_ += batch.sample_count;
  }
}

}  // namespace lambent
