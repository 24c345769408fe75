// Faces that lie in one place. Each scene is tried turned, scaled and moved, with its numbers
// rounded as files round them, in both orders, and as instances.
#include <algorithm>

#include "lambent/image/compare.hpp"
#include "render/stage.hpp"
#include "render/within.hpp"
#include "support/random.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

enum class Rounding : uint8_t { none, floats, six_decimals, four_decimals };

struct Placing {
  const char* name;
  double degrees = 0;
  double scale = 1;
  Vec3d offset{};
  /// Unless it is none, the transforms go into the vertices, as an exporter would put them.
  Rounding rounding = Rounding::none;

  Transform transform() const {
    return Transform::translation(offset) * Transform::rotation({0.5, 0.3, -0.8}, degrees) *
           Transform::scaling(Vec3d::all(scale));
  }
};

constexpr std::array placings{
    Placing{"as it is"},
    Placing{"turned", 37},
    Placing{"tiny", 101, 1e-3},
    Placing{"huge", 163, 1e3},
    Placing{"far", 58, 1, {1e4, -3e3, 7e5}},
    Placing{"in floats", 37, 1, {}, Rounding::floats},
    Placing{"far, in floats", 74, 1, {300, 900, -500}, Rounding::floats},
    Placing{"in six decimals", 22, 1, {}, Rounding::six_decimals},
    Placing{"small, in six decimals", 48, 0.02, {}, Rounding::six_decimals},
    Placing{"in four decimals", 131, 1, {}, Rounding::four_decimals}};

Scene placed(Scene scene, const Placing& placing) {
  const Transform move = placing.transform();
  for (Instance& instance : scene.instances) {
    instance.transform = move * instance.transform;
    if (placing.rounding == Rounding::none) continue;
    for (Vec3& position : scene.meshes[instance.mesh].positions) {
      Vec3d point = instance.transform.point(to_double(position));
      const double scale = placing.rounding == Rounding::six_decimals ? 1e6 : 1e4;
      for (int axis = 0; axis < 3 && placing.rounding != Rounding::floats; ++axis) {
        point.set(axis, std::round(point[axis] * scale) / scale);
      }
      position = to_float(point);
    }
    instance.transform = {};
  }
  for (Material& material : scene.materials) {
    material.interior.absorption *= static_cast<float>(1 / placing.scale);
  }
  for (DistantLight& light : scene.distant_lights) light.direction = move.vector(light.direction);
  Camera& camera = scene.cameras[0];
  camera = {.look_from = move.point(camera.look_from),
            .look_at = move.point(camera.look_at),
            .fov = camera.fov};
  return scene;
}

/// A level square in `cells` x `cells` pieces that share no vertices, cut along the diagonal that
/// `make_quad` does not take.
Mesh make_tiles(float side, uint32_t cells, bool faces_up, uint32_t material) {
  Mesh mesh{.material = material};
  const auto line = [&](uint32_t i) {
    return side * (static_cast<float>(i) / static_cast<float>(cells) - 0.5f);
  };
  for (uint32_t cell = 0; cell < cells * cells; ++cell) {
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    for (const uint32_t corner : {0, 1, 2, 3}) {
      mesh.positions.push_back(
          {line(cell % cells + corner % 2), 0, line(cell / cells + corner / 2)});
    }
    mesh.triangles.push_back({first, first + 3, first + 1});
    mesh.triangles.push_back({first, first + 2, first + 3});
  }
  for (Triangle& triangle : mesh.triangles) {
    if (!faces_up) std::swap(triangle[1], triangle[2]);
  }
  return mesh;
}

Mesh reversed(Mesh mesh, uint32_t material) {
  for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
  mesh.material = material;
  return mesh;
}

Material blended(Rgb color, float opacity) {
  return {.color = {color}, .alpha_mode = AlphaMode::blend, .opacity = {opacity}};
}
Material smoke(float absorption) {
  return {.surface = Volume{}, .interior = {Rgb::all(absorption)}};
}
Material glass_of(float ior) { return white(Dielectric{{0}, ior}); }
Material thin_glass() { return white(Dielectric{{0}, 1.5f, true}); }

/// Fresnel's reflectance at normal incidence.
double head_on(double from, double into) { return square((from - into) / (from + into)); }

