// From a pixel to a ray.
#pragma once

#include "lambent/kernel/bvh/motion.hpp"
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

/// What of a camera can change with time.
struct CameraPose {
  Vec3 position, right, back;
  float pixel_size;
};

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

  LAMBENT_PORTABLE Camera posed(const CameraPose& pose) const {
    Camera moved = *this;
    moved.position = pose.position;
    moved.frame.z = normalize(pose.back);
    moved.frame.y = normalize(cross(pose.back, pose.right));
    moved.frame.x = cross(moved.frame.y, moved.frame.z);
    moved.pixel_size = pose.pixel_size;
    return moved;
  }

  /// Where it sees what lies at this offset from it, in pixels from the principal point. NaN if
  /// that is behind it.
  LAMBENT_PORTABLE Vec2 project(Vec3 offset) const {
    const Vec3 local = frame.to_local(offset);
    const float depth = orthographic ? 1 : (local.z < 0 ? -local.z : NAN);
    return Vec2{local.x, -local.y} * (1 / (depth * pixel_size));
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

  LAMBENT_PORTABLE float distance_to_far_plane(const Ray& ray) const {
    return (clip_far - depth_of(ray.origin)) / max(-dot(ray.direction, frame.z), 1e-20f);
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

struct CameraMotion {
  static constexpr uint32_t most_segments = 16;

  uint32_t segments = 0;  ///< 0 if it stands still while the shutter is open.
  bool has_neighbours = false;
  std::array<CameraPose, most_segments + 1> keys{};
  std::array<CameraPose, 2> neighbours{};  ///< In the next frame, and in the previous one.

  LAMBENT_PORTABLE CameraPose at(float time) const {
    const BetweenKeys between(time, segments);
    const CameraPose& a = keys[between.key];
    const CameraPose& b = keys[between.key + 1];
    return {between.mix(a.position, b.position), between.mix(a.right, b.right),
            between.mix(a.back, b.back), mix(a.pixel_size, b.pixel_size, between.share)};
  }
};

}  // namespace lambent::kernel
