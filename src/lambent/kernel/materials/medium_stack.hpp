#pragma once

#include "lambent/kernel/materials/material.hpp"

namespace lambent::kernel {

/// The solids that a path is inside of. The last one entered is the one that it travels through;
/// past four, the outermost is forgotten.
class MediumStack {
 public:
  static constexpr uint32_t medium_limit = 1U << 16;

  LAMBENT_PORTABLE uint32_t current() const { return inner_ % medium_limit; }
  LAMBENT_PORTABLE bool operator==(const MediumStack& other) const {
    return inner_ == other.inner_ && outer_ == other.outer_;
  }

  /// The medium whose index of refraction holds here.
  template <Features F>
  LAMBENT_PORTABLE uint32_t refracting(View<Medium> media) const {
    uint64_t rest = entries();
    while (has(F, feature::volumes) && !media[rest % medium_limit].has_surface) rest >>= 16;
    return rest % medium_limit;
  }

  LAMBENT_PORTABLE MediumStack entering(uint32_t medium) const {
    return MediumStack((entries() << 16) | medium);
  }

  /// Unchanged if the path never entered it.
  LAMBENT_PORTABLE MediumStack leaving(uint32_t medium) const {
    for (uint32_t shift = 0; shift < 64; shift += 16) {
      if (((entries() >> shift) % medium_limit) == medium) {
        const uint64_t later = (uint64_t{1} << shift) - 1;
        return MediumStack((entries() & later) | ((entries() >> 16) & ~later));
      }
    }
    return *this;
  }

  MediumStack() = default;

 private:
  LAMBENT_PORTABLE explicit MediumStack(uint64_t entries)
      : inner_(static_cast<uint32_t>(entries)), outer_(static_cast<uint32_t>(entries >> 32)) {}
  LAMBENT_PORTABLE uint64_t entries() const { return (uint64_t{outer_} << 32) | inner_; }

  // Two words rather than one long one, so that a path needs no more than word alignment.
  uint32_t inner_;
  uint32_t outer_;
};

/// What passing through a surface would do to a path.
struct Boundary {
  MediumStack beyond;
  float relative_ior = 1;

  template <Features F = feature::all>
  static LAMBENT_PORTABLE Boundary of(View<Medium> media, MediumStack around, uint32_t interior,
                                      bool from_front, float wavelength = 0) {
    if (interior == vacuum) return {around};
    const MediumStack beyond = from_front ? around.entering(interior) : around.leaving(interior);
    // A path that leaves what it never entered began inside, or found a hole in the mesh.
    const uint32_t here = !from_front && beyond == around ? interior : around.refracting<F>(media);
    return {beyond,
            media[beyond.refracting<F>(media)].ior_at(wavelength) / media[here].ior_at(wavelength)};
  }
};

}  // namespace lambent::kernel
