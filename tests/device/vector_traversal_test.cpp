#include "lambent/device/cpu/vector_traversal.hpp"

#include "support/baked_scene.hpp"
#include "support/vectors.hpp"

namespace lambent::test {
namespace {

kernel::Presence two_in_three(const kernel::Hit& /*hit*/, kernel::PrimitiveTag tag,
                              kernel::Traits /*traits*/) {
  return {tag.id() % 3 != 1 ? kernel::Role::met : kernel::Role::ignored};
}

// Small enough for a build with sanitizers, whose renders take the GPU's traversal.
TEST(VectorTraversal, FindsWhatTheKernelsDoes) {
  if (!cpu::has_vectors()) GTEST_SKIP() << "this processor has no AVX2";
  constexpr kernel::Features features = kernel::feature::all | kernel::feature::filter_all;
  // Two instances coincide within rounding, so that there are contacts.
  const Transform aside = Transform::translation({0.3, 0.2, 0});
  const Transform nearly = Transform::translation({0.3, 0.2, 1e-8});
  Scene scene = scene_of(make_soup(300, 0.5f, 0.2f), {Transform{}, aside, nearly});
  scene.spheres.push_back({.radius = 0.3f});
  const BakedScene baked(scene, 0);
  const kernel::Geometry& geometry = baked.view().geometry;
  ASSERT_EQ(geometry.instances.size, 3U);

  Random random;
  int hits = 0;
  for (uint32_t i = 0; i < 3000; ++i) {
    const kernel::Ray ray{random.in_cube(), random.direction()};
    const auto kind = static_cast<kernel::RayKind>(i % 3);
    const kernel::RayQuery query{kind,
                                 kind == kernel::RayKind::shadow && i % 2 == 0 ? 0 : infinity};
    const auto expected =
        trace_with<kernel::Traversal<features>>(geometry, ray, query, two_in_three);
    const auto hit = trace_with<cpu::VectorTraversal<features>>(geometry, ray, query, two_in_three);
    ASSERT_EQ(hit.found(), expected.found()) << i;
    if (!hit.found() || kind == kernel::RayKind::shadow) continue;
    ++hits;
    ASSERT_EQ(hit.distance, expected.distance) << i;
    ASSERT_EQ(hit.instance, expected.instance) << i;
    ASSERT_EQ(geometry.primitives[hit.primitive].tag().id(),
              geometry.primitives[expected.primitive].tag().id());
  }
  EXPECT_GT(hits, 500);
}

}  // namespace
}  // namespace lambent::test
