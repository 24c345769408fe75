// What a team asks of a member. Orders and answers are plain bytes, so that they can be posted.
#pragma once

#include <variant>
#include <vector>

#include "lambent/device/device.hpp"

namespace lambent {
namespace order {

/// Only a member in the same process can follow it.
struct Upload {
  std::variant<const bake::Geometry*, const bake::Materials*, const bake::Environment*,
               const bake::Lights*>
      part;
};
struct MeasureMemory {};
struct BeginFrame {
  FrameRequest frame;
  uint32_t batch_items;
};
struct Reserve {
  uint32_t batch_items;
};
/// It may be larger than the member's batches.
struct Render {
  kernel::Batch batch;
};

enum class Sums : uint8_t { film, spreads };
/// They are the answer's cargo.
struct Read {
  Sums sums;
  PixelRun pixels;
};
/// They are the order's cargo.
struct Write {
  Sums sums;
  uint32_t first;
};
/// The order's cargo is the object ids. The answer's is those pixels of one plane, then the other.
struct Survey {
  kernel::Survey kind;
  Vec3d origin;
  PixelRun pixels;
};

}  // namespace order

using Order = std::variant<order::Upload, order::MeasureMemory, order::BeginFrame, order::Reserve,
                           order::Render, order::Read, order::Write, order::Survey>;

struct Answer {
  kernel::Tally tally;
  DeviceMemory memory{};
  uint64_t bytes_in_use = 0;
  double seconds = 0;
};

/// An array of any length that goes with an order or an answer.
using Cargo = std::vector<std::byte>;

template <class Head>
struct Parcel {
  static_assert(std::is_trivially_copyable_v<Head>);

  Head head;
  Cargo cargo{};
};

template <class T>
Cargo cargo_of(std::span<const T> values) {
  return {std::as_bytes(values).begin(), std::as_bytes(values).end()};
}

template <class T>
std::span<T> values_in(Cargo& cargo) {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);
  return {reinterpret_cast<T*>(cargo.data()), cargo.size() / sizeof(T)};
}

}  // namespace lambent
