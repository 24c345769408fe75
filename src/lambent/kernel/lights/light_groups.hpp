// For guided paths, lights are picked in two steps: a group, by what has been learned about the
// shading point's surroundings, and then one of its lights in the usual way.
#pragma once

#include "lambent/kernel/sampling/discrete.hpp"

namespace lambent::kernel {

namespace light_group {
/// A group of local lights is a subtree of the light tree at this depth, or a leaf above it. Its
/// number is the start of its lights' trails. With no tree, they are all in group 0.
inline constexpr uint32_t depth = 6;
inline constexpr uint32_t local_count = 1 << depth;
inline constexpr uint32_t environment = local_count;
inline constexpr uint32_t distant = local_count + 1;
inline constexpr uint32_t count = local_count + 2;
}  // namespace light_group

using LightShares = SmallCdf<light_group::count>;

}  // namespace lambent::kernel
