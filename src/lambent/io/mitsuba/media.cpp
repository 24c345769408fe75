#include "lambent/io/mitsuba/converter.hpp"
#include "lambent/io/volume/volume.hpp"

namespace lambent::mitsuba {
namespace {

float anisotropy_of(const Plugin& phase, Source& source) {
  if (phase.type == "hg") return clamped_anisotropy(phase.number("g", 0.8));
  if (phase.type != "isotropic") source.replace(phase, "is replaced by an isotropic one");
  return 0;
}

}  // namespace

Converter::Field Converter::field(const Plugin& medium, std::string_view name, double fallback) {
  const Plugin* volume = medium.child_named(name);
  if (volume == nullptr || volume->kind != "volume") return {color(medium, name, fallback)};
  return source_.reading(*volume, [&]() -> Field {
    volume->skip({"accel", "raw", "max_value", "wrap_mode"});
    const Transform to_world = volume->transform();
    if (volume->type != "gridvolume") return {color(*volume, "value", 1)};
    if (volume->text("filter_type", "trilinear") != "trilinear")
      source_.warn("grids are always filtered");
    const std::filesystem::path file = source_.find(volume->required_text("filename"));
    const bool has_own_box = volume->flag("use_grid_bbox");
    const auto decode = [&](const WarningSink& /*warn*/) {
      const WorldBounds unit_box{Vec3d::all(0), Vec3d::all(1)};
      return std::make_shared<const Grid>(
          decode_vol(SourceFile(file, source_.options()).bytes().view(),
                     has_own_box ? std::nullopt : std::optional(unit_box)));
    };
    return {Rgb::all(1),
            remembered(grids_, {identity_of(file), has_own_box},
                       [&] { return naming_file(file, source_.options(), decode); }),
            to_world};
  });
}

Filling Converter::make_medium(const Plugin& plugin) {
  plugin.skip({"sample_emitters", "has_spectral_extinction"});
  const Plugin* phase = plugin.child_of_kind("phase");
  const float anisotropy =
      phase == nullptr ? 0
                       : source_.reading(*phase, [&] { return anisotropy_of(*phase, source_); });
  const Field density = field(plugin, "sigma_t", 1);
  Field albedo = field(plugin, "albedo", 0.75);
  const Rgb extinction = scaled_amount(density.color, plugin.number("scale", 1));
  albedo.color = min(albedo.color, Rgb::all(1));
  if (!density.grid) {
    if (albedo.grid) {
      source_.warn("a grid of albedos in a medium of constant density is replaced by 0.75");
      albedo.color = Rgb::all(0.75f);
    }
    return Medium{extinction * (Rgb::all(1) - albedo.color), extinction * albedo.color, anisotropy};
  }
  if (albedo.grid && albedo.to_world != density.to_world) {
    Grid moved = *albedo.grid;
    moved.to_volume = checked_inverse(density.to_world) * albedo.to_world * moved.to_volume;
    albedo.grid = std::make_shared<const Grid>(std::move(moved));
  }
  return GridVolume{.name = shortened_name(plugin.id),
                    .transform = density.to_world,
                    .density = density.grid,
                    .extinction = extinction,
                    .albedo = albedo.color,
                    .albedo_grid = albedo.grid,
                    .anisotropy = anisotropy};
}

std::shared_ptr<const Filling> Converter::medium(const Plugin* plugin) {
  if (plugin == nullptr) return nullptr;
  return remembered(media_, plugin, [&] {
    return source_.reading(*plugin,
                           [&] { return std::make_shared<const Filling>(make_medium(*plugin)); });
  });
}

}  // namespace lambent::mitsuba
