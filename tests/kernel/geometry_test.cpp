#include "support/baked_scene.hpp"
#include "support/vectors.hpp"

namespace lambent {
namespace {

using kernel::Hit;
using kernel::Ray;
using kernel::RayKind;
using kernel::SurfacePoint;
using test::BakedScene;
using test::is_near;
using test::Random;

/// A size and a place for a shape that is otherwise about a unit large.
struct Placing {
  std::string name;
  double scale;
  Vec3d offset{};

  Transform transform() const {
    return Transform::translation(offset) * Transform::scaling(Vec3d::all(scale));
  }
  Vec3 operator()(Vec3 point) const { return to_float(transform().point(to_double(point))); }
};

class Placed : public testing::TestWithParam<Placing> {
 protected:
  /// A speck opposite the shape keeps baking from moving the shape to the origin.
  static Scene anchored(Scene scene) {
    scene.materials[0].emission.value = {1, 1, 1};
    scene.materials.emplace_back();
    const Placing& placing = GetParam();
    scene.spheres.push_back({.centre = -placing.offset - Vec3d::all(50 * placing.scale),
                             .radius = static_cast<float>(placing.scale * 1e-6),
                             .material = 1});
    return scene;
  }

  /// A second use of the mesh, shrunk to nothing, lets a copy budget of 0 make an instance of it.
  static Scene place(const Mesh& mesh, const Transform& transform) {
    return anchored(
        test::scene_of(mesh, {GetParam().transform() * transform, Transform::scaling({0, 0, 0})}));
  }

  static Scene sphere() {
    return anchored(test::scene_of(
        {Sphere{.centre = GetParam().offset, .radius = static_cast<float>(GetParam().scale)}}));
  }

  /// Calls `check(baked)` for single triangles of all shapes, both copied and instanced.
  template <class Check>
  static void for_each_triangle(const Check& check) {
    std::vector<Transform> transforms = test::assorted_transforms(6);
    transforms.emplace_back();
    // Squashed along a slanted axis that lies in the triangle's plane.
    transforms.push_back(Transform::rotation({3, 1, 2}, 50) * Transform::scaling({1e-3, 1, 1}) *
                         Transform::rotation({0, 0, 1}, 40) * Transform::rotation({1, 1, 0}, 0.02));
    for (const float width : {1.0f, 1e-2f, 1e-4f}) {
      Mesh mesh;
      test::add_triangle(mesh, {-1, 0, 0}, {1, 0, 0}, {0.3f, width, 0});
      for (size_t i = 0; i < 2 * transforms.size(); ++i) {
        SCOPED_TRACE(testing::Message() << "width " << width << ", transform " << i / 2
                                        << (i % 2 == 0 ? ", instanced" : ", copied"));
        check(BakedScene(place(mesh, transforms[i / 2]), i % 2));
      }
    }
  }

