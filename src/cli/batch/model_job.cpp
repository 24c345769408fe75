#include "cli/batch/model_job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "lambent/base/digest.hpp"
#include "lambent/io/load_scene.hpp"
#include "lambent/io/output_file.hpp"
#include "lambent/scene/fingerprint.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* ids_name = "ids.json";
constexpr size_t most_warnings_of_a_model = 100;

/// What tells a model from others wherever it lies: its name, and what it holds.
std::string identity_of(const fs::path& file, const Scene& scene) {
  return file.filename().string() + '/' + digest_of_contents(scene);
}

uint64_t seed_of_view(uint64_t seed, const std::string& model, uint64_t view) {
  const std::array numbers{seed, view};
  Digest digest;
  digest.add(std::as_bytes(std::span(numbers)));
  digest.add(std::as_bytes(std::span(model)));
  return digest.value() >> 11;  // Many readers of JSON hold no more than 53 bits.
}

void simplify_model(Scene& model, const BatchOptions& options) {
  if (options.drops_lights) {
    model.point_lights.clear();
    model.distant_lights.clear();
  }
  for (Material& material : model.materials) material.double_sided |= options.shows_back_faces;
}

}  // namespace

ModelJob::ModelJob(const BatchOptions& options, BatchModel model)
    : options_(&options), report_{std::move(model)}, folder_(options.out / report_.model.folder) {
  // A file that does not exist has the earliest time there is.
  std::error_code is_missing;
  const fs::file_time_type changed = fs::last_write_time(report_.model.file, is_missing);
  const bool is_from_the_future = changed > fs::file_time_type::clock::now();
  const auto is_fresh = [&](const fs::path& file) {
    const fs::file_time_type written = fs::last_write_time(file, is_missing);
    return !is_missing && (written >= changed || is_from_the_future);
  };
  for (uint32_t view = 0; view < options.views.count; ++view) {
    if (!std::ranges::all_of(files_of(view), is_fresh)) missing_views_.push_back(view);
  }
  has_records_ = is_fresh(folder_ / transforms_name) &&
                 (!options.layers.has_ids() || is_fresh(folder_ / ids_name));
}

fs::path ModelJob::picture_name(uint32_t view, const std::string& extension) const {
  const auto digits = max<size_t>(std::to_string(options_->views.count - 1).size(), 3);
  return fmt::format("{:0{}}{}", view, digits, extension);
}

std::vector<fs::path> ModelJob::files_of(uint32_t view) const {
  std::vector<fs::path> files;
  for (const std::string& extension : options_->extensions) {
    const std::vector<fs::path> more = files_of_picture(folder_ / picture_name(view, extension),
                                                        options_->layers, {.shares_names = true});
    files.insert(files.end(), more.begin(), more.end());
  }
  return files;
}

void ModelJob::read() {
  inputs_ = {report_.model.file};
  // A misspelt folder would otherwise be blamed for its extension.
  if (std::error_code error;
      fs::status(report_.model.file, error).type() == fs::file_type::not_found) {
    throw InputError(report_.model.file.string() + ": there is no such file or folder");
  }
  LoadOptions load = options_->render.scene.load_options();
  load.warn = [&](const std::string& warning) {
    if (report_.warnings.size() < most_warnings_of_a_model) report_.warnings.push_back(warning);
  };
  load.on_asset = load.on_missing = [&](const fs::path& file) { inputs_.insert(file); };
  scene_ = load_scene(report_.model.file, load);
  validate_shapes(scene_);
}

// Corrected readers may give a model other bounds, as when it has hidden nodes. Its cameras then
// differ from those of the pictures that 0.2 has left.
bool ModelJob::has_moved_since_0_2() const {
  LoadOptions load = options_->render.scene.load_options();
  load.revision = ReaderRevision::release_0_2;
  const WorldBounds then = vertex_bounds(load_scene(report_.model.file, load));
  const WorldBounds now = vertex_bounds(scene_);
  return then.low != now.low || then.high != now.high;
}

