#include "lambent/dataset/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "lambent/base/names.hpp"

namespace lambent::dataset {
namespace {

template <class T, class Domain>
std::optional<std::string> text_of(const T& field, const Domain& domain) {
  if constexpr (requires { field.has_value(); }) {
    return field ? text_of(*field, domain) : std::nullopt;
  } else if constexpr (std::is_enum_v<T>) {
    return std::string(domain[static_cast<size_t>(field)]);
  } else if constexpr (std::is_same_v<T, Size>) {
    return fmt::format("{}x{}", field.width, field.height);
  } else if constexpr (std::is_same_v<T, AovSet>) {
    std::string text;
    for (const Aov aov : field.members()) text.append(",").append(name_of(aov));
    return field.empty() ? "none" : text.substr(1);
  } else {
    return fmt::format("{}", field);
  }
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = min(text.find_first_of(separators, start), text.size());
    std::string_view part = text.substr(start, end - start);
    while (part.starts_with(' ')) part.remove_prefix(1);
    while (part.ends_with(' ')) part.remove_suffix(1);
    parts.push_back(part);
    start = end + 1;
  }
  return parts;
}

std::optional<Vec3d> try_triple(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ",");
  if (parts.size() != 3) return std::nullopt;
  Vec3d triple{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<double> value = try_number<double>(parts[axis]);
    if (!value || std::abs(*value) > std::numeric_limits<float>::max()) return std::nullopt;
    triple.set(axis, *value);
  }
  return triple;
}

bool is_built_in_environment(std::string_view text) {
  return text == "none" || text == "studio" || text == "sky" || try_triple(text);
}

std::optional<Environment::Source> built_in_environment(const std::string& text) {
  if (text == "none") return Gradient{};
  if (text == "studio") return Studio{};
  if (text == "sky") return Sky{};
  if (const std::optional<Vec3d> color = try_triple(text)) {
    if (min_component(*color) < 0) throw InputError("a colour cannot be negative");
    return Gradient{to_float(*color), to_float(*color)};
  }
  const std::filesystem::path path = text;
  if (std::error_code error; !path.has_extension() && !std::filesystem::is_directory(path, error)) {
    throw InputError("expected an image file, R,G,B, studio, sky or none, found " +
                     in_quotes(text));
  }
  return std::nullopt;
}

std::string option_for(std::string_view setting) {
  std::string option = fmt::format("--{}", setting);
  std::ranges::replace(option, '_', '-');
  return option;
}

SettingTexts texts_of(const Settings& settings) {
  SettingTexts texts;
  for_each_setting(settings, [&](std::string_view name, std::string_view /*help*/,
                                 const auto& field, const auto& domain) {
    if (const auto text = text_of(field, domain)) texts[name] = *text;
  });
  return texts;
}

std::string as_utf8(const std::string& text) { return nlohmann::json::parse(json_text(text)); }

std::string json_text(const nlohmann::ordered_json& value) {
  return value.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::string stats_json(const Statistics& stats, double load_seconds) {
  nlohmann::ordered_json figures{{"device", stats.device},
                                 {"width", stats.size.width},
                                 {"height", stats.size.height},
                                 {"spp", stats.samples_per_pixel},
                                 {"samples", stats.samples},
                                 {"rays", stats.rays},
                                 {"nonfinite_samples", stats.nonfinite_samples},
                                 {"load_seconds", load_seconds},
                                 {"build_seconds", stats.build_seconds},
                                 {"photons", stats.photons},
                                 {"training_seconds", stats.training_seconds},
                                 {"bvh_seconds", stats.bvh_seconds},
                                 {"builder", stats.builder},
                                 {"init_seconds", stats.init_seconds},
                                 {"render_seconds", stats.render_seconds},
                                 {"device_bytes", stats.device_bytes},
                                 {"parts", stats.parts}};
  if (!stats.denoiser.empty()) figures["denoiser"] = stats.denoiser;
  return json_text(figures);
}

}  // namespace lambent::dataset
