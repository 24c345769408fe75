// Volumes from arrays.
#include "lambent/io/limits.hpp"
#include "lambent/scene/validate.hpp"
#include "python/bindings.hpp"

namespace lambent::python {
namespace {

/// By z, y, x and channel.
using Voxels = nb::ndarray<const float, nb::ndim<4>, nb::c_contig, nb::device::cpu>;

std::shared_ptr<const Grid> grid_of(const char* name, const std::optional<Voxels>& voxels) {
  if (!voxels) return nullptr;
  const auto count = [&](size_t axis) { return static_cast<uint32_t>(voxels->shape(axis)); };
  const DenseGrid dense{{count(2), count(1), count(0)}, count(3), {voxels->data(), voxels->size()}};
  const WithoutGil released;
  return blaming(name, [&] {
    return std::make_shared<const Grid>(make_grid(dense, {Vec3d::all(-0.5), Vec3d::all(0.5)}));
  });
}

PartId add_volume(SharedScene& shared, const std::string& name, const MatrixRows& rows,
                  const Voxels& density, const Triple& extinction, const Triple& albedo,
                  const std::optional<Voxels>& albedo_grid, const Triple& emission,
                  const std::optional<Voxels>& emission_grid, float anisotropy) {
  const GridVolume volume{name,
                          to_transform(rows),
                          grid_of("density", density),
                          to_float(to_vector(extinction)),
                          to_float(to_vector(albedo)),
                          grid_of("albedo", albedo_grid),
                          to_float(to_vector(emission)),
                          grid_of("emission", emission_grid),
                          anisotropy};
  validate_lights({.volumes = {volume}});
  // The scene's bounds change, and with them its origin.
  return shared.edit_shapes([&](Scene& scene) {
    limits::volumes.check(scene.volumes.size() + 1);
    return shared.store(PartList::volumes, scene.volumes, {}, volume);
  });
}

}  // namespace

void bind_volumes(nb::class_<SharedScene>& scene_class) {
  scene_class.def("add_volume", add_volume, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
                  nb::arg().none(), nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace lambent::python
