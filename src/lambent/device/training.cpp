#include "lambent/device/training.hpp"

#include "lambent/kernel/guiding/training_data.hpp"

namespace lambent {

TrainingPlan TrainingPlan::for_picture(Size size) {
  // Fewer than a million photons make a poor field, but would outweigh a thumbnail's own rays.
  const auto least = clamp<uint64_t>(256 * size.area(), 1 << 14, 1 << 20);
  const auto wanted = clamp<uint64_t>(6 * size.area(), least, 1 << 24);
  return {static_cast<uint32_t>(wanted >> 14 << 14)};
}

uint64_t TrainingPlan::bytes() const {
  constexpr uint64_t per_cell = 2 * sizeof(kernel::GuidingNode) + sizeof(kernel::GuidingCell) +
                                sizeof(kernel::DirectionMap) + sizeof(kernel::LightShares) +
                                sizeof(kernel::CellExtent) + sizeof(kernel::CellSums);
  const uint64_t for_survey = uint64_t{surveying_photons()} *
                              kernel::SurfaceSample::most_per_photon *
                              sizeof(kernel::SurfaceSample);
  // The survey's samples are gone before the cells come.
  return max(cells() * per_cell, for_survey) + kernel::facing_count * per_cell +
         sizeof(kernel::ViewSetup);
}

}  // namespace lambent
