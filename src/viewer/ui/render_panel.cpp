// Controls for the settings, made from `for_each_setting`.
#include "viewer/ui/panels.hpp"

namespace lambent::viewer {
namespace {

/// Larger pictures are for `render`.
constexpr uint32_t longest_viewed_side = 8192;

template <class T>
constexpr ImGuiDataType data_type = std::is_same_v<T, uint32_t>   ? ImGuiDataType_U32
                                    : std::is_same_v<T, uint64_t> ? ImGuiDataType_U64
                                                                  : ImGuiDataType_Double;

struct SettingRow {
  std::string label;
  std::string_view help;
  Size shown_size;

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

  template <class T>
  static bool drag(const char* id, T& value, Range<T> range, const char* instead) {
    const float speed = max(0.1f, static_cast<float>(value) / 100);
    const char* format = std::is_integral_v<T> ? nullptr : "%.3g s";
    // Without a place for the number in its format, the field could not be typed into.
    const std::string worded =
        instead == nullptr ? ""
                           : instead + std::string("##") + (std::is_integral_v<T> ? "%u" : "%g");
    return ImGui::DragScalar(id, data_type<T>, &value, speed, &range.low, &range.high,
                             instead == nullptr ? format : worded.c_str(),
                             ImGuiSliderFlags_AlwaysClamp);
  }
};

}  // namespace

void draw_render_panel(Session& session) {
  const Size shown_size = *session.staging().settings.size;
  Settings& settings = session.document().staging().settings;
  const Settings before = settings;
  for_each_setting(
      settings, [&](std::string_view name, std::string_view help, auto& field, const auto& domain) {
        SettingRow{name == "spp" ? "Samples" : caption(name),
                   help.substr(0, help.find(" (default")), shown_size}(field, domain);
      });
  if (!settings.spp && !settings.time) settings.spp = before.spp ? 1 : default_samples_per_pixel;
}

}  // namespace lambent::viewer
