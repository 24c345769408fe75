// The GPU's BVH builder, on a GPU and as the host runs it.
#include <map>

#include "lambent/device/cuda/cuda.hpp"
#include "lambent/device/gpu_builder.hpp"
#include "lambent/kernel/bvh/traversal.hpp"
#include "render/stage.hpp"
#include "support/baked_scene.hpp"
#include "support/host_machine.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

bake::PrimitiveList list_of(const Mesh& mesh) {
  std::vector<kernel::Face> faces;
  for (const Triangle& triangle : mesh.triangles) faces.push_back({triangle, 0});
  bake::PrimitiveList list;
  list.add_triangles(mesh.positions, {}, faces, 0);
  return list;
}

Mesh made_of(int count, const std::function<std::array<Vec3, 3>(float)>& corners) {
  Mesh mesh;
  for (int i = 0; i < count; ++i) {
    const auto [a, b, c] = corners(static_cast<float>(i));
    add_triangle(mesh, a, b, c);
  }
  return mesh;
}

std::array<Vec3, 3> small_triangle_at(Vec3 corner, float size) {
  return {corner, corner + Vec3{size, 0, 0}, corner + Vec3{0, size, size}};
}

/// Each of them is hard for some part of the builder.
std::map<std::string, Mesh> awkward_meshes() {
  Mesh floored = make_ball(5);
  add_triangle(floored, {-300, -1, -300}, {0, -2, 600}, {300, -1, -300});
  return {{"one", make_soup(1, 1, 1)},
          {"two", make_soup(2, 1, 1)},
          {"four", make_soup(4, 1, 1)},
          {"needles", make_soup(5000, 2, 0.002f)},
          {"floored", floored},
          {"copies", made_of(1000,
                             [](float) {
                               return small_triangle_at({1, 2, 3}, 1);
                             })},
          {"evenly spaced", made_of(9000, [](float i) { return small_triangle_at({i}, 0.5f); })},
          {"growing", made_of(9000, [](float i) {
             return small_triangle_at({std::pow(1.001f, i)}, std::pow(1.001f, i) * 1e-3f);
           })}};
}

/// Where the ray meets a triangle, and how many steps that took.
std::pair<float, int> trace(const bake::Bvh8& bvh, const kernel::Ray& ray) {
  static const std::vector<kernel::Patch> patches(1 << 16);
  const kernel::Geometry geometry{.nodes = bake::host_view(bvh.nodes),
                                  .primitives = bake::host_view(bvh.primitives),
                                  .patches = bake::host_view(patches)};
  kernel::Traversal<kernel::feature::triangles> traversal;
  kernel::TraversalStack<kernel::feature::triangles> stack;
  kernel::CandidateStorage candidates;
  traversal.begin(ray, {}, stack);
  traversal.resume(geometry, ray);
  int steps = 0;
  for (; !traversal.finished(); ++steps) {
    traversal.advance(geometry, stack, candidates, always_present);
  }
  float nearest = traversal.nearest().hit().distance;
  for (uint32_t i = 0; i < traversal.nearest().candidate_count(); ++i) {
    nearest = min(nearest, candidates[i].hit.distance);
  }
  return {nearest, steps};
}

/// From nearby, at a point of one of the triangles. Every other is aimed at an edge.
kernel::Ray ray_at(const Mesh& mesh, Random& random) {
  const auto [a, b, c] = mesh.triangles[random.below(mesh.triangles.size())];
  const Vec3 on_edge = mix(mesh.positions[a], mesh.positions[b], random.number());
  const Vec3 target = mix(on_edge, mesh.positions[c], random.below(2) == 0 ? 0 : random.number());
  const Vec3 direction = random.direction();
  return {target - direction * random.between(0.1f, 3), direction};
}

class Ploc : public OnDevice {
 protected:
  static std::optional<bake::IndexedBvh8> build(const bake::PrimitiveList& list) {
    return on_gpu() ? cuda::build_bvh(open()->gpu().value(), list) : build_ploc_on_host(list);
  }

  struct Builder final : bake::GpuBuilder {
    std::optional<bake::IndexedBvh8> build(const bake::PrimitiveList& list) const override {
      std::optional<bake::IndexedBvh8> bvh = Ploc::build(list);
      count += bvh ? 1 : 0;
      return bvh;
    }
    mutable std::atomic<int> count = 0;
  };
};
LAMBENT_TEST_ON_EVERY_DEVICE(Ploc);

TEST_P(Ploc, DroppedTrianglesBuyNoSplits) {
  bake::PrimitiveList list = list_of(made_of(1000, [](float) { return small_triangle_at({}, 1); }));
  for (uint32_t i = 1; i < list.size(); ++i) list.drop(i);
  EXPECT_EQ(build(list).value().primitives.size(), 1U);
}

