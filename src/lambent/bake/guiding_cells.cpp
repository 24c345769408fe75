#include "lambent/bake/guiding_cells.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

namespace lambent::bake {
namespace {

using kernel::SurfaceSample;

constexpr size_t least_samples_to_split = 12;

/// A few hundred samples tell enough about all of them.
size_t stride_for(size_t count) { return count / 512 + 1; }

/// Samples that may become a cell.
struct Region {
  std::span<SurfaceSample> samples;
  uint32_t node = 0;
  Vec3 mean{};
  Vec3 variance{};
  int axis = 0;  ///< To split it across, and where.
  float place = 0;
  double priority = 0;

  Region() = default;
  Region(std::span<SurfaceSample> its_samples, uint32_t its_node)
      : samples(its_samples), node(its_node) {
    if (samples.empty()) return;
    const Vec3d first = to_double(samples[0].position);
    Vec3d sum{};
    Vec3d squares{};
    double count = 0;
    for (size_t i = 0; i < samples.size(); i += stride_for(samples.size()), ++count) {
      const Vec3d offset = to_double(samples[i].position) - first;
      sum += offset;
      squares += offset * offset;
    }
    mean = to_float(first + sum / count);
    variance = to_float(max(squares / count - sum * sum / square(count), Vec3d{}));
    if (samples.size() >= least_samples_to_split) plan_split();
  }

  /// A dim surface in front of a bright one has too few samples to show in the variance, and would
  /// be guided by the other's light. So along the way that they face, the whole range counts.
  void plan_split() {
    axis = variance.x >= max(variance.y, variance.z) ? 0 : variance.y >= variance.z ? 1 : 2;
    place = mean[axis];
    const double spread = variance[axis];

    const auto depth_axis = static_cast<int>(kernel::facing_of(samples[0].normal) / 2);
    float low = infinity;
    float high = -infinity;
    for (const SurfaceSample& sample : samples) {
      low = min(low, sample.position[depth_axis]);
      high = max(high, sample.position[depth_axis]);
    }
    if (square(double{high} - low) / 12 > spread) {
      axis = depth_axis;
      place = std::midpoint(low, high);
    }
    // By count alone, dim parts of a scene would get few cells, though they may be all that is
    // seen.
    priority = static_cast<double>(samples.size()) * std::pow(spread, 1.5);
  }

  /// That of a rectangle with the same spread.
  float area() const {
    const Vec3d v = to_double(variance);
    return static_cast<float>(12 * std::sqrt(v.x * v.y + v.y * v.z + v.z * v.x));
  }

  Vec3 mean_normal() const {
    Vec3 sum{};
    for (size_t i = 0; i < samples.size(); i += stride_for(samples.size()))
      sum += samples[i].normal;
    return samples.empty() ? Vec3{0, 0, 1} : normalize(sum);
  }

  /// Ties are broken, so that no sort has a choice.
  bool is_split_before(const Region& other) const {
    return std::tie(priority, node) > std::tie(other.priority, other.node);
  }

  /// Makes its node the parent of that one and the next, and returns their regions.
  std::pair<Region, Region> split(std::span<kernel::GuidingNode> nodes, uint32_t first) const {
    // With no branch to mispredict, this is twice as fast as std::partition.
    size_t below = 0;
    for (SurfaceSample& sample : samples) {
      const bool is_below = sample.position[axis] < place;
      std::swap(sample, samples[below]);
      below += is_below ? 1 : 0;
    }
    nodes[node] = {place, static_cast<uint32_t>(axis), first};
    return {{samples.first(below), first}, {samples.subspan(below), first + 1}};
  }
};

/// Splits the regions that need it most, and no more than `most`. Returns how many. At first that
/// is all of them, and later a quarter.
size_t split_some(std::vector<Region>& regions, Array<kernel::GuidingNode>& nodes, size_t most) {
  const auto divisible = static_cast<size_t>(
      std::ranges::count_if(regions, [](const Region& region) { return region.priority > 0; }));
  const size_t count = std::min({most, divisible, max<size_t>(regions.size() / 4, 16)});
  std::ranges::sort(regions, &Region::is_split_before);
  const size_t first_region = regions.size();
  const uint32_t first_node = next_index(nodes);
  regions.resize(first_region + count);
  nodes.resize(first_node + 2 * count);
  tbb::parallel_for(size_t{0}, count, [&](size_t i) {
    std::tie(regions[i], regions[first_region + i]) =
        regions[i].split(nodes, static_cast<uint32_t>(first_node + 2 * i));
  });
  return count;
}

/// Of those that are not zero.
float median_of(std::span<const SurfaceSample> samples, float SurfaceSample::*member) {
  std::vector<float> values;
  // The stride is odd, so as to take as many of a photon's later samples as of its first.
  for (size_t i = 0; i < samples.size(); i += stride_for(samples.size() / 8) | 1) {
    if (std::isnormal(samples[i].*member)) values.push_back(samples[i].*member);
  }
  if (values.empty()) return 1;
  std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
  return values[values.size() / 2];
}

}  // namespace

GuidingCells make_guiding_cells(std::span<const SurfaceSample> samples, uint32_t most_cells) {
  GuidingCells result{.nodes = Array<kernel::GuidingNode>(kernel::facing_count),
                      .typical_flux = median_of(samples, &SurfaceSample::flux),
                      .typical_score = median_of(samples, &SurfaceSample::score)};
  std::array<BulkArray<SurfaceSample>, kernel::facing_count> by_facing;
  std::vector<Region> regions(kernel::facing_count);
  tbb::parallel_for(0U, kernel::facing_count, [&](uint32_t facing) {
    BulkArray<SurfaceSample>& its = by_facing.at(facing);
    its.reserve(samples.size());
    std::ranges::copy_if(samples, std::back_inserter(its), [&](const SurfaceSample& sample) {
      return sample.flux > 0 && kernel::facing_of(sample.normal) == facing;
    });
    regions[facing] = {its, facing};
  });
  const size_t most_regions = regions.size() + most_cells;
  while (split_some(regions, result.nodes, most_regions - regions.size()) > 0) {
  }
  for (const Region& region : regions) {
    result.nodes[region.node].index = next_index(result.cells);
    result.cells.push_back({region.mean_normal()});
    result.extents.push_back({region.mean, region.area()});
  }
  return result;
}

}  // namespace lambent::bake
