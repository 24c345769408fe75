// Path guiding changes the noise and nothing else, and is on where it helps.
#include <tbb/global_control.h>

#include "lambent/bake/guiding_cells.hpp"
#include "lambent/device/multi/multi_device.hpp"
#include "lambent/image/compare.hpp"
#include "lambent/render/checkpoint.hpp"
#include "render/matching.hpp"
#include "render/stage.hpp"
#include "render/within.hpp"
#include "support/rendering.hpp"
#include "support/wrapped_device.hpp"

namespace lambent::test {
namespace {

Scene with(Guiding guiding, Scene scene) {
  scene.settings.guiding = guiding;
  return scene;
}

Scene small_room() { return example_scene("door-ajar", {12, 8}, 6); }

Image finished(Renderer& renderer) {
  renderer.render();
  return renderer.image();
}

class Guided : public OnDevice {
 protected:
  bool is_guided(const Scene& scene) {
    renderer().set_scene(scene);
    return renderer().statistics().photons > 0;
  }

  double relative_variance(Scene scene) {
    const Image first = render(scene);
    ++scene.settings.seed;
    renderer().set_scene(scene, {});
    const Image second = finished(renderer());
    return square(compare(first, second).rmse / average(mean(first) + mean(second)));
  }
};
LAMBENT_TEST_ON_EVERY_DEVICE(Guided);

TEST_P(Guided, EveryExampleMatchesItsUnguidedReference) {
  for (const std::string& name : scene_names(source_dir() / "scenes")) {
    const Reference reference = Reference::read(source_dir() / "tests/images" / name);
    const Scene scene = example_scene(name, reference.mean.size(), samples(128));
    EXPECT_TRUE(matches(render_runs(renderer(), with(Guiding::on, scene)), reference, name));
    // Paths through media are not guided.
    EXPECT_EQ(renderer().statistics().photons > 0, name != "cloud") << name;
  }
}

// Where all that emits has a radiance of one less its albedo, the light is 1 everywhere.
TEST_P(Guided, ARoomInEquilibriumStaysEven) {
  const auto glowing = [](float albedo) {
    return Material{
        .color = {Rgb::all(albedo)}, .emission = {Rgb::all(1 - albedo)}, .double_sided = true};
  };
  Stage stage;
  stage.box({4, 4, 4}, glowing(0.9f));
  stage.sphere({1, 1, 0}, 0.3f, glowing(0));
  stage.sphere({-1, 0, 0}, 0.6f, white(Dielectric{}));
  stage.sphere({0, -1, 0}, 0.5f, white(Conductor{{0.4f}}));
  stage.quad({0, 0, 1}, {2, 0, 0}, {0, 2, 0}, white(Dielectric{.thin_walled = true}));
  stage.sheet(-1.5f, 2,
              {.color = {Rgb::all(1)}, .alpha_mode = AlphaMode::blend, .opacity = {0.5f}});
  stage.view({.look_from = {0, 0, 1.9}, .look_at = {}, .fov = 90}, {16, 16}, samples(512));
  stage.settings.max_depth = 256;
  for (const LightPicking picking : {LightPicking::automatic, LightPicking::power}) {
    stage.settings.light_picking = picking;
    EXPECT_TRUE(within(mean(render(with(Guiding::on, stage))), 1, 0.005));
  }
}

TEST_P(Guided, EveryKindOfLightKeepsItsBrightness) {
  Stage stage;
  stage.sheet(0, 6, matte(0.7f));
  stage.box({1, 2, 1}, matte(0.5f));
  stage.sphere({2, 1, 0}, 0.2f, lamp(30));
  stage.sphere({-1.5, 0.6, 1}, 0.6f,
               {.surface = Volume{}, .interior = {.scattering = Rgb::all(2)}});
  stage.point_lights = {{.position = {-2, 2, 0}, .intensity = Rgb::all(3)},
                        {.position = {0, 3, 2}, .intensity = Rgb::all(9), .spot = Spot{}}};
  stage.distant_lights = {{.direction = {1, -1, 0}}, {.direction = {-1, -2, -1}, .diameter = 20}};
  stage.environment = example_scene("showcase", {1, 1}, 1).environment;
  stage.view({.look_from = {0, 3, 5}, .look_at = {}}, {16, 16}, samples(1024));
  const View lit{stage.cameras[0], 0, 40, 0.5f, {RectLight{.position = {0, 4, 0}}}};
  const auto means = [&](Guiding guiding) {
    const Rgb plain = mean(render(with(guiding, stage)));
    renderer().set_views({&lit, 1});
    return std::array{plain, mean(finished(renderer()))};
  };
  const auto expected = means(Guiding::off);
  const auto found = means(Guiding::on);
  EXPECT_TRUE(within(found[0], to_double(expected[0]), 0.005));
  EXPECT_TRUE(within(found[1], to_double(expected[1]), 0.005));
}

TEST_P(Guided, ARoomLitThroughADoorHasAQuarterOfTheVariance) {
  const Scene scene = example_scene("door-ajar", {64, 64}, samples(160));
  EXPECT_LT(relative_variance(scene), relative_variance(with(Guiding::off, scene)) / 4);
}

TEST_P(Guided, ItIsOnByItselfOnlyWhereLightIsHardToFind) {
  for (const char* name : {"door-ajar", "glass-of-water"}) {
    EXPECT_TRUE(is_guided(example_scene(name, {8, 8}, 1))) << name;
    EXPECT_FALSE(is_guided(with(Guiding::off, example_scene(name, {8, 8}, 1)))) << name;
  }
  for (const char* name : {"cornell", "showcase", "weekend"}) {
    EXPECT_FALSE(is_guided(example_scene(name, {8, 8}, 1))) << name;
    EXPECT_TRUE(is_guided(with(Guiding::on, example_scene(name, {8, 8}, 1)))) << name;
  }
}

TEST(GuidingCells, ADimWallInFrontOfABrightOneGetsCellsOfItsOwn) {
  std::vector<kernel::SurfaceSample> samples;
  for (uint32_t i = 0; i < 20'000; ++i) {
    const float x = kernel::to_unit_float(kernel::hash(i));
    const float y = kernel::to_unit_float(kernel::hash(~i));
    samples.push_back({{x, y, i % 5000 == 1 ? 1.5f : 0}, {0, 0, 1}, 1, 1});
  }
  const bake::GuidingCells made = bake::make_guiding_cells(samples, 256);
  const kernel::GuidingField field{bake::host_view(made.nodes)};
  for (size_t i = 0; i < 100; ++i) {
    const Vec3 bright = samples[i + 2].position;
    EXPECT_NE(field.cell_at(bright, {0, 0, 1}),
              field.cell_at(bright + Vec3{0, 0, 1.5f}, {0, 0, 1}));
  }
}

TEST_P(Guided, ADarkSceneHasNothingToLearn) {
  Stage stage;
  stage.box({1, 1, 1}, matte(0.5f));
  stage.view({.look_from = {0, 0, 3}, .look_at = {}}, {4, 4}, 2);
  EXPECT_EQ(mean(render(with(Guiding::on, stage))), Rgb{});
  EXPECT_EQ(renderer().statistics().photons, 0U);
}

TEST_P(Guided, PhotonsThatAllMissLeaveAFieldThatWorks) {
  Stage stage;
  stage.environment = even_sky(0.5f);
  stage.view({.look_from = {0, 0, 3}, .look_at = {}}, {4, 4}, 2);
  EXPECT_TRUE(within(mean(render(with(Guiding::on, stage))), 0.5, 1e-6));
}

TEST_P(Guided, TheUnitsOfASceneDoNotMatter) {
  const Scene metres = example_scene("door-ajar", {32, 32}, samples(32));
  Scene dim = metres;
  for (Material& material : dim.materials) material.emission.value *= 1e-7f;
  EXPECT_LT(relative_variance(dim), 2 * relative_variance(metres));
}

TEST_P(Guided, AModelUnderASkyIsGuidedOnlyFromInsideAndViewsKeepTheirBits) {
  Scene scene = small_room();
  scene.is_model = true;
  scene.environment = even_sky(0.1f);
  const View inside{scene.cameras[0]};
  const View outside{{.look_from = {9, 9, 9}, .look_at = {}}};
  std::vector<Image> alone;
  for (const View& view : {outside, inside}) {
    scene.cameras = {view.camera};
    alone.push_back(render(scene));
    EXPECT_EQ(renderer().statistics().photons > 0, alone.size() == 2);
  }

  scene.cameras = {outside.camera};
  renderer().set_scene(scene);
  size_t pictures = 0;
  renderer().render_views({{outside, inside, outside, inside}}, [&](size_t i, const Picture& it) {
    EXPECT_TRUE(same_bits(it.color, alone[i % 2])) << i;
    ++pictures;
  });
  EXPECT_EQ(pictures, 4U);
}

TEST_P(Guided, TrainingInSmallStepsGivesTheSameBits) {
  Renderer stepwise(open(), 1e-6);
  stepwise.set_scene(small_room());
  int steps_of_training = 0;
  while (!stepwise.render([](double) { return false; })) {
    steps_of_training += stepwise.statistics().samples == 0 ? 1 : 0;
  }
  EXPECT_GT(steps_of_training, on_gpu() ? 0 : 10);
  EXPECT_TRUE(same_bits(stepwise.image(), render(small_room())));
}

TEST_P(Guided, SeveralDevicesAndThreadsGiveTheSameBits) {
  const tbb::global_control more_than_cores(tbb::global_control::max_allowed_parallelism, 5);
  std::vector<std::unique_ptr<Device>> devices;
  for (const uint32_t threads : {1, 4}) {
    devices.push_back(
        on_gpu() ? open() : open_device({.kind = DeviceChoice::Kind::cpu, .threads = threads}));
  }
  Renderer shared(combine_devices(std::move(devices)));
  shared.set_scene(small_room());
  EXPECT_TRUE(same_bits(finished(shared), render(small_room())));
}

TEST_P(Guided, ResumingWithMoreSamplesAndAnAovGivesTheSameBits) {
  const TemporaryDirectory folder;
  Scene scene = small_room();
  scene.settings.spp = 2;
  render(scene);
  Checkpoint(folder / "state", scene).save(renderer());

  scene = small_room();
  scene.settings.aov = {Aov::normal};
  Renderer resumed(open());
  resumed.set_scene(scene);
  ASSERT_TRUE(Checkpoint(folder / "state", scene).resume(resumed));
  EXPECT_TRUE(same_bits(finished(resumed), render(scene)));
  EXPECT_THROW(Checkpoint(folder / "state", with(Guiding::off, scene)), InputError);
}

TEST_P(Guided, TheFieldIsKeptForANewCameraAndTrainedAnewForNewLight) {
  Scene scene = small_room();
  render(scene);
  scene.cameras[0].look_from.x -= 1;
  renderer().update_scene(scene, nullptr);
  EXPECT_FALSE(renderer().needs_training());
  for (Material& material : scene.materials) material.color.value *= 0.9f;
  renderer().update_scene(scene, nullptr);
  EXPECT_TRUE(renderer().needs_training());
  const Image updated = finished(renderer());
  EXPECT_TRUE(same_bits(updated, render(scene)));
}

TEST_P(Guided, AFailureInTrainingLeavesNoStaleField) {
  struct Failing : WrappedDevice {
    using WrappedDevice::WrappedDevice;
    bool train(const TrainingStep& step) override {
      const bool is_finished = inner().train(step);
      if (step.plan == TrainingPlan::for_picture({16, 16})) throw SystemError("out of memory");
      return is_finished;
    }
  };
  Renderer failing(std::make_unique<Failing>(open()));
  failing.set_scene(small_room());
  const Image expected = finished(failing);
  failing.set_scene(example_scene("door-ajar", {16, 16}, 1), {});
  EXPECT_THROW(failing.render(), SystemError);
  failing.set_scene(small_room(), {});
  EXPECT_TRUE(same_bits(finished(failing), expected));
}

TEST_P(Guided, AFinishedCheckpointTrainsNothing) {
  const TemporaryDirectory folder;
  render(small_room());
  Checkpoint(folder / "state", small_room()).save(renderer());
  renderer().set_scene(small_room());
  Checkpoint(folder / "state", small_room()).resume(renderer());
  EXPECT_TRUE(renderer().render());
  EXPECT_EQ(renderer().statistics().training_seconds, 0);
}

TEST_P(Guided, TooLittleMemoryNamesTheWayOut) {
  renderer().set_memory_limit(1 << 22);
  EXPECT_THAT(
      [&] {
        renderer().set_scene(example_scene("door-ajar", {64, 64}, 1));
      },
      testing::ThrowsMessage<SystemError>(testing::HasSubstr("--guiding off saves")));
}

TEST_P(Guided, TrainingStaysWithinAMemoryLimit) {
  const Scene scene = example_scene("door-ajar", {16, 16}, 64);
  const Image expected = render(scene);
  const uint64_t limit =
      TrainingPlan::for_picture({16, 16}).bytes() + (on_gpu() ? 1 << 20 : 1 << 16);
  Renderer limited(open());
  limited.set_memory_limit(limit);
  limited.set_scene(scene);
  limited.render([&](double) {
    EXPECT_LE(limited.statistics().device_bytes, limit);
    return true;
  });
  EXPECT_TRUE(same_bits(limited.image(), expected));
}

}  // namespace
}  // namespace lambent::test
