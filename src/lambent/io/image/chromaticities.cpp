#include "lambent/io/image/chromaticities.hpp"

namespace lambent {
namespace {

// From CIE XYZ to the sharpened cone responses of the Bradford transform.
constexpr Transform bradford{
    {0.8951, -0.7502, 0.0389}, {0.2664, 1.7135, -0.0685}, {-0.1614, 0.0367, 1.0296}};

Vec3d xyz_of(Vec2 xy) { return {xy.x, xy.y, 1.0 - xy.x - xy.y}; }
Vec3d at_unit_luminance(Vec2 xy) { return xyz_of(xy) / double{xy.y}; }
Vec2 neutral_of(const Chromaticities& space) { return space.neutral.value_or(space.white); }

Transform primaries_of(const Chromaticities& space) {
  return {xyz_of(space.red), xyz_of(space.green), xyz_of(space.blue)};
}

// To cone responses, scaled so that those of the neutral colour are 1.
Transform to_adapted_cones(const Chromaticities& space) {
  const Transform primaries = primaries_of(space);
  const Vec3d amounts_in_white = primaries.inverse().vector(at_unit_luminance(space.white));
  const Vec3d neutral = bradford.vector(at_unit_luminance(neutral_of(space)));
  return Transform::scaling(Vec3d::all(1) / neutral) * bradford * primaries *
         Transform::scaling(amounts_in_white);
}

bool is_rec709(const Chromaticities& space) {
  const auto agree = [](Vec2 a, Vec2 b) { return length(xyz_of(a) - xyz_of(b)) < 1e-3; };
  const Chromaticities rec709;
  return agree(space.red, rec709.red) && agree(space.green, rec709.green) &&
         agree(space.blue, rec709.blue) && agree(space.white, rec709.white) &&
         agree(neutral_of(space), rec709.white);
}

bool spans_a_space(const Chromaticities& space) {
  return std::abs(primaries_of(space).determinant()) > 1e-6 && space.white.y > 0 &&
         neutral_of(space).y > 0;
}

}  // namespace

Transform to_rec709(const Chromaticities& space) {
  if (is_rec709(space) || !spans_a_space(space)) return {};
  return to_adapted_cones({}).inverse() * to_adapted_cones(space);
}

}  // namespace lambent
