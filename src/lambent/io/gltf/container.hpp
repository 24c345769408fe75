// The two forms of a glTF file: plain JSON, and the binary GLB.
#pragma once

#include <bit>
#include <cstring>
#include <optional>
#include <string_view>

namespace lambent::gltf {

/// Views of a file's bytes.
struct Container {
  std::string_view json;
  std::optional<std::string_view> binary;  ///< A GLB's own buffer.
};

/// The content tells the form, since files get renamed.
Container split_container(std::string_view file);

/// Reads a number as glTF stores it. `bytes` need not be aligned.
template <class T>
T read_little_endian(const char* bytes) {
  static_assert(std::endian::native == std::endian::little);
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

}  // namespace lambent::gltf
