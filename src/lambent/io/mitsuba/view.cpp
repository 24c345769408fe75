// The sensor with its film and sampler, and the integrator.
#include "lambent/io/mitsuba/converter.hpp"

namespace lambent::mitsuba {
namespace {

PixelFilter filter_of(const Plugin& filter, Source& source) {
  if (filter.type == "box") return PixelFilter::box;
  if (filter.type == "tent") return PixelFilter::tent;
  if (filter.type != "gaussian") source.replace(filter, "is replaced by a Gaussian");
  return PixelFilter::gaussian;
}

void read_film(const Plugin& film, Settings& settings, Source& source) {
  film.skip({"file_format", "component_format", "sample_border", "compensate", "banner"});
  const auto side = [&](const char* name, uint32_t fallback) {
    return film.count(name, fallback, image_side_range.low, image_side_range.high);
  };
  settings.size = {side("width", settings.size->width), side("height", settings.size->height)};
  if (const std::string format = film.text("pixel_format", "rgb"); format != "rgb")
    source.warn(fmt::format("the pixel format {} is replaced by RGB", in_quotes(format)));
  if (const Plugin* filter = film.child_of_kind("rfilter"))
    settings.filter = source.reading(*filter, [&] { return filter_of(*filter, source); });
}

/// Mitsuba counts a path's segments, and Lambent the events between them.
uint32_t depth_of(const Plugin& integrator, Source& source) {
  return source.reading(integrator, [&]() -> uint32_t {
    if (const Plugin* inner = integrator.child_of_kind("integrator")) {
      source.replace(integrator, "is replaced by the one within it");
      return depth_of(*inner, source);
    }
    integrator.skip({"rr_depth", "samples_per_pass", "block_size", "emitter_samples",
                     "bsdf_samples", "shading_samples"});
    if (integrator.has("hide_emitters") && integrator.flag("hide_emitters"))
      source.warn("hide_emitters is ignored");
    const double segments =
        integrator.number("max_depth", integrator.type.starts_with("direct") ? 2 : -1);
    return static_cast<uint32_t>(segments < 0 ? 4096 : clamp(segments - 1, 0.0, 4096.0));
  });
}

double vertical_fov(const Plugin& sensor, Size size) {
  const double aspect = static_cast<double>(size.width) / size.height;
  const double diagonal = std::hypot(aspect, 1.0);
  if (!sensor.has("fov")) {
    sensor.skip({"fov_axis"});
    // That of a lens in front of 35 mm film.
    std::string focal_length = sensor.text("focal_length", "50mm");
    if (focal_length.ends_with("mm")) focal_length.resize(focal_length.size() - 2);
    return fov_for(std::hypot(36.0, 24.0) / 2 / number_in(focal_length) / diagonal);
  }
  constexpr auto axes =
      std::to_array<std::string_view>({"x", "y", "diagonal", "smaller", "larger"});
  const std::array lengths{aspect, 1.0, diagonal, min(aspect, 1.0), max(aspect, 1.0)};
  return fov_for(half_tangent(sensor.number("fov", 0)) /
                 lengths[find_name("fov_axis", sensor.text("fov_axis", "x"), axes)]);
}

Camera lens_of(const Plugin& sensor, Size size, Source& source) {
  sensor.skip({"shutter_open", "shutter_close", "focus_distance"});
  const double aspect = static_cast<double>(size.width) / size.height;
  Camera lens{.clip_near = sensor.number("near_clip", 0.01),
              .clip_far = sensor.number("far_clip", 1e4)};
  if (sensor.type == "orthographic") {
    lens.orthographic_height = 2 * length(sensor.transform().y_axis) / aspect;
    return lens;
  }
  if (sensor.type != "perspective" && sensor.type != "thinlens")
    source.replace(sensor, "is replaced by a perspective one");
  lens.fov = vertical_fov(sensor, size);
  lens.shift_x = sensor.number("principal_point_offset_x", 0) * aspect;
  lens.shift_y = -sensor.number("principal_point_offset_y", 0);
  lens.aperture = sensor.type == "thinlens" ? 2 * sensor.number("aperture_radius", 0) : 0;
  if (lens.aperture > 0) lens.focus_distance = sensor.number("focus_distance", *lens.clip_far);
  return lens;
}

}  // namespace

Assembler start_scene(const Plugin& scene, Source& source) {
  Settings settings{.size = Size{768, 576}, .spp = 4, .max_depth = 4096};
  if (const Plugin* integrator = scene.child_of_kind("integrator"))
    settings.max_depth = depth_of(*integrator, source);

  const std::vector<const Plugin*> sensors = scene.children_of_kind("sensor");
  if (sensors.empty()) return {source, settings};
  const Plugin& sensor = *sensors[0];
  return source.reading(sensor, [&] {
    if (sensors.size() > 1) source.warn("sensors after the first are ignored");
    if (const Plugin* film = sensor.child_of_kind("film"))
      source.reading(*film, [&] { read_film(*film, settings, source); });
    if (const Plugin* sampler = sensor.child_of_kind("sampler")) {
      sampler->skip_all();
      settings.spp = source.reading(
          *sampler, [&] { return sampler->count("sample_count", 4, 1, most_samples_per_pixel); });
    }
    Assembler assembler(source, settings);
    // A sensor's x axis points to the picture's left.
    assembler.set_camera(sensor.transform() * Transform::scaling({-1, 1, 1}),
                         lens_of(sensor, *settings.size, source));
    return assembler;
  });
}

}  // namespace lambent::mitsuba
