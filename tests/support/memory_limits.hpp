#pragma once

#include "lambent/render/renderer.hpp"

namespace lambent::test {

/// What a scene and a row of its picture take on a device, from which a test works out its limits.
struct MemoryNeeds {
  MemoryNeeds(std::unique_ptr<Device> device, const Scene& scene) {
    const Device& watched = *device;
    Renderer renderer(std::move(device));
    renderer.set_scene(scene);
    const DeviceMemory memory = with_planes(watched.memory(), renderer.baked_scene().frame().film);
    scene_bytes = memory.scene;
    row_bytes = uint64_t{memory.bytes_per_pixel} * renderer.statistics().size.width;
  }

  /// Has room for the smallest batches and no more rows than these.
  uint64_t limit_for(uint32_t rows) const {
    return scene_bytes + rows * row_bytes + 1024 * sizeof(kernel::SampleResult);
  }

  uint64_t scene_bytes;
  uint64_t row_bytes;
};

}  // namespace lambent::test
