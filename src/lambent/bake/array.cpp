#include "lambent/bake/array.hpp"

#include <sys/mman.h>
#include <tbb/parallel_for.h>

#include <memory>

namespace lambent::bake {

void advise_huge_pages(void* memory, size_t bytes) {
  constexpr size_t huge_page = 2 << 20;
  // It is only advice, so a refusal does not matter.
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
}

void touch_pages(std::span<std::byte> fresh) {
  constexpr size_t page = 4096;
  constexpr size_t pages_for_a_task = 64;
  tbb::parallel_for(tbb::blocked_range<size_t>(0, fresh.size() / page, pages_for_a_task),
                    [&](const tbb::blocked_range<size_t>& pages) {
                      for (size_t i = pages.begin(); i < pages.end(); ++i) fresh[i * page] = {};
                    });
}

}  // namespace lambent::bake
