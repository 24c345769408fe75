// From the GPU that renders to an OpenGL texture, without passing through the host. It is a library
// of its own, lambent_gl_link, so that only programs with a window need OpenGL.
#pragma once

#include <memory>

#include "lambent/device/snapshot.hpp"

namespace lambent {

/// Use it on the thread whose OpenGL context is current.
class GlLink {
 public:
  virtual ~GlLink() = default;

  /// `texture` is two-dimensional RGBA32F, and must keep its storage while the link lasts. Returns
  /// nothing if snapshots like `example` cannot reach it: they are the CPU's, or another card or a
  /// remote machine draws the window.
  static std::unique_ptr<GlLink> open(uint32_t texture, const Snapshot& example);

  /// Into the texture's first rows and columns. Throws SystemError.
  virtual void copy(const Snapshot& snapshot) = 0;
};

}  // namespace lambent
