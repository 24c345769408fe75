#pragma once

#include <string>
#include <string_view>

namespace lambent {

/// Throws InputError, with the line and column, if JSON `text` is past the limits on nesting or on
/// counts. It is many times quicker than parsing, takes no memory, and leaves syntax to the parser.
void check_json_limits(std::string_view text);

/// As in "line 3, column 14".
std::string place_in_text(std::string_view text, size_t offset);

}  // namespace lambent
