#include "lambent/image/aov.hpp"

#include <algorithm>

#include "lambent/image/map_pixels.hpp"
#include "lambent/kernel/sampling/hash.hpp"

namespace lambent {
namespace {

Rgb color_of_id(Rgb id) {
  if (id.x == 0) return {};
  const uint32_t bits = kernel::hash(static_cast<uint32_t>(id.x));
  const auto channel = [&](int shift) {
    return 0.25f + static_cast<float>(bits >> shift & 255) / 340;
  };
  return {channel(0), channel(8), channel(16)};
}

/// Maps the range of the pixels that are not zero onto `from` to `to`.
Image stretched(const Image& image, float from, float to) {
  Rgb low = Rgb::all(infinity);
  Rgb high = -low;
  for (const Rgb value : image.pixels()) {
    if (value == Rgb{}) continue;
    low = min(low, value);
    high = max(high, value);
  }
  const Rgb span = max(high - low, Rgb::all(1e-30f));
  return map_pixels(image, [&](Rgb value) {
    return value == Rgb{} ? value : Rgb::all(from) + (value - low) / span * (to - from);
  });
}

Image shown_values(const AovImage& layer) {
  const Image image = layer.as_image();
  switch (layer.aov) {
    case Aov::normal:
      return map_pixels(image, [](Rgb n) { return n == Rgb{} ? n : (n + Rgb::all(1)) / 2; });
    case Aov::depth:  // By its inverse, so that a far horizon does not take the whole range.
      return stretched(
          map_pixels(image, [](Rgb depth) { return Rgb::all(depth.x > 0 ? 1 / depth.x : 0); }),
          0.15f, 1);
    case Aov::uv:
      return map_pixels(image, [](Rgb uv) {
        return Rgb{uv.x - std::floor(uv.x), uv.y - std::floor(uv.y), 0};
      });
    case Aov::object_id:
    case Aov::material_id: return map_pixels(image, color_of_id);
    case Aov::variance:  // A standard error of 0.1 is white.
      return map_pixels(image, [](Rgb v) {
        return Rgb{std::sqrt(v.x), std::sqrt(v.y), std::sqrt(v.z)} * 10;
      });
    default: return stretched(image, 0.15f, 1);
  }
}

}  // namespace

Image AovImage::as_image() const {
  Image image(size);
  const size_t count = channel_count();
  for (size_t i = 0; i < image.pixels().size(); ++i) {
    const float* first = &values[i * count];
    image.pixels()[i] =
        count == 1 ? Rgb::all(first[0]) : Rgb{first[0], first[1], count == 2 ? 0 : first[2]};
  }
  return image;
}

Image false_color(const AovImage& layer) {
  if (layer.aov == Aov::albedo) return layer.as_image();
  // A display encodes as sRGB, and is to show the values themselves.
  return map_pixels(shown_values(layer), [](Rgb value) {
    value = min(max(value, Rgb{}), Rgb::all(1));
    return Rgb{srgb_to_linear(value.x), srgb_to_linear(value.y), srgb_to_linear(value.z)};
  });
}

}  // namespace lambent
