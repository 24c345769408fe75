// Tables for sampling discrete distributions. Weights that are all zero count as equal.
#pragma once

#include <span>

#include "lambent/bake/array.hpp"
#include "lambent/kernel/sampling/discrete.hpp"

namespace lambent::bake {

/// Vose 1991, "A Linear Algorithm for Generating Random Numbers with a Given Distribution".
Array<kernel::AliasEntry> make_alias_table(std::span<const double> weights);

/// Fills `cumulative`, which is one longer than `weights`, and returns their sum.
double make_cumulative(std::span<const double> weights, std::span<float> cumulative);

/// For `kernel::sample_cumulative`. The guide has `kernel::guide_size` elements.
void make_guide(std::span<const float> cumulative, std::span<uint32_t> guide);

}  // namespace lambent::bake
