#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "lambent/image/image.hpp"
#include "lambent/render/denoise/oidn.hpp"

namespace lambent {

class Denoiser {
 public:
  /// Is asked now and then, on the calling thread, whether to go on.
  using Patience = std::function<bool()>;

  /// On that GPU if the library has a device for it, and else on the CPU. Throws SystemError if
  /// there is no library.
  explicit Denoiser(std::optional<int> gpu);

  /// "cuda:N" or "cpu".
  const std::string& device_name() const { return device_name_; }

  /// All are of one size and finite. Returns false, with `color` as it was, if it is told to stop.
  bool denoise(Image& color, const Image& albedo, const Image& normal, const Patience& go_on = {});

 private:
  template <class T>
  using Handle = std::unique_ptr<std::remove_pointer_t<T>, void (*)(T)>;

  void prepare(Size size);
  /// Returns false if the filter was cancelled.
  bool check() const;

  const oidn::Functions& api_;
  Handle<oidn::Device> device_;
  std::string device_name_;
  // They are kept for the next picture, because preparing takes longer than a small one.
  Size size_;
  Handle<oidn::Buffer> buffer_;
  Handle<oidn::Filter> filter_;
};

}  // namespace lambent
