#include "lambent/device/cuda/device_scene.hpp"

#include <set>

#include "lambent/bake/tables/tables.hpp"

namespace lambent::cuda {
namespace {

/// Replaces `buffers` with copies of `arrays`, and returns the kernel's view of them.
template <class Buffers, class Arrays>
auto replace(Buffers& buffers, const Arrays& arrays) {
  buffers = {};
  buffers = arrays.template map<Buffer>(
      []<class T, class Allocator>(const std::vector<T, Allocator>& array) {
        return Buffer<T>(std::span(array));
      });
  return buffers.template map<kernel::ConstSpan>([](const auto& buffer) { return buffer.view(); });
}

template <class Buffers>
uint64_t bytes_of(const Buffers& buffers) {
  uint64_t bytes = 0;
  buffers.template map<kernel::ConstSpan>([&](const auto& buffer) {
    bytes += buffer.bytes();
    return buffer.view();
  });
  return bytes;
}

}  // namespace

DeviceScene::DeviceScene() : tables_(std::span(&bake::albedo_tables, 1)) {}

void DeviceScene::set(const bake::Geometry& geometry) {
  view_.geometry = replace(geometry_, geometry.arrays);
}

void DeviceScene::set(const bake::Materials& materials) {
  textures_.clear();
  const std::set used(materials.bitmaps.begin(), materials.bitmaps.end());
  std::erase_if(bitmaps_, [&](const auto& entry) { return !used.contains(entry.first); });
  texel_bytes_ = 0;
  for (const auto& bitmap : materials.bitmaps) {
    bitmaps_.try_emplace(bitmap, *bitmap);
    texel_bytes_ += bitmap->bytes().size();
  }
  std::vector<kernel::TextureHandle> handles;
  for (const bake::TextureSource& source : materials.textures) {
    const TexelArray& texels = bitmaps_.at(materials.bitmaps[source.bitmap]);
    handles.push_back(textures_.emplace_back(texels, source.format).handle());
  }
  handles_.resize(handles.size());
  handles_.upload(handles);
  view_.appearance = {replace(materials_, materials.arrays),
                      kernel::named(handles_.view(), "textures"), tables_.view()};
  view_.grids = replace(grids_, materials.grids);
}

void DeviceScene::set(const bake::Environment& environment) {
  view_.lights.environment = {environment.gradient, {replace(environment_, environment.map)}};
}

void DeviceScene::set(const bake::Lights& lights) {
  view_.guiding = {};
  trainer_.reset();
  view_.lights = {replace(lights_, lights.arrays), view_.lights.environment};
}

bool DeviceScene::train(const TrainingStep& step, DeviceView<kernel::SobolTable> sobol) {
  if (step.starts_anew) trainer_.emplace(step.plan, view_, sobol);
  const bool is_finished = trainer_.value().advance(step.most_photons);
  view_.guiding = trainer_->field();
  return is_finished;
}

void DeviceScene::set(const bake::Identities& identities) {
  object_ids_.resize(identities.object_ids.size());
  object_ids_.upload(identities.object_ids);
  view_.object_ids = kernel::named(object_ids_.view(), "object ids");
}

uint64_t DeviceScene::bytes() const {
  return bytes_of(geometry_) + bytes_of(materials_) + bytes_of(grids_) + bytes_of(environment_) +
         bytes_of(lights_) + object_ids_.bytes() + tables_.bytes() + handles_.bytes() +
         texel_bytes_ + (trainer_ ? trainer_->bytes() : 0);
}

}  // namespace lambent::cuda
