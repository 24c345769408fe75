// Checked reading of JSON: every error names the place, such as `meshes[2].name`.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lambent/base/error.hpp"
#include "lambent/base/portable.hpp"

namespace lambent {

/// Throws InputError, with the line and column, if JSON `text` is past the limits on nesting or on
/// counts. It is many times quicker than parsing, takes no memory, and leaves syntax to the parser.
void check_json_limits(std::string_view text);

/// As in "line 3, column 14".
std::string place_in_text(std::string_view text, size_t offset);

/// Throws InputError with the line and column of a syntax error, or of a limit passed.
nlohmann::json parse_json(std::string_view text);

/// These add one step to a path.
void extend_path(std::string& path, std::string_view key);
void extend_path(std::string& path, size_t index);

/// A value within a document, which it keeps alive. A method that meets the wrong type or a value
/// out of range throws InputError with the path; the caller adds the file's name.
class JsonValue {
 public:
  explicit JsonValue(nlohmann::json&& root);
  /// Throws as `parse_json` does.
  static JsonValue parse(std::string_view text);
  /// Also throws if an object has a key twice. `parse` keeps the last, as glTF asks.
  static JsonValue parse_with_unique_keys(std::string_view text);

  const std::string& path() const { return path_; }
  [[noreturn]] void fail(std::string_view problem) const;
  /// Returns `work()`, and prefixes any InputError from it with this value's path.
  template <class Work>
  auto blame(const Work& work) const {
    try {
      return work();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  bool is_null() const;
  bool is_boolean() const;
  bool is_object() const;
  bool is_array() const;
  bool is_string() const;
  bool is_number() const;
  /// Whether it is NaN, or an array with one. Only lenient parsing gives such a number.
  bool has_nan() const;

  bool boolean() const;
  const std::string& string() const;
  /// Finite even as a float.
  double number() const;
  double number(double low, double high) const;
  /// A whole number, which may be written as `3.0`.
  uint64_t integer(uint64_t low = 0, uint64_t high = std::numeric_limits<uint64_t>::max()) const;
  /// A whole number below `count`, the number of `things`.
  size_t index(size_t count, std::string_view things) const;
  /// The position of this string in `names`.
  size_t choice(std::string_view what, std::span<const std::string_view> names) const;

  /// The value as the library holds it, for making a changed copy.
  const nlohmann::json& raw() const { return *value_; }

  /// The number of values in this subtree, including this one.
  uint64_t value_count() const;

  size_t size() const;
  JsonValue operator[](size_t index) const;
  std::vector<JsonValue> elements() const;
  /// An array of exactly N numbers.
  template <size_t N>
  std::array<double, N> numbers() const {
    expect_size(N);
    std::array<double, N> result{};
    for (size_t i = 0; i < N; ++i) result[i] = (*this)[i].number();
    return result;
  }

  std::optional<JsonValue> find(std::string_view key) const;
  JsonValue at(std::string_view key) const;
  /// Sorted by key.
  std::vector<std::pair<std::string, JsonValue>> members() const;
  /// Fails at any other key, and suggests the nearest of `keys`.
  void allow_only(std::span<const std::string_view> keys) const;

 private:
  JsonValue(std::shared_ptr<const nlohmann::json> value, std::string path)
      : value_(std::move(value)), path_(std::move(path)) {}

  JsonValue member(std::string_view key, const nlohmann::json& value) const;
  void expect(bool holds, std::string_view expected) const;
  void expect_size(size_t count) const;

  std::shared_ptr<const nlohmann::json> value_;
  std::string path_;
};

}  // namespace lambent
