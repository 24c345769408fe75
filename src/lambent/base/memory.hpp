#pragma once

#include <optional>
#include <string>

#include "lambent/base/portable.hpp"

namespace lambent {

/// The most that all processes of this container may hold together, if there is a limit.
std::optional<uint64_t> container_memory_limit();

/// What the process can still get without swapping, and no more than its container allows.
uint64_t available_host_memory();

/// What a process holds in memory, without mapped files. 0 if it has ended.
uint64_t resident_memory(int process);

/// Limits glibc to two heaps. By default it makes up to eight for each core, and each holds on to
/// much of its peak. Call it from `main` before starting threads, and never from a library.
void share_heaps_among_threads();

/// Such as "1500000 bytes (1.5 MB)".
std::string bytes_text(uint64_t bytes);

}  // namespace lambent
