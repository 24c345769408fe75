// How much noise is left in a picture, as samples are added.
#pragma once

#include <vector>

#include "lambent/device/snapshot.hpp"

namespace lambent {

struct NoiseLevel {
  uint32_t samples_per_pixel;
  double relative_error;  ///< The root of the relative MSE that `diff` would find.
};

/// Estimates it from how far a few thousand pixels have moved since there were fewer samples.
class Convergence {
 public:
  /// Takes snapshots of one picture, with ever more samples. It reads only some of them.
  void observe(const Snapshot& snapshot, uint32_t samples_per_pixel);
  const std::vector<NoiseLevel>& levels() const { return levels_; }

 private:
  std::vector<Vec4> earlier_;
  uint32_t earlier_samples_ = 0;
  std::vector<NoiseLevel> levels_;
};

}  // namespace lambent
