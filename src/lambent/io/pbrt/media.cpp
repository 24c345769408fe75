#include "lambent/io/pbrt/converter.hpp"
#include "lambent/io/volume/volume.hpp"

namespace lambent::pbrt {
namespace {

/// `value(i)` is the number at that place in a DenseGrid.
template <class Value>
std::shared_ptr<const Grid> dense_grid(const Entity& medium, uint32_t channels, size_t count,
                                       GridEdge edge, const Value& value) {
  const auto side = [&](const char* name) { return medium.count(name, 1, 1, 1 << 20); };
  const std::array size{side("nx"), side("ny"), side("nz")};
  if (count != uint64_t{size[0]} * size[1] * size[2] * channels)
    throw InputError(fmt::format("{} values do not fill a grid of {}x{}x{}", count / channels,
                                 size[0], size[1], size[2]));
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<float>(clamp(value(i), 0.0, 1e30));
  WorldBounds box;
  box.extend(medium.point("p0", {0, 0, 0}));
  box.extend(medium.point("p1", {1, 1, 1}));
  return std::make_shared<const Grid>(make_grid({size, channels, values, edge}, box));
}

/// It has both coefficients as colours in each voxel. One that is left out is 1.
void read_rgb_grids(const Entity& medium, GridVolume& volume) {
  const auto absorption = medium.numbers("sigma_a", 3);
  const auto scattering = medium.numbers("sigma_s", 3);
  const size_t count = max(absorption.size(), scattering.size());
  if (!absorption.empty() && !scattering.empty() && absorption.size() != scattering.size())
    throw InputError("sigma_a and sigma_s differ in size");
  const auto at = [](std::span<const double> values, size_t i) {
    return values.empty() ? 1 : max(values[i], 0.0);
  };
  const auto extinction = [&](size_t i) { return at(absorption, i) + at(scattering, i); };
  volume.density = dense_grid(medium, 3, count, GridEdge::fades, extinction);
  // An empty voxel still tints its neighbours, so it takes the mean albedo.
  std::array<double, 3> scattered{}, total{};
  for (size_t i = 0; i < count; ++i) {
    scattered[i % 3] += at(scattering, i);
    total[i % 3] += extinction(i);
  }
  volume.albedo = Rgb::all(1);
  volume.albedo_grid = dense_grid(medium, 3, count, GridEdge::holds, [&](size_t i) {
    return extinction(i) > 0 ? at(scattering, i) / extinction(i)
                             : scattered[i % 3] / max(total[i % 3], 1e-30);
  });
}

}  // namespace

Filling Converter::make_medium(const Placed& entity) {
  const double scale = entity.number("scale", 1);
  const float anisotropy = clamped_anisotropy(entity.number("g", 0));
  GridVolume volume{.transform = entity.to_world,
                    .extinction = scaled_amount(Rgb::all(1), scale),
                    .anisotropy = anisotropy};
  if (entity.type == "rgbgrid") {
    read_rgb_grids(entity, volume);
    return volume;
  }

  const Rgb absorption = scaled_amount(color(entity, "sigma_a", Rgb::all(1)), scale);
  const Rgb scattering = scaled_amount(color(entity, "sigma_s", Rgb::all(1)), scale);
  volume.extinction = absorption + scattering;
  volume.albedo = scattering / max(volume.extinction, Rgb::all(1e-30f));
  if (entity.type == "uniformgrid") {
    const auto density = entity.numbers("density", 1);
    volume.density = dense_grid(entity, 1, density.size(), GridEdge::fades,
                                [&](size_t i) { return density[i]; });
    volume.emission =
        min(absorption * scaled_amount(color(entity, "Le", {}, SpectrumUse::emission), exposure_),
            Rgb::all(largest_amount));
    return volume;
  }
  if (entity.type == "nanovdb") {
    const std::filesystem::path file = source_.find(entity.required_text("filename"));
    volume.density = remembered(grids_, identity_of(file),
                                [&] { return load_grid(file, std::nullopt, source_.options()); });
    return volume;
  }
  if (entity.type == "homogeneous") return Medium{absorption, scattering, anisotropy};
  source_.drop(entity);
  return Medium{};
}

std::shared_ptr<const Filling> Converter::medium(const std::string* name) {
  if (name == nullptr) return nullptr;
  return remembered(media_, name, [&] {
    const Placed& entity = named(description_.media, "medium", *name);
    return source_.reading(entity,
                           [&] { return std::make_shared<const Filling>(make_medium(entity)); });
  });
}

}  // namespace lambent::pbrt
