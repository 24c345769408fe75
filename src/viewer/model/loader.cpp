#include "viewer/model/loader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/render/denoise/oidn.hpp"
#include "viewer/model/merge.hpp"
#include "viewer/model/navigation.hpp"

namespace lambent::viewer {
namespace {

namespace fs = std::filesystem;

/// Higher than `render`'s default, since the viewer shows the picture while it converges.
constexpr uint32_t viewing_samples_per_pixel = 1024;

struct Resolved {
  SceneOverrides overrides;
  bool needs_studio_note;
};

/// Applies the options and defaults, and returns the result while leaving `scene` unchanged. A
/// model with no camera and no size is framed for a picture of size `room`.
Resolved resolve_options(Scene& scene, const EditedScene& edited,
                         const options::SceneOptions& options, Decisions& decisions,
                         std::optional<Size> room) {
  const auto original = std::tuple(scene.cameras, scene.environment, scene.settings);
  const std::optional<Size> size = options.settings_for(scene.settings).size;
  if (scene.is_model && scene.cameras.empty()) scene.settings.size = room;
  const bool needs_note = options.apply(scene, decisions);
  scene.settings.size = size;
  Resolved resolved{{scene.cameras[0], scene.environment.value(), scene.settings, edited.edits,
                     edited.additions, edited.base.options.variant, edited.named_cameras},
                    needs_note};
  std::tie(scene.cameras, scene.environment, scene.settings) = original;
  return resolved;
}

void rebuild(LoadResult& result, SceneSource base, const SceneOverrides& overrides) {
  base.options.variant = overrides.variant;
  base.options.tracks_flow = overrides.settings.aov.has_flow();
  EditedScene edited =
      load_construction(base, overrides.additions, overrides.edits, result.request.given.get());
  result.prepared.emplace(
      std::make_shared<const BaseScene>(std::move(edited.scene), edited.own_parts), overrides,
      base.options.warn);
  result.prepared_with = overrides;
}

}  // namespace

Structure::Structure(const SceneOverrides& overrides)
    : additions(overrides.additions.json),
      variant(overrides.variant),
      tracks_flow(overrides.settings.aov.has_flow()) {
  for (const PartEdit& edit : overrides.edits[PartKind::object]) {
    if (edit.presence || edit.material)
      edits[PartKind::object].push_back({.index = edit.index,
                                         .name = edit.name,
                                         .presence = edit.presence,
                                         .material = edit.material});
  }
  for (const PartEdit& edit : overrides.edits[PartKind::material]) {
    if (edit.textures.contains("normal"))
      edits[PartKind::material].push_back({edit.index, edit.name});
  }
}

void require_denoiser() { oidn::functions(); }

void Loader::set_progress(std::string doing, float share) {
  {
    const std::lock_guard lock(mutex_);
    progress_.doing = std::move(doing);
    progress_.share = share;
  }
  notify_();
}

Loader::Progress Loader::progress() const {
  const std::lock_guard lock(mutex_);
  return progress_;
}

void Loader::load(LoadResult& result) {
  const LoadRequest& request = result.request;
  // The number of files is unknown, so each advances the bar by a fraction of what remains.
  float unread = 0.5f;
  const auto begin_file = [&](const fs::path& file) {
    result.inputs.add(file);
    set_progress("Reading " + file.filename().string(), 0.5f - (unread *= 0.85f));
  };
  LoadOptions options = request.source.options;
  options.warn = [&](const std::string& warning) { result.warnings.push_back(warning); };
  options.on_asset = begin_file;
  begin_file(request.source.file);
  request.overrides ? rebuild(result, {request.source.file, options}, *request.overrides)
                    : open(result, options);
}

void Loader::open(LoadResult& result, const LoadOptions& options) {
  const LoadRequest& request = result.request;
  const Stopwatch reading;
  EditedScene edited =
      request.given ? load_construction({request.source.file, options}, {}, {}, request.given.get())
                    : load_edited_scene(request.source.file, options);
  // As in `render`, the camera and the light that a scene lacks suit it as it is with its edits.
  std::optional<Scene> with_edits;
  if (edited.edits != Edits{} && (edited.scene.cameras.empty() || !edited.scene.environment)) {
    with_edits = BaseScene(edited.scene, edited.own_parts).with(edited.edits);
  }
  Scene& seen = with_edits ? *with_edits : edited.scene;
  const options::SceneOptions no_options;
  Decisions decisions{.light = {request.own_lights_suffice}};
  const options::SceneOptions& given = request.options != nullptr ? *request.options : no_options;
  const Resolved opened = resolve_options(seen, edited, given, decisions, request.room);
  if (opened.needs_studio_note && !request.is_reload) result.notes.emplace_back(studio_note);
  const std::shared_ptr<bake::Geometry> shapes = decisions.light.shapes;
  OpenFile file{
      .request = request,
      .base = edited.base,
      .overrides = opened.overrides,
      .cameras = {seen.cameras.begin(), seen.cameras.end() - std::ssize(edited.named_cameras)},
      .load_seconds = reading.seconds() - (shapes ? shapes->bake_seconds : 0),
      .own_lights_suffice = decisions.light.own_lights_suffice,
      .is_model = seen.is_model,
      .is_unlit = is_unlit_model(seen)};
  if (!seen.is_model)
    file.plain = resolve_options(seen, edited, no_options, decisions, {}).overrides;
  file.base.options.warn = LoadOptions{}.warn;
  file.base.options.on_asset = LoadOptions{}.on_asset;
  SceneOverrides& overrides = file.overrides;
  overrides.camera = upright(overrides.camera);
  if (!overrides.settings.spp && !overrides.settings.time)
    overrides.settings.spp = viewing_samples_per_pixel;

  try {
    if (overrides.settings.denoise) require_denoiser();
  } catch (const SystemError& error) {
    overrides.settings.denoise = false;
    options.warn(fmt::format("denoising is turned off: {}", error.what()));
  }

  SceneOverrides wanted = overrides;
  if (request.unsaved) {
    wanted = request.unsaved->edited;
    merge_reloaded(request.unsaved->opened, overrides, wanted);
    result.images = ChosenImages(wanted, overrides, options);
    result.images.renew(wanted);
  }
  set_progress("Building the BVH", 0.6f);
  if (Structure(wanted) == Structure(overrides)) {
    result.prepared.emplace(
        std::make_shared<const BaseScene>(std::move(edited.scene), edited.own_parts), overrides,
        options.warn, overrides.edits == Edits{} ? shapes : nullptr);
    result.prepared_with = overrides;
  } else {
    rebuild(result, edited.base, wanted);
  }
  file.scene = result.prepared->base;
  result.file = std::move(file);
}

bool Loader::drop_reload() {
  const bool waits = waiting_ && waiting_->is_reload;
  if (waits) waiting_.reset();
  is_dropped_ = running_.valid() && runs_reload_;
  return waits || is_dropped_;
}

std::optional<LoadResult> Loader::collect(std::optional<Size> room) {
  std::optional<LoadResult> result;
  if (has_arrived(running_)) {
    result = running_.get();
    if (std::exchange(is_dropped_, false)) result.reset();
  }
  if (waiting_ && !running_.valid()) {
    progress_ = {};
    waiting_->room = room;
    runs_reload_ = waiting_->is_reload;
    running_ = std::async(std::launch::async, [this, request = *std::exchange(waiting_, {})] {
      LoadResult made{request};
      try {
        load(made);
      } catch (const std::exception& error) {
        made.error = message_of(error);
      }
      return made;
    });
  }
  return result;
}

}  // namespace lambent::viewer
