#include "lambent/device/cpu/host_scene.hpp"

#include "lambent/bake/tables/tables.hpp"

namespace lambent::cpu {
namespace {

template <class Arrays>
auto view_of(const Arrays& arrays, uint64_t& bytes) {
  bytes = 0;
  return arrays.template map<kernel::ConstSpan>([&](const auto& array) {
    bytes += std::span(array).size_bytes();
    return bake::host_view(array);
  });
}

}  // namespace

void HostScene::set(const bake::Geometry& geometry) {
  view_.geometry = view_of(geometry.arrays, geometry_bytes_);
}

void HostScene::set(const bake::Materials& materials) {
  textures_.clear();
  handles_.clear();
  for (const bake::TextureSource& source : materials.textures) {
    textures_.push_back(bake::host_texture(*materials.bitmaps[source.bitmap], source.format));
  }
  for (const kernel::HostTexture& texture : textures_) handles_.push_back({.host = &texture});
  view_.appearance = {view_of(materials.arrays, material_bytes_),
                      kernel::named(bake::host_view(handles_), "textures"),
                      {&bake::albedo_tables, 1}};
  view_.grids = view_of(materials.grids, grid_bytes_);
  for (const auto& bitmap : materials.bitmaps) material_bytes_ += bitmap->bytes().size();
}

void HostScene::set(const bake::Environment& environment) {
  view_.lights.environment = {environment.gradient, {view_of(environment.map, sky_bytes_)}};
}

void HostScene::set(const bake::Lights& lights) {
  view_.lights = {view_of(lights.arrays, light_bytes_), view_.lights.environment};
  view_.guiding = {};
  trainer_.reset();
}

bool HostScene::train(const TrainingStep& step) {
  if (step.starts_anew)
    trainer_.emplace(step.plan, view_,
                     kernel::ConstSpan<kernel::SobolTable>{&bake::sobol_table(), 1});
  const bool is_finished = trainer_.value().advance(step.most_photons);
  view_.guiding = trainer_->field();
  return is_finished;
}

}  // namespace lambent::cpu
