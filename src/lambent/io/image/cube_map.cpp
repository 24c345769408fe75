#include "lambent/io/image/cube_map.hpp"

#include <ImfEnvmap.h>
#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

#include <numbers>

#include "lambent/io/image/limits.hpp"

namespace lambent {
namespace {

// Along each side of a texel of the result. The cube's texels are smallest at its corners, and this
// many still keep the power of a sun that fills just one of them.
constexpr uint32_t samples_per_side = 4;

// Bilinear. A face's outermost texels lie on the cube's edges, so no lookup needs a second face.
Rgb look_up(const Image& faces, const Imath::V3f& direction) {
  const uint32_t side = faces.width();
  const Imath::Box2i window({0, 0}, {static_cast<int>(side) - 1, static_cast<int>(6 * side) - 1});
  Imf::CubeMapFace face{};
  Imath::V2f in_face;
  Imf::CubeMap::faceAndPixelPosition(direction, window, face, in_face);
  const Imath::V2f position = Imf::CubeMap::pixelPosition(face, window, in_face);

  const auto left = static_cast<uint32_t>(position.x);
  const auto top = static_cast<uint32_t>(position.y);
  const uint32_t right = min(left + 1, side - 1);
  const uint32_t bottom = min(top + 1, faces.height() - 1);
  const float across = position.x - static_cast<float>(left);
  return mix(mix(faces.at(left, top), faces.at(right, top), across),
             mix(faces.at(left, bottom), faces.at(right, bottom), across),
             position.y - static_cast<float>(top));
}

// The cosine and sine at the middle of each of `count` equal parts of `angle`.
std::vector<Vec2> subdivide(double angle, uint32_t count) {
  std::vector<Vec2> parts(count);
  for (uint32_t i = 0; i < count; ++i) {
    const double middle = angle * (i + 0.5) / count;
    parts[i] = {static_cast<float>(std::cos(middle)), static_cast<float>(std::sin(middle))};
  }
  return parts;
}

}  // namespace

Image equirectangular_from_cube(const Image& faces) {
  if (faces.height() != uint64_t{6} * faces.width()) {
    throw InputError(fmt::format("a cube map must be six times as high as it is wide, not {}x{}",
                                 faces.width(), faces.height()));
  }
  // Four faces go round the equator. A tiny cube gets more texels, to keep its edges in place.
  const auto height = max<int64_t>(int64_t{2} * faces.width(), 128);
  Image map(check_size(2 * height, height));
  const std::vector<Vec2> azimuths =
      subdivide(2 * std::numbers::pi, samples_per_side * map.width());
  const std::vector<Vec2> polars = subdivide(std::numbers::pi, samples_per_side * map.height());
  tbb::parallel_for(uint32_t{0}, map.height(), [&](uint32_t y) {
    for (const Vec2 polar :
         std::span(polars).subspan(size_t{y} * samples_per_side, samples_per_side)) {
      for (uint32_t i = 0; i < azimuths.size(); ++i) {
        const Imath::V3f direction(-azimuths[i].y * polar.y, polar.x, azimuths[i].x * polar.y);
        map.at(i / samples_per_side, y) +=
            look_up(faces, direction) / float{samples_per_side * samples_per_side};
      }
    }
  });
  return map;
}

}  // namespace lambent
