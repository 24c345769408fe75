// A NanoVDB grid is a tree as it lies in memory, which the library follows without any check. So
// only the layouts of its nodes are taken from there, and each is found here.
#include <blosc.h>
#include <fmt/core.h>
#include <libdeflate.h>
#include <nanovdb/NanoVDB.h>

#include <cstring>

#include "lambent/io/image/byte_reader.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/io/volume/stored_grid.hpp"

namespace lambent::volume {
namespace {

using Index = GridBuilder::Index;

enum class Codec : uint16_t { none, zip, blosc };

struct FileHeader {
  uint64_t magic;
  uint32_t version;
  uint16_t grid_count;
  Codec codec;
};

struct GridHeader {
  uint64_t grid_size, stored_size;
  std::array<uint64_t, 2> name_key_and_voxel_count;
  nanovdb::GridType type;
  std::array<char, 100> class_and_bounds;
  uint32_t name_size;
  std::array<char, 36> counts_and_version;
};
static_assert(sizeof(GridHeader) == 176);

[[noreturn]] void fail_for_damage() { throw InputError("a grid is damaged"); }

/// One grid's bytes, expanded and aligned.
class GridBuffer {
 public:
  GridBuffer(std::string_view stored, uint64_t size, Codec codec) : size_(size) {
    limits::expanded_bytes.for_bytes(stored.size()).check(size);
    if (codec == Codec::none && size > stored.size()) fail_for_damage();
    lines_ = std::make_unique_for_overwrite<Line[]>(size / sizeof(Line) + 1);
    if (codec == Codec::none) {
      stored.copy(bytes(), size);
      return;
    }
    ByteReader reader(stored);
    for (uint64_t done = 0; done < size;) {
      const std::string_view piece = reader.take(reader.little_endian<uint64_t>());
      const uint64_t count =
          (codec == Codec::zip ? inflate : unpack)(piece, {bytes() + done, size - done});
      if (count == 0) fail_for_damage();
      done += count;
    }
  }

  uint64_t size() const { return size_; }

  /// `more` bytes follow it.
  template <class T>
  const T& at(uint64_t offset, uint64_t more = 0) const {
    if (offset % sizeof(Line) != 0 || offset > size_ || sizeof(T) + more > size_ - offset)
      fail_for_damage();
    return *reinterpret_cast<const T*>(bytes() + offset);
  }

 private:
  struct alignas(NANOVDB_DATA_ALIGNMENT) Line {
    std::array<char, NANOVDB_DATA_ALIGNMENT> bytes;
  };

  char* bytes() const { return reinterpret_cast<char*>(lines_.get()); }

  // These return how many bytes they have written, or 0.
  static uint64_t inflate(std::string_view from, std::span<char> to) {
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    const bool is_whole =
        libdeflate_zlib_decompress(inflater.get(), from.data(), from.size(), to.data(), to.size(),
                                   nullptr) == LIBDEFLATE_SUCCESS;
    return is_whole ? to.size() : 0;
  }
  static uint64_t unpack(std::string_view from, std::span<char> to) {
    size_t size = 0;
    if (blosc_cbuffer_validate(from.data(), from.size(), &size) != 0 || size > to.size()) return 0;
    return max(blosc_decompress_ctx(from.data(), to.data(), size, 1), 0);
  }

  uint64_t size_;
  std::unique_ptr<Line[]> lines_;
};

/// A level set holds distances. This is 1 inside its surface and 0 outside, with a voxel between.
float density_of_level_set(float distance, double voxel_size) {
  return static_cast<float>(clamp(0.5 - distance / voxel_size, 0.0, 1.0));
}

/// `Stored` is the type by which NanoVDB names its leaves' encoding.
template <class Stored>
class TreeReader {
 public:
  explicit TreeReader(const GridBuffer& buffer)
      : buffer_(buffer), header_(buffer.at<nanovdb::GridData>(0)) {}

