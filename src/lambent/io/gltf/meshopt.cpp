// Distributions ship a meshoptimizer that predates the KHR extension. So what that added is decoded
// here, from its specification: version 1 of the attribute codec, and the colour filter.
#include "lambent/io/gltf/meshopt.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "lambent/io/image/byte_reader.hpp"

namespace lambent::gltf {
namespace {

enum class CompressionMode : uint8_t { attributes, triangles, indices };
constexpr std::array<std::string_view, 3> mode_names{"ATTRIBUTES", "TRIANGLES", "INDICES"};
using Decoder = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
constexpr std::array<Decoder, 3> decoders{meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                          meshopt_decodeIndexSequence};

enum class Filter : uint8_t { none, octahedral, quaternion, exponential, color };
constexpr std::array<std::string_view, 5> filter_names{"NONE", "OCTAHEDRAL", "QUATERNION",
                                                       "EXPONENTIAL", "COLOR"};

// At its tightest a stream spends two bits on 256 bytes.
constexpr uint64_t best_ratio = 1024;

struct Layout {
  CompressionMode mode;
  Filter filter;
  uint64_t count;
  uint64_t stride;
};

// The library asserts these conditions rather than reporting them.
bool stride_is_allowed(const Layout& layout) {
  if (layout.mode != CompressionMode::attributes) return layout.stride == 2 || layout.stride == 4;
  if (layout.filter == Filter::octahedral || layout.filter == Filter::color)
    return layout.stride == 4 || layout.stride == 8;
  if (layout.filter == Filter::quaternion) return layout.stride == 8;
  return layout.stride % 4 == 0;
}

Layout read_layout(const JsonValue& extension) {
  const std::optional<JsonValue> filter = extension.find("filter");
  const Layout layout{
      .mode = static_cast<CompressionMode>(extension.at("mode").choice("mode", mode_names)),
      .filter = filter ? static_cast<Filter>(filter->choice("filter", filter_names)) : Filter::none,
      .count = extension.at("count").integer(1, UINT32_MAX),
      .stride = extension.at("byteStride").integer(1, 256)};
  if (layout.mode != CompressionMode::attributes && layout.filter != Filter::none) {
    filter->fail("indices cannot have a filter");
  }
  if (!stride_is_allowed(layout)) extension.at("byteStride").fail("does not suit mode and filter");
  if (layout.mode == CompressionMode::triangles && layout.count % 3 != 0) {
    extension.at("count").fail("must be a multiple of 3");
  }
  return layout;
}

constexpr size_t group_size = 16;
/// One byte of the delta of each element in a block.
using DeltaBytes = std::array<uint8_t, 256>;

/// Reads sixteen values of so many bits. All ones stands for a whole byte that follows them.
void read_group(ByteReader& reader, uint32_t bits, uint8_t* values) {
  const std::string_view packed = reader.take(group_size * bits / 8);
  const uint32_t all_ones = (1U << bits) - 1;
  for (uint32_t i = 0; i < group_size && bits > 0; ++i) {
    const uint32_t shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
    const uint32_t value = static_cast<uint8_t>(packed[i * bits / 8]) >> shift & all_ones;
    values[i] = value == all_ones && bits < 8 ? reader.byte() : value;
  }
}

DeltaBytes read_delta_bytes(ByteReader& reader, uint32_t control, size_t count) {
  constexpr std::array<uint32_t, 5> widths{0, 1, 2, 4, 8};
  DeltaBytes deltas{};
  if (control == 3) std::ranges::copy(reader.take(count), deltas.begin());
  if (control >= 2) return deltas;
  const size_t groups = (count + group_size - 1) / group_size;
  const std::string_view header = reader.take((groups + 3) / 4);
  for (size_t group = 0; group < groups; ++group) {
    const uint32_t choice = static_cast<uint8_t>(header[group / 4]) >> (group % 4 * 2) & 3;
    read_group(reader, widths[control + choice], &deltas[group * group_size]);
  }
  return deltas;
}

/// A channel is four bytes of an element: four numbers, two numbers, or one pattern of bits.
uint32_t apply_delta(uint32_t before, uint32_t delta, uint8_t channel_mode) {
  const uint32_t kind = channel_mode & 15;
  if (kind == 2) return before ^ std::rotr(delta, channel_mode >> 4);
  if (kind > 2) throw InputError("a channel has an unknown mode");
  const uint32_t bits = 8 << kind;
  const uint32_t mask = (1U << bits) - 1;
  uint32_t after = 0;
  for (uint32_t shift = 0; shift < 32; shift += bits) {
    const uint32_t zigzag = delta >> shift & mask;
    after |= (((before >> shift) + (zigzag >> 1 ^ (0 - (zigzag & 1)))) & mask) << shift;
  }
  return after;
}

/// The stream ends in the element that comes before the first, and the modes of its channels.
void decode_attributes_of_version_1(const Layout& layout, std::string_view stream, char* elements) {
  const size_t channels = layout.stride / 4;
  const auto tail_size = max<size_t>(layout.stride + channels, 24);
  if (stream.size() < 1 + tail_size) throw InputError("it has no tail");
  const std::string_view modes = stream.substr(stream.size() - channels);
  std::vector<uint32_t> latest(channels);
  std::memcpy(latest.data(), modes.data() - layout.stride, layout.stride);

  ByteReader reader(stream.substr(1, stream.size() - 1 - tail_size));
  const size_t block_size =
      min(8192 / layout.stride / group_size * group_size, DeltaBytes{}.size());
  for (size_t first = 0; first < layout.count; first += block_size) {
    const size_t count = min(block_size, layout.count - first);
    const std::string_view controls = reader.take(channels);
    for (size_t channel = 0; channel < channels; ++channel) {
      std::array<DeltaBytes, 4> bytes{};
      for (size_t i = 0; i < 4; ++i) {
        bytes[i] =
            read_delta_bytes(reader, static_cast<uint8_t>(controls[channel]) >> (2 * i) & 3, count);
      }
      for (size_t i = 0; i < count; ++i) {
        const auto delta =
            std::bit_cast<uint32_t>(std::array{bytes[0][i], bytes[1][i], bytes[2][i], bytes[3][i]});
        latest[channel] = apply_delta(latest[channel], delta, modes[channel]);
        std::memcpy(elements + (first + i) * layout.stride + 4 * channel, &latest[channel], 4);
      }
    }
  }
  if (!reader.rest().empty()) throw InputError("bytes are left over");
}

/// Returns false if the stream is not valid.
bool decode_stream(const Layout& layout, std::string_view stream, char* elements) {
  if (layout.mode != CompressionMode::attributes || !stream.starts_with('\xa1')) {
    const auto* data = reinterpret_cast<const unsigned char*>(stream.data());
    return decoders[static_cast<size_t>(layout.mode)](elements, layout.count, layout.stride, data,
                                                      stream.size()) == 0;
  }
  try {
    decode_attributes_of_version_1(layout, stream, elements);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// From YCoCg to RGB. The top bit of alpha marks how many bits all four have.
template <class Code>
void undo_color_filter(char* elements, size_t count) {
  for (std::array<Code, 4> codes{}; count-- > 0; elements += sizeof codes) {
    std::memcpy(codes.data(), elements, sizeof codes);
    const int full = (1 << std::bit_width(max<Code>(codes[3], 1))) - 1;
    const int luma = codes[0];
    const int orange =
        static_cast<std::make_signed_t<Code>>(codes[1]);  // NOLINT(bugprone-signed-char-misuse)
    const int green =
        static_cast<std::make_signed_t<Code>>(codes[2]);  // NOLINT(bugprone-signed-char-misuse)
    const int alpha = codes[3] & full >> 1;
    const auto scaled = [&](int value) {
      return static_cast<Code>(
          std::lround(1.0 * clamp(value, 0, full) * std::numeric_limits<Code>::max() / full));
    };
    codes = {scaled(luma + orange - green), scaled(luma + green), scaled(luma - orange - green),
             scaled(alpha << 1 | (alpha & 1))};
    std::memcpy(elements, codes.data(), sizeof codes);
  }
}

void undo_filter(const Layout& layout, char* bytes) {
  switch (layout.filter) {
    case Filter::octahedral: return meshopt_decodeFilterOct(bytes, layout.count, layout.stride);
    case Filter::quaternion: return meshopt_decodeFilterQuat(bytes, layout.count, layout.stride);
    case Filter::exponential: return meshopt_decodeFilterExp(bytes, layout.count, layout.stride);
    case Filter::color:
      return (layout.stride == 4 ? undo_color_filter<uint8_t>
                                 : undo_color_filter<uint16_t>)(bytes, layout.count);
    default: return;
  }
}

}  // namespace

uint64_t meshopt_size(const JsonValue& extension, std::string_view compressed) {
  const Layout layout = read_layout(extension);
  const uint64_t size = layout.count * layout.stride;
  if (size > compressed.size() * best_ratio) {
    extension.fail(fmt::format("{} compressed bytes cannot hold {}", compressed.size(), size));
  }
  return size;
}

std::string decode_meshopt(const JsonValue& extension, std::string_view compressed) {
  const Layout layout = read_layout(extension);
  std::string bytes(meshopt_size(extension, compressed), 0);
  if (!decode_stream(layout, compressed, bytes.data()))
    extension.fail("the compressed data is truncated or damaged");
  undo_filter(layout, bytes.data());
  return bytes;
}

}  // namespace lambent::gltf
