#include "viewer/web/remote_picture.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <bit>

#include "lambent/io/image/png.hpp"
#include "viewer/web/quick_jpeg.hpp"

namespace lambent::viewer {

ImTextureID RemotePicture::show(const std::shared_ptr<const Snapshot>& snapshot,
                                const Settings& settings, Size shown, bool is_finished) {
  const std::tuple look{settings.display, settings.transparent, shown};
  const bool is_new = std::exchange(snapshot_, snapshot) != snapshot;
  if (std::exchange(look_, look) != look || is_new) {
    has_rough_ = false;
    since_change_ = {};
  }
  is_finished_ = is_finished;
  return std::bit_cast<ImTextureID>(id_);
}

double RemotePicture::seconds_to_wait() const {
  if (snapshot_ && !has_rough_) return 0;
  if (!snapshot_ || exact_rows_ == snapshot_->size().height) return infinity;
  return max((is_finished_ ? 0.2 : 2) - since_change_.seconds(), 0.0);
}

Bitmap RemotePicture::develop(uint32_t top, uint32_t rows, uint32_t step) {
  const Size size = snapshot_->size();
  on_host_.resize(uint64_t{size.width} * rows);
  snapshot_->read(uint64_t{size.width} * top, 1, on_host_);

  const bool is_transparent = std::get<bool>(look_);
  const kernel::Encoding encoding = std::get<Display>(look_).encoding(is_transparent);
  const kernel::ToneTables& tables = tone_tables();
  const uint32_t checker = max(12 * size.height / std::get<Size>(look_).height, 1U);
  Bitmap bitmap({(size.width - 1) / step + 1, (rows - 1) / step + 1});
  tbb::parallel_for(0U, bitmap.height(), [&](uint32_t y) {
    for (uint32_t x = 0; x < bitmap.width(); ++x) {
      Rgba8& pixel = bitmap.at(x, y);
      encoding.encode(on_host_[(uint64_t{y} * size.width + x) * step], tables, &pixel.r);
      const uint8_t grey = (x * step / checker + (top + y * step) / checker) % 2 == 0 ? 64 : 82;
      if (is_transparent) pixel = kernel::blended_over(pixel, {grey, grey, grey, 255});
    }
  });
  return bitmap;
}

void RemotePicture::write(Message& message, double budget) {
  if (seconds_to_wait() > 0) return;
  const Size size = snapshot_->size();
  if (has_rough_) {
    // PNG leaves about two bytes of a noisy pixel.
    const auto rows = static_cast<uint32_t>(min(clamp(budget / 2, 1e4, 2e5) / size.width + 1,
                                                static_cast<double>(size.height - exact_rows_)));
    message.add_texture(id_, size.width, size.height, exact_rows_,
                        encode_png(develop(exact_rows_, rows, 1)));
    exact_rows_ += rows;
    return;
  }
  const Bitmap rough = develop(0, size.height, max(size.width / std::get<Size>(look_).width, 1U));
  const std::string file = encode_quick_jpeg(rough, quality_);
  message.add_texture(id_, rough.width(), rough.height(), 0, file);
  // The size doubles with about every 30 steps of quality. It is quicker to fall than to rise.
  const double doublings = std::log2(budget / static_cast<double>(file.size()));
  quality_ = clamp(quality_ + static_cast<int>(clamp(20 * doublings, -40.0, 8.0)), 8, 90);
  has_rough_ = true;
  exact_rows_ = 0;
}

}  // namespace lambent::viewer
