// The kernel's loop on the host.
#pragma once

#include "lambent/device/cpu/philox_streams.hpp"
#include "lambent/kernel/job.hpp"

namespace lambent::cpu {

using Job = kernel::Job<PhiloxStreams>;

/// Traces one sample of one pixel with the kernel variant of that index.
kernel::SampleResult trace_sample(const Job& job, size_t variant, uint32_t pixel, uint32_t sample);

}  // namespace lambent::cpu