class Contacts : public OnDevice {
 protected:
  void tiles(float side, uint32_t cells, bool faces_up, const Material& material,
             double height = 0) {
    stage.place(make_tiles(side, cells, faces_up, stage.add(material)),
                Transform::translation({0, height, 0}));
  }
  void box_between(double bottom, double top, float side, const Material& material) {
    stage.place(make_box({side, static_cast<float>(top - bottom), side}, stage.add(material)),
                Transform::translation({0, (bottom + top) / 2, 0}));
  }
  /// Gives a white floor a radiance of 1.
  void sun_overhead() { stage.distant_lights.push_back({.irradiance = Rgb::all(pi)}); }
  void look(Vec3d from, Vec3d at = {}, uint32_t spp = 256) {
    stage.view({.look_from = from, .look_at = at, .fov = 3}, {4, 4}, spp);
  }

  /// Calls `check` with each picture.
  template <class Check>
  void in_every_way(const Check& check) {
    constexpr std::array ways{"", ", backwards", ", instanced"};
    for (const Placing& placing : placings) {
      Scene scene = placed(stage, placing);
      for (const int way : {0, 1, 2}) {
        SCOPED_TRACE(std::string(placing.name) + ways[way]);
        if (way == 1) std::ranges::reverse(scene.instances);
        std::shared_ptr<bake::Geometry> shapes;
        if (way == 2) {
          shapes = std::make_shared<bake::Geometry>(bake::bake_movable_geometry(scene));
          bake::move_objects(scene, *shapes);
        }
        renderer().set_scene(scene, Changes::all(), shapes);
        ASSERT_TRUE(renderer().render());
        check(renderer().picture());
      }
    }
  }

  void expect_radiance(Vec3d expected, double share) {
    in_every_way(
        [&](const Picture& picture) { EXPECT_TRUE(within(mean(picture.color), expected, share)); });
  }
  void expect_radiance(double expected, double share) {
    expect_radiance(Vec3d::all(expected), share);
  }

  Stage stage;
};
LAMBENT_TEST_ON_EVERY_DEVICE(Contacts);

TEST_P(Contacts, NothingThatStandsOnAFloorLetsLightThroughIt) {
  for (const Material& box :
       {glass_of(1.5f), smoke(0.1f), thin_glass(), blended(Rgb::all(1), 0.3f)}) {
    for (const bool floor_faces_up : {true, false}) {
      for (const double side : {1, -1}) {
        stage = {};
        box_between(0, 1, 1, box);
        tiles(40, 3, floor_faces_up, matte(0.5f));
        tiles(10, 1, true, lamp(1), -2 * side);
        look({0.1, 3 * side, 0.2}, {}, 32);
        expect_radiance(0, 0);
      }
    }
  }
}

TEST_P(Contacts, FogOnAFloorDimsItByBeersLaw) {
  box_between(0, 2, 6, smoke(0.3f));
  stage.sheet(0, 40, matte(0.5f));
  sun_overhead();
  look({0, 5, 0}, {}, 16);
  expect_radiance(0.5 * std::exp(-2 * 2 * 0.3), 0.002);
}

// With a gap under the glass, the floor's light would cross one more surface and not be squeezed.
TEST_P(Contacts, GlassTouchesTheFloor) {
  box_between(0, 1, 4, glass_of(1.5f));
  stage.sheet(0, 40, lamp(1));
  look({0, 3, 0}, {}, 1024);
  expect_radiance((1 - head_on(1, 1.5)) / square(1.5), 0.005);
}

TEST_P(Contacts, TwoSolidsThatTouchHaveOneSurfaceBetweenThem) {
  for (const float lower : {1.5f, 1.33f, 2.4f}) {
    stage = {};
    box_between(1, 2, 3, glass_of(1.5f));
    box_between(0, 1, lower == 1.5f ? 3 : 4, glass_of(lower));
    stage.sheet(-1, 40, lamp(1));
    look({0, 5, 0}, {}, 2048);
    // Stokes: in a pile of plates, R / T adds up.
    double odds = 0;
    for (const double r : {head_on(1, 1.5), head_on(1.5, lower), head_on(lower, 1)})
      odds += r / (1 - r);
    expect_radiance(1 / (1 + odds), 0.01);
  }
}

TEST_P(Contacts, ASolidWhoseFacesAreDoubledIsThatSolid) {
  Material tinted = glass_of(1.5f);
  tinted.interior.absorption = Rgb::all(0.5f);
  Mesh box = make_box({3, 1, 3}, stage.add(tinted));
  const Mesh backs = reversed(box, 0);
  box.triangles.insert(box.triangles.end(), backs.triangles.begin(), backs.triangles.end());
  stage.place(box);
  stage.sheet(-2, 40, lamp(1));
  look({0, 5, 0}, {}, 1024);
  const double r = head_on(1, 1.5);
  expect_radiance(square(1 - r) * std::exp(-0.5) / (1 - square(r) * std::exp(-1.0)), 0.01);
}

