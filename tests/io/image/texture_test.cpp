// tests/python/textures_test.py has more, which compare with other programs' files.
#include "io/image/texture_files.hpp"
#include "lambent/io/image/image_file.hpp"
#include "support/files.hpp"

namespace lambent::test {
namespace {

TEST(Ktx2, Etc1sAddsItsIntensitiesToTheBaseColour) {
  const Bitmap bitmap = decode_bitmap(etc1s_file());
  ASSERT_EQ(bitmap.size(), (Size{8, 3}));
  // The base is (132, 140, 255), and the second table is -17, -5, 5 and 17.
  EXPECT_EQ(bitmap.at(0, 2), (Rgba8{115, 123, 238, 123}));
  EXPECT_EQ(bitmap.at(1, 0), (Rgba8{127, 135, 250, 135}));
  EXPECT_EQ(bitmap.at(3, 1), (Rgba8{149, 157, 255, 157}));
  EXPECT_EQ(bitmap.at(7, 2), bitmap.at(0, 0));
}

TEST(Tiff, KeepsItsDepthAndCountsByIt) {
  EXPECT_EQ(count_texels(tiff_file(2, 3, 8, false)), 256);
  EXPECT_EQ(count_texels(tiff_file(1, 2, 16, true)), 2 * 256);
  EXPECT_EQ(count_texels(tiff_file(2, 4, 32, true)), 4 * 256);
  EXPECT_EQ(decode_texture(tiff_file(2, 4, 32, true)).at(15, 15).x,
            std::bit_cast<float>(0x3c3c3c3c));
  EXPECT_EQ(decode_bitmap(tiff_file(0, 1, 8, false)).at(0, 0), (Rgba8{195, 195, 195, 255}));
}

TEST(DeepTexture, ThatWasPaintedIn8BitsTakesOnlyThose) {
  EXPECT_EQ(decode_texture(tiff_file(1, 2, 16, true)).depth(), TexelDepth::bits8);
}

}  // namespace
}  // namespace lambent::test
