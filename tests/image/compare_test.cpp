#include "lambent/image/compare.hpp"

#include "support/files.hpp"
#include "support/numbers.hpp"

namespace lambent {
namespace {

using test::not_a_number;

Image row_of(std::initializer_list<Rgb> pixels) {
  Image image({static_cast<uint32_t>(pixels.size()), 1});
  std::ranges::copy(pixels, image.pixels().begin());
  return image;
}

TEST(Compare, MeasuresOverAllChannels) {
  const Difference difference =
      compare(row_of({{1, 1, 1}, {3, 1, 0.5f}}), row_of({{1, 1, 1}, {1, 1, 0}}));
  EXPECT_DOUBLE_EQ(difference.rmse, std::sqrt((4 + 0.25) / 6));
  EXPECT_DOUBLE_EQ(difference.relative_mse, (4 / 1.01 + 0.25 / 0.01) / 6);
  EXPECT_DOUBLE_EQ(difference.mean_ratio, 7.5 / 5);
  EXPECT_EQ(difference.differing_pixels, 1U);
}

TEST(Compare, IdenticalImagesHaveNoDifference) {
  for (const Image& image : {Image({2, 2}), row_of({{not_a_number, infinity, 1}}), Image()}) {
    const Difference difference = compare(image, image);
    EXPECT_EQ(difference.rmse, 0);
    EXPECT_EQ(difference.relative_mse, 0);
    EXPECT_EQ(difference.mean_ratio, 1);
    EXPECT_EQ(difference.differing_pixels, 0U);
  }
}

TEST(Compare, SeesTheSmallestDifference) {
  const float smallest = std::numeric_limits<float>::denorm_min();
  EXPECT_EQ(compare(row_of({{0, smallest, 0}}), Image({1, 1})).differing_pixels, 1U);
}

TEST(Compare, ANonFinitePixelExceedsEveryThreshold) {
  for (const auto& [a, b] : {std::pair{not_a_number, 1.0f}, std::pair{1.0f, not_a_number},
                             std::pair{1.0f, infinity}, std::pair{infinity, -infinity}}) {
    const Difference difference = compare(row_of({{a, 0, 0}}), row_of({{b, 0, 0}}));
    EXPECT_EQ(difference.rmse, infinity);
    EXPECT_EQ(difference.relative_mse, infinity);
    EXPECT_EQ(difference.mean_ratio, infinity);
    EXPECT_EQ(difference.differing_pixels, 1U);
  }
}

TEST(Compare, ASharedNotANumberHidesNothing) {
  const Difference difference =
      compare(row_of({{not_a_number, 4, 0}}), row_of({{not_a_number, 1, 0}}));
  EXPECT_DOUBLE_EQ(difference.rmse, std::sqrt(3));
  EXPECT_DOUBLE_EQ(difference.mean_ratio, 4);
}

TEST(Compare, RefusesDifferentSizes) {
  const Image wide({3, 2});
  const Image tall({2, 3});
  EXPECT_THAT([&] { compare(wide, tall); }, test::throws_input_error("3x2", "2x3"));
  EXPECT_THAT([&] { heat_map(wide, tall); }, test::throws_input_error("3x2", "2x3"));
}

TEST(Mean, DoesNotDrift) {
  EXPECT_EQ(mean(Image({2000, 2000}, {0.7f, 0.1f, 3})), (Rgb{0.7f, 0.1f, 3}));
  EXPECT_EQ(mean(row_of({{1, 2, 3}, {2, 0, 3}})), (Rgb{1.5f, 1, 3}));
}

TEST(HeatMap, IsBlackOnlyWhereEqualAndBrightensWithTheError) {
  const Image a = row_of({Rgb::all(1), Rgb::all(1.000001f), Rgb::all(1.003f), Rgb::all(1.01f),
                          Rgb::all(1.1f), Rgb::all(1.5f), Rgb::all(not_a_number)});
  const Image map = heat_map(a, Image(a.size(), Rgb::all(1)));
  EXPECT_EQ(map.at(0, 0), Rgb{});
  for (uint32_t x = 1; x < map.width(); ++x) {
    EXPECT_GT(luminance(map.at(x, 0)), luminance(map.at(x - 1, 0))) << x;
  }
}

}  // namespace
}  // namespace lambent