TEST_P(Contacts, EightMediaNestAlsoWhereTheirBoundsAreFlush) {
  for (const bool flush : {false, true}) {
    stage = {};
    double depth = 0;
    for (int i = 0; i < 8; ++i) {
      const double bottom = i * 0.25;
      box_between(bottom, flush ? 4 : 4 - bottom, 4 - 0.25f * static_cast<float>(i),
                  smoke(0.05f * static_cast<float>(i + 1)));
      depth +=
          0.05 * (i + 1) * (i < 7 ? (flush ? 0.25 : 0.5) : (flush ? 4 - bottom : 4 - 2 * bottom));
    }
    stage.sheet(-1, 40, matte(1));
    sun_overhead();
    look({0, 12, 0}, {}, 4);
    expect_radiance(std::exp(-2 * depth), 0.003);
  }
}

TEST_P(Contacts, OfBackToBackTwinsARayMeetsTheOneThatFacesIt) {
  for (const uint32_t back_cells : {0, 1, 4}) {
    for (const double side : {1, -1}) {
      stage = {};
      stage.environment = even_sky(1);
      stage.sheet(0, 2, {.color = {{0.8f, 0.2f, 0.1f}}});
      if (back_cells == 0) {
        stage.place(reversed(stage.meshes[0], stage.add(matte(0.4f))),
                    stage.instances[0].transform);
      } else {
        tiles(2, back_cells, false, matte(0.4f));
      }
      look({1, 4 * side, 2}, {}, 8);
      stage.settings.aov = {Aov::material_id, Aov::albedo};
      const Vec3d expected = side > 0 ? Vec3d{0.8, 0.2, 0.1} : Vec3d::all(0.4);
      in_every_way([&](const Picture& picture) {
        EXPECT_TRUE(within(mean(picture.color), expected, 1e-3));
        EXPECT_THAT(picture.find(Aov::material_id)->values, testing::Each(side > 0 ? 1 : 2));
        EXPECT_NEAR(picture.find(Aov::albedo)->values[0], expected.x, 1e-6);
      });
    }
  }
}

TEST_P(Contacts, TwinsPassLightAsOneSurface) {
  struct Pair {
    Material front, back;
    uint32_t back_cells;
    double passing;
  };
  const Material half = blended({}, 0.5f);
  for (const Pair& pair : {Pair{half, half, 1, 0.5}, Pair{half, blended({}, 0.9f), 3, 0.5},
                           Pair{thin_glass(), thin_glass(), 2, 1 - head_on(1, 1.5)}}) {
    stage = {};
    stage.sheet(0, 2, pair.front);
    tiles(2, pair.back_cells, false, pair.back);
    const Stage twins = stage;
    stage.sheet(-1, 40, lamp(1));
    look({0, 4, 0}, {}, 2048);
    expect_radiance(pair.passing, 0.025);

    // A shadow ray comes from below, so there the pair is the other way up.
    stage = twins;
    for (Instance& each : stage.instances)
      each.transform = Transform::rotation({1, 0, 0}, 180) * each.transform;
    stage.sheet(-1, 40, matte(1));
    sun_overhead();
    stage.settings.max_depth = 1;
    look({0, -0.5, 1}, {0, -1, 0}, 4);
    expect_radiance(pair.passing, 1e-3);
  }
}

TEST_P(Contacts, ATwinThatCanBeSeenThroughHidesAnOpaqueBack) {
  for (const bool cut_alike : {true, false}) {
    stage = {};
    stage.environment = even_sky(1);
    stage.place(make_quad({2, 0, 0}, {0, 0, -2}, stage.add(blended({}, 0.25f))));
    Mesh back = reversed(stage.meshes[0], stage.add(matte(0)));
    if (!cut_alike) back.triangles = {{0, 3, 1}, {1, 3, 2}};
    stage.place(back);
    stage.view({.look_from = {1, 4, -1}, .look_at = {1, 0, -1}, .fov = 10}, {8, 8}, 1024);
    EXPECT_TRUE(within(mean(render(stage)), 0.75, 0.01)) << cut_alike;
  }
}

TEST_P(Contacts, ADecalLiesOverItsFace) {
  // The decal is larger than the face, and still comes first.
  for (const float side : {1.0f, 5.0f}) {
    stage = {};
    stage.environment = even_sky(1);
    tiles(3, 5, true, {.color = {{0.1f, 0.6f, 0.9f}}});
    stage.sheet(0, side, blended({0.8f, 0.2f, 0.1f}, 0.6f));
    look({2, 3, 1}, {}, 2048);
    expect_radiance(Vec3d{0.8, 0.2, 0.1} * 0.6 + Vec3d{0.1, 0.6, 0.9} * 0.4, 0.025);
  }
}

