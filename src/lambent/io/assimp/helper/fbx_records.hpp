// FBX's syntax, in binary and in text: a tree of named records, each with a list of values.
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

namespace lambent::fbx {

/// Its elements are decoded only when they are asked for.
struct Array {
  char type;  ///< One of the binary format's letters, or 't' for text with commas.
  uint32_t count = 0;
  bool is_deflated = false;
  std::string_view bytes;
};

using Value = std::variant<int64_t, double, std::string_view, Array>;

/// It has views of the file's bytes. What is absent, or of another type, reads as zero or empty.
struct Record {
  std::string_view name;
  std::vector<Value> values;
  std::vector<Record> children;

  /// The first child of that name.
  const Record& operator[](std::string_view child) const;
  int64_t integer(size_t index = 0) const;
  double number(size_t index = 0) const;
  std::string_view text(size_t index = 0) const;
  /// The elements of its array. Throws InputError if that is damaged.
  std::vector<double> numbers() const;
};

struct File {
  Record root;
  int64_t version = 0;  ///< 7400 for 7.4.
  bool is_text = false;
};

/// Throws InputError with the reason alone, also if the version is older than 7.1.
File parse(std::string_view bytes);

}  // namespace lambent::fbx
