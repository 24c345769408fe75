#include "lambent/device/cpu/trace.hpp"

#include "lambent/kernel/integrator.hpp"

namespace lambent::cpu {
namespace {

// Flattened as the GPU's kernel is, so that the traversal's state can stay in registers.
template <kernel::Features F>
[[gnu::flatten]] kernel::SampleResult trace(const Job& job, uint32_t pixel, uint32_t sample) {
  const kernel::Integrator<F, PhiloxStreams> integrator(job);
  kernel::Path path{};
  kernel::Traversal<F> traversal;
  kernel::TraversalStack<F> stack;
  integrator.start(path, pixel, sample);
  do {
    integrator.begin_ray(path, traversal, stack);
    while (!traversal.finished()) integrator.advance(path, traversal, stack);
    integrator.end_ray(path, traversal.hit());
    if (path.has_hit) integrator.shade(path);
  } while (path.has_ray());
  return path.result();
}

}  // namespace

kernel::SampleResult trace_sample(const Job& job, size_t variant, uint32_t pixel, uint32_t sample) {
  static constexpr auto functions =
      kernel::for_each_variant([]<kernel::Features F>() { return &trace<F>; });
  return functions[variant](job, pixel, sample);
}

}  // namespace lambent::cpu
