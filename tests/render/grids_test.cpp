// Media on grids, against closed forms and the homogeneous medium.
#include "lambent/image/compare.hpp"
#include "render/stage.hpp"
#include "render/within.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

/// It fills the unit cube about the origin. `value` gets the middle of each voxel.
template <class Value>
std::shared_ptr<const Grid> grid_of(uint32_t side, const Value& value) {
  constexpr bool is_colored = std::is_same_v<decltype(value(Vec3{})), Rgb>;
  std::vector<float> values;
  const auto middle = [&](uint32_t index) {
    return (static_cast<float>(index % side) + 0.5f) / static_cast<float>(side) - 0.5f;
  };
  for (uint32_t i = 0; i < side * side * side; ++i) {
    const auto here = value(Vec3{middle(i), middle(i / side), middle(i / side / side)});
    if constexpr (is_colored) {
      values.insert(values.end(), {here.x, here.y, here.z});
    } else {
      values.push_back(here);
    }
  }
  return std::make_shared<const Grid>(make_grid({{side, side, side}, is_colored ? 3U : 1U, values},
                                                {Vec3d::all(-0.5), Vec3d::all(0.5)}));
}

std::shared_ptr<const Grid> constant_grid() {
  return grid_of(20, [](Vec3 /*point*/) { return 1.f; });
}

/// Lumps with empty space between them.
std::shared_ptr<const Grid> cloud_grid() {
  return grid_of(40, [](Vec3 p) {
    return max(std::sin(9 * p.x + 1) * std::cos(7 * p.y) * std::cos(8 * p.z) - 0.1f, 0.f);
  });
}

Vec3d transmittance(Vec3d depth) {
  return {std::exp(-depth.x), std::exp(-depth.y), std::exp(-depth.z)};
}

class Grids : public OnDevice {
 protected:
  /// All rays pass through the cube, along -Z.
  static Stage seen_through(GridVolume volume, float sky, uint32_t spp = 256) {
    Stage stage;
    stage.volumes = {std::move(volume)};
    stage.environment = even_sky(sky);
    stage.view({.look_from = {0, 0, 3}, .look_at = {0, 0, 0}, .orthographic_height = 0.9}, {32, 32},
               samples(spp));
    stage.settings.max_depth = 4096;
    return stage;
  }
};

TEST_P(Grids, ARampAbsorbsByItsIntegralInEachChannel) {
  const auto ramp = grid_of(32, [](Vec3 p) { return 2 * p.z + 1; });
  const Stage stage =
      seen_through({.density = ramp, .extinction = {0.2f, 1, 2}, .albedo = {}}, 1, 1024);
  EXPECT_TRUE(within(mean(render(stage)), transmittance({0.2, 1, 2}), 0.01));
}

TEST_P(Grids, AGridOfColoursIsColouredExtinction) {
  const auto colors = grid_of(16, [](Vec3 p) { return p.z > 0 ? Rgb{2, 0, 1} : Rgb{0, 1, 1}; });
  EXPECT_TRUE(within(mean(render(seen_through({.density = colors, .albedo = {}}, 1))),
                     transmittance({1, 0.5, 1}), 0.01));
}

TEST_P(Grids, ExtinctionIsPerUnitOfWorldLengthAndOverlapsAdd) {
  Stage stage = seen_through({.transform = Transform::scaling({1, 1, 2}),
                              .density = constant_grid(),
                              .extinction = Rgb::all(0.3f),
                              .albedo = {}},
                             1);
  stage.volumes.push_back({.transform = Transform::translation({0, 0, 0.8}),
                           .density = constant_grid(),
                           .extinction = Rgb::all(0.5f),
                           .albedo = {}});
  stage.box({3, 3, 0.5f}, {.surface = Volume{}, .interior = {.absorption = Rgb::all(0.4f)}});
  EXPECT_TRUE(within(mean(render(stage)), std::exp(-0.6 - 0.5 - 0.2), 0.01));
}

TEST_P(Grids, ItShadowsEveryKindOfLight) {
  // The floor is seen from below the cube, and lit through it.
  Stage stage;
  stage.sheet(-1, 0.02f, matte(1));
  stage.view({.look_from = {0, -0.9, 0},
              .look_at = {0, -1, 0},
              .up = {0, 0, 1},
              .orthographic_height = 0.01},
             {32, 32}, samples(512));
  const auto lit = [&](const auto& add_light) {
    Stage each = stage;
    add_light(each);
    const Rgb clear = mean(render(each));
    each.volumes = {{.density = constant_grid(), .extinction = {0.5f, 1, 1.5f}, .albedo = {}}};
    return within(mean(render(each)) / clear, transmittance({0.5, 1, 1.5}), 0.015);
  };
  EXPECT_TRUE(lit([](Stage& each) { each.point_lights = {{.position = {0, 2, 0}}}; }));
  EXPECT_TRUE(lit([](Stage& each) { each.distant_lights = {{}}; }));
  EXPECT_TRUE(lit([](Stage& each) { each.sheet(2, 0.1f, lamp(1)); }));
}

