// Light sampling for next-event estimation (NEE), and the matching pdfs for MIS. It draws one light
// for each bounce: resampling among four lowered the error for each ray by at most 15%, and lost to
// the light tree in Sponza.
#pragma once

#include "lambent/kernel/lights/ball.hpp"
#include "lambent/kernel/lights/environment.hpp"
#include "lambent/kernel/lights/light_groups.hpp"
#include "lambent/kernel/lights/light_tree.hpp"
#include "lambent/kernel/lights/view_lighting.hpp"
#include "lambent/kernel/sampling/sampler.hpp"

namespace lambent::kernel {

enum class PhotonSource : uint32_t { local, environment, distant };

/// See GeometryArrays. Local lights are numbered with the area lights first, then the points. They
/// are picked from the tree or by power.
template <template <class> class Array>
struct LightArrays {
  Array<AreaLight> area_lights;
  Array<PointLight> point_lights;
  Array<DistantLight> distant_lights;
  Array<AliasEntry> by_power;
  Array<LightNode> tree;
  Array<uint64_t> trails;
  /// By group of local lights, its subtree. `index` is `no_index` if there is no such group.
  Array<LightLink> groups;
  /// For each object, the light index of its first face, or `no_index` if NEE never samples it.
  Array<uint32_t> first_light;
  Array<Ball> casters;  ///< Around all that casts caustics.
  /// For photons from afar: the whole scene, its detail, and the casters.
  Array<Ball> photon_targets;
  /// The probability of sampling the environment, and that of the environment or a distant light.
  float environment_probability = 0;
  float infinite_probability = 0;
  uint32_t environment_sun = no_index;  ///< The distant light that turns with the environment.
  bool picks_by_tree = false;           ///< If not, a tree is only for guided paths.
  SmallCdf<3> photon_sources{};         ///< By `PhotonSource`.

  template <template <class> class To, class Convert>
  LightArrays<To> map(Convert&& convert) const {
    return {named(convert(area_lights), "area_lights"),
            named(convert(point_lights), "point_lights"),
            named(convert(distant_lights), "distant_lights"),
            named(convert(by_power), "by_power"),
            named(convert(tree), "tree"),
            named(convert(trails), "trails"),
            named(convert(groups), "groups"),
            named(convert(first_light), "first_light"),
            named(convert(casters), "casters"),
            named(convert(photon_targets), "photon_targets"),
            environment_probability,
            infinite_probability,
            environment_sun,
            picks_by_tree,
            photon_sources};
  }
};

/// The scene's lights. Each method takes the view, which may turn the environment and add others.
/// With `feature::guiding` it also needs the shares that were learned for the shading point.
struct Lights : LightArrays<ConstSpan> {
  Environment environment;

  template <Features F>
  LAMBENT_PORTABLE LightSample sample(const Geometry& geometry, const Appearance& appearance,
                                      const ViewLighting& view, Vec3 from, const Draw& draw,
                                      const LightShares* shares = nullptr,
                                      float time = mid_shutter) const {
    float u = draw.extra();
    if constexpr (has(F, feature::view_lighting)) {
      if (u < view.probability) return view.pick(u).sample(from, draw.point());
      u = min(among_scene_lights(view, u), one_below_one);
    }
    const Choice choice = choose<F>(u, shares);
    LightSample light;
    if (has(F, feature::environment_light) && choice.group == light_group::environment) {
      light = environment.sample(draw.point());
      light.pdf *= environment_share<F>(shares) * scene_share<F>(view);
      if constexpr (has(F, feature::view_lighting)) {
        light.direction = view.from_environment(light.direction);
        light.radiance *= view.strength;
      }
    } else if (has(F, feature::punctual_lights) && choice.group == light_group::distant) {
      light = distant<F>(view, pick_distant(choice.rest), shares).sample(draw.point());
    } else if (!by_power.empty()) {
      const PickedLight picked = pick_local<F>(choice, from, draw.words[2]);
      light = sample_local<F>(geometry, appearance, picked.index, from, draw.point(), time);
      light.pdf *= picked.probability * local_share<F>(choice.group, shares) * scene_share<F>(view);
    }
    return light;
  }

