#pragma once

#include <tbb/parallel_for.h>

#include <type_traits>

#include "lambent/image/image.hpp"

namespace lambent {

/// The raster of `function(pixel)`, computed on several threads.
template <class Pixel, class Function>
auto map_pixels(const Raster<Pixel>& source, const Function& function) {
  Raster<std::invoke_result_t<Function, Pixel>> result(source.size());
  tbb::parallel_for(uint32_t{0}, source.height(), [&](uint32_t y) {
    for (uint32_t x = 0; x < source.width(); ++x) result.at(x, y) = function(source.at(x, y));
  });
  return result;
}

}  // namespace lambent
