#include "cli/arguments.hpp"

namespace lambent::cli {
namespace {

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

Vec3d parse_triple(std::string_view text) {
  if (const std::optional<Vec3d> triple = try_triple(text)) return *triple;
  throw InputError("expected three numbers, such as 0,1.5,-2, found " + in_quotes(text));
}

}  // namespace lambent::cli
