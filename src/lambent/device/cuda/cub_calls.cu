#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "lambent/device/cuda/check.hpp"
#include "lambent/device/cuda/cub_calls.hpp"

namespace lambent::cuda {

size_t exclusive_sum(void* scratch, size_t scratch_bytes, kernel::Span<uint64_t> values) {
  check(cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, values.data, values.size,
                                      cudaStreamPerThread),
        "starting a scan");
  return scratch_bytes;
}

size_t sort_by_key(void* scratch, size_t scratch_bytes, kernel::Span<uint64_t> keys,
                   kernel::Span<uint32_t> values, kernel::Span<uint64_t> sorted_keys,
                   kernel::Span<uint32_t> sorted_values) {
  check(cub::DeviceRadixSort::SortPairs(scratch, scratch_bytes, keys.data, sorted_keys.data,
                                        values.data, sorted_values.data, keys.size, 0, 64,
                                        cudaStreamPerThread),
        "starting a sort");
  return scratch_bytes;
}

}  // namespace lambent::cuda
