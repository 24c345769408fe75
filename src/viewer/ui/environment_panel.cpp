#include <fmt/core.h>

#include "viewer/ui/panels.hpp"

namespace lambent::viewer {
namespace {

enum class SourceKind : uint8_t { none, color, gradient, studio, sky, image };
constexpr std::array<std::string_view, 6> source_names{"none",   "color", "gradient",
                                                       "studio", "sky",   "image"};

SourceKind kind_of(const Environment::Source& source) {
  if (const auto* gradient = std::get_if<Gradient>(&source)) {
    if (gradient->top != gradient->bottom) return SourceKind::gradient;
    return is_black(gradient->top) ? SourceKind::none : SourceKind::color;
  }
  if (std::holds_alternative<Studio>(source)) return SourceKind::studio;
  return std::holds_alternative<Sky>(source) ? SourceKind::sky : SourceKind::image;
}

void choose_source(Environment::Source& source, Dialogs& dialogs) {
  auto kind = static_cast<size_t>(kind_of(source));
  if (!choice_row("Source", kind, source_names)) return;
  switch (static_cast<SourceKind>(kind)) {
    case SourceKind::none: source = Gradient{}; break;
    case SourceKind::color: source = Gradient{Rgb::all(0.8f), Rgb::all(0.8f)}; break;
    case SourceKind::gradient: source = Gradient{{1, 1, 1}, {0.5f, 0.7f, 1}}; break;
    case SourceKind::studio: source = Studio{}; break;
    case SourceKind::sky: source = Sky{}; break;
    case SourceKind::image: dialogs.open_environment(); break;
  }
}

void edit_source(Environment::Source& source, Dialogs& dialogs) {
  const SourceKind kind = kind_of(source);
  if (auto* gradient = std::get_if<Gradient>(&source); kind == SourceKind::gradient) {
    light_row("Top", gradient->top);
    light_row("Bottom", gradient->bottom);
  } else if (gradient != nullptr) {
    if (light_row("Color", gradient->top)) gradient->bottom = gradient->top;
  } else if (auto* sky = std::get_if<Sky>(&source)) {
    slider_row("Sun elevation", sky->sun_elevation, {-10, 90}, {-90, 90}, "%.1f°");
    slider_row("Sun azimuth", sky->sun_azimuth, {-180, 180}, {-360, 360}, "%.1f°");
    slider_row("Haze", sky->haze, {0, 10}, {0, 100}, "%.2f");
    color_row("Ground", sky->ground);
  } else if (const auto* map = std::get_if<EnvironmentMap>(&source)) {
    const std::string label = map->file.filename().string() + row("File");
    if (ImGui::Button(label.c_str(), {-FLT_MIN, 0})) dialogs.open_environment();
    hint(map->file.string());
  }
}

void draw_lights(Session& session, Dialogs& dialogs) {
  constexpr uint32_t most_listed = 16;
  const auto count = static_cast<uint32_t>(session.parts().names(PartKind::light).size());
  for (uint32_t i = 0; i < min(count, most_listed); ++i) {
    const Part light{PartKind::light, i};
    if (session.parts().edit_of(light, session.document().overrides().edits).presence) continue;
    ImGui::Separator();
    draw_part(session, dialogs, light);
  }
  if (count > most_listed)
    dim_text(fmt::format("The list above has {} more.", count - most_listed));

  std::vector<Part> glowing;
  const std::vector<Material>& materials = session.file()->scene->scene().materials;
  for (uint32_t i = 0; i < materials.size() && glowing.size() < most_listed; ++i) {
    if (materials[i].emits()) glowing.push_back({PartKind::material, i});
  }
  if (glowing.empty()) return;
  ImGui::Separator();
  heading("Emissive materials");
  for (const Part part : glowing) draw_emission(session, part);
}

}  // namespace

void draw_environment_panel(Session& session, Dialogs& dialogs) {
  Environment& environment = session.document().overrides().environment;
  heading("Environment");
  choose_source(environment.source, dialogs);
  edit_source(environment.source, dialogs);
  if (!std::holds_alternative<Gradient>(environment.source)) {
    slider_row("Rotation", environment.rotation, {-180, 180}, {-360, 360}, "%.1f°");
  }
  if (double strength = environment.strength;
      amount_row("Strength", strength, 0.002, {0, infinity})) {
    environment.strength = static_cast<float>(strength);
  }
  if (bool is_apart = environment.background.has_value(); flag_row(
          "Set background", is_apart,
          "The camera sees a colour in place of the environment, which still gives the light")) {
    environment.background = is_apart ? std::optional(Rgb::all(0.5f)) : std::nullopt;
  }
  if (environment.background) light_row("Background", *environment.background);
  draw_lights(session, dialogs);
}

}  // namespace lambent::viewer
