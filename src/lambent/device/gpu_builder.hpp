#pragma once

#include <future>

#include "lambent/bake/bvh/build_plan.hpp"

namespace lambent {

/// Null if there is no GPU.
std::shared_ptr<const bake::GpuBuilder> make_gpu_builder(std::optional<int> gpu);

/// For a device that is being opened from now on. `gpu` is to get its GPU, if it is one.
std::shared_ptr<const bake::GpuBuilder> make_gpu_builder(
    std::shared_future<std::optional<int>> gpu);

}  // namespace lambent
