// Following samples on the CPU, to debug one or to check what another device made of them.
#pragma once

#include "lambent/render/renderer.hpp"

namespace lambent {

/// Traces one sample of one pixel as a render would, and passes `say` a line for each ray. Throws
/// InputError if the picture has no such pixel.
void replay(const Scene& scene, uint32_t x, uint32_t y, uint32_t sample,
            const std::function<void(const std::string&)>& say);

struct Agreement {
  uint32_t pixels = 0;
  uint32_t outliers = 0;      ///< Pixels that are further apart than their noise explains.
  double mean_error = 0;      ///< The picture's mean over the CPU's, less 1.
  double mean_tolerance = 0;  ///< What noise and rounding explain of that.

  bool holds() const { return outliers <= pixels / 20 && std::abs(mean_error) <= mean_tolerance; }
};

/// Renders a few hundred pixels of the renderer's finished picture again, on the CPU.
Agreement compare_with_cpu(const Renderer& renderer, const Image& picture);

}  // namespace lambent
