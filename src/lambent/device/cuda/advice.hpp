// What a user can do about a CUDA error.
#pragma once

#include <cuda_runtime_api.h>

#include <optional>
#include <string>

#include "lambent/base/portable.hpp"

namespace lambent::cuda {

struct Circumstances {
  int driver = 0;   ///< The CUDA version that it supports, as 13000 for 13.0; 0 if there is none.
  int runtime = 0;  ///< Likewise.
  std::optional<int> compute_capability;
  std::string built_for;  ///< Such as "sm_80, sm_90".
  std::optional<uint64_t> free_bytes;
};

/// Those of a GPU, as far as they can be found out without starting work on it.
Circumstances circumstances_of(int gpu);

/// The cause and the remedy.
std::string advice_for(cudaError_t error, const Circumstances& circumstances);

}  // namespace lambent::cuda
