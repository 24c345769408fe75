#include "lambent/base/memory.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace lambent {

std::optional<uint64_t> container_memory_limit() {
  // With no limit the file says "max", which is no number.
  uint64_t limit = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> limit ? std::optional(limit) : std::nullopt;
}

uint64_t available_host_memory() {
  uint64_t available = UINT64_MAX;
  std::ifstream system("/proc/meminfo");
  for (std::string word; system >> word;) {
    if (word == "MemAvailable:" && system >> available) available *= 1024;
  }
  return std::min(available, container_memory_limit().value_or(UINT64_MAX));
}

uint64_t resident_memory(int process) {
  uint64_t size = 0;
  uint64_t resident = 0;
  uint64_t shared = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> size >> resident >> shared;
  return (resident - shared) * sysconf(_SC_PAGESIZE);
}

void share_heaps_among_threads() { mallopt(M_ARENA_MAX, 2); }

std::string bytes_text(uint64_t bytes) {
  if (bytes < 1'000'000) return fmt::format("{} bytes", bytes);
  const double megabytes = static_cast<double>(bytes) / 1e6;
  return megabytes < 1000 ? fmt::format("{} bytes ({:.1f} MB)", bytes, megabytes)
                          : fmt::format("{} bytes ({:.1f} GB)", bytes, megabytes / 1000);
}

}  // namespace lambent
