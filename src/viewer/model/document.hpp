// The user's edits to a scene, with undo and redo.
#pragma once

#include "lambent/scene/edits.hpp"

namespace lambent::viewer {

class Document {
 public:
  Document() = default;
  explicit Document(const SceneOverrides& overrides)
      : overrides_(overrides), committed_(overrides) {}

  /// Panels edit this directly. All changes up to a `commit` make one undo step.
  SceneOverrides& overrides() { return overrides_; }
  const SceneOverrides& overrides() const { return overrides_; }
  void commit();

  /// Moves the camera without making an undo step or marking the document unsaved.
  void navigate(const Camera& camera);
  /// Merges the changes of a reloaded file, except to the camera and to values that the user
  /// edited.
  void follow_file(const SceneOverrides& before, const SceneOverrides& after);
  /// Changes the present state and all that undo and redo lead to, without making a step.
  void for_each_state(const std::function<void(SceneOverrides&)>& change);

  bool can_undo() const { return !done_.empty(); }
  bool can_redo() const { return !undone_.empty(); }
  void undo();
  void redo();
  /// Goes back to the last state that is wanted. Returns false, and does nothing, if there is none.
  bool undo_until(const std::function<bool(const SceneOverrides&)>& is_wanted);

  bool is_unsaved() const { return overrides_ != committed_ || present_step() != saved_step_; }
  void mark_saved();

 private:
  struct Step {
    uint64_t number;
    SceneOverrides before, after;
  };

  uint64_t present_step() const { return done_.empty() ? 0 : done_.back().number; }

  SceneOverrides overrides_, committed_;
  std::vector<Step> done_, undone_;
  uint64_t steps_made_ = 0;
  uint64_t saved_step_ = 0;
};

}  // namespace lambent::viewer
