#pragma once

#include "lambent/device/snapshot.hpp"
#include "lambent/kernel/film.hpp"

namespace lambent {

class HostSnapshot final : public Snapshot {
 public:
  HostSnapshot(Size size, std::span<const kernel::FilmPixel> film) : Snapshot(size) {
    pixels_.reserve(film.size());
    for (const kernel::FilmPixel& pixel : film) pixels_.push_back(pixel.developed());
  }

  void read(uint64_t first, uint32_t stride, std::span<Vec4> pixels) const override {
    for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = pixels_.at(first + i * stride);
  }

 private:
  std::vector<Vec4> pixels_;
};

}  // namespace lambent
