#include "io/image/jpeg_files.hpp"
#include "io/image/sample_files.hpp"
#include "io/untrusted/cost.hpp"
#include "lambent/io/image/image_file.hpp"

namespace lambent::test {
namespace {

constexpr Size jpeg_test_size{37, 29};
constexpr std::string_view start_of_scan = "\xff\xda";
constexpr const char* end_of_image = "\xff\xd9";

std::string rgb_jpeg(const JpegSettings& adjust = {}) {
  return jpeg_file(jpeg_test_size, JCS_RGB, adjust);
}

/// The opaque picture whose channels are `value(x, y, channel)`.
template <class Value>
Bitmap expected_from_samples(const Value& value) {
  Bitmap bitmap(jpeg_test_size);
  for (uint32_t y = 0; y < bitmap.height(); ++y) {
    for (uint32_t x = 0; x < bitmap.width(); ++x) {
      const auto of = [&](int channel) { return static_cast<uint8_t>(value(x, y, channel)); };
      bitmap.at(x, y) = {of(0), of(1), of(2), 255};
    }
  }
  return bitmap;
}

int largest_difference(const Bitmap& a, const Bitmap& b) {
  if (a.size() != b.size()) return 255;
  int largest = 0;
  for (size_t i = 0; i < a.pixels().size(); ++i) {
    const Rgba8 p = a.pixels()[i];
    const Rgba8 q = b.pixels()[i];
    largest = std::max({largest, std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b),
                        std::abs(p.a - q.a)});
  }
  return largest;
}

// The transform and the change of colour space each round, on the way in and on the way out.
constexpr int jpeg_rounding = 4;

void expect_jpeg_refused(const std::string& file, const std::string& cause) {
  EXPECT_THAT([&] { decode_bitmap(file); }, throws_input_error("JPEG", cause));
}

TEST(ReadJpeg, EveryLayoutGivesThePictureThatWasEncoded) {
  const std::vector<JpegSettings> layouts{
      subsampled(1, 1), subsampled(2, 1), subsampled(1, 2),      subsampled(2, 2),
      progressive,      with_restarts,    scan_for_each_channel, stored_as(JCS_RGB)};
  for (size_t i = 0; i < layouts.size(); ++i) {
    const Bitmap bitmap = decode_bitmap(rgb_jpeg(layouts[i]));
    EXPECT_LE(largest_difference(bitmap, expected_from_samples(jpeg_sample)), jpeg_rounding) << i;
  }
}

TEST(ReadJpeg, RareLayoutsAgreeWithStb) {
  const auto rgb_with_jfif = [](jpeg_compress_struct& info) {
    jpeg_set_colorspace(&info, JCS_RGB);
    info.write_JFIF_header = TRUE;
  };
  const auto without_adobe_marker = [](jpeg_compress_struct& info) {
    jpeg_set_colorspace(&info, JCS_YCCK);
    info.write_Adobe_marker = FALSE;
  };
  for (const std::string& file :
       {rgb_jpeg(subsampled(4, 1)), rgb_jpeg(subsampled(3, 2)), rgb_jpeg(subsampled(1, 4)),
        rgb_jpeg(rgb_with_jfif), jpeg_file(jpeg_test_size, JCS_CMYK, without_adobe_marker)}) {
    EXPECT_LE(largest_difference(decode_bitmap(file), decoded_by_stb(file)), jpeg_rounding);
  }
}

TEST(ReadJpeg, GreyFillsAllThreeChannels) {
  const Bitmap expected =
      expected_from_samples([](int x, int y, int) { return jpeg_sample(x, y, 0); });
  EXPECT_LE(largest_difference(decode_bitmap(jpeg_file(jpeg_test_size, JCS_GRAYSCALE)), expected),
            1);
}

TEST(ReadJpeg, InksAreInvertedAsAdobeStoresThem) {
  const Bitmap expected = expected_from_samples([](int x, int y, int channel) {
    return std::lround(jpeg_sample(x, y, channel) * jpeg_sample(x, y, 3) / 255.0);
  });
  for (const J_COLOR_SPACE space : {JCS_CMYK, JCS_YCCK}) {
    const Bitmap bitmap = decode_bitmap(jpeg_file(jpeg_test_size, JCS_CMYK, stored_as(space)));
    EXPECT_LE(largest_difference(bitmap, expected), jpeg_rounding) << space;
  }
}

TEST(ReadJpeg, HarmlessFaultsChangeNothingAndPrintNothing) {
  for (const std::string& file : {rgb_jpeg(), rgb_jpeg(progressive)}) {
    const auto with = [&](size_t at, const std::string& extra) {
      return std::string(file).insert(at, extra);
    };
    // A comment of 202 bytes and its length, which look like 100 scans and an end.
    const std::string comment =
        bytes_of({0xff, 0xfe, 0, 204}) + repeated(start_of_scan, 100, "") + end_of_image;
    testing::internal::CaptureStderr();
    for (const std::string& slipped :
         {file.substr(0, file.size() - 2), file + repeated(start_of_scan, 200, ""),
          with(file.size() - 2, std::string(40, 0)), with(file.find("\xff\xdb"), "stray"),
          with(2, comment), std::string(file).replace(file.find("JFIF") + 5, 1, "\x07")}) {
      EXPECT_EQ(decode_bitmap(slipped), decode_bitmap(file));
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  }
}

TEST(ReadJpeg, AFileThatIsCutAnywhereInItsPixelsIsRefused) {
  for (const std::string& file : {rgb_jpeg(), rgb_jpeg(progressive), rgb_jpeg(with_restarts),
                                  rgb_jpeg(scan_for_each_channel)}) {
    for (size_t length = 2; length < file.size() - 2; ++length) {
      SCOPED_TRACE(length);
      expect_jpeg_refused(file.substr(0, length), "truncated");
    }
  }
}

TEST(ReadJpeg, AnEndMarkerDoesNotHideMissingPixels) {
  const std::string plain = rgb_jpeg();
  expect_jpeg_refused(plain.substr(0, plain.size() - 30) + end_of_image, "premature end");
  const std::string by_channel = rgb_jpeg(scan_for_each_channel);
  expect_jpeg_refused(by_channel.substr(0, by_channel.rfind(start_of_scan)) + end_of_image,
                      "scans are missing");
  std::string restarted = rgb_jpeg(with_restarts);
  const size_t lost = restarted.find("\xff\xd1");
  expect_jpeg_refused(restarted.erase(lost, restarted.find("\xff\xd2") - lost), "instead of RST1");
}

TEST(ReadJpeg, NorDoTheZerosThatADownloadLeaves) {
  const std::string plain = rgb_jpeg();
  expect_jpeg_refused(plain.substr(0, plain.size() - 30) + std::string(9999, 0), "premature end");
}

TEST(ReadJpeg, AProgressionMayEndBeforeItsFinestScan) {
  const std::string whole = rgb_jpeg(progressive);
  const std::string file = whole.substr(0, whole.rfind(start_of_scan)) + end_of_image;
  EXPECT_LE(largest_difference(decode_bitmap(file), decoded_by_stb(file)), jpeg_rounding);
}

TEST(ReadJpeg, TooManyScansAreRefusedBeforeAnyIsDecoded) {
  std::string file = rgb_jpeg(progressive);
  file.replace(file.find("\xff\xc2") + 5, 4, big_endian(20'000 << 16 | 20'000));
  const size_t last = file.rfind(start_of_scan);
  file.insert(last, repeated(file.substr(last, file.size() - 2 - last), 100'000, ""));
  expect_cheap_refusal([&] { decode_bitmap(file); }, "100010 scans in a JPEG", "limit of 100");
}

TEST(ReadJpeg, AHugePictureThatEndsEarlyIsRefusedCheaply) {
  for (std::string file : {rgb_jpeg(), rgb_jpeg(progressive)}) {
    const size_t frame = min(file.find("\xff\xc0"), file.find("\xff\xc2"));
    file.replace(frame + 5, 4, big_endian(23'000 << 16 | 23'000)).append(1 << 21, 0);
    expect_cheap_refusal([&] { decode_bitmap(file); }, "premature end");
  }
}

TEST(ReadJpeg, ArithmeticCodingIsNamed) {
  std::string file = rgb_jpeg();
  expect_jpeg_refused(file.replace(file.find("\xff\xc0"), 2, "\xff\xc9"), "arithmetic");
}

TEST(ReadJpeg, Release02GetsTheTexelsOfStbButOnlyFromSoundFiles) {
  constexpr ReaderRevision old = ReaderRevision::release_0_2;
  const std::string file = rgb_jpeg();
  EXPECT_EQ(decode_texture(file, old).to_bitmap(), decoded_by_stb(file));
  EXPECT_NE(decode_texture(file, old).to_bitmap(), decode_bitmap(file));
  const std::string cut = file.substr(0, file.size() - 30) + end_of_image;
  EXPECT_THAT([&] { decode_texture(cut, old); }, throws_input_error("premature end"));
}

// Motion JPEG relies on the standard tables. libjpeg knows those, but to stb they are empty.
TEST(ReadJpeg, HuffmanTablesMayBeLeftOut) {
  std::string file = rgb_jpeg();
  const size_t tables = file.find("\xff\xc4");
  file.erase(tables, file.find(start_of_scan) - tables);
  EXPECT_EQ(decode_bitmap(file), decode_bitmap(rgb_jpeg()));
  EXPECT_THAT([&] { decode_texture(file, ReaderRevision::release_0_2); },
              throws_input_error("damaged"));
}

}  // namespace
}  // namespace lambent::test
