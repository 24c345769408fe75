// Picks the point, spot or directional light that a vertex looks for through glass and mirrors.
#pragma once

#include "lambent/kernel/lights/lights.hpp"

namespace lambent::kernel {

/// Keeps one of the lights that it is offered, in proportion to what each would give the point with
/// nothing in the way. It ignores where a spot points, since a mirror may send that light anywhere.
class DeltaLightPick {
 public:
  LAMBENT_PORTABLE DeltaLightPick(const Lights& lights, const ViewLighting& view, Vec3 point,
                                  uint32_t bits)
      : point_(point), reservoir_(to_unit_float(bits)) {
    LAMBENT_KEEP_LOOP
    for (uint32_t i = 0; i < view.count; ++i) offer(view.lights[i], 1);
    LAMBENT_KEEP_LOOP
    for (uint32_t i = 0; i < lights.distant_lights.size; ++i) {
      offer({.kind = ViewLight::Kind::distant, .distant = lights.distant<feature::all>(view, i)},
            1);
    }
    const bool takes_all = lights.point_lights.size <= most_candidates;
    LAMBENT_KEEP_LOOP
    for (uint32_t i = 0; i < min(lights.point_lights.size, +most_candidates); ++i) {
      const PickedLight picked = takes_all ? PickedLight{i, 1} : candidate(lights, hash(bits, i));
      if (picked.probability > 0) {
        offer({.point = lights.point_lights[picked.index]}, 1 / picked.probability);
      }
    }
  }

  LAMBENT_PORTABLE const ViewLight& light() const { return kept_; }
  /// What that light must be multiplied by to stand for all. Zero if there is none.
  LAMBENT_PORTABLE float weight() const {
    return kept_worth_ > 0 ? reservoir_.total() / kept_worth_ : 0;
  }

 private:
  static constexpr uint32_t most_candidates = 16;

  /// One of the scene's point lights, and how often it is expected among all candidates. Half come
  /// from the light tree, and half by power, which never leaves a light out.
  LAMBENT_PORTABLE PickedLight candidate(const Lights& lights, uint32_t bits) const {
    const bool has_tree = !lights.tree.empty();
    const PickedLight picked =
        has_tree && bits % 2 == 0
            ? sample_light_tree(lights.tree, lights.tree[0].below, point_, hash(bits))
            : PickedLight{sample_alias(lights.by_power, bits, to_unit_float(hash(bits))), 1};
    if (!(picked.probability > 0) || picked.index < lights.area_lights.size) return {0, 0};
    const float by_power = lights.chance_by_power<feature::all>(picked.index);
    const float by_tree = has_tree ? light_tree_pmf(lights.tree, lights.tree[0].below, point_,
                                                    lights.trails[picked.index])
                                   : by_power;
    return {picked.index - lights.area_lights.size,
            (by_power + by_tree) * (most_candidates / 2.0f)};
  }

  /// The light stands for `count` like it.
  LAMBENT_PORTABLE void offer(const ViewLight& light, float count) {
    if (!light.is_delta()) return;
    const float worth =
        light.kind == ViewLight::Kind::point
            ? average(light.point.intensity) / length_squared(light.point.position - point_)
            : average(light.distant.irradiance);
    if (!(worth > 0 && worth < infinity) || !reservoir_.offer(worth * count)) return;
    kept_ = light;
    kept_worth_ = worth;
  }

  Vec3 point_;
  Reservoir reservoir_;
  ViewLight kept_;
  float kept_worth_ = 0;
};

}  // namespace lambent::kernel
