// What code needs in order to be compiled by both nvcc and the host compiler.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define LAMBENT_PORTABLE __host__ __device__ __forceinline__
#define LAMBENT_UNROLL _Pragma("unroll")
#define LAMBENT_KEEP_LOOP _Pragma("unroll 1")
#else
#define LAMBENT_PORTABLE inline
#define LAMBENT_UNROLL
#define LAMBENT_KEEP_LOOP
#endif

namespace lambent {

using std::int32_t;
using std::int64_t;
using std::size_t;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

}  // namespace lambent
