#pragma once

#include <optional>
#include <span>

#include "lambent/image/image.hpp"

namespace lambent {

/// A picture as it was at one moment, still in the memory of the device that made it. A pixel is
/// its mean and its coverage, or what a survey found. Any thread may read it, without waiting for
/// what the device does next.
class Snapshot {
 public:
  struct Address {
    const Vec4* pixels;
    std::optional<int> gpu;  ///< Whose memory that is, if not the host's.
  };

  explicit Snapshot(Size size) : size_(size) {}
  virtual ~Snapshot() = default;

  Size size() const { return size_; }
  /// Fills `pixels` with every `stride`th from `first` on, counting along the rows.
  virtual void read(uint64_t first, uint32_t stride, std::span<Vec4> pixels) const = 0;
  /// For handing it to another library. No kernel is still writing there.
  virtual Address address() const = 0;

 private:
  Size size_;
};

}  // namespace lambent
