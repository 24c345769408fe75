#include "lambent/io/gltf/uri.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>

#include "lambent/base/error.hpp"
#include "lambent/base/names.hpp"

namespace lambent::gltf {
namespace {

constexpr uint8_t not_base64 = 0xff;

constexpr std::array<uint8_t, 256> base64_values = [] {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<uint8_t, 256> values{};
  values.fill(not_base64);
  uint8_t value = 0;
  for (const unsigned char digit : digits) values[digit] = value++;
  return values;
}();

std::string decode_base64(std::string_view text) {
  while (text.ends_with('=')) text.remove_suffix(1);
  std::string bytes;
  bytes.reserve(text.size() * 3 / 4);
  uint32_t bits = 0;
  int bit_count = 0;
  for (const char digit : text) {
    const uint8_t value = base64_values[static_cast<unsigned char>(digit)];
    if (value == not_base64) throw InputError("the data URI is not valid base64");
    bits = bits << 6 | value;
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      bytes += static_cast<char>(bits >> bit_count);
    }
  }
  return bytes;
}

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

}  // namespace

bool is_data_uri(std::string_view uri) { return uri.starts_with("data:"); }

std::string decode_data_uri(std::string_view uri) {
  const size_t comma = uri.find(',');
  if (comma == std::string_view::npos)
    throw InputError("the data URI has no comma before its data");
  const std::string data = decode_percent_escapes(uri.substr(comma + 1));
  return uri.substr(0, comma).ends_with(";base64") ? decode_base64(data) : data;
}

std::string file_name_in_uri(std::string_view uri) {
  if (uri.starts_with("//") || uri.find("://") != std::string_view::npos) {
    throw InputError(fmt::format("{} is not a file path, and nothing is fetched from a network",
                                 in_quotes(uri)));
  }
  return decode_percent_escapes(uri);
}

}  // namespace lambent::gltf
