// Three-way merges: each applies to `target` the changes that lead from `from` to `to`.
#pragma once

#include "lambent/scene/edits.hpp"

namespace lambent::viewer {

/// For undo and redo. Those changes win over the target's own.
void replay(const SceneOverrides& from, const SceneOverrides& to, SceneOverrides& target);
/// For a file that has changed on disk. The target keeps its camera, and what it has changed too.
/// Lists are merged entry by entry.
void merge_reloaded(const SceneOverrides& from, const SceneOverrides& to, SceneOverrides& target);

}  // namespace lambent::viewer
