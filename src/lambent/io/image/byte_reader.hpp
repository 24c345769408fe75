// Reads the words and numbers of an image file's header.
#pragma once

#include <bit>
#include <charconv>
#include <string>
#include <string_view>

#include "lambent/base/error.hpp"
#include "lambent/base/names.hpp"

namespace lambent {

/// Every method throws InputError where the bytes end too soon.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  std::string_view take(size_t count) {
    if (count > rest_.size()) throw InputError("the file is truncated");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  uint8_t byte() { return static_cast<uint8_t>(take(1).front()); }

  /// An unsigned number with its highest byte first.
  template <class T>
  T big_endian() {
    T value = 0;
    for (const uint8_t next : take(sizeof(T))) value = static_cast<T>(value << 8 | next);
    return value;
  }

  /// A number or a struct of them, with the lowest byte first.
  template <class T>
  T little_endian() {
    static_assert(std::endian::native == std::endian::little && std::is_trivially_copyable_v<T>);
    T value{};
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  /// Without its line feed or CR LF.
  std::string_view line() {
    std::string_view text = take(rest_.find('\n'));
    take(1);
    if (text.ends_with('\r')) text.remove_suffix(1);
    return text;
  }

  /// Skips white space and `#` comments before the word, and nothing after it.
  std::string_view word() {
    constexpr std::string_view white_space = " \t\n\v\f\r";
    take(rest_.find_first_not_of(white_space));
    while (rest_.starts_with('#')) {
      line();
      take(rest_.find_first_not_of(white_space));
    }
    return take(rest_.find_first_of(white_space));
  }

  /// The next word, which a message calls `what`.
  template <class T>
  T number(std::string_view what) {
    const std::string_view text = word();
    const char* const end = text.data() + text.size();
    T value{};
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc{} || stop != end) {
      throw InputError(in_quotes(text) + " is not a valid " + std::string(what));
    }
    return value;
  }

 private:
  std::string_view rest_;
};

}  // namespace lambent
