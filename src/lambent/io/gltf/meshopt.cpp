#include "lambent/io/gltf/meshopt.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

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
constexpr int unknown_version = -1;

struct Layout {
  CompressionMode mode;
  Filter filter;
  uint64_t count;
  uint64_t stride;
};

// The library asserts these conditions rather than reporting them.
bool stride_is_allowed(const Layout& layout) {
  if (layout.mode != CompressionMode::attributes) return layout.stride == 2 || layout.stride == 4;
  if (layout.filter == Filter::octahedral) return layout.stride == 4 || layout.stride == 8;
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
  if (layout.filter == Filter::color) filter->fail("the COLOR filter is not supported");
  if (layout.mode != CompressionMode::attributes && layout.filter != Filter::none) {
    filter->fail("indices cannot have a filter");
  }
  if (!stride_is_allowed(layout)) extension.at("byteStride").fail("does not suit mode and filter");
  if (layout.mode == CompressionMode::triangles && layout.count % 3 != 0) {
    extension.at("count").fail("must be a multiple of 3");
  }
  return layout;
}

void undo_filter(const Layout& layout, void* bytes) {
  switch (layout.filter) {
    case Filter::octahedral: return meshopt_decodeFilterOct(bytes, layout.count, layout.stride);
    case Filter::quaternion: return meshopt_decodeFilterQuat(bytes, layout.count, layout.stride);
    case Filter::exponential: return meshopt_decodeFilterExp(bytes, layout.count, layout.stride);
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
  const int status = decoders[static_cast<size_t>(layout.mode)](
      bytes.data(), layout.count, layout.stride,
      reinterpret_cast<const unsigned char*>(compressed.data()), compressed.size());
  if (status == unknown_version) {
    extension.fail("the compressed data is damaged, or too new for the installed meshoptimizer");
  }
  if (status != 0) extension.fail("the compressed data is truncated or damaged");
  undo_filter(layout, bytes.data());
  return bytes;
}

}  // namespace lambent::gltf
