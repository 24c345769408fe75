#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "lambent/device/snapshot.hpp"
#include "lambent/render/denoise/oidn.hpp"

namespace lambent {

/// It works in place on a picture of `kernel::DenoiserPixel`s, which stays on its device.
class Denoiser {
 public:
  /// Is asked now and then, on the calling thread, whether to go on.
  using Patience = std::function<bool()>;

  /// On that GPU if the library has a device for it, and else on the CPU. Throws SystemError if
  /// there is no library.
  explicit Denoiser(std::optional<int> gpu);

  /// "cuda:N" or "cpu".
  std::string device_name() const;

  /// For the caller to fill with finite values.
  Snapshot& pixels_for(Size size);
  /// Each returns false if it is told to stop, which leaves the pixels undefined.
  bool denoise_color(const Patience& go_on);
  bool denoise_shadow(const Patience& go_on);

 private:
  template <class T>
  using Handle = std::unique_ptr<std::remove_pointer_t<T>, void (*)(T)>;

  /// Denoises the three floats at that offset in each pixel.
  bool run_filter(size_t offset, const Patience& go_on);
  bool execute_on_cpu(const Patience& go_on);
  /// Returns false if the filter was cancelled.
  bool check() const;

  const oidn::Functions& api_;
  Handle<oidn::Device> device_;
  std::optional<int> gpu_;
  // They are kept for the next picture, because preparing takes longer than a small one.
  std::unique_ptr<Snapshot> pixels_;
  Handle<oidn::Filter> filter_;
};

}  // namespace lambent
