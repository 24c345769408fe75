// What code needs in order to be compiled by both nvcc and the host compiler.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define LAMBENT_PORTABLE __host__ __device__ __forceinline__
// Inlined on the GPU, where a call would cost the megakernel's loop its uniform registers.
#define LAMBENT_COLD LAMBENT_PORTABLE
#define LAMBENT_APART __host__ __device__ __noinline__
#define LAMBENT_UNROLL _Pragma("unroll")
#define LAMBENT_KEEP_LOOP _Pragma("unroll 1")
#else
#define LAMBENT_PORTABLE inline
/// For code that few rays run: keeps it out of the loop that calls it.
#define LAMBENT_COLD [[gnu::noinline]] inline
/// For long code that is called from many places, in a kernel other than the megakernel.
#define LAMBENT_APART [[gnu::noinline]]
#define LAMBENT_UNROLL
#define LAMBENT_KEEP_LOOP
#endif

/// Marks a condition as unlikely, so that the code it guards is moved out of the hot loop.
#define LAMBENT_SELDOM(condition) (__builtin_expect(static_cast<long>(condition), 0) != 0)

namespace lambent {

using std::int32_t;
using std::int64_t;
using std::size_t;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

}  // namespace lambent
