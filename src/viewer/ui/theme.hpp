// How the viewer looks. Greys are neutral, so that they do not tint how the picture is seen.
#pragma once

#include <imgui.h>

namespace lambent::viewer {

namespace palette {
inline const ImVec4 backdrop{0.075f, 0.075f, 0.075f, 1};
inline const ImVec4 accent{0.96f, 0.66f, 0.25f, 1};
inline const ImVec4 good{0.45f, 0.78f, 0.5f, 1};
inline const ImVec4 bad{0.96f, 0.42f, 0.38f, 1};
}  // namespace palette

/// For a new context.
void configure_imgui();
/// Sets the style and makes the font. `scale` enlarges all; `density` is pixels to a unit.
void apply_theme(float scale, float density);

/// `count` times the font's height, rounded to whole units. It follows the screen's DPI.
float em(float count);

}  // namespace lambent::viewer
