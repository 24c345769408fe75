#include "lambent/bake/volumes.hpp"

#include <map>

namespace lambent::bake {
namespace {

class VolumeBaker {
 public:
  VolumeBaker(WorldOrigin origin, Materials& materials) : origin_(origin), materials_(materials) {}

  // The glow is a medium of its own, since it may shine where there is no smoke.
  void add(const GridVolume& volume) {
    if (volume.transform.determinant() == 0) return;
    if (!is_black(volume.extinction) && !volume.density->domain.empty()) {
      add({.density = place(*volume.density, volume),
           .extinction = volume.extinction,
           .albedo_grid = volume.albedo_grid ? place(*volume.albedo_grid, volume) : kernel::Grid{},
           .albedo = volume.albedo,
           .phase_material = next_index(materials_.arrays.materials)});
      materials_.arrays.materials.push_back({.surface = phase_of(volume.anisotropy)});
    }
    const Grid& glow = volume.emission_grid ? *volume.emission_grid : *volume.density;
    if (!is_black(volume.emission) && !glow.domain.empty()) {
      constexpr double samples_per_cell = 2;
      const double cell_size =
          std::cbrt(std::abs((volume.transform * glow.to_volume).determinant()));
      // A grid may be smaller than one cell.
      const auto share = min<double>(max_component(glow.domain.size()), 1);
      add({.density = place(glow, volume),
           .emission = volume.emission,
           .glow_rate = static_cast<float>(samples_per_cell / (share * cell_size))});
    }
  }

 private:
  void add(const kernel::GridMedium& medium) {
    materials_.grids.media.push_back(medium);
    materials_.features |= kernel::feature::grids;
  }

  kernel::Grid place(const Grid& grid, const GridVolume& volume) {
    kernel::GridArrays<Array>& arrays = materials_.grids;
    const auto [entry, is_new] =
        offsets_.try_emplace(&grid, next_index(arrays.cells), next_index(arrays.values));
    if (is_new) {
      arrays.cells.insert(arrays.cells.end(), grid.cells.begin(), grid.cells.end());
      arrays.values.insert(arrays.values.end(), grid.values.begin(), grid.values.end());
    }
    const Transform to_world =
        Transform::translation(-origin_.position) * volume.transform * grid.to_volume;
    return {to_affine(to_world.inverse()), grid.domain,          grid.cell_counts,
            entry->second.first,           entry->second.second, grid.channels};
  }

  WorldOrigin origin_;
  Materials& materials_;
  std::map<const Grid*, std::pair<uint32_t, uint32_t>> offsets_;  ///< Of its cells and values.
};

}  // namespace

void add_volumes(std::span<const GridVolume> volumes, WorldOrigin origin, Materials& materials) {
  VolumeBaker baker(origin, materials);
  for (const GridVolume& volume : volumes) baker.add(volume);
}

}  // namespace lambent::bake
