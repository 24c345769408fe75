// Reading and baking files in the background.
#pragma once

#include <mutex>

#include "lambent/base/futures.hpp"
#include "lambent/base/stopwatch.hpp"
#include "lambent/io/edited_scene.hpp"
#include "lambent/render/live/prepared_scene.hpp"
#include "options/render_options.hpp"
#include "viewer/model/chosen_images.hpp"
#include "viewer/model/file_watch.hpp"

namespace lambent::viewer {

/// What of the overrides decides which shapes there are. The renderer can follow any other change,
/// but for these the scene is built again.
struct Structure {
  std::string additions;
  std::optional<std::string> variant;
  Edits
      edits;  ///< Only which objects are shown, with what materials, and what has a new normal map.
  bool tracks_flow = false;

  Structure() = default;
  explicit Structure(const SceneOverrides& overrides);
  friend bool operator==(const Structure&, const Structure&) = default;
};

/// Throws SystemError, and says how to install it, if there is none.
void require_denoiser();

struct LoadRequest {
  SceneSource source;
  /// Those of the command line, if it named the file. They must outlive the session.
  const options::SceneOptions* options = nullptr;
  bool is_reload = false;
  std::optional<bool> own_lights_suffice;  ///< Set to keep the lighting choice of an earlier pose.
  std::optional<Size> room;                ///< The size for a picture that has none of its own.
  std::shared_ptr<const Scene> given;      ///< If there is one, no file is read.
  /// If there are any, the source is a base, which is built on as these say. The result then has
  /// only a prepared scene.
  std::optional<SceneOverrides> overrides;

  struct Unsaved {
    SceneOverrides opened, edited;
  };
  /// What a reload must keep. It fails as a whole if any of that cannot be read.
  std::optional<Unsaved> unsaved;
};

struct OpenFile {
  LoadRequest request;
  SceneSource base;
  std::shared_ptr<const BaseScene> scene;
  SceneOverrides overrides;     ///< As it was opened.
  std::vector<Camera> cameras;  ///< Without the named ones of the overrides.
  /// What `render` would use with no options. Absent for a model, whose defaults depend on them.
  std::optional<SceneOverrides> plain;
  double load_seconds = 0;
  std::optional<bool> own_lights_suffice;
  bool is_model = false;
  bool is_unlit = false;  ///< See `is_unlit_model`.

  bool has_base() const { return request.source.file != base.file; }
};

struct LoadResult {
  LoadRequest request;
  std::optional<OpenFile> file;
  std::optional<PreparedScene> prepared;
  SceneOverrides prepared_with;
  ChosenImages images;  ///< Of the unsaved overrides.
  std::optional<std::string> error;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  FileWatch inputs;  ///< The files that were read, even if the load failed.
};

class Loader {
 public:
  struct Progress {
    std::string doing;
    float share = 0;
    Stopwatch since_start;
  };

  /// `notify` is called on another thread when there is progress.
  explicit Loader(std::function<void()> notify) : notify_(std::move(notify)) {}

  /// Queues a load to follow the running one, replacing any that is already queued.
  void request(LoadRequest request) { waiting_ = std::move(request); }
  /// Forgets any reload that waits or runs. Returns whether there was one.
  bool drop_reload();
  /// Returns a finished load, if any, and starts the queued one. `room` is the viewport's size.
  std::optional<LoadResult> collect(std::optional<Size> room);

  bool is_busy() const { return waiting_ || running_.valid(); }
  /// Whether the latest request opens another file, as opposed to reloading this one.
  bool is_opening() const {
    return waiting_ ? !waiting_->is_reload : running_.valid() && !runs_reload_;
  }
  Progress progress() const;

 private:
  void load(LoadResult& result);
  void open(LoadResult& result, const LoadOptions& options);
  void set_progress(std::string doing, float share);

  std::function<void()> notify_;
  mutable std::mutex mutex_;
  Progress progress_;
  std::optional<LoadRequest> waiting_;
  bool runs_reload_ = false;
  bool is_dropped_ = false;  ///< Whether the running load's result is to be discarded.
  std::future<LoadResult> running_;
};

}  // namespace lambent::viewer
