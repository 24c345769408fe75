// What a device holds while it trains the guiding field.
#pragma once

#include "lambent/kernel/integrator/job.hpp"

namespace lambent::kernel {

/// Photons belong to no pixel. They take Sobol points, which need no stream.
struct NoStreams {
  static LAMBENT_PORTABLE uint32_t key(uint32_t /*pixel*/) { return 0; }
  static LAMBENT_PORTABLE Block block(uint32_t /*pixel*/, uint64_t /*index*/) { return {}; }
};

struct PhotonJob : Job<NoStreams> {
  /// The one view is only for the integrator to refer to.
  static PhotonJob in(const SceneView& scene, ConstSpan<ViewSetup> one_view,
                      ConstSpan<SobolTable> sobol) {
    return {{scene,
             {.width = 1, .pixels_per_view = 1, .max_depth = 32},
             one_view,
             {SamplerKind::sobol, {}, sobol}}};
  }
};

/// What the photons have left in one cell. Sums are whole numbers of a small unit, so the order of
/// adding cannot change them.
struct CellSums {
  static constexpr uint32_t side = DirectionBin::side;

  std::array<std::array<uint64_t, side>, side> moments;  ///< By row and column.
  std::array<std::array<uint32_t, side>, side> counts;
  std::array<uint64_t, light_group::count> group_moments;
  uint64_t flux, flux_for_bounces;
  uint32_t direct_count;

  /// For terms that are typically near 1. Sixteen million of the largest do not overflow.
  static LAMBENT_PORTABLE void add(uint64_t& sum, float term) {
    const float units = term * 0x1p20f;
    if (units >= 0.5f) add_atomically(sum, static_cast<uint64_t>(min(units + 0.5f, 0x1p40f)));
  }
};

/// A photon's deposit, for deciding where the cells are to be. Its flux is 0 if there is none.
struct SurfaceSample {
  static constexpr uint32_t most_per_photon = 4;

  Vec3 position;
  Vec3 normal;
  float flux;
  float score;
};

/// Where a cell's surfaces are.
struct CellExtent {
  Vec3 centre;
  float area;  ///< Estimated from how the samples spread. Zero if that is not known.
};

struct TrainingData {
  PhotonJob job;  ///< Its field is a view of the next three.
  Span<GuidingCell> cells;
  Span<DirectionMap> directions;
  Span<LightShares> lights;
  ConstSpan<CellExtent> extents;
  Span<CellSums> sums;
  /// While there are any, deposits go here and not to `sums`. Each photon has its own places.
  Span<SurfaceSample> samples;
  float typical_flux = 1;
  float typical_score = 1;
};

}  // namespace lambent::kernel
