// `lambent diff`.
#include "cli/workplace.hpp"
#include "lambent/image/compare.hpp"

namespace lambent::test {
namespace {

using testing::ContainsRegex;

class CliDiff : public Cli {
 protected:
  CliDiff() {
    Image image({2, 2}, Rgb::all(1));
    write_image(folder / "one.exr", image, {});
    write_image(folder / "one.png", image, {.tone_map = ToneMap::srgb});
    image.at(1, 0) = Rgb::all(2);
    write_image(folder / "spot.pfm", image, {});
  }
};

TEST_F(CliDiff, EqualPicturesPassAcrossFormats) {
  EXPECT_THAT(succeed({"diff", "one.png", "one.exr"}).output, ContainsRegex("RMSE +0\n"));
}

TEST_F(CliDiff, MeasuresADifferenceAndHoldsItToTheThreshold) {
  const Outcome outcome = run({"diff", "spot.pfm", "one.exr"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, ContainsRegex("RMSE +0.5\nrelative MSE +0.2475[0-9]*\n"
                                            "ratio of means +1.250*\n"));
  EXPECT_EQ(run({"diff", "spot.pfm", "one.exr", "--threshold", "0.51"}).status, 0);
  EXPECT_EQ(run({"diff", "--threshold", "0.49", "spot.pfm", "one.exr"}).status, 1);
}

TEST_F(CliDiff, HeatMapShowsWhere) {
  EXPECT_EQ(run({"diff", "spot.pfm", "one.exr", "--heat-map", "heat.png"}).status, 1);
  const Image heat = read_image(folder / "heat.png");
  EXPECT_FALSE(is_black(heat.at(1, 0)));
  EXPECT_EQ(compare(heat, Image({2, 2})).differing_pixels, 1U);
}

TEST_F(CliDiff, BadInputIsNotADifference) {
  write_image(folder / "wide.png", Image({3, 2}), {});
  expect_error({"diff", "one.exr", "wide.png"}, 2, "3x2");
  expect_error({"diff", "one.exr", "absent.png"}, 2, "absent.png");
  expect_error({"diff", "ball.json", "one.exr"}, 2, "ball.json");
  expect_error({"diff", "one.exr"}, 2, "reference");
  expect_error({"diff", "one.exr", "one.exr", "--threshold", "-1"}, 2, "--threshold");
  expect_error({"diff", "one.exr", "one.exr", "--heat-map", "a.txt"}, 2, "a.txt");
  expect_error({"diff", "spot.pfm", "one.png", "--heat-map", "./one.png"}, 2, "overwrite");
}

}  // namespace
}  // namespace lambent::test
