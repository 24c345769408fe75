// From a scene and a list of views to pictures. Every front end drives this one class.
#pragma once

#include <filesystem>
#include <functional>
#include <future>

#include "lambent/bake/pick.hpp"
#include "lambent/device/devices.hpp"
#include "lambent/render/baked_scene.hpp"
#include "lambent/render/film.hpp"
#include "lambent/render/guiding_choice.hpp"
#include "lambent/render/memory_plan.hpp"
#include "lambent/render/schedule.hpp"
#include "lambent/render/view_arrays.hpp"
#include "lambent/scene/picture.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent {

/// Of the present views. Samples and rays are totals over all their pixels.
struct Statistics {
  std::string device;
  Size size;
  uint32_t samples_per_pixel = 0;
  uint64_t samples = 0;
  uint64_t rays = 0;
  uint64_t nonfinite_samples = 0;
  double build_seconds = 0;     ///< Baking, and training the guiding field.
  double bvh_seconds = 0;       ///< The part of that which the BVH took.
  std::string_view builder{};   ///< Of the BVH.
  uint32_t photons = 0;         ///< That the guiding field is trained on; 0 without guiding.
  double training_seconds = 0;  ///< The part of `build_seconds` that it took.
  double init_seconds = 0;      ///< Uploading, allocating and `render_init`.
  double render_seconds = 0;    ///< All batches.
  uint64_t device_bytes = 0;
  uint32_t parts = 1;    ///< The bands of rows that the device takes in turn.
  std::string denoiser;  ///< Its device, if there is one.
};

/// Where a renderer's time has gone since it was made, in seconds.
struct RendererTimes {
  double building = 0;   ///< Baking, but for shapes that came baked.
  double uploading = 0;  ///< With allocating and `render_init`.
  double tracing = 0;
  double denoising = 0;  ///< With its guides.
  double developing = 0;
};

/// The forms in which pictures come from the device.
struct PictureForms {
  bool floats = true;
  bool codes =
      false;  ///< `Picture::display` and `coded_aovs`, which are all that PNG, JPEG and WebP need.
  PictureSeries series{};  ///< For those codes.
};

/// Those that `write_picture` needs for these files.
PictureForms forms_for(std::span<const std::filesystem::path> files,
                       const PictureSeries& series = {});

class Denoiser;

Goal goal_of(const Settings& settings);

class Renderer {
 public:
  /// Called after each batch with progress in [0, 1]; return false to stop.
  using Progress = std::function<bool(double)>;
  /// Gets a view's index in its list, and its picture.
  using PictureSink = std::function<void(size_t, Picture)>;

  /// The most pixels in a picture.
  static constexpr uint64_t pixel_limit = BakedScene::pixel_limit;

  /// Batches are sized to take about `batch_seconds`.
  explicit Renderer(std::unique_ptr<Device> device,
                    double batch_seconds = Schedule::usual_batch_seconds);

  /// From the next scene on, the device holds no more bytes than this. A frame that does not fit
  /// them, or the device, is rendered in parts, to the same bits.
  void set_memory_limit(std::optional<uint64_t> bytes) { memory_limit_ = bytes; }

  /// For baking shapes for it. Under a memory limit it has no GPU.
  bake::BuildContext build_context() const;

  /// Bakes and uploads what has changed, and starts an empty picture from the first camera. Its
  /// meshes are not kept, but its materials, lights and environment are, for comparing. Throws
  /// InputError if it is not valid, and then the next call bakes this one's changes too. Given
  /// `shapes`, it takes them as the scene's and does not bake its own.
  void set_scene(const Scene& scene, Changes changes = Changes::all(),
                 std::shared_ptr<bake::Geometry> shapes = nullptr);
  /// Like `set_scene`, but finds the changes itself. With null for `shapes`, they stay as they are.
  void update_scene(const Scene& scene, const std::shared_ptr<bake::Geometry>& shapes) {
    set_scene(scene, baked_.changes_in(scene, shapes.get()), shapes);
  }
  /// Starts empty pictures from these views, which each launch then works on together. A view has
  /// the same bits alone or among others, if they are those of one `first_launch_of`. Lighting
  /// of their own takes another variant of the kernel, which a GPU may round differently, and they
  /// are guided only if all would be. Throws InputError if a view is not valid.
  void set_views(std::span<const View> views);
  /// As many as keep the device busy. More only take memory.
  size_t views_per_launch() const;
  /// As many of the first views as belong in one call of `set_views`.
  std::span<const View> first_launch_of(std::span<const View> views) const;
  /// Takes from `settings` when to stop, whether to denoise and the display, and keeps the samples
  /// so far.
  void set_goal(const Settings& settings);

  /// Adds samples until the scene's settings are met, or `progress` says to stop. Returns whether
  /// they were met; if not, another call goes on to the same bits as an unbroken run.
  bool render(const Progress& progress = {});

  /// Whether `render` will first train the guiding field, with calls of `progress` but no samples.
  bool needs_training() const {
    return statistics_.photons > 0 && !training_.has_finished(training_plan());
  }
  bool is_between_passes() const { return schedule_.position().next_pixel == 0; }

