#pragma once

#include "lambent/bake/identities.hpp"
#include "lambent/bake/lights.hpp"
#include "lambent/bake/materials.hpp"
#include "lambent/device/cpu/host_trainer.hpp"

namespace lambent::cpu {

/// The kernel's view of baked arrays that stay where they are, in host memory.
class HostScene {
 public:
  HostScene() = default;
  HostScene(const HostScene&) = delete;
  HostScene& operator=(const HostScene&) = delete;

  void set(const bake::Geometry& geometry);
  void set(const bake::Materials& materials);
  void set(const bake::Environment& environment);
  void set(const bake::Lights& lights);
  void set(const bake::Identities& identities) {
    view_.object_ids = bake::host_view(identities.object_ids);
  }

  /// As a Device does.
  bool train(const TrainingStep& step);

  const kernel::SceneView& view() const { return view_; }
  uint64_t bytes() const {
    return geometry_bytes_ + material_bytes_ + grid_bytes_ + sky_bytes_ + light_bytes_ +
           (trainer_ ? trainer_->bytes() : 0);
  }

 private:
  kernel::SceneView view_{};
  std::vector<kernel::HostTexture> textures_;
  std::vector<kernel::TextureHandle> handles_;
  std::optional<HostTrainer> trainer_;
  uint64_t geometry_bytes_ = 0, material_bytes_ = 0, grid_bytes_ = 0, sky_bytes_ = 0,
           light_bytes_ = 0;
};

}  // namespace lambent::cpu
