// A scene's parts refer to each other by index, and a removal changes those. So Python's handles
// hold ids, which are never used twice.
#pragma once

#include <algorithm>
#include <memory>

#include "lambent/scene/scene.hpp"

namespace lambent::python {

using PartId = uint64_t;

enum class PartList : uint8_t {
  materials,
  meshes,
  instances,
  spheres,
  point_lights,
  suns,
  volumes
};
inline constexpr std::array part_lists{
    PartList::materials,    PartList::meshes, PartList::instances, PartList::spheres,
    PartList::point_lights, PartList::suns,   PartList::volumes};

/// One value for each list.
template <class T>
struct ByList {
  std::array<T, part_lists.size()> values{};

  T& operator[](PartList list) { return values.at(static_cast<size_t>(list)); }
};

/// Calls `use` with that vector of the scene.
template <class AnyScene, class Use>
auto visit_list(AnyScene& scene, PartList list, const Use& use) {
  switch (list) {
    case PartList::materials: return use(scene.materials);
    case PartList::meshes: return use(scene.meshes);
    case PartList::instances: return use(scene.instances);
    case PartList::spheres: return use(scene.spheres);
    case PartList::point_lights: return use(scene.point_lights);
    case PartList::volumes: return use(scene.volumes);
    case PartList::suns: break;
  }
  return use(scene.distant_lights);
}

/// Erases the elements whose flags are set.
template <class T>
void erase_marked(std::vector<T>& elements, const std::vector<bool>& is_marked) {
  size_t kept = 0;
  for (size_t i = 0; i < elements.size(); ++i) {
    if (!is_marked[i]) std::swap(elements[kept++], elements[i]);
  }
  elements.resize(kept);
}

/// The id of each part in one list. Parts are added only at the end, so the ids ascend.
class PartIds {
 public:
  /// Gives ids to the parts that were added since the last call.
  void extend_to(size_t count) {
    while (ids_->size() < count) own().push_back(next_++);
  }
  void erase(const std::vector<bool>& is_marked) { erase_marked(own(), is_marked); }

  /// Later edits leave this vector as it is.
  std::shared_ptr<const std::vector<PartId>> all() const { return ids_; }
  /// None if that part has been removed.
  std::optional<uint32_t> find(PartId id) const {
    const auto place = std::ranges::lower_bound(*ids_, id);
    if (place == ids_->end() || *place != id) return std::nullopt;
    return static_cast<uint32_t>(place - ids_->begin());
  }

 private:
  std::vector<PartId>& own() {
    if (ids_.use_count() > 1) ids_ = std::make_shared<std::vector<PartId>>(*ids_);
    return *ids_;
  }

  std::shared_ptr<std::vector<PartId>> ids_ = std::make_shared<std::vector<PartId>>();
  PartId next_ = 0;
};

}  // namespace lambent::python
