#include "lambent/base/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <numeric>
#include <utility>

#include "lambent/base/error.hpp"

namespace lambent {
namespace {

constexpr size_t longest_name_shown = 120;

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

// Levenshtein distance, ignoring letter case.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replace = diagonal + (same_letter(letter, b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view nearest_name(std::string_view name, std::span<const std::string_view> candidates) {
  return *std::ranges::min_element(candidates, {}, [&](std::string_view candidate) {
    return edit_distance(name.substr(0, longest_name_shown),
                         candidate.substr(0, longest_name_shown));
  });
}

bool is_utf8(std::string_view text) {
  const auto is_surrogate = [](char32_t code) { return code >= 0xd800 && code <= 0xdfff; };
  try {
    return std::ranges::none_of(std::filesystem::path(text).u32string(), is_surrogate);
  } catch (const std::filesystem::filesystem_error&) {
    return false;
  }
}

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const unsigned char letter : text.substr(0, longest_name_shown)) {
    result += std::iscntrl(letter) != 0 ? fmt::format("\\x{:02x}", letter)
                                        : std::string(1, static_cast<char>(letter));
  }
  return result + (text.size() > longest_name_shown ? "...\"" : "\"");
}

std::string unknown_name_message(std::string_view what, std::string_view name,
                                 std::span<const std::string_view> candidates) {
  const std::string problem = fmt::format("unknown {} {}", what, in_quotes(name));
  if (candidates.empty()) return problem + "; there are none";
  return fmt::format("{}; did you mean {}?", problem, in_quotes(nearest_name(name, candidates)));
}

size_t find_name(std::string_view what, std::string_view name,
                 std::span<const std::string_view> candidates) {
  const auto found = std::ranges::find(candidates, name);
  if (found == candidates.end()) throw InputError(unknown_name_message(what, name, candidates));
  return found - candidates.begin();
}

size_t find_name_or_index(std::string_view what, std::string_view choice,
                          std::span<const std::string_view> candidates) {
  const auto found = std::ranges::find(candidates, choice);
  if (found != candidates.end() && !choice.empty()) return found - candidates.begin();

  size_t index = 0;
  const char* const end = choice.data() + choice.size();
  const auto [stop, error] = std::from_chars(choice.data(), end, index);
  const bool is_number = error == std::errc{} && stop == end;
  if (is_number && index < candidates.size()) return index;
  std::vector<std::string_view> names(candidates.begin(), candidates.end());
  std::erase(names, "");
  if (!is_number && !names.empty()) throw InputError(unknown_name_message(what, choice, names));
  throw InputError(fmt::format("unknown {} {}; they are numbered from 0 to {}", what,
                               in_quotes(choice), candidates.size() - 1));
}

}  // namespace lambent