  /// Its pdf leaves out the chance of picking that light.
  template <Features F>
  LAMBENT_PORTABLE LightSample sample_local(const Geometry& geometry, const Appearance& appearance,
                                            uint32_t index, Vec3 from, Vec2 u,
                                            float time = mid_shutter) const {
    return is_point<F>(index) ? point_lights[index - area_lights.size].sample(from)
                              : area_lights[index]
                                    .at<F>(geometry, time)
                                    .template sample<F>(geometry, appearance, from, u);
  }

  LAMBENT_PORTABLE bool has_group(uint32_t group) const {
    if (group == light_group::environment) return environment_probability > 0;
    if (group == light_group::distant) return !distant_lights.empty();
    if (tree.empty()) return group == 0 && !by_power.empty();
    return groups[group].index != no_index;
  }

  /// The chance that a shadow ray would go to a group if nothing had been learned.
  LAMBENT_PORTABLE float unguided_share(uint32_t group, Vec3 from) const {
    if (group == light_group::environment) return environment_probability;
    if (group == light_group::distant) return distant_probability();
    const float local = 1 - infinite_probability;
    if (tree.empty()) return local;
    return local * light_tree_pmf(tree, tree[0].below, from, group, light_group::depth);
  }

  LAMBENT_PORTABLE uint32_t group_of(uint32_t local) const {
    return tree.empty() ? 0 : static_cast<uint32_t>(trails[local] % light_group::local_count);
  }

  /// The chance that a local light is picked, once its group has been. Without guiding, all are one
  /// group.
  template <Features F>
  LAMBENT_PORTABLE float chance_in_group(uint32_t local, Vec3 from) const {
    if (!uses_tree<F>()) return chance_by_power<F>(local);
    if constexpr (has(F, feature::guiding)) {
      return light_tree_pmf(tree, groups[group_of(local)], from,
                            trails[local] >> light_group::depth);
    }
    return light_tree_pmf(tree, tree[0].below, from, trails[local]);
  }

  /// Whether `sample` takes the environment for this draw.
  LAMBENT_PORTABLE bool picks_environment(const ViewLighting& view, const Draw& draw) const {
    return draw.extra() >= view.probability &&
           among_scene_lights(view, draw.extra()) < environment_probability;
  }

  /// The pdf per solid angle with which `sample` returns this point on an emitter, for MIS.
  template <Features F>
  LAMBENT_PORTABLE float pdf(const Geometry& geometry, const ViewLighting& view, Vec3 from,
                             const SurfacePoint& point, const LightShares* shares = nullptr,
                             float time = mid_shutter) const {
    const uint32_t first = first_light[point.object];
    if (first == no_index) return 0;
    const AreaLight& light = area_lights[first + point.face].at<F>(geometry, time);
    if (light.probability == 0) return 0;
    if (is_sphere<F>(light.kind) && !light.sphere.reaches(from, point.position, point.normal)) {
      return 0;
    }
    const float probability = chance_in_group<F>(first + point.face, from);
    if (probability == 0) return 0;
    const uint32_t group = has(F, feature::guiding) ? group_of(first + point.face) : 0;
    return light.pdf<F>(from, point.position) * probability * local_share<F>(group, shares) *
           scene_share<F>(view);
  }

  /// The environment's radiance in a direction, and the pdf with which `sample` returns it.
  template <Features F>
  LAMBENT_PORTABLE EnvironmentValue background(const ViewLighting& view, Vec3 direction,
                                               const LightShares* shares = nullptr) const {
    if constexpr (has(F, feature::view_lighting)) direction = view.to_environment(direction);
    EnvironmentValue value = environment.eval<F>(direction);
    if constexpr (has(F, feature::view_lighting)) value.radiance *= view.strength;
    const bool is_sampled = has(F, feature::environment_light) && environment_probability > 0;
    return {value.radiance,
            is_sampled ? value.pdf * (environment_share<F>(shares) * scene_share<F>(view)) : 0};
  }

