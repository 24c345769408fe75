// Following edits with the least baking.
#pragma once

#include "lambent/base/futures.hpp"
#include "lambent/base/stopwatch.hpp"
#include "lambent/render/live/prepared_scene.hpp"
#include "lambent/render/renderer.hpp"

namespace lambent {

/// It keeps two bakes of the shapes. The final one is that of a headless render, with most meshes
/// merged into one BVH. In the draft each mesh has a BLAS, so that a move rebuilds only
/// the small BVH over them. Both are made in the background, and the final one is made again once
/// objects have come to rest.
class LiveScene {
 public:
  explicit LiveScene(PreparedScene prepared);

  /// Takes effect at the next `load_into`. The same objects must be shown as when it was prepared.
  void stage(const SceneOverrides& overrides);
  /// Has the draft baked, so that the first move need not wait for it.
  void expect_moves() { wants_draft_ = true; }

  /// Starts and collects bakes. Returns whether one has come that `load_into` would use.
  /// Throws if the objects cannot be baked where they are wanted, and tries again if called again.
  bool tend();
  /// Whether `tend` has more to do.
  bool is_baking() const;

  /// Starts an empty picture.
  void load_into(Renderer& renderer, const Settings& settings);
  /// Whether what was last loaded is what a headless render would bake.
  bool is_final() const { return loaded_final_; }

 private:
  using Moves = std::vector<PartEdit>;

  struct Bake {
    std::shared_ptr<bake::Geometry> geometry;
    std::optional<Moves> moves;  ///< Those that it shows, if that is known.
  };

  const Moves& wanted_moves() const { return overrides_.edits[PartKind::object]; }
  bool final_is_current() const { return final_.moves == wanted_moves(); }
  bool collect_draft();
  bool collect_final();
  void show_moves(const Moves& moves);
  const std::shared_ptr<bake::Geometry>& geometry_to_show();

  std::shared_ptr<const BaseScene> base_;
  SceneOverrides overrides_;
  Scene scene_;
  Edits applied_;  ///< To `scene_`.

  Bake final_, draft_;
  bool loaded_final_ = false;
  bool wants_draft_ = false;
  Moves baking_moves_;  ///< Those of `baking_final_`.
  Stopwatch since_move_;
  std::future<Bake> baking_final_, baking_draft_;
};

}  // namespace lambent
