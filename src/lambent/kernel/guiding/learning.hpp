// From photons to the guiding field. A probability that is in proportion to the root of its part of
// the second moment minimizes variance: Rath et al. 2020, "Variance-Aware Path Guiding".
#pragma once

#include "lambent/kernel/guiding/photons.hpp"
#include "lambent/kernel/guiding/training_data.hpp"

namespace lambent::kernel {

/// The steps of training. Each is called for many indices at once, in any order.
struct Learning : TrainingData {
  static constexpr uint32_t side = DirectionBin::side;

  /// Every `stride`th photon from `first` to before `end`. It is a template so that nvcc does not
  /// compile the integrator for the host too.
  template <RandomStreams Streams = NoStreams>
  LAMBENT_PORTABLE void trace_photons(uint32_t first, uint32_t end, uint32_t stride) const {
    PhotonTracer<Streams>(job).trace(first, end, stride, [&](const Deposit& deposit) {
      if (samples.empty()) {
        add(deposit);
      } else if (deposit.number < SurfaceSample::most_per_photon) {
        samples[deposit.photon * SurfaceSample::most_per_photon + deposit.number] = {
            deposit.position, deposit.normal, deposit.flux,
            max(deposit.bounce_score, deposit.group_score)};
      }
    });
  }

  /// The first step from the sums to the field. It leaves each bin's weight in its column, and the
  /// row's sum in `rows`. Bins with few photons around them get less than that sum counts on, which
  /// leaves the rest to the BSDF.
  LAMBENT_PORTABLE void weigh_row(uint32_t cell, uint32_t row) const {
    DirectionMap& map = directions[cell];
    float sum = 0;
    LAMBENT_KEEP_LOOP
    for (uint32_t column = 0; column < side; ++column) {
      const DirectionBin bin{column, row};
      const float solid_angle = DirectionBin::solid_angle_at(bin.centre());
      const auto [moment, photons] = smoothed(sums[cell], bin);
      const float weight = solid_angle * std::pow(moment / solid_angle, 1 / (1 + score_power));
      map.columns[row].ends[column] = weight * photons / (photons + 1);
      sum += weight;
    }
    map.rows.ends[row] = sum;
  }

  /// The second step, once all of the cell's rows have had the first.
  LAMBENT_PORTABLE void finish_cell(uint32_t cell) const {
    const float area = extents[cell].area;
    // A path is dear to start and to bring this far, so roulette spares more than the light asks.
    constexpr float leniency = 3;
    // The estimates of irradiance are rough, so a power below 1 softens their ratios.
    const auto brightness = [&](uint64_t flux) {
      return area > 0 ? std::pow(static_cast<float>(flux) / area, 0.7f) : 0;
    };
    cells[cell].brightness = brightness(sums[cell].flux);
    cells[cell].brightness_by_bounces = leniency * brightness(sums[cell].flux_for_bounces);
    cells[cell].share = finish_directions(directions[cell]);
    finish_lights(cell);
  }

 private:
  /// A power of 1 gives the second moment, and 0 the light alone. Between them the map is nearly as
  /// good as the former would be, and far less noisy.
  static constexpr float score_power = 0.7f;

  LAMBENT_PORTABLE void add(const Deposit& deposit) const {
    CellSums& sum = sums[deposit.cell];
    const float flux = deposit.flux / typical_flux;
    CellSums::add(sum.flux, flux);
    CellSums::add(sum.flux_for_bounces, flux * deposit.bounce_weight);
    if (deposit.group != no_index) {
      CellSums::add(sum.group_moments[deposit.group], flux * deposit.group_score / typical_score);
      add_atomically(sum.direct_count, 1U);
    }
    const Vec3 local = Frame::around(cells[deposit.cell].normal).to_local(deposit.towards_light);
    if (!(local.z > 0 && deposit.bounce_score > 0)) return;
    const auto [column, row] = DirectionBin::of(local);
    CellSums::add(
        sum.moments[row][column],
        flux * deposit.bounce_weight * std::pow(deposit.bounce_score / typical_score, score_power));
    add_atomically(sum.counts[row][column], 1U);
  }

  struct Smoothed {
    float moment = 0;
    float photons = 0;  ///< In the bin and around it.
  };

  /// The fewer photons a bin has, the more of its sum it shares with its neighbours.
  static LAMBENT_PORTABLE Smoothed smoothed(const CellSums& from, DirectionBin bin) {
    Smoothed sum;
    for (int down = -2; down <= 2; ++down) {
      for (int across = -2; across <= 2; ++across) {
        const uint32_t row = bin.row + down;
        const uint32_t column = bin.column + across;
        if (row >= side || column >= side || from.counts[row][column] == 0) continue;
        const auto photons = static_cast<float>(from.counts[row][column]);
        const float falloff = 0.02f + 0.9f * std::exp2(-photons / 6);
        const auto gaussian = [&](int step) {
          return step == 0 ? 1 : step * step == 1 ? falloff : square(square(falloff));
        };
        sum.moment += static_cast<float>(from.moments[row][column]) * gaussian(down) *
                      gaussian(across) / square(1 + 2 * gaussian(1) + 2 * gaussian(2));
        sum.photons += photons;
      }
    }
    return sum;
  }

  /// The map keeps only what BSDF sampling leaves short of the ideal (Karlík et al. 2019, "MIS
  /// Compensation"). The more that is, the larger the share of the samples that it returns.
  static LAMBENT_PORTABLE float finish_directions(DirectionMap& map) {
    constexpr float left_to_bsdf = 0.5f;
    constexpr float excess_for_half = 0.45f;
    const float total = map.rows.normalize();
    LAMBENT_KEEP_LOOP
    for (uint32_t row = 0; row < side; ++row) {
      LAMBENT_KEEP_LOOP
      for (uint32_t column = 0; column < side; ++column) {
        const Vec3 direction = DirectionBin{column, row}.centre();
        const float by_bsdf =
            cosine_hemisphere_pdf(direction) * DirectionBin::solid_angle_at(direction);
        float& weight = map.columns[row].ends[column];
        weight = total > 0 ? max(weight / total - left_to_bsdf * by_bsdf, 0.0f) : 0;
      }
      map.rows.ends[row] = map.columns[row].normalize();
    }
    const float excess = map.rows.normalize();
    return excess / (excess + excess_for_half);
  }

  /// Few photons may well have missed a light that matters, so every group keeps a share.
  LAMBENT_PORTABLE void finish_lights(uint32_t cell) const {
    const auto learned = [&](uint32_t group) {
      return std::sqrt(static_cast<float>(sums[cell].group_moments[group]));
    };
    float learned_sum = 0;
    float group_count = 0;
    LAMBENT_KEEP_LOOP
    for (uint32_t group = 0; group < light_group::count; ++group) {
      learned_sum += learned(group);
      group_count += job.lights.has_group(group) ? 1 : 0;
    }
    const auto seen = static_cast<float>(sums[cell].direct_count);
    const float trust = learned_sum > 0 ? 0.9f * seen / (seen + 16) : 0;
    LAMBENT_KEEP_LOOP
    for (uint32_t group = 0; group < light_group::count; ++group) {
      lights[cell].ends[group] = 0;
      if (!job.lights.has_group(group)) continue;
      const float usual = job.lights.unguided_share(group, extents[cell].centre);
      lights[cell].ends[group] =
          mix(mix(usual, 1 / group_count, 0.25f), learned(group) / max(learned_sum, 1.0f), trust);
    }
    lights[cell].normalize();
  }
};

}  // namespace lambent::kernel
