#include "lambent/render/live/convergence.hpp"

#include <numeric>

namespace lambent {

void Convergence::observe(const Snapshot& snapshot, uint32_t samples_per_pixel) {
  if (samples_per_pixel < 1.4 * earlier_samples_) return;

  // A stride that shares no factor with the width visits all columns.
  constexpr uint64_t most_pixels = 1 << 13;
  auto stride = static_cast<uint32_t>((snapshot.size().area() - 1) / most_pixels + 1);
  while (std::gcd(stride, snapshot.size().width) != 1) ++stride;
  std::vector<Vec4> pixels((snapshot.size().area() - 1) / stride + 1);
  snapshot.read(0, stride, pixels);

  if (!earlier_.empty()) {
    double sum = 0;
    for (size_t i = 0; i < pixels.size(); ++i) {
      const Vec3d now = to_double(pixels[i].xyz());
      const Vec3d change = now - to_double(earlier_[i].xyz());
      sum += average(change * change / (now * now + Vec3d::all(0.01)));
    }
    // Means of the first m and of n samples differ by a variance of 1/m - 1/n, and 1/n is left.
    const double left = 1.0 * earlier_samples_ / (samples_per_pixel - earlier_samples_);
    levels_.push_back(
        {samples_per_pixel, std::sqrt(sum / static_cast<double>(pixels.size()) * left)});
  }
  earlier_ = std::move(pixels);
  earlier_samples_ = samples_per_pixel;
}

}  // namespace lambent
