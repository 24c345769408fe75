#include "lambent/bake/distributions.hpp"

#include <numeric>

namespace lambent::bake {

Array<kernel::AliasEntry> make_alias_table(std::span<const double> weights) {
  const double mean =
      std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
  Array<kernel::AliasEntry> table(weights.size());
  std::vector<double> heights(weights.size());
  std::vector<uint32_t> low;
  std::vector<uint32_t> high;
  for (uint32_t i = 0; i < weights.size(); ++i) {
    table[i] = {1, i};
    heights[i] = mean > 0 ? weights[i] / mean : 1;
    (heights[i] < 1 ? low : high).push_back(i);
  }
  while (!low.empty() && !high.empty()) {
    const uint32_t small = low.back();
    const uint32_t large = high.back();
    low.pop_back();
    table[small] = {static_cast<float>(heights[small]), large};
    heights[large] -= 1 - heights[small];
    if (heights[large] < 1) {
      high.pop_back();
      low.push_back(large);
    }
  }
  return table;
}

double make_cumulative(std::span<const double> weights, std::span<float> cumulative) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double sum = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    cumulative[i] = static_cast<float>(
        total > 0 ? sum / total : static_cast<double>(i) / static_cast<double>(weights.size()));
    sum += weights[i];
  }
  cumulative.back() = 1;
  return total;
}

void make_guide(std::span<const float> cumulative, std::span<uint32_t> guide) {
  uint32_t interval = 0;
  for (size_t i = 0; i < guide.size(); ++i) {
    const float u = static_cast<float>(i) / static_cast<float>(guide.size() - 1);
    while (interval + 2 < cumulative.size() && cumulative[interval + 1] <= u) ++interval;
    guide[i] = interval;
  }
}

}  // namespace lambent::bake
