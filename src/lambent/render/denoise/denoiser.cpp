#include "lambent/render/denoise/denoiser.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>

#include <array>
#include <atomic>
#include <future>

#include "lambent/base/error.hpp"

namespace lambent {
namespace {

constexpr std::array filter_images{"color", "albedo", "normal", "output"};
constexpr std::chrono::milliseconds between_questions{10};

}  // namespace

Denoiser::Denoiser(std::optional<int> gpu)
    : api_(oidn::functions()),
      device_(nullptr, api_.release_device),
      buffer_(nullptr, api_.release_buffer),
      filter_(nullptr, api_.release_filter) {
  if (void* default_stream = nullptr; gpu) {
    device_.reset(api_.new_cuda_device(&*gpu, &default_stream, 1));
    if (device_) api_.commit_device(device_.get());
    device_name_ = fmt::format("cuda:{}", *gpu);
    if (api_.get_device_error(device_.get(), nullptr) == oidn::error_none && device_) return;
  }
  device_name_ = "cpu";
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

bool Denoiser::check() const {
  const char* message = nullptr;
  const int error = api_.get_device_error(device_.get(), &message);
  if (error == oidn::error_none || error == oidn::error_cancelled) return error == oidn::error_none;
  throw SystemError(fmt::format("Open Image Denoise failed on {}: {}", device_name_,
                                message != nullptr ? message : "it gives no reason"));
}

void Denoiser::prepare(Size size) {
  if (size == size_) return;
  size_ = {};
  filter_.reset();
  buffer_.reset();
  const size_t bytes = size.area() * sizeof(Rgb);
  buffer_.reset(api_.new_buffer(device_.get(), filter_images.size() * bytes));
  filter_.reset(api_.new_filter(device_.get(), "RT"));
  check();
  for (size_t i = 0; i < filter_images.size(); ++i) {
    api_.set_filter_image(filter_.get(), filter_images[i], buffer_.get(), oidn::format_float3,
                          size.width, size.height, i * bytes, 0, 0);
  }
  api_.set_filter_bool(filter_.get(), "hdr", true);
  api_.commit_filter(filter_.get());
  check();
  size_ = size;
}

bool Denoiser::denoise(Image& color, const Image& albedo, const Image& normal,
                       const Patience& go_on) {
  prepare(color.size());
  const size_t bytes = color.pixels().size_bytes();
  const std::array<const Image*, 3> inputs{&color, &albedo, &normal};
  for (size_t i = 0; i < inputs.size(); ++i) {
    api_.write_buffer(buffer_.get(), i * bytes, bytes, inputs[i]->pixels().data());
  }
  check();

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
  if (!finished.get() || !is_wanted) return false;
  api_.read_buffer(buffer_.get(), inputs.size() * bytes, bytes, color.pixels().data());
  return check();
}

}  // namespace lambent
