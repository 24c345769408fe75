#include "lambent/device/cpu/host_trainer.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include "lambent/kernel/guiding/learning.hpp"

namespace lambent::cpu {

void TrainingBackend::trace_photons(const kernel::TrainingData& data, uint32_t first,
                                    uint32_t end) {
  const kernel::Learning learning{data};
  using Range = tbb::blocked_range<uint32_t>;
  tbb::parallel_for(Range(first, end, 64), [&](const Range& part) {
    learning.trace_photons(part.begin(), part.end(), 1);
  });
}

void TrainingBackend::learn(const kernel::TrainingData& data, uint32_t first_cell,
                            uint32_t end_cell) {
  const kernel::Learning learning{data};
  tbb::parallel_for(first_cell, end_cell, [&](uint32_t cell) {
    for (uint32_t row = 0; row < kernel::Learning::side; ++row) learning.weigh_row(cell, row);
    learning.finish_cell(cell);
  });
}

}  // namespace lambent::cpu
