#include "viewer/ui/widgets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/io/limits.hpp"

namespace lambent::viewer {
namespace {

constexpr float label_width = 8.25f;
constexpr float mark_width = 1.25f;
constexpr double largest_typed = 1e12;

bool edit_color(const char* id, Rgb& color, ImGuiColorEditFlags flags) {
  std::array shown{linear_to_srgb(color.x), linear_to_srgb(color.y), linear_to_srgb(color.z)};
  if (!ImGui::ColorEdit3(id, shown.data(), flags | ImGuiColorEditFlags_NoOptions)) return false;
  for (int i = 0; i < 3; ++i) color.set(i, clamp(srgb_to_linear(shown[i]), 0.0f, 1.0f));
  return true;
}

bool drag_amount(const char* id, double& value, double step, Range<double> range) {
  const auto speed = static_cast<float>(max(step, std::abs(value) / 100));
  if (!ImGui::DragScalar(id, ImGuiDataType_Double, &value, speed, nullptr, nullptr, "%.4g",
                         ImGuiSliderFlags_NoRoundToFormat)) {
    return false;
  }
  value = clamp(value, range.low, min(range.high, largest_typed));
  return true;
}

}  // namespace

Area Area::cut_top(float height) {
  const Area strip{corner, {size.x, height}};
  corner.y += height;
  size.y -= height;
  return strip;
}

Area Area::cut_bottom(float height) {
  size.y -= height;
  return {corner + ImVec2{0, size.y}, {size.x, height}};
}

Area Area::cut_right(float width) {
  size.x -= width;
  return {corner + ImVec2{size.x, 0}, {width, size.y}};
}

void begin_pane(const char* name, Area area, ImGuiWindowFlags flags, Layer layer) {
  flags |= layer == Layer::back ? ImGuiWindowFlags_NoBringToFrontOnFocus
                                : ImGuiWindowFlags_NoFocusOnAppearing;
  ImGui::SetNextWindowPos(area.corner);
  ImGui::SetNextWindowSize(area.size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
}

void text(std::string_view words) {
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
}

void dim_text(std::string_view words) {
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  text(words);
  ImGui::PopStyleColor();
}

void heading(std::string_view words) {
  ImGui::AlignTextToFramePadding();
  ImGui::PushStyleColor(ImGuiCol_Text, palette::accent);
  text(words);
  ImGui::PopStyleColor();
}

void hint(std::string_view words) {
  if (words.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(20));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

std::optional<size_t> button_row(const std::vector<const char*>& labels) {
  const float width = em(5.5f);
  const float step = width + ImGui::GetStyle().ItemSpacing.x;
  ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - width -
                       step * static_cast<float>(labels.size() - 1));
  std::optional<size_t> pressed;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (i > 0) ImGui::SameLine();
    if (ImGui::Button(labels[i], {width, 0})) pressed = i;
  }
  return pressed;
}

std::string fitted(std::string_view words, float width) {
  std::string shown = shortened(words, 256);
  for (size_t length = shown.size(); length > 0 && ImGui::CalcTextSize(shown.c_str()).x > width;)
    shown = shortened(words, --length) + "…";
  return shown;
}

std::string caption(std::string_view name) {
  for (const std::string_view spelt : {"IOR", "PBR", "AgX", "sRGB"}) {
    if (std::ranges::equal(name, spelt, [](char a, char b) { return a == std::tolower(b); }))
      return std::string(spelt);
  }
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  words[0] = static_cast<char>(std::toupper(words[0]));
  return words;
}

std::string row(std::string_view label, std::string_view help) {
  const float column = ImGui::GetWindowContentRegionMin().x + em(label_width);
  const bool is_long =
      ImGui::GetCursorPosX() + ImGui::CalcTextSize(label.data(), label.data() + label.size()).x >
      column - em(mark_width);
  ImGui::AlignTextToFramePadding();
  dim_text(fitted(label, ImGui::GetContentRegionAvail().x));
  hint(help);
  if (!is_long) ImGui::SameLine();
  ImGui::SetCursorPosX(column);
  ImGui::SetNextItemWidth(-FLT_MIN);
  return fmt::format("##{}", label);
}

void go_before_control() {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetWindowContentRegionMin().x + em(label_width - mark_width + 0.1f));
}

void text_row(std::string_view label, std::string_view value) {
  dim_text(label);
  ImGui::SameLine(ImGui::GetWindowContentRegionMin().x + em(label_width));
  text(value);
}

bool flag_row(std::string_view label, bool& value, std::string_view help) {
  return ImGui::Checkbox(row(label, help).c_str(), &value);
}

