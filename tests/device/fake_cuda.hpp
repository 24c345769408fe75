// A stand-in for CUDA's driver and runtime, with as many GPUs as a test selects.
#pragma once

#include <optional>
#include <set>
#include <vector>

namespace lambent::test {

struct FakeCuda {
  struct Release {
    int created_on;
    std::optional<int> released_on;

    friend bool operator==(const Release&, const Release&) = default;
  };

  std::optional<int> current;  ///< The GPU whose context the thread has.
  std::set<int> started;       ///< The GPUs that have been given a context.
  std::set<int> broken;        ///< Those that cannot be selected.
  std::vector<Release> releases;
};

FakeCuda& fake_cuda();

}  // namespace lambent::test
