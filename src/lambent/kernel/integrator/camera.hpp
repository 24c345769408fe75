// From a pixel to a ray.
#pragma once

#include "lambent/kernel/options.hpp"
#include "lambent/kernel/sampling/frame.hpp"
#include "lambent/kernel/sampling/mappings.hpp"
#include "lambent/kernel/shapes/ray.hpp"

namespace lambent::kernel {

/// In pixels: about as sharp as a tent, with less ringing of the grid.
inline constexpr float gaussian_sigma = 0.4f;
inline constexpr float gaussian_radius = 3 * gaussian_sigma;

/// An offset from a pixel's centre, distributed as the filter is, so that all samples weigh alike.
LAMBENT_PORTABLE Vec2 sample_filter(PixelFilter filter, Vec2 u) {
  if (filter == PixelFilter::box) return u - Vec2{0.5f, 0.5f};
  if (filter == PixelFilter::tent) {
    const auto tent = [](float v) {
      return v < 0.5f ? std::sqrt(2 * v) - 1 : 1 - std::sqrt(2 - 2 * v);
    };
    return {tent(u.x), tent(u.y)};
  }
  const float within_radius = 1 - std::exp(-0.5f * square(gaussian_radius / gaussian_sigma));
  return on_circle(gaussian_sigma * safe_sqrt(-2 * std::log(1 - u.x * within_radius)), u.y);
}

/// No offset that `sample_filter` gives is longer.
LAMBENT_PORTABLE float filter_reach(PixelFilter filter) {
  if (filter == PixelFilter::gaussian) return 1.01f * gaussian_radius;
  return filter == PixelFilter::box ? 0.72f : 1.43f;
}

struct alignas(16) Camera {
  Vec3 position;
  Frame frame;           ///< Looks down -z.
  Vec2 principal_point;  ///< In pixels from the top left corner.
  float pixel_size;      ///< At unit distance, or at any if it is orthographic.
  float lens_radius;
  float focus_distance;
  PixelFilter filter;
  bool orthographic;
  float clip_near = 0;  ///< Rays start at this depth.
  float clip_far = infinity;

  /// With no lens and a box filter, so that `ray` goes through the very point that it is given.
  LAMBENT_PORTABLE Camera as_pinhole() const {
    Camera pinhole = *this;
    pinhole.filter = PixelFilter::box;
    pinhole.lens_radius = 0;
    return pinhole;
  }

  /// The distance along the camera's axis.
  LAMBENT_PORTABLE float depth_of(Vec3 point) const { return dot(position - point, frame.z); }
  /// Whether it sees the back of a face that has this point and this normal.
  LAMBENT_PORTABLE bool is_behind(Vec3 point, Vec3 normal) const {
    return dot(normal, orthographic ? frame.z : position - point) < 0;
  }
  /// Whether a camera ray's hit is beyond the far plane.
  LAMBENT_PORTABLE bool clips(const Ray& ray, const Hit& hit) const {
    return clip_far < infinity && depth_of(ray.at(hit.distance)) > clip_far;
  }

  /// In pixels from the principal point.
  LAMBENT_PORTABLE Vec2 centre_of(uint32_t x, uint32_t y) const {
    return Vec2{static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f} - principal_point;
  }

  LAMBENT_PORTABLE Ray ray(uint32_t x, uint32_t y, Vec2 u_filter, Vec2 u_lens) const {
    const Vec2 film = (centre_of(x, y) + sample_filter(filter, u_filter)) * pixel_size;
    if (orthographic) return {position + frame.to_world({film.x, -film.y, -clip_near}), -frame.z};
    Vec3 direction{film.x, -film.y, -1};
    Vec3 origin = position;
    if (lens_radius > 0) {
      const Vec2 disk = sample_disk(u_lens) * lens_radius;
      const Vec3 on_lens{disk.x, disk.y, 0};
      direction = direction - on_lens / focus_distance;
      origin += frame.to_world(on_lens);
    }
    const Vec3 per_depth = frame.to_world(direction);
    return {origin + per_depth * clip_near, normalize(per_depth)};
  }
};

}  // namespace lambent::kernel
