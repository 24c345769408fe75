#include "fuzz/pictures.hpp"

#include <fstream>

#include "fuzz/seeds.hpp"
#include "io/image/jpeg_files.hpp"
#include "io/image/png_files.hpp"
#include "io/image/texture_files.hpp"
#include "lambent/io/environment_map.hpp"

namespace lambent::fuzz {

std::vector<std::string> picture_seeds() {
  using test::PngColor;
  constexpr Size size{18, 9};
  // A block of each of UASTC's modes, whose codes these are.
  test::Bits blocks;
  for (const uint64_t code : {1, 53, 29, 3, 19, 11, 27, 7, 23, 15, 2, 0, 6, 31, 13, 5, 21, 37, 9}) {
    blocks.words({code, 0x91a2b3c0, 0x9abcdef0, 0x0f1e2d3c});
  }
  return {test::etc1s_file(),
          test::ktx2_file({75, 3}, 0, 166, 0, blocks.bytes()),
          test::ktx2_file({3, 2}, 97, 1, 0, std::string(48, '<')),
          test::tiff_file(2, 4, 32, true),
          test::tiff_file(1, 2, 16, false),
          test::tiff_file(5, 4, 8, false),
          small_picture(".png"),
          small_picture(".bmp"),
          small_picture(".tga"),
          small_picture(".ppm"),
          test::noisy_png_file(size, 2, PngColor::palette, true),
          test::noisy_png_file(size, 8, PngColor::grey_alpha, false),
          test::noisy_png_file(size, 16, PngColor::rgba, true),
          test::png_file({2, 1}, 4, PngColor::grey, "a",
                         test::png_chunk("tRNS", test::bytes_of({0, 1}))),
          test::jpeg_file(size, JCS_GRAYSCALE),
          test::jpeg_file(size, JCS_RGB, test::progressive),
          test::jpeg_file(size, JCS_RGB, test::with_restarts),
          test::jpeg_file(size, JCS_RGB, test::scan_for_each_channel),
          test::jpeg_file(size, JCS_CMYK, test::stored_as(JCS_YCCK))};
}

void read_picture(std::string_view bytes, const std::filesystem::path& path) {
  std::ofstream(path, std::ios::binary) << bytes;
  for (const ReaderRevision revision : {ReaderRevision::current, ReaderRevision::release_0_2}) {
    load_environment_map(path, revision);
  }
}

}  // namespace lambent::fuzz
