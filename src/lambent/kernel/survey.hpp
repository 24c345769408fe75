// What a survey finds out about each pixel. The layers of a picture are made from these.
#pragma once

#include <array>

#include "lambent/base/vector.hpp"

namespace lambent::kernel {

/// Each gives two planes of four numbers a pixel.
enum class Survey : uint8_t {
  centre,   ///< Position and depth; uv, object and material. Of one ray through the pixel's centre.
  surface,  ///< Albedo; normal. Means over the picture's own camera rays.
  guides,   ///< The same for a denoiser: of what is seen in mirrors and through glass.
  noise     ///< Variance; the number of samples.
};

using SurveyPixel = std::array<Vec4, 2>;

/// A mean takes the pixel's samples, but no more than this.
inline constexpr uint32_t most_surveyed_samples = 256;

}  // namespace lambent::kernel
