// The benchmark scenes against pictures by Cycles and Tungsten.
#include <fmt/core.h>

#include <numeric>

#include "lambent/io/image/image_file.hpp"
#include "lambent/io/load_scene.hpp"
#include "render/matching.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

/// A picture by another renderer, and how far from it the means may be.
struct Source {
  std::string suffix;
  bool clay;
  double overall;
  std::optional<double> in_a_block;
};
const Source cycles_clay{"-clay.cycles", true, 0.015, 0.06};
const Source cycles{".cycles", false, 0.03, 0.08};
/// Of the original materials, which the glTF files only approximate.
const Source tungsten{".tungsten", false, 0.1, std::nullopt};

/// One block of a square grid over a picture of any size.
struct Block {
  uint32_t grid, column, row;

  double mean(const Image& image) const {
    const uint32_t width = image.width() / grid;
    const uint32_t height = image.height() / grid;
    double sum = 0;
    for (uint32_t y = row * height; y < (row + 1) * height; ++y) {
      for (uint32_t x = column * width; x < (column + 1) * width; ++x) {
        sum += average(image.at(x, y));
      }
    }
    return sum / (width * height);
  }

  double standard_error(const Runs& runs, double mean_of_all) const {
    double sum = 0;
    for (const Image& image : runs.images) sum += square(mean(image) - mean_of_all);
    const auto count = static_cast<double>(runs.images.size());
    return std::sqrt(sum / (count - 1) / count);
  }
};

/// The smallest size of the same proportions that divides into blocks and has 1,000 pixels.
Size reduced(Size size) {
  const uint32_t divisor = std::gcd(size.width, size.height);
  const Size step{4 * size.width / divisor, 4 * size.height / divisor};
  Size small = step;
  while (small.area() < 1000) small = {small.width + step.width, small.height + step.height};
  return small;
}

class OtherRenderers : public OnDevice {
 protected:
  void compare_with(const std::string& name, std::initializer_list<Source> sources) {
    LAMBENT_SKIP_WITHOUT_DATA();
    Scene scene = load_scene(data_dir() / "bench" / (name + ".glb"));
    for (const Source& source : sources) {
      const std::string stem = name + source.suffix;
      const Image reference = read_image(data_dir() / "reference" / (stem + ".exr"));
      const Size size = on_gpu() ? reference.size() : reduced(reference.size());
      scene.settings = {.size = size,
                        .spp = on_gpu() ? 4096 : 100'000 / size.area(),
                        .max_depth = 64,
                        .filter = PixelFilter::box,
                        .clay = source.clay};
      const Runs runs = render_runs(renderer(), scene);
      const bool overall = agrees(stem, runs, reference, 1, source.overall);
      const bool blocks = agrees(stem, runs, reference, 4, source.in_a_block.value_or(infinity));
      if (overall && blocks) continue;
      const std::string reason = stem + " is beyond its bounds";
      EXPECT_TRUE(on_gpu() ? pictured_failure(reason, runs.mean(), reference,
                                              failure_folder() / (stem + ".png"))
                           : testing::AssertionFailure() << reason);
    }
  }

 private:
  /// The GPU is held to the bound itself. The CPU has few samples, and is allowed its noise too.
  static bool agrees(const std::string& stem, const Runs& runs, const Image& reference,
                     uint32_t grid, double bound) {
    const Image picture = runs.mean();
    bool within = true;
    double worst = 0;
    double its_noise = 0;
    for (uint32_t i = 0; i < grid * grid; ++i) {
      const Block block{grid, i % grid, i / grid};
      const double expected = block.mean(reference);
      const double deviation = block.mean(picture) / expected - 1;
      const double noise = block.standard_error(runs, block.mean(picture)) / expected;
      within &= std::abs(deviation) <= bound + (on_gpu() ? 0 : 4 * noise);
      if (std::abs(deviation) > std::abs(worst))
        std::tie(worst, its_noise) = std::pair(deviation, noise);
    }
    fmt::print("{:24}{:12}{:+6.2f}% (standard error {:.2f}%, bound {:g}%)\n", stem,
               grid == 1 ? "overall" : "worst block", 100 * worst, 100 * its_noise, 100 * bound);
    return within;
  }
};
LAMBENT_TEST_ON_EVERY_DEVICE(OtherRenderers);

TEST_P(OtherRenderers, Bathroom) { compare_with("bathroom", {cycles_clay, tungsten}); }
TEST_P(OtherRenderers, Sponza) { compare_with("sponza", {cycles_clay, cycles}); }
TEST_P(OtherRenderers, Staircase) { compare_with("staircase", {cycles_clay, tungsten}); }
TEST_P(OtherRenderers, Staircase2) { compare_with("staircase2", {cycles_clay, tungsten}); }
TEST_P(OtherRenderers, VeachBidir) { compare_with("veach-bidir", {tungsten}); }

}  // namespace
}  // namespace lambent::test
