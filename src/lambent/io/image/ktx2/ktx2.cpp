// The KTX 2.0 container. Only the first image of the largest mip level is read.
#include <fmt/core.h>
#include <libdeflate.h>
#include <zstd.h>

#include <algorithm>

#include "lambent/io/image/codecs.hpp"
#include "lambent/io/image/ktx2/bit_reader.hpp"
#include "lambent/io/image/ktx2/codecs.hpp"
#include "lambent/io/image/limits.hpp"
#include "lambent/io/image/samples.hpp"

namespace lambent {
namespace ktx2 {
namespace {

constexpr std::string_view identifier = "\xabKTX 20\xbb\r\n\x1a\n";

enum class Supercompression : uint32_t { none, basis_lz, zstandard, zlib };

// From the data format descriptor.
constexpr uint32_t etc1s_model = 163;
constexpr uint32_t uastc_model = 166;

struct PlainFormat {
  uint32_t vulkan_number;
  SampleType type;
  uint32_t channels;
  SampleLayout::Swizzle swizzle = SampleLayout::as_stored;
};

constexpr SampleLayout::Swizzle grey{'r', 'r', 'r', '1'};
constexpr SampleLayout::Swizzle blue_first{'b', 'g', 'r', 'a'};

// Those of 8 bits come as UNORM and as SRGB. As in glTF, what a texture drives decides between
// them.
constexpr auto plain_formats = std::to_array<PlainFormat>({
    {9, SampleType::uint8, 1, grey},
    {15, SampleType::uint8, 1, grey},
    {16, SampleType::uint8, 2},
    {22, SampleType::uint8, 2},
    {23, SampleType::uint8, 3},
    {29, SampleType::uint8, 3},
    {30, SampleType::uint8, 3, blue_first},
    {36, SampleType::uint8, 3, blue_first},
    {37, SampleType::uint8, 4},
    {43, SampleType::uint8, 4},
    {44, SampleType::uint8, 4, blue_first},
    {50, SampleType::uint8, 4, blue_first},
    {70, SampleType::uint16, 1, grey},
    {77, SampleType::uint16, 2},
    {84, SampleType::uint16, 3},
    {91, SampleType::uint16, 4},
    {76, SampleType::half, 1, grey},
    {90, SampleType::half, 3},
    {97, SampleType::half, 4},
    {100, SampleType::float32, 1, grey},
    {106, SampleType::float32, 3},
    {109, SampleType::float32, 4},
});

struct Header {
  SampleLayout layout;       ///< Of the decoded samples.
  uint32_t basis_model = 0;  ///< 0 for a plain format.
  uint32_t level_count = 1;
  Supercompression supercompression = Supercompression::none;
  std::string_view global_data;
  std::string_view level;
};

void apply_metadata(std::string_view pairs, SampleLayout& layout) {
  while (pairs.size() >= 4) {
    const std::string_view pair = part_of(pairs, 4, BitReader(pairs).take(32));
    pairs.remove_prefix(min(4 + (pair.size() + 3) / 4 * 4, pairs.size()));
    const std::string_view key = pair.substr(0, pair.find('\0'));
    const std::string_view value = pair.substr(min(key.size() + 1, pair.size()));
    if (key == "KTXorientation" && value.size() >= 2) {
      layout.starts_at_right = value[0] == 'l';
      layout.starts_at_bottom = value[1] == 'u';
    }
    if (key == "KTXswizzle" && value.size() >= 4 && value.find_first_not_of("rgba01") >= 4) {
      const SampleLayout::Swizzle before = layout.swizzle;
      for (size_t i = 0; i < 4; ++i) {
        const size_t source = std::string_view("rgba").find(value[i]);
        layout.swizzle[i] = source < 4 ? before[source] : value[i];
      }
    }
  }
}

/// Both codecs keep a second channel of data in alpha, and mark that in the last sample.
bool has_green_in_alpha(std::string_view descriptor, uint32_t model) {
  constexpr size_t sample_bytes = 16;
  constexpr uint32_t etc1s_ggg = 4;
  constexpr uint32_t uastc_rrrg = 5;
  const uint32_t channel =
      BitReader(part_of(descriptor, descriptor.size() - sample_bytes + 3, 1)).take(4);
  return channel == (model == etc1s_model ? etc1s_ggg : uastc_rrrg);
}

void read_format(uint32_t vulkan_number, std::string_view descriptor, Header& header) {
  BitReader fields(part_of(descriptor, 12, 4));
  const uint32_t model = fields.take(8);
  fields.take(16);  // The primaries and the transfer function.
  header.layout.is_premultiplied = fields.take(1) != 0;
  const auto* plain = std::ranges::find(plain_formats, vulkan_number, &PlainFormat::vulkan_number);
  if (plain != plain_formats.end()) {
    header.layout.type = plain->type;
    header.layout.channels = plain->channels;
    header.layout.swizzle = plain->swizzle;
  } else if (vulkan_number == 0 && (model == etc1s_model || model == uastc_model)) {
    header.basis_model = model;
    if (has_green_in_alpha(descriptor, model)) header.layout.swizzle = {'r', 'a', '0', '1'};
  } else {
    throw InputError(fmt::format(
        "KTX2 with Vulkan format {} and colour model {} is not supported, only ETC1S, UASTC and "
        "uncompressed texels; convert it to PNG with `ktx extract`",
        vulkan_number, model));
  }
}

Header read_header(std::string_view file) {
  BitReader fields(file.substr(identifier.size()));
  const auto word = [&] { return fields.take(32); };
  const auto long_word = [&] {
    const uint64_t low = word();
    return low | uint64_t{word()} << 32;
  };
  const auto section = [&](const auto& number) {
    const uint64_t offset = number();
    return part_of(file, offset, number());
  };
  Header header;
  const uint32_t vulkan_number = word();
  word();  // The size of a sample, for swapping bytes.
  const uint32_t width = word();
  // A picture of one colour takes a few bytes at any size.
  header.layout.size = check_size(width, max(word(), 1U));
  const std::array depth_layers_and_faces{word(), word(), word()};
  if (std::ranges::max(depth_layers_and_faces) > 1) {
    throw InputError("a KTX2 volume, array or cube map cannot be a texture");
  }
  header.level_count = max(word(), 1U);
  header.supercompression = static_cast<Supercompression>(word());
  read_format(vulkan_number, section(word), header);
  apply_metadata(section(word), header.layout);
  header.global_data = section(long_word);
  header.level = section(long_word);
  return header;
}

/// Returns `use(bytes)` for the level's `size` bytes without their supercompression.
template <class Use>
auto with_plain_level(const Header& header, size_t size, const Use& use) {
  const std::string_view level = header.level;
  if (header.supercompression == Supercompression::none) return use(part_of(level, 0, size));
  // Zstandard spends at least 4 bytes on 128 KiB.
  if (size >> 15 > level.size()) refuse_as_damaged();
  const auto plain = std::make_unique_for_overwrite<char[]>(size);
  bool is_whole = false;
  if (header.supercompression == Supercompression::zstandard) {
    is_whole = ZSTD_decompress(plain.get(), size, level.data(), level.size()) == size;
  } else if (header.supercompression == Supercompression::zlib) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
        inflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    is_whole = libdeflate_zlib_decompress(inflater.get(), level.data(), level.size(), plain.get(),
                                          size, nullptr) == LIBDEFLATE_SUCCESS;
  }
  if (!is_whole) refuse_as_damaged();
  return use({plain.get(), size});
}

Bitmap decode_basis(const Header& header) {
  const Size size = header.layout.size;
  if (header.basis_model == uastc_model) {
    return with_plain_level(header, blocks_in(size).area() * uastc_block_bytes,
                            [&](std::string_view blocks) { return decode_uastc(blocks, size); });
  }
  if (header.supercompression != Supercompression::basis_lz) refuse_as_damaged();
  return decode_etc1s(header.global_data, header.level_count, header.level, size);
}

}  // namespace
}  // namespace ktx2

bool is_ktx2(std::string_view bytes) { return bytes.starts_with(ktx2::identifier); }

TextureHeader read_ktx2_header(std::string_view bytes) {
  const SampleLayout layout = ktx2::read_header(bytes).layout;
  return {layout.size, depth_of(layout.type)};
}

TextureImage decode_ktx2(std::string_view bytes) {
  const ktx2::Header header = ktx2::read_header(bytes);
  const SampleLayout& layout = header.layout;
  if (header.basis_model == 0) {
    return ktx2::with_plain_level(header, layout.byte_count(), [&](std::string_view samples) {
      return image_from_samples(samples.data(), layout);
    });
  }
  Bitmap bitmap = ktx2::decode_basis(header);
  if (layout == SampleLayout{layout.size}) return TextureImage(std::move(bitmap));
  return image_from_samples(bitmap.pixels().data(), layout);
}

}  // namespace lambent
