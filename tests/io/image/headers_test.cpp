// What headers say of their pixels: exposure, primaries, windows and cube maps.
#include <ImfStandardAttributes.h>

#include <numbers>

#include "io/image/sample_files.hpp"
#include "lambent/io/environment_map.hpp"
#include "lambent/io/image/image_file.hpp"
#include "support/files.hpp"
#include "support/vectors.hpp"

namespace lambent::test {
namespace {

class ImageHeaders : public testing::Test {
 protected:
  Image picture(const std::string& bytes) { return read_image(folder_.write("picture", bytes)); }
  Image sky(const std::string& bytes, ReaderRevision revision = ReaderRevision::current) {
    return *load_environment_map(folder_.write("picture", bytes), revision).image;
  }

 private:
  TemporaryDirectory folder_;
};

/// One pixel of (1, 0.5, 0.25).
std::string radiance_with(const std::string& lines) {
  return "#?RADIANCE\n" + lines + "\n\n-Y 1 +X 1\n" + bytes_of({128, 64, 32, 129});
}

std::string exr_of_color(const Imf::Header& header, Rgb color) {
  return exr_file(header, {"R", "G", "B"}, [&](uint32_t, uint32_t, int c) { return color[c]; });
}

Imf::Header header_in(const Imf::Chromaticities& space) {
  Imf::Header header(1, 1);
  Imf::addChromaticities(header, space);
  return header;
}

const Imf::Chromaticities aces_ap0{
    {0.7347f, 0.2653f}, {0, 1}, {0.0001f, -0.077f}, {0.32168f, 0.33767f}};

Imf::Header header_with_windows(const Imath::Box2i& display, const Imath::Box2i& data) {
  return {display, data};
}

Imf::Header cube_header(int width, int height) {
  Imf::Header header(width, height);
  Imf::addEnvmap(header, Imf::ENVMAP_CUBE);
  return header;
}

TEST_F(ImageHeaders, RadianceIsDividedByEveryExposureAndColourCorrection) {
  const std::string file = radiance_with("EXPOSURE=4\nEXPOSURE= +5e-1\r\nCOLORCORR=1 0.5 2");
  EXPECT_EQ(picture(file).at(0, 0), (Rgb{0.5f, 0.5f, 0.0625f}));
  EXPECT_EQ(sky(file), picture(file));
  EXPECT_THAT([&] { picture(radiance_with("EXPOSURE=1e-30\nEXPOSURE=1e-30")); },
              throws_input_error("picture: ", "exposure"));
}

TEST_F(ImageHeaders, RadianceLinesThatSayNothingChangeNothing) {
  // An indented line is the header of a picture that this one was made from.
  for (const char* line : {"\tEXPOSURE=4", "# EXPOSURE=4", "EXPOSURE=0", "EXPOSURE=-1",
                           "EXPOSURE=", "COLORCORR=2 2", "PRIMARIES=0 0 0 0 0 0 0 0",
                           "PRIMARIES= 0.640 0.330 0.300 0.600 0.150 0.060 0.313 0.329"}) {
    EXPECT_EQ(picture(radiance_with(line)).at(0, 0), (Rgb{1, 0.5f, 0.25f})) << line;
  }
}

TEST_F(ImageHeaders, RadiancePrimariesAreConverted) {
  // The inverse of the matrix in ITU-R BT.2087, from Rec. 2020 to Rec. 709.
  const Rgb stored{1, 0.5f, 0.25f};
  const Rgb expected{dot(stored, {1.6605f, -0.5876f, -0.0728f}),
                     dot(stored, {-0.1246f, 1.1329f, -0.0083f}),
                     dot(stored, {-0.0182f, -0.1006f, 1.1187f})};
  const char* rec2020 = "PRIMARIES=0.708 0.292 0.170 0.797 0.131 0.046 0.3127 0.3290";
  EXPECT_TRUE(is_near(picture(radiance_with(rec2020)).at(0, 0), expected, 3e-4));
}

TEST_F(ImageHeaders, ExrChromaticitiesAreConvertedAndWhiteStaysWhite) {
  const auto converted = [&](const Imf::Header& header, Rgb color) {
    return picture(exr_of_color(header, color)).at(0, 0);
  };
  // Columns of the usual matrix from ACES2065-1 to linear sRGB, with Bradford's adaptation.
  const Imf::Header aces = header_in(aces_ap0);
  EXPECT_TRUE(is_near(converted(aces, {1, 0, 0}), {2.5217f, -0.2765f, -0.0154f}, 1e-3));
  EXPECT_TRUE(is_near(converted(aces, {0, 0, 1}), {-0.3876f, -0.0962f, 1.1684f}, 1e-3));
  EXPECT_TRUE(is_near(converted(aces, {1, 1, 1}), {1, 1, 1}, 1e-6));
  EXPECT_EQ(sky(exr_of_color(aces, {1, 0, 0})).at(0, 0).y, 0);
  EXPECT_EQ(converted(header_in({}), {0.3f, 0, 7}), (Rgb{0.3f, 0, 7}));

  Imf::Header xyz = header_in({{1, 0}, {0, 1}, {0, 0}, {1 / 3.0f, 1 / 3.0f}});
  Imf::addAdoptedNeutral(xyz, {0.3127f, 0.3290f});
  EXPECT_TRUE(is_near(converted(xyz, {0.4124f, 0.2126f, 0.0193f}), {1, 0, 0}, 1e-3));
}

TEST_F(ImageHeaders, AnExrIsItsDisplayWindow) {
  // The data reaches past the left and the bottom, and falls short of the right and the top.
  const std::string file =
      exr_file(header_with_windows({{10, 20}, {15, 23}}, {{8, 21}, {12, 29}}), {"Y"});
  const Image image = picture(file);
  ASSERT_EQ(image.size(), (Size{6, 4}));
  for (uint32_t y = 0; y < 4; ++y) {
    for (uint32_t x = 0; x < 6; ++x) {
      EXPECT_EQ(image.at(x, y).x, x < 3 && y > 0 ? exr_value(x + 2, y - 1, 0) : 0) << x << ' ' << y;
    }
  }
  EXPECT_EQ(sky(file), image);
}

TEST_F(ImageHeaders, AHugeDisplayWindowIsRefused) {
  for (const int side : {20'000, 1'000'000'000}) {
    const std::string file =
        exr_file(header_with_windows({{-side, 0}, {0, side}}, {{0, 0}, {0, 0}}), {"Y"});
    EXPECT_THAT([&] { sky(file); },
                throws_input_error("picture: ", side == 20'000 ? "display window" : "each side"));
  }
}

/// Of a texel's centre, as docs/scene-format.md has it.
Vec3d direction_of(const Image& map, uint32_t x, uint32_t y) {
  const double right = 2 * std::numbers::pi * ((x + 0.5) / map.width() - 0.5);
  const double down = std::numbers::pi * (y + 0.5) / map.height();
  return {std::sin(right) * std::sin(down), std::cos(down), -std::cos(right) * std::sin(down)};
}

TEST_F(ImageHeaders, ACubeMapKeepsEveryDirection) {
  constexpr int side = 32;
  // From the drawing in ImfEnvmap.h: each face's centre, and its axes to the right and downwards.
  const std::array<std::array<Vec3, 3>, 6> faces{{{{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}},
                                                  {{{-1, 0, 0}, {0, 0, -1}, {0, -1, 0}}},
                                                  {{{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}},
                                                  {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}},
                                                  {{{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}}},
                                                  {{{0, 0, -1}, {1, 0, 0}, {0, -1, 0}}}}};
  const auto place = [](uint32_t texel) { return static_cast<float>(2 * texel) / (side - 1) - 1; };
  const Image map = sky(exr_file(
      cube_header(side, 6 * side), {"R", "G", "B"}, [&](uint32_t x, uint32_t y, int channel) {
        const auto [centre, right, down] = faces.at(y / side);
        return 1 + normalize(centre + right * place(x) + down * place(y % side))[channel];
      }));
  ASSERT_EQ(map.width(), 2 * map.height());
  for (uint32_t y = 0; y < map.height(); ++y) {
    for (uint32_t x = 0; x < map.width(); ++x) {
      ASSERT_TRUE(is_near(to_double(map.at(x, y)), Vec3d::all(1) + direction_of(map, x, y), 3e-3));
    }
  }
}

TEST_F(ImageHeaders, ACubeMapKeepsThePowerOfASunOfOneTexel) {
  constexpr uint32_t side = 65;
  constexpr double spacing = 2.0 / (side - 1);
  for (const auto& sun :
       {std::array{32U, 32U}, {3U, 2U}, {50U, 20U}, {40U, 2 * side + 25}, {60U, 3 * side + 61}}) {
    const Image map =
        sky(exr_file(cube_header(side, 6 * side), {"Y"}, [&](uint32_t x, uint32_t y, int) {
          return std::array{x, y} == sun ? 1.0f : 0.0f;
        }));
    double power = 0;
    for (uint32_t y = 0; y < map.height(); ++y) {
      const double solid_angle = square(std::numbers::pi / map.height()) *
                                 std::sqrt(1 - square(direction_of(map, 0, y).y));
      for (uint32_t x = 0; x < map.width(); ++x) power += map.at(x, y).x * solid_angle;
    }
    const double distance = length(Vec3d{sun[0] * spacing - 1, sun[1] % side * spacing - 1, 1});
    EXPECT_NEAR(power * std::pow(distance, 3) / square(spacing), 1, 0.01)
        << sun[0] << ' ' << sun[1];
  }
}

TEST_F(ImageHeaders, ACubeMapNeedsSixSquareFaces) {
  EXPECT_EQ(sky(exr_of_color(cube_header(1, 6), {1, 2, 4})).at(7, 7), (Rgb{1, 2, 4}));
  EXPECT_THAT([&] { sky(exr_file(cube_header(4, 23), {"Y"})); },
              throws_input_error("picture: ", "cube map", "4x23"));
}

TEST_F(ImageHeaders, ALatLongExrIsLaidOutLikeAnyOtherMap) {
  Imf::Header header(8, 4);
  const Image untagged = sky(exr_file(header, {"Y"}));
  Imf::addEnvmap(header, Imf::ENVMAP_LATLONG);
  EXPECT_EQ(sky(exr_file(header, {"Y"})), untagged);
}

TEST_F(ImageHeaders, Release02TakesThePixelsAsTheyAreStored) {
  constexpr ReaderRevision old = ReaderRevision::release_0_2;
  EXPECT_EQ(sky(radiance_with("EXPOSURE=4"), old).at(0, 0), (Rgb{1, 0.5f, 0.25f}));
  EXPECT_EQ(sky(exr_of_color(header_in(aces_ap0), {1, 0, 0}), old).at(0, 0), (Rgb{1, 0, 0}));
  const Image plain = sky(exr_file(Imf::Header(2, 12), {"Y"}));
  for (const Imf::Header& header :
       {cube_header(2, 12), header_with_windows({{0, 0}, {99, 99}}, {{5, 5}, {6, 16}})}) {
    EXPECT_EQ(sky(exr_file(header, {"Y"}), old), plain);
  }
}

}  // namespace
}  // namespace lambent::test
