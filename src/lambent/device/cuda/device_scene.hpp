#pragma once

#include <deque>
#include <map>

#include "lambent/bake/lights.hpp"
#include "lambent/bake/materials.hpp"
#include "lambent/device/cuda/buffer.hpp"
#include "lambent/device/cuda/gpu_trainer.hpp"
#include "lambent/device/cuda/kernels.hpp"
#include "lambent/device/cuda/texture.hpp"
#include "lambent/device/device.hpp"

namespace lambent::cuda {

/// Copies of baked arrays in device memory, and the kernel's view of them.
class DeviceScene {
 public:
  DeviceScene();

  void set(const bake::Geometry& geometry);
  void set(const bake::Materials& materials);
  void set(const bake::Environment& environment);
  void set(const bake::Lights& lights);
  void set(const bake::Identities& identities);

  /// As a Device does, but it does not wait for the GPU.
  bool train(const TrainingStep& step, DeviceView<kernel::SobolTable> sobol);

  DeviceSceneView view() const { return DeviceSceneView(view_); }
  uint64_t bytes() const;

 private:
  kernel::SceneView view_{};
  kernel::GeometryArrays<Buffer> geometry_;
  kernel::MaterialArrays<Buffer> materials_;
  kernel::GridArrays<Buffer> grids_;
  kernel::EnvironmentMapArrays<Buffer> environment_;
  kernel::LightArrays<Buffer> lights_;
  Buffer<uint32_t> object_ids_;
  Buffer<kernel::AlbedoTables> tables_;
  /// Those that new materials still use are not uploaded again.
  std::map<std::shared_ptr<const TextureImage>, TexelArray> bitmaps_;
  std::deque<TextureObject> textures_;
  Buffer<kernel::TextureHandle> handles_;
  std::optional<GpuTrainer> trainer_;
  uint64_t texel_bytes_ = 0;
};

}  // namespace lambent::cuda