bool choice_row(std::string_view label, size_t& index, std::span<const std::string_view> names,
                std::string_view help) {
  if (!ImGui::BeginCombo(row(label, help).c_str(), caption(names[index]).c_str())) return false;
  const size_t old = index;
  for (size_t i = 0; i < names.size(); ++i) {
    if (ImGui::Selectable(caption(names[i]).c_str(), i == old)) index = i;
  }
  ImGui::EndCombo();
  return index != old;
}

// A bar fills up to the value, since a handle would hide the digits.
bool slider(const char* id, double& value, Range<double> usual, const char* format) {
  const Area frame{ImGui::GetCursorScreenPos(), {ImGui::CalcItemWidth(), ImGui::GetFrameHeight()}};
  const auto share = [&](double amount) {
    return static_cast<float>(clamp((amount - usual.low) / (usual.high - usual.low), 0.0, 1.0));
  };
  const float rounding = ImGui::GetStyle().FrameRounding;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(frame.corner, frame.far_corner(), ImGui::GetColorU32(ImGuiCol_FrameBg),
                     rounding);
  if (share(value) != share(0)) {
    draw.AddRectFilled(frame.at({min(share(0), share(value)), 0}),
                       frame.at({max(share(0), share(value)), 1}),
                       ImGui::GetColorU32(ImGuiCol_PlotHistogram), rounding);
  }
  constexpr std::array unpainted{ImGuiCol_FrameBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive};
  for (const ImGuiCol part : unpainted) ImGui::PushStyleColor(part, 0);
  ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, {1, 1, 1, 0.06f});
  ImGui::PushStyleColor(ImGuiCol_FrameBgActive, {1, 1, 1, 0.12f});
  const bool is_changed =
      ImGui::SliderScalar(id, ImGuiDataType_Double, &value, &usual.low, &usual.high, format);
  ImGui::PopStyleColor(unpainted.size() + 2);
  return is_changed;
}

bool slider_row(std::string_view label, double& value, Range<double> usual, Range<double> range,
                const char* format, std::string_view help) {
  if (!slider(row(label, help).c_str(), value, usual, format)) return false;
  value = clamp(value, max(range.low, -1e6), min(range.high, 1e6));
  return true;
}

bool slider_row(std::string_view label, float& value, Range<double> usual, Range<double> range,
                const char* format, std::string_view help) {
  double wide = value;
  if (!slider_row(label, wide, usual, range, format, help)) return false;
  value = static_cast<float>(wide);
  return true;
}

bool amount_row(std::string_view label, double& value, double step, Range<double> range) {
  return drag_amount(row(label).c_str(), value, step, range);
}

bool vector_row(std::string_view label, Vec3d& value, double step) {
  // Rounding errors from a file would be shown as 1e-08.
  const auto tidy = [&](double part) { return std::abs(part) < step / 1000 ? 0 : part; };
  const std::array shown{tidy(value.x), tidy(value.y), tidy(value.z)};
  std::array parts = shown;
  if (!ImGui::DragScalarN(row(label).c_str(), ImGuiDataType_Double, parts.data(), 3,
                          static_cast<float>(step), nullptr, nullptr, "%.4g",
                          ImGuiSliderFlags_NoRoundToFormat)) {
    return false;
  }
  for (int i = 0; i < 3; ++i) {
    if (parts[i] != shown[i]) value.set(i, clamp(parts[i], -largest_typed, largest_typed));
  }
  return true;
}

bool color_row(std::string_view label, Rgb& color) {
  return edit_color(row(label).c_str(), color, ImGuiColorEditFlags_DisplayHex);
}

bool light_row(std::string_view label, Rgb& light) {
  const std::string id = row(label);
  // While the tint is dragged, the strength must stand still.
  float& held = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID(id.c_str()));
  if (!ImGui::IsAnyItemActive() || held < max_component(light)) held = max_component(light);
  double strength = held;
  Rgb tint = is_black(light) ? Rgb::all(1) : light / held;

  ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - ImGui::GetStyle().ItemInnerSpacing.x);
  const bool has_new_strength = drag_amount(id.c_str(), strength, 0.005, {0, infinity});
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  const bool has_new_tint = edit_color((id + " tint").c_str(), tint, ImGuiColorEditFlags_NoInputs);
  if (!has_new_strength && !has_new_tint) return false;
  held = has_new_tint && strength == 0 ? 1 : static_cast<float>(strength);
  light = tint * held;
  return true;
}

}  // namespace lambent::viewer