TEST_P(Contacts, ADoubleSidedDecalMayBeWoundAgainstItsFace) {
  stage.environment = even_sky(1);
  tiles(3, 5, true, matte(0.1f));
  tiles(1, 1, false, blended(Rgb::all(0.8f), 0.9f));
  look({2, 3, 1}, {}, 1024);
  expect_radiance(0.73, 0.015);
}

TEST_P(Contacts, AFloorOfABoxsOwnSizeIsNotItsTwin) {
  for (const Material& box : {thin_glass(), blended(Rgb::all(1), 0.3f)}) {
    stage = {};
    box_between(0, 1, 2, box);
    Mesh floor = reversed(stage.meshes[0], stage.add(matte(0.5f)));
    floor.triangles = {floor.triangles[4], floor.triangles[5]};
    stage.place(floor, stage.instances[0].transform);
    tiles(1, 1, true, lamp(1), 0.5);
    look({0.1, -3, 0.2}, {}, 16);
    expect_radiance(0, 0);
  }
}

TEST_P(Contacts, OfMoreFacesThanATraversalCollectsTheFirstStillWins) {
  stage.environment = even_sky(1);
  for (uint32_t i = 0; i < 40; ++i) {
    const uint32_t rank = i * 17 % 40;
    tiles(1 + 0.1f * static_cast<float>(rank), 1 + i % 3, true, matte(rank == 0 ? 0.8f : 0.1f));
  }
  std::rotate(stage.instances.begin(), stage.instances.begin() + 13, stage.instances.end());
  look({1, 5, 0.5}, {}, 4);
  expect_radiance(0.8, 1e-3);

  stage = {};
  for (int i = 0; i < 20; ++i) stage.sheet(0, 1, i < 19 ? matte(0) : lamp(2));
  look({1, 5, 0.5}, {}, 4);
  expect_radiance(2, 1e-3);
}

TEST_P(Contacts, TintedGlassOnAWallShowsTheWall) {
  Material tinted = thin_glass();
  tinted.color = {{1, 0.5f, 0.25f}};
  stage.sheet(0, 1, tinted);
  tiles(4, 2, true, matte(0.8f));
  sun_overhead();
  look({0.3, 4, 0}, {}, 512);
  expect_radiance(Vec3d{1, 0.5, 0.25} * (0.8 * (1 - head_on(1, 1.5))), 0.01);
}

TEST_P(Contacts, TheSmallerPatchLiesOverTheLargerHoweverEitherIsCut) {
  stage.environment = even_sky(1);
  tiles(8, 32, true, matte(0.1f));
  tiles(2, 16, true, matte(0.3f));
  stage.sheet(0, 1, matte(0.7f));
  // More of its mesh lies elsewhere, and does not make the patch any larger.
  Mesh& marks = stage.meshes.back();
  marks.uvs.clear();
  marks.positions.insert(marks.positions.end(), {{9, 0, 0}, {19, 0, 0}, {9, 0, -10}});
  marks.triangles.push_back({4, 5, 6});
  for (const Vec3d from : {Vec3d{1, 3, 2}, Vec3d{1, -3, 2}, Vec3d{0.4, 0.02, 0}}) {
    look(from, {}, 4);
    stage.cameras[0].fov = 1;
    expect_radiance(0.7, 1e-3);
  }
  look({0.75, 3, 0}, {0.75, 0, 0}, 4);
  expect_radiance(0.3, 1e-3);
}

TEST_P(Contacts, OnlyExactDuplicatesGoByTheOrderOfTheFile) {
  const auto both_orders = [&] {
    stage.environment = even_sky(1);
    look({0.5, 4, 0}, {0.5, 0, 0}, 4);
    const float first = mean(render(stage)).x;
    std::ranges::reverse(stage.instances);
    return std::pair(first, mean(render(stage)).x);
  };
  const auto is_one_of_the_two =
      testing::AnyOf(testing::FloatNear(0.2f, 1e-4f), testing::FloatNear(0.6f, 1e-4f));
  for (const bool shifted : {false, true}) {
    stage = {};
    stage.sheet(0, 2, matte(0.2f));
    if (shifted) stage.quad({1, 0, 0}, {2, 0, 0}, {0, 0, -2}, matte(0.6f));
    if (!shifted) tiles(2, 1, true, matte(0.6f));
    const auto [forwards, backwards] = both_orders();
    EXPECT_THAT(forwards, is_one_of_the_two);
    EXPECT_EQ(forwards, backwards);
  }
  stage = {};
  stage.sheet(0, 2, matte(0.2f));
  stage.sheet(0, 2, matte(0.6f));
  EXPECT_THAT(both_orders(),
              testing::Pair(testing::FloatNear(0.2f, 1e-4f), testing::FloatNear(0.6f, 1e-4f)));
}

