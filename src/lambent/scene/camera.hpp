#pragma once

#include <string>

#include "lambent/base/bounds.hpp"
#include "lambent/scene/fields.hpp"
#include "lambent/scene/motion.hpp"

namespace lambent {

/// A pinhole, or a thin lens if it has an aperture.
struct Camera {
  std::string name;
  Vec3d look_from{0, 0, 0};
  Vec3d look_at{0, 0, -1};
  Vec3d up{0, 1, 0};
  double fov = 40;
  double aperture = 0;
  std::optional<double> focus_distance;
  std::optional<double> aspect_ratio;  ///< A model's camera keeps this width at any image size.
  std::optional<double> orthographic_height;
  double clip_near = 0;
  std::optional<double> clip_far;
  double shift_x = 0;
  double shift_y = 0;
  SharedMotion<CameraPose> motion;

  static constexpr Range<double> shift_range{-1000, 1000};

  static void for_each_field(auto&& visit) {
    const FieldInfo positive{.range = non_negative_range, .is_open = true};
    visit("look_from", "Where the camera is", &Camera::look_from, {.is_required = true});
    visit("look_at", "The point at the centre of the image", &Camera::look_at,
          {.is_required = true});
    visit("up", "Must not be along the line of sight", &Camera::up, {});
    visit("fov", "The vertical field of view, in degrees", &Camera::fov,
          {.range = {0, 180},
           .is_open = true,
           .range_error = "the field of view must be less than 180 degrees"});
    visit("aperture", "The diameter of the lens; 0 is a pinhole", &Camera::aperture,
          {non_negative_range});
    visit("focus_distance", "By default, the distance to look_at", &Camera::focus_distance,
          positive);
    visit("aspect_ratio", "Width over height, used when no size is given", &Camera::aspect_ratio,
          positive);
    visit("orthographic_height",
          "Makes rays parallel and the view this high, ignoring fov and the lens",
          &Camera::orthographic_height, positive);
    visit("clip_near", "The nearest visible depth along the axis", &Camera::clip_near,
          {non_negative_range});
    visit("clip_far", "The furthest visible depth; beyond clip_near", &Camera::clip_far, positive);
    const FieldInfo shift{.range = shift_range, .added_later = true};
    visit("shift_x", "Moves the view to the right by this share of its height, without turning it",
          &Camera::shift_x, shift);
    visit("shift_y", "Moves the view up by this share of its height, without turning it",
          &Camera::shift_y, shift);
  }

  struct Axes {
    Vec3d right, up, back;
  };

  /// An orthonormal basis.
  Axes axes() const;
  /// From its own space, in which it looks down -Z with +Y up, to the world with that axis up.
  Transform to_world(UpAxis world_up = UpAxis::y) const {
    const auto [x, y, z] = axes();
    return to_world_with(world_up, Transform{x, y, z, look_from});
  }
  /// The height of the view, in world units, at that distance.
  double height_at(double distance) const;
  /// Where its axis meets a picture of this size, in pixels from the top left corner.
  std::array<double, 2> principal_point(Size size) const {
    return {size.width / 2.0 - shift_x * size.height, size.height / 2.0 + shift_y * size.height};
  }
  bool is_shifted() const { return shift_x != 0 || shift_y != 0; }
  /// Removes the clipping planes, which suit only the position that they were set for.
  void unclip() {
    clip_near = 0;
    clip_far.reset();
  }

  friend bool operator==(const Camera&, const Camera&) = default;
};

}  // namespace lambent
