#pragma once

#include "lambent/device/cuda/curand_streams.hpp"
#include "lambent/device/cuda/device_span.hpp"
#include "lambent/device/device.hpp"

namespace lambent::cuda {

class DeviceScene;

/// A scene that is known to be in device memory.
class DeviceSceneView : public kernel::SceneView {
  friend DeviceScene;

  explicit DeviceSceneView(const kernel::SceneView& view) : kernel::SceneView(view) {}
};

/// It can be made from device memory only.
struct Job : kernel::Job<CurandStreams> {
  Job(const DeviceSceneView& scene, const FrameRequest& request, DeviceView<RandomState> states,
      DeviceView<kernel::SobolTable> sobol)
      : kernel::Job<CurandStreams>{
            scene,
            request.setup,
            {request.sampler, {kernel::named(states, "random states")}, sobol}} {}
};

}  // namespace lambent::cuda