  /// Points on the glowing shape, found by rays from all around.
  static std::vector<SurfacePoint> points_on(const BakedScene& baked, int attempts) {
    Random random;
    std::vector<SurfacePoint> points;
    for (int i = 0; i < attempts; ++i) {
      const Vec3 from = GetParam()(random.direction() * 4);
      const Ray ray{from, baked.sample_light(from, random).direction};
      const Hit hit = baked.trace(ray);
      if (hit.found()) points.push_back(baked.locate(ray, hit));
    }
    return points;
  }
};

/// On the side of `normal`, at any angle down to `least_sine` above the surface.
Vec3 leaving(Vec3 normal, float least_sine, Random& random) {
  const Vec3d up = to_double(normal);
  const Vec3d along = normalize(cross(up, to_double(random.direction())));
  const double sine = std::pow(least_sine, random.number());
  return to_float(up * sine + along * std::sqrt(1 - sine * sine));
}

TEST_P(Placed, RaysNeverHitTheTriangleTheyLeave) {
  Random random;
  size_t total = 0;
  for_each_triangle([&](const BakedScene& baked) {
    int hits = 0;
    for (const SurfacePoint& point : points_on(baked, 2000)) {
      for (const Vec3 normal : {point.normal, -point.normal}) {
        const Ray ray{point.position + normal * point.margin, leaving(normal, 1e-5f, random)};
        hits += baked.trace(ray).found() ? 1 : 0;
      }
      ++total;
    }
    EXPECT_EQ(hits, 0);
  });
  EXPECT_GT(total, 40'000U);
}

TEST_P(Placed, RaysNeverHitTheSphereWhereTheyLeaveIt) {
  const BakedScene baked(sphere());
  const std::vector<SurfacePoint> points = points_on(baked, 30'000);
  ASSERT_GT(points.size(), 29'000U);
  Random random;
  for (const SurfacePoint& point : points) {
    const Vec3 offset = point.normal * point.margin;
    ASSERT_FALSE(
        baked.trace({point.position + offset, leaving(point.normal, 1e-6f, random)}).found());
    const Ray inwards{point.position - offset, leaving(-point.normal, 1e-6f, random)};
    const Hit hit = baked.trace(inwards);
    ASSERT_TRUE(hit.found());
    ASSERT_GE(hit.distance, -dot(inwards.direction, point.normal) * GetParam().scale);
  }
}

/// Of shadow rays from random points between `nearest` and `furthest` from the placing's middle.
int count_blocked(const BakedScene& baked, const Placing& placing, float nearest, float furthest,
                  int count) {
  Random random;
  int blocked = 0;
  for (int i = 0; i < count; ++i) {
    const float distance = nearest * std::pow(furthest / nearest, random.number());
    const Vec3 from = placing(random.direction() * distance);
    const kernel::LightSample light = baked.sample_light(from, random);
    if (light.pdf > 0 && baked.is_hidden(light, from)) {
      ++blocked;
    }
  }
  return blocked;
}

TEST_P(Placed, ATriangleLightNeverBlocksItsOwnShadowRays) {
  for_each_triangle([](const BakedScene& baked) {
    EXPECT_EQ(count_blocked(baked, GetParam(), 1, 1e4f, 2000), 0);
  });
}

TEST_P(Placed, ASphereLightNeverBlocksItsOwnShadowRays) {
  const BakedScene baked(sphere());
  EXPECT_EQ(count_blocked(baked, GetParam(), 1.01f, 1e4f, 50'000), 0);
  EXPECT_EQ(count_blocked(baked, GetParam(), 0.01f, 0.99f, 20'000), 0);
}

TEST_P(Placed, NoRayEscapesThroughAnEdgeOrVertex) {
  const Mesh ball = test::make_ball(3);
  Random random;
  for (const Transform& transform : {Transform{}, test::assorted_transforms(2)[1]}) {
    const auto in_world = [&](Vec3 point) {
      return to_float((GetParam().transform() * transform).point(to_double(point)));
    };
    for (const uint64_t copy_budget : {0, 1000}) {
      const BakedScene baked(place(ball, transform), copy_budget);
      int escaped = 0;
      for (int i = 0; i < 20'000; ++i) {
        const Triangle& triangle = ball.triangles[random.below(ball.triangles.size())];
        const Vec3 a = in_world(ball.positions[triangle[i % 3]]);
        const Vec3 b = in_world(ball.positions[triangle[(i + 1) % 3]]);
        const Vec3 target = i % 2 == 0 ? a : mix(a, b, random.number());
        const Vec3 from = in_world(i % 5 == 0 ? Vec3{} : random.in_cube() * 0.5f);
        escaped += baked.trace({from, target - from}).found() ? 0 : 1;
      }
      EXPECT_EQ(escaped, 0) << "copy budget " << copy_budget;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Geometry, Placed,
                         testing::Values(Placing{"unit", 1}, Placing{"tiny", 1e-6},
                                         Placing{"huge", 1e6}, Placing{"far", 1, {1e4, -3e3, 70}}),
                         [](const auto& placing) { return placing.param.name; });

Mesh unit_quad() { return make_quad({1, 0, 0}, {0, 1, 0}, 0); }

TEST(Traversal, OfExactDuplicatesTheFirstWins) {
  Mesh mesh;
  for (int i = 0; i < 40; ++i) test::add_triangle(mesh, {0, 0, 0}, {1, 0, 0}, {0, 1, 0});
  Random random;
  for (const uint64_t copy_budget : {0, 10'000}) {
    const BakedScene baked(test::scene_of(mesh, std::vector<Transform>(20)), copy_budget);
    for (int i = 0; i < 100; ++i) {
      const Vec3 direction = random.direction();
      const Ray ray{Vec3{0.3f, 0.3f, 0} - direction, direction};
      const Hit hit = baked.trace(ray);
      ASSERT_TRUE(hit.found());
      ASSERT_EQ(hit.instance, baked.geometry().placements[0].instance);
      ASSERT_EQ(baked.view().geometry.primitives[hit.primitive].tag().id(), 0U);
    }
  }
}

TEST(Traversal, AShadowRayStopsShortOfItsEnd) {
  const BakedScene baked(test::scene_of(unit_quad()));
  const Vec3 from{0.5f, 0.25f, 4};
  EXPECT_TRUE(baked.trace({from, {0, 0, -4.001f}}, {RayKind::shadow, 0}).found());
  EXPECT_FALSE(baked.trace({from, {0, 0, -4}}, {RayKind::shadow, 0}).found());
}

TEST(Traversal, OnlyCameraRaysPassThroughTheBackOfASingleSidedSurface) {
  Scene scene = test::scene_of(unit_quad(), {Transform::scaling({-1, 1, 1}), Transform{}});
  scene.materials[0].double_sided = false;
  for (const uint64_t copy_budget : {0, 100}) {
    const BakedScene baked(scene, copy_budget);
    for (const float x : {-0.5f, 0.5f}) {
      const Ray from_behind{{x, 0.25f, -1}, {0, 0, 1}};
      EXPECT_TRUE(baked.trace({{x, 0.25f, 1}, {0, 0, -1}}, {RayKind::camera}).found());
      EXPECT_FALSE(baked.trace(from_behind, {RayKind::camera}).found());
      EXPECT_TRUE(baked.trace(from_behind, {RayKind::bounce}).found());
      EXPECT_TRUE(baked.trace(from_behind, {RayKind::shadow}).found());
    }
  }
}

TEST(Locate, AnInstanceShadesAsItsCopyDoes) {
  Mesh ball = test::make_ball(1);
  ball.normals = ball.positions;
  const Scene scene = test::scene_of(ball, test::assorted_transforms(6));
  const BakedScene instanced(scene, 0);
  const BakedScene copied(scene);
  Random random;
  for (int i = 0; i < 500; ++i) {
    const Vec3 from = random.direction() * 5;
    const Ray ray{from, to_float(scene.instances[i % 6].transform.origin) - from};
    const Hit hit = instanced.trace(ray);
    const Hit copy_hit = copied.trace(ray);
    ASSERT_TRUE(hit.found() && copy_hit.found());
    const SurfacePoint point = instanced.locate(ray, hit);
    const SurfacePoint copy = copied.locate(ray, copy_hit);
    ASSERT_TRUE(is_near(point.position, ray.at(hit.distance), 1e-4));
    ASSERT_LT(dot(point.normal, ray.direction), 0);
    ASSERT_TRUE(is_near(point.normal, copy.normal, 1e-4));
    ASSERT_TRUE(is_near(point.shading_normal, copy.shading_normal, 1e-3));
  }
}

TEST(Variants, TheChosenOneIsTheFirstThatCoversTheScene) {
  for (kernel::Features needed = 0; needed <= kernel::feature::all; ++needed) {
    const size_t chosen = kernel::choose_variant(needed);
    for (size_t i = 0; i <= chosen; ++i) {
      ASSERT_EQ((kernel::variants.at(i) & needed) == needed, i == chosen) << needed;
    }
  }
}

}  // namespace
}  // namespace lambent
