#include "options/values.hpp"

#include "lambent/io/environment_map.hpp"

namespace lambent::options {
namespace {

using dataset::split;
using dataset::try_triple;

template <Number T>
void assign(T& field, std::string_view text, Range<T> range) {
  field = parse_number(text, range);
}
void assign(bool& field, std::string_view text, Range<bool> /*range*/) { field = parse_flag(text); }
void assign(Size& field, std::string_view text, Range<uint32_t> side) {
  field = parse_size(text, side);
}
template <class Enum, size_t N>
void assign(Enum& field, std::string_view text, const std::array<std::string_view, N>& names) {
  field = static_cast<Enum>(find_name("value", text, names));
}
void assign(AovSet& field, std::string_view text, const decltype(aov_names)& /*names*/) {
  field = parse_aovs(text);
}
template <class T, class Domain>
void assign(std::optional<T>& field, std::string_view text, const Domain& domain) {
  assign(field.emplace(), text, domain);
}

}  // namespace

bool parse_flag(std::string_view text) {
  return find_name("value", text, std::array<std::string_view, 2>{"false", "true"}) == 1;
}

Size parse_size(std::string_view text, Range<uint32_t> side) {
  const std::vector<std::string_view> parts = split(text, "xX");
  if (parts.size() != 2) {
    throw InputError("expected WIDTHxHEIGHT, such as 1920x1080, found " + in_quotes(text));
  }
  return {parse_number(parts[0], side), parse_number(parts[1], side)};
}

Vec3d parse_triple(std::string_view text) {
  if (const std::optional<Vec3d> triple = try_triple(text)) return *triple;
  throw InputError("expected three numbers, such as 0,1.5,-2, found " + in_quotes(text));
}

AovSet parse_aovs(std::string_view text) {
  AovSet aovs;
  for (const std::string_view name : split(text, ",")) {
    if (name == "all") {
      for (const Aov aov : AovSet::all_of_one_pose().members()) aovs.set(aov, true);
    } else if (name != "none") {
      aovs.set(static_cast<Aov>(find_name("AOV", name, aov_names)), true);
    }
  }
  return aovs;
}

std::array<uint32_t, 3> parse_pixel_sample(std::string_view text) {
  const Vec3d numbers = try_triple(text).value_or(Vec3d::all(-1));
  std::array<uint32_t, 3> whole{};
  for (int i = 0; i < 3; ++i) {
    whole[i] = static_cast<uint32_t>(clamp(numbers[i], 0.0, most_samples_per_pixel - 1.0));
    if (whole[i] != numbers[i])
      throw InputError("expected three whole numbers as X,Y,SAMPLE, found " + in_quotes(text));
  }
  return whole;
}

uint64_t parse_bytes(std::string_view text) {
  const size_t digits = min(text.find_first_not_of("0123456789."), text.size());
  std::string unit;
  for (const unsigned char letter : text.substr(digits)) {
    if (letter != ' ') unit += static_cast<char>(std::toupper(letter));
  }
  const size_t prefix = unit.empty() ? std::string::npos : std::string_view("KMGT").find(unit[0]);
  const int power = prefix == std::string::npos ? 0 : static_cast<int>(prefix) + 1;
  const std::string rest = unit.substr(power > 0 ? 1 : 0);
  const double bytes = try_number<double>(text.substr(0, digits)).value_or(0) *
                       std::pow(rest == "B" ? 1000 : 1024, power);
  if (bytes >= 1 && bytes < 1e18 && (rest.empty() || rest == "B" || (power > 0 && rest == "IB")))
    return static_cast<uint64_t>(std::round(bytes));
  throw InputError("expected a size such as 512M, 1.5GiB or 8GB, found " + in_quotes(text));
}

UpAxis parse_up_axis(std::string_view text) {
  return static_cast<UpAxis>(find_name("axis", text, up_axis_names));
}

Framing parse_framing(std::string_view text) {
  return static_cast<Framing>(find_name("framing", text, framing_names));
}

Environment::Source parse_environment(const std::string& text) {
  const std::optional<Environment::Source> source = dataset::built_in_environment(text);
  return source ? *source : load_environment_map(text);
}

void set_setting(Settings& settings, std::string_view wanted, std::string_view text) {
  for_each_setting(settings, [&](std::string_view name, std::string_view /*help*/, auto& field,
                                 const auto& domain) {
    if (name == wanted) assign(field, text, domain);
  });
}

Settings settings_from(const dataset::SettingTexts& texts) {
  Settings settings;
  for (const auto& [name, text] : texts) set_setting(settings, name, text);
  return settings;
}

}  // namespace lambent::options
