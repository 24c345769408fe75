// The film: planes of per-pixel sums. Samples are added in the order of their indices, so the sums
// do not depend on which path finished first.
#pragma once

#include "lambent/base/color.hpp"
#include "lambent/kernel/film/aov.hpp"
#include "lambent/kernel/span.hpp"

namespace lambent::kernel {

/// What a finished path leaves behind.
struct alignas(16) SampleResult {
  Rgb radiance;
  uint32_t rays : 30;
  uint32_t covered : 1;         ///< The camera ray met something before the background.
  uint32_t has_camera_hit : 1;  ///< Its CameraHit was recorded for the AOVs.
};

struct Tally {
  uint64_t rays = 0;
  uint64_t nonfinite_samples = 0;
  uint64_t skipped_samples = 0;  ///< Of pixels that had converged.

  LAMBENT_PORTABLE Tally& operator+=(const Tally& other) {
    rays += other.rays;
    nonfinite_samples += other.nonfinite_samples;
    skipped_samples += other.skipped_samples;
    return *this;
  }
};

/// One pixel of one plane. Zero bytes are an empty pixel.
struct FilmPixel {
  Vec3d sum;         ///< A float sum would be 1% off at a million samples.
  uint32_t count;    ///< Of the samples in the sum.
  uint32_t covered;  ///< Of those, in the plane of colour.

  LAMBENT_PORTABLE float coverage() const {
    return static_cast<float>(covered / max(1.0 * count, 1.0));
  }
  LAMBENT_PORTABLE Rgb mean() const {
    return count == 0 ? Rgb{} : to_float(sum / static_cast<double>(count));
  }
};

/// A film's planes are its colour, the squares of the colour's samples if it measures variance, and
/// then one for each AOV that rays give.
inline constexpr uint32_t color_plane = 0;
/// Its `count` is 1 once adaptive sampling has stopped the pixel, and else 0. Its `covered` is then
/// the number of samples that the pixel took, or 0 if they are from release 0.2.
inline constexpr uint32_t squares_plane = 1;

LAMBENT_PORTABLE bool has_converged(const FilmPixel& squares) { return squares.count != 0; }

/// Of the pixel's mean, if its samples were independent.
LAMBENT_PORTABLE Vec3d variance_of(const FilmPixel& color, const FilmPixel& squares) {
  const double n = color.count;
  if (n < 2) return {};
  return max(squares.sum - color.sum * color.sum / n, Vec3d{}) / (n * (n - 1));
}

/// Adjacent planes that hold AOVs of one source.
struct AovPlanes {
  uint32_t first = 0;
  uint32_t count = 0;
  std::array<Aov, aov_table.size()> aovs{};

  AovPlanes() = default;
  AovPlanes(AovSet wanted, AovSource source, uint32_t first_plane) : first(first_plane) {
    for (const Aov aov : wanted.members()) {
      if (info_of(aov).source == source) aovs.at(count++) = aov;
    }
  }
  LAMBENT_PORTABLE uint32_t end() const { return first + count; }
};

/// Which planes a film has, and how samples are added to them.
struct FilmSetup {
  /// Adaptive sampling tests a pixel at multiples of this many samples.
  static constexpr uint32_t convergence_step = 16;
  /// AOVs average a pixel's first samples, up to this many. So they cost a long render nothing, and
  /// a checkpoint need not hold them: those camera rays are soon traced again.
  static constexpr uint32_t most_aov_samples = 256;

  float clamp = 0;            ///< 0 is none.
  float noise_threshold = 0;  ///< Likewise.
  bool has_squares = false;
  bool coverage_matters = false;  ///< The background is transparent.
  AovPlanes averaged{}, centred{};

  void set_aovs(AovSet aovs) {
    averaged = {aovs, AovSource::camera_rays, has_squares ? 2U : 1U};
    centred = {aovs, AovSource::centre_ray, averaged.end()};
  }
  uint32_t plane_count() const { return (has_squares ? 2 : 1) + averaged.count + centred.count; }
  /// The AOV must have one.
  LAMBENT_PORTABLE uint32_t plane_of(Aov aov) const {
    uint32_t plane = 0;
    for (uint32_t i = 0; i < aov_table_size; ++i) {
      if (i < averaged.count && averaged.aovs[i] == aov) plane = averaged.first + i;
      if (i < centred.count && centred.aovs[i] == aov) plane = centred.first + i;
    }
    return plane;
  }