/// Of a square of that side at height 1, from the point under its middle.
double square_form_factor(double side) {
  const double sine = side / 2 / std::sqrt(1 + square(side / 2));
  return 4 / pi * sine * std::atan(sine);
}

TEST_P(Contacts, ALampThatIsFlushWithACeilingShinesOnce) {
  for (const int lamp_kind : {0, 1, 2, 3, 4}) {
    SCOPED_TRACE(lamp_kind);
    stage = {};
    tiles(10, 7, lamp_kind == 1, matte(0), 1);
    tiles(1, 1, lamp_kind == 4, lamp(10), 1);             // Wound into the ceiling.
    if (lamp_kind == 2) tiles(1, 2, true, lamp(10), 1);   // Its own back.
    if (lamp_kind == 3) tiles(1, 3, false, lamp(10), 1);  // A duplicate.
    stage.sheet(0, 0.2f, matte(0.5f));
    look({0, 0.3, 0.3}, {}, 1024);
    expect_radiance(0.5 * 10 * square_form_factor(1), 0.015);
  }
}

TEST_P(Contacts, ADecalOnALampTakesItsShareOfTheLight) {
  tiles(2, 3, false, lamp(1), 1);
  tiles(1, 1, false, blended({}, 0.5f), 1);
  stage.sheet(0, 0.2f, matte(1));
  look({0, 0.3, 0.3}, {}, 1024);
  expect_radiance(square_form_factor(2) - 0.5 * square_form_factor(1), 0.015);
}

TEST_P(Contacts, FacesThatAreReallyApartKeepTheirOrder) {
  stage.environment = even_sky(1);
  stage.sheet(0, 2, matte(0.2f));
  stage.sheet(-0.002f, 1, matte(0.9f));
  look({1, 3, 2}, {}, 4);
  expect_radiance(0.2, 1e-3);
}

TEST_P(Contacts, TheBuildEffortChangesNoBit) {
  stage.environment = even_sky(0.3f);
  tiles(8, 48, true, matte(0.5f));
  tiles(8, 5, false, matte(0.2f));
  tiles(3, 7, true, blended({0.9f, 0.1f, 0.1f}, 0.5f));
  box_between(0, 1, 1, glass_of(1.5f));
  box_between(1, 1.5, 2, thin_glass());
  box_between(0, 2, 4, {.surface = Volume{}, .interior = {.scattering = Rgb::all(0.2f)}});
  tiles(4, 6, false, matte(0.7f), 2);
  tiles(1, 2, false, lamp(5), 2);
  stage.view({.look_from = {3, 1.7, 5}, .look_at = {0, 0.5, 0}}, {32, 32}, samples(8));
  for (const Placing& placing : placings) {
    Scene scene = placed(stage, placing);
    scene.settings.build_effort = BuildEffort::thorough;
    const Image thorough = render(scene);
    scene.settings.build_effort = BuildEffort::quick;
    EXPECT_TRUE(same_bits(render(scene), thorough)) << placing.name;
  }
}

TEST_P(Contacts, CopiesOfATriangleAreNotTraced) {
  constexpr uint32_t copies = 150'000;
  const Mesh triangle{.positions = {{-2, 0, 2}, {2, 0, 2}, {0, 0, -2}}, .triangles = {{0, 1, 2}}};
  for (const int way : {0, 1, 2, 3}) {
    stage = {};
    stage.environment = even_sky(1);
    stage.add({.color = {Rgb::all(0.25f)}, .emission = {Rgb::all(0.5f)}});
    stage.place(triangle);
    if (way == 0) stage.meshes[0].triangles.resize(copies, triangle.triangles[0]);
    if (way == 1) stage.instances.resize(copies);
    for (uint32_t i = 1; way == 2 && i < copies; ++i) stage.place(triangle);
    // Each coordinate is off by up to a millionth.
    Random random;
    for (uint32_t i = 1; way == 3 && i < copies; ++i) {
      Mesh& mesh = stage.meshes[0];
      for (const Vec3 corner : triangle.positions)
        mesh.positions.push_back(corner + random.in_cube() * 1e-6f);
      mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    look({0, 4, 0}, {}, 16);
    EXPECT_TRUE(within(mean(render(stage)), 0.75, 1e-3)) << way;
    EXPECT_LE(renderer().baked_scene().geometry().arrays.primitives.size(), 8U) << way;
  }
}

}  // namespace
}  // namespace lambent::test
