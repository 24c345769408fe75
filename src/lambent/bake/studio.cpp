#include "lambent/bake/studio.hpp"

#include <array>

namespace lambent::bake {
namespace {

float smooth_step(float from, float to, float value) {
  const float t = clamp((value - from) / (to - from), 0.0f, 1.0f);
  return t * t * (3 - 2 * t);
}

/// A rectangle at unit distance that faces the origin.
struct SoftBox {
  Vec3 towards;
  Vec2 half_size;
  Rgb radiance;

  Rgb seen_along(Vec3 direction) const {
    const Vec3 forward = normalize(towards);
    const float depth = dot(direction, forward);
    if (depth <= 0) return {};
    const Vec3 right = normalize(cross(forward, {0, 1, 0}));
    const auto inside = [&](Vec3 axis, float half) {
      return smooth_step(half + 0.04f, half - 0.04f, std::abs(dot(direction, axis)) / depth);
    };
    return radiance * (inside(right, half_size.x) * inside(cross(right, forward), half_size.y));
  }
};

constexpr std::array<SoftBox, 4> soft_boxes{{
    {{-0.55f, 0.65f, 0.75f}, {0.36f, 0.28f}, {7.4f, 7.1f, 6.7f}},
    {{1.0f, 0.3f, 0.45f}, {0.3f, 0.42f}, {1.7f, 1.8f, 2.0f}},
    {{0.05f, 1.0f, -0.1f}, {0.45f, 0.25f}, {2.0f, 2.0f, 2.0f}},
    {{0.7f, 0.75f, -0.7f}, {0.35f, 0.12f}, {5.0f, 5.0f, 5.0f}},
}};

}  // namespace

Image paint_studio() {
  Image image({512, 256});
  for (uint32_t y = 0; y < image.height(); ++y) {
    const float polar = (static_cast<float>(y) + 0.5f) / static_cast<float>(image.height()) * pi;
    const Rgb backdrop = Rgb::all(mix(0.2f, 0.42f, smooth_step(-0.9f, 0.5f, std::cos(polar))));
    for (uint32_t x = 0; x < image.width(); ++x) {
      const float azimuth =
          (static_cast<float>(x) + 0.5f) / static_cast<float>(image.width()) * 2 * pi;
      const Vec3 direction{-std::sin(polar) * std::sin(azimuth), std::cos(polar),
                           std::sin(polar) * std::cos(azimuth)};
      Rgb radiance = backdrop;
      for (const SoftBox& box : soft_boxes) radiance += box.seen_along(direction);
      image.at(x, y) = radiance;
    }
  }
  return image;
}

}  // namespace lambent::bake
