#pragma once

namespace lambent {

/// The linear value that looks halfway between black and white.
inline constexpr float middle_grey = 0.18f;

}  // namespace lambent
