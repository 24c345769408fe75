// What code needs in order to be compiled by both nvcc and the host compiler.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define LAMBENT_PORTABLE __host__ __device__ __forceinline__
// A call would take the uniform registers from the megakernel's loop.
#define LAMBENT_COLD LAMBENT_PORTABLE
#define LAMBENT_UNROLL _Pragma("unroll")
#define LAMBENT_KEEP_LOOP _Pragma("unroll 1")
#else
#define LAMBENT_PORTABLE inline
/// For what few rays need: kept out of the loop that calls it.
#define LAMBENT_COLD [[gnu::noinline]] inline
#define LAMBENT_UNROLL
#define LAMBENT_KEEP_LOOP
#endif

/// A condition that few rays meet. What it guards is laid out away from the loop around it.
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
