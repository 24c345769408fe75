#include "viewer/model/document.hpp"

#include <algorithm>

#include "options/values.hpp"

namespace lambent::viewer {
namespace {

enum class Clash : uint8_t { overwrite, keep };

/// A three-way merge: applies to `target` each change from `from` to `to`. `clash` says what
/// happens to a value that `target` has changed too.
void carry_over(const SceneOverrides& from, const SceneOverrides& to, SceneOverrides& target,
                Clash clash) {
  const auto carry = [&](const auto& old, const auto& changed, auto& value) {
    if (old != changed && (clash == Clash::overwrite || value == old)) value = changed;
  };
  const auto carry_members = [&](auto part, auto... members) {
    (carry(from.*part.*members, to.*part.*members, target.*part.*members), ...);
  };
  carry_members(&SceneOverrides::camera, &Camera::look_from, &Camera::look_at, &Camera::up,
                &Camera::fov, &Camera::aperture, &Camera::focus_distance,
                &Camera::orthographic_height, &Camera::clip_near, &Camera::clip_far,
                &Camera::shift_x, &Camera::shift_y);
  carry_members(&SceneOverrides::environment, &Environment::source, &Environment::rotation,
                &Environment::strength, &Environment::shadow_rays, &Environment::background);
  carry(from.additions, to.additions, target.additions);
  carry(from.variant, to.variant, target.variant);
  carry(from.named_cameras, to.named_cameras, target.named_cameras);
  for (const PartKind kind : part_kinds)
    carry(from.edits[kind], to.edits[kind], target.edits[kind]);

  // A setting with no value is an empty text.
  dataset::SettingTexts old = dataset::texts_of(from.settings);
  dataset::SettingTexts changed = dataset::texts_of(to.settings);
  dataset::SettingTexts texts = dataset::texts_of(target.settings);
  for_each_setting(from.settings, [&](std::string_view name, const auto&... /*rest*/) {
    carry(old[name], changed[name], texts[name]);
    if (texts[name].empty()) texts.erase(name);
  });
  target.settings = options::settings_from(texts);
}

}  // namespace

void Document::commit() {
  if (overrides_ == committed_) return;
  done_.push_back({++steps_made_, committed_, overrides_});
  undone_.clear();
  committed_ = overrides_;
}

void Document::navigate(const Camera& camera) { overrides_.camera = committed_.camera = camera; }

void Document::follow_file(const SceneOverrides& before, const SceneOverrides& after) {
  SceneOverrides with_same_camera = after;
  with_same_camera.camera = before.camera;
  for (SceneOverrides* target : {&overrides_, &committed_}) {
    carry_over(before, with_same_camera, *target, Clash::keep);
  }
}

void Document::undo() {
  commit();
  if (!can_undo()) return;
  carry_over(done_.back().after, done_.back().before, overrides_, Clash::overwrite);
  committed_ = overrides_;
  undone_.push_back(std::move(done_.back()));
  done_.pop_back();
}

void Document::redo() {
  commit();
  if (!can_redo()) return;
  carry_over(undone_.back().before, undone_.back().after, overrides_, Clash::overwrite);
  committed_ = overrides_;
  done_.push_back(std::move(undone_.back()));
  undone_.pop_back();
}

bool Document::undo_until(const std::function<bool(const SceneOverrides&)>& is_wanted) {
  commit();
  const auto step = std::find_if(done_.rbegin(), done_.rend(),
                                 [&](const Step& each) { return is_wanted(each.before); });
  if (step == done_.rend()) return false;
  for (auto count = step - done_.rbegin() + 1; count > 0; --count) undo();
  return true;
}

void Document::mark_saved() {
  commit();
  saved_step_ = present_step();
}

}  // namespace lambent::viewer
