// A picture that follows edits ends as that of a renderer that starts afresh.
#include <algorithm>
#include <atomic>

#include "lambent/image/compare.hpp"
#include "lambent/render/live/live_renderer.hpp"
#include "render/stage.hpp"
#include "support/rendering.hpp"
#include "support/vectors.hpp"
#include "support/wrapped_device.hpp"

namespace lambent::test {
namespace {

class CountingDevice final : public WrappedDevice {
 public:
  struct Counts {
    std::atomic<int> geometries, frames, batches;
  };

  CountingDevice(std::unique_ptr<Device> device, Counts& counts)
      : WrappedDevice(std::move(device)), counts_(&counts) {}

  void upload(const bake::Geometry& part) override {
    ++counts_->geometries;
    inner().upload(part);
  }
  void begin_frame(const FrameRequest& frame, uint32_t batch_items) override {
    ++counts_->frames;
    inner().begin_frame(frame, batch_items);
  }
  kernel::Tally render(const kernel::Batch& batch) override {
    ++counts_->batches;
    return inner().render(batch);
  }

 private:
  Counts* counts_;
};

Image image_of(const Snapshot& snapshot) {
  std::vector<Vec4> pixels(snapshot.size().area());
  snapshot.read(0, 1, pixels);
  Image image(snapshot.size());
  std::ranges::transform(pixels, image.pixels().begin(), &Vec4::xyz);
  return image;
}

template <class Condition>
bool comes_true(const Condition& condition) {
  for (const Stopwatch waiting; waiting.seconds() < 30;) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

/// Objects are a floor, a box and a ball, each with the material of its own index.
Stage still_life() {
  Stage stage;
  stage.sheet(-0.5f, 8, matte(0.5f));
  stage.box({1, 1, 1}, matte(0.8f));
  stage.sphere({1.5, 0, 0}, 0.5f, white(Conductor{{0.3f}}));
  stage.point_lights.push_back({.position = {0, 3, 2}, .intensity = {9, 9, 9}});
  stage.environment = even_sky(0.5f);
  stage.view({.look_from = {0, 1, 6}, .look_at = {0, 0, 0}}, {23, 17}, 8);
  return stage;
}

/// Tests make each change twice: as an edit, and by hand in `scene`.
class Live : public OnDevice {
 protected:
  void SetUp() override {
    OnDevice::SetUp();
    if (IsSkipped() || HasFailure()) return;
    live.emplace(std::make_unique<CountingDevice>(open(), counts), [] {});
    finished(live->open({base, overrides()}, overrides()));
  }

  SceneOverrides overrides() const {
    return {scene.cameras[0], *scene.environment, scene.settings, edits};
  }
  void edit(PartKind kind, uint32_t index, std::string_view name, const PropertyValue& value) {
    base->parts().edit({kind, index}, name, value, edits);
  }

  LiveFrame finished(uint64_t revision) {
    LiveRenderer::Status status;
    EXPECT_TRUE(comes_true([&] {
      status = live->status();
      return status.frame && status.frame->revision == revision && status.frame->is_finished;
    })) << status.error.value_or("");
    EXPECT_FALSE(status.error);
    return status.frame.value();
  }
  testing::AssertionResult follows() {
    const LiveFrame frame = finished(live->show(overrides()));
    return same_bits(image_of(*frame.pixels), render(scene));
  }

  Stage scene = still_life();
  Edits edits;
  std::shared_ptr<const BaseScene> base = std::make_shared<const BaseScene>(scene);
  CountingDevice::Counts counts;
  std::optional<LiveRenderer> live;
};
LAMBENT_TEST_ON_EVERY_DEVICE(Live);

TEST_P(Live, AnswersAChangeBeforeItTrainsAndEndsWithTheGuidedPicture) {
  scene.settings.guiding = Guiding::on;
  EXPECT_TRUE(follows());

  LiveScene staged({base, overrides()});
  staged.stage(overrides());
  Refinement refinement(open());
  refinement.restart(staged, scene.settings, true);
  while (!refinement.is_done()) refinement.step(staged);
  SceneOverrides brighter = overrides();
  brighter.environment.strength = 2;
  staged.stage(brighter);
  refinement.restart(staged, scene.settings, true);
  const std::optional<LiveFrame> first = refinement.step(staged);
  ASSERT_TRUE(first);
  EXPECT_EQ(first->statistics.training_seconds, 0);
  EXPECT_FALSE(first->is_exact);
  EXPECT_EQ(refinement.renderer().statistics().photons, 0U);
  while (!refinement.is_done()) refinement.step(staged);
  EXPECT_GT(refinement.renderer().statistics().training_seconds, 0);
}

TEST_P(Live, HasTheLayersAndTheAdaptivePictureOfAHeadlessRender) {
  scene.settings.aov = {Aov::depth, Aov::normal, Aov::object_id, Aov::samples};
  scene.settings.spp = 64;
  scene.settings.noise_threshold = 0.1;
  scene.settings.clamp = 2;
  scene.settings.shadow_catcher = true;
  const LiveFrame frame = finished(live->show(overrides()));
  EXPECT_TRUE(same_bits(frame.picture->color, render(scene)));
  EXPECT_EQ(frame.picture->layers, renderer().picture().layers);
  EXPECT_LT(frame.statistics.samples, 64 * frame.statistics.size.area());
}

TEST_P(Live, DenoisesTheSamplesThatItHas) {
  EXPECT_TRUE(follows());
  const Image noisy = renderer().image();
  scene.settings.denoise = true;
  try {
    render(scene);
  } catch (const SystemError& error) {
    GTEST_SKIP() << error.what();
  }
  const int batches = counts.batches;
  const LiveFrame frame = finished(live->show(overrides()));
  EXPECT_EQ(counts.batches, batches);
  EXPECT_TRUE(same_bits(image_of(*frame.pixels), renderer().picture().color));
  EXPECT_FALSE(same_bits(image_of(*frame.pixels), noisy));
  scene.settings.denoise = false;
  EXPECT_TRUE(follows());
}

TEST_P(Live, FollowsAllButMovesWithTheGeometryThatItHas) {
  EXPECT_TRUE(follows());
  // Primitives know whether they emit and whether they bound a solid, so these two edits and
  // undoing them send the geometry again. No other does.
  edit(PartKind::material, 1, "emission", Vec3d{2, 1, 0});
  scene.materials[1].emission.value = {2, 1, 0};
  EXPECT_TRUE(follows());
  edit(PartKind::material, 2, "type", std::string("dielectric"));
  scene.materials[2].surface = Dielectric{{0.3f}};
  EXPECT_TRUE(follows());
  EXPECT_EQ(counts.geometries, 3);
  edit(PartKind::material, 1, "emission", Vec3d{1, 3, 0});
  scene.materials[1].emission.value = {1, 3, 0};
  EXPECT_TRUE(follows());
  edit(PartKind::light, 0, "position", Vec3d{-2, 2, 2});
  scene.point_lights[0].position = {-2, 2, 2};
  EXPECT_TRUE(follows());
  scene.environment = {Gradient{{1, 0, 0}, {0, 0, 1}}};
  EXPECT_TRUE(follows());
  scene.view({.look_from = {3, 2, 4}, .look_at = {0, 0, 0}, .aperture = 0.1}, {31, 9}, 5);
  EXPECT_TRUE(follows());
  EXPECT_EQ(counts.geometries, 3);
  edits = {};
  scene = still_life();
  EXPECT_TRUE(follows());
  EXPECT_EQ(counts.geometries, 4);
}

TEST_P(Live, EndsAMoveWithAFreshBake) {
  edit(PartKind::object, 1, "translate", Vec3d{-1.5, 0, 0});
  edit(PartKind::object, 2, "radius", 0.25);
  edit(PartKind::material, 1, "double_sided", false);
  scene.instances[1].transform = Transform::translation({-1.5, 0, 0});
  scene.spheres[0].radius = 0.25f;
  scene.materials[1].double_sided = false;
  EXPECT_TRUE(follows());
}

TEST_P(Live, ShowsAMoveBeforeItIsBaked) {
  LiveScene moving({base, overrides()});
  moving.expect_moves();
  ASSERT_TRUE(comes_true([&] { return !moving.tend() && !moving.is_baking(); }));
  edit(PartKind::object, 1, "translate", Vec3d{-2, 0, 0});
  edit(PartKind::object, 2, "center", Vec3d{0, 0, 0});
  moving.stage(overrides());
  moving.load_into(renderer(), scene.settings);
  EXPECT_FALSE(moving.is_final());
  EXPECT_TRUE(renderer().pick({0.5f, 0.5f}).value().is_sphere);
}

TEST_P(Live, MovingObjectsKeepsTheMeshesTreesAndGivesThePictureOfAFreshBake) {
  const auto draft = std::make_shared<bake::Geometry>(bake::bake_movable_geometry(scene));
  // The first node is the world's root.
  const auto mesh_nodes = [&, count = draft->arrays.nodes.size() - 1] {
    const auto bytes = std::as_bytes(std::span(draft->arrays.nodes).subspan(1, count));
    return std::vector(bytes.begin(), bytes.end());
  };
  const auto before = mesh_nodes();
  ASSERT_FALSE(before.empty());
  for (const double x : {-1.5, 0.5}) {
    scene.instances[1].transform = Transform::translation({x, 0.5, 0}) *
                                   Transform::rotation_xyz({10, 20, 30}) *
                                   Transform::scaling({-1, 2, 1});
    scene.spheres[0].centre = {-x, 0, 1};
    bake::move_objects(scene, *draft);
    EXPECT_TRUE(mesh_nodes() == before);
    scene.settings.spp = 256;
    const Image expected = render(scene);
    renderer().set_scene(scene, Changes::all(), draft);
    renderer().render();
    EXPECT_LT(compare(renderer().image(), expected).relative_mse, 3e-3);
  }
}

TEST_P(Live, PicksMergedMeshesInstancesAndSpheres) {
  scene.instances.push_back({.mesh = 1, .transform = Transform::translation({-1.5, 0, 0})});
  // It spans 6 by 3.
  scene.view({.look_from = {0, 0, 6}, .look_at = {0, 0, 0}, .orthographic_height = 3}, {8, 4}, 1);
  for (const uint64_t copy_budget : {bake::default_copy_budget, uint64_t{0}}) {
    renderer().set_scene(
        scene, Changes::all(),
        std::make_shared<bake::Geometry>(bake::bake_geometry(scene, {}, copy_budget)));
    for (const auto& [x, expected] : {std::pair{0.5f, Pick{false, 1, 1, {0, 0, 0.5}}},
                                      {0.25f, {false, 2, 1, {-1.5, 0, 0.5}}},
                                      {0.75f, {true, 0, 2, {1.5, 0, 0.5}}}}) {
      const Pick pick = renderer().pick({x, 0.5f}).value();
      EXPECT_EQ(std::tie(pick.is_sphere, pick.index, pick.material),
                std::tie(expected.is_sphere, expected.index, expected.material));
      EXPECT_TRUE(is_near(pick.position, expected.position, 1e-4));
    }
    EXPECT_FALSE(renderer().pick({0.5f, 0.1f}));
  }
}

TEST_P(Live, GoesOnToAHigherGoalAndStartsAgainForALowerOne) {
  const int frames = counts.frames;
  scene.settings.spp = 21;
  EXPECT_TRUE(follows());
  EXPECT_EQ(counts.frames, frames);

  scene.settings.spp = most_samples_per_pixel;
  live->show(overrides());
  EXPECT_TRUE(comes_true([&] { return live->status().frame->statistics.samples_per_pixel > 21; }));
  scene.settings.spp = 3;
  EXPECT_TRUE(follows());

  const int batches = counts.batches;
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_EQ(counts.batches, batches);
}

TEST_P(Live, BeginsALargePictureWithACoarseOne) {
  scene.settings.size = {1024, 768};
  LiveScene large({base, overrides()});
  large.stage(overrides());
  Refinement refinement(open());
  refinement.restart(large, scene.settings, true);
  std::optional<LiveFrame> frame;
  while (!frame) frame = refinement.step(large);
  EXPECT_LT(frame->pixels->size().width, 512U);
  EXPECT_FALSE(frame->is_exact);
}

TEST_P(Live, RecoversFromAnErrorWithTheEditsThatCameWithIt) {
  edit(PartKind::material, 0, "color", Vec3d{1, 0, 0});
  scene.materials[0].color.value = {1, 0, 0};
  scene.cameras[0].fov = 0;
  live->show(overrides());
  ASSERT_TRUE(comes_true([&] { return live->status().error.has_value(); }));
  EXPECT_THAT(*live->status().error, testing::HasSubstr("field of view"));
  EXPECT_FALSE(live->pick({0.5f, 0.5f}).get());
  scene.cameras[0].fov = 30;
  EXPECT_TRUE(follows());
  EXPECT_EQ(live->pick({0.5f, 0.5f}).get().value().index, 1U);

  edit(PartKind::object, 2, "center", Vec3d{1e15, 0, 0});
  live->show(overrides());
  ASSERT_TRUE(comes_true([&] { return live->status().error.has_value(); }));
  edits[PartKind::object].clear();
  EXPECT_TRUE(follows());
}

TEST_P(Live, ASnapshotIsReadWithAnyStride) {
  const Image expected = render(scene);
  const auto snapshot = renderer().snapshot();
  scene.settings.seed = 1;
  render(scene);
  for (const uint32_t stride : {1U, 7U, 23U}) {
    std::vector<Vec4> pixels((expected.size().area() - 6) / stride + 1);
    snapshot->read(5, stride, pixels);
    for (size_t i = 0; i < pixels.size(); ++i) {
      ASSERT_TRUE(pixels[i].xyz() == expected.pixels()[5 + i * stride]) << stride << ' ' << i;
    }
  }
}

TEST_P(Live, EstimatesTheNoiseThatIsLeft) {
  scene.settings.sampler = SamplerKind::random;
  scene.view(scene.cameras[0], {48, 32}, 512);
  const Image reference = render(scene);

  Convergence convergence;
  scene.settings.seed = 1;
  for (const uint32_t spp : {8U, 32U}) {
    scene.settings.spp = spp;
    render(scene);
    convergence.observe(*renderer().snapshot(), spp);
  }
  const double error = std::sqrt(compare(renderer().image(), reference).relative_mse);
  ASSERT_EQ(convergence.levels().size(), 1U);
  EXPECT_NEAR(convergence.levels()[0].relative_error / error, 1, 0.2);
}

TEST(LiveScene, ABakeThatNobodyWantsAnyMoreChangesNothing) {
  const Scene scene = still_life();
  const auto base = std::make_shared<const BaseScene>(scene);
  const SceneOverrides at_rest{scene.cameras[0], *scene.environment, scene.settings};
  // The second cannot be baked.
  for (const double x : {2.0, 1e15}) {
    SceneOverrides moved = at_rest;
    base->parts().edit({PartKind::object, 2}, "center", Vec3d{x, 0, 0}, moved.edits);
    LiveScene live({base, at_rest});
    live.stage(moved);
    std::this_thread::sleep_for(std::chrono::milliseconds(550));
    live.tend();
    live.stage(at_rest);
    EXPECT_TRUE(comes_true([&] {
      EXPECT_FALSE(live.tend());
      return !live.is_baking();
    }));
  }
}

}  // namespace
}  // namespace lambent::test
