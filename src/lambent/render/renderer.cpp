#include "lambent/render/renderer.hpp"

#include <algorithm>

#include "lambent/base/stopwatch.hpp"
#include "lambent/render/memory_plan.hpp"

namespace lambent {

Goal goal_of(const Settings& settings) {
  const uint32_t otherwise = settings.time ? most_samples_per_pixel : default_samples_per_pixel;
  return {settings.spp.value_or(otherwise), settings.time};
}

Renderer::Renderer(std::unique_ptr<Device> device, double batch_seconds)
    : device_(std::move(device)), batch_seconds_(batch_seconds) {}

Film& Renderer::film() const {
  if (!film_) throw InputError("the renderer has no scene");
  return *film_;
}

void Renderer::set_scene(const Scene& scene, Changes changes,
                         std::shared_ptr<bake::Geometry> shapes) {
  unbaked_ = film_ ? changes | unbaked_ : Changes::all();
  changes = baked_.check(scene, unbaked_, shapes != nullptr);

  // If anything below throws, the parts no longer belong together.
  film_.reset();
  const Stopwatch stopwatch;
  changes = baked_.update(scene, changes, std::move(shapes));
  statistics_ = {.device = device_->name(),
                 .size = baked_.frame().size(),
                 .build_seconds = stopwatch.seconds()};
  baked_.for_each_part(changes, [&](const auto& part) { device_->upload(part); });
  goal_ = goal_of(scene.settings);
  begin_frame();
  statistics_.init_seconds = stopwatch.seconds() - statistics_.build_seconds;
  unbaked_ = {};
}

void Renderer::begin_frame() {
  const Size size = statistics_.size;
  const DeviceMemory memory = device_->memory();
  const MemoryPlan plan = plan_memory(size, memory, device_->batch_capacity(), memory_limit_);
  check_host_memory(size, memory, plan);
  schedule_ = {baked_.frame().pixel_count, plan.batch_capacity, batch_seconds_,
               plan.band_rows * size.width};
  film_ = std::make_unique<Film>(*device_, baked_.frame(), plan.band_rows,
                                 schedule_.largest_batch(goal_));
  statistics_.parts = (size.height - 1) / plan.band_rows + 1;
  statistics_.device_bytes = device_->bytes_in_use();
}

void Renderer::reserve_batches() {
  film().reserve(schedule_.largest_batch(goal_));
  statistics_.device_bytes = device_->bytes_in_use();
}

void Renderer::set_goal(const Settings& settings) {
  goal_ = goal_of(settings);
  reserve_batches();
}

void Renderer::count(const kernel::Tally& tally, double seconds) {
  statistics_.render_seconds += seconds;
  statistics_.rays += tally.rays;
  statistics_.nonfinite_samples += tally.nonfinite_samples;
  statistics_.samples = schedule_.total_samples();
  statistics_.samples_per_pixel = schedule_.samples_per_pixel();
}

bool Renderer::render(const Progress& progress) {
  Film& target = film();
  bool go_on = true;
  while (const auto batch = schedule_.next(goal_, statistics_.render_seconds)) {
    if (!go_on) return false;
    const Stopwatch stopwatch;
    const kernel::Tally tally = target.render(*batch);
    schedule_.finish(*batch, stopwatch.seconds());
    count(tally, stopwatch.seconds());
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
  Film& source = film();
  Raster<Pixel> raster(statistics_.size);
  const size_t count = raster.pixels().size();
  std::vector<kernel::FilmPixel> piece(min<size_t>(count, 1 << 18));
  for (uint32_t first = 0; first < count; first += piece.size()) {
    piece.resize(min(piece.size(), count - first));
    source.read(first, piece);
    std::ranges::transform(piece, raster.pixels().begin() + first, read);
  }
  return raster;
}

Image Renderer::image() const { return develop(&kernel::FilmPixel::mean); }

Alpha Renderer::alpha() const { return develop(&kernel::FilmPixel::coverage); }

std::unique_ptr<Snapshot> Renderer::snapshot() const { return film().snapshot(); }

std::optional<Pick> Renderer::pick(Vec2 point) const {
  if (!film_) return std::nullopt;
  // The ray of the first pixel, moved as if by the filter.
  kernel::Camera pinhole = baked_.frame().setup.camera;
  pinhole.filter = PixelFilter::box;
  pinhole.lens_radius = 0;
  const Vec2 size = pinhole.half_size * 2;
  return bake::pick(pinhole.ray(0, 0, {point.x * size.x, point.y * size.y}, {}), baked_.geometry());
}

}  // namespace lambent
