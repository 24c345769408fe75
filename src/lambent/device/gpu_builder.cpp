#include "lambent/device/gpu_builder.hpp"

#include <mutex>

#include "lambent/base/stopwatch.hpp"
#include "lambent/device/cuda/cuda.hpp"

namespace lambent {
namespace {

constexpr double usual_seconds_to_open = 0.6;

class CudaBuilder final : public bake::GpuBuilder {
 public:
  explicit CudaBuilder(std::shared_future<std::optional<int>> gpu) : gpu_(std::move(gpu)) {}

  double seconds_until_ready() const override {
    if (gpu_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
      return gpu_.get() ? 0 : INFINITY;
    }
    return max(usual_seconds_to_open - age_.seconds(), usual_seconds_to_open / 4);
  }

  std::optional<bake::IndexedBvh8> build(const bake::PrimitiveList& primitives) const override {
    const std::optional<int> gpu = gpu_.get();
    // A build takes about 300 bytes a primitive. Several large ones could leave none for rendering.
    static std::mutex large_builds;
    std::unique_lock turn(large_builds, std::defer_lock);
    if (primitives.size() > 1 << 20) turn.lock();
    try {
      return gpu ? cuda::build_bvh(*gpu, primitives) : std::nullopt;
    } catch (const SystemError&) {
      return std::nullopt;  // If it is more than a lack of memory, rendering will report it.
    }
  }

 private:
  std::shared_future<std::optional<int>> gpu_;
  Stopwatch age_;
};

}  // namespace

std::shared_ptr<const bake::GpuBuilder> make_gpu_builder(std::optional<int> gpu) {
  if (!gpu) return nullptr;
  std::promise<std::optional<int>> known;
  known.set_value(gpu);
  return make_gpu_builder(known.get_future().share());
}

std::shared_ptr<const bake::GpuBuilder> make_gpu_builder(
    std::shared_future<std::optional<int>> gpu) {
  return std::make_shared<CudaBuilder>(std::move(gpu));
}

}  // namespace lambent