  Grid read(const WarningSink& warn) && {
    // The bounds that a file states are optional.
    Index first{INT32_MAX, INT32_MAX, INT32_MAX};
    Index last{INT32_MIN, INT32_MIN, INT32_MIN};
    const auto extend = [&](Index corner, int64_t size, const auto& /*values*/) {
      for (size_t axis = 0; axis < 3; ++axis) {
        first[axis] = min(first[axis], corner[axis]);
        last[axis] = max(last[axis], corner[axis] + size - 1);
      }
    };
    visit_root(extend,
               [&](Index corner, const Leaf& leaf) { extend(corner, GridBuilder::side, leaf); });
    GridBuilder builder(first, last, channels);
    visit_root([&](Index corner, int64_t size,
                   const Sample& sample) { builder.add_tile(corner, size, sample); },
               [&](Index corner, const Leaf& leaf) { builder.add_block(corner, block_of(leaf)); });
    const auto place = [&](double x, double y, double z) {
      const nanovdb::Vec3d point = header_.mMap.applyMap(nanovdb::Vec3d(x, y, z));
      return Vec3d{point[0], point[1], point[2]};
    };
    const Vec3d origin = place(0, 0, 0);
    return finish_grid(
        std::move(builder),
        {place(1, 0, 0) - origin, place(0, 1, 0) - origin, place(0, 0, 1) - origin, origin},
        is_level_set(), warn);
  }

 private:
  using Root = typename nanovdb::NanoRoot<Stored>::DataType;
  using Leaf = typename nanovdb::NanoLeaf<Stored>::DataType;
  using Value = typename nanovdb::NanoRoot<Stored>::ValueType;
  static constexpr uint32_t channels = std::is_floating_point_v<Value> ? 1 : 3;
  using Sample = std::array<float, channels>;

  bool is_level_set() const { return header_.mGridClass == nanovdb::GridClass::LevelSet; }

  Sample sample_of(const Value& value) const {
    if constexpr (channels == 3) {
      return {value[0], value[1], value[2]};
    } else {
      return {is_level_set() ? density_of_level_set(value, header_.mVoxelSize[0]) : value};
    }
  }

  /// In a node, z changes fastest.
  static Index index_at(uint32_t offset, uint32_t bits) {
    const uint32_t mask = (1U << bits) - 1;
    return {offset >> (2 * bits), offset >> bits & mask, offset & mask};
  }

  std::array<float, channels * GridBuilder::block_samples> block_of(const Leaf& leaf) const {
    std::array<float, channels * GridBuilder::block_samples> block{};
    for (uint32_t i = 0; i < GridBuilder::block_samples; ++i) {
      const auto [x, y, z] = index_at(i, 3);
      const Sample sample = sample_of(leaf.getValue(i));
      for (uint32_t channel = 0; channel < channels; ++channel)
        block[channel * GridBuilder::block_samples +
              (z * GridBuilder::side + y) * GridBuilder::side + x] = sample[channel];
    }
    return block;
  }

  /// Two nodes may claim one child, but a tree that is larger than its buffer is refused.
  template <class Node>
  const Node& node_at(uint64_t offset, uint64_t more = 0) {
    visited_ += sizeof(Node) + more;
    if (visited_ > buffer_.size()) fail_for_damage();
    return buffer_.at<Node>(offset, more);
  }

  const Leaf& leaf_at(uint64_t offset) {
    if constexpr (std::is_same_v<Stored, nanovdb::FpN>) {
      const uint32_t bits = buffer_.at<Leaf>(offset).bitWidth();
      if (bits > 16) fail_for_damage();
      return node_at<Leaf>(offset, bits * GridBuilder::block_samples / 8);
    } else {
      return node_at<Leaf>(offset);
    }
  }

  void visit_tile(Index corner, int64_t size, const Value& value, const auto& on_tile) const {
    if (const Sample sample = sample_of(value); sample != Sample{}) on_tile(corner, size, sample);
  }

