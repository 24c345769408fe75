// Size arithmetic that throws where it would overflow.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "lambent/base/error.hpp"
#include "lambent/base/portable.hpp"

namespace lambent {

[[noreturn]] inline void throw_too_large(std::string_view what) {
  throw InputError(std::string(what) + " is too large");
}

inline uint64_t checked_add(uint64_t a, uint64_t b, std::string_view what) {
  uint64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) throw_too_large(what);
  return sum;
}

inline uint64_t checked_multiply(uint64_t a, uint64_t b, std::string_view what) {
  uint64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) throw_too_large(what);
  return product;
}

template <class To, class From>
To checked_cast(From value, std::string_view what) {
  if (!std::in_range<To>(value)) throw_too_large(what);
  return static_cast<To>(value);
}

}  // namespace lambent
