// Keeping a render's progress in a file, and going on from there.
#pragma once

#include "lambent/base/stopwatch.hpp"
#include "lambent/io/checkpoint_file.hpp"
#include "lambent/render/renderer.hpp"

namespace lambent {

class Checkpoint {
 public:
  /// Throws InputError, and leaves the file alone, if it cannot be written, or if it exists and is
  /// damaged, is of another scene, or has more samples than the scene asks for. `origin` is saved
  /// with it. A file that 0.2 wrote must be of the scene `as_read_by_0_2`, if that is given.
  Checkpoint(std::filesystem::path path, const Scene& scene, CheckpointOrigin origin = {},
             const std::optional<Fingerprint>& as_read_by_0_2 = {});

  /// Call it after `set_scene` with that scene. Returns whether there was a file to resume from.
  /// `warn` hears if another kind of device or another version wrote that.
  bool resume(Renderer& renderer, const WarningSink& warn = {});
  /// Does nothing if the file has all that the renderer has. Throws SystemError, and then the
  /// earlier file is whole.
  void save(const Renderer& renderer);
  /// Counted from the end of saving, so that a slow disk cannot take all the time.
  double seconds_since_saved() const { return since_saved_.seconds(); }

 private:
  void check_fits(const CheckpointHeader& found, const Scene& scene,
                  const Fingerprint& expected) const;

  std::filesystem::path path_;
  Fingerprint scene_;
  CheckpointOrigin origin_;
  std::optional<CheckpointReader> found_;
  kernel::Position saved_;
  Stopwatch since_saved_;
};

}  // namespace lambent
