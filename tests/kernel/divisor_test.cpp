#include "lambent/kernel/divisor.hpp"

#include <gtest/gtest.h>

namespace lambent::kernel {
namespace {

TEST(Divisor, AgreesWithDivisionOnBothSidesOfEachMultiple) {
  constexpr uint32_t largest = UINT32_MAX - 1;
  for (const uint32_t value : {1U, 2U, 3U, 7U, 64U, 1000U, 1920U, 16383U, 65535U, 65536U}) {
    const Divisor divisor = value;
    for (uint64_t multiple = value; multiple <= largest;
         multiple += value * (1 + multiple / value / 64)) {
      for (const auto dividend :
           {static_cast<uint32_t>(multiple - 1), static_cast<uint32_t>(multiple), largest}) {
        ASSERT_EQ(divisor.quotient_of(dividend), dividend / value) << dividend << " / " << value;
        ASSERT_EQ(divisor.remainder_of(dividend), dividend % value);
      }
    }
  }
}

}  // namespace
}  // namespace lambent::kernel
