// The frames that a device is asked to render.
#pragma once

#include <vector>

#include "lambent/image/image.hpp"
#include "lambent/kernel/integrator/job.hpp"

namespace lambent {

/// All of a FrameRequest that is plain bytes.
struct FrameParameters {
  kernel::FrameSetup setup;
  uint32_t pixel_count = 0;
  /// The device keeps room for this many more, so that frames of nearly one size allocate nothing.
  uint32_t spare_pixels = 0;
  kernel::SamplerKind sampler{};
  size_t variant = 0;  ///< An index into `kernel::variants`.
  kernel::FilmSetup film{};
  bool has_fog = false;

  Size size() const { return {setup.width, pixel_count / setup.width}; }
};

/// A frame, or a band of its rows. The views are those of the whole frame.
struct FrameRequest : FrameParameters {
  std::vector<kernel::ViewSetup> views;
};

/// Pixels that follow each other along the rows of a frame.
struct PixelRun {
  uint32_t first;
  uint32_t count;

  uint32_t end() const { return first + count; }
};

}  // namespace lambent
