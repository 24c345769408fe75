// Older formats leave open what a picture holds: heights or normals, a mask in alpha or in grey.
// This looks at the texels, and makes of them what a Material needs.
#pragma once

#include "lambent/io/bitmap_pool.hpp"
#include "lambent/scene/material.hpp"

namespace lambent {

/// It examines and converts each picture once, however many materials share it.
class TextureConverter {
 public:
  using Picture = std::shared_ptr<const TextureImage>;

  explicit TextureConverter(const LoadOptions& options) : pool_(BitmapPool::of(options)) {}

  bool has_alpha(const Picture& picture) { return survey(picture).has_alpha; }
  /// Games keep gloss in alpha, and some painters leave it all 0. A mask has values in between only
  /// along its edges, and leaves something to see.
  bool has_mask_in_alpha(const Picture& picture) { return survey(picture).has_mask_in_alpha; }
  /// Bump slots are meant for heights, but Blender and others put normal maps there too. Those are
  /// mostly blue, because their normals point out of the surface.
  bool holds_normals(const Picture& picture) { return survey(picture).holds_normals; }

  /// A picture whose red is the luminance. Most are grey, and so serve as they are.
  Picture in_grey(const Picture& picture);
  /// The normals of a relief. Files give heights no unit, so white is taken to stand above black by
  /// a hundredth of the picture's width.
  Picture normals_from_heights(const Texture& heights);
  /// The same picture with each texel changed. `name` tells one change from another.
  Picture changed(const Picture& picture, const std::string& name, TexelDepth depth,
                  const std::function<Vec4(Vec4)>& change);

 private:
  struct Survey {
    bool is_grey, has_alpha, has_mask_in_alpha, holds_normals;
  };

  const Survey& survey(const Picture& picture);

  std::shared_ptr<BitmapPool> pool_;
  std::map<Picture, Survey> surveys_;
};

}  // namespace lambent
