#pragma once

#include <cstdint>
#include <string_view>

#include "lambent/base/error.hpp"

namespace lambent::ktx2 {

[[noreturn]] inline void refuse_as_damaged() {
  throw InputError("the KTX2 image is truncated or damaged");
}

/// Reads fields of up to 32 bits, from the lowest bit of each byte upwards. So it also reads
/// little-endian numbers.
class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : unread_(bytes) {}

  /// The next bits, and zeros past the end.
  uint32_t peek(uint32_t count) {
    for (; held_ < count && !unread_.empty(); held_ += 8, unread_.remove_prefix(1)) {
      bits_ |= uint64_t{static_cast<uint8_t>(unread_.front())} << held_;
    }
    return static_cast<uint32_t>(bits_ & ((uint64_t{1} << count) - 1));
  }

  uint32_t take(uint32_t count) {
    const uint32_t value = peek(count);
    if (held_ < count) refuse_as_damaged();
    bits_ >>= count;
    held_ -= count;
    return value;
  }

 private:
  std::string_view unread_;
  uint64_t bits_ = 0;
  uint32_t held_ = 0;
};

/// Throws InputError unless the part lies within the whole.
inline std::string_view part_of(std::string_view whole, uint64_t offset, uint64_t length) {
  if (offset > whole.size() || length > whole.size() - offset) refuse_as_damaged();
  return whole.substr(offset, length);
}

}  // namespace lambent::ktx2
