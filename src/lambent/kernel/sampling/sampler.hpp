// The random numbers of one sample of one pixel.
#pragma once

#include <concepts>

#include "lambent/base/vector.hpp"
#include "lambent/kernel/options.hpp"
#include "lambent/kernel/sampling/sobol.hpp"
#include "lambent/kernel/span.hpp"

namespace lambent::kernel {

/// Each pixel's Philox stream, as a device stores it. Reading changes nothing.
template <class T>
concept RandomStreams = requires(const T streams, uint32_t pixel, uint64_t index) {
  /// The stream's first word.
  { streams.key(pixel) } -> std::same_as<uint32_t>;
  /// The four words from offset 4 x index.
  { streams.block(pixel, index) } -> std::same_as<Block>;
};

/// All that a path carries in order to draw numbers.
struct SampleId {
  uint32_t pixel;  ///< An index among the pixels that this device renders.
  uint32_t index;
  uint32_t key;  ///< The first word of the pixel's stream.
};

/// Four numbers in [0, 1) that are stratified together.
struct Draw {
  Block words;

  LAMBENT_PORTABLE Vec2 point() const { return {to_unit_float(words[0]), to_unit_float(words[1])}; }
  LAMBENT_PORTABLE float choice() const { return to_unit_float(words[2]); }
  LAMBENT_PORTABLE float extra() const { return to_unit_float(words[3]); }
};

/// Sample dimensions. Each decision has a fixed draw number, so that it is stratified across a
/// pixel's samples.
namespace draw_for {
inline constexpr uint32_t camera = 0;
inline constexpr uint32_t time = (1U << 14) - 5;
inline constexpr uint32_t caustics = (1U << 14) - 4;
inline constexpr uint32_t ground = (1U << 14) - 3;
inline constexpr uint32_t ground_light = (1U << 14) - 2;
inline constexpr uint32_t wavelength = (1U << 14) - 1;
/// Numbered by rays, since one bounce can cross many media.
LAMBENT_PORTABLE uint32_t free_flight(uint32_t ray) { return (1U << 14) + ray; }
LAMBENT_PORTABLE uint32_t light(uint32_t bounce) { return 1 + 2 * bounce; }
LAMBENT_PORTABLE uint32_t scattering(uint32_t bounce) { return 2 + 2 * bounce; }
}  // namespace draw_for

template <RandomStreams Streams>
struct Sampler {
  SamplerKind kind;
  Streams streams;
  ConstSpan<SobolTable> sobol;

  LAMBENT_PORTABLE SampleId identify(uint32_t pixel, uint32_t index) const {
    return {pixel, index, streams.key(pixel)};
  }

  LAMBENT_PORTABLE Draw draw(SampleId sample, uint32_t number) const {
    if (kind == SamplerKind::random) {
      // Sample s starts at word s x 2^32.
      return {streams.block(sample.pixel, (uint64_t{sample.index} << 30) | number)};
    }
    const uint32_t run = sample.index >> sobol_digits << sobol_digits;
    return {scrambled_sobol(sobol[0], sample.index, hash(sample.key, run | number))};
  }
};

}  // namespace lambent::kernel
