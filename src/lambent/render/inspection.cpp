#include "lambent/render/inspection.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include "lambent/base/names.hpp"
#include "lambent/device/cpu/probe.hpp"

namespace lambent {
namespace {

template <class T>
std::string vector_text(Vector3<T> v) {
  return fmt::format("({:.9g}, {:.9g}, {:.9g})", v.x, v.y, v.z);
}

std::string ray_text(const cpu::TracedRay& traced, const bake::Geometry& geometry,
                     const Scene& scene) {
  constexpr std::array<std::string_view, 3> kinds{"camera", "bounce", "shadow"};
  std::string text =
      fmt::format("{} ray from {} along {}, throughput {}, radiance so far {}: ",
                  kinds.at(static_cast<size_t>(traced.kind)),
                  vector_text(to_double(traced.ray.origin) + geometry.origin.position),
                  vector_text(traced.ray.direction), vector_text(traced.throughput),
                  vector_text(traced.radiance));
  if (!traced.hit.found()) return text + "meets nothing\n";
  const uint32_t face = geometry.arrays.primitives.at(traced.hit.primitive).tag().id();
  const kernel::ShapeRecord& shape =
      geometry.arrays.shapes.at(geometry.arrays.faces.at(face).shape);
  return text + fmt::format("meets face {} of shape {} at distance {:.9g}, material {} {}\n",
                            face - shape.first_face, geometry.arrays.faces[face].shape,
                            traced.hit.distance, shape.material,
                            in_quotes(scene.materials.at(shape.material).name));
}

struct PixelEstimate {
  Vec3d mean;
  Vec3d variance;  ///< Of one sample.
  std::optional<uint32_t> settled_at;
};

/// The mean is of the first `count` samples. A few would say little of the noise, so that takes
/// more.
PixelEstimate estimate(const cpu::Probe& probe, kernel::FilmSetup film, uint32_t pixel,
                       uint32_t count) {
  kernel::FilmPixel sum{};
  kernel::FilmPixel squares{};
  film.has_squares = true;
  kernel::Tally tally;
  PixelEstimate result{};
  for (uint32_t sample = 0; sample < max(count, 64U); ++sample) {
    film.add(probe.trace(pixel, sample), sample, sum, squares, tally);
    if (sample < count) result.mean = to_double(sum.mean());
    if (kernel::has_converged(squares)) {
      result.settled_at = min(sample + 1, count);
      break;
    }
  }
  result.variance = kernel::variance_of(sum, squares) * sum.count;
  return result;
}

/// The frame as the renderer has it. If that is guided, the host trains a field of its own.
cpu::Probe probe_of(cpu::HostScene& host, const BakedScene& baked, TrainingPlan plan) {
  baked.for_each_part(Changes::all(), [&](const auto& part) { host.set(part); });
  FrameRequest frame = baked.frame();
  if (plan.photons > 0) {
    host.train({plan, true, UINT32_MAX});
    frame.variant = guided_variant(frame.variant);
  }
  return {host, std::move(frame)};
}

}  // namespace

void replay(const Scene& scene, uint32_t x, uint32_t y, uint32_t sample,
            const std::function<void(const std::string&)>& say) {
  BakedScene baked;
  baked.update(scene, baked.check(scene, Changes::all()));
  const Size size = baked.frame().size();
  if (x >= size.width || y >= size.height) {
    throw InputError(fmt::format("there is no pixel {},{} in a picture of {}x{}", x, y, size.width,
                                 size.height));
  }
  GuidingChoice guiding;
  guiding.update(scene, Changes::all());
  const bool is_guided = guiding.guides(baked, {scene.cameras[0]});
  cpu::HostScene host;
  const kernel::SampleResult result =
      probe_of(host, baked, is_guided ? TrainingPlan::for_picture(size) : TrainingPlan{})
          .trace(y * size.width + x, sample, [&](const cpu::TracedRay& traced) {
            say(ray_text(traced, baked.geometry(), scene));
          });
  say(fmt::format("radiance {}\n", vector_text(result.radiance)));
}

// The CPU draws the same numbers, so most paths are the same. But rounding sends some another way,
// and the CPU takes no more than a few thousand samples, so noise must be allowed for.
Agreement compare_with_cpu(const Renderer& renderer, const Image& picture) {
  constexpr double deviations = 5;
  constexpr double rounding = 0.01;
  const BakedScene& baked = renderer.baked_scene();
  cpu::HostScene host;
  const cpu::Probe probe = probe_of(host, baked, {renderer.statistics().photons});
  const uint32_t device_samples = max(renderer.statistics().samples_per_pixel, 1U);
  const uint32_t host_samples = min(device_samples, 4096U);

  // One from each of as many runs of pixels.
  const uint64_t area = baked.frame().pixel_count;
  Agreement agreement{static_cast<uint32_t>(min<uint64_t>(area, 512))};
  const auto pixel_at = [&](uint32_t i) {
    return static_cast<uint32_t>(i * area / agreement.pixels +
                                 kernel::hash(i) % (area / agreement.pixels));
  };
  std::vector<PixelEstimate> estimates(agreement.pixels);
  tbb::parallel_for(0U, agreement.pixels, [&](uint32_t i) {
    estimates[i] = estimate(probe, baked.frame().film, pixel_at(i), host_samples);
  });

  double usual = 1e-30;
  for (const PixelEstimate& each : estimates) usual += average(each.mean) / agreement.pixels;
  double total = 1e-30;
  double difference = 0;
  double squared_differences = 0;
  for (uint32_t i = 0; i < agreement.pixels; ++i) {
    const auto& [mean, variance, settled_at] = estimates[i];
    const Vec3d found = to_double(picture.pixels()[pixel_at(i)]);
    const Vec3d apart = found - mean;
    const double noise =
        std::sqrt(max_component(variance) * (1.0 / settled_at.value_or(host_samples) +
                                             1.0 / settled_at.value_or(device_samples)));
    const double allowed = deviations * noise + rounding * (max_component(mean) + usual);
    if (!(max_component(abs(apart)) <= allowed)) ++agreement.outliers;
    // A few pixels of a lamp must not make up the mean, and with it the tolerance.
    const double weight = usual / max(usual, max(average(mean), average(found)) / 2);
    total += weight * average(mean);
    difference += weight * average(apart);
    squared_differences += square(weight * average(apart));
  }
  agreement.mean_error = difference / total;
  agreement.mean_tolerance = rounding + deviations * std::sqrt(squared_differences) / total;
  return agreement;
}

}  // namespace lambent
