// `render --frames`: one picture for each frame of an animation.
#pragma once

#include "cli/cluster.hpp"
#include "cli/render_options.hpp"

namespace lambent::cli {

struct Frames {
  uint32_t first, last;  ///< Both are rendered.
  double per_second = 24;

  /// "FIRST:LAST", or one number. Throws InputError.
  static Frames parse(std::string_view text);
};

/// The frame's number takes the place of the last run of # in the name, or goes before the
/// extension.
std::filesystem::path numbered_for_frame(const std::filesystem::path& path, uint32_t frame);

/// The processes of a cluster take frames in turn. Returns the exit status.
int render_frames(RenderOptions& options, const Frames& frames, Cluster& cluster);

}  // namespace lambent::cli
