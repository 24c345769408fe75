#include "viewer/ui/theme.hpp"

#include <cmath>
#include <initializer_list>

#include "viewer/embedded.hpp"

namespace lambent::viewer {
namespace {

void set_colors(ImGuiStyle& style) {
  const auto paint = [&](ImVec4 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = color;
  };
  const auto grey = [](float level, float alpha = 1) { return ImVec4{level, level, level, alpha}; };
  paint(grey(0.9f), {ImGuiCol_Text});
  paint(grey(0.6f), {ImGuiCol_TextDisabled});
  paint(grey(0.135f), {ImGuiCol_WindowBg, ImGuiCol_Tab});
  paint(grey(0.11f), {ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  paint(grey(0.155f), {ImGuiCol_PopupBg});
  paint(grey(0, 0), {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
  paint(grey(0.21f), {ImGuiCol_FrameBg});
  paint(grey(0.26f), {ImGuiCol_FrameBgHovered, ImGuiCol_Button, ImGuiCol_Border, ImGuiCol_Separator,
                      ImGuiCol_Header, ImGuiCol_TabActive});
  paint(grey(0.32f), {ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                      ImGuiCol_TabHovered, ImGuiCol_ScrollbarGrab});
  paint(grey(0.38f), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
  paint(grey(0, 0.45f), {ImGuiCol_ModalWindowDimBg});
  paint(palette::accent, {ImGuiCol_CheckMark, ImGuiCol_PlotLines});
  paint({0.46f, 0.33f, 0.15f, 1}, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive,
                                   ImGuiCol_PlotHistogram, ImGuiCol_TextSelectedBg});
}

void make_font(float scale, float density) {
  // Latin, Greek, Cyrillic, punctuation and arrows.
  static constexpr ImWchar ranges[] = {0x20,   0x24f,  0x370,  0x4ff, 0x2010,
                                       0x2027, 0x2190, 0x2193, 0};
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  ImGuiIO& io = ImGui::GetIO();
  io.Fonts->Clear();
  io.Fonts->AddFontFromMemoryTTF(const_cast<char*>(embedded::font.data()),
                                 static_cast<int>(embedded::font.size()),
                                 std::round(16 * scale * density), &config, ranges);
  io.FontGlobalScale = 1 / density;
}

}  // namespace

void configure_imgui() {
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigDragClickToInputText = true;
}

void apply_theme(float scale, float density) {
  ImGuiStyle style;
  style.WindowPadding = {10, 8};
  style.FramePadding = {7, 3};
  style.ItemSpacing = {8, 4};
  style.IndentSpacing = 14;
  style.ScrollbarSize = 10;
  style.GrabMinSize = 8;
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.TabRounding = style.ChildRounding = 3;
  style.PopupRounding = 4;
  style.ScaleAllSizes(scale);
  set_colors(style);
  ImGui::GetStyle() = style;
  make_font(scale, density);
}

float em(float count) { return std::round(count * ImGui::GetFontSize()); }

}  // namespace lambent::viewer
