// From a quick, coarse picture to the finished one.
#pragma once

#include "lambent/render/live/convergence.hpp"
#include "lambent/render/live/live_scene.hpp"

namespace lambent {

/// A picture in which every pixel has the same number of samples.
struct LiveFrame {
  std::shared_ptr<const Snapshot> pixels;
  Statistics statistics;
  std::vector<NoiseLevel> noise;
  /// It is of the full size and the final bake, so a headless render gives these bits.
  bool is_exact = false;
  bool is_finished = false;  ///< It is exact, and the settings are met.
  uint64_t revision = 0;     ///< Of the request that it shows.
  /// If the settings have AOVs or denoising. The first frames are not denoised, or exact.
  std::shared_ptr<const Picture> picture;
};

/// Renders one sample at a resolution that can be had at once, then at finer ones, and then adds
/// samples at the full size.
class Refinement {
 public:
  explicit Refinement(std::unique_ptr<Device> device);

  /// The settings must have a size. Without `preview`, it starts at that.
  void restart(LiveScene& scene, const Settings& settings, bool preview);
  /// For settings that differ only in when to stop. Returns false if that takes a restart.
  bool extend(const Settings& settings);

  /// Renders one batch. Returns a frame if there is a new one that is worth showing.
  /// Denoising is put off if `is_wanted` says no.
  std::optional<LiveFrame> step(LiveScene& scene, const std::function<bool()>& is_wanted = {});
  bool is_done() const { return is_done_; }
  /// Whether a coarse first frame is on its way.
  bool owes_preview() const { return owes_preview_; }

  const Renderer& renderer() const { return renderer_; }

 private:
  double seconds_for_a_sample() const;
  bool is_frame_due() const;
  std::optional<LiveFrame> make_frame(bool is_met, const std::function<bool()>& is_wanted);
  void begin_level(LiveScene& scene, uint32_t coarseness);
  /// Whether the last change is so recent that another may well follow, in a scene that is guided.
  bool puts_off_guiding() const;

  Renderer renderer_;
  Settings settings_;
  uint32_t coarseness_ = 1;          ///< Pixels of the full picture along the side of one.
  double samples_per_second_ = 3e5;  ///< Until it is measured, that of a slow machine.
  bool is_draft_ = false;            ///< The level has no guiding, and another follows it.
  bool was_guided_ = false;          ///< The last level that was no draft.
  Stopwatch since_change_;
  bool is_done_ = true;
  bool owes_preview_ = false;
  uint32_t shown_samples_ = 0;
  Stopwatch since_shown_;
  double seconds_to_make_frame_ = 0;
  Convergence convergence_;
};

}  // namespace lambent
