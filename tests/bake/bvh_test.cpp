#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "lambent/device/cpu/vector_traversal.hpp"
#include "lambent/kernel/bvh/traversal.hpp"
#include "support/baked_scene.hpp"
#include "support/files.hpp"
#include "support/vectors.hpp"

namespace lambent {
namespace {

using kernel::Hit;
using kernel::Ray;
using test::BakedScene;
using test::Random;
using test::scene_of;

/// The nearest hit with no BVH. Its `primitive` is the index of the triangle.
Hit brute_force(const Mesh& mesh, const Ray& ray) {
  const auto sheared = kernel::ShearedRay::from(ray);
  Hit hit = Hit::none(infinity);
  for (uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto [a, b, c] = mesh.triangles[i];
    const auto triangle =
        kernel::Primitive::make({}, mesh.positions[a], mesh.positions[b], mesh.positions[c]);
    intersect_triangle(
        sheared, sheared.rotate(triangle), 0, [&](const kernel::Intersection& intersection) {
          if (intersection.distance > 0 && intersection.distance < hit.distance) {
            hit = {intersection.distance, intersection.barycentric, i, kernel::no_index};
          }
        });
  }
  return hit;
}

/// In turn: any ray, one along an axis, one that starts on planes of boxes, and one that does both.
/// Every third is aimed at a vertex.
Ray awkward_ray(const Mesh& mesh, float scale, int number, Random& random) {
  const auto any_vertex = [&] { return mesh.positions[random.below(mesh.positions.size())]; };
  Ray ray{random.in_cube() * scale, random.direction()};
  const auto axis = static_cast<int>(random.below(3));
  if ((number & 2) != 0) {
    ray.origin = any_vertex();
    ray.origin.set(axis, random.between(-scale, scale));
  }
  if ((number & 1) != 0) {
    ray.direction = Vec3::all(random.below(2) == 0 ? 0.0f : -0.0f);
    ray.direction.set(static_cast<int>(random.below(3)), random.below(2) == 0 ? 1 : -1);
  } else if (number % 3 == 0) {
    ray.direction = any_vertex() - ray.origin;
  }
  return ray;
}

/// Whether the traversal's hit or one of its candidates is that very intersection.
template <class Traversal>
bool finds(const kernel::Geometry& geometry, const Ray& ray, const Hit& expected) {
  kernel::CandidateStorage storage;
  const auto nearest =
      test::traverse_with<Traversal>(geometry, ray, {}, storage, test::always_present);
  if (!nearest.hit().found() || !expected.found()) return nearest.hit().found() == expected.found();
  const auto is_it = [&](const Hit& hit) {
    return hit.distance == expected.distance &&
           geometry.primitives[hit.primitive].tag().id() == expected.primitive;
  };
  return is_it(nearest.hit()) ||
         std::ranges::any_of(std::span(storage).first(nearest.candidate_count()), is_it,
                             &kernel::Candidate::hit);
}

Scene with_effort(Mesh mesh, BuildEffort effort) {
  Scene scene = scene_of(std::move(mesh));
  scene.settings.build_effort = effort;
  return scene;
}

const auto both_efforts = testing::Values(BuildEffort::quick, BuildEffort::thorough);

void expect_no_lost_hit(Mesh mesh, std::tuple<float, BuildEffort> scale_and_effort,
                        int rays = 4000) {
  const auto [scale, effort] = scale_and_effort;
  for (Vec3& position : mesh.positions) position *= scale;
  const BakedScene baked(with_effort(mesh, effort));
  const kernel::Geometry& geometry = baked.view().geometry;
  using VectorTraversal = cpu::VectorTraversal<test::all_features>;
  Random random;
  int hits = 0;
  for (int i = 0; i < rays; ++i) {
    const Ray ray = awkward_ray(mesh, scale, i, random);
    const Hit expected = brute_force(mesh, ray);
    ASSERT_TRUE(finds<kernel::Traversal<test::all_features>>(geometry, ray, expected))
        << i << ": " << ray.origin << ray.direction;
    hits += expected.found() ? 1 : 0;
    if (!cpu::has_vectors()) continue;

    // At a vertex many faces are as near as each other, and both traversals choose the same.
    ASSERT_TRUE(finds<VectorTraversal>(geometry, ray, expected)) << i;
    const Hit hit = baked.trace(ray);
    const Hit other = test::trace_with<VectorTraversal>(geometry, ray, {}, test::always_present);
    ASSERT_EQ(other.distance, hit.distance) << i;
    if (!hit.found()) continue;
    ASSERT_EQ(geometry.primitives[other.primitive].tag().id(),
              geometry.primitives[hit.primitive].tag().id())
        << i;
  }
  EXPECT_GT(hits, rays / 20);
}

/// Squares on the planes of a grid, so that boxes are flat and many touch.
Mesh make_lattice() {
  Random random;
  Mesh mesh;
  for (int i = 0; i < 300; ++i) {
    const auto line = [&] { return static_cast<float>(random.below(8)) / 4 - 1; };
    const Vec3 corner{line(), line(), line()};
    Vec3 u{};
    Vec3 v{};
    u.set(i % 3, 0.25f);
    v.set((i + 1) % 3, 0.25f);
    test::add_triangle(mesh, corner, corner + u, corner + u + v);
    test::add_triangle(mesh, corner, corner + u + v, corner + v);
  }
  return mesh;
}

class BvhAtScale : public testing::TestWithParam<std::tuple<float, BuildEffort>> {};

TEST_P(BvhAtScale, LosesNoHitInASoup) {
  expect_no_lost_hit(test::make_soup(600, 0.4f, 0.2f), GetParam());
}
TEST_P(BvhAtScale, LosesNoHitAmongLongThinTriangles) {
  expect_no_lost_hit(test::make_soup(600, 2, 0.01f), GetParam());
}
TEST_P(BvhAtScale, LosesNoHitInALattice) { expect_no_lost_hit(make_lattice(), GetParam()); }
TEST_P(BvhAtScale, LosesNoHitOnAClosedMesh) { expect_no_lost_hit(test::make_ball(3), GetParam()); }

// The ball makes many treelets, and fills one Morton cell, because the far speck makes the grid
// coarse.
TEST_P(BvhAtScale, LosesNoHitAmongShapesOfVeryDifferentSizes) {
  Mesh mesh = test::make_ball(5);
  test::add_triangle(mesh, {-9, -1, -9}, {0, -1, 9}, {9, -1, -9});
  test::add_triangle(mesh, {1e5f, 0, 0}, {1e5f, 1, 0}, {1e5f, 0, 1});
  test::add_triangle(mesh, {}, {}, {});
  expect_no_lost_hit(mesh, GetParam(), 400);
}

INSTANTIATE_TEST_SUITE_P(Bvh, BvhAtScale,
                         testing::Combine(testing::Values(1e-6f, 1.0f, 1e6f), both_efforts));

class BvhWithEffort : public testing::TestWithParam<BuildEffort> {};
INSTANTIATE_TEST_SUITE_P(Bvh, BvhWithEffort, both_efforts);

/// The nodes that a ray through the bounds is expected to visit, up to a factor.
double area_of_nodes(const Scene& scene) {
  double area = 0;
  for (const kernel::Bvh8Node& node : bake::bake_geometry(scene).arrays.nodes) {
    area += Bounds{{}, node.grid_step() * 255}.half_area();
  }
  return area;
}

TEST(Bvh, HlbvhIsNotSpoiltByAFloor) {
  Mesh mesh = test::make_ball(6);
  test::add_triangle(mesh, {-30, -1, -30}, {0, -1, 60}, {30, -1, -30});
  EXPECT_LT(area_of_nodes(with_effort(mesh, BuildEffort::quick)),
            1.2 * area_of_nodes(with_effort(mesh, BuildEffort::thorough)));
}

TEST(Bvh, SplitsLongThinTrianglesWithinABudget) {
  const bake::Geometry baked = bake::bake_geometry(scene_of(test::make_soup(600, 2, 0.01f)));
  EXPECT_GT(baked.arrays.primitives.size(), 600U);
  EXPECT_LE(baked.arrays.primitives.size(), 1200U);
}

TEST(Bvh, SpendsItsSplitsOnTheLongTrianglesAndNotOnTheMany) {
  Mesh mesh;
  Random random;
  for (int i = 0; i < 100; ++i) {
    const Vec3 start = random.in_cube() * 0.01f;
    test::add_triangle(mesh, start, start + Vec3::all(1), start + Vec3{1e-3f, 0, 0});
  }
  for (int i = 0; i < 3000; ++i) {
    const Vec3 corner = Vec3{5, 0, 0} + random.in_cube();
    test::add_triangle(mesh, corner, corner + Vec3{1e-4f, 0, 0}, corner + Vec3{0, 1e-4f, 0});
  }
  EXPECT_GT(bake::bake_geometry(scene_of(mesh)).arrays.primitives.size(), 3100U + 1000);
}

TEST_P(BvhWithEffort, IsTheSameForAnyNumberOfThreads) {
  const Scene scene = with_effort(test::make_soup(20'000, 0.2f, 0.01f), GetParam());
  const auto bake_with = [&](int threads) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    return tbb::task_arena(threads).execute([&] { return bake::bake_geometry(scene).arrays; });
  };
  const auto same_bytes = [](const auto& a, const auto& b) {
    return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
  };
  const auto alone = bake_with(1);
  for (const int threads : {2, 7}) {
    const auto together = bake_with(threads);
    EXPECT_TRUE(same_bytes(together.nodes, alone.nodes)) << threads;
    EXPECT_TRUE(same_bytes(together.primitives, alone.primitives)) << threads;
  }
}

uint32_t depth_below(std::span<const kernel::Bvh8Node> nodes, uint32_t index) {
  const uint32_t children = kernel::count_bits(nodes[index].contents >> kernel::first_node_bit);
  uint32_t depth = 0;
  for (uint32_t i = 0; i < children; ++i) {
    depth = max(depth, depth_below(nodes, nodes[index].first_child + i));
  }
  return depth + 1;
}

class MillionTriangles : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, MillionTriangles, testing::Values("identical", "nested", "needles"),
                         [](const auto& kind) { return kind.param; });

TEST_P(MillionTriangles, FitTheStack) {
  Mesh mesh;
  Random random;
  for (int i = 0; i < 1'000'000; ++i) {
    const float size =
        GetParam() == "nested" ? 1e-11f * std::pow(1e22f, static_cast<float>(i) / 1e6f) : 1;
    if (GetParam() == "needles" && i > 0) {
      const Vec3 tip = Vec3{2, 2, 2} + Vec3{random.number(), random.number(), random.number()};
      test::add_triangle(mesh, {1, 1, 1}, tip, tip + Vec3{1e-6f, 0, 0});
    } else {
      test::add_triangle(mesh, {size, 0, 0}, {0, size, 0}, {0, 0, size});
    }
  }
  for (const BuildEffort effort : {BuildEffort::quick, BuildEffort::thorough}) {
    const BakedScene baked(with_effort(mesh, effort));
    EXPECT_LE(depth_below(baked.geometry().arrays.nodes, 0), kernel::max_bvh_depth);
    EXPECT_FLOAT_EQ(baked.trace({{0, 0, 0}, {1, 1, 1}}).distance, mesh.positions[0].x / 3);
  }
}

TEST(BakeGeometry, MakesInstancesOnlyOfRepeatsBeyondTheBudget) {
  const auto instance_count = [](int uses, uint64_t copy_budget) {
    const Scene scene = scene_of(test::make_ball(0), test::assorted_transforms(uses));
    return bake::bake_geometry(scene, {}, copy_budget).arrays.instances.size();
  };
  EXPECT_EQ(instance_count(1, 0), 0U);
  EXPECT_EQ(instance_count(3, 16), 0U);
  EXPECT_EQ(instance_count(3, 15), 3U);
}

TEST(BakeGeometry, NothingIsHitWhereThereIsNoArea) {
  Mesh degenerate;
  test::add_triangle(degenerate, {0, 0, 0}, {0, 0, 0}, {0, 0, 0});
  test::add_triangle(degenerate, {-1, 0, 0}, {0, 0, 0}, {1, 0, 0});
  const std::vector<Transform> twice = test::assorted_transforms(2);
  for (const Scene& scene : {Scene{}, scene_of(Mesh{}), scene_of(Mesh{}, twice),
                             scene_of(degenerate), scene_of(degenerate, twice)}) {
    const BakedScene baked(scene, 0);
    EXPECT_FALSE(baked.trace({{0, 0, 1}, {0, 0, -1}}).found());
  }
}

TEST(BakeGeometry, EmptyInstancesHideNothing) {
  Scene scene = scene_of(Mesh{}, test::assorted_transforms(5));
  scene.spheres.emplace_back();
  EXPECT_FLOAT_EQ(BakedScene(scene, 0).trace({{0, 0, 3}, {0, 0, -1}}).distance, 2);
  scene.meshes.push_back(test::make_ball(0));
  scene.instances.insert(scene.instances.end(), 2, {.mesh = 1});
  EXPECT_FLOAT_EQ(BakedScene(scene, 0).trace({{0, 0, 3}, {0, 0, -1}}).distance, 2);
}

TEST(BakeGeometry, KeepsTheDigitsOfAFarScene) {
  const Vec3d far{1e9, -2e9, 0};
  const BakedScene baked(scene_of(test::make_ball(0), {Transform::translation(far)}));
  const Vec3 from = baked.geometry().origin(far + Vec3d{0.125, 0.25, 3});
  EXPECT_FLOAT_EQ(baked.trace({from, {0, 0, -1}}).distance, 2.375f);
}

TEST(BakeGeometry, RefusesAShapeTooLargeForFloats) {
  const Scene scene = scene_of({Sphere{.name = "sun", .radius = 1e20f}});
  EXPECT_THAT([&] { bake::bake_geometry(scene); }, test::throws_input_error("\"sun\""));
}

}  // namespace
}  // namespace lambent
