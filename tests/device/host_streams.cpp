#include "device/host_streams.hpp"

#include "lambent/device/cpu/philox_streams.hpp"

namespace lambent::test {

kernel::Block host_block(uint64_t seed, uint64_t subsequence, uint64_t index) {
  return cpu::PhiloxStreams{seed, subsequence}.block(0, index);
}

}  // namespace lambent::test
