#include <fmt/core.h>

#include "viewer/ui/panels.hpp"

namespace lambent::viewer {
namespace {

/// Both axes are logarithmic, so the usual fall of noise is a straight line.
void plot_noise(std::span<const NoiseLevel> levels, uint32_t most_samples) {
  const Area frame{ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail()};
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(frame.corner, frame.far_corner(), ImGui::GetColorU32(palette::backdrop),
                     em(0.2f));
  const Area plot{frame.corner + ImVec2{em(2.6f), em(0.6f)},
                  frame.size - ImVec2{em(3.2f), em(1.8f)}};
  const auto label = [&](ImVec2 place, const std::string& words) {
    draw.AddText(nullptr, em(0.8f), place, ImGui::GetColorU32(ImGuiCol_TextDisabled),
                 words.c_str());
  };

  const float octaves = std::log2(static_cast<float>(max(most_samples, 4U)));
  constexpr int decades = 3;
  for (int decade = 0; decade <= decades; ++decade) {
    const float y = static_cast<float>(decade) / decades;
    draw.AddLine(plot.at({0, y}), plot.at({1, y}), ImGui::GetColorU32(ImGuiCol_FrameBg));
    label(plot.at({0, y}) - ImVec2{em(2.3f), em(0.4f)},
          fmt::format("{:g}%", 100 * std::pow(0.1, decade)));
  }
  label(plot.at({0, 1}) + ImVec2{0, em(0.2f)}, "1");
  const std::string last = fmt::format("{} spp", max(most_samples, 4U));
  label(plot.at({1, 1}) + ImVec2{-0.8f * ImGui::CalcTextSize(last.c_str()).x, em(0.2f)}, last);

  std::vector<ImVec2> points;
  for (const NoiseLevel& level : levels) {
    const auto depth = static_cast<float>(-std::log10(level.relative_error) / decades);
    points.push_back(
        plot.at({min(std::log2(static_cast<float>(level.samples_per_pixel)) / octaves, 1.0f),
                 clamp(depth, 0.0f, 1.0f)}));
  }
  const ImU32 color = ImGui::GetColorU32(ImGuiCol_PlotLines);
  draw.AddPolyline(points.data(), static_cast<int>(points.size()), color, 0, em(0.125f));
  if (!points.empty()) draw.AddCircleFilled(points.back(), em(0.2f), color);
}

}  // namespace

void draw_statistics(Session& session, const Viewport& viewport) {
  if (!session.status().frame) return;
  const LiveFrame& frame = *session.status().frame;
  const Statistics& stats = frame.statistics;
  text_row("Device", stats.device);
  text_row("Samples", fmt::format("{} at {}×{} in {:.2f} s", stats.samples_per_pixel,
                                  stats.size.width, stats.size.height, stats.render_seconds));
  text_row("Rays a second", fmt::format("{:.1f} million", static_cast<double>(stats.rays) /
                                                              stats.render_seconds / 1e6));
  text_row("Memory", fmt::format("{:.0f} MB", static_cast<double>(stats.device_bytes) / 1e6));
  if (stats.device.starts_with("cuda")) {
    ImGui::SameLine();
    dim_text(fmt::format("· {}", viewport.route()));
    hint("How the picture reaches the screen");
  }
  text_row("Noise", frame.noise.empty()
                        ? "–"
                        : fmt::format("{:.2f}%", 100 * frame.noise.back().relative_error));
  hint("An estimate of the relative RMS error");
  plot_noise(frame.noise,
             session.document().overrides().settings.spp.value_or(2 * stats.samples_per_pixel));
}

}  // namespace lambent::viewer
