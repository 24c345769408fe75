#include "viewer/model/document.hpp"

#include <algorithm>

#include "viewer/model/merge.hpp"

namespace lambent::viewer {

void Document::commit() {
  if (overrides_ == committed_) return;
  done_.push_back({++steps_made_, committed_, overrides_});
  undone_.clear();
  committed_ = overrides_;
}

void Document::navigate(const Camera& camera) { overrides_.camera = committed_.camera = camera; }

void Document::follow_file(const SceneOverrides& before, const SceneOverrides& after) {
  for_each_state([&](SceneOverrides& state) { merge_reloaded(before, after, state); });
}

void Document::for_each_state(const std::function<void(SceneOverrides&)>& change) {
  change(overrides_);
  change(committed_);
  for (std::vector<Step>* steps : {&done_, &undone_}) {
    for (Step& step : *steps) {
      change(step.before);
      change(step.after);
    }
  }
}

void Document::undo() {
  commit();
  if (!can_undo()) return;
  replay(done_.back().after, done_.back().before, overrides_);
  committed_ = overrides_;
  undone_.push_back(std::move(done_.back()));
  done_.pop_back();
}

void Document::redo() {
  commit();
  if (!can_redo()) return;
  replay(undone_.back().before, undone_.back().after, overrides_);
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
