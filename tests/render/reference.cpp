#include "render/reference.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/image/compare.hpp"
#include "lambent/image/tone_map.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/io/output_file.hpp"

namespace lambent::test {
namespace {

/// Regions of one size, and how far each may be from the reference: some standard errors, more
/// where there are more regions, and a share of its value for what rounding does on other devices.
struct Scale {
  uint32_t side;
  double standard_errors;
  double slack;
};
constexpr std::array<Scale, 4> scales{
    {{image_side_range.high, 4.5, 0.002}, {16, 5, 0.005}, {4, 6, 0.01}, {1, 7, 0.03}}};

/// Differences well below this radiance are too dark to matter.
constexpr float darkness = 1e-3f;

struct Region {
  uint32_t left, top, right, bottom;

  template <class Term>
  double sum(const Term& term) const {
    double total = 0;
    for (uint32_t y = top; y < bottom; ++y) {
      for (uint32_t x = left; x < right; ++x) total += term(x, y);
    }
    return total;
  }
};

std::vector<Region> tiles(Size size, uint32_t side) {
  std::vector<Region> regions;
  for (uint32_t y = 0; y < size.height; y += side) {
    for (uint32_t x = 0; x < size.width; x += side) {
      regions.push_back({x, y, min(x + side, size.width), min(y + side, size.height)});
    }
  }
  return regions;
}

/// Quiet pixels count by their relative error, and noisy ones less. A weight comes from the pixels
/// around, because one that followed a pixel's own luck would favour those that came out too dark.
Raster<double> pixel_weights(const Reference& reference, int channel) {
  constexpr uint32_t reach = 2;
  const Size size = reference.mean.size();
  Raster<double> weights(size);
  for (const Region& pixel : tiles(size, 1)) {
    const Region around{max(pixel.left, reach) - reach, max(pixel.top, reach) - reach,
                        min(pixel.right + reach, size.width),
                        min(pixel.bottom + reach, size.height)};
    const auto average = [&](const Image& image) {
      return around.sum([&](uint32_t x, uint32_t y) { return image.at(x, y)[channel]; }) /
             ((around.right - around.left) * (around.bottom - around.top));
    };
    const double level = average(reference.mean) + darkness;
    weights.at(pixel.left, pixel.top) = level / (square(level) + average(reference.variance));
  }
  return weights;
}

struct Moments {
  double mean = 0;
  double variance = 0;
};

template <class Measure>
Moments moments(const Runs& runs, const Measure& measure) {
  const auto count = static_cast<double>(runs.images.size());
  Moments result;
  for (const Image& image : runs.images) result.mean += measure(image) / count;
  for (const Image& image : runs.images) {
    result.variance += square(measure(image) - result.mean) / (count - 1);
  }
  return result;
}

template <class Select>
Image map_moments(const Runs& runs, const Select& select) {
  Image result(runs.images.front().size());
  for (size_t pixel = 0; pixel < result.pixels().size(); ++pixel) {
    for (int channel = 0; channel < 3; ++channel) {
      const auto value = [&](const Image& image) { return image.pixels()[pixel][channel]; };
      result.pixels()[pixel].set(channel, static_cast<float>(select(moments(runs, value))));
    }
  }
  return result;
}

/// Both are relative to the reference's value.
struct Deviation {
  double difference;
  double standard_error;
};

Deviation deviation(const Runs& runs, const Reference& reference, const Region& region, int channel,
                    const Raster<double>& weights) {
  const auto weighted = [&](const Image& image) {
    return region.sum([&](uint32_t x, uint32_t y) {
      return weights.at(x, y) * (image.at(x, y)[channel] + darkness);
    });
  };
  const double sample_variance = region.sum([&](uint32_t x, uint32_t y) {
    return square(weights.at(x, y)) * reference.variance.at(x, y)[channel];
  });
  const Moments found = moments(runs, weighted);
  // The runs' own spread covers fireflies that the reference missed, and its variance the reverse.
  const double variance = max(found.variance / static_cast<double>(runs.images.size()),
                              sample_variance / runs.samples) +
                          sample_variance / reference.samples;
  const double expected = weighted(reference.mean);
  return {found.mean / expected - 1, std::sqrt(variance) / expected};
}

}  // namespace

Image Runs::mean() const {
  return map_moments(*this, [](Moments pixel) { return pixel.mean; });
}

Runs render_runs(Renderer& renderer, Scene scene, uint32_t count) {
  scene.settings.spp = scene.settings.spp.value() / count;
  scene.settings.seed *= count;
  Runs runs{.samples = *scene.settings.spp * count};
  for (uint32_t run = 0; run < count; ++run, ++scene.settings.seed) {
    renderer.set_scene(scene, run == 0 ? Changes::all() : Changes{});
    renderer.render();
    if (renderer.statistics().nonfinite_samples > 0) throw SystemError("a sample was not finite");
    runs.images.push_back(renderer.image());
  }
  return runs;
}

Reference Reference::render(Renderer& renderer, Scene scene) {
  // Independent samples have the variance that every better sampler stays under.
  scene.settings.sampler = SamplerKind::random;
  scene.settings.guiding = Guiding::off;
  scene.settings.seed = uint64_t{1} << 40;
  const uint32_t count = min(scene.settings.spp.value(), 256U);
  const Runs runs = render_runs(renderer, std::move(scene), count);
  return {runs.mean(),
          map_moments(runs, [&](Moments pixel) { return pixel.variance * runs.samples / count; }),
          runs.samples};
}

Reference Reference::read(const std::filesystem::path& folder) {
  return {read_image(folder / "mean.exr"), read_image(folder / "variance.exr"),
          static_cast<uint32_t>(std::stoul(read_file(folder / "samples.txt")))};
}

void Reference::write(const std::filesystem::path& folder) const {
  std::filesystem::create_directories(folder);
  write_image(folder / "mean.exr", mean, {});
  write_image(folder / "variance.exr", variance, {});
  write_file(folder / "samples.txt", fmt::format("{}\n", samples));
}

Verdict judge(const Runs& runs, const Reference& reference) {
  constexpr std::array channel_names{"red", "green", "blue"};
  Verdict worst;
  for (int channel = 0; channel < 3; ++channel) {
    const Raster<double> weights = pixel_weights(reference, channel);
    for (const Scale& scale : scales) {
      for (const Region& region : tiles(reference.mean.size(), scale.side)) {
        const Deviation found = deviation(runs, reference, region, channel, weights);
        const double limit = scale.standard_errors * found.standard_error + scale.slack;
        const auto share = min<double>(std::abs(found.difference) / limit, infinity);
        if (share <= worst.share_of_limit) continue;
        worst = {share,
                 fmt::format("{} in the {}x{} pixels from ({}, {}) is {:+.2f}% off; noise explains "
                             "up to {:.2f}%",
                             channel_names[channel], region.right - region.left,
                             region.bottom - region.top, region.left, region.top,
                             100 * found.difference, 100 * limit)};
      }
    }
  }
  return worst;
}

void write_side_by_side(const std::filesystem::path& file, const Image& picture,
                        const Image& reference) {
  const std::array panels{decode_srgb(to_display(picture, {})),
                          decode_srgb(to_display(reference, {})), heat_map(picture, reference)};
  const uint32_t width = picture.width();
  const uint32_t zoom = max(384 / width, 1U);
  Image sheet({3 * width * zoom, picture.height() * zoom});
  for (uint32_t y = 0; y < sheet.height(); ++y) {
    for (uint32_t x = 0; x < sheet.width(); ++x) {
      sheet.at(x, y) = panels[x / zoom / width].at(x / zoom % width, y / zoom);
    }
  }
  std::filesystem::create_directories(file.parent_path());
  write_image(file, sheet, {.tone_map = ToneMap::srgb});
}

std::vector<std::string> scene_names(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".json") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace lambent::test
