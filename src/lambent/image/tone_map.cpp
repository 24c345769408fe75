#include "lambent/image/tone_map.hpp"

#include "lambent/image/agx.hpp"
#include "lambent/image/map_pixels.hpp"
#include "lambent/image/srgb.hpp"

namespace lambent {
namespace {

// Far past where every curve is white, and far enough from overflow for their arithmetic.
constexpr float brightest = 1e20f;

// The Khronos PBR Neutral tone mapper, from linear light to linear light in [0, 1].
Rgb pbr_neutral(Rgb color) {
  constexpr float fresnel = 0.04f;
  constexpr float knee = 0.8f - fresnel;
  constexpr float desaturation = 0.15f;

  const float darkest = min(min_component(color), 2 * fresnel);
  const Rgb shifted = color - Rgb::all(darkest - square(darkest) / (4 * fresnel));
  const float peak = max_component(shifted);
  if (peak <= knee) return shifted;
  const float new_peak = 1 - square(1 - knee) / (peak + 1 - 2 * knee);
  const float saturation = 1 / (desaturation * (peak - new_peak) + 1);
  return mix(Rgb::all(new_peak), shifted * (new_peak / peak), saturation);
}

template <class Curve>
Bitmap expose(const Image& image, float stops, const Curve& curve) {
  const float gain = std::exp2(stops);
  return map_pixels(image, [&](Rgb color) {
    // In this order NaN becomes black and infinity white.
    return curve(min(max(color * gain, Rgb{}), Rgb::all(brightest)));
  });
}

}  // namespace

Bitmap to_display(const Image& image, Display display) {
  static const Agx agx;
  static const SrgbEncoder encode;
  switch (display.tone_map) {
    case ToneMap::automatic:
    case ToneMap::agx: return expose(image, display.exposure, agx);
    case ToneMap::neutral:
      return expose(image, display.exposure, [](Rgb color) { return encode(pbr_neutral(color)); });
    case ToneMap::srgb: break;
  }
  return expose(image, display.exposure, encode);
}

Bitmap to_display(Image image, const Alpha& alpha, Display display) {
  const std::span<const float> coverage = alpha.pixels();
  for (size_t i = 0; i < coverage.size(); ++i) {
    if (coverage[i] > 0) image.pixels()[i] *= 1 / coverage[i];
  }
  Bitmap bitmap = to_display(image, display);
  for (size_t i = 0; i < coverage.size(); ++i) {
    bitmap.pixels()[i].a = static_cast<uint8_t>(std::lround(coverage[i] * 255));
  }
  return bitmap;
}

}  // namespace lambent
