#include "lambent/render/live/refinement.hpp"

namespace lambent {
namespace {

/// How long a change waits for the work in hand.
constexpr double seconds_per_live_batch = 0.012;
constexpr double seconds_per_preview = 0.025;
/// Finer previews are shown on the way only if the first whole sample takes longer than this.
constexpr double seconds_worth_a_level = 0.2;
constexpr double seconds_between_frames = 0.04;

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
  begin_level(scene, preview ? static_cast<uint32_t>(clamp(coarseness, 1.0, 256.0)) : 1);
}

void Refinement::begin_level(LiveScene& scene, uint32_t coarseness) {
  Settings settings = settings_;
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
  is_done_ = false;
}

bool Refinement::extend(const Settings& settings) {
  // A pass may be under way.
  const uint32_t begun = renderer_.statistics().samples_per_pixel + (is_done_ ? 0 : 1);
  if (coarseness_ > 1 || settings.time || settings.spp.value_or(0) < begun) return false;
  settings_ = settings;
  renderer_.set_goal(settings);
  is_done_ = false;
  return true;
}

std::optional<LiveFrame> Refinement::step(LiveScene& scene) {
  const bool is_met = renderer_.render([](double /*share_done*/) { return false; });
  const Statistics statistics = renderer_.statistics();
  samples_per_second_ = static_cast<double>(statistics.samples) / statistics.render_seconds;

  const bool is_between_passes = statistics.samples % statistics.size.area() == 0;
  const bool is_due = shown_samples_ == 0 || since_shown_.seconds() > seconds_between_frames;
  if (!is_met && !(is_between_passes && is_due)) return std::nullopt;

  LiveFrame frame{renderer_.snapshot(), statistics};
  shown_samples_ = statistics.samples_per_pixel;
  since_shown_ = {};
  owes_preview_ = false;
  if (coarseness_ > 1) {
    begin_level(scene,
                seconds_for_a_sample() > seconds_worth_a_level ? max(coarseness_ / 2, 1U) : 1);
    return frame;
  }
  convergence_.observe(*frame.pixels, shown_samples_);
  frame.noise = convergence_.levels();
  frame.is_exact = scene.is_final();
  frame.is_finished = is_met && frame.is_exact;
  is_done_ = is_met;
  return frame;
}

}  // namespace lambent
