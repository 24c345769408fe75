#include "lambent/render/layers.hpp"

namespace lambent {
namespace {

using kernel::Survey;

struct LayerPlace {
  Aov aov;
  Survey survey;
  uint32_t plane;
  uint32_t first_channel;
};

constexpr std::array<LayerPlace, aov_names.size()> layer_places{{
    {Aov::albedo, Survey::surface, 0, 0},
    {Aov::normal, Survey::surface, 1, 0},
    {Aov::depth, Survey::centre, 0, 3},
    {Aov::position, Survey::centre, 0, 0},
    {Aov::uv, Survey::centre, 1, 0},
    {Aov::object_id, Survey::centre, 1, 2},
    {Aov::material_id, Survey::centre, 1, 3},
    {Aov::variance, Survey::noise, 0, 0},
    {Aov::samples, Survey::noise, 1, 0},
}};

template <class Take>
void for_each_pixel(const Snapshot& plane, const Take& take) {
  const uint64_t count = plane.size().area();
  std::vector<Vec4> piece(min<uint64_t>(count, 1 << 16));
  for (uint64_t first = 0; first < count; first += piece.size()) {
    piece.resize(min<uint64_t>(piece.size(), count - first));
    plane.read(first, 1, piece);
    for (size_t i = 0; i < piece.size(); ++i) take(first + i, piece[i]);
  }
}

}  // namespace

AovImage DeviceLayer::read() const {
  const size_t channels = channels_of(aov).size();
  AovImage layer{aov, plane->size(), std::vector<float>(plane->size().area() * channels)};
  for_each_pixel(*plane, [&](uint64_t pixel, Vec4 value) {
    const std::array numbers{value.x, value.y, value.z, value.w};
    for (size_t i = 0; i < channels; ++i) {
      layer.values[pixel * channels + i] = numbers[first_channel + i];
    }
  });
  return layer;
}

Image read_image_from(const Snapshot& plane) {
  Image image(plane.size());
  for_each_pixel(plane, [&](uint64_t pixel, Vec4 value) { image.pixels()[pixel] = value.xyz(); });
  return image;
}

void for_each_layer(AovSet wanted, const std::function<SurveyPlanes(Survey)>& survey,
                    const std::function<void(DeviceLayer)>& take) {
  std::optional<Survey> made;
  SurveyPlanes planes;
  for (const LayerPlace& place : layer_places) {
    if (!wanted.has(place.aov)) continue;
    if (made != place.survey) {
      planes = {};
      planes = survey(made.emplace(place.survey));
    }
    take({place.aov, planes.at(place.plane), place.first_channel});
  }
}

}  // namespace lambent
