#include "lambent/render/memory_plan.hpp"

#include <fmt/core.h>

#include "lambent/base/memory.hpp"

namespace lambent {

DeviceMemory with_planes(DeviceMemory memory, const kernel::FilmSetup& film) {
  constexpr uint32_t lists_of_active_pixels = 2 * sizeof(uint32_t);
  memory.bytes_per_pixel += (film.plane_count() - 1) * sizeof(kernel::FilmPixel) +
                            (film.may_skip_pixels() ? lists_of_active_pixels : 0);
  memory.bytes_per_item += film.averaged.count > 0 ? sizeof(kernel::CameraHit) : 0;
  return memory;
}

DeviceMemory with_guiding(DeviceMemory memory, uint64_t bytes) {
  memory.guiding = bytes;
  memory.scene += bytes;
  if (memory.for_frames) *memory.for_frames -= min(bytes, *memory.for_frames);
  return memory;
}

MemoryPlan plan_memory(Size size, const DeviceMemory& memory, uint32_t batch_capacity,
                       std::optional<uint64_t> limit) {
  const uint64_t item_bytes = memory.bytes_per_item;
  const uint64_t row_bytes = uint64_t{size.width} * memory.bytes_per_pixel;
  const auto least_items = min<uint64_t>(batch_capacity, 16384 / item_bytes);
  const uint64_t on_device = memory.for_frames ? *memory.for_frames + memory.scene : UINT64_MAX;
  const uint64_t total = min(on_device, limit.value_or(UINT64_MAX));
  if (const uint64_t needed = memory.scene + row_bytes + least_items * item_bytes; needed > total) {
    const std::string advice =
        memory.guiding == 0 ? ""
                            : fmt::format("; --guiding off saves {}", bytes_text(memory.guiding));
    throw SystemError(
        fmt::format("the scene and one row of the picture need {} on the device, and {} {}{}",
                    bytes_text(needed), bytes_text(total),
                    total == on_device ? "are free" : "are free under the memory limit", advice));
  }

  // Small batches cost less speed than bands do, but tiny ones would leave the device idle.
  const uint64_t room = total - memory.scene;
  const uint64_t frame_bytes = row_bytes * size.height;
  const uint64_t for_items = min(max(room / 4, room - min(room, frame_bytes)), room - row_bytes);
  const auto items = clamp<uint64_t>(for_items / item_bytes, least_items, batch_capacity);
  const uint64_t rows =
      min((room - items * item_bytes) / row_bytes, most_pixels_in_a_band / size.width);
  return {static_cast<uint32_t>(min<uint64_t>(rows, size.height)), static_cast<uint32_t>(items)};
}

void check_host_memory(Size size, const DeviceMemory& memory, const MemoryPlan& plan,
                       const Settings& settings) {
  // A denoiser has two guides, and its own copies of those, of the picture and of the result.
  uint64_t picture_and_file = (settings.denoise ? 8 : 2) * sizeof(Rgb) + sizeof(float);
  for (const Aov aov : settings.aov.members()) {
    picture_and_file += 2 * sizeof(float) * channels_of(aov).size();
  }
  kernel::FilmSetup film{.has_squares = settings.measures_noise()};
  film.set_aovs(settings.aov);
  const uint64_t film_bytes = film.plane_count() * sizeof(kernel::FilmPixel);
  const uint64_t film_pixels = (plan.band_rows < size.height ? size.area() : 0) +
                               (memory.for_frames ? 0 : uint64_t{plan.band_rows} * size.width);
  const uint64_t needed = size.area() * picture_and_file + film_pixels * film_bytes;
  // Asking takes longer than starting a small frame.
  if (needed < 1 << 28) return;
  if (const uint64_t available = available_host_memory(); needed > available) {
    throw SystemError(
        fmt::format("a picture of {}x{} needs {} of the host's memory, and {} are free", size.width,
                    size.height, bytes_text(needed), bytes_text(available)));
  }
}

}  // namespace lambent
