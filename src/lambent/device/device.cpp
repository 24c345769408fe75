#include "lambent/device/device.hpp"

#include <fmt/core.h>

#include "lambent/bake/bulk_loops.hpp"
#include "lambent/image/tone_map.hpp"

namespace lambent {

void throw_bounds_fault(const kernel::BoundsFault& fault, const FrameRequest& frame) {
  const auto [x, y] = frame.setup.coordinates_of(fault.where.pixel);
  throw SystemError(
      fmt::format("index {0} is outside {1}, whose size is {2}, in pixel {3},{4} at sample {5}; "
                  "this is a fault "
                  "of Lambent, and --replay {3},{4},{5} follows that sample on the CPU",
                  fault.index, fault.array.text.data(), fault.size, x, y, fault.where.sample));
}

void Device::develop_into(const kernel::Output& output, PixelRun pixels, Snapshot& target,
                          uint64_t first_byte) {
  const uint64_t byte_count = uint64_t{pixels.count} * output.encoding.bytes_per_pixel();
  if (auto* on_host = dynamic_cast<HostSnapshot*>(&target)) {
    return develop(output, pixels, on_host->part(first_byte, byte_count));
  }
  std::vector<std::byte> bytes(byte_count);
  develop(output, pixels, bytes);
  target.write(first_byte, bytes);
}

void Device::develop_denoised(const Snapshot& denoised, const kernel::Output& output,
                              std::span<std::byte> bytes) {
  const auto* pixels = reinterpret_cast<const kernel::DenoiserPixel*>(denoised.address().pixels);
  const kernel::ToneTables& tables = tone_tables();
  const size_t size = output.encoding.bytes_per_pixel();
  bake::for_each_index(denoised.size().area(), [&](size_t i) {
    output.encoding.encode(output.value_of(pixels[i]), tables,
                           reinterpret_cast<uint8_t*>(&bytes[i * size]));
  });
}

void Device::develop_denoised_into(const Snapshot& denoised, const kernel::Output& output,
                                   Snapshot& target, uint64_t first_byte) {
  std::vector<std::byte> bytes(denoised.size().area() * output.encoding.bytes_per_pixel());
  develop_denoised(denoised, output, bytes);
  target.write(first_byte, bytes);
}

}  // namespace lambent
