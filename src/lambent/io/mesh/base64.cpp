#include "lambent/io/mesh/base64.hpp"

#include <array>
#include <cstdint>

#include "lambent/base/error.hpp"

namespace lambent {
namespace {

constexpr uint8_t not_base64 = 0xff;

constexpr std::array<uint8_t, 256> base64_values = [] {
  constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<uint8_t, 256> values{};
  values.fill(not_base64);
  uint8_t value = 0;
  for (const unsigned char digit : alphabet) values[digit] = value++;
  return values;
}();

}  // namespace

std::string decode_base64(std::string_view text) {
  while (text.ends_with('=')) text.remove_suffix(1);
  std::string bytes;
  bytes.reserve(text.size() * 3 / 4);
  uint32_t bits = 0;
  int bit_count = 0;
  for (const char digit : text) {
    const uint8_t value = base64_values[static_cast<unsigned char>(digit)];
    if (value == not_base64) throw InputError("the embedded data is not valid base64");
    bits = bits << 6 | value;
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      bytes += static_cast<char>(bits >> bit_count);
    }
  }
  return bytes;
}

}  // namespace lambent
