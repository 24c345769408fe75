#include "lambent/io/gltf/buffers.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <string>
#include <string_view>

#include "lambent/base/error.hpp"
#include "lambent/base/names.hpp"
#include "lambent/io/asset_path.hpp"
#include "lambent/io/gltf/document.hpp"
#include "lambent/io/gltf/meshopt.hpp"
#include "lambent/io/json/json_value.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/io/mesh/base64.hpp"

namespace lambent::gltf {
namespace {

// Many exporters escape nothing, so a percent sign that begins no escape stands for itself.
std::string decode_percent_escapes(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<uint8_t>(text[i]);
    if (byte == '%' && i + 2 < text.size()) {
      const char* digits = &text[i + 1];
      uint8_t escaped = 0;
      if (std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2) {
        byte = escaped;
        i += 2;
      }
    }
    result += static_cast<char>(byte);
  }
  return result;
}

/// The bytes that a data URI holds (RFC 2397).
std::string decode_data_uri(std::string_view uri) {
  const size_t comma = uri.find(',');
  if (comma == std::string_view::npos)
    throw InputError("the data URI has no comma before its data");
  const std::string data = decode_percent_escapes(uri.substr(comma + 1));
  return uri.substr(0, comma).ends_with(";base64") ? decode_base64(data) : data;
}

/// The name of the file that `uri` refers to. Throws InputError if it has a host.
std::string file_name_in_uri(std::string_view uri) {
  if (uri.starts_with("//") || uri.find("://") != std::string_view::npos) {
    throw InputError(fmt::format("{} is not a file path, and nothing is fetched from a network",
                                 in_quotes(uri)));
  }
  return decode_percent_escapes(uri);
}

constexpr uint64_t largest_stride = 252;
constexpr std::string_view khr_meshopt = "KHR_meshopt_compression";

}  // namespace

Buffers::Buffers(Document& document)
    : document_(document),
      buffers_(document, "buffers"),
      views_(document, "bufferViews"),
      reads_khr_meshopt_(is_required(khr_meshopt, document) || !document.reads_as_release_0_2()),
      stored_bytes_(document.binary_chunk().value_or("").size()) {}

const BufferView& Buffers::view(const JsonValue& reference) {
  return views_.get(reference, [&](const JsonValue& view) { return read_view(view); });
}

std::string_view Buffers::load(const JsonValue& uri, FileRole role) {
  const std::string& text = uri.string();
  try {
    if (!is_data_uri(text)) return load_file(file_name_in_uri(text), role);
    const std::string& bytes =
        *decoded_.emplace_back(document_.read_once(uri, [&] { return decode_data_uri(text); }));
    stored_bytes_ += bytes.size();
    return bytes;
  } catch (const InputError& error) {
    uri.fail(error.what());
  }
}

std::string_view Buffers::load_file(const std::string& name, FileRole role) {
  const std::filesystem::path path = document_.find_file(name, role);
  const std::filesystem::path identity = identity_of(path);
  auto file = files_.find(identity);
  if (file == files_.end()) {
    file = files_.emplace(identity, read_once(document_.options(), path)).first;
    stored_bytes_ += file->second->view().size();
  }
  return file->second->view();
}

std::string_view Buffers::read_buffer(const JsonValue& buffer, bool is_first) {
  const std::optional<JsonValue> uri = buffer.find("uri");
  const std::optional<std::string_view> chunk = document_.binary_chunk();
  if (!uri && !(is_first && chunk)) buffer.fail("has no URI, and is not a GLB's binary chunk");
  const std::string_view bytes = uri ? load(*uri, FileRole::buffer) : *chunk;
  const uint64_t length = buffer.at("byteLength").integer();
  if (length > bytes.size()) {
    buffer.fail(fmt::format("should have {} bytes, but has only {}", length, bytes.size()));
  }
  return bytes.substr(0, length);
}

std::string_view Buffers::read_range(const JsonValue& owner) {
  const JsonValue reference = owner.at("buffer");
  const std::string_view bytes = buffers_.get(reference, [&](const JsonValue& buffer) {
    return read_buffer(buffer, reference.integer() == 0);
  });
  const uint64_t offset = integer_or(owner, "byteOffset", 0);
  const uint64_t length = owner.at("byteLength").integer();
  if (offset > bytes.size() || length > bytes.size() - offset) {
    owner.fail(fmt::format("{} bytes at offset {} do not fit in a buffer of {}", length, offset,
                           bytes.size()));
  }
  return bytes.substr(offset, length);
}

std::optional<JsonValue> Buffers::find_compression(const JsonValue& view) const {
  if (auto extension = find_extension(view, "EXT_meshopt_compression")) return extension;
  return reads_khr_meshopt_ ? find_extension(view, khr_meshopt) : std::nullopt;
}

std::string_view Buffers::decompress(const JsonValue& extension) {
  const std::string_view compressed = read_range(extension);
  decompressed_bytes_ += meshopt_size(extension, compressed);
  extension.blame(
      [&] { limits::meshopt_bytes.for_bytes(stored_bytes_).check(decompressed_bytes_); });
  return *decoded_.emplace_back(
      document_.read_once(extension, [&] { return decode_meshopt(extension, compressed); }));
}

// A compressed view's own buffer is never touched, since it may be a placeholder without data.
BufferView Buffers::read_view(const JsonValue& view) {
  BufferView result;
  if (const auto compression = find_compression(view)) {
    result.bytes = decompress(*compression);
  } else {
    result.bytes = read_range(view);
  }
  if (const auto stride = view.find("byteStride")) {
    result.stride = stride->integer(1, largest_stride);
  }
  return result;
}

bool is_data_uri(std::string_view uri) { return uri.starts_with("data:"); }

}  // namespace lambent::gltf
