#include "lambent/io/gltf/container.hpp"

#include <fmt/core.h>

#include "lambent/base/error.hpp"
#include "lambent/base/portable.hpp"

namespace lambent::gltf {
namespace {

constexpr std::string_view glb_magic = "glTF";
constexpr std::string_view json_chunk_type = "JSON";
constexpr std::string_view binary_chunk_type{"BIN\0", 4};

struct Chunk {
  std::string_view type;
  std::string_view data;
};

// Removes `size` bytes from the front of `rest`, and returns them.
std::string_view take(std::string_view& rest, size_t size, std::string_view what) {
  if (size > rest.size()) {
    throw InputError(fmt::format("the file is cut short: its {} needs {} bytes, and {} are left",
                                 what, size, rest.size()));
  }
  const std::string_view front = rest.substr(0, size);
  rest.remove_prefix(size);
  return front;
}

Chunk take_chunk(std::string_view& rest) {
  const std::string_view header = take(rest, 8, "chunk header");
  return {header.substr(4), take(rest, read_little_endian<uint32_t>(header.data()), "chunk")};
}

}  // namespace

Container split_container(std::string_view file) {
  if (!file.starts_with(glb_magic)) return {.json = file};

  std::string_view rest = file;
  const std::string_view header = take(rest, 12, "header");
  const auto version = read_little_endian<uint32_t>(&header[4]);
  const auto length = read_little_endian<uint32_t>(&header[8]);
  if (version != 2) {
    throw InputError(fmt::format("GLB version {} is not supported, only version 2", version));
  }
  if (length < header.size()) throw InputError("the GLB's length is less than that of its header");
  std::string_view chunks = take(rest, length - header.size(), "content");

  const Chunk first = take_chunk(chunks);
  if (first.type != json_chunk_type) throw InputError("the GLB's first chunk is not JSON");
  Container container{.json = first.data};
  // Only the second chunk can be the buffer; any others belong to extensions.
  if (!chunks.empty()) {
    const Chunk second = take_chunk(chunks);
    if (second.type == binary_chunk_type) container.binary = second.data;
  }
  return container;
}

}  // namespace lambent::gltf