  /// One of the distant lights, as the view has it.
  template <Features F>
  LAMBENT_PORTABLE DistantLight distant(const ViewLighting& view, uint32_t index,
                                        const LightShares* shares = nullptr) const {
    DistantLight light = distant_lights[index];
    light.probability *= scene_share<F>(view);
    if constexpr (has(F, feature::guiding)) {
      light.probability *= shares->probability(light_group::distant) / distant_probability();
    }
    if (has(F, feature::view_lighting) && index == environment_sun) {
      light.axis = view.from_environment(light.axis);
      light.irradiance *= view.strength;
    }
    return light;
  }

  LAMBENT_PORTABLE float distant_probability() const {
    return infinite_probability - environment_probability;
  }

  /// `u` is below `distant_probability`.
  LAMBENT_PORTABLE uint32_t pick_distant(float u) const {
    uint32_t index = 0;
    for (; index + 1 < distant_lights.size && u >= distant_lights[index].probability; ++index) {
      u -= distant_lights[index].probability;
    }
    return index;
  }

  template <Features F>
  LAMBENT_PORTABLE float chance_by_power(uint32_t local) const {
    return is_point<F>(local) ? point_lights[local - area_lights.size].probability
                              : area_lights[local].probability;
  }

 private:
  struct Choice {
    uint32_t group;
    float rest;  ///< What is left of the random number, for `pick_distant` or `pick_local`.
  };

  template <Features F>
  LAMBENT_PORTABLE Choice choose(float u, const LightShares* shares) const {
    if constexpr (has(F, feature::guiding)) {
      const auto [group, rest] = shares->sample(u);
      return {group, group == light_group::distant ? rest * distant_probability() : rest};
    }
    const float infinite = infinite_share<F>();
    if (has(F, feature::environment_light) && u < environment_probability) {
      return {light_group::environment};
    }
    if (has(F, feature::punctual_lights) && u < infinite) {
      return {light_group::distant, u - environment_probability};
    }
    return {0, (u - infinite) / (1 - infinite)};
  }

  template <Features F>
  LAMBENT_PORTABLE float environment_share(const LightShares* shares) const {
    if constexpr (has(F, feature::guiding)) return shares->probability(light_group::environment);
    return environment_probability;
  }
  template <Features F>
  LAMBENT_PORTABLE float local_share(uint32_t group, const LightShares* shares) const {
    if constexpr (has(F, feature::guiding)) return shares->probability(group);
    return 1 - infinite_share<F>();
  }
  template <Features F>
  static LAMBENT_PORTABLE float scene_share(const ViewLighting& view) {
    return has(F, feature::view_lighting) ? 1 - view.probability : 1;
  }
  /// Stretches a number that has not picked one of the view's lights back to [0, 1).
  static LAMBENT_PORTABLE float among_scene_lights(const ViewLighting& view, float u) {
    return (u - view.probability) / (1 - view.probability);
  }
  template <Features F>
  LAMBENT_PORTABLE float infinite_share() const {
    return has(F, feature::environment_light | feature::punctual_lights) ? infinite_probability : 0;
  }
  template <Features F>
  LAMBENT_PORTABLE bool uses_tree() const {
    return has(F, feature::guiding) ? !tree.empty() : has(F, feature::light_tree) && picks_by_tree;
  }
  template <Features F>
  LAMBENT_PORTABLE bool is_point(uint32_t local) const {
    return has(F, feature::punctual_lights) && local >= area_lights.size;
  }

  template <Features F>
  LAMBENT_PORTABLE PickedLight pick_local(Choice choice, Vec3 from, uint32_t bits) const {
    if (uses_tree<F>()) {
      const LightLink top = has(F, feature::guiding) ? groups[choice.group] : tree[0].below;
      return sample_light_tree(tree, top, from, bits);
    }
    const uint32_t index = sample_alias(by_power, bits, choice.rest);
    return {index, chance_by_power<F>(index)};
  }
};

}  // namespace lambent::kernel
