// From a snapshot to a texture that is fit to be shown.
#pragma once

#include <GLFW/glfw3.h>

#include "lambent/device/gl_link.hpp"
#include "viewer/ui/screen.hpp"

namespace lambent::viewer {

/// It needs the window's OpenGL context for as long as it lives.
class PictureTexture final : public PictureSurface {
 public:
  explicit PictureTexture(bool may_use_interop);
  ~PictureTexture() override;
  PictureTexture(const PictureTexture&) = delete;
  PictureTexture& operator=(const PictureTexture&) = delete;

  ImTextureID show(const std::shared_ptr<const Snapshot>& snapshot, const Settings& settings,
                   Size shown, bool is_finished) override;
  std::string_view route() const override { return link_ ? "interop" : "via the host"; }

 private:
  void make_room(const Snapshot& snapshot);
  void upload(const Snapshot& snapshot);
  void tone_map(const Settings& settings, Size shown);

  bool may_use_interop_;
  GLuint program_, no_vertices_ = 0, framebuffer_ = 0;
  GLuint linear_ = 0;  ///< It only grows, because linking it to CUDA is slow.
  GLuint mapped_ = 0;
  Size capacity_;
  std::unique_ptr<GlLink> link_;
  std::vector<Vec4> on_host_;

  std::shared_ptr<const Snapshot> snapshot_;
  std::tuple<Display, bool, Size> look_;
};

}  // namespace lambent::viewer
