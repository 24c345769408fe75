#pragma once

#include <functional>

#include "lambent/device/cuda/device_scene.hpp"
#include "lambent/device/cuda/kernels.hpp"
#include "lambent/device/device.hpp"

namespace lambent::cuda {

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int index);

  std::string name() const override { return gpu_.name; }
  uint32_t batch_capacity() const override;
  uint64_t bytes_in_use() const override;
  DeviceMemory memory() const override;

  void upload(const bake::Geometry& geometry) override { set(geometry); }
  void upload(const bake::Materials& materials) override { set(materials); }
  void upload(const bake::Environment& environment) override { set(environment); }
  void upload(const bake::Lights& lights) override { set(lights); }
  void upload(const bake::Identities& identities) override { set(identities); }

  bool train(const TrainingStep& step) override;
  void begin_frame(const FrameRequest& frame, uint32_t batch_items) override;
  void reserve(uint32_t batch_items) override;
  kernel::Tally render(const kernel::Batch& batch) override;
  void read_film(uint32_t plane, uint32_t first,
                 std::span<kernel::FilmPixel> pixels) const override;
  void write_film(uint32_t plane, uint32_t first,
                  std::span<const kernel::FilmPixel> pixels) override;
  void develop(const kernel::Output& output, PixelRun pixels, std::span<std::byte> bytes) override;
  void develop_into(const kernel::Output& output, PixelRun pixels, Snapshot& target,
                    uint64_t first_byte) override;
  void develop_denoised(const Snapshot& denoised, const kernel::Output& output,
                        std::span<std::byte> bytes) override;
  void develop_denoised_into(const Snapshot& denoised, const kernel::Output& output,
                             Snapshot& target, uint64_t first_byte) override;
  std::optional<int> gpu() const override { return gpu_.index; }

  /// What `render_init` built for the present frame.
  Buffer<RandomState>& random_states() { return states_; }

 private:
  /// CUDA's current device belongs to the thread, so each call that may come from any selects it.
  struct Gpu {
    explicit Gpu(int cuda_index);
    GpuScope select() const { return GpuScope(index); }

    int index;
    std::string name;
    std::array<char, 16> uuid{};
    uint32_t multiprocessors = 0;
    uint32_t shared_bytes = 0;  ///< Of each multiprocessor.
  };

  /// The scope lasts while the members allocate.
  CudaDevice(int index, const GpuScope& scope);

  template <class Part>
  void set(const Part& part) {
    const GpuScope scope = gpu_.select();
    scene_.set(part);
    check(cudaStreamSynchronize(cudaStreamPerThread), "uploading the scene");
  }

  uint64_t frame_bytes() const {
    return states_.bytes() + film_.bytes() + results_.bytes() + hits_.bytes() + active_.bytes() +
           slots_.bytes();
  }
  Job job() const { return {scene_.view(), frame_, views_.view(), states_.view(), sobol_.view()}; }
  Film film() { return {frame_, film_.span()}; }
  Items active_items(const kernel::Batch& batch);
  BatchCounters read_counters() const;
  /// Calls `start`, and waits for the work that it starts. Each thread has a stream of its own, so
  /// several devices can share a GPU, and no call leaves work behind for another thread's.
  template <class Start>
  void run_kernels(std::string_view operation, const Start& start) const;

  /// Starts the kernel that writes an output's pixels to the start of the bytes.
  using Developer = std::function<void(PixelRun, DeviceSpan<uint8_t>)>;
  Developer film_developer(const kernel::Output& output);
  Developer denoised_developer(const Snapshot& denoised, const kernel::Output& output) const;
  uint32_t most_pixels_in_a_launch(const kernel::Output& output) const;
  void develop_with(const Developer& developer, const kernel::Output& output, PixelRun pixels,
                    std::span<std::byte> bytes);
  void develop_with(const Developer& developer, const kernel::Output& output, PixelRun pixels,
                    Snapshot& target, uint64_t first_byte);

  Gpu gpu_;
  DeviceScene scene_;
  Buffer<kernel::SobolTable> sobol_;
  Buffer<kernel::ToneTables> tone_tables_;
  Buffer<BatchCounters> counters_{1};
  Buffer<kernel::ViewSetup> views_;
  Buffer<RandomState> states_;
  Buffer<kernel::FilmPixel> film_;
  Buffer<uint32_t> active_, slots_;       ///< For the list of active pixels.
  Buffer<kernel::SampleResult> results_;  ///< Between batches, `develop` writes here.
  Buffer<kernel::CameraHit> hits_;
  FrameRequest frame_{};
  PoolLayout layout_;
};

}  // namespace lambent::cuda
