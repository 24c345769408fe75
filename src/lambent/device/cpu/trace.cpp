#include "lambent/device/cpu/trace.hpp"

#include "lambent/device/cpu/passes.hpp"
#include "lambent/device/cpu/vector_traversal.hpp"
#include "lambent/kernel/integrator/integrator.hpp"

namespace lambent::cpu {
namespace {

template <kernel::Features F>
using Integrator = kernel::Integrator<F, FrameStreams>;

// Flattened so that the traversal's state can stay in registers.
template <kernel::Features F, class Traversal>
[[gnu::flatten]] kernel::ClosestHit<F> trace_ray(const Integrator<F>& integrator,
                                                 kernel::Path<F>& path,
                                                 kernel::CandidateStorage& candidates) {
  Traversal traversal;
  typename Traversal::Stack stack;
  integrator.begin_ray(path, traversal, stack);
  integrator.resume_ray(path, traversal);
  while (!traversal.finished()) integrator.advance(path, traversal, stack, candidates);
  return traversal.nearest();
}

template <kernel::Features F>
LAMBENT_VECTOR_TARGET [[gnu::flatten]] kernel::ClosestHit<F> trace_ray_with_vectors(
    const Integrator<F>& integrator, kernel::Path<F>& path, kernel::CandidateStorage& candidates) {
  return trace_ray<F, VectorTraversal<F>>(integrator, path, candidates);
}

template <kernel::Features F>
bool end_ray_observed(const Integrator<F>& integrator, kernel::Path<F>& path,
                      const kernel::ClosestHit<F>& nearest, kernel::CandidateStorage& candidates,
                      const RayObserver& observe) {
  TracedRay traced{path.next_query().kind, path.next_ray(),
                   nearest.is_blocked() ? nearest.hit() : kernel::Hit::none(), path.throughput,
                   path.radiance};
  const bool has_hit = integrator.end_ray(path, nearest, candidates);
  if (has_hit) traced.hit = path.arrival.hit;
  observe(traced);
  return has_hit;
}

template <kernel::Features F>
kernel::SampleResult trace(const Job& job, uint32_t pixel, uint32_t sample,
                           kernel::CameraHit* camera_hit, const RayObserver* observe) {
  const Integrator<F> integrator(job);
  // Whoever looks for a fault wants the steps that a GPU takes.
  const bool as_a_gpu = kernel::is_checked || observe != nullptr || !has_vectors();
  const auto find_hit = as_a_gpu ? trace_ray<F, kernel::Traversal<F>> : trace_ray_with_vectors<F>;
  const auto record = [&](const kernel::CameraHit& hit) {
    if (camera_hit != nullptr) *camera_hit = hit;
    return camera_hit != nullptr;
  };
  kernel::Path<F> path{};
  kernel::CandidateStorage candidates;
  integrator.start(path, pixel, sample);
  do {
    const kernel::ClosestHit<F> nearest = find_hit(integrator, path, candidates);
    const bool has_hit = observe != nullptr
                             ? end_ray_observed(integrator, path, nearest, candidates, *observe)
                             : integrator.end_ray(path, nearest, candidates);
    if (has_hit) integrator.shade(path, record);
  } while (path.has_ray());
  return integrator.finish(path);
}

}  // namespace

kernel::SampleResult trace_sample(const Job& job, size_t variant, uint32_t pixel, uint32_t sample,
                                  kernel::CameraHit* camera_hit, const RayObserver* observe) {
  static constexpr auto functions =
      kernel::for_each_variant([]<kernel::Features F>() { return &trace<F>; });
  kernel::SampleResult result = functions[variant](job, pixel, sample, camera_hit, observe);
  if (job.frame.caustics_period > 0) result = add_delta_caustics(job, result, pixel, sample);
  return job.frame.catches_shadows ? catch_shadow(job, result, pixel, sample) : result;
}

}  // namespace lambent::cpu
