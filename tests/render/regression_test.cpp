// The example scenes against the references in tests/images.
#include "lambent/image/tone_map.hpp"
#include "lambent/io/image/image_file.hpp"
#include "render/matching.hpp"
#include "support/program.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

/// Without those that need guiding to converge, which guiding_test.cpp has.
std::vector<std::string> examples() {
  std::vector<std::string> names = scene_names(source_dir() / "scenes");
  std::erase(names, "door-ajar");
  std::erase(names, "glass-of-water");
  return names;
}

Reference reference_of(const std::string& name) {
  return Reference::read(source_dir() / "tests/images" / name);
}

void brighten_lights(Scene& scene, float factor) {
  for (Material& material : scene.materials) material.emission.value *= factor;
  for (DistantLight& light : scene.distant_lights) light.irradiance *= factor;
  if (scene.environment) scene.environment->strength *= factor;
}

class Regression : public OnDevice {
 protected:
  /// Well under the reference's count, so that what is rare here was common there.
  static uint32_t samples_against(const Reference& reference) {
    return min(samples(192), reference.samples / 4);
  }

  static Scene scene_of(const std::string& name, const Reference& reference) {
    return example_scene(name, reference.mean.size(), samples_against(reference));
  }

  void expect_matches(SamplerKind sampler, uint64_t seed) {
    for (const std::string& name : examples()) {
      const Reference reference = reference_of(name);
      Scene scene = scene_of(name, reference);
      scene.settings.sampler = sampler;
      scene.settings.seed = seed;
      EXPECT_TRUE(matches(render_runs(renderer(), scene), reference, name));
    }
  }
};
LAMBENT_TEST_ON_EVERY_DEVICE(Regression);

TEST(References, ExistForEveryExample) {
  ASSERT_THAT(examples(), testing::Not(testing::IsEmpty()));
  for (const std::string& name : scene_names(source_dir() / "scenes")) {
    EXPECT_NO_THROW(reference_of(name)) << "see tests/images/README.md";
  }
}

TEST_P(Regression, ExamplesMatchTheirReferences) { expect_matches(SamplerKind::sobol, 0); }

TEST_P(Regression, AnotherSamplerAndSeedPass) { expect_matches(SamplerKind::random, 12345); }

TEST_P(Regression, LightsTwoPercentBrighterFail) {
  for (const std::string& name : examples()) {
    const Reference reference = reference_of(name);
    Scene scene = scene_of(name, reference);
    brighten_lights(scene, 1.02f);
    const Verdict verdict = judge(render_runs(renderer(), scene), reference);
    std::cout << name << ": " << verdict.description << '\n';
    EXPECT_FALSE(verdict.passes()) << name;
  }
}

TEST_P(Regression, OneBallTwoPercentDarkerFails) {
  const Reference reference = reference_of("weekend");
  Scene scene = scene_of("weekend", reference);
  const auto is_large_metal = [&](const Sphere& sphere) {
    return sphere.radius == 1 && sphere.centre.x > 0;
  };
  const auto ball = std::ranges::find_if(scene.spheres, is_large_metal);
  ASSERT_NE(ball, scene.spheres.end());
  scene.materials[ball->material].color.value *= 0.98f;
  const Verdict verdict = judge(render_runs(renderer(), scene), reference);
  std::cout << verdict.description << '\n';
  EXPECT_FALSE(verdict.passes());
}

/// Eight noiseless runs.
Runs copies_of(const Image& image) { return {std::vector(8, image), 192}; }

TEST(Judge, FirefliesDoNotFailAPicture) {
  const Reference reference = reference_of("cornell");
  Runs runs = copies_of(reference.mean);
  for (uint32_t i = 0; i < 6; ++i)
    runs.images[i].at(10 * i, 30) += Rgb::all(static_cast<float>(1 << 4 * i));
  EXPECT_TRUE(judge(runs, reference).passes());
}

TEST(Judge, NotANumberFails) {
  const Reference reference = reference_of("cornell");
  Runs runs = copies_of(reference.mean);
  runs.images[3].at(5, 5).y = std::nanf("");
  EXPECT_FALSE(judge(runs, reference).passes());
}

