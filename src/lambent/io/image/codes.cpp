#include "lambent/io/image/codes.hpp"

#include <algorithm>

namespace lambent {
namespace {

constexpr uint32_t last_code = 65535;

void fit(Codes& codes, const AovImage& layer, const CodeRange& range) {
  if (layer.aov == Aov::normal) {
    codes.offset = -1;
    codes.scale = 2.0 / last_code;
    return;
  }
  const auto [least, most] = std::ranges::minmax(layer.values);
  const double low = min(range.lowest.value_or(least), 0.0);
  codes.scale = scale_reaching(max(range.highest.value_or(most), 0.0) - low);
  if (layer.aov == Aov::samples) codes.scale = max(codes.scale, 1.0);
  // So that the background's 0 has a code.
  codes.offset = std::round(low / codes.scale) * codes.scale;
}

}  // namespace

double scale_reaching(double highest) {
  return highest > 0 ? std::exp2(std::ceil(std::log2(highest / (last_code - 1)))) : 1;
}

Codes codes_of(const AovImage& layer, const CodeRange& range) {
  const size_t given = layer.channel_count();
  const bool splits_ids =
      is_id(layer.aov) && range.highest.value_or(std::ranges::max(layer.values)) > last_code;
  Codes codes{layer.size, given == 1 && !splits_ids ? 1U : 3U};
  if (!is_id(layer.aov)) fit(codes, layer, range);

  codes.bytes.resize(2 * codes.channels * layer.size.area());
  const auto put = [&](size_t index, uint32_t code) {
    codes.bytes[2 * index] = static_cast<char>(code >> 8);
    codes.bytes[2 * index + 1] = static_cast<char>(code);
  };
  for (size_t i = 0; i < layer.values.size(); ++i) {
    const size_t index = i / given * codes.channels + i % given;
    const double code = std::round((layer.values[i] - codes.offset) / codes.scale);
    if (splits_ids) {
      put(index, static_cast<uint32_t>(code) & last_code);
      put(index + 1, static_cast<uint32_t>(code) >> 16);
    } else {
      put(index, static_cast<uint32_t>(clamp(code, 0.0, 1.0 * last_code)));
    }
  }
  return codes;
}

}  // namespace lambent
