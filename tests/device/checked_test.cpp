// What a build with LAMBENT_CHECKED says about a scene that was baked wrongly.
#include <cstdio>
#include <cstring>

#include "lambent/device/cpu/probe.hpp"
#include "lambent/kernel/bvh/bvh8_node.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

using Spoil = std::function<void(kernel::GeometryArrays<bake::BulkArray>&)>;

class CheckedBuild : public OnDevice {
 protected:
  void SetUp() override {
    if (!kernel::is_checked) GTEST_SKIP() << "this build is not checked";
    OnDevice::SetUp();
    // A trap ends the use of the GPU for the whole process.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }

  /// Prints the error, and exits with 3 if the sample that it names fails on the CPU in the same
  /// way.
  [[noreturn]] void render_spoilt(const Spoil& spoil) {
    Scene scene = example_scene("cornell", {24, 16}, 2);
    scene.settings.guiding = Guiding::off;  // The probe for it would find the fault first.
    const auto geometry = std::make_shared<bake::Geometry>(bake::bake_geometry(scene));
    renderer().set_scene(scene, Changes::all(), geometry);
    spoil(geometry->arrays);
    renderer().set_scene(scene, Changes::all(), geometry);
    const auto failure = [](const std::function<void()>& work) -> std::string {
      try {
        work();
      } catch (const SystemError& error) {
        return error.what();
      }
      std::_Exit(0);
    };
    const std::string message = failure([&] { renderer().render(); });
    std::cerr << message << '\n';

    uint32_t x = 0, y = 0, sample = 0;
    std::sscanf(message.substr(message.find("--replay")).c_str(), "--replay %u,%u,%u", &x, &y,
                &sample);
    cpu::HostScene host;
    renderer().baked_scene().for_each_part(Changes::all(),
                                           [&](const auto& part) { host.set(part); });
    const cpu::Probe probe(host, renderer().baked_scene().frame());
    std::_Exit(failure([&] { probe.trace(y * 24 + x, sample); }) == message ? 3 : 1);
  }
};
LAMBENT_TEST_ON_EVERY_DEVICE(CheckedBuild);

TEST_P(CheckedBuild, NamesTheArrayTheIndexAndASampleThatReplays) {
  const auto spoil = [](auto& arrays) { arrays.shapes[3].normals = 77'000; };
  EXPECT_EXIT(render_spoilt(spoil), testing::ExitedWithCode(3),
              "index 7700[0-3] is outside normals, whose size is 0, in pixel [0-9]+,[0-9]+ at "
              "sample [01];");
}

TEST_P(CheckedBuild, CatchesATreeThatIsDeeperThanTheStack) {
  // Two nodes that fill all space, and are each the parent of both.
  const auto spoil = [](auto& arrays) {
    kernel::Bvh8Node node{.grid_origin = Vec3::all(-128),
                          .contents = 3U << kernel::first_node_bit,
                          .step_xy = 0x3f80'3f80,
                          .step_z = 1};
    for (kernel::SlotPlanes& planes : node.planes)
      std::memset(&planes.high, 255, sizeof planes.high);
    arrays.nodes = {node, node};
  };
  EXPECT_EXIT(render_spoilt(spoil), testing::ExitedWithCode(3),
              "index 56 is outside the traversal stack");
}

using EveryExample = OnDevice;
LAMBENT_TEST_ON_EVERY_DEVICE(EveryExample);

// Small enough for a build with checks and sanitizers.
TEST_P(EveryExample, StaysWithinItsArrays) {
  for (const char* name : {"cornell", "layers", "showcase", "weekend"}) {
    Scene scene = example_scene(name, {24, 16}, samples(2));
    scene.settings.light_picking = LightPicking::tree;
    scene.settings.guiding = Guiding::off;
    EXPECT_FALSE(same_bits(render(scene), Image({24, 16}))) << name;
  }
}

TEST_P(EveryExample, GuidingAndCausticsStayWithinTheirArrays) {
  Scene scene = example_scene("glass-of-water", {8, 6}, samples(4));
  scene.point_lights.push_back({.position = {0, 1, 0}});
  EXPECT_FALSE(same_bits(render(scene), Image({8, 6})));
  EXPECT_GT(renderer().statistics().photons, 0U);
}

}  // namespace
}  // namespace lambent::test