TEST(Judge, FailureLeavesPictureReferenceAndHeatMapSideBySide) {
  const Size size{8, 4};
  const Reference reference{Image(size, Rgb::all(0.2f)), Image(size), 1024};
  Image picture = reference.mean;
  picture.at(0, 0) = Rgb::all(1);
  const TemporaryDirectory folder;
  const testing::AssertionResult result =
      matches(copies_of(picture), reference, "a", folder.path());
  ASSERT_FALSE(result);
  EXPECT_THAT(result.message(), testing::HasSubstr(folder / "a.png"));
  EXPECT_THAT(result.message(), testing::HasSubstr("1x1 pixels from (0, 0)"));

  const Image sheet = read_image(folder / "a.png");
  const uint32_t panel = sheet.width() / 3;
  EXPECT_EQ(panel, 2 * sheet.height());
  EXPECT_GT(sheet.at(0, 0).x, sheet.at(panel, 0).x);
  EXPECT_EQ(sheet.at(panel - 1, 0), sheet.at(panel, 0));
  EXPECT_GT(sheet.at(2 * panel, 0).x, 0.5f);
  EXPECT_EQ(sheet.at(3 * panel - 1, 0), Rgb{});
}

/// The share of pixels whose displayed luminance is beyond what the reference's noise allows.
double share_of_outliers(const Image& displayed, const Reference& reference, uint32_t spp,
                         Display display) {
  const auto bound = [&](float standard_errors) {
    Image image = reference.mean;
    for (size_t i = 0; i < image.pixels().size(); ++i) {
      const Rgb variance = reference.variance.pixels()[i] / static_cast<float>(spp);
      const Rgb error{std::sqrt(variance.x), std::sqrt(variance.y), std::sqrt(variance.z)};
      image.pixels()[i] += error * standard_errors;
    }
    return decode_srgb(to_display(image, display));
  };
  const Image low = bound(-4);
  const Image high = bound(4);
  const auto code = [](Rgb pixel) { return 255 * linear_to_srgb(luminance(pixel)); };
  double outliers = 0;
  for (size_t i = 0; i < low.pixels().size(); ++i) {
    const float found = code(displayed.pixels()[i]);
    if (found < code(low.pixels()[i]) - 1 || found > code(high.pixels()[i]) + 1) ++outliers;
  }
  return outliers / static_cast<double>(low.pixels().size());
}

TEST_P(Regression, ProgramWritesPngAndPpmThatMatchTheReferences) {
  constexpr double allowed_for_fireflies = 0.02;
  const TemporaryDirectory folder;
  for (const std::string& name : examples()) {
    const Reference reference = reference_of(name);
    const Size size = reference.mean.size();
    const uint32_t spp = samples_against(reference) / 2;
    const Outcome outcome = run_lambent(
        folder.path(),
        {"render", std::filesystem::absolute(source_dir() / "scenes" / (name + ".json")), "--size",
         std::to_string(size.width) + "x" + std::to_string(size.height), "--spp",
         std::to_string(spp), "--device", GetParam(), "-o", name + ".png", "-o", name + ".ppm"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;

    const Display display = scene_of(name, reference).settings.display;
    const Display brighter{display.exposure + 0.5f, display.tone_map};
    for (const std::string& file : {name + ".png", name + ".ppm"}) {
      const Image displayed = read_image(folder / file);
      ASSERT_EQ(displayed.size(), size);
      const double outliers = share_of_outliers(displayed, reference, spp, display);
      std::cout << file << ": " << 100 * outliers << "% of pixels are beyond noise\n";
      if (outliers > allowed_for_fireflies) {
        EXPECT_TRUE(pictured_failure(file + " differs", displayed,
                                     decode_srgb(to_display(reference.mean, display)),
                                     failure_folder() / (file + ".png")));
      }
      EXPECT_GT(share_of_outliers(displayed, reference, spp, brighter), allowed_for_fireflies)
          << "half a stop would go unnoticed in " << file;
    }
  }
}

using AgainstCpu = OnDevice;
LAMBENT_TEST_ON(AgainstCpu, "cuda");

TEST_P(AgainstCpu, AgreesWithinNoise) {
  Renderer cpu(open_device(DeviceChoice::parse("cpu")));
  for (const std::string& name : examples()) {
    const Reference reference = Reference::render(renderer(), example_scene(name, {48, 32}, 16384));
    EXPECT_TRUE(matches(render_runs(cpu, example_scene(name, {48, 32}, 1024)), reference, name));
  }
}

}  // namespace
}  // namespace lambent::test
