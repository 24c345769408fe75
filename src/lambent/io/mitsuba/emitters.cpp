#include "lambent/io/mitsuba/converter.hpp"

namespace lambent::mitsuba {
namespace {

/// Its top is +y, its left edge is -z, and +x is a quarter from there.
Rgb color_of_map(const TextureImage& picture, Vec3d direction) {
  const double turns = std::atan2(direction.x, -direction.z) / (2 * std::numbers::pi);
  return filtered_color(picture, turns - std::floor(turns),
                        std::acos(clamp(direction.y, -1.0, 1.0)) / std::numbers::pi, Wrap::repeat);
}

}  // namespace

void Converter::add_emitter(const Plugin& plugin) {
  plugin.skip({"sampling_weight", "mis_compensation"});
  const std::string& type = plugin.type;
  const Transform to_world = plugin.transform();
  const auto emitted = [&](const char* name) {
    return color(plugin, name, 1, SpectrumUse::emission);
  };
  if (type == "constant") {
    assembler_.add_environment(emitted("radiance"));
  } else if (type == "envmap") {
    const float scale = max(plugin.real("scale", 1), 0.f);
    const auto picture = painter_.picture(plugin.required_text("filename"));
    if (!picture) return assembler_.add_environment(Rgb::all(scale));
    if (!assembler_.takes_environment_map(plugin)) return;
    assembler_.add_environment(
        [&](Vec3d direction) { return color_of_map(*picture, direction) * scale; }, to_world,
        picture->size().width);
  } else if (type == "point") {
    assembler_.add(PointLight{shortened_name(plugin.id), plugin.point("position", to_world.origin),
                              emitted("intensity")});
  } else if (type == "spot") {
    const double outer = plugin.number("cutoff_angle", 20);
    if (plugin.child_named("texture") != nullptr)
      source_.warn("the texture of a spot light is ignored");
    assembler_.add(PointLight{
        shortened_name(plugin.id), to_world.origin, emitted("intensity"),
        spot_between(to_world.z_axis, plugin.number("beam_width", 0.75 * outer), outer, source_)});
  } else if (type == "directional") {
    assembler_.add(DistantLight{shortened_name(plugin.id),
                                plugin.point("direction", to_world.z_axis), emitted("irradiance")});
  } else if (type != "area") {  // A shape refers to that one.
    source_.drop(plugin);
  } else {
    plugin.skip_all();
  }
}

std::shared_ptr<const Emitter> Converter::area_emitter(const Plugin* plugin) {
  if (plugin == nullptr) return nullptr;
  return remembered(emitters_, plugin, [&] {
    return source_.reading(*plugin, [&] {
      plugin->skip({"sampling_weight"});
      if (plugin->type != "area") source_.replace(*plugin, "is replaced by an area light");
      return std::make_shared<const Emitter>(
          Emitter{painter_.radiance(paint(*plugin, "radiance", 1, SpectrumUse::emission))});
    });
  });
}

}  // namespace lambent::mitsuba