  template <class Node>
  void visit_node(uint64_t offset, Index corner, const auto& on_tile, const auto& on_leaf) {
    using Child = typename Node::ChildNodeType;
    const auto& node = node_at<typename Node::DataType>(offset);
    for (uint32_t i = 0; i < Node::SIZE; ++i) {
      Index own = index_at(i, Node::LOG2DIM);
      for (size_t axis = 0; axis < 3; ++axis) own[axis] = corner[axis] + own[axis] * Child::DIM;
      if (!node.mChildMask.isOn(i)) {
        visit_tile(own, Child::DIM, node.mTable[i].value, on_tile);
      } else if constexpr (Child::LEVEL == 0) {
        on_leaf(own, leaf_at(offset + node.mTable[i].child));
      } else {
        visit_node<Child>(offset + node.mTable[i].child, own, on_tile, on_leaf);
      }
    }
  }

  void visit_root(const auto& on_tile, const auto& on_leaf) {
    using Upper = nanovdb::NanoUpper<Stored>;
    constexpr uint64_t tree = sizeof(nanovdb::GridData);
    visited_ = 0;
    // A tree starts with the offsets of its first leaf, lower node, upper node and root.
    const uint64_t offset = tree + buffer_.at<std::array<uint64_t, 4>>(tree)[3];
    const uint32_t count = buffer_.at<Root>(offset).mTableSize;
    const Root& root = node_at<Root>(offset, count * sizeof(typename Root::Tile));
    for (uint32_t i = 0; i < count; ++i) {
      const auto& tile = *root.tile(i);
      const Index corner{tile.origin()[0], tile.origin()[1], tile.origin()[2]};
      if (tile.child == 0) {
        visit_tile(corner, Upper::DIM, tile.value, on_tile);
      } else {
        visit_node<Upper>(offset + tile.child, corner, on_tile, on_leaf);
      }
    }
  }

  const GridBuffer& buffer_;
  const nanovdb::GridData& header_;
  uint64_t visited_ = 0;
};

template <class Stored>
StoredGrid stored_as(std::string name, std::string_view bytes, uint64_t size, Codec codec) {
  return {std::move(name), std::is_same_v<Stored, nanovdb::Vec3f> ? 3U : 1U,
          [=](const WarningSink& warn) {
            const GridBuffer buffer(bytes, size, codec);
            return TreeReader<Stored>(buffer).read(warn);
          }};
}

StoredGrid stored_grid(const GridHeader& header, const std::string& name, std::string_view bytes,
                       Codec codec) {
  using enum nanovdb::GridType;
  switch (header.type) {
    case Float: return stored_as<float>(name, bytes, header.grid_size, codec);
    case Fp4: return stored_as<nanovdb::Fp4>(name, bytes, header.grid_size, codec);
    case Fp8: return stored_as<nanovdb::Fp8>(name, bytes, header.grid_size, codec);
    case Fp16: return stored_as<nanovdb::Fp16>(name, bytes, header.grid_size, codec);
    case FpN: return stored_as<nanovdb::FpN>(name, bytes, header.grid_size, codec);
    case Vec3f: return stored_as<nanovdb::Vec3f>(name, bytes, header.grid_size, codec);
    default: return {name};
  }
}

}  // namespace

// A file is a row of segments, each with the headers of its grids before their bytes.
std::vector<StoredGrid> list_nanovdb(std::string_view bytes) {
  std::vector<StoredGrid> grids;
  for (ByteReader reader(bytes); !reader.rest().empty();) {
    if (!reader.rest().starts_with("NanoVDB")) fail_for_damage();
    const auto segment = reader.little_endian<FileHeader>();
    if (const uint32_t major = segment.version >> 21; major != NANOVDB_MAJOR_VERSION_NUMBER) {
      throw InputError(fmt::format(
          "this is NanoVDB {}, and not {}; convert it again from OpenVDB with nanovdb_convert",
          major, NANOVDB_MAJOR_VERSION_NUMBER));
    }
    if (segment.codec > Codec::blosc) fail_for_damage();
    std::vector<std::pair<GridHeader, std::string>> headers;
    for (uint32_t i = 0; i < segment.grid_count; ++i) {
      const auto header = reader.little_endian<GridHeader>();
      const std::string_view name = reader.take(header.name_size);
      headers.emplace_back(header, shortened_name(name.substr(0, name.find('\0'))));
    }
    for (const auto& [header, name] : headers)
      grids.push_back(stored_grid(header, name, reader.take(header.stored_size), segment.codec));
  }
  return grids;
}

}  // namespace lambent::volume
