#pragma once

#include "lambent/kernel/guiding/field.hpp"
#include "lambent/kernel/integrator/path.hpp"

namespace lambent::kernel {

/// A BSDF whose directions come partly from the guiding field. Its pdf is that of the mixture,
/// which makes it MIS with the balance heuristic.
template <class Bsdf>
class GuidedBsdf {
 public:
  /// `frame` is the shading frame.
  LAMBENT_PORTABLE GuidedBsdf(const Bsdf& bsdf, const GuidingField& field, uint32_t cell,
                              const Frame& frame)
      : bsdf_(bsdf),
        field_(field),
        frame_(frame),
        cell_(cell),
        share_(field.cells[cell].share * wide_share()) {}

  LAMBENT_PORTABLE BsdfValue eval(Vec3 light) const {
    const BsdfValue own = bsdf_.eval(light);
    last_gain_ = 1;
    if (!(share_ > 0 && own.pdf > 0)) return own;
    const float pdf = mix(own.pdf, field_.pdf(cell_, frame_.to_world(light)), share_);
    last_gain_ = min(pdf / own.pdf, 1e6f);
    return {own.value, pdf};
  }

  LAMBENT_PORTABLE BsdfSample pick(Vec2 u, float lobe) const {
    if (lobe < share_) return BsdfSample::towards(frame_.to_local(field_.sample(cell_, u)));
    const float own_lobe = min((lobe - share_) / (1 - share_), one_below_one);
    BsdfSample own;
    if constexpr (requires { bsdf_.pick(u, lobe); }) {
      own = bsdf_.pick(u, own_lobe);
    } else {
      own = bsdf_.sample(u, own_lobe);
    }
    own.weight = own.weight / (1 - share_);
    return own;
  }

  LAMBENT_PORTABLE BsdfSample sample(Vec2 u, float lobe) const {
    return weigh(*this, pick(u, lobe));
  }

  /// Moves the outlook on to the direction that `eval` was last given, and returns by what factor
  /// that makes the path more worth keeping. A direction that the field favours has a low weight,
  /// and as much more light.
  LAMBENT_PORTABLE float update(Outlook& outlook) const {
    const GuidingCell& cell = field_.cells[cell_];
    if (wide_share() < least_matte_share || cell.brightness == 0) return last_gain_;
    if (outlook.first_brightness == 0) outlook.first_brightness = cell.brightness;
    const float ratio = cell.brightness_by_bounces / outlook.first_brightness;
    const float before = outlook.promise;
    outlook.promise = last_gain_ * clamp(ratio, 0.65f, 256.0f);
    return outlook.promise / before;
  }

 private:
  static constexpr float least_matte_share = 0.3f;

  LAMBENT_PORTABLE float wide_share() const {
    if constexpr (requires { bsdf_.wide_share(); }) {
      return bsdf_.wide_share();
    } else {
      return 0;
    }
  }

  const Bsdf& bsdf_;
  const GuidingField& field_;
  const Frame& frame_;
  uint32_t cell_;
  float share_;
  mutable float last_gain_ = 1;  ///< How many times likelier the field made that direction.
};

}  // namespace lambent::kernel
