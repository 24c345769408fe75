// The text at the start of a PLY file, which describes the rest.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lambent::ply {

enum class Encoding : uint8_t { ascii, little_endian, big_endian };
enum class Type : uint8_t {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64
};

struct Property {
  std::string name;  ///< In lower case.
  Type type;
  std::optional<Type> count_type;  ///< Present if it is a list.
};

/// A table: `count` records, each with a value for every property.
struct Element {
  std::string name;  ///< In lower case.
  uint64_t count;
  std::vector<Property> properties;
};

struct Header {
  Encoding encoding = Encoding::ascii;
  std::vector<Element> elements;
  std::vector<std::string> texture_files;
};

/// Removes the header from `bytes`. Throws InputError if it is malformed, or promises more records
/// than the file can hold; so it is safe to reserve memory by its counts. `bytes` is the start of a
/// file of `file_size`, and needs to hold no more than the longest header.
Header take_header(std::string_view& bytes, uint64_t file_size);

}  // namespace lambent::ply
