#include "lambent/render/live/live_scene.hpp"

#include "lambent/scene/validate.hpp"

namespace lambent {
namespace {

constexpr double seconds_to_settle = 0.5;

}  // namespace

LiveScene::LiveScene(PreparedScene prepared)
    : base_(std::move(prepared.base)),
      overrides_{.edits = prepared.edits},
      scene_(std::move(prepared.scene)),
      applied_(std::move(prepared.edits)),
      final_{std::move(prepared.geometry), applied_[PartKind::object]} {}

void LiveScene::stage(const SceneOverrides& overrides) {
  if (overrides.edits[PartKind::object] != wanted_moves()) {
    since_move_ = {};
    wants_draft_ = true;
  }
  overrides_ = overrides;
}

bool LiveScene::is_baking() const {
  return baking_final_.valid() || baking_draft_.valid() || (wants_draft_ && !draft_.geometry) ||
         !final_is_current();
}

bool LiveScene::collect_draft() {
  if (!has_arrived(baking_draft_)) return false;
  wants_draft_ = false;
  try {
    draft_ = baking_draft_.get();
  } catch (const std::exception&) {
    return false;  // Without it, moves show when the final bake comes.
  }
  return !final_is_current();
}

bool LiveScene::collect_final() {
  if (!has_arrived(baking_final_)) return false;
  std::future<Bake> arrived = std::move(baking_final_);
  // The objects may have gone on since it began, or back to where `final_` has them.
  if (baking_moves_ != wanted_moves()) return false;
  final_ = arrived.get();
  return true;
}

bool LiveScene::tend() {
  bool is_news = collect_draft();
  is_news |= collect_final();

  if (wants_draft_ && !draft_.geometry && !baking_draft_.valid()) {
    baking_draft_ = std::async(std::launch::async, [base = base_, edits = overrides_.edits] {
      return Bake{std::make_shared<bake::Geometry>(bake::bake_movable_geometry(base->with(edits)))};
    });
  }
  if (!final_is_current() && !baking_final_.valid() && since_move_.seconds() > seconds_to_settle) {
    baking_moves_ = wanted_moves();
    baking_final_ = std::async(std::launch::async, [base = base_, edits = overrides_.edits] {
      const Scene scene = base->with(edits);
      validate_shapes(scene);
      return Bake{std::make_shared<bake::Geometry>(bake::bake_geometry(scene)),
                  edits[PartKind::object]};
    });
  }
  return is_news;
}

void LiveScene::show_moves(const Moves& moves) {
  if (applied_[PartKind::object] == moves) return;
  applied_[PartKind::object] = moves;
  base_->parts().apply(PartKind::object, applied_, scene_);
}

const std::shared_ptr<bake::Geometry>& LiveScene::geometry_to_show() {
  loaded_final_ = final_is_current();
  // Until there is a draft, objects stay where they were.
  const Bake& bake = loaded_final_ || !draft_.geometry ? final_ : draft_;
  if (&bake == &draft_ && draft_.moves != wanted_moves()) {
    draft_.moves.reset();
    show_moves(wanted_moves());
    bake::move_objects(scene_, *draft_.geometry);
    draft_.moves = wanted_moves();
  }
  show_moves(bake.moves.value());
  return bake.geometry;
}

void LiveScene::load_into(Renderer& renderer, const Settings& settings) {
  for (const PartKind kind : {PartKind::material, PartKind::light}) {
    if (applied_[kind] == overrides_.edits[kind]) continue;
    applied_[kind] = overrides_.edits[kind];
    base_->parts().apply(kind, applied_, scene_);
  }
  scene_.environment = overrides_.environment;
  scene_.cameras = {overrides_.camera};
  scene_.settings = settings;

  renderer.update_scene(scene_, geometry_to_show());
}

}  // namespace lambent
