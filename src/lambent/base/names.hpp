// Names that users type, and help when they mistype one.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lambent/base/portable.hpp"

namespace lambent {

/// The candidate that is the fewest edits away from `name`. There must be at least one.
std::string_view nearest_name(std::string_view name, std::span<const std::string_view> candidates);

/// Whether a JSON file could hold it.
bool is_utf8(std::string_view text);

/// `text` in double quotes, shortened and escaped so that a message stays one readable line.
std::string in_quotes(std::string_view text);

/// Such as `unknown key "colour"; did you mean "color"?`, where `what` is "key".
std::string unknown_name_message(std::string_view what, std::string_view name,
                                 std::span<const std::string_view> candidates);

/// The position of `name` in `candidates`. Throws InputError with `unknown_name_message`.
size_t find_name(std::string_view what, std::string_view name,
                 std::span<const std::string_view> candidates);

/// The same, but `choice` may also be a position. Candidates that have no name are empty, and there
/// must be at least one.
size_t find_name_or_index(std::string_view what, std::string_view choice,
                          std::span<const std::string_view> candidates);

}  // namespace lambent
