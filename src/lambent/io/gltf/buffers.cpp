#include "lambent/io/gltf/buffers.hpp"

#include <fmt/core.h>

#include "lambent/io/file.hpp"
#include "lambent/io/gltf/uri.hpp"

namespace lambent::gltf {
namespace {

constexpr uint64_t largest_stride = 252;

}  // namespace

Buffers::Buffers(Document& document)
    : document_(document), buffers_(document, "buffers"), views_(document, "bufferViews") {}

const BufferView& Buffers::view(const JsonValue& reference) {
  return views_.get(reference, [&](const JsonValue& view) { return read_view(view); });
}

std::string_view Buffers::load(const JsonValue& uri) {
  const std::string& text = uri.string();
  try {
    if (is_data_uri(text)) return embedded_.emplace_back(decode_data_uri(text));
    return load_file(file_name_in_uri(text));
  } catch (const InputError& error) {
    uri.fail(error.what());
  }
}

std::string_view Buffers::load_file(const std::string& name) {
  const std::filesystem::path path = document_.find_file(name);
  const auto [file, is_new] = files_.try_emplace(path);
  if (is_new) file->second = read_file(path);
  return file->second;
}

std::string_view Buffers::read_buffer(const JsonValue& buffer, bool is_first) {
  const std::optional<JsonValue> uri = buffer.find("uri");
  const std::optional<std::string_view> chunk = document_.binary_chunk();
  if (!uri && !(is_first && chunk)) buffer.fail("has no URI, and is not a GLB's binary chunk");
  const std::string_view bytes = uri ? load(*uri) : *chunk;
  const uint64_t length = buffer.at("byteLength").integer();
  if (length > bytes.size()) {
    buffer.fail(fmt::format("should have {} bytes, but has only {}", length, bytes.size()));
  }
  return bytes.substr(0, length);
}

BufferView Buffers::read_view(const JsonValue& view) {
  const JsonValue reference = view.at("buffer");
  const std::string_view bytes = buffers_.get(reference, [&](const JsonValue& buffer) {
    return read_buffer(buffer, reference.integer() == 0);
  });
  const uint64_t offset = integer_or(view, "byteOffset", 0);
  const uint64_t length = view.at("byteLength").integer();
  if (offset > bytes.size() || length > bytes.size() - offset) {
    view.fail(fmt::format("{} bytes at offset {} do not fit in a buffer of {}", length, offset,
                          bytes.size()));
  }
  BufferView result{.bytes = bytes.substr(offset, length)};
  if (const auto stride = view.find("byteStride"))
    result.stride = stride->integer(1, largest_stride);
  return result;
}

}  // namespace lambent::gltf
