// Pixels that can see only a transparent background are not traced, and that must never show.
#include "lambent/kernel/integrator/active_pixels.hpp"
#include "render/stage.hpp"
#include "support/random.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

constexpr uint32_t empty_test_spp = 32;

/// Specks and hairs that are far smaller than a pixel, around a point.
Stage sparse_stage(Vec3d centre) {
  Stage stage;
  Random random;
  for (int i = 0; i < 40; ++i) {
    const Vec3 size = i % 4 == 0 ? Vec3{0.004f, 0.6f, 0.004f} : Vec3::all(0.02f);
    stage.place(make_box(size, stage.add(matte(0.5f))),
                Transform::translation(centre + to_double(random.in_cube())));
  }
  stage.sphere(centre, 0.1f, matte(0.8f));
  stage.environment = even_sky(1);
  stage.settings.transparent = true;
  return stage;
}

std::vector<Camera> cameras_around(Vec3d centre) {
  const Camera plain{.look_from = centre + Vec3d{1, 2, 4}, .look_at = centre};
  std::vector<Camera> cameras(7, plain);
  cameras[1].look_from = centre + Vec3d{0, 0, 4};
  cameras[2].aperture = 0.3;
  cameras[2].focus_distance = 2;
  cameras[3].orthographic_height = 2.5;
  cameras[4] = {.look_from = centre + Vec3d{0, 0, 3}, .look_at = centre, .orthographic_height = 2};
  cameras[5] = {.look_from = centre + Vec3d{0.3, 0, 0}, .look_at = centre, .fov = 150};
  cameras[6].shift_x = 0.3;
  cameras[6].clip_near = 4;
  return cameras;
}

class EmptyPixels : public OnDevice {
 protected:
  /// A batch of one sample traces every pixel.
  void expect_the_bits_of_single_samples(Scene scene) {
    render(scene);
    const lambent::Picture culled = renderer().picture();
    const Statistics statistics = renderer().statistics();
    scene.settings.spp = 1;
    render(scene);
    while (*scene.settings.spp < empty_test_spp) {
      ++*scene.settings.spp;
      renderer().set_goal(scene.settings);
      renderer().render();
    }
    const lambent::Picture traced = renderer().picture();
    EXPECT_TRUE(same_bits(culled.color, traced.color));
    EXPECT_TRUE(std::ranges::equal(culled.alpha.pixels(), traced.alpha.pixels()));
    EXPECT_GT(std::ranges::max(traced.alpha.pixels()), 0);
    for (size_t i = 0; i < traced.layers.size(); ++i) {
      EXPECT_TRUE(culled.layers.at(i).values == traced.layers[i].values);
    }
    EXPECT_EQ(statistics.samples, renderer().statistics().samples);
    EXPECT_EQ(statistics.rays, renderer().statistics().rays);
  }
};
LAMBENT_TEST_ON_EVERY_DEVICE(EmptyPixels);

TEST_P(EmptyPixels, HaveTheBitsThatTracingGivesWithEveryCameraAndFilter) {
  for (const Vec3d centre : {Vec3d{}, Vec3d{3, -2, 1}}) {
    Stage stage = sparse_stage(centre);
    for (const Camera& camera : cameras_around(centre)) {
      for (const PixelFilter filter :
           {PixelFilter::box, PixelFilter::tent, PixelFilter::gaussian}) {
        stage.view(camera, {41, 33}, empty_test_spp);
        stage.settings.filter = filter;
        expect_the_bits_of_single_samples(stage);
      }
    }
  }
}

TEST_P(EmptyPixels, ConvergeAndCountInAovsAsTracedOnesDo) {
  Stage stage = sparse_stage({});
  stage.view(cameras_around({})[0], {41, 33}, empty_test_spp);
  stage.settings.aov = {Aov::albedo, Aov::depth, Aov::samples, Aov::variance};
  for (const double threshold : {0.0, 0.1}) {
    stage.settings.noise_threshold = threshold;
    expect_the_bits_of_single_samples(stage);
  }
}

TEST(Beams, MissMostOfWhatLiesAroundABox) {
  Stage stage;
  stage.box({1, 1, 1}, matte(0.5f));
  stage.view({.look_from = {0, 0, 3}, .look_at = {}, .orthographic_height = 2}, {100, 100}, 1);
  lambent::BakedScene baked;
  baked.update(stage, baked.check(stage, Changes::all()));
  const auto geometry = baked.geometry().arrays.map<kernel::ConstSpan>(bake::host_view);
  int hits = 0;
  for (uint32_t i = 0; i < 100 * 100; ++i) {
    hits += may_hit(geometry, beam_of(baked.frame().views[0].camera, i % 100, i / 100)) ? 1 : 0;
  }
  EXPECT_GE(hits, 50 * 50);
  EXPECT_LE(hits, 54 * 54);
}

}  // namespace
}  // namespace lambent::test
