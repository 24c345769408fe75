// The GPU back end, as the rest of the library sees it. It needs no CUDA header.
#pragma once

#include <vector>

#include "lambent/device/device.hpp"

namespace lambent::cuda {

struct GpuInfo {
  std::string name;
  int compute_capability;  ///< 90 for 9.0.
  int multiprocessors;
  uint64_t memory_bytes;
  std::string problem;  ///< Why Lambent cannot use it; empty if it can.
};

struct GpuList {
  std::vector<GpuInfo> gpus;  ///< In CUDA's order.
  std::string problem;        ///< Why there are none.
};

/// Never throws for want of a driver or a GPU.
GpuList list_gpus();

/// For other libraries: the handle that stands for the stream of whichever thread uses it.
void* stream_of_each_thread();

// Each throws SystemError if it fails.

std::unique_ptr<Device> open_device(int index);
/// See `bake::PlocBuilder`.
std::optional<bake::IndexedBvh8> build_bvh(int gpu, const bake::PrimitiveList& primitives);
/// Its units are left undefined.
std::unique_ptr<Snapshot> make_snapshot(Size size, size_t unit_count, int gpu);
/// Copies from memory that another library holds on that GPU, after the work in the default stream.
void download(int gpu, const void* from, std::span<std::byte> to);

}  // namespace lambent::cuda
