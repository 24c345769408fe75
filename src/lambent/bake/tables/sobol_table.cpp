#include <vector>

#include "lambent/bake/tables/tables.hpp"

namespace lambent::bake {
namespace {

using kernel::sobol_digits;
/// Column i of a generator matrix is `numbers[i]` / 2^(i + 1).
using DirectionNumbers = std::array<uint32_t, sobol_digits>;

/// Sobol's recurrence for a primitive polynomial, whose coefficients are the bits of `polynomial`.
DirectionNumbers extend(uint32_t polynomial, const std::vector<uint32_t>& first) {
  const size_t degree = first.size();
  DirectionNumbers numbers{};
  for (size_t i = 0; i < sobol_digits; ++i) {
    numbers[i] = i < degree ? first[i] : numbers[i - degree];
    for (size_t k = 1; i >= degree && k <= degree; ++k) {
      if (((polynomial >> (degree - k)) & 1) != 0) numbers[i] ^= numbers[i - k] << k;
    }
  }
  return numbers;
}

kernel::SobolTable make_sobol_table() {
  // The first numbers are Joe and Kuo's (2008).
  const std::array<DirectionNumbers, 4> dimensions{
      extend(0b10, {1}), extend(0b11, {1}), extend(0b111, {1, 3}), extend(0b1011, {1, 3, 1})};
  kernel::SobolTable table{};
  for (uint32_t bit = 0; bit < sobol_digits; ++bit) {
    const uint32_t column = sobol_digits - 1 - bit;
    uint64_t point = 0;
    for (uint32_t dimension = 0; dimension < 4; ++dimension) {
      const uint64_t reversed =
          kernel::reverse_bits(dimensions[dimension][column] << (31 - column));
      point |= reversed << (dimension * sobol_digits);
    }
    for (uint32_t byte = 0; byte < 256; ++byte) {
      if (((byte >> (bit % 8)) & 1) != 0) table.bytes[bit / 8][byte] ^= point;
    }
  }
  return table;
}

}  // namespace

const kernel::SobolTable& sobol_table() {
  static const kernel::SobolTable table = make_sobol_table();
  return table;
}

}  // namespace lambent::bake
