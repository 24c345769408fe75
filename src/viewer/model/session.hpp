// The open file, the user's edits and the renderer, kept in step. Nothing here draws or waits.
#pragma once

#include <deque>

#include "lambent/render/live/live_renderer.hpp"
#include "viewer/model/builder.hpp"
#include "viewer/model/document.hpp"
#include "viewer/model/loader.hpp"
#include "viewer/model/notices.hpp"

namespace lambent::viewer {

/// Where a picture is to be saved.
struct PictureOrder {
  std::vector<std::filesystem::path> files;
  std::optional<std::filesystem::path> stats;
  /// Called by `update` once they are written, in place of a notice.
  std::function<void()> then;
};

class Session {
 public:
  /// `notify` is called on other threads when `update` has something to do.
  Session(std::unique_ptr<Device> device, const std::function<void()>& notify);

  /// Call it often. A picture with no size of its own gets `room`, unless that is empty. Returns
  /// whether there is anything new to show.
  bool update(Size room);
  /// Whether `update` awaits work that does not notify.
  bool is_busy() const {
    return loader_.is_busy() || writing_.valid() || !waiting_actions_.empty();
  }

  /// The present scene stays until this one has loaded, and stays if it does not. Once a request
  /// has given an asset root, that holds for all later files.
  void open(LoadRequest request);
  void reload();
  /// Of the animation; without one, the scene is at rest.
  std::optional<double> time() const { return time_; }
  void set_time(double seconds);

  /// Null until a file has loaded. What follows needs one.
  const OpenFile* file() const { return file_ ? &*file_ : nullptr; }
  const Parts& parts() const { return file_->scene->parts(); }
  Document& document() { return document_; }
  /// The document's, with the size, the camera and the tone map that it is rendered with.
  SceneOverrides overrides() const;
  /// Changes whenever another file is opened, but not on reloading.
  uint64_t files_opened() const { return files_opened_; }

  std::span<const Part> selected() const { return selected_; }
  /// The last of those.
  std::optional<Part> selection() const {
    return selected_.empty() ? std::nullopt : std::optional(selected_.back());
  }
  void select(std::optional<Part> part) {
    select_all(part ? std::span(&*part, 1) : std::span<Part>{});
  }
  void select_all(std::span<const Part> parts);
  /// Adds them to the selection, or takes them out if they are all in it.
  void toggle(std::span<const Part> parts);
  /// By the names that a Builder gave.
  void select_once_added(std::vector<std::string> names) { names_to_select_ = std::move(names); }
  std::optional<Part> object_at(const Pick& pick) const;

  /// Calls `action` once the parts are those of the document, which they may not yet be after the
  /// last change. Actions keep their order, and what one throws becomes a notice.
  void once_built(std::function<void()> action) { waiting_actions_.push_back(std::move(action)); }
  /// Such an action that is one step to undo.
  void build(std::function<void(Builder&)> change);
  /// A choice without a file clears it.
  void set_texture(Part material, const std::string& slot, const TextureChoice& choice);
  /// Throws InputError for a file that a saved scene could not refer to.
  void require_within_asset_root(const std::filesystem::path& file) const;

  /// In place of the colour. Showing an AOV adds it to those of the settings.
  std::optional<Aov> shown_aov() const;
  void show_aov(std::optional<Aov> aov);

  /// Each throws, and changes nothing, if the file cannot be written or the scene is made from it.
  /// A scene is not saved if it would not load, which is only known `once_built`.
  void save_scene(const std::filesystem::path& path);
  /// The picture is written when it is finished.
  void order_picture(PictureOrder order);
  /// The same, but its files exist only while `take` is called for each.
  void lend_picture(const std::string& extension,
                    const std::function<void(const std::filesystem::path&)>& take);
  bool awaits_picture() const { return order_.has_value(); }
  /// Has it written with the samples that it has, as soon as it is of the full size.
  void hurry_picture() { is_hurried_ = true; }
  void cancel_picture() { order_.reset(); }
  /// Nothing, if there are edits that only a saved scene can hold.
  std::optional<std::string> render_command() const;

  const LiveRenderer::Status& status() const { return status_; }
  /// Whether the status's frame shows the document as it is.
  bool is_current() const {
    return status_.frame && status_.frame->revision == revision_ && is_built();
  }
  LiveRenderer& renderer() { return renderer_; }
  const Loader& loader() const { return loader_; }
  Notices& notices() { return notices_; }

 private:
  /// Whether the renderer has the document's structure.
  bool is_built() const { return built_ == Structure(document_.overrides()); }
  void rebuild();
  void take(LoadResult result);
  void take_file(LoadResult& result);
  void take_back_structure();
  void select_again(const Parts& before);
  /// Until the scene is built again, its parts stay as they were last shown.
  SceneOverrides overrides_to_show() const;
  void show_changes();
  bool take_status();
  void fill_order();

  Notices notices_;
  std::optional<OpenFile> file_;
  uint64_t files_opened_ = 0;
  std::optional<std::filesystem::path> asset_root_;
  FileWatch inputs_;
  bool is_file_broken_ = false;  ///< The last reload failed.
  Stopwatch since_look_at_inputs_;
  std::optional<double> time_;
  bool is_time_chosen_ = false;  ///< If not, it follows the file's.
  Document document_;
  std::vector<Part> selected_;
  std::vector<std::string> names_to_select_;
  std::deque<std::function<void()>> waiting_actions_;
  std::optional<Aov> aov_;
  std::optional<Size> room_;

  std::shared_ptr<LoadCache> cache_;  ///< Of the files as they were last read.
  std::set<std::string> warnings_;    ///< That those files have earned.
  Structure built_;
  std::optional<double> built_time_;
  SceneOverrides shown_;
  uint64_t revision_ = 0;
  LiveRenderer::Status status_;
  std::optional<PictureOrder> order_;
  bool is_hurried_ = false;
  std::future<std::string> writing_;
  std::function<void()> after_writing_;

  LiveRenderer renderer_;
  Loader loader_;
};

}  // namespace lambent::viewer