  LAMBENT_PORTABLE bool is_adaptive() const { return noise_threshold > 0; }
  /// Whether a batch may leave out pixels that have converged, or that see nothing.
  bool may_skip_pixels() const { return is_adaptive() || coverage_matters; }

  /// Adds a pixel's sample number `index`. One that is not finite is counted and dropped. It looks
  /// at no other pixel, so the picture does not depend on how pixels are shared out.
  LAMBENT_PORTABLE void add(SampleResult sample, uint32_t index, FilmPixel& color,
                            FilmPixel& squares, Tally& tally) const {
    if (has_converged(squares)) {
      ++tally.skipped_samples;
      return;
    }
    const float peak = max_component(sample.radiance);
    if (clamp > 0 && peak > clamp) sample.radiance *= clamp / peak;
    tally.rays += sample.rays;
    if (is_finite(sample.radiance)) {
      const Vec3d radiance = to_double(sample.radiance);
      color.sum += radiance;
      ++color.count;
      color.covered += sample.covered;
      if (has_squares) squares.sum += radiance * radiance;
    } else {
      ++tally.nonfinite_samples;
    }
    if (is_adaptive() && (index + 1) % convergence_step == 0 && is_converged(color, squares)) {
      squares.count = 1;
      squares.covered = index + 1;
    }
  }

 private:
  static constexpr uint32_t aov_table_size = aov_table.size();

  // The error is relative, as in `diff`. Samples that agree may all have missed something, so it
  // counts as if one more had been off by the pixel's own brightness.
  LAMBENT_PORTABLE bool is_converged(const FilmPixel& color, const FilmPixel& squares) const {
    const double n = max(color.count, 1U);
    const Vec3d mean = color.sum / n;
    double error = average(variance_of(color, squares) / (mean * mean + Vec3d::all(0.01)));
    if (coverage_matters) error = max(error, color.covered * (n - color.covered) / (n * n * n));
    return error + 1 / (n * n) <= square(double{noise_threshold});
  }
};

/// The planes, one after another, in the memory of the device.
struct Film {
  FilmSetup setup;
  uint32_t pixel_count;
  Span<FilmPixel> planes;

  LAMBENT_PORTABLE FilmPixel& at(uint32_t plane, uint32_t pixel) const {
    return planes.part(plane * pixel_count, pixel_count)[pixel];
  }
  LAMBENT_PORTABLE FilmPixel squares_at(uint32_t pixel) const {
    return setup.has_squares ? at(squares_plane, pixel) : FilmPixel{};
  }

  /// Adds `result_of(i)` to a pixel's colour as its sample `first + i`, for each i below `count`.
  template <class ResultOf>
  LAMBENT_PORTABLE Tally add_samples(uint32_t pixel, uint32_t first, uint32_t count,
                                     const ResultOf& result_of) const {
    FilmPixel color = at(color_plane, pixel);
    FilmPixel squares = squares_at(pixel);
    Tally tally;
    for (uint32_t i = 0; i < count; ++i) setup.add(result_of(i), first + i, color, squares, tally);
    at(color_plane, pixel) = color;
    if (setup.has_squares) at(squares_plane, pixel) = squares;
    return tally;
  }

  /// Sets and returns the number of samples that a pixel's averaged AOVs are the means of, once its
  /// colour has been offered `samples`.
  LAMBENT_PORTABLE uint32_t count_aov_samples(uint32_t pixel, uint32_t samples) const {
    samples = min(samples, FilmSetup::most_aov_samples);
    if (const FilmPixel squares = squares_at(pixel); has_converged(squares)) {
      samples = min(samples, max(squares.covered, at(color_plane, pixel).count));
    }
    for (uint32_t plane = setup.averaged.first; plane < setup.averaged.end(); ++plane) {
      at(plane, pixel).count = samples;
    }
    return samples;
  }
};

/// One thread adds up a pixel's samples, so a tiny frame must not have too many in a batch.
inline constexpr uint32_t most_samples_in_a_pass = 1 << 14;

/// How far a render has come. It does not depend on the device, or on how the work was cut.
struct Position {
  uint32_t samples = 0;  ///< That every pixel has.
  /// In the middle of a pass, the pixels before `next_pixel` have `pass_samples` more. Else both
  /// are 0.
  uint32_t pass_samples = 0;
  uint32_t next_pixel = 0;

  friend bool operator==(Position, Position) = default;
};

}  // namespace lambent::kernel
