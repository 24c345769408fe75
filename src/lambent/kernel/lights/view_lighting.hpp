// The light that differs between the views of one frame: how the environment is turned and dimmed,
// and a few lights that are in no BVH and that no camera sees.
#pragma once

#include "lambent/kernel/lights/area_light.hpp"
#include "lambent/kernel/lights/punctual_lights.hpp"

namespace lambent::kernel {

/// Where a ray runs into a light, and the pdf with which NEE samples that direction.
struct LightHit {
  Rgb radiance{};
  float pdf = 0;  ///< Zero if it misses.
  float distance = infinity;
};

/// It shines along `frame.z`, and rays pass through it.
struct alignas(16) RectLight {
  Vec3 centre;
  Frame frame;
  Vec2 size;
  Rgb radiance;

  LAMBENT_PORTABLE LightSample sample(Vec3 from, Vec2 u) const {
    const Vec3 point = centre + frame.to_world({(u.x - 0.5f) * size.x, (u.y - 0.5f) * size.y, 0});
    if (!(dot(from - point, frame.z) > 0)) return {};
    const float distance = length(point - from);
    const Vec3 direction = (point - from) / distance;
    return {direction, radiance, pdf(from, point), distance, short_of(point, direction, distance)};
  }

  /// `vertex` is where the ray's direction was sampled.
  LAMBENT_PORTABLE LightHit intersect(const Ray& ray, Vec3 vertex) const {
    const Vec3 origin = frame.to_local(ray.origin - centre);
    const Vec3 direction = frame.to_local(ray.direction);
    if (!(origin.z > 0 && direction.z < 0)) return {};
    const float distance = -origin.z / direction.z;
    const Vec3 point = abs(origin + direction * distance);
    if (!(2 * point.x <= size.x && 2 * point.y <= size.y)) return {};
    return {radiance, pdf(vertex, ray.at(distance)), distance};
  }

 private:
  LAMBENT_PORTABLE float pdf(Vec3 from, Vec3 point) const {
    return uniform_area_pdf(size.x * size.y, from, point, frame.z);
  }
};

/// A tagged union. The probabilities in `point` and `distant` are 1.
struct ViewLight {
  enum class Kind : uint32_t { point, distant, rect };

  Kind kind = Kind::point;
  float probability = 0;  ///< The chance of picking it among all lights.
  union {
    PointLight point{};
    DistantLight distant;
    RectLight rect;
  };

  LAMBENT_PORTABLE bool is_delta() const {
    return kind == Kind::point || (kind == Kind::distant && distant.is_delta());
  }

  LAMBENT_PORTABLE LightSample sample(Vec3 from, Vec2 u) const {
    LightSample light = kind == Kind::point     ? point.sample(from)
                        : kind == Kind::distant ? distant.sample(u)
                                                : rect.sample(from, u);
    light.pdf *= probability;
    return light;
  }

  LAMBENT_PORTABLE LightHit intersect(const Ray& ray, Vec3 vertex) const {
    LightHit hit;
    if (kind == Kind::rect) hit = rect.intersect(ray, vertex);
    if (kind == Kind::distant && distant.covers(ray.direction)) {
      hit = {distant.radiance(), distant.pdf()};
    }
    hit.pdf *= probability;
    return hit;
  }
};

/// By default it changes no bit of the scene's own light.
struct ViewLighting {
  Vec2 turn{1, 0};     ///< Of the environment about +Y, as a cosine and a sine.
  float strength = 1;  ///< Of the environment.
  /// The chance that NEE picks one of `lights`. The scene's lights share the rest.
  float probability = 0;
  uint32_t count = 0;
  std::array<ViewLight, 8> lights{};

  LAMBENT_PORTABLE Vec3 from_environment(Vec3 v) const {
    return {v.x * turn.x + v.z * turn.y, v.y, v.z * turn.x - v.x * turn.y};
  }
  LAMBENT_PORTABLE Vec3 to_environment(Vec3 v) const {
    return {v.x * turn.x - v.z * turn.y, v.y, v.z * turn.x + v.x * turn.y};
  }

  /// `u` is below `probability`.
  LAMBENT_PORTABLE const ViewLight& pick(float u) const {
    uint32_t index = 0;
    LAMBENT_KEEP_LOOP
    for (; index + 1 < count && u >= lights[index].probability; ++index) {
      u -= lights[index].probability;
    }
    return lights[index];
  }
};

}  // namespace lambent::kernel
