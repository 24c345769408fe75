// Picking among all lights.
#pragma once

#include "lambent/kernel/lights/area_light.hpp"
#include "lambent/kernel/lights/environment.hpp"
#include "lambent/kernel/sampling/sampler.hpp"

namespace lambent::kernel {

/// See GeometryArrays.
template <template <class> class Array>
struct LightArrays {
  Array<AreaLight> area_lights;
  Array<AliasEntry> by_power;
  /// For each object, the light that its first face is; none if shadow rays never aim at it.
  Array<uint32_t> first_light;
  /// The share of shadow rays that go to the environment.
  float environment_probability = 0;

  template <template <class> class To, class Convert>
  LightArrays<To> map(Convert&& convert) const {
    return {convert(area_lights), convert(by_power), convert(first_light), environment_probability};
  }
};

struct Lights : LightArrays<View> {
  Environment environment;

  template <Features F>
  LAMBENT_PORTABLE LightSample sample(const Geometry& geometry, const Appearance& appearance,
                                      Vec3 from, const Draw& draw) const {
    LightSample light;
    const float to_environment = environment_share<F>();
    if (has(F, feature::environment_light) && draw.extra() < to_environment) {
      light = environment.sample(draw.point());
      light.pdf *= to_environment;
    } else if (has(F, feature::area_lights) && !by_power.empty()) {
      const float u = (draw.extra() - to_environment) / (1 - to_environment);
      const AreaLight& picked = area_lights[sample_alias(by_power, draw.words[2], u)];
      light = picked.sample<F>(geometry, appearance, from, draw.point());
      light.pdf *= picked.probability * (1 - to_environment);
    }
    return light;
  }

  /// The density with which `sample` reaches a point on an emitter.
  template <Features F>
  LAMBENT_PORTABLE float pdf(Vec3 from, const SurfacePoint& point) const {
    const uint32_t first = first_light[point.object];
    if (first == no_index) return 0;
    const AreaLight& light = area_lights[first + point.face];
    if (light.probability == 0) return 0;
    if (is_sphere<F>(light.kind) && !light.sphere.reaches(from, point.position, point.normal)) {
      return 0;
    }
    return light.pdf<F>(from, point.position) * light.probability * (1 - environment_share<F>());
  }

  /// The environment, and the density with which `sample` goes in that direction.
  template <Features F>
  LAMBENT_PORTABLE EnvironmentValue background(Vec3 direction) const {
    const EnvironmentValue value = environment.eval<F>(direction);
    return {value.radiance, environment_share<F>() > 0 ? value.pdf * environment_share<F>() : 0};
  }

 private:
  template <Features F>
  LAMBENT_PORTABLE float environment_share() const {
    return has(F, feature::environment_light) ? environment_probability : 0;
  }
};

}  // namespace lambent::kernel
