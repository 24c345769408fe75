#include "lambent/io/image/samples.hpp"

#include <half.h>

#include <cstring>

namespace lambent {
namespace {

template <class T>
float sample_as(const char* bytes) {
  T value;
  std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
  return static_cast<float>(value);
}

float read_sample(const char* bytes, SampleType type) {
  switch (type) {
    case SampleType::uint8: return sample_as<uint8_t>(bytes) / 255;
    case SampleType::uint16: return sample_as<uint16_t>(bytes) / 65535;
    case SampleType::half: return sample_as<Imath::half>(bytes);
    default: return sample_as<float>(bytes);
  }
}

}  // namespace

TextureImage image_from_samples(const void* samples, const SampleLayout& layout) {
  std::array<size_t, 4> sources{};
  for (size_t i = 0; i < 4; ++i) sources[i] = std::string_view("rgba01").find(layout.swizzle[i]);

  return TextureImage::generate(layout.size, depth_of(layout.type), [&](uint32_t x, uint32_t y) {
    if (layout.starts_at_right) x = layout.size.width - 1 - x;
    if (layout.starts_at_bottom) y = layout.size.height - 1 - y;
    const char* pixel = static_cast<const char*>(samples) +
                        (size_t{y} * layout.size.width + x) * layout.pixel_bytes();
    std::array<float, 6> values{0, 0, 0, 1, 0, 1};
    for (size_t i = 0; i < min(layout.channels, 4U); ++i) {
      values[i] = read_sample(pixel + i * size_of(layout.type), layout.type);
    }
    const float alpha = values[sources[3]];
    const float scale = layout.is_premultiplied && alpha > 0 ? 1 / alpha : 1;
    return Vec4{values[sources[0]] * scale, values[sources[1]] * scale, values[sources[2]] * scale,
                alpha};
  });
}

}  // namespace lambent
