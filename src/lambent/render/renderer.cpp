#include "lambent/render/renderer.hpp"

#include <algorithm>

#include "lambent/base/stopwatch.hpp"
#include "lambent/device/gpu_builder.hpp"
#include "lambent/render/denoise/denoiser.hpp"
#include "lambent/scene/defaults.hpp"
#include "lambent/scene/extent.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent {

Goal goal_of(const Settings& settings) {
  const uint32_t otherwise = settings.time ? most_samples_per_pixel : default_samples_per_pixel;
  return {settings.spp.value_or(otherwise), settings.time, settings.noise_threshold > 0};
}

Renderer::Renderer(std::unique_ptr<Device> device, double batch_seconds)
    : device_(std::move(device)), batch_seconds_(batch_seconds) {}

Film& Renderer::film() const {
  if (!film_) throw InputError("the renderer has no scene");
  return *film_;
}

bake::BuildContext Renderer::build_context() const {
  return {make_gpu_builder(memory_limit_ ? std::nullopt : device_->gpu())};
}

void Renderer::set_scene(const Scene& scene, Changes changes,
                         std::shared_ptr<bake::Geometry> shapes) {
  if (!film_) room_for_views_ = 1;  // It may be what was refused.
  unbaked_ = film_ ? changes | unbaked_ : Changes::all();
  changes = baked_.check(scene, unbaked_, shapes != nullptr);
  prepare_denoiser(scene.settings);

  // If anything below throws, the parts no longer belong together.
  film_.reset();
  const double seconds_before = shapes && changes.shapes ? shapes->bake_seconds : 0;
  const Stopwatch baking;
  const bool has_new_settings = !baked_.was_baked_with(scene.settings);
  changes = baked_.update(scene, changes, std::move(shapes), build_context());
  guiding_.update(scene, changes);
  const bool is_guided = guiding_.guides(baked_, {scene.cameras[0]});
  times_.building += baking.seconds();
  if (statistics_.size != baked_.frame().size()) room_for_views_ = 1;
  statistics_ = {.device = device_->name(),
                 .size = baked_.frame().size(),
                 .build_seconds = seconds_before + baking.seconds(),
                 .bvh_seconds = changes.shapes ? baked_.geometry().bvh_seconds : 0,
                 .builder = bake::builder_names.at(static_cast<size_t>(baked_.geometry().builder)),
                 .denoiser = scene.settings.denoise ? denoiser_->device_name() : ""};
  if (is_guided) statistics_.photons = training_plan().photons;
  const Stopwatch uploading;
  baked_.for_each_part(changes, [&](const auto& part) { device_->upload(part); });
  views_ = {{scene.cameras[0], scene.settings.seed}};
  settings_ = scene.settings;
  if (changes.lights) training_ = {};
  const bool is_unlit = is_unlit_model(scene) && !settings_.clay;
  automatic_tone_map_ = resolve_tone_map(ToneMap::automatic, scene.is_model, is_unlit,
                                         scene.environment.value_or(Environment{}));
  set_display(settings_.display);
  if (changes.shapes) bounds_.reset();
  if (settings_.aov.has(Aov::position) && !bounds_) bounds_ = tight_bounds(scene);
  goal_ = goal_of(settings_);
  plan_frames();
  const Schedule earlier = schedule_;
  begin_frame();
  if (!changes.lights && !has_new_settings) schedule_.take_pace_of(earlier);
  statistics_.init_seconds = uploading.seconds();
  times_.uploading += statistics_.init_seconds;
  unbaked_ = {};
}

void Renderer::set_views(std::span<const View> views) {
  film();
  if (views.empty() || views.size() * statistics_.size.area() > pixel_limit) {
    throw InputError("the views must have from 1 to " + std::to_string(pixel_limit) + " pixels");
  }
  for (const View& view : views) validate_view(view);
  const Timing timing(times_.uploading);
  film_.reset();
  views_.assign(views.begin(), views.end());
  baked_.set_views(views);
  const bool are_guided =
      std::ranges::all_of(views, [&](const View& view) { return guiding_.guides(baked_, view); });
  statistics_.photons = are_guided ? training_plan().photons : 0;
  if (views.size() > room_for_views_ || needs_training()) {
    room_for_views_ = max(room_for_views_, views.size());
    plan_frames();
  }
  const Schedule earlier = schedule_;
  begin_frame();
  schedule_.take_pace_of(earlier);
}

size_t Renderer::views_per_launch() const {
  // A time limit is for one picture. Otherwise a full batch is to give each pixel about a warp's
  // worth of samples, whose camera rays are then nearly the same.
  if (goal_.seconds) return 1;
  uint64_t pixels = uint64_t{device_->batch_capacity()} * device_->device_count() /
                    clamp(goal_.samples_per_pixel, 16U, 32U);
  // Under a limit, views that each fit should not turn into bands. A pixel takes far less than
  // this.
  if (memory_limit_) pixels = min(pixels, *memory_limit_ / 2048);
  return clamp<size_t>(pixels / max<uint64_t>(statistics_.size.area(), 1), 1, 1024);
}

std::span<const View> Renderer::first_launch_of(std::span<const View> views) const {
  views = views.first(min(views.size(), views_per_launch()));
  const auto end = std::ranges::find_if(views, [&](const View& view) {
    return view.has_own_lighting() != views[0].has_own_lighting() ||
           view.is_blurred() != views[0].is_blurred() ||
           guiding_.guides(baked_, view) != guiding_.guides(baked_, views[0]);
  });
  return {views.begin(), end};
}

void Renderer::set_display(Display display) {
  if (display.tone_map == ToneMap::automatic) display.tone_map = automatic_tone_map_;
  settings_.display = display;
}

