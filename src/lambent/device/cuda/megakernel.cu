#include "lambent/device/cuda/megakernel.cuh"

namespace lambent::cuda {
namespace {

struct Variant {
  decltype(&megakernel<kernel::feature::all>) entry;
  KernelNeeds needs;
  uint32_t (*shared_bytes_for)(uint32_t rows);
};

struct Instantiate {
  template <kernel::Features F>
  Variant operator()() const {
    return {megakernel<F>, needs_of<F>, SharedMemory<F>::bytes_for};
  }
};

Variant variant_at(size_t index) { return kernel::for_each_variant(Instantiate{}).at(index); }

}  // namespace

PoolLayout prepare_megakernel(size_t variant, uint32_t shared_bytes) {
  constexpr std::string_view loading = "loading the megakernel";
  const auto [entry, needs, shared_bytes_for] = variant_at(variant);
  // The driver would otherwise make room for a large stack within the first batch's time.
  cudaFuncAttributes attributes{};
  size_t stack_limit = 0;
  check(cudaFuncGetAttributes(&attributes, entry), loading);
  check(cudaDeviceGetLimit(&stack_limit, cudaLimitStackSize), loading);
  if (attributes.localSizeBytes > stack_limit) {
    check(cudaDeviceSetLimit(cudaLimitStackSize, attributes.localSizeBytes),
          "making room for the megakernel's stack");
  }
  const PoolLayout layout = PoolLayout::of(needs, shared_bytes);
  check(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             shared_bytes_for(layout.rows)),
        loading);
  return layout;
}

void launch_megakernel(size_t variant, uint32_t multiprocessors, const PoolLayout& layout,
                       const Job& job, const Items& items, DeviceSpan<kernel::SampleResult> results,
                       DeviceSpan<kernel::CameraHit> hits, DeviceSpan<BatchCounters> counters) {
  const Variant chosen = variant_at(variant);
  launch("starting the megakernel", chosen.entry,
         {multiprocessors * layout.blocks, layout.threads, chosen.shared_bytes_for(layout.rows)},
         job, items, {results, hits, counters}, layout.rows);
}

}  // namespace lambent::cuda
