// A picture on its way to a browser: as JPEG while it changes, and exactly once it has settled.
#pragma once

#include <set>

#include "lambent/base/stopwatch.hpp"
#include "viewer/ui/screen.hpp"
#include "viewer/web/message.hpp"

namespace lambent::viewer {

class RemotePicture final : public PictureSurface {
 public:
  /// It is in `all` for as long as it lives.
  RemotePicture(uintptr_t id, std::set<RemotePicture*>& all) : id_(id), all_(all) {
    all.insert(this);
  }
  ~RemotePicture() override { all_.erase(this); }
  RemotePicture(const RemotePicture&) = delete;
  RemotePicture& operator=(const RemotePicture&) = delete;

  ImTextureID show(const std::shared_ptr<const Snapshot>& snapshot, const Settings& settings,
                   Size shown, bool is_finished) override;
  std::string_view route() const override { return "to a browser"; }

  /// For a page that has none of it.
  void start_over() { has_rough_ = false; }
  /// Until it has something to send. Infinite if the page has it exactly.
  double seconds_to_wait() const;
  /// Adds what is due, in about so many bytes. The exact picture goes in bands, so that a change
  /// need not wait for all of it.
  void write(Message& message, double budget);

 private:
  /// Every `step`th pixel of every `step`th row, from `top` on.
  Bitmap develop(uint32_t top, uint32_t rows, uint32_t step);

  uintptr_t id_;
  std::set<RemotePicture*>& all_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::tuple<Display, bool, Size> look_;
  bool is_finished_ = false;
  Stopwatch since_change_;

  bool has_rough_ = false;
  uint32_t exact_rows_ = 0;
  int quality_ = 60;
  std::vector<Vec4> on_host_;
};

}  // namespace lambent::viewer