void Renderer::prepare_denoiser(const Settings& settings) {
  if (settings.denoise && !denoiser_) denoiser_ = std::make_shared<Denoiser>(device_->gpu());
}

// It is planned for the most views so far, so that fewer allocate nothing.
void Renderer::plan_frames() {
  DeviceMemory memory = with_planes(device_->memory(), baked_.frame().film);
  if (needs_training()) memory = with_guiding(memory, training_plan().bytes());
  const MemoryPlan plan =
      plan_memory(frame_room(), memory, device_->batch_capacity(), memory_limit_);
  check_host_memory(frame_room(), memory, plan, settings_);
  plan_ = plan;
}

Size Renderer::frame_room() const {
  return {statistics_.size.width, static_cast<uint32_t>(statistics_.size.height * room_for_views_)};
}

void Renderer::begin_frame() {
  FrameRequest frame = baked_.frame();
  if (statistics_.photons > 0) frame.variant = guided_variant(frame.variant);
  const Size room = frame_room();
  const auto schedule_for = [&](uint64_t pixels) {
    return Schedule(static_cast<uint32_t>(pixels), plan_.batch_capacity, batch_seconds_,
                    plan_.band_rows * room.width, device_->device_count());
  };
  schedule_ = schedule_for(frame.pixel_count);
  const uint32_t batch_items =
      max(schedule_.largest_batch(goal_), schedule_for(room.area()).largest_batch(goal_));
  film_ = std::make_unique<Film>(*device_, frame, plan_.band_rows, batch_items);

  skipped_samples_ = 0;
  samples_before_pass_ = UINT64_MAX;
  has_converged_ = false;
  statistics_.render_seconds = 0;
  statistics_.rays = statistics_.nonfinite_samples = 0;
  count({}, 0);
  statistics_.parts = (frame.size().height - 1) / plan_.band_rows + 1;
  statistics_.device_bytes = device_->bytes_in_use();
}

void Renderer::reserve_batches() {
  film().reserve(schedule_.largest_batch(goal_));
  statistics_.device_bytes = device_->bytes_in_use();
}

void Renderer::set_goal(const Settings& settings) {
  prepare_denoiser(settings);
  settings_.spp = settings.spp;
  settings_.time = settings.time;
  settings_.denoise = settings.denoise;
  set_display(settings.display);
  goal_ = goal_of(settings_);
  reserve_batches();
}

void Renderer::count(const kernel::Tally& tally, double seconds) {
  statistics_.render_seconds += seconds;
  times_.tracing += seconds;
  statistics_.rays += tally.rays;
  statistics_.nonfinite_samples += tally.nonfinite_samples;
  skipped_samples_ += tally.skipped_samples;
  statistics_.samples = schedule_.total_samples() - skipped_samples_;
  statistics_.samples_per_pixel = schedule_.samples_per_pixel();
}

// A converged picture reports the goal's samples per pixel, whichever pass it converged in.
void Renderer::skip_to_goal() {
  const uint32_t reached = schedule_.samples_per_pixel();
  if (goal_.seconds || reached >= goal_.samples_per_pixel) return;
  schedule_.go_to({goal_.samples_per_pixel});
  count(
      {.skipped_samples = uint64_t{goal_.samples_per_pixel - reached} * baked_.frame().pixel_count},
      0);
}

bool Renderer::train(const Progress& progress) {
  while (needs_training()) {
    const Stopwatch stopwatch;
    const TrainingStep step = training_.next(training_plan(), device_->batch_capacity());
    // A device that throws may be left with no field at all.
    const TrainingSchedule so_far = std::exchange(training_, {});
    const bool is_finished = device_->train(step);
    training_ = so_far;
    const double seconds = stopwatch.seconds();
    training_.finish(step, is_finished, seconds / batch_seconds_);
    statistics_.training_seconds += seconds;
    statistics_.build_seconds += seconds;
    times_.building += seconds;
    statistics_.device_bytes = device_->bytes_in_use();
    if (progress && !progress(share_done())) return false;
  }
  return true;
}

bool Renderer::render(const Progress& progress) {
  Film& target = film();
  bool go_on = true;
  while (const auto batch = schedule_.next(goal_, statistics_.render_seconds)) {
    if (has_converged_) break;
    if (!go_on || !train(progress)) return false;
    if (is_between_passes()) samples_before_pass_ = statistics_.samples;
    const Stopwatch stopwatch;
    const kernel::Tally tally = target.render(*batch);
    schedule_.finish(*batch, stopwatch.seconds());
    count(tally, stopwatch.seconds());
    has_converged_ = is_between_passes() && statistics_.samples == samples_before_pass_;
    go_on = !progress || progress(share_done());
  }
  if (has_converged_) skip_to_goal();
  return true;
}

double Renderer::share_done() const {
  const double wanted = static_cast<double>(baked_.frame().pixel_count) * goal_.samples_per_pixel;
  const double of_time = goal_.seconds ? statistics_.render_seconds / *goal_.seconds : 0;
  return min(max(static_cast<double>(schedule_.total_samples()) / wanted, of_time), 1.0);
}

std::optional<Pick> Renderer::pick(Vec2 point) const {
  if (!film_) return std::nullopt;
  // The ray of the first pixel, moved as if by the filter.
  const kernel::Camera pinhole = baked_.frame().views[0].camera.as_pinhole();
  const Vec2 pixel{point.x * static_cast<float>(statistics_.size.width),
                   point.y * static_cast<float>(statistics_.size.height)};
  return bake::pick(pinhole.ray(0, 0, pixel, {}), baked_.geometry());
}

}  // namespace lambent
