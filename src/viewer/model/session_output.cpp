// What a Session writes: scenes, pictures and commands.
#include <fmt/core.h>

#include <algorithm>

#include "lambent/dataset/text.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/output_file.hpp"
#include "lambent/io/picture_file.hpp"
#include "lambent/scene/validate.hpp"
#include "viewer/model/command_text.hpp"
#include "viewer/model/session.hpp"

namespace lambent::viewer {
namespace {

Picture picture_of(const LiveFrame& frame, const SceneOverrides& overrides) {
  if (frame.picture) return *frame.picture;
  const Size size = frame.pixels->size();
  std::vector<Vec4> pixels(size.area());
  frame.pixels->read(0, 1, pixels);
  Picture picture{.color = Image(size), .camera = overrides.camera, .settings = overrides.settings};
  picture.settings.spp = frame.statistics.samples_per_pixel;
  picture.settings.time.reset();
  std::ranges::transform(pixels, picture.color.pixels().begin(), &Vec4::xyz);
  if (overrides.settings.transparent) {
    picture.alpha = Alpha(size);
    std::ranges::transform(pixels, picture.alpha.pixels().begin(), &Vec4::w);
  }
  return picture;
}

/// Returns what to tell the user.
std::string write_frame(const PictureOrder& order, const LiveFrame& frame,
                        const SceneOverrides& overrides, double load_seconds) {
  Picture picture = picture_of(frame, overrides);
  picture.settings.display = overrides.settings.display;
  if (order.stats) write_file(*order.stats, dataset::stats_json(frame.statistics, load_seconds));
  for (const auto& file : order.files) write_picture(file, picture);
  const Size size = picture.color.size();
  return fmt::format("saved {}: {}x{} at {} spp", order.files[0].string(), size.width, size.height,
                     frame.statistics.samples_per_pixel);
}

/// Throws InputError for what panels can set and a file cannot hold.
void validate_overrides(const SceneOverrides& overrides, const Parts& parts) {
  Scene scene{.cameras = {overrides.camera}, .settings = overrides.settings};
  parts.apply(PartKind::light, overrides.edits, scene);
  validate_view(scene);
  validate_lights(scene);
}

void refuse_overwriting(const std::filesystem::path& path, const FileWatch& inputs) {
  if (inputs.contains(path)) {
    throw InputError(path.string() +
                     " is part of the scene, so it is not overwritten; choose another name");
  }
}

}  // namespace

void Session::save_scene(const std::filesystem::path& path) {
  if (extension_of(path) != ".json")
    throw InputError("the name of a saved scene must end in .json");
  if (file_->request.given)
    throw InputError("a scene that was given from Python has no file for a saved one to name");
  if (!is_built()) throw InputError("the last change is still being built; save in a moment");
  // Only a file that holds no more than edits may be replaced by its next version, and not while it
  // may have changes by hand that could not be read.
  FileWatch inputs = inputs_;
  if (file_->has_base() && !is_file_broken_) inputs.forget(file_->request.source.file);
  refuse_overwriting(path, inputs);
  validate_overrides(overrides(), parts());
  SceneSource base = file_->base;
  base.options.time = time_;
  save_edited_scene(path, base, overrides());

  // From now on it is the open file.
  inputs_ = std::move(inputs);
  inputs_.add(path);
  file_->request = {
      {path,
       {.allow_missing_textures = base.options.allow_missing_textures, .asset_root = asset_root_}}};
  // A JSON scene has other defaults than a model, so the document takes on what they gave.
  SceneOverrides saved = overrides();
  document_.commit();
  const SceneOverrides before = document_.overrides();
  SceneOverrides after = before;
  after.settings.display = saved.settings.display;
  document_.follow_file(before, after);
  if (file_->is_model) document_.navigate(saved.camera);
  // A reload will find the names of the added files as they now stand in this one.
  document_.for_each_state(
      [&](SceneOverrides& state) { state.additions = saved_additions(path, state.additions); });
  saved.additions = document_.overrides().additions;
  built_.additions = saved.additions.json;
  file_->plain = file_->overrides = saved;
  file_->is_model = false;
  file_->own_lights_suffice.reset();
  is_time_chosen_ = false;
  document_.mark_saved();
  // What was read before would seem to take the saved edits back.
  if (loader_.drop_reload()) reload();
  notices_.add(Notice::Kind::note, "saved " + path.string());
}

void Session::order_picture(PictureOrder order) {
  const Settings settings = overrides().settings;
  for (const std::filesystem::path& file : order.files) {
    for (const auto& each : files_of_picture(file, settings.aov)) refuse_overwriting(each, inputs_);
    check_picture_output(file, *settings.size, settings);
  }
  if (order.stats) refuse_overwriting(*order.stats, inputs_);
  order_ = std::move(order);
  is_hurried_ = false;
}

void Session::lend_picture(const std::string& extension,
                           const std::function<void(const std::filesystem::path&)>& take) {
  std::string pattern = std::filesystem::temp_directory_path() / "lambent-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw SystemError("cannot make a folder like " + pattern);
  const std::shared_ptr<std::filesystem::path> folder(new std::filesystem::path(pattern),
                                                      [](std::filesystem::path* made) {
                                                        std::error_code ignored;
                                                        std::filesystem::remove_all(*made, ignored);
                                                        delete made;
                                                      });
  const auto hand_over = [folder, take] {
    for (const auto& entry : std::filesystem::directory_iterator(*folder)) take(entry);
  };
  order_picture(
      {{*folder / (file_->request.source.file.stem().string() + extension)}, {}, hand_over});
}

void Session::fill_order() {
  if (!order_ || writing_.valid() || !is_current()) return;
  // A reload brings the time of the animation that was asked for.
  if (loader_.is_busy() && !loader_.is_opening()) return;
  if (!(is_hurried_ ? status_.frame->is_exact : status_.frame->is_finished)) return;
  after_writing_ = order_->then;
  writing_ = std::async(std::launch::async, write_frame, *std::exchange(order_, {}), *status_.frame,
                        shown_, file_->load_seconds);
}

std::optional<std::string> Session::render_command() const {
  if (file_->request.given) return std::nullopt;
  SceneSource source = file_->request.source;
  source.options.time = time_;
  return render_command_for(source, file_->plain, overrides());
}

}  // namespace lambent::viewer
