// What a back end does for the renderer.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "lambent/bake/environment.hpp"
#include "lambent/bake/geometry.hpp"
#include "lambent/bake/identities.hpp"
#include "lambent/bake/lights.hpp"
#include "lambent/bake/materials.hpp"
#include "lambent/device/frame.hpp"
#include "lambent/device/snapshot.hpp"
#include "lambent/device/training.hpp"
#include "lambent/kernel/film/develop.hpp"

namespace lambent {

/// In bytes.
struct DeviceMemory {
  uint64_t scene;  ///< What is in use without a frame.
  /// What a frame may take, with what the present one has. None if it is the host's memory.
  std::optional<uint64_t> for_frames;
  uint32_t bytes_per_pixel;  ///< For a film with only the colour plane.
  /// The GPU's UUID. Devices that have the same one share this memory.
  std::array<char, 16> owner{};
  uint32_t bytes_per_item = sizeof(kernel::SampleResult);  ///< Of a batch, likewise.
  uint64_t guiding = 0;  ///< The part of `scene` that is set aside for training.
};

/// Throws SystemError with all that a checked build found out.
[[noreturn]] void throw_bounds_fault(const kernel::BoundsFault& fault, const FrameRequest& frame);

/// "cpu" or "cuda", from a device's name. Only devices of one kind give the same bits.
inline std::string kind_of_device(const std::string& name) {
  return name.substr(0, name.find_first_of(": "));
}

/// Work comes in batches of bounded length, and between two it can be cancelled.
class Device {
 public:
  virtual ~Device() = default;

  /// Such as "cuda:0 NVIDIA H100 80GB HBM3".
  virtual std::string name() const = 0;
  /// The most items in a batch. It depends on the device alone.
  virtual uint32_t batch_capacity() const = 0;
  /// A multi-device's batches may be this many times as large. All that is said of items and of
  /// memory is then said of each worker.
  virtual uint32_t device_count() const { return 1; }
  virtual uint64_t bytes_in_use() const = 0;
  virtual DeviceMemory memory() const = 0;

  /// Each replaces one part of the scene. The part must stay alive and unchanged until it is
  /// replaced, and all must be set before a frame begins.
  virtual void upload(const bake::Geometry& geometry) = 0;
  virtual void upload(const bake::Materials& materials) = 0;
  virtual void upload(const bake::Environment& environment) = 0;
  virtual void upload(const bake::Lights& lights) = 0;
  virtual void upload(const bake::Identities& identities) = 0;

  /// Trains the guiding field a little more, and returns whether it is finished. A guided frame
  /// needs that before its first batch. New lights drop the field.
  virtual bool train(const TrainingStep& step) = 0;

  /// Sets up each pixel's random numbers and an empty film, for batches of at most `batch_items`.
  virtual void begin_frame(const FrameRequest& frame, uint32_t batch_items) = 0;
  /// Changes that limit, and keeps the film.
  virtual void reserve(uint32_t batch_items) = 0;
  /// Adds the batch's samples to the film. Each pixel's samples must come in order.
  virtual kernel::Tally render(const kernel::Batch& batch) = 0;
  /// Each copies a plane's pixels from `first` on.
  virtual void read_film(uint32_t plane, uint32_t first,
                         std::span<kernel::FilmPixel> pixels) const = 0;
  virtual void write_film(uint32_t plane, uint32_t first,
                          std::span<const kernel::FilmPixel> pixels) = 0;
  /// Develops these pixels on the device, and copies the result to `bytes`.
  virtual void develop(const kernel::Output& output, PixelRun pixels,
                       std::span<std::byte> bytes) = 0;
  /// The same into a snapshot, from `first_byte` on. A GPU fills one of its own in place.
  virtual void develop_into(const kernel::Output& output, PixelRun pixels, Snapshot& target,
                            uint64_t first_byte);
  /// The same two for a whole picture that the denoiser has, on the host or on this device's GPU.
  virtual void develop_denoised(const Snapshot& denoised, const kernel::Output& output,
                                std::span<std::byte> bytes);
  virtual void develop_denoised_into(const Snapshot& denoised, const kernel::Output& output,
                                     Snapshot& target, uint64_t first_byte);

  /// The GPU that it is, if it is one.
  virtual std::optional<int> gpu() const { return std::nullopt; }
};

}  // namespace lambent
