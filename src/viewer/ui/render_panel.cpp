// Controls for the settings, made from `for_each_setting`.
#include "lambent/io/mesh/words.hpp"
#include "viewer/ui/panels.hpp"

namespace lambent::viewer {
namespace {

/// The viewer's limit on a picture's side. Use `render` for larger ones.
constexpr uint32_t longest_viewed_side = 8192;

template <class T>
constexpr ImGuiDataType data_type = std::is_same_v<T, uint32_t>   ? ImGuiDataType_U32
                                    : std::is_same_v<T, uint64_t> ? ImGuiDataType_U64
                                                                  : ImGuiDataType_Double;

struct SettingRow {
  std::string label;
  std::string_view help;
  Size shown_size;
  const char* format;  ///< Of a number with a fraction.

  void operator()(bool& field, Range<bool> /*range*/) const { flag_row(label, field, help); }

  void operator()(float& field, Range<float> range) const {
    slider_row(label, field, {range.low / 8, range.high / 8}, {range.low, range.high}, "%+.2f",
               help);
  }

  template <class Enum, size_t N>
  void operator()(Enum& field, const std::array<std::string_view, N>& names) const {
    if (auto index = static_cast<size_t>(field); choice_row(label, index, names, help))
      field = static_cast<Enum>(index);
  }

  template <Number T>
  void operator()(T& field, Range<T> range) const {
    drag(row(label, help).c_str(), field, range, nullptr);
  }

  template <Number T>
  void operator()(std::optional<T>& field, Range<T> range) const {
    T value = field.value_or(0);
    if (range.low < 0) {
      const std::string id = row(label, help);
      if (bool is_given = field.has_value(); ImGui::Checkbox((id + " given").c_str(), &is_given))
        field = is_given ? std::optional(value) : std::nullopt;
      ImGui::SameLine();
      ImGui::SetNextItemWidth(-FLT_MIN);
      if (drag(id.c_str(), value, range, field ? nullptr : "Automatic")) field = value;
      return;
    }
    if (drag(row(label, help).c_str(), value, {0, range.high}, field ? nullptr : "No limit")) {
      field = value < range.low ? std::nullopt : std::optional(value);
    }
  }

  void operator()(std::optional<Size>& field, Range<uint32_t> side) const {
    if (bool fits = !field; flag_row("Fit the window", fits))
      field = fits ? std::nullopt : std::optional(shown_size);
    std::array sides{shown_size.width, shown_size.height};
    if (ImGui::DragScalarN(row(label).c_str(), ImGuiDataType_U32, sides.data(), 2, 2)) {
      field = {clamp(sides[0], side.low, longest_viewed_side),
               clamp(sides[1], side.low, longest_viewed_side)};
    }
  }

  void operator()(AovSet& field, const decltype(aov_names)& names) const {
    const std::string summary =
        field.empty() ? "None" : std::to_string(field.members().size()) + " chosen";
    if (!ImGui::BeginCombo(row(label, help).c_str(), summary.c_str(), ImGuiComboFlags_HeightLarge))
      return;
    for (size_t i = 0; i < names.size(); ++i) {
      const auto aov = static_cast<Aov>(i);
      if (bool is_chosen = field.has(aov); ImGui::Checkbox(caption(names[i]).c_str(), &is_chosen)) {
        field.set(aov, is_chosen);
      }
    }
    ImGui::EndCombo();
  }

  template <class T>
  bool drag(const char* id, T& value, Range<T> range, const char* instead) const {
    const float slowest = range.high <= 1 ? 0.0005f : 0.1f;
    const float speed = max(slowest, std::abs(static_cast<float>(value)) / 100);
    const char* plain = std::is_integral_v<T> ? nullptr : format;
    // Without a place for the number in its format, the field could not be typed into.
    const std::string worded =
        instead == nullptr ? ""
                           : instead + std::string("##") + (std::is_integral_v<T> ? "%u" : "%g");
    return ImGui::DragScalar(id, data_type<T>, &value, speed, &range.low, &range.high,
                             instead == nullptr ? plain : worded.c_str(),
                             ImGuiSliderFlags_AlwaysClamp);
  }
};

std::string label_of(std::string_view setting) {
  if (setting == "spp") return "Samples";
  return setting == "aov" ? "AOVs" : caption(setting);
}

void draw_shown_aov(Session& session) {
  std::vector<std::string_view> names{"color"};
  names.insert(names.end(), aov_names.begin(), aov_names.end());
  const std::optional<Aov> aov = session.shown_aov();
  if (size_t index = aov ? static_cast<size_t>(*aov) + 1 : 0;
      choice_row("Show", index, names, "What the window shows")) {
    session.show_aov(index == 0 ? std::nullopt : std::optional(static_cast<Aov>(index - 1)));
  }
}

}  // namespace

void draw_render_panel(Session& session) {
  const Size shown_size = *session.overrides().settings.size;
  Settings& settings = session.document().overrides().settings;
  const Settings before = settings;
  for_each_setting(
      settings, [&](std::string_view name, std::string_view help, auto& field, const auto& domain) {
        if (name == "build_effort") return;  // It counts only while a file is opened.
        SettingRow{label_of(name), help.substr(0, help.find(" (default")), shown_size,
                   name == "time" ? "%.3g s" : "%.4g"}(field, domain);
      });
  if (settings.denoise && !before.denoise)
    settings.denoise = session.notices().attempt(require_denoiser);
  if (!settings.spp && !settings.time) settings.spp = before.spp ? 1 : default_samples_per_pixel;
  draw_shown_aov(session);
}

}  // namespace lambent::viewer
