// It is compiled without fast math, so that it gives the bytes that the host would.
#include "lambent/device/cuda/kernels.hpp"
#include "lambent/device/cuda/launch.cuh"

namespace lambent::cuda {
namespace {

__global__ void develop(const __grid_constant__ Film film, kernel::Output output, PixelRun pixels,
                        DeviceView<kernel::ToneTables> tables, DeviceSpan<uint8_t> bytes) {
  const uint32_t index = thread_index();
  if (index >= pixels.count) return;
  kernel::set_current_sample({pixels.first + index, 0});
  const uint32_t size = output.encoding.bytes_per_pixel();
  output.encoding.encode(output.value_at(film, pixels.first + index), tables[0],
                         bytes.part(index * size, size).data);
}

__global__ void develop_denoised(DeviceView<Vec4> units, kernel::Output output, PixelRun pixels,
                                 DeviceView<kernel::ToneTables> tables, DeviceSpan<uint8_t> bytes) {
  const uint32_t index = thread_index();
  if (index >= pixels.count) return;
  constexpr uint32_t units_per_pixel = sizeof(kernel::DenoiserPixel) / sizeof(Vec4);
  const auto* pixel = reinterpret_cast<const kernel::DenoiserPixel*>(
      units.part((pixels.first + index) * units_per_pixel, units_per_pixel).data);
  const uint32_t size = output.encoding.bytes_per_pixel();
  output.encoding.encode(output.value_of(*pixel), tables[0], bytes.part(index * size, size).data);
}

}  // namespace

void launch_develop_denoised(DeviceView<Vec4> pixels, const kernel::Output& output, PixelRun run,
                             DeviceView<kernel::ToneTables> tables, DeviceSpan<uint8_t> bytes) {
  launch("starting develop_denoised", develop_denoised, Grid::covering(run.count, 256), pixels,
         output, run, tables, bytes);
}

void launch_develop(const Film& film, const kernel::Output& output, PixelRun pixels,
                    DeviceView<kernel::ToneTables> tables, DeviceSpan<uint8_t> bytes) {
  launch("starting develop", develop, Grid::covering(pixels.count, 256), film, output, pixels,
         tables, bytes);
}

}  // namespace lambent::cuda
