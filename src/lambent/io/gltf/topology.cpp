#include "lambent/io/gltf/topology.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace lambent::gltf {
namespace {

enum class Mode : uint8_t { points, lines, line_loop, line_strip, triangles, strip, fan };

// Corners that the file has no data for all coincide, so no real mesh has many. Without a limit,
// one large count would claim gigabytes.
constexpr size_t most_implied_corners = 1 << 16;

Mode read_mode(const JsonValue& primitive) {
  const std::optional<JsonValue> mode = primitive.find("mode");
  return mode ? static_cast<Mode>(mode->integer(0, static_cast<uint64_t>(Mode::fan)))
              : Mode::triangles;
}

std::vector<uint32_t> count_up_to(uint32_t count) {
  std::vector<uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0U);
  return numbers;
}

void expect_corner_data(const Accessor& corners, const JsonValue& primitive) {
  if (corners.implied_count() <= most_implied_corners) return;
  primitive.fail(fmt::format("{} of its corners have no data", corners.implied_count()));
}

// The vertex at each corner, in drawing order.
std::vector<uint32_t> read_corners(const PrimitiveArrays& arrays, const Accessor& positions) {
  const JsonValue& primitive = arrays.json();
  const std::optional<Accessor> indices = arrays.indices();
  const Accessor& source = indices ? *indices : positions;
  expect_corner_data(source, primitive);
  if (!indices) return count_up_to(source.count());

  std::vector<uint32_t> corners(source.count());
  for (uint32_t i = 0; i < source.count(); ++i) {
    corners[i] = source.index(i);
    if (corners[i] >= positions.count()) {
      primitive.find("indices").value_or(primitive).fail(fmt::format(
          "index {} is out of range: the number of vertices is {}", corners[i], positions.count()));
    }
  }
  return corners;
}

// Renumbers the corners to count only the vertices that they use, and returns those.
std::vector<uint32_t> drop_unused_vertices(std::vector<uint32_t>& corners) {
  std::vector<uint32_t> used;
  std::unordered_map<uint32_t, uint32_t> new_numbers;
  for (uint32_t& corner : corners) {
    const auto [entry, is_new] = new_numbers.try_emplace(corner, used.size());
    if (is_new) used.push_back(corner);
    corner = entry->second;
  }
  return used;
}

std::vector<Triangle> assemble(Mode mode, std::span<const uint32_t> corners) {
  const size_t step = mode == Mode::triangles ? 3 : 1;
  std::vector<Triangle> triangles;
  triangles.reserve(corners.size() / step);
  for (size_t i = 0; i + 2 < corners.size(); i += step) {
    Triangle triangle{corners[mode == Mode::fan ? 0 : i], corners[i + 1], corners[i + 2]};
    // A strip zigzags, so every other triangle would face backwards.
    if (mode == Mode::strip && i % 2 == 1) std::swap(triangle[1], triangle[2]);
    triangles.push_back(triangle);
  }
  return triangles;
}

}  // namespace

PrimitiveArrays::PrimitiveArrays(JsonValue primitive, Accessors& accessors)
    : primitive_(std::move(primitive)), accessors_(accessors) {
  if (const auto extension = find_extension(primitive_, draco_extension)) {
    Buffers& buffers = accessors.buffers();
    const std::string_view bytes = buffers.view(extension->at("bufferView")).bytes;
    draco_ =
        buffers.document().read_once(*extension, [&] { return decode_draco(*extension, bytes); });
  }
}

std::optional<Accessor> PrimitiveArrays::indices() const {
  if (draco_) return Accessor(draco_->indices, /*normalized=*/false);
  const std::optional<JsonValue> reference = primitive_.find("indices");
  return reference ? std::optional(accessors_.indices(*reference)) : std::nullopt;
}

Accessor PrimitiveArrays::attribute(std::string_view name) const {
  const Accessor& declared = accessors_.get(primitive_.at("attributes").at(name));
  if (!draco_) return declared;
  const auto decoded = draco_->attributes.find(name);
  if (decoded == draco_->attributes.end()) return declared;
  // The decoded count is taken over the declared one, which some encoders leave as it was before
  // they merged vertices.
  return {*decoded->second, declared.is_normalized()};
}

PrimitiveKind kind_of(const JsonValue& primitive) {
  const Mode mode = read_mode(primitive);
  if (mode == Mode::points) return PrimitiveKind::points;
  return mode < Mode::triangles ? PrimitiveKind::lines : PrimitiveKind::triangles;
}

PrimitiveSize measure(const JsonValue& primitive, Accessors& accessors) {
  if (const auto extension = find_extension(primitive, draco_extension)) {
    const DracoSize size =
        draco_size(*extension, accessors.buffers().view(extension->at("bufferView")).bytes);
    return {size.triangles, size.vertices};
  }
  const Accessor& positions = accessors.get(primitive.at("attributes").at("POSITION"));
  const std::optional<JsonValue> indices = primitive.find("indices");
  const Accessor& corners = indices ? accessors.indices(*indices) : positions;
  expect_corner_data(corners, primitive);
  return {
      read_mode(primitive) == Mode::triangles ? corners.count() / 3 : max(corners.count(), 2U) - 2,
      min(positions.count(), corners.count())};
}

Topology read_topology(const PrimitiveArrays& arrays, Document& document) {
  const Accessor positions = arrays.attribute("POSITION");
  // Draco gives back separate triangles, even if they were a strip.
  const Mode mode = arrays.is_compressed() ? Mode::triangles : read_mode(arrays.json());
  std::vector<uint32_t> corners = read_corners(arrays, positions);
  if (mode == Mode::triangles && corners.size() % 3 != 0) {
    document.warn("incomplete triangles are skipped");
  }
  if (read_mode(arrays.json()) == Mode::points) {
    std::ranges::sort(corners);
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
    return {positions.count(), std::move(corners)};
  }
  // Some exporters give all primitives one vertex array; a copy for each would be quadratic.
  std::vector<uint32_t> vertices = positions.count() > corners.size()
                                       ? drop_unused_vertices(corners)
                                       : count_up_to(positions.count());
  return {positions.count(), std::move(vertices), assemble(mode, corners)};
}

}  // namespace lambent::gltf
