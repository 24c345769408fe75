#include "lambent/device/cpu/trace.hpp"

#include "lambent/device/cpu/finishing.hpp"
#include "lambent/device/cpu/vector_traversal.hpp"
#include "lambent/kernel/integrator.hpp"

namespace lambent::cpu {
namespace {

template <kernel::Features F>
using Integrator = kernel::Integrator<F, PhiloxStreams>;

// Flattened so that the traversal's state can stay in registers.
template <kernel::Features F, class Traversal>
[[gnu::flatten]] kernel::Hit trace_ray(const Integrator<F>& integrator, kernel::Path<F>& path) {
  Traversal traversal;
  typename Traversal::Stack stack;
  integrator.begin_ray(path, traversal, stack);
  while (!traversal.finished()) integrator.advance(path, traversal, stack);
  return traversal.hit();
}

template <kernel::Features F>
LAMBENT_VECTOR_TARGET [[gnu::flatten]] kernel::Hit trace_ray_with_vectors(
    const Integrator<F>& integrator, kernel::Path<F>& path) {
  return trace_ray<F, VectorTraversal<F>>(integrator, path);
}

template <kernel::Features F>
kernel::SampleResult trace(const Job& job, uint32_t pixel, uint32_t sample,
                           const RayObserver* observe) {
  const Integrator<F> integrator(job);
  // Whoever looks for a fault wants the steps that a GPU takes.
  const bool as_a_gpu = kernel::is_checked || observe != nullptr || !has_vectors();
  const auto find_hit = as_a_gpu ? trace_ray<F, kernel::Traversal<F>> : trace_ray_with_vectors<F>;
  kernel::Path<F> path{};
  integrator.start(path, pixel, sample);
  do {
    const kernel::Hit hit = find_hit(integrator, path);
    if (observe != nullptr)
      (*observe)({path.next_kind(), path.next_ray(), hit, path.throughput, path.radiance});
    integrator.end_ray(path, hit);
    if (path.has_hit) integrator.shade(path);
  } while (path.has_ray());
  return path.result();
}

}  // namespace

kernel::SampleResult trace_sample(const Job& job, size_t variant, uint32_t pixel, uint32_t sample,
                                  const RayObserver* observe) {
  static constexpr auto functions =
      kernel::for_each_variant([]<kernel::Features F>() { return &trace<F>; });
  const kernel::SampleResult result = functions[variant](job, pixel, sample, observe);
  return job.frame.catches_shadows ? catch_shadow(job, result, pixel, sample) : result;
}

}  // namespace lambent::cpu