TEST_P(Ploc, FindsTheHitsThatAnSbvhFinds) {
  for (const auto& [name, mesh] : awkward_meshes()) {
    const bake::PrimitiveList list = list_of(mesh);
    const bake::Bvh8 expected = bake::build_bvh(list, BuildEffort::thorough);
    const bake::Bvh8 built = bake::with_primitives(build(list).value(), list);
    EXPECT_LE(built.primitives.size(), 1.6 * (list.size() + 1)) << name;
    Random random;
    int hits = 0;
    for (int i = 0; i < 4000; ++i) {
      const kernel::Ray ray = ray_at(mesh, random);
      const float distance = trace(expected, ray).first;
      ASSERT_EQ(trace(built, ray).first, distance) << name << ", ray " << i;
      hits += distance < infinity ? 1 : 0;
    }
    EXPECT_GT(hits, 2000) << name;
  }
}

TEST_P(Ploc, CostsARayFewMoreStepsThanAnSbvh) {
  const auto meshes = awkward_meshes();
  for (const char* name : {"floored", "evenly spaced"}) {
    const bake::PrimitiveList list = list_of(meshes.at(name));
    const auto steps_in = [&](const bake::Bvh8& bvh) {
      Random random;
      int steps = 0;
      for (int i = 0; i < 4000; ++i) steps += trace(bvh, ray_at(meshes.at(name), random)).second;
      return steps;
    };
    EXPECT_LT(steps_in(bake::with_primitives(build(list).value(), list)),
              1.3 * steps_in(bake::build_bvh(list, BuildEffort::thorough)))
        << name;
  }
}

TEST_P(Ploc, LeavesToTheHostWhatItsGridCannotSeparate) {
  Mesh speck = make_ball(5);
  add_triangle(speck, {-1e9f, -1, -1e9f}, {0, -1, 1e9f}, {1e9f, -1, -1e9f});
  EXPECT_FALSE(build(list_of(speck)));
  EXPECT_FALSE(build(list_of(made_of(9, [](float i) { return small_triangle_at({i}, 0); }))));

  Scene scene = scene_of(speck);
  scene.settings.build_effort = BuildEffort::quick;
  EXPECT_EQ(bake::bake_geometry(scene, {std::make_shared<Builder>()}).arrays.primitives.size(),
            speck.triangles.size());
}

TEST_P(Ploc, GivesTheSamePixels) {
  Stage stage{example_scene("showcase", {48, 32}, 4)};
  Mesh needles = make_soup(3000, 0.6f, 0.004f);
  needles.material = stage.add(matte(0.7f));
  stage.place(needles, Transform::translation({0, 1, 2}));
  for (const Transform& transform : assorted_transforms(3)) {
    stage.instances.push_back({.mesh = stage.instances.back().mesh, .transform = transform});
  }
  for (const uint64_t copy_budget : {uint64_t{0}, bake::default_copy_budget}) {
    const auto builder = std::make_shared<Builder>();
    const auto render_with = [&](BuildEffort effort) {
      stage.settings.build_effort = effort;
      renderer().set_scene(
          stage, Changes::all(),
          std::make_shared<bake::Geometry>(bake::bake_geometry(stage, {builder}, copy_budget)));
      renderer().render();
      return renderer().image();
    };
    EXPECT_TRUE(same_bits(render_with(BuildEffort::quick), render_with(BuildEffort::thorough)));
    EXPECT_GE(builder->count, 1);
  }
}

TEST_P(Ploc, IsWhatARendererOnAGpuTakesForAQuickBuild) {
  Stage stage{scene_of(make_ball(5))};
  stage.view({.look_from = {0, 0, 4}}, {8, 8}, 1);
  stage.settings.build_effort = BuildEffort::quick;
  renderer().set_scene(stage);
  EXPECT_EQ(renderer().statistics().builder, on_gpu() ? "gpu" : "hlbvh");
  renderer().set_memory_limit(1 << 30);
  renderer().set_scene(stage);
  EXPECT_EQ(renderer().statistics().builder, "hlbvh");
}

TEST(PlocOnTheHost, TakesRoundsInProportionToTheLogarithmOfTheSize) {
  for (const auto& [name, mesh] : awkward_meshes()) {
    HostMachine machine;
    ASSERT_TRUE(bake::PlocBuilder(machine).build(list_of(mesh))) << name;
    EXPECT_LT(machine.step_count, 20 + 30 * std::log2(mesh.triangles.size())) << name;
  }
}

using PlocOnAGpu = OnDevice;
LAMBENT_TEST_ON(PlocOnAGpu, "cuda");

TEST_P(PlocOnAGpu, BuildsTheBytesThatTheHostDoes) {
  for (const auto& [name, mesh] : awkward_meshes()) {
    const bake::PrimitiveList list = list_of(mesh);
    const bake::IndexedBvh8 expected = build_ploc_on_host(list).value();
    const bake::IndexedBvh8 built = cuda::build_bvh(open()->gpu().value(), list).value();
    EXPECT_TRUE(built.primitives == expected.primitives) << name;
    EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(built.nodes)),
                                   std::as_bytes(std::span(expected.nodes))))
        << name;
  }
}

}  // namespace
}  // namespace lambent::test
