// pbrt and Mitsuba both describe a scene as things of a kind and a type, with named parameters.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lambent/base/transform.hpp"

namespace lambent::conversion {

struct SourceText {
  std::filesystem::path path;
  std::string text;
};

struct Place {
  const SourceText* file = nullptr;
  size_t offset = 0;

  /// Such as "scene.pbrt:12". It counts the lines, so it is for messages only.
  std::string describe() const;
};

/// Throws InputError unless the word is a number that single precision can hold.
double number_in(std::string_view word);

struct Parameter {
  std::string type, name;
  std::vector<double> numbers;  ///< A boolean is 0 or 1.
  std::vector<std::string> texts;
  mutable bool is_read = false;

  /// Says that it is not what was expected.
  [[noreturn]] void refuse(std::string_view expected) const;
};

/// Its getters note what they have read, so that the rest can be warned of. They throw InputError,
/// with the reason alone, if a parameter has other values than they return.
struct Entity {
  Place place;
  std::string kind;  ///< Such as "shape".
  std::string type;  ///< Such as "sphere".
  std::vector<Parameter> parameters;

  /// Such as `shape "sphere"`.
  std::string describe() const;

  /// The last of that name, or null.
  const Parameter* find(std::string_view name) const;
  bool has(std::string_view name) const { return find(name) != nullptr; }
  /// For those that cannot change a converged picture.
  void skip(std::initializer_list<std::string_view> names) const;
  void skip_all() const;

  double number(std::string_view name, double fallback) const;
  float real(std::string_view name, double fallback) const {
    return static_cast<float>(number(name, fallback));
  }
  uint32_t count(std::string_view name, uint32_t fallback, uint32_t least, uint32_t most) const;
  bool flag(std::string_view name, bool fallback = false) const {
    return number(name, fallback ? 1 : 0) != 0;
  }
  std::string text(std::string_view name, std::string_view fallback) const;
  std::string required_text(std::string_view name) const;
  Vec3d point(std::string_view name, Vec3d fallback) const;
  /// In groups of `group`. Empty if it is absent.
  std::span<const double> numbers(std::string_view name, size_t group) const;
};

}  // namespace lambent::conversion