TEST_P(Grids, AConstantGridEqualsTheHomogeneousMedium) {
  const Rgb extinction{2, 3, 5};
  const Rgb albedo{0.9f, 0.7f, 0.5f};
  Stage stage;
  stage.sheet(-0.7f, 6, matte(0.5f));
  stage.sheet(1.5f, 1.5f, lamp(4));
  stage.point_lights = {{.position = {2, 0, 1}, .intensity = Rgb::all(4)}};
  stage.environment = even_sky(0.1f);
  stage.view({.look_from = {1, 0.5, 2.5}, .look_at = {0, 0, 0}, .fov = 30}, {4, 4}, samples(32768));
  Stage homogeneous = stage;
  homogeneous.box({1, 1, 1},
                  {.surface = Volume{},
                   .interior = {extinction - extinction * albedo, extinction * albedo, 0.5f}});
  stage.volumes = {
      {.density = constant_grid(), .extinction = extinction, .albedo = albedo, .anisotropy = 0.5f}};
  const Image expected = render(homogeneous);
  const Image found = render(stage);
  EXPECT_TRUE(within(mean(found), to_double(mean(expected)), 0.005));
  for (size_t i = 0; i < 16; ++i)
    EXPECT_TRUE(within(found.pixels()[i], to_double(expected.pixels()[i]), 0.03));
}

TEST_P(Grids, AWhiteCloudPassesTheFurnaceTest) {
  for (const bool has_shadow_rays : {false, true}) {
    Stage stage = seen_through({.density = cloud_grid(),
                                .extinction = {10, 20, 30},
                                .albedo = Rgb::all(1),
                                .anisotropy = 0.4f},
                               1, 128);
    stage.environment->shadow_rays = has_shadow_rays;
    EXPECT_TRUE(within(mean(render(stage)), 1, 0.005));
  }
}

TEST_P(Grids, AGridOfAlbedosMultipliesTheConstant) {
  const GridVolume plain{
      .density = cloud_grid(), .extinction = Rgb::all(8), .albedo = {0.2f, 0.4f, 0.8f}};
  GridVolume gridded = plain;
  gridded.albedo = Rgb::all(0.8f);
  gridded.albedo_grid = grid_of(9, [](Vec3 /*point*/) { return Rgb{0.25f, 0.5f, 1}; });
  const Rgb expected = mean(render(seen_through(plain, 1)));
  EXPECT_TRUE(within(mean(render(seen_through(gridded, 1))), to_double(expected), 0.005));
}

TEST_P(Grids, EmissionIsDimmedOnItsWayOut) {
  GridVolume fire{
      .density = constant_grid(), .extinction = Rgb::all(2), .albedo = {}, .emission = {1, 2, 3}};
  EXPECT_TRUE(
      within(mean(render(seen_through(fire, 0))), Vec3d{1, 2, 3} * ((1 - std::exp(-2)) / 2), 0.01));
  // A flame glows where there is no smoke too.
  fire.density = grid_of(8, [](Vec3 /*point*/) { return 0.f; });
  fire.emission_grid = grid_of(32, [](Vec3 p) { return 2 * p.z + 1; });
  EXPECT_TRUE(within(mean(render(seen_through(fire, 0))), {1, 2, 3}, 0.01));
}

TEST_P(Grids, TheCameraMayBeInside) {
  Stage stage = seen_through({.density = constant_grid(), .albedo = {}}, 1);
  stage.cameras[0].look_from = {0, 0, 0.25};
  EXPECT_TRUE(within(mean(render(stage)), std::exp(-0.75), 0.01));
}

TEST_P(Grids, TheBitsDoNotDependOnTheBvh) {
  Stage stage = seen_through({.density = cloud_grid(), .extinction = {10, 20, 30}}, 1, 2);
  stage.sphere({0.2, 0, 0}, 0.2f, white(Dielectric{}));
  stage.sheet(-0.2f, 3, matte(0.5f));
  stage.distant_lights = {{}};
  stage.settings.build_effort = BuildEffort::quick;
  const Image quick = render(stage);
  stage.settings.build_effort = BuildEffort::thorough;
  EXPECT_TRUE(same_bits(render(stage), quick));
}

LAMBENT_TEST_ON_EVERY_DEVICE(Grids);

}  // namespace
}  // namespace lambent::test
