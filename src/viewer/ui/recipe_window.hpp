// A recipe's sheet of views in a window, and its cameras in the picture.
#pragma once

#include "viewer/model/recipe_preview.hpp"
#include "viewer/ui/viewport.hpp"

namespace lambent::viewer {

class RecipeWindow {
 public:
  RecipeWindow(Screen& screen, Session& session, Viewport& viewport, DeviceChoice device)
      : session_(session),
        viewport_(viewport),
        device_(std::move(device)),
        sheet_(screen.make_surface()) {}

  void open(const std::string& recipe);
  bool is_busy() const { return preview_ && preview_->is_busy(); }
  /// In the bottom left corner of `area`.
  void draw(Area area);

 private:
  /// Returns whether it was asked to start again.
  bool draw_result(const RecipePreview::Result& result, Area area);

  Session& session_;
  Viewport& viewport_;
  DeviceChoice device_;
  std::unique_ptr<PictureSurface> sheet_;
  std::optional<RecipePreview> preview_;
  uint64_t files_seen_ = 0;
};

}  // namespace lambent::viewer
