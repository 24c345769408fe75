#include <stb_image.h>

#include <cstring>

#include "io/image/sample_files.hpp"
#include "lambent/image/compare.hpp"
#include "lambent/io/image/image_file.hpp"
#include "support/files.hpp"

namespace lambent::test {
namespace {

using testing::ElementsAre;

// The name has no extension, because the content alone says the format.
Image read(std::string_view bytes) {
  const TemporaryDirectory folder;
  return read_image(folder.write("picture", bytes));
}

auto reading(const std::string& bytes) {
  return [bytes] { read(bytes); };
}

template <class Pixel>
std::vector<Pixel> pixels_of(const Raster<Pixel>& raster) {
  return {raster.pixels().begin(), raster.pixels().end()};
}

std::string radiance_file(const std::string& size, const std::string& pixels) {
  return "#?RADIANCE\n# comment\nFORMAT=32-bit_rle_rgbe\n\n" + size + "\n" + pixels;
}

std::string radiance_with_runs() {
  return radiance_file("-Y 1 +X 8", bytes_of({2, 2, 0, 8, 136, 128, 2, 64, 32, 134, 0,  //
                                              136, 0, 135, 129, 1, 130}));
}

Imf::Header tiled_header() {
  Imf::Header header(20, 40);
  header.setTileDescription(Imf::TileDescription(16, 16));
  return header;
}

void expect_exr_values(const Image& image, float tolerance) {
  ASSERT_EQ(image.size(), (Size{20, 40}));
  for (uint32_t y = 0; y < image.height(); ++y) {
    for (uint32_t x = 0; x < image.width(); ++x) {
      const Rgb expected{exr_value(x, y, 0), exr_value(x, y, 1), exr_value(x, y, 2)};
      ASSERT_LE(length(image.at(x, y) - expected), tolerance * length(expected)) << x << ' ' << y;
    }
  }
}

TEST(ReadPng, EveryKindAgreesWithEightBitRgb) {
  const std::string palette = png_chunk("PLTE", bytes_of({128, 128, 128, 17, 17, 17}));
  for (const std::string& file :
       {png_file({2, 1}, 8, PngColor::rgb, bytes_of({17, 17, 17, 128, 128, 128})),
        png_file({2, 1}, 16, PngColor::rgb, std::string(6, 17) + std::string(6, '\x80')),
        png_file({2, 1}, 8, PngColor::grey, bytes_of({17, 128})),
        png_file({2, 1}, 16, PngColor::grey, bytes_of({17, 0, 128, 128})),
        png_file({2, 1}, 1, PngColor::palette, bytes_of({0b1000'0000}), palette)}) {
    EXPECT_THAT(pixels_of(decode_bitmap(file)),
                ElementsAre(Rgba8{17, 17, 17, 255}, Rgba8{128, 128, 128, 255}));
    EXPECT_NEAR(read(file).at(1, 0).y, 0.21586, 1e-5);  // A gamma of 2.2 would give 0.2195.
  }
}

TEST(ReadPng, KeepsAlpha) {
  const std::string file = png_file({1, 1}, 8, PngColor::grey_alpha, bytes_of({9, 77}));
  EXPECT_EQ(decode_bitmap(file).at(0, 0), (Rgba8{9, 9, 9, 77}));
}

TEST(ReadBitmap, JpegBmpAndTga) {
  for (const std::string& file :
       {stb_file(stbi_write_jpg_to_func, 100), stb_file(stbi_write_bmp_to_func),
        stb_file(stbi_write_tga_to_func)}) {
    const Rgba8 pixel = decode_bitmap(file).at(7, 7);
    EXPECT_NEAR(pixel.r, 200, 1);
    EXPECT_NEAR(pixel.g, 100, 1);
    EXPECT_NEAR(pixel.b, 50, 1);
  }
}

// Each holds two pixels, (1, 2, 3) and (4, 5, 6).
std::string two_pixel_gif() {
  return "GIF89a" + bytes_of({2, 0, 1, 0, 0x80, 0, 0, 1, 2, 3, 4, 5, 6}) +
         bytes_of({0x2c, 0, 0, 0, 0, 2, 0, 1, 0, 0, 2, 2, 0x44, 0x0a, 0});
}

std::string two_pixel_psd() {
  return "8BPS" + bytes_of({0, 1, 0, 0, 0, 0, 0, 0, 0, 3}) + big_endian(1) + big_endian(2) +
         bytes_of({0, 8, 0, 3}) + std::string(14, 0) + bytes_of({1, 4, 2, 5, 3, 6});
}

std::string two_pixel_pic() {
  return "\x53\x80\xf6\x34" + std::string(84, 0) + "PICT" + bytes_of({0, 2, 0, 1}) +
         std::string(8, 0) + bytes_of({0, 8, 1, 0xe0, 1, 1, 2, 3, 1, 4, 5, 6});
}

std::string two_pixel_tga_with_palette() {
  return bytes_of({0, 1, 1, 0, 0, 2, 0, 24, 0, 0, 0, 0, 2, 0, 1, 0, 8, 0, 3, 2, 1, 6, 5, 4, 0, 1});
}

TEST(ReadBitmap, GifPsdPicAndTgaWithAPalette) {
  for (const std::string& file :
       {two_pixel_gif(), two_pixel_psd(), two_pixel_pic(), two_pixel_tga_with_palette()}) {
    EXPECT_THAT(pixels_of(decode_bitmap(file)),
                ElementsAre(Rgba8{1, 2, 3, 255}, Rgba8{4, 5, 6, 255}));
  }
}

TEST(ReadBitmap, TexelsAreCountedFromTheHeader) {
  EXPECT_EQ(count_texels(png_file({3, 5}, 8, PngColor::grey, "")), 15U);
  EXPECT_EQ(count_texels(stb_file(stbi_write_jpg_to_func, 90)), 64U);
  EXPECT_EQ(count_texels(stb_file(stbi_write_tga_to_func)), 64U);
  EXPECT_EQ(count_texels("P5 3 2 255 abcdef"), 6U);
  EXPECT_EQ(count_texels("no picture at all"), 0U);
}

TEST(ReadPpm, TakesCommentsAndPixelsThatLookLikeWhiteSpace) {
  EXPECT_EQ(decode_bitmap("P6 # by hand\n1\t1\n255\n\n #").at(0, 0), (Rgba8{10, 32, 35, 255}));
}

TEST(ReadPpm, ScalesByTheMaximumValue) {
  EXPECT_EQ(decode_bitmap("P6 1 1 15\n" + bytes_of({15, 1, 0})).at(0, 0), (Rgba8{255, 17, 0, 255}));
  EXPECT_EQ(decode_bitmap("P5 1 1 1000\n" + bytes_of({1, 144})).at(0, 0),
            (Rgba8{102, 102, 102, 255}));
}

TEST(ReadPfm, BothByteOrdersAndGreyFromTheBottom) {
  const std::string big = big_endian(0x3f800000) + big_endian(0x40000000) + big_endian(0xbf000000);
  const std::string little(big.rbegin(), big.rend());
  EXPECT_EQ(read("PF\n1 1\n1.0\n" + big).at(0, 0), (Rgb{1, 2, -0.5f}));
  EXPECT_EQ(read("PF\r\n1 1\r\n-1.0\r\n" + little).at(0, 0), (Rgb{-0.5f, 2, 1}));
  EXPECT_THAT(pixels_of(read("Pf\n1 3\n1\n" + big)),
              ElementsAre(Rgb::all(-0.5f), Rgb::all(2), Rgb::all(1)));
}

TEST(ReadRadiance, FlatPixelsFromTheTop) {
  const Image image = read(radiance_file("-Y 2 +X 1", bytes_of({128, 64, 0, 129, 9, 9, 9, 0})));
  EXPECT_EQ(image.size(), (Size{1, 2}));
  EXPECT_THAT(pixels_of(image), ElementsAre(Rgb{1, 0.5f, 0}, Rgb{0, 0, 0}));
}

TEST(ReadRadiance, RunsAndLiterals) {
  const Rgb red{1, 0, 0};
  EXPECT_THAT(pixels_of(read(radiance_with_runs())),
              ElementsAre(Rgb{1, 0.5f, 0}, Rgb{1, 0.25f, 0}, red, red, red, red, red, red * 2));
}

TEST(ReadExr, EveryCompression) {
  for (int method = 0; method < Imf::NUM_COMPRESSION_METHODS; ++method) {
    SCOPED_TRACE(method);
    Imf::Header header(20, 40);
    header.compression() = static_cast<Imf::Compression>(method);
    const bool lossless = method <= Imf::PIZ_COMPRESSION;
    expect_exr_values(read(exr_file(header, {"R", "G", "B", "A"})), lossless ? 0 : 0.03f);
  }
}

TEST(ReadExr, TilesRowOrdersAndWindowsAwayFromTheOrigin) {
  Imf::Header bottom_up(20, 40);
  bottom_up.lineOrder() = Imf::DECREASING_Y;
  for (Imf::Header header : {Imf::Header(20, 40), tiled_header(), bottom_up}) {
    header.dataWindow() = {{-7, 1000}, {12, 1039}};
    expect_exr_values(read(exr_file(header, {"R", "G", "B"})), 0);
  }
}

TEST(ReadExr, LuminanceWithAndWithoutChroma) {
  EXPECT_EQ(read(exr_file(Imf::Header(4, 4), {"Y"})).at(1, 2), Rgb::all(exr_value(1, 2, 0)));
  const Rgb color{0.8f, 0.4f, 0.2f};
  EXPECT_LT(length(read(luminance_and_chroma_exr_file(color)).at(3, 3) - color), 0.02);
}

TEST(ReadImage, EveryTruncationIsAnError) {
  // A PNG and a JPEG are whole without the marks at their ends.
  const auto without_last = [](size_t count, const std::string& file) {
    return file.substr(0, file.size() - count);
  };
  const std::string flat_tga = bytes_of({0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 24, 0});
  for (const std::string& file :
       {without_last(12, png_file({2, 1}, 8, PngColor::grey, "ab")),
        without_last(2, stb_file(stbi_write_jpg_to_func, 90)), two_pixel_gif(), two_pixel_psd(),
        two_pixel_pic(), two_pixel_tga_with_palette(), stb_file(stbi_write_bmp_to_func),
        stb_file(stbi_write_tga_to_func), flat_tga + std::string(12, 'a'),
        std::string("P6\n2 1\n255\nabcdef"), std::string("Pf\n2 1\n-1\nabcdefgh"),
        radiance_with_runs(), radiance_file("-Y 1 +X 2", "abcdefgh"),
        exr_file(Imf::Header(3, 20), {"Y"}), exr_file(tiled_header(), {"Y"})}) {
    ASSERT_NO_THROW(read(file));
    for (size_t length = 0; length < file.size(); ++length) {
      ASSERT_THAT(reading(file.substr(0, length)), throws_input_error("picture: "))
          << length << " bytes of " << testing::PrintToString(file);
    }
  }
}

TEST(ReadImage, RefusesASizeThatTheBytesCannotHold) {
  std::string jpeg = stb_file(stbi_write_jpg_to_func, 90);
  jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, big_endian(9000 << 16 | 9000));
  std::string exr = exr_file(Imf::Header(1, 1), {"Y"});
  const std::string last = bytes_of({8999 % 256, 8999 / 256, 0, 0});
  exr.replace(exr.find("dataWindow") + 29, 8, last + last);
  for (const std::string& file :
       {jpeg, exr, png_file({9000, 9000}, 8, PngColor::grey, "a"),
        radiance_file("-Y 9000 +X 9000", "abcd"), std::string("P6 9000 9000 255 abc"),
        std::string("PF 9000 9000 1 abcd")}) {
    EXPECT_THAT(reading(file), throws_input_error("cannot hold 9000x9000"));
  }
}

TEST(ReadImage, NamesTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "empty"},
      {"no picture at all", "known format"},
      {"PF 40000 40000 1 ", "past the limit"},
      {"PF 9999999999 9999999999 1 ", "each side"},
      {"PF -1 1 1 ", "each side"},
      {"PF 1 1 0 abcdefghijkl", "scale"},
      {"P6 1 one 255 abc", "\"one\" is not a valid height"},
      {"P6 1 1 0 abc", "maximum value"},
      {"#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n", "xyze"},
      {radiance_file("+X 1 -Y 1", "abcd"), "order"},
      {radiance_file("-Y 1 +X 8", bytes_of({2, 2, 0, 9})), "row"},
      {radiance_file("-Y 1 +X 8", bytes_of({2, 2, 0, 8, 137, 0})), "run"},
      {exr_file(Imf::Header(1, 1), {"Z"}), "no channel"}};
  for (const auto& [file, cause] : cases) {
    EXPECT_THAT(reading(file), throws_input_error("picture: ", cause));
  }
}

TEST(ReadImage, NamesWhatItCannotRead) {
  using namespace std::string_literals;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"II*\0\x08\0\0\0"s, "the TIFF image is truncated"},
      {"MM\0*\0\0\0\x08"s, "the TIFF image is truncated"},
      {"\xabKTX 11\xbb\r\n\x1a\n", "KTX images"},
      {"sB\x13\0\x4d\0"s, "Basis"},
      {"DDS \x7c\0\0\0"s, "DDS images"},
      {big_endian(28) + "ftypavif", "AVIF images"},
      {big_endian(24) + "ftypheic", "HEIC images"},
      {big_endian(32) + "ftypisom", "a video"},
      {"\xff\x0a", "JPEG XL images"},
      {big_endian(12) + "JXL \r\n\x87\n", "JPEG XL images"},
      {big_endian(12) + "jP  \r\n\x87\n", "JPEG 2000 images"},
      {"\xff\x4f\xff\x51", "JPEG 2000 images"},
      {bytes_of({0, 0, 1, 0, 1, 0, 16, 16, 0, 0, 1, 0, 32, 0, 104, 4, 8}), "ICO images"},
      {"<?xml version=\"1.0\"?>\n<svg>", "SVG images"},
      {"\xef\xbb\xbf\n<!DOCTYPE HTML><body><svg>", "an HTML page"},
      {"<?xml version=\"1.0\"?><Error>", "an XML document"},
      {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
      {"PK\3\4", "ZIP archive"},
      // stb_image would take this for a JPEG.
      {"\xff" + stb_file(stbi_write_jpg_to_func, 90), "known format"}};
  for (const auto& [start, name] : cases) {
    EXPECT_THAT(reading(start + std::string(100, 8)), throws_input_error("picture: ", name));
  }
}

TEST(RealSkies, RadianceAgreesWithStb) {
  LAMBENT_SKIP_WITHOUT_DATA();
  for (const char* name : {"env/studio.hdr", "env/sunrise.hdr"}) {
    const Image image = read_image(data_dir() / name);
    int width = 0;
    int height = 0;
    const std::unique_ptr<float, void (*)(void*)> expected(
        stbi_loadf((data_dir() / name).c_str(), &width, &height, nullptr, 3), stbi_image_free);
    ASSERT_EQ(image.size(), (Size{static_cast<uint32_t>(width), static_cast<uint32_t>(height)}));
    EXPECT_EQ(std::memcmp(image.pixels().data(), expected.get(), image.pixels().size_bytes()), 0);
  }
}

TEST(RealSkies, ALossyExrIsCloseToItsRadianceOriginal) {
  LAMBENT_SKIP_WITHOUT_DATA();
  const Difference difference = compare(read_image(data_dir() / "env/sunrise.exr"),
                                        read_image(data_dir() / "env/sunrise.hdr"));
  EXPECT_LT(difference.relative_mse, 0.01);
}

}  // namespace
}  // namespace lambent::test
