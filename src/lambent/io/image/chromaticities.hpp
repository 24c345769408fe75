// RGB colour spaces, as image files name them.
#pragma once

#include <optional>

#include "lambent/base/transform.hpp"

namespace lambent {

/// CIE 1931 xy coordinates. The defaults are those of Rec. 709.
struct Chromaticities {
  Vec2 red{0.64f, 0.33f};
  Vec2 green{0.30f, 0.60f};
  Vec2 blue{0.15f, 0.06f};
  Vec2 white{0.3127f, 0.3290f};  ///< Of equal red, green and blue.
  std::optional<Vec2> neutral;   ///< What should look white, if that is not `white`.
};

/// The matrix from RGB in `space` to Rec. 709, with Bradford's adaptation of the white. It is the
/// identity for Rec. 709 within rounding, and for numbers that span no colour space, such as the
/// zeros that Photoshop writes.
Transform to_rec709(const Chromaticities& space);

}  // namespace lambent