  /// Renders any number of views, a launch at a time. `take` gets the pictures in order,
  /// one at a time but maybe on another thread. Returns false if `progress` said to stop.
  bool render_views(std::span<const View> views, const PictureSink& take,
                    const PictureForms& forms = {}, const Progress& progress = {});

  /// Room for `count` views, of the size and with the alpha and AOVs that the scene's settings
  /// give. Throws SystemError if it does not fit; the memory limit does not count it.
  ViewArrays make_arrays(size_t count, const ArrayForms& forms) const;
  /// Renders any number of views into `arrays`, from the place `first` on, and leaves the other
  /// places as they are. So several scenes may fill one array. Throws InputError if the views do
  /// not fit, or the settings are not those that it was made for. Returns false if `progress` said
  /// to stop.
  bool render_views(std::span<const View> views, ViewArrays& arrays, size_t first = 0,
                    const Progress& progress = {});
  /// The same for the present views, as they are so far. Denoising ends if `go_on` returns false.
  bool develop_views(ViewArrays& arrays, size_t first = 0,
                     const std::function<bool()>& go_on = {}) const;

  /// A view's picture so far, as the settings ask for it: with alpha and AOVs, and denoised.
  Picture picture(size_t view = 0) const;
  /// The two steps of `picture`. If `go_on` returns false, so does `denoise`, and the picture stays
  /// noisy.
  Picture noisy_picture(size_t view = 0, const PictureForms& forms = {}) const;
  bool denoise(Picture& picture, const std::function<bool()>& go_on = {}, size_t view = 0) const;
  /// The albedo and the normal that guide the denoiser.
  std::array<Image, 2> denoising_guides(size_t view = 0) const;

  /// The mean of each pixel's samples so far, in the first view.
  Image image() const;
  /// The share of each pixel's camera rays that met something. With the transparent setting, the
  /// image is premultiplied by it.
  Alpha alpha() const;

  /// The colour and alpha of all views as Vec4, one below another, without a copy to the host.
  std::unique_ptr<Snapshot> snapshot() const;

  /// What is seen at a point of the picture, from (0, 0) at its top left to (1, 1).
  std::optional<Pick> pick(Vec2 point) const;
  const Statistics& statistics() const { return statistics_; }
  const RendererTimes& times() const { return times_; }
  const BakedScene& baked_scene() const { return baked_; }

 private:
  friend class Checkpoint;

  /// Gets the index of the first of the present views, and a function that says whether to go on.
  using GroupSink = std::function<void(size_t, const std::function<bool()>&)>;

  /// Throws InputError if there is no scene.
  Film& film() const;
  Size frame_room() const;
  TrainingPlan training_plan() const { return TrainingPlan::for_picture(statistics_.size); }
  /// Returns false if `progress` said to stop before the field was finished.
  bool train(const Progress& progress = {});
  void plan_frames();
  void begin_frame();
  void set_display(Display display);
  void reserve_batches();
  void count(const kernel::Tally& tally, double seconds);
  double share_done() const;
  void skip_to_goal();
  void prepare_denoiser(const Settings& settings);
  PixelRun pixels_of(size_t view) const;
  Picture empty_picture(size_t view) const;
  Picture developed(size_t view, std::span<const kernel::Output> outputs) const;
  /// The view's `kernel::DenoiserPixel`s after denoising, or null if `go_on` said to stop.
  const Snapshot* denoised(size_t view, const std::function<bool()>& go_on) const;
  /// Renders the views a launch at a time, and calls `take` when each group is finished.
  bool render_in_groups(std::span<const View> views, const Progress& progress,
                        const GroupSink& take);
  std::future<void> hand_out_pictures(const PictureForms& forms, size_t first_index,
                                      const PictureSink& take);

  BakedScene baked_;
  Changes unbaked_;  ///< Of scenes that were refused.
  std::unique_ptr<Device> device_;
  double batch_seconds_;
  std::optional<uint64_t> memory_limit_;
  std::unique_ptr<Film> film_;  ///< Null while there is no scene.
  std::shared_ptr<Denoiser> denoiser_;
  std::vector<View> views_;
  size_t room_for_views_ = 1;  ///< The most that were set since the size changed.
  std::vector<std::vector<std::byte>> downloads_;  ///< Kept, because fresh pages are slow to fill.
  Settings settings_;                              ///< Its tone map is never automatic.
  ToneMap automatic_tone_map_ = ToneMap::agx;
  std::optional<WorldBounds> bounds_;  ///< Measured when an AOV of positions first needs them.
  GuidingChoice guiding_;
  TrainingSchedule training_;
  MemoryPlan plan_{};
  Goal goal_{};
  Schedule schedule_;
  uint64_t skipped_samples_ = 0;
  uint64_t samples_before_pass_ = UINT64_MAX;  ///< If known. A pass that adds none has converged.
  bool has_converged_ = false;
  Statistics statistics_;
  mutable RendererTimes times_;
};

}  // namespace lambent
