// The scenes of pbrt and Mitsuba, against the pictures that other renderers made of them.
#include "lambent/image/compare.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/io/load_scene.hpp"
#include "render/within.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

class PublishedScenes : public OnDevice {
 protected:
  void expect_mean_within_two_percent(const std::string& folder, const std::string& file,
                                      uint32_t spp = 256, std::optional<uint32_t> depth = {}) {
    const Image reference = read_image(data_dir() / "formats" / folder / "reference.exr");
    Scene scene = load_scene(data_dir() / "formats" / folder / file);
    scene.settings.size = {reference.width() / 4, reference.height() / 4};
    scene.settings.spp = samples(spp);
    scene.settings.max_depth = depth.value_or(scene.settings.max_depth);
    EXPECT_NEAR(average(mean(render(scene))) / average(mean(reference)), 1, 0.02) << folder;
  }
};
LAMBENT_TEST_ON_EVERY_DEVICE(PublishedScenes);

TEST_P(PublishedScenes, HaveTheMeansOfTheirReferences) {
  LAMBENT_SKIP_WITHOUT_DATA();
  expect_mean_within_two_percent("pbrt/cornell-box", "scene-v4.pbrt");
  expect_mean_within_two_percent("mitsuba/cornell-box", "scene.xml");
  expect_mean_within_two_percent("mitsuba/ignis-volume", "scene/volume.xml");
  expect_mean_within_two_percent("mitsuba/veach-bidir", "scene.xml");
  // Its reference has direct light only. A lamp far smaller than a pixel gives much of the mean.
  expect_mean_within_two_percent("mitsuba/veach-mis", "scene.xml", 8192, 1);
}

TEST_P(PublishedScenes, TheCloudIsTheSameInBothItsFiles) {
  const Scene ours = example_scene("cloud", {32, 20}, samples(64));
  Scene theirs = load_scene(source_dir() / "scenes/cloud.xml");
  EXPECT_EQ(theirs.settings.max_depth, ours.settings.max_depth);
  theirs.settings = ours.settings;
  EXPECT_TRUE(within(mean(render(theirs)), to_double(mean(render(ours))), 0.005));
}

}  // namespace
}  // namespace lambent::test
