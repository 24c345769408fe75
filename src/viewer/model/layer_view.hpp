// A layer of the newest frame, as colours that a window can show.
#pragma once

#include "lambent/device/host_snapshot.hpp"
#include "lambent/render/live/refinement.hpp"

namespace lambent::viewer {

class LayerView {
 public:
  /// Returns whether the frame has that layer. What follows needs it to.
  bool update(const LiveFrame& frame, std::optional<Aov> aov) {
    const AovImage* layer = frame.picture && aov ? frame.picture->find(*aov) : nullptr;
    if (layer != layer_) {
      picture_ = frame.picture;
      layer_ = layer;
      colors_ =
          layer != nullptr ? std::make_shared<HostSnapshot>(false_color(*layer), Alpha{}) : nullptr;
    }
    return layer != nullptr;
  }

  const std::shared_ptr<const Snapshot>& colors() const { return colors_; }
  /// With which those appear as they are.
  static Settings look() { return {.display = {.tone_map = ToneMap::srgb}}; }
  const AovImage& layer() const { return *layer_; }

 private:
  std::shared_ptr<const Picture> picture_;  ///< It owns the layer.
  const AovImage* layer_ = nullptr;
  std::shared_ptr<const Snapshot> colors_;
};

}  // namespace lambent::viewer
