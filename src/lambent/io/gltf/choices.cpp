#include "lambent/io/gltf/choices.hpp"

#include <fmt/core.h>

#include <charconv>

#include "lambent/base/names.hpp"

namespace lambent::gltf {
namespace {

std::optional<size_t> parse_index(std::string_view text) {
  size_t index = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, index);
  return error == std::errc{} && stop == end ? std::optional(index) : std::nullopt;
}

}  // namespace

std::optional<size_t> choose(std::string_view what, const std::optional<std::string>& choice,
                             std::span<const JsonValue> candidates, Document& document) {
  if (!choice) return std::nullopt;
  if (candidates.empty()) {
    document.warn(fmt::format("there are no {}s, so {} is ignored", what, in_quotes(*choice)));
    return std::nullopt;
  }
  std::vector<std::string_view> names;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const std::optional<JsonValue> name = candidates[i].find("name");
    if (!name) continue;
    if (name->string() == *choice) return i;
    names.emplace_back(name->string());
  }
  const std::optional<size_t> index = parse_index(*choice);
  if (index && *index < candidates.size()) return index;
  if (!index && !names.empty()) throw InputError(unknown_name_message(what, *choice, names));
  throw InputError(fmt::format("unknown {} {}; they are numbered from 0 to {}", what,
                               in_quotes(*choice), candidates.size() - 1));
}

}  // namespace lambent::gltf
