#include "lambent/render/renderer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/bake/camera.hpp"
#include "lambent/bake/enclosure.hpp"
#include "lambent/base/stopwatch.hpp"
#include "lambent/scene/defaults.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent {
namespace {

Goal goal_of(const Settings& settings) {
  const uint32_t otherwise = settings.time ? most_samples_per_pixel : default_samples_per_pixel;
  return {settings.spp.value_or(otherwise), settings.time};
}

}  // namespace

Renderer::Renderer(std::unique_ptr<Device> device, double batch_seconds)
    : device_(std::move(device)), batch_seconds_(batch_seconds) {}

void Renderer::require_scene() const {
  if (!has_scene_) throw InputError("the renderer has no scene");
}

void Renderer::set_scene(const Scene& scene, Changes changes,
                         std::shared_ptr<bake::Geometry> shapes) {
  changes = has_scene_ ? changes | unbaked_ : Changes::all();
  unbaked_ = changes;
  validate_view(scene);
  const Size size = frame_size(scene);
  if (size.area() > pixel_limit) {
    throw InputError(fmt::format("{}x{} is more than the limit of {} pixels", size.width,
                                 size.height, pixel_limit));
  }
  changes.materials |= changes.shapes || scene.settings.clay != baked_settings_.clay;
  changes.lights |= changes.materials || changes.environment ||
                    scene.settings.light_picking != baked_settings_.light_picking;
  if (changes.shapes && !shapes) validate_shapes(scene);
  if (changes.lights) validate_lights(scene);

  // If anything below throws, the parts no longer belong together.
  has_scene_ = false;
  statistics_ = {.device = device_->name(), .size = size};
  const Stopwatch stopwatch;
  bake_and_upload(scene, changes, std::move(shapes));
  begin_frame(scene);
  statistics_.init_seconds = stopwatch.seconds() - statistics_.build_seconds;
  statistics_.device_bytes = device_->bytes_in_use();
  baked_settings_ = scene.settings;
  unbaked_ = {};
  has_scene_ = true;
}

void Renderer::bake_and_upload(const Scene& scene, Changes changes,
                               std::shared_ptr<bake::Geometry> shapes) {
  // Every other part bears on the lights.
  if (!changes.lights) return;

  const Stopwatch stopwatch;
  const std::vector<Material> materials = bake::materials_in_effect(scene);
  if (changes.shapes) {
    geometry_ =
        shapes ? std::move(shapes) : std::make_shared<bake::Geometry>(bake::bake_geometry(scene));
  }
  if (changes.materials) {
    materials_ = bake::bake_materials(materials);
    changes.shapes |= bake::tag_primitives(*geometry_, materials);
  }
  if (changes.environment) {
    environment_ = bake::bake_environment(scene.environment.value_or(Environment{}));
  }
  lights_ = bake::bake_lights(scene, materials, *geometry_, environment_);
  statistics_.build_seconds = stopwatch.seconds();

  if (changes.shapes) device_->upload(*geometry_);
  if (changes.materials) device_->upload(materials_);
  if (changes.environment) device_->upload(environment_);
  device_->upload(lights_);
}

void Renderer::begin_frame(const Scene& scene) {
  const Settings& settings = scene.settings;
  const Size size = statistics_.size;
  camera_ = bake::bake_camera(scene.cameras[0], size, settings.filter, geometry_->origin);
  const FrameRequest frame{
      .setup = {camera_, size.width, 0, settings.max_depth,
                bake::media_around(camera_.position, *geometry_, materials_), settings.transparent},
      .pixel_count = static_cast<uint32_t>(size.area()),
      .seed = settings.seed,
      .sampler = settings.sampler,
      .variant = kernel::choose_variant(geometry_->features | materials_.features |
                                        environment_.features | lights_.features),
  };
  goal_ = goal_of(settings);
  schedule_ = {frame.pixel_count, device_->batch_capacity(), batch_seconds_};
  device_->begin_frame(frame, schedule_.largest_batch(goal_));
}

void Renderer::set_goal(const Settings& settings) {
  require_scene();
  goal_ = goal_of(settings);
  device_->reserve(schedule_.largest_batch(goal_));
  statistics_.device_bytes = device_->bytes_in_use();
}

bool Renderer::render(const Progress& progress) {
  require_scene();
  bool go_on = true;
  while (const auto batch = schedule_.next(goal_, statistics_.render_seconds)) {
    if (!go_on) return false;
    const Stopwatch stopwatch;
    const kernel::Tally tally = device_->render(*batch);
    schedule_.finish(*batch, stopwatch.seconds());
    statistics_.render_seconds += stopwatch.seconds();
    statistics_.rays += tally.rays;
    statistics_.nonfinite_samples += tally.nonfinite_samples;
    statistics_.samples = schedule_.total_samples();
    statistics_.samples_per_pixel = schedule_.samples_per_pixel();
    go_on = !progress || progress(share_done());
  }
  return true;
}

double Renderer::share_done() const {
  const double wanted = static_cast<double>(statistics_.size.area()) * goal_.samples_per_pixel;
  const double of_time = goal_.seconds ? statistics_.render_seconds / *goal_.seconds : 0;
  return min(max(static_cast<double>(statistics_.samples) / wanted, of_time), 1.0);
}

template <class Pixel>
Raster<Pixel> Renderer::develop(Pixel (kernel::FilmPixel::*read)() const) const {
  require_scene();
  std::vector<kernel::FilmPixel> film(statistics_.size.area());
  device_->read_film(film);
  Raster<Pixel> raster(statistics_.size);
  std::ranges::transform(film, raster.pixels().begin(), read);
  return raster;
}

Image Renderer::image() const { return develop(&kernel::FilmPixel::mean); }

Alpha Renderer::alpha() const { return develop(&kernel::FilmPixel::coverage); }

std::unique_ptr<Snapshot> Renderer::snapshot() const {
  require_scene();
  return device_->snapshot();
}

std::optional<Pick> Renderer::pick(Vec2 point) const {
  if (!has_scene_) return std::nullopt;
  // The ray of the first pixel, moved as if by the filter.
  kernel::Camera pinhole = camera_;
  pinhole.filter = PixelFilter::box;
  pinhole.lens_radius = 0;
  const Vec2 size = camera_.half_size * 2;
  return bake::pick(pinhole.ray(0, 0, {point.x * size.x, point.y * size.y}, {}), *geometry_);
}

}  // namespace lambent
