#pragma once

#include "lambent/device/device.hpp"

namespace lambent::test {

/// Passes everything on to a real device. A test overrides what it wants to watch or to spoil.
class WrappedDevice : public Device {
 public:
  explicit WrappedDevice(std::unique_ptr<Device> device) : device_(std::move(device)) {}

  std::string name() const override { return device_->name(); }
  uint32_t batch_capacity() const override { return device_->batch_capacity(); }
  uint32_t device_count() const override { return device_->device_count(); }
  uint64_t bytes_in_use() const override { return device_->bytes_in_use(); }
  DeviceMemory memory() const override { return device_->memory(); }
  void upload(const bake::Geometry& part) override { device_->upload(part); }
  void upload(const bake::Materials& part) override { device_->upload(part); }
  void upload(const bake::Environment& part) override { device_->upload(part); }
  void upload(const bake::Lights& part) override { device_->upload(part); }
  void upload(const bake::Identities& part) override { device_->upload(part); }
  bool train(const TrainingStep& step) override { return device_->train(step); }
  void begin_frame(const FrameRequest& frame, uint32_t batch_items) override {
    device_->begin_frame(frame, batch_items);
  }
  void reserve(uint32_t batch_items) override { device_->reserve(batch_items); }
  kernel::Tally render(const kernel::Batch& batch) override { return device_->render(batch); }
  void read_film(uint32_t plane, uint32_t first,
                 std::span<kernel::FilmPixel> pixels) const override {
    device_->read_film(plane, first, pixels);
  }
  void write_film(uint32_t plane, uint32_t first,
                  std::span<const kernel::FilmPixel> pixels) override {
    device_->write_film(plane, first, pixels);
  }
  void develop(const kernel::Output& output, PixelRun pixels, std::span<std::byte> bytes) override {
    device_->develop(output, pixels, bytes);
  }
  void develop_into(const kernel::Output& output, PixelRun pixels, Snapshot& target,
                    uint64_t first_byte) override {
    // Anything else goes through `develop`, which a test may be watching.
    if (!target.address().gpu) return Device::develop_into(output, pixels, target, first_byte);
    device_->develop_into(output, pixels, target, first_byte);
  }
  void develop_denoised(const Snapshot& denoised, const kernel::Output& output,
                        std::span<std::byte> bytes) override {
    device_->develop_denoised(denoised, output, bytes);
  }
  std::optional<int> gpu() const override { return device_->gpu(); }

 protected:
  Device& inner() const { return *device_; }

 private:
  std::unique_ptr<Device> device_;
};

}  // namespace lambent::test
