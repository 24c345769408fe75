#include "lambent/render/live/live_renderer.hpp"

namespace lambent {
namespace {

constexpr std::chrono::milliseconds between_looks_at_bakes{20};

/// Whether they give the same samples, though perhaps not as many.
bool have_same_samples(SceneOverrides a, const SceneOverrides& b) {
  a.settings.spp = b.settings.spp;
  a.settings.time = b.settings.time;
  a.settings.display = b.settings.display;
  a.settings.denoise = b.settings.denoise;
  a.named_cameras = b.named_cameras;
  return a == b;
}

}  // namespace

LiveRenderer::LiveRenderer(std::unique_ptr<Device> device, std::function<void()> notify)
    : notify_(std::move(notify)), refinement_(std::move(device)), thread_([this] { run(); }) {}

LiveRenderer::~LiveRenderer() {
  request([&] { stopping_ = true; });
  thread_.join();
}

template <class Change>
uint64_t LiveRenderer::request(Change&& change) {
  const std::lock_guard lock(mutex_);
  change();
  wake_.notify_one();
  return requested_revision_;
}

template <class Change>
void LiveRenderer::report(Change&& change) {
  {
    const std::lock_guard lock(mutex_);
    change();
  }
  notify_();
}

uint64_t LiveRenderer::open(PreparedScene scene, const SceneOverrides& overrides) {
  return request([&] {
    requests_.scene = std::move(scene);
    requests_.overrides = overrides;
    ++requested_revision_;
  });
}

uint64_t LiveRenderer::show(const SceneOverrides& overrides) {
  return request([&] {
    requests_.overrides = overrides;
    ++requested_revision_;
  });
}

void LiveRenderer::expect_moves() {
  request([&] { requests_.expects_moves = true; });
}

std::future<std::optional<Pick>> LiveRenderer::pick(Vec2 point) {
  PickRequest pick{point};
  auto answer = pick.answer.get_future();
  request([&] { requests_.picks.push_back(std::move(pick)); });
  return answer;
}

LiveRenderer::Status LiveRenderer::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

std::optional<LiveRenderer::Requests> LiveRenderer::wait_for_work() {
  std::unique_lock lock(mutex_);
  const auto is_wanted = [&] { return stopping_ || !requests_.empty(); };
  if (has_failed_ || refinement_.is_done()) {
    if (!has_failed_ && scene_ && scene_->is_baking()) {
      wake_.wait_for(lock, between_looks_at_bakes, is_wanted);
    } else {
      wake_.wait(lock, is_wanted);
    }
  }
  if (stopping_) return std::nullopt;
  // If each change cancelled the preview of the last, a drag would show nothing.
  if (!has_failed_ && refinement_.owes_preview()) return Requests{};
  revision_ = requested_revision_;
  return std::exchange(requests_, {});
}

void LiveRenderer::take(Requests& requests) {
  if (requests.scene) {
    std::erase_if(closing_, [](const auto& future) { return has_arrived(future); });
    auto replaced = std::exchange(scene_, std::make_unique<LiveScene>(std::move(*requests.scene)));
    closing_.push_back(
        std::async(std::launch::async, [old = std::move(replaced)]() mutable { old.reset(); }));
  }
  if (!scene_) return;
  if (requests.expects_moves) scene_->expect_moves();
  if (!requests.overrides) return;

  const bool may_go_on =
      !requests.scene && !has_failed_ && have_same_samples(overrides_, *requests.overrides);
  overrides_ = std::move(*requests.overrides);
  has_failed_ = false;
  if (may_go_on && refinement_.extend(overrides_.settings)) return;
  scene_->stage(overrides_);
  refinement_.restart(*scene_, overrides_.settings, true);
}

void LiveRenderer::advance() {
  if (scene_->tend()) refinement_.restart(*scene_, overrides_.settings, false);
  std::optional<LiveFrame> frame;
  const auto is_undisturbed = [&] {
    const std::lock_guard lock(mutex_);
    return !stopping_ && requests_.empty();
  };
  if (!refinement_.is_done()) frame = refinement_.step(*scene_, is_undisturbed);
  // No other thread writes the status.
  if (!frame && status_.is_baking == scene_->is_baking()) return;
  if (frame) {
    frame->revision = revision_;
    lent_.push_back(frame->pixels);
  }
  report([&] { status_ = {frame ? frame : status_.frame, std::nullopt, scene_->is_baking()}; });
  std::erase_if(lent_, [](const auto& snapshot) { return snapshot.use_count() == 1; });
}

void LiveRenderer::run() {
  while (std::optional<Requests> requests = wait_for_work()) {
    try {
      take(*requests);
      if (scene_ && !has_failed_) advance();
    } catch (const std::exception& error) {
      has_failed_ = true;
      report([&] { status_ = {status_.frame, message_of(error)}; });
    }
    for (PickRequest& pick : requests->picks) {
      pick.answer.set_value(has_failed_ ? std::nullopt : refinement_.renderer().pick(pick.point));
      notify_();
    }
  }
}

}  // namespace lambent
