#include "support/baked_scene.hpp"
#include "support/chi_square.hpp"
#include "support/vectors.hpp"

namespace lambent {
namespace {

using kernel::LightSample;
using test::all_features;
using test::BakedScene;
using test::is_near;
using test::Random;

/// What a path finds in a direction: the radiance, and the density of light sampling for it.
kernel::EnvironmentValue look(const BakedScene& baked, const kernel::Ray& ray) {
  const kernel::SceneView& view = baked.view();
  const kernel::Hit hit = baked.trace(ray);
  if (!hit.found()) {
    for (uint32_t i = 0; i < view.lights.distant_lights.size; ++i) {
      const kernel::DistantLight& sun = view.lights.distant_lights[i];
      if (sun.covers(ray.direction)) return {sun.radiance(), sun.pdf()};
    }
    return view.lights.background<all_features>({}, ray.direction);
  }
  const kernel::SurfacePoint point = baked.locate(ray, hit);
  return {view.appearance.materials[point.material].emission.value,
          view.lights.pdf<all_features>(view.geometry, {}, ray.origin, point)};
}

bool arrives(const BakedScene& baked, Vec3 from, const LightSample& light) {
  if (light.pdf == 0) return false;
  if (light.distance == infinity) return !baked.trace({from, light.direction}).found();
  return !baked.is_hidden(light, from);
}

/// Tests both the samples' distribution and the density that each reports. Hidden ones fail.
void expect_consistent(const BakedScene& baked, Vec3 from, const test::Cone& cone = {}) {
  int disagreements = 0;
  const auto sample = [&](Random& random) -> std::optional<Vec3> {
    const LightSample light = baked.sample_light(from, random);
    if (!arrives(baked, from, light)) return std::nullopt;
    const kernel::EnvironmentValue found = look(baked, {from, light.direction});
    if (!(std::abs(found.pdf / light.pdf - 1) < 0.01f &&
          length(found.radiance - light.radiance) <= 0.01f * length(light.radiance))) {
      ++disagreements;
    }
    return light.direction;
  };
  const auto pdf = [&](Vec3 direction) { return look(baked, {from, direction}).pdf; };
  EXPECT_TRUE(test::directions_follow(sample, pdf, cone));
  // Rounding can put a sample on the other side of an outline.
  EXPECT_LT(disagreements, 50);
}

/// On a surface that faces `normal`, by light sampling alone.
double irradiance(const BakedScene& baked, Vec3 from, Vec3 normal) {
  constexpr int count = 100'000;
  Random random;
  double sum = 0;
  for (int i = 0; i < count; ++i) {
    const LightSample light = baked.sample_light(from, random);
    if (!arrives(baked, from, light)) continue;
    sum += luminance(light.radiance) * max(dot(light.direction, normal), 0.0f) / light.pdf;
  }
  return sum / count;
}

Scene glowing(Scene scene) {
  scene.materials[0].emission.value = {1, 1, 1};
  return scene;
}

Scene octant_light() {
  Mesh mesh;
  test::add_triangle(mesh, {1, 0, 0}, {0, 1, 0}, {0, 0, 1});
  return glowing(test::scene_of(mesh));
}

TEST(TriangleLight, SamplesFollowThePdf) {
  const BakedScene baked(octant_light());
  expect_consistent(baked, {0, 0, 0}, {{1, 1, 1}, radians(60)});
  expect_consistent(baked, {0.5f, 0.4f, 0.4f});
  expect_consistent(baked, Vec3::all(100), {{-1, -1, -1}, 0.005});
}

TEST(TriangleLight, GivesLambertsIrradiance) {
  EXPECT_NEAR(irradiance(BakedScene(octant_light()), {}, {0, 0, 1}), pi / 4, 0.008);
}

TEST(TriangleLight, SingleSidedShinesFromItsFrontAlsoInAMirror) {
  Scene scene = octant_light();
  scene.materials[0].double_sided = false;
  scene.instances.push_back({.transform = Transform::scaling({-1, -1, -1})});
  for (const uint64_t copy_budget : {0, 100}) {
    const BakedScene baked(scene, copy_budget);
    EXPECT_EQ(irradiance(baked, {}, {0, 0, -1}), 0);
    EXPECT_GT(irradiance(baked, Vec3::all(-1), {0, 0, 1}), 0);
  }
}

TEST(SphereLight, SamplesFollowThePdf) {
  const BakedScene baked(glowing(test::scene_of({Sphere{.radius = 2}})));
  for (const float distance : {2.01f, 5.0f, 2e3f}) {
    SCOPED_TRACE(distance);
    const Vec3 away{0.48f, 0.6f, -0.64f};
    expect_consistent(baked, away * distance, {-away, 1.1 * std::asin(2 / distance)});
  }
  expect_consistent(baked, {0, 0, 0});
  expect_consistent(baked, {0.3f, -1.5f, 0.4f});
}

TEST(SphereLight, GivesTheAnalyticIrradiance) {
  const BakedScene baked(glowing(test::scene_of({Sphere{}})));
  for (const float distance : {1.5f, 1e2f, 1e4f}) {
    EXPECT_NEAR(irradiance(baked, {0, distance, 0}, {0, -1, 0}) * square(distance), pi, 0.01 * pi)
        << distance;
  }
  EXPECT_NEAR(irradiance(baked, {0.2f, 0.1f, 0}, {0, 1, 0}), pi, 0.02 * pi);
}

TEST(GradientSky, SamplesFollowThePdf) {
  for (const Gradient& gradient : {Gradient{{1, 1, 1}, {1, 1, 1}}, Gradient{{0, 0, 0}, {1, 2, 3}},
                                   Gradient{{5, 1, 0}, {0, 0, 1}}}) {
    expect_consistent(BakedScene({.environment = Environment{gradient, 0, 2, true}}), {});
  }
}

Scene under(const Image& image, float rotation = 0) {
  return {.environment = Environment{EnvironmentMap{std::make_shared<Image>(image)}, rotation}};
}

TEST(EnvironmentMap, SamplesFollowThePdf) {
  Random random;
  for (const Size size : {Size{1, 1}, Size{2, 1}, Size{1, 2}, Size{3, 3}, Size{16, 8}}) {
    SCOPED_TRACE(testing::Message() << size.width << "x" << size.height);
    Image image(size);
    for (Rgb& texel : image.pixels()) texel = square(random.in_cube());
    expect_consistent(BakedScene(under(image, size.width == 2 ? 0 : 37)), {});
  }
}

TEST(EnvironmentMap, SamplesFollowASunAtTheSeamOrAPole) {
  for (const uint32_t row : {0, 9, 31}) {
    SCOPED_TRACE(row);
    Image image({64, 32}, Rgb::all(row == 31 ? 0 : 100));
    image.at(0, row) = Rgb::all(1e6f);
    // Texels at a pole are slivers, which the integration resolves only about the same axis.
    expect_consistent(BakedScene(under(image, -110)), {}, {.axis = {0, 1, 0}});
  }
}

TEST(EnvironmentMap, ASunOfOneTexelGivesTheAnalyticIrradiance) {
  Image image({256, 128});
  image.at(70, 40) = Rgb::all(1e6f);
  const double solid_angle = 2 * pi / 256 * (std::cos(40 * pi / 128.0) - std::cos(41 * pi / 128.0));
  const double expected = 1e6 * solid_angle * std::cos(40.5 * pi / 128);
  EXPECT_NEAR(irradiance(BakedScene(under(image, 25)), {}, {0, 1, 0}), expected, expected / 100);
}

TEST(EnvironmentMap, FacesAndTurnsAsDocumented) {
  Image image({8, 3});
  for (uint32_t y = 0; y < 3; ++y) {
    for (uint32_t x = 0; x < 8; ++x) image.at(x, y) = to_float({1.0 * x, 1.0 * y, 1});
  }
  const BakedScene baked(under(image));
  const auto seen = [&](Vec3 direction) { return look(baked, {{}, direction}).radiance; };
  EXPECT_TRUE(is_near(seen({0, 0, -1}), {3.5f, 1, 1}, 1e-5));
  EXPECT_TRUE(is_near(seen({1, 0, 0}), {5.5f, 1, 1}, 1e-5));
  EXPECT_TRUE(is_near(seen({1e-7f, 0, 1}), seen({-1e-7f, 0, 1}), 1e-4));
  EXPECT_NEAR(seen({0, 1, 0}).y, 0, 1e-5);
  EXPECT_NEAR(seen({0, -1, 0}).y, 2, 1e-5);
  const BakedScene turned(under(image, 90));
  EXPECT_TRUE(is_near(look(turned, {{}, {-1, 0, 0}}).radiance, {3.5f, 1, 1}, 1e-5));
}

TEST(Lights, AllKindsTogetherFollowThePdf) {
  Mesh mesh = make_quad({1, 0, 0}, {0.3f, 1, 0}, 0);
  test::add_triangle(mesh, {0, 0, 0}, {1, 1, 1}, {2, 2, 2});
  Scene scene = glowing(
      test::scene_of(mesh, {Transform::translation({-0.5, -0.5, -1}),
                            Transform::translation({1, 0, 1}) * Transform::scaling({-2, 1, 1})}));
  scene.materials.push_back({.emission = {{0.5f, 2, 1}}});
  scene.spheres.push_back({.centre = {0.3, -2, 0}, .material = 1});
  scene.environment = Environment{Gradient{{0, 0, 0}, {1, 1, 1}}};
  for (const uint64_t copy_budget : {0, 100}) expect_consistent(BakedScene(scene, copy_budget), {});
  scene.settings.light_picking = LightPicking::tree;
  expect_consistent(BakedScene(scene), {});
}

TEST(Sun, SamplesFollowThePdfAndGiveItsIrradiance) {
  const Vec3 axis{0.6f, 0.8f, 0};
  for (const float diameter : {0.0f, 0.53f, 60.0f}) {
    const BakedScene baked({.distant_lights = {{"", -to_double(axis), Rgb::all(3), diameter}}});
    if (diameter > 0) expect_consistent(baked, {}, {axis, radians(diameter * 0.55)});
    EXPECT_NEAR(irradiance(baked, {}, {0, 1, 0}), 3 * 0.8, 0.01) << diameter;
  }
}

TEST(SpotLight, FallsOffAsGltfSays) {
  const BakedScene baked(
      {.point_lights = {{"", {0, 2, 0}, Rgb::all(8), Spot{{0, -1, 0}, 20, 40}}}});
  for (const double angle : {0.0, 19.0, 30.0, 41.0}) {
    const double cosine = std::cos(radians(angle));
    const double outer = std::cos(radians(40));
    const double falloff = clamp((cosine - outer) / (std::cos(radians(20)) - outer), 0.0, 1.0);
    EXPECT_NEAR(irradiance(baked, to_float({2 * std::tan(radians(angle)), 0, 0}), {0, 1, 0}),
                2 * std::pow(cosine, 3) * square(falloff), 1e-4)
        << angle;
  }
}

TEST(LightTree, SamplesFollowThePdfAmongOneSidedTriangles) {
  Scene scene = glowing(test::scene_of(test::make_ball(2), {Transform::scaling({-1, 1, 2})}));
  scene.materials[0].double_sided = false;
  scene.settings.light_picking = LightPicking::tree;
  const BakedScene baked(scene);
  EXPECT_EQ(irradiance(baked, {}, {0, 1, 0}), 0);
  for (const Vec3 from : {Vec3{0, 1.2f, 0.5f}, Vec3{5, 4, 0}}) {
    // A radiance of 1 gives pi times the share of cosine-weighted rays that meet it.
    const kernel::Frame facing = kernel::Frame::around(-normalize(from));
    Random random;
    double expected = 0;
    for (int i = 0; i < 400'000; ++i) {
      const Vec3 direction = facing.to_world(kernel::sample_cosine_hemisphere(random.in_square()));
      if (baked.trace({from, direction}).found()) expected += pi / 400'000;
    }
    EXPECT_NEAR(irradiance(baked, from, facing.z), expected, 0.03 * expected);
  }
  scene.materials[0].double_sided = true;
  scene.settings.light_picking = LightPicking::tree;
  expect_consistent(BakedScene(scene), {0.3f, 0.2f, 1});
}

TEST(LightTree, IsTakenForARoundLampUnlessASimpleOneOutshinesIt) {
  constexpr uint32_t sides = 100;
  Mesh cone{.positions = {{0, 1, 0}}};
  for (uint32_t side = 0; side < sides; ++side) {
    const float angle = 2 * pi * static_cast<float>(side) / sides;
    cone.positions.push_back({std::cos(angle), 0, std::sin(angle)});
    cone.triangles.push_back({0, 1 + side, 1 + (side + 1) % sides});
  }
  Scene scene = glowing(test::scene_of(cone));
  EXPECT_TRUE(BakedScene(scene).view().lights.picks_by_tree);

  scene.materials.push_back({.emission = {Rgb::all(100)}});
  scene.spheres.push_back({.centre = {0, 5, 0}, .material = 1});
  EXPECT_FALSE(BakedScene(scene).view().lights.picks_by_tree);
}

TEST(Lights, ManyPointsAndSunsAddUpHoweverTheyArePicked) {
  Random random;
  Scene scene{.distant_lights = {{"", {0, -1, 0}, Rgb::all(2)}, {"", {3, -4, 0}, Rgb::all(50)}}};
  double expected = 2 + 50 * 0.8;
  for (int i = 0; i < 3000; ++i) {
    // Some coincide, which leaves the tree nothing to divide them by.
    const Vec3d position =
        i % 10 == 0 ? Vec3d{1, 3, 0} : to_double(random.in_cube()) * 2.0 + Vec3d{0, 4, 0};
    const float intensity = random.number();
    scene.point_lights.push_back({"", position, Rgb::all(intensity)});
    expected += intensity * position.y / std::pow(length(position), 3);
  }
  for (const LightPicking picking : {LightPicking::automatic, LightPicking::power}) {
    scene.settings.light_picking = picking;
    const BakedScene baked(scene);
    EXPECT_EQ(baked.view().lights.picks_by_tree, picking != LightPicking::power);
    EXPECT_NEAR(irradiance(baked, {}, {0, 1, 0}), expected, 0.01 * expected);
  }
}

TEST(Lights, DarknessGivesNoSample) {
  Mesh line;
  test::add_triangle(line, {0, 0, 1}, {1, 0, 1}, {2, 0, 1});
  Random random;
  for (const Scene& scene : {Scene{}, under(Image({4, 2})), glowing(test::scene_of(line))}) {
    EXPECT_EQ(BakedScene(scene).sample_light({}, random).pdf, 0);
  }
}

}  // namespace
}  // namespace lambent
