// Unbiased free flights and transmittances in grids, by null collisions: Novák, Georgiev, Hanika
// and Jarosz 2018, "Monte Carlo Methods for Volumetric Light Transport Simulation".
#pragma once

#include "lambent/kernel/media/grid.hpp"
#include "lambent/kernel/sampling/hash.hpp"

namespace lambent::kernel {

/// A ray needs as many numbers as it has collisions, which no fixed draws could give.
class RandomSequence {
 public:
  LAMBENT_PORTABLE explicit RandomSequence(uint32_t key)
      : RandomSequence(key, to_unit_float(key)) {}
  /// The first may be a stratified one.
  LAMBENT_PORTABLE RandomSequence(uint32_t key, float first) : key_(key), next_(first) {}

  LAMBENT_PORTABLE float number() {
    const float taken = next_;
    next_ = to_unit_float(hash(key_, ++count_));
    return taken;
  }
  LAMBENT_PORTABLE float optical_depth() { return -std::log(1 - number()); }

 private:
  uint32_t key_, count_ = 0;
  float next_;
};

/// A point where a medium's majorant says that something may happen.
struct Collision {
  const GridMedium* medium = nullptr;
  float distance = 0;
  Rgb density_over_rate{};
};

LAMBENT_PORTABLE uint32_t wrapped_once(uint32_t index, uint32_t count) {
  return index - (index < count ? 0 : count);
}

/// Calls `collide` with the tentative collisions of all media, nearest first, until it returns
/// false. Those of several media are independent, so media may overlap. Returns false if there were
/// so many that the medium must be taken as opaque.
template <class Collide>
LAMBENT_PORTABLE bool for_each_collision(const Grids& grids, const Ray& ray, float limit,
                                         bool with_glow, RandomSequence& random,
                                         const Collide& collide) {
  constexpr uint32_t most_collisions = 1 << 15;
  // All media but one give only their first collision. That one is followed up to the nearest of
  // them, whose medium then takes its place.
  uint32_t count = 0;
  uint32_t followed = 0;
  LAMBENT_KEEP_LOOP
  for (float from = 0; count < most_collisions; ++count) {
    Collision rival{.distance = limit};
    LAMBENT_KEEP_LOOP
    for (uint32_t i = 1; i <= grids.media.size; ++i) {
      const uint32_t index = wrapped_once(followed + i, grids.media.size);
      const GridMedium& medium = grids.media[index];
      if (medium.glows() && !with_glow) continue;
      GridWalk walk(grids, medium, ray, from, rival.distance);
      LAMBENT_KEEP_LOOP
      while (walk.advance(random.optical_depth())) {
        const Collision collision{&medium, walk.distance(), walk.density() / walk.rate()};
        if (index != followed) {
          rival = collision;
          break;
        }
        if (!collide(collision)) return true;
        if (++count >= most_collisions) return false;
      }
    }
    if (rival.medium == nullptr || !collide(rival)) return true;
    from = rival.distance;
    followed = static_cast<uint32_t>(rival.medium - grids.media.data);
  }
  return false;
}

LAMBENT_PORTABLE Rgb real_share(const Collision& collision) {
  return min(collision.density_over_rate * collision.medium->extinction, Rgb::all(1));
}

/// Ratio tracking, with Russian roulette once little is left. The ray's direction is of unit
/// length.
LAMBENT_PORTABLE Rgb grid_transmittance(const Grids& grids, const Ray& ray, float limit,
                                        RandomSequence random) {
  constexpr float least_kept = 0.1f;
  Rgb left = Rgb::all(1);
  const bool has_ended =
      for_each_collision(grids, ray, limit, false, random, [&](const Collision& collision) {
        left *= Rgb::all(1) - real_share(collision);
        const float survival = max_component(left) * (1 / least_kept);
        if (survival < 1) left = random.number() < survival ? left / survival : Rgb{};
        return !is_black(left);
      });
  return has_ended ? left : Rgb{};
}

struct GridFlight {
  float distance;
  Rgb weight = Rgb::all(1);
  uint32_t phase_material = no_index;  ///< Set if it scatters there.
};

/// Delta tracking, with the probabilities that keep the mean of a coloured throughput: Kutz, Habel,
/// Li and Novák 2017, "Spectral and Decomposition Tracking". A black throughput never scatters, and
/// is only dimmed. `emit(distance, radiance)` gets the glow along the way.
template <class Emit>
LAMBENT_PORTABLE GridFlight fly_through(const Grids& grids, const Ray& ray, float limit,
                                        Rgb throughput, RandomSequence random, const Emit& emit) {
  GridFlight flight{limit};
  const bool has_ended =
      for_each_collision(grids, ray, limit, true, random, [&](const Collision& collision) {
        const GridMedium& medium = *collision.medium;
        if (medium.glows()) {
          emit(collision.distance, flight.weight * collision.density_over_rate * medium.emission);
          return true;
        }
        const Rgb real = real_share(collision);
        const Rgb carried = throughput * flight.weight;
        const float chance = average(carried * real) / max(average(carried), 1e-30f);
        if (random.number() >= chance) {
          flight.weight *= (Rgb::all(1) - real) / (1 - chance);
          return !is_black(flight.weight);
        }
        flight = {collision.distance, flight.weight * real * medium.albedo / chance,
                  medium.phase_material};
        if (medium.albedo_grid.channels > 0) {
          flight.weight *=
              min(value_at(grids, medium.albedo_grid, ray.at(flight.distance)), Rgb::all(1));
        }
        return false;
      });
  return has_ended ? flight : GridFlight{limit, {}};
}

}  // namespace lambent::kernel