void ModelJob::plan_views() {
  const auto measure = options_->counts_degenerate ? vertex_bounds : tight_bounds;
  if (options_->normalizes) views_.normalization = fit_to_unit_cube(scene_, measure(scene_));
  options_->render.scene.apply_settings(scene_);
  views_.size = scene_.settings.size.emplace(options_->size);
  views_.layers = scene_.settings.aov = options_->layers;
  views_.bounds = measure(scene_);

  // Normalized models all have the same cameras.
  const WorldBounds unit_cube{Vec3d::all(-0.5), Vec3d::all(0.5)};
  const WorldBounds& framed = options_->normalizes ? unit_cube : views_.bounds;
  views_.cameras = options_->given_cameras;
  if (views_.cameras.empty()) {
    views_.cameras = place_cameras(options_->views, scene_, framed, views_.size);
  }
  views_.deepest = farthest_distance(views_.cameras, framed);
  for (uint32_t view = 0; view < views_.cameras.size(); ++view) {
    // Here a bad camera costs only this model.
    validate_view({.cameras = {views_.cameras[view]}, .settings = scene_.settings});
    views_.pictures.push_back(picture_name(view, options_->extensions[0]));
  }
}

void ModelJob::load() {
  read();
  const uint32_t count = options_->views.count;
  if (options_->is_begun_by_0_2 && missing_views_.size() < count && has_moved_since_0_2()) {
    missing_views_.resize(count);
    std::iota(missing_views_.begin(), missing_views_.end(), 0);
  }
  if (options_->separates_noise) {
    const uint64_t seed = options_->render.scene.settings_for(scene_.settings).seed;
    const std::string identity = identity_of(report_.model.file, scene_);
    for (uint32_t view = 0; view < count; ++view) {
      views_.seeds.push_back(seed_of_view(seed, identity, view));
    }
  }
  if (scene_.is_model) simplify_model(scene_, *options_);
  plan_views();

  shapes_ = std::make_shared<bake::Geometry>(bake::bake_geometry(scene_));
  LightChoice light{.shapes = shapes_};
  if (options_->trusts_lights) light.own_lights_suffice = is_finished(scene_);
  if (options_->render.scene.apply_light(scene_, views_.cameras, light)) {
    report_.notes.emplace_back(studio_note);
  }
}

void ModelJob::prepare() {
  try {
    load();
  } catch (const std::exception& error) {
    report_.error = message_of(error);
    scene_ = {};
  }
}

const Scene& ModelJob::scene_from(uint32_t view) {
  scene_.cameras = {views_.cameras.at(view)};
  if (!views_.seeds.empty()) scene_.settings.seed = views_.seeds[view];
  return scene_;
}

void ModelJob::begin_writing() const {
  std::error_code error;
  if (fs::create_directory(folder_, error)) return;
  if (error)
    throw SystemError(fmt::format("cannot make {}: {}", folder_.string(), error.message()));
  fs::remove(folder_ / transforms_name, error);
  remove_abandoned_writes_in(folder_);
}

std::function<void()> ModelJob::writing_of(uint32_t view, Picture picture) const {
  std::vector<fs::path> paths;
  for (const std::string& extension : options_->extensions) {
    paths.push_back(folder_ / picture_name(view, extension));
  }
  return [paths, picture = std::move(picture), series = PictureSeries{views_.deepest, true}] {
    for (const fs::path& path : paths) write_picture(path, picture, series);
  };
}

std::function<void()> ModelJob::writing_of_records(const IdNames* names) const {
  return [folder = folder_, ids = names != nullptr ? names_text(*names) + "\n" : "",
          transforms = transforms_text(views_)] {
    if (!ids.empty()) write_file(folder / ids_name, ids);
    write_file(folder / transforms_name, transforms);
  };
}

}  // namespace lambent::cli
