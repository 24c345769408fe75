// Many views in one launch, and pictures that the device develops.
#include <gmock/gmock.h>

#include <set>

#include "lambent/render/complete.hpp"
#include "render/stage.hpp"
#include "support/wrapped_device.hpp"

namespace lambent::test {
namespace {

/// Counts what a renderer asks of it. Its batches are large enough for five views of this test.
class CountingDevice final : public WrappedDevice {
 public:
  using WrappedDevice::WrappedDevice;

  /// Five views of 24x16, for which a launch keeps room for 16 samples.
  uint32_t batch_capacity() const override { return 5 * 24 * 16 * 16; }
  void upload(const bake::Geometry& part) override { count_upload(part, changes.shapes); }
  void upload(const bake::Materials& part) override { count_upload(part, changes.materials); }
  void upload(const bake::Environment& part) override { count_upload(part, changes.environment); }
  void upload(const bake::Lights& part) override { count_upload(part, changes.lights); }
  void begin_frame(const FrameRequest& frame, uint32_t batch_items) override {
    views_of_frames.push_back(frame.views.size());
    rooms.emplace(frame.pixel_count + frame.spare_pixels, batch_items);
    inner().begin_frame(frame, batch_items);
  }

  std::array<bool, 4> take_changes() {
    const auto [shapes, materials, environment, lights] = std::exchange(changes, {});
    return {shapes, materials, environment, lights};
  }

  Changes changes;
  std::vector<size_t> views_of_frames;
  std::set<std::pair<uint32_t, uint32_t>> rooms;

 private:
  template <class Part>
  void count_upload(const Part& part, bool& is_uploaded) {
    is_uploaded = true;
    inner().upload(part);
  }
};

class Views : public OnDevice {
 protected:
  Views() {
    stage.quad({1, 1, 3}, {2, 0, 0}, {0, 2, 0},
               {.alpha_mode = AlphaMode::blend, .opacity = {0.4f}});
    stage.settings.transparent = true;
    for (size_t i = 0; i < aov_names.size(); ++i) stage.settings.aov.set(static_cast<Aov>(i), true);
    for (uint32_t i = 0; i < 12; ++i) {
      Camera camera = stage.cameras[0];
      camera.look_from += Vec3d{0.4 * i, 0.1 * i, 0};
      camera.aperture = i % 2 * 0.1;
      camera.clip_far = i % 3 == 0 ? std::optional(9.0) : std::nullopt;
      views.push_back({camera, i / 2});
    }
  }

  Renderer& counted() {
    auto device = std::make_unique<CountingDevice>(open());
    counter = device.get();
    return own_renderer.emplace(std::move(device));
  }

  std::vector<Picture> render_all(Renderer& with, const PictureForms& forms = {}) {
    std::vector<Picture> pictures;
    const auto keep = [&](size_t index, Picture picture) {
      EXPECT_EQ(index, pictures.size());
      pictures.push_back(std::move(picture));
    };
    EXPECT_TRUE(with.render_views(views, keep, forms));
    return pictures;
  }

  void expect_bits_of_lone_views(Renderer& with) {
    with.set_scene(stage);
    const std::vector<Picture> pictures = render_all(with);
    ASSERT_EQ(pictures.size(), views.size());
    for (size_t i = 0; i < views.size(); ++i) {
      Scene lone = stage;
      lone.cameras = {views[i].camera};
      lone.settings.seed = views[i].seed;
      EXPECT_TRUE(same_bits(pictures[i].color, render(lone))) << i;
      const Picture expected = renderer().picture();
      EXPECT_TRUE(pictures[i].alpha == expected.alpha && pictures[i].layers == expected.layers)
          << i;
      EXPECT_TRUE(pictures[i].settings == expected.settings &&
                  pictures[i].camera == expected.camera);
    }
  }

  Stage stage{example_scene("showcase", {24, 16}, 6)};
  std::vector<View> views;
  std::optional<Renderer> own_renderer;
  CountingDevice* counter = nullptr;
};
LAMBENT_TEST_ON_EVERY_DEVICE(Views);

TEST_P(Views, HaveTheSameBitsAloneOrAmongOthers) {
  for (const SamplerKind sampler : {SamplerKind::sobol, SamplerKind::random}) {
    stage.settings.sampler = sampler;
    expect_bits_of_lone_views(counted());
  }
}

TEST_P(Views, AlsoInFogInBandsAndWithAdaptiveSampling) {
  // Only the later cameras are inside it.
  stage.box({3, 9, 30}, {.surface = Volume{}, .interior = {.scattering = Rgb::all(0.05f)}});
  for (View& view : std::span(views).first(4)) view.camera.look_from.y += 12;
  stage.settings.spp = 40;
  stage.settings.noise_threshold = 0.1;
  stage.settings.shadow_catcher = true;
  Renderer& limited = counted();
  limited.set_memory_limit(1 << 30);  // Under any limit the host builds the BVH, whose size counts.
  limited.set_scene(stage);
  limited.set_memory_limit(counter->memory().scene + 400'000);
  expect_bits_of_lone_views(limited);
  limited.set_views(std::span(views).first(5));
  EXPECT_GT(limited.statistics().parts, 2U);
}

TEST_P(Views, OfSeveralScenesFillOneArray) {
  Scene other = stage;
  other.environment = Environment{Gradient{{1, 0, 0}, {0, 0, 1}}};
  Renderer& with = counted();
  with.set_scene(stage);
  ViewArrays arrays = with.make_arrays(2 * views.size(), {.on_device = true});
  // The later places are filled first, and must outlast the filling of the others.
  EXPECT_TRUE(with.render_views(views, arrays, views.size()));
  const std::vector<Picture> later = render_all(with);
  with.set_scene(other);
  EXPECT_TRUE(with.render_views(views, arrays));
  std::vector<Picture> pictures = render_all(with);
  pictures.insert(pictures.end(), later.begin(), later.end());

  const Snapshot& colors = *arrays.arrays.at(0).values;
  EXPECT_EQ(colors.address().gpu, counter->gpu());
  std::vector<Vec4> units(Snapshot::units_for(arrays.size.area() * sizeof(Rgb)));
  for (size_t i = 0; i < pictures.size(); ++i) {
    colors.read(i * units.size(), 1, units);
    EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(units)),
                                   std::as_bytes(pictures[i].color.pixels())))
        << i;
  }
}

