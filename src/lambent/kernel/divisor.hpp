#pragma once

#include "lambent/base/portable.hpp"

namespace lambent::kernel {

/// A number that every sample is divided by. A GPU takes twenty instructions to divide, and four to
/// multiply by a reciprocal.
class Divisor {
 public:
  Divisor() = default;
  /// It converts both ways, and so serves as the plain number too.
  constexpr Divisor(uint32_t value)
      : reciprocal_(value == 0 ? 0 : ~uint64_t{0} / value), value_(value) {}
  LAMBENT_PORTABLE constexpr operator uint32_t() const { return value_; }

  /// Exact for any dividend below 2^32 - 1: the reciprocal is a little too small, and the added 1
  /// makes up for that.
  LAMBENT_PORTABLE uint32_t quotient_of(uint32_t dividend) const {
    const uint64_t factor = dividend + 1;
    const uint64_t low = (reciprocal_ & 0xffffffff) * factor;
    return static_cast<uint32_t>(((reciprocal_ >> 32) * factor + (low >> 32)) >> 32);
  }
  LAMBENT_PORTABLE uint32_t remainder_of(uint32_t dividend) const {
    return dividend - quotient_of(dividend) * value_;
  }

 private:
  uint64_t reciprocal_ = 0;
  uint32_t value_ = 0;
};

}  // namespace lambent::kernel
