#include "lambent/bake/sky.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace lambent::bake {
namespace {

// Written from EnvironmentMap's description, apart from the painter's own mapping.
Rgb seen_along(const Image& map, Vec3d direction) {
  const double u = 0.5 + std::atan2(direction.x, -direction.z) / (2 * pi);
  const double v = std::acos(normalize(direction).y) / pi;
  return map.at(min(static_cast<uint32_t>(u * map.width()), map.width() - 1),
                min(static_cast<uint32_t>(v * map.height()), map.height() - 1));
}

Rgb sun_on_level_ground(const Daylight& day) {
  return day.sun.irradiance * static_cast<float>(-normalize(day.sun.direction).y);
}

Rgb sky_on_level_ground(const Daylight& day) {
  const float row_angle = pi / static_cast<float>(day.sky.height());
  const float column_angle = 2 * pi / static_cast<float>(day.sky.width());
  Rgb irradiance{};
  for (uint32_t y = 0; y < day.sky.height() / 2; ++y) {
    const float polar = (static_cast<float>(y) + 0.5f) * row_angle;
    for (uint32_t x = 0; x < day.sky.width(); ++x) {
      irradiance += day.sky.at(x, y) * (std::cos(polar) * std::sin(polar));
    }
  }
  return irradiance * (row_angle * column_angle);
}

Rgb white_ground_radiance(const Daylight& day) {
  return (sun_on_level_ground(day) + sky_on_level_ground(day)) / pi;
}

TEST(Sky, GivesWhiteGroundARadianceOfOne) {
  EXPECT_NEAR(luminance(white_ground_radiance(paint_sky({}))), 1, 0.02);
}

TEST(Sky, GivesAClearDaysShareOfTheLight) {
  const Daylight day = paint_sky({});
  const float share = luminance(sky_on_level_ground(day)) / luminance(sun_on_level_ground(day));
  EXPECT_GT(share, 0.08);
  EXPECT_LT(share, 0.25);
}

TEST(Sky, IsBlueAtTheZenithAndPalerAtTheHorizon) {
  const Image map = paint_sky({}).sky;
  const Rgb zenith = seen_along(map, {0, 1, 0});
  const Rgb horizon = seen_along(map, {1, 0.03, 0});
  EXPECT_GT(zenith.z, 1.5 * zenith.y);
  EXPECT_GT(zenith.y, 1.3 * zenith.x);
  EXPECT_GT(luminance(horizon), 2 * luminance(zenith));
  EXPECT_LT(horizon.z / horizon.x, zenith.z / zenith.x / 2);
}

// Langley's method: at 30 degrees the light crosses one air mass more than at the zenith. The
// expected depths are Rayleigh's at sea level, and that of 300 Dobson units of ozone.
TEST(Sky, HasTheOpticalDepthOfCleanAir) {
  const Rgb one_mass = paint_sky({.sun_elevation = 90, .haze = 0}).sun.irradiance;
  const Rgb two_masses = paint_sky({.sun_elevation = 30, .haze = 0}).sun.irradiance;
  EXPECT_NEAR(std::log(one_mass.x / two_masses.x), 0.042 + 0.011, 0.005);
  EXPECT_NEAR(std::log(one_mass.y / two_masses.y), 0.098 + 0.027, 0.012);
  EXPECT_NEAR(std::log(one_mass.z / two_masses.z), 0.243 + 0.001, 0.024);
}

TEST(Sky, ReddensALowSun) {
  const Rgb high = paint_sky({}).sun.irradiance;
  const Rgb low = paint_sky({.sun_elevation = 2}).sun.irradiance;
  EXPECT_LT(high.x / high.z, 1.5);
  EXPECT_GT(low.x / low.z, 20);
  EXPECT_LT(luminance(low), luminance(high) / 4);
}

TEST(Sky, PutsTheSunAndItsGlowWhereItIsTold) {
  const Daylight day = paint_sky({.sun_elevation = 30, .sun_azimuth = 90});
  const Vec3d to_sun{std::sqrt(0.75), 0.5, 0};
  EXPECT_NEAR(dot(normalize(day.sun.direction), to_sun), -1, 1e-9);
  EXPECT_FLOAT_EQ(day.sun.diameter, 0.53f);
  EXPECT_GT(seen_along(day.sky, to_sun).x, 4 * seen_along(day.sky, {-to_sun.x, 0.5, 0}).x);
}

TEST(Sky, MovesLightFromSunToSkyInHaze) {
  const Daylight clear = paint_sky({});
  const Daylight hazy = paint_sky({.haze = 10});
  EXPECT_LT(hazy.sun.irradiance.y, 0.8 * clear.sun.irradiance.y);
  EXPECT_GT(sky_on_level_ground(hazy).y, 1.5 * sky_on_level_ground(clear).y);
  EXPECT_LT(white_ground_radiance(hazy).y, white_ground_radiance(clear).y);
}

TEST(Sky, LightsItsGround) {
  const Rgb albedo{0.6f, 0.4f, 0.2f};
  const Daylight day = paint_sky({.ground = albedo});
  const Rgb expected = albedo * white_ground_radiance(day);
  EXPECT_LT(length(seen_along(day.sky, {0, -1, 0}) - expected), 0.01);
}

TEST(Sky, HasTwilightButNoSunAfterSunset) {
  const Daylight dusk = paint_sky({.sun_elevation = -3, .sun_azimuth = 0});
  EXPECT_TRUE(is_black(dusk.sun.irradiance));
  EXPECT_GT(seen_along(dusk.sky, {0, 0.1, 1}).x, 2 * seen_along(dusk.sky, {0, 0.1, -1}).x);
  EXPECT_TRUE(is_black(white_ground_radiance(paint_sky({.sun_elevation = -30}))));
}

TEST(Sky, IsFiniteAtTheEndsOfItsRanges) {
  for (const float elevation : {-90.0f, 0.0f, 90.0f}) {
    const Daylight day = paint_sky({.sun_elevation = elevation, .haze = 100, .ground = {1, 1, 1}});
    EXPECT_TRUE(std::ranges::all_of(day.sky.pixels(), [](Rgb radiance) {
      return is_finite(radiance) && min_component(radiance) >= 0;
    })) << elevation;
  }
}

}  // namespace
}  // namespace lambent::bake
