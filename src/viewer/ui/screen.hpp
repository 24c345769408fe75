// Where the interface is shown and takes its input from: a window, or a browser.
#pragma once

#include <memory>

#include "lambent/device/snapshot.hpp"
#include "lambent/scene/settings.hpp"
#include "viewer/ui/input.hpp"

namespace lambent::viewer {

/// A texture that shows snapshots. Its Screen must outlive it.
class PictureSurface {
 public:
  virtual ~PictureSurface() = default;

  /// Redoes only what has changed. `shown` is the size on the screen, and `is_finished` says that
  /// no better snapshot is on its way. Throws SystemError if the picture is too large.
  virtual ImTextureID show(const std::shared_ptr<const Snapshot>& snapshot,
                           const Settings& settings, Size shown, bool is_finished) = 0;
  /// How pictures reach the screen, in a few words.
  virtual std::string_view route() const = 0;
};

/// It owns a context of Dear ImGui. One thread uses it, but for `wake`.
class Screen {
 public:
  virtual ~Screen() = default;

  /// Waits up to `seconds` for input or for `wake`. Returns whether there is input to handle.
  virtual bool wait(double seconds) = 0;
  virtual void wake() = 0;

  /// False while a window is minimised.
  virtual bool can_be_drawn() const { return true; }
  virtual Events begin_frame() = 0;
  virtual void end_frame() = 0;
  virtual std::unique_ptr<PictureSurface> make_surface() = 0;

  /// A key by its place on the keyboard.
  virtual bool is_held(int key) const = 0;
  virtual void set_title(const std::string& title) = 0;
  virtual void set_clipboard(const std::string& text) = 0;

  /// Whether the user may be at another machine than the files.
  virtual bool is_remote() const { return false; }
  /// Hands a file to such a user.
  virtual void download(const std::string& /*name*/, std::string&& /*bytes*/) {}
};

}  // namespace lambent::viewer
