#include "lambent/render/live/refinement.hpp"

#include <thread>

#include "lambent/device/snapshot.hpp"

namespace lambent {
namespace {

/// How long a change waits for the work in hand.
constexpr double seconds_per_live_batch = 0.012;
constexpr double seconds_per_preview = 0.025;
/// Finer previews are shown on the way only if the first whole sample takes longer than this.
constexpr double seconds_worth_a_level = 0.2;
/// Training takes longer than a change may wait, so it starts only once the changes have paused.
constexpr double seconds_before_guiding = 0.25;
constexpr double seconds_between_frames = 0.04;
constexpr double seconds_between_denoised_frames = 0.25;

}  // namespace

Refinement::Refinement(std::unique_ptr<Device> device)
    : renderer_(std::move(device), seconds_per_live_batch) {}

double Refinement::seconds_for_a_sample() const {
  return static_cast<double>(settings_.size.value().area()) / samples_per_second_;
}

void Refinement::restart(LiveScene& scene, const Settings& settings, bool preview) {
  settings_ = settings;
  const double coarseness = std::ceil(std::sqrt(seconds_for_a_sample() / seconds_per_preview));
  owes_preview_ = preview;
  since_change_ = {};
  begin_level(scene, preview ? static_cast<uint32_t>(clamp(coarseness, 1.0, 256.0)) : 1);
}

bool Refinement::puts_off_guiding() const {
  return was_guided_ && (owes_preview_ || since_change_.seconds() < seconds_before_guiding);
}

void Refinement::begin_level(LiveScene& scene, uint32_t coarseness) {
  is_draft_ = coarseness > 1 || puts_off_guiding();
  Settings settings = settings_;
  if (is_draft_) settings.guiding = Guiding::off;
  if (coarseness > 1) {
    const Size full = settings.size.value();
    settings.size = {max(full.width / coarseness, 1U), max(full.height / coarseness, 1U)};
    settings.spp = 1;
  }
  coarseness_ = coarseness;
  shown_samples_ = 0;
  convergence_ = {};
  is_done_ = true;
  scene.load_into(renderer_, settings);
  if (!is_draft_) was_guided_ = renderer_.statistics().photons > 0;
  is_done_ = false;
}

bool Refinement::extend(const Settings& settings) {
  // A pass may be under way.
  const uint32_t begun = renderer_.statistics().samples_per_pixel + (is_done_ ? 0 : 1);
  if (is_draft_ || settings.time || settings.spp.value_or(0) < begun) return false;
  settings_ = settings;
  renderer_.set_goal(settings);
  is_done_ = false;
  return true;
}

// AOVs and denoising get at most a fifth of the time.
bool Refinement::is_frame_due() const {
  const double pause =
      max(settings_.denoise ? seconds_between_denoised_frames : seconds_between_frames,
          4 * seconds_to_make_frame_);
  return renderer_.is_between_passes() && (shown_samples_ == 0 || since_shown_.seconds() > pause);
}

std::optional<LiveFrame> Refinement::make_frame(bool is_met,
                                                const std::function<bool()>& is_wanted) {
  const Stopwatch stopwatch;
  LiveFrame frame{renderer_.snapshot(), renderer_.statistics()};
  if (!is_draft_) convergence_.observe(*frame.pixels, frame.statistics.samples_per_pixel);
  // A change is shown at once, with its noise.
  const bool denoises = settings_.denoise && !is_draft_ && (is_met || shown_samples_ > 0);
  seconds_to_make_frame_ = 0;
  if (!denoises && settings_.aov.empty()) return frame;

  Picture picture = renderer_.noisy_picture();
  if (denoises) {
    if (!renderer_.denoise(picture, is_wanted)) return std::nullopt;
    frame.pixels = std::make_shared<HostSnapshot>(picture.color, picture.alpha);
  }
  frame.picture = std::make_shared<Picture>(std::move(picture));
  seconds_to_make_frame_ = stopwatch.seconds();
  return frame;
}

std::optional<LiveFrame> Refinement::step(LiveScene& scene,
                                          const std::function<bool()>& is_wanted) {
  const bool shows_full_draft = is_draft_ && coarseness_ == 1 && shown_samples_ > 0;
  if (shows_full_draft && !puts_off_guiding()) {
    begin_level(scene, 1);
    return std::nullopt;
  }
  const uint64_t samples_before = renderer_.statistics().samples;
  const bool is_met = renderer_.render([](double /*share_done*/) { return false; });
  const Statistics& statistics = renderer_.statistics();
  if (statistics.samples == 0) return std::nullopt;  // It was a step of training.
  if (shows_full_draft && statistics.samples == samples_before) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));  // The draft has all its samples.
    return std::nullopt;
  }
  samples_per_second_ = static_cast<double>(statistics.samples) / statistics.render_seconds;
  std::optional<LiveFrame> frame =
      is_met || is_frame_due() ? make_frame(is_met, is_wanted) : std::nullopt;
  if (!frame) return std::nullopt;

  shown_samples_ = statistics.samples_per_pixel;
  since_shown_ = {};
  owes_preview_ = false;
  if (coarseness_ > 1) {
    begin_level(scene,
                seconds_for_a_sample() > seconds_worth_a_level ? max(coarseness_ / 2, 1U) : 1);
    return frame;
  }
  if (is_draft_) return frame;
  frame->noise = convergence_.levels();
  const bool is_denoised = frame->picture && frame->picture->settings.denoise;
  frame->is_exact = scene.is_final() && is_denoised == settings_.denoise;
  frame->is_finished = is_met && frame->is_exact;
  is_done_ = is_met;
  return frame;
}

}  // namespace lambent
