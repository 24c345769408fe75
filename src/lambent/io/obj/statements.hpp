// The syntax that OBJ and MTL share: a keyword and its arguments on each line.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "lambent/base/error.hpp"
#include "lambent/io/file_bytes.hpp"

namespace lambent::obj {

/// Steps through a file. What it returns of a statement lasts until the next call to `advance`.
class Statements {
 public:
  Statements(const std::filesystem::path& path, WarningSink warn);
  Statements(const Statements&) = delete;
  Statements& operator=(const Statements&) = delete;

  /// Moves to the next statement, if there is one.
  bool advance();

  /// In lower case, because exporters disagree: `map_Bump`, `map_bump`.
  const std::string& keyword() const { return keyword_; }
  /// The next argument. It is empty at a comment or the end of the statement.
  std::string_view peek() const;
  std::string_view word();
  /// All that is left, as one name. It may hold spaces, and a `#` unless that stands alone.
  std::string_view name() const;

  /// Fails unless the next argument is a number that a float can hold.
  double number();
  float single() { return static_cast<float>(number()); }
  /// As `number`, but the statement may have ended.
  float single_or(float otherwise) { return peek().empty() ? otherwise : single(); }

  size_t line() const { return line_; }
  /// The text after this statement.
  std::string_view unread() const { return unread_; }
  /// The file and the line, as in "chair.obj:12".
  std::string place() const;
  [[noreturn]] void fail(std::string_view problem) const;
  /// Warns only the first time that the file has this problem.
  void warn(const std::string& problem);
  /// Warns that statements with this keyword have no effect.
  void ignore();

 private:
  std::string_view take_statement();

  std::string file_name_;
  WarningSink warn_;
  FileBytes text_;
  std::string_view unread_;
  std::string joined_lines_;
  std::string_view written_keyword_;
  std::string keyword_;
  std::string_view arguments_;
  size_t lines_read_ = 0;
  size_t line_ = 0;
  std::set<std::string> warnings_;
};

}  // namespace lambent::obj
