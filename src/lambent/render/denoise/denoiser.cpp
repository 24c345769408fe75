#include "lambent/render/denoise/denoiser.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>

#include <atomic>
#include <future>

#include "lambent/base/error.hpp"
#include "lambent/device/cuda/cuda.hpp"
#include "lambent/kernel/film/denoiser_pixel.hpp"

namespace lambent {
namespace {

using kernel::DenoiserPixel;

constexpr std::chrono::milliseconds between_questions{10};

}  // namespace

Denoiser::Denoiser(std::optional<int> gpu)
    : api_(oidn::functions()),
      device_(nullptr, api_.release_device),
      filter_(nullptr, api_.release_filter) {
  if (gpu) {
    void* const stream = cuda::stream_of_each_thread();
    device_.reset(api_.new_cuda_device(&*gpu, &stream, 1));
    if (device_) api_.commit_device(device_.get());
    if (api_.get_device_error(device_.get(), nullptr) == oidn::error_none && device_) {
      gpu_ = gpu;
      return;
    }
  }
  device_.reset(api_.new_device(oidn::device_type_cpu));
  check();
  using Control = tbb::global_control;
  const size_t threads = Control::active_value(Control::max_allowed_parallelism);
  api_.set_device_int(device_.get(), "numThreads", static_cast<int>(threads));
  // The threads are shared with the renderer, which does not want them tied to cores.
  api_.set_device_bool(device_.get(), "setAffinity", false);
  api_.commit_device(device_.get());
  check();
}

std::string Denoiser::device_name() const { return gpu_ ? fmt::format("cuda:{}", *gpu_) : "cpu"; }

bool Denoiser::check() const {
  const char* message = nullptr;
  const int error = api_.get_device_error(device_.get(), &message);
  if (error == oidn::error_none || error == oidn::error_cancelled) return error == oidn::error_none;
  throw SystemError(fmt::format("Open Image Denoise failed on {}: {}", device_name(),
                                message != nullptr ? message : "it gives no reason"));
}

Snapshot& Denoiser::pixels_for(Size size) {
  if (!pixels_ || pixels_->size() != size) {
    filter_.reset();
    pixels_.reset();
    pixels_ = make_snapshot(size, sizeof(DenoiserPixel), gpu_);
  }
  return *pixels_;
}

bool Denoiser::denoise_color(const Patience& go_on) {
  return run_filter(offsetof(DenoiserPixel, color), go_on);
}

bool Denoiser::denoise_shadow(const Patience& go_on) {
  return run_filter(offsetof(DenoiserPixel, shadow), go_on);
}

bool Denoiser::run_filter(size_t offset, const Patience& go_on) {
  if (!filter_) filter_.reset(api_.new_filter(device_.get(), "RT"));
  check();
  const auto set_image = [&](const char* name, size_t place) {
    api_.set_filter_image(filter_.get(), name, pixels_->address().pixels, oidn::format_float3,
                          pixels_->size().width, pixels_->size().height, place,
                          sizeof(DenoiserPixel), 0);
  };
  set_image("color", offset);
  set_image("albedo", offsetof(DenoiserPixel, albedo));
  set_image("normal", offsetof(DenoiserPixel, normal));
  set_image("output", offset);
  api_.set_filter_bool(filter_.get(), "hdr", true);
  api_.commit_filter(filter_.get());
  check();
  if (!gpu_) return execute_on_cpu(go_on);

  // A GPU is done too soon for it to be worth asking on the way.
  if (go_on && !go_on()) return false;
  api_.execute_filter(filter_.get());
  return check();
}

bool Denoiser::execute_on_cpu(const Patience& go_on) {
  // The library asks on its own threads, where a front end cannot answer.
  std::atomic<bool> is_wanted = true;
  api_.set_filter_monitor(
      filter_.get(),
      [](void* flag, double /*share*/) { return static_cast<std::atomic<bool>*>(flag)->load(); },
      &is_wanted);
  std::future<bool> finished = std::async(std::launch::async, [&] {
    api_.execute_filter(filter_.get());
    return check();
  });
  while (go_on && is_wanted && finished.wait_for(between_questions) != std::future_status::ready) {
    is_wanted = go_on();
  }
  return finished.get() && is_wanted;
}

}  // namespace lambent
