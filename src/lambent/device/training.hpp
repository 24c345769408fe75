// Training the guiding field on a device. The field is a function of the scene and the number of
// photons alone, so each device trains its own, and all of one kind get the same bits.
#pragma once

#include "lambent/image/image.hpp"

namespace lambent {

struct TrainingPlan {
  uint32_t photons = 0;

  /// More pixels are worth more training.
  static TrainingPlan for_picture(Size size);

  uint32_t cells() const { return min(photons / 512, 8192U); }
  /// These only decide where the cells are. Few of them may reach the room that is seen.
  uint32_t surveying_photons() const { return min(photons / 4, 1U << 18); }
  /// The most that a device holds for it.
  uint64_t bytes() const;

  friend bool operator==(TrainingPlan, TrainingPlan) = default;
};

struct TrainingStep {
  TrainingPlan plan;
  bool starts_anew;
  uint32_t most_photons;  ///< Or as much other work. It changes no bit of the field.
};

}  // namespace lambent
