// Rows of a label and a control. Each returns whether the user has changed the value.
#pragma once

#include <span>
#include <string>

#include "lambent/scene/settings.hpp"
#include "viewer/ui/theme.hpp"

namespace lambent::viewer {

inline ImVec2 operator+(ImVec2 a, ImVec2 b) { return {a.x + b.x, a.y + b.y}; }
inline ImVec2 operator-(ImVec2 a, ImVec2 b) { return {a.x - b.x, a.y - b.y}; }

/// A rectangle of the window.
struct Area {
  ImVec2 corner, size;

  ImVec2 far_corner() const { return corner + size; }
  /// From (0, 0) at the top left to (1, 1).
  ImVec2 at(Vec2 point) const { return corner + ImVec2{size.x * point.x, size.y * point.y}; }
  // Each takes a strip off this area, and returns it.
  Area cut_top(float height);
  Area cut_bottom(float height);
  Area cut_right(float width);
};

enum class Layer : uint8_t { back, front };

/// Begins a window that fills the area and stays there. ImGui::End ends it.
void begin_pane(const char* name, Area area, ImGuiWindowFlags flags = 0, Layer layer = Layer::back);

void text(std::string_view words);
void dim_text(std::string_view words);
void heading(std::string_view words);
/// Shows a tooltip while the cursor is over the previous item.
void hint(std::string_view words);
/// Buttons at the right. Returns which was pressed.
std::optional<size_t> button_row(const std::vector<const char*>& labels);
/// Cut short with an ellipsis if it is wider.
std::string fitted(std::string_view words, float width);
/// "max_depth" becomes "Max depth".
std::string caption(std::string_view name);

/// Draws the label, and makes the next item fill the row. Returns an ID for that. A label that is
/// too long gets a line of its own.
std::string row(std::string_view label, std::string_view help = {});
/// Moves the cursor to the small square before the last row's control. Labels leave it free.
void go_before_control();
void text_row(std::string_view label, std::string_view value);

bool flag_row(std::string_view label, bool& value, std::string_view help = {});
bool choice_row(std::string_view label, size_t& index, std::span<const std::string_view> names,
                std::string_view help = {});
/// A slider without a label. Dragging stays within `usual`, but a typed value may leave it.
bool slider(const char* id, double& value, Range<double> usual, const char* format);
/// A typed value may leave `usual`, but not `range`.
bool slider_row(std::string_view label, double& value, Range<double> usual, Range<double> range,
                const char* format = "%.3f", std::string_view help = {});
bool slider_row(std::string_view label, float& value, Range<double> usual, Range<double> range,
                const char* format = "%.3f", std::string_view help = {});
/// Each pixel of a drag changes the value by 1%, and by at least `step`.
bool amount_row(std::string_view label, double& value, double step, Range<double> range);
bool vector_row(std::string_view label, Vec3d& value, double step);
/// The colour is linear, and shown as sRGB.
bool color_row(std::string_view label, Rgb& color);
/// A colour that may pass 1, as a tint and a strength.
bool light_row(std::string_view label, Rgb& light);

}  // namespace lambent::viewer
