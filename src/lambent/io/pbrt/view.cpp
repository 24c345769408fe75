// The camera, the film, the sampler and the integrator.
#include "lambent/io/pbrt/converter.hpp"

namespace lambent::pbrt {
namespace {

void read_film(const Entity& film, Settings& settings) {
  film.skip({"filename", "savefp16", "diagonal", "iso"});
  const auto side = [&](const char* name, uint32_t fallback) {
    return film.count(name, fallback, image_side_range.low, image_side_range.high);
  };
  settings.size = {side("xresolution", 1280), side("yresolution", 720)};
  settings.clamp = clamp(film.number("maxcomponentvalue", 0), 0.0, 1e30);
}

uint32_t sample_count(const Entity& sampler) {
  sampler.skip_all();
  if (sampler.type != "stratified")
    return sampler.count("pixelsamples", 16, 1, most_samples_per_pixel);
  return sampler.count("xsamples", 4, 1, 1 << 15) * sampler.count("ysamples", 4, 1, 1 << 15);
}

uint32_t depth_of(const Entity& integrator, Source& source) {
  integrator.skip({"lightsampler", "radius", "photonsperiteration", "seed"});
  if (integrator.type == "ambientocclusion")
    source.replace(integrator, "is replaced by path tracing");
  return min(integrator.count("maxdepth", 5, 0, UINT32_MAX), 4096U);
}

PixelFilter filter_of(const Entity& filter, Source& source) {
  const auto has_radius = [&](double radius) {
    return filter.number("xradius", filter.type == "triangle" ? 2 : radius) == radius &&
           filter.number("yradius", filter.type == "triangle" ? 2 : radius) == radius;
  };
  const PixelFilter nearest = filter.type == "box"        ? PixelFilter::box
                              : filter.type == "triangle" ? PixelFilter::tent
                                                          : PixelFilter::gaussian;
  const bool is_same = filter.type == "box"        ? has_radius(0.5)
                       : filter.type == "triangle" ? has_radius(1)
                                                   : filter.type == "gaussian" && has_radius(1.5);
  if (!is_same)
    source.replace(filter, fmt::format("is replaced by Lambent's {} filter",
                                       filter_names[static_cast<size_t>(nearest)]));
  return nearest;
}

Camera lens_of(const Placed& camera, Size size, Source& source) {
  camera.skip({"shutteropen", "shutterclose"});
  // The screen's shorter side runs from -1 to 1, and the field of view is that of this side.
  const double aspect = static_cast<double>(size.width) / size.height;
  const double half_height = max(1.0, 1 / aspect);
  std::array window{-half_height * aspect, half_height * aspect, -half_height, half_height};
  if (const auto given = camera.numbers("screenwindow", 4); !given.empty())
    std::copy_n(given.begin(), 4, window.begin());
  const double height = window[3] - window[2];
  if (!(height > 0)) throw InputError("the screen window is empty");
  if (std::abs((window[1] - window[0]) / height / aspect - 1) > 0.01)
    source.warn("pixels are square, so the screen window has the film's shape");

  Camera lens{.shift_x = (window[0] + window[1]) / 2 / height,
              .shift_y = (window[2] + window[3]) / 2 / height};
  if (camera.type == "orthographic") {
    lens.orthographic_height = height * length(camera.to_world.y_axis);
    return lens;
  }
  if (camera.type != "perspective") source.replace(camera, "is replaced by a perspective one");
  lens.fov = camera.type == "realistic"
                 ? 40
                 : fov_for(height / 2 * half_tangent(camera.number("fov", 90)));
  lens.aperture = 2 * max(camera.number("lensradius", 0), 0.0) * length(camera.to_world.y_axis);
  const double focus = camera.number("focaldistance", 1e6) * length(camera.to_world.z_axis);
  if (lens.aperture > 0) lens.focus_distance = focus;
  return lens;
}

}  // namespace

Assembler start_scene(const Description& description, Source& source) {
  Settings settings;
  source.reading(description.film, [&] { read_film(description.film, settings); });
  settings.spp =
      source.reading(description.sampler, [&] { return sample_count(description.sampler); });
  settings.max_depth = source.reading(description.integrator,
                                      [&] { return depth_of(description.integrator, source); });
  settings.filter =
      source.reading(description.filter, [&] { return filter_of(description.filter, source); });
  const Placed& camera = description.camera;
  Assembler assembler(source, settings);
  source.reading(camera, [&] {
    assembler.set_camera(camera.to_world, lens_of(camera, *settings.size, source));
  });
  return assembler;
}

double exposure_of(const Description& description, Source& source) {
  const Placed& camera = description.camera;
  const double seconds = source.reading(camera, [&] {
    return std::abs(camera.number("shutterclose", 1) - camera.number("shutteropen", 0));
  });
  return seconds * source.reading(description.film, [&] {
    return description.film.number("iso", 100);
  }) / 100;
}

}  // namespace lambent::pbrt