TEST_P(Views, AreRefusedByArraysThatTheyDoNotFit) {
  Renderer& with = counted();
  with.set_scene(stage);
  ViewArrays arrays = with.make_arrays(views.size(), {});
  EXPECT_THROW(with.render_views(views, arrays, 1), InputError);
  stage.settings.transparent = false;
  with.set_scene(stage);
  EXPECT_THROW(with.render_views(views, arrays), InputError);
  stage.settings.transparent = true;
  stage.settings.size = {16, 24};
  with.set_scene(stage);
  EXPECT_THROW(with.render_views(views, arrays), InputError);
}

TEST_P(Views, ShareLaunchesAndMemoryAndUploadNothing) {
  counted().set_scene(stage);
  counter->take_changes();
  counter->views_of_frames.clear();
  counter->rooms.clear();
  render_all(*own_renderer);
  EXPECT_THAT(counter->views_of_frames, testing::ElementsAre(5, 5, 2));
  EXPECT_THAT(counter->take_changes(), testing::Each(false));
  own_renderer->set_scene(stage);
  EXPECT_EQ(counter->rooms.size(), 1U);
}

TEST_P(Views, StopWhenAskedAndRefuseABadCamera) {
  counted().set_scene(stage);
  size_t count = 0;
  EXPECT_FALSE(own_renderer->render_views(
      views, [&](size_t, const Picture&) { ++count; }, {},
      [](double done) { return done < 0.43; }));
  EXPECT_TRUE(count == 5 || count == 10) << count;
  views[1].camera.look_at = views[1].camera.look_from;
  EXPECT_THROW(own_renderer->set_views(views), InputError);
  EXPECT_THROW(own_renderer->set_views({}), InputError);
}

TEST_P(Views, TheDeviceDevelopsTheBytesThatTheHostWould) {
  const PictureSeries series{.deepest = 20};
  for (const ToneMap tone_map : {ToneMap::agx, ToneMap::neutral, ToneMap::srgb}) {
    stage.settings.display = {0.7f, tone_map};
    counted().set_scene(stage);
    for (Picture& picture : render_all(*own_renderer, {true, true, series})) {
      EXPECT_TRUE(picture.display ==
                  to_display(picture.color, picture.alpha, stage.settings.display));
      EXPECT_GE(picture.coded_aovs.size(), 6U);
      for (CodedAov& coded : picture.coded_aovs) {
        CodedAov on_host =
            to_codes(*picture.find(coded.aov), picture.code_range(coded.aov, series));
        EXPECT_TRUE(std::ranges::equal(coded.bytes(), on_host.bytes())) << name_of(coded.aov);
      }
    }
  }
}

TEST_P(Views, AnUpdateUploadsOnlyWhatHasChanged) {
  stage.settings.aov = {};
  Renderer& updated = counted();
  const std::shared_ptr<bake::Geometry> shapes = bake_shapes(stage);
  const auto uploads = [&](const std::shared_ptr<bake::Geometry>& with) {
    updated.update_scene(stage, with);
    updated.render();
    EXPECT_TRUE(same_bits(updated.image(), render(stage)));
    return counter->take_changes();
  };
  using Parts = std::array<bool, 4>;
  EXPECT_EQ(uploads(shapes), (Parts{true, true, true, true}));
  stage.cameras = {views[3].camera};
  EXPECT_EQ(uploads(shapes), Parts{});
  stage.point_lights.push_back({.position = {0, 3, 0}});
  EXPECT_EQ(uploads(nullptr), (Parts{false, false, false, true}));
  stage.materials[0].color.value *= 0.5f;
  EXPECT_EQ(uploads(shapes), (Parts{false, true, false, true}));
  stage.environment.emplace();
  EXPECT_EQ(uploads(shapes), (Parts{false, false, true, true}));
  stage.instances.pop_back();
  EXPECT_EQ(uploads(bake_shapes(stage)), (Parts{true, true, false, true}));
}

}  // namespace
}  // namespace lambent::test
