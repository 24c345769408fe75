// The megakernel: persistent threads that trace, shade and start paths in one loop.
#include "lambent/device/cuda/kernels.hpp"
#include "lambent/device/cuda/launch.cuh"
#include "lambent/kernel/integrator.hpp"

#ifndef T_BLOCKS
#define T_BLOCKS 6
#endif
#ifndef T_BUSY
#define T_BUSY 20
#endif

namespace lambent::cuda {
namespace {

using namespace kernel;

constexpr uint32_t block_size = 128;

/// Hands a batch's items to lanes. A warp takes them from the shared counter many at a time.
class ItemQueue {
 public:
  __device__ ItemQueue(uint32_t& counter, uint32_t count) : counter_(counter), count_(count) {}

  /// All lanes must call it. One that wants an item may get none while others remain.
  __device__ uint32_t take(bool wanted) {
    const uint32_t takers = lanes_where(wanted);
    if (takers == 0 || exhausted()) return no_index;
    if (next_ % chunk == 0) {
      if (lane_index() == 0) next_ = atomicAdd(&counter_, chunk);
      next_ = __shfl_sync(all_lanes, next_, 0);
    }
    const uint32_t end = (next_ / chunk + 1) * chunk;
    const uint32_t item = next_ + rank_among(takers);
    next_ = lambent::min(next_ + __popc(takers), end);
    return wanted && item < lambent::min(end, count_) ? item : no_index;
  }

  __device__ bool exhausted() const { return next_ >= count_; }

 private:
  static constexpr uint32_t chunk = 128;

  uint32_t& counter_;
  uint32_t count_;
  uint32_t next_ = 0;
};

template <Features F>
__global__ void __launch_bounds__(block_size, T_BLOCKS)
    megakernel(const __grid_constant__ Job job, Batch batch, Span<SampleResult> results,
               Span<BatchCounters> counters) {
  const Integrator<F, CurandStreams> integrator(job);
  ItemQueue items(counters[0].next_item, batch.item_count());
#ifdef T_LOCAL
  Path path;
#else
  struct Padded {
    Path path;
    uint32_t pad;
  };
  __shared__ Padded paths[block_size];
  Path& path = paths[threadIdx.x].path;
#endif
  Traversal<F> traversal;
  TraversalStack<F> stack;
  bool has_path = false;

  for (;;) {
    const bool idle = traversal.finished();
    if (idle && has_path) {
      integrator.shade(path, traversal.hit());
      if (path.finished()) {
        results[batch.item_of(path.sample.pixel, path.sample.index)] = path.result();
        has_path = false;
      }
    }
    const uint32_t item = items.take(!has_path);
    if (item != no_index) {
      integrator.start(path, batch.pixel_of(item), batch.sample_of(item));
      has_path = true;
    }
    if (idle && has_path) integrator.begin_ray(path, traversal, stack);

    const uint32_t live = __popc(lanes_where(has_path));
    if (live == 0 && items.exhausted()) return;
    const uint32_t enough = live * T_BUSY / warp_size;
    do {
      if (!traversal.finished()) integrator.advance(path, traversal, stack);
    } while (__popc(lanes_where(!traversal.finished())) > enough);
  }
}

using Kernel = void (*)(Job, Batch, Span<SampleResult>, Span<BatchCounters>);

struct KernelFor {
  template <Features F>
  Kernel operator()() const {
    return megakernel<F>;
  }
};

Kernel kernel_for(size_t variant) { return for_each_variant(KernelFor{}).at(variant); }

}  // namespace

uint32_t prepare_megakernel(size_t variant) {
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel_for(variant), block_size, 0),
        "loading the megakernel");
  return blocks;
}

void launch_megakernel(size_t variant, uint32_t blocks, const Job& job, const Batch& batch,
                       Span<SampleResult> results, Span<BatchCounters> counters) {
  launch("starting the megakernel", kernel_for(variant), {blocks, block_size}, job, batch, results,
         counters);
}

}  // namespace lambent::cuda
