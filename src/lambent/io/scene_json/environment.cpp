#include "lambent/io/scene_json/environment.hpp"

#include "lambent/io/environment_map.hpp"
#include "lambent/io/load_cache.hpp"
#include "lambent/io/scene_json/values.hpp"
#include "lambent/io/scene_json/vocabulary.hpp"

namespace lambent::scene_json {
namespace {

Gradient read_constant(const JsonValue& object) {
  object.allow_only(constant_keys);
  const Rgb color = read_color(object.at("color"), infinity);
  return {color, color};
}

Gradient read_gradient(const JsonValue& object) {
  object.allow_only(gradient_keys);
  return {read_color(object.at("bottom"), infinity), read_color(object.at("top"), infinity)};
}

EnvironmentMap read_map(const JsonValue& object, const NamedFiles& files) {
  object.allow_only(map_keys);
  return files.load(object.at("file"), [&](const std::filesystem::path& path) {
    return *load_once(files.options, path,
                      [&] { return load_environment_map(path, files.options.revision); });
  });
}

Sky read_sky(const JsonValue& object) {
  object.allow_only(sky_keys);
  Sky sky;
  if (const auto elevation = object.find("sun_elevation")) {
    sky.sun_elevation = static_cast<float>(elevation->number(-90, 90));
  }
  if (const auto azimuth = object.find("sun_azimuth")) {
    sky.sun_azimuth = static_cast<float>(azimuth->number());
  }
  if (const auto haze = object.find("haze")) sky.haze = static_cast<float>(haze->number(0, 100));
  if (const auto ground = object.find("ground")) sky.ground = read_color(*ground, 1);
  return sky;
}

Environment::Source read_source(const JsonValue& object, const NamedFiles& files) {
  switch (read_enum<EnvironmentType>(object.at("type"), "environment type", environment_types)) {
    case EnvironmentType::constant: return read_constant(object);
    case EnvironmentType::gradient: return read_gradient(object);
    case EnvironmentType::map: return read_map(object, files);
    case EnvironmentType::studio: object.allow_only(environment_keys()); return Studio{};
    case EnvironmentType::sky: return read_sky(object);
    case EnvironmentType::none: object.allow_only(environment_keys()); break;
  }
  return Gradient{};
}

}  // namespace

Environment read_environment(const JsonValue& object, const NamedFiles& files) {
  Environment environment{.source = read_source(object, files)};
  if (const auto rotation = object.find("rotation")) {
    environment.rotation = static_cast<float>(rotation->number());
  }
  if (const auto strength = object.find("strength")) {
    environment.strength = static_cast<float>(strength->number(0, infinity));
  }
  if (const auto rays = object.find("shadow_rays")) environment.shadow_rays = rays->boolean();
  return environment;
}

}  // namespace lambent::scene_json
