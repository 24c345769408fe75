// The traversal of a CPU that has AVX2. It differs from the kernel's only in its order.
#pragma once

#include <tuple>

#include "lambent/device/cpu/vector_ray.hpp"
#include "lambent/kernel/bvh/traversal.hpp"

namespace lambent::cpu {

#ifdef __x86_64__

/// As `kernel::Traversal`, but one step takes the whole ray. With no lanes to keep together and no
/// lack of memory, it can visit nodes by distance, and drop those that a hit has hidden since.
/// It takes one ray at a time, through compressed nodes: 16 rays in flight gain only 4%, and
/// uncompressed nodes lose in large scenes.
template <kernel::Features F>
class VectorTraversal {
 public:
  struct Stack {};

  void begin(const kernel::Ray& ray, const kernel::RayQuery& query, Stack& /*stack*/) {
    ray_ = ray;
    nearest_ = kernel::ClosestHit<F>(query);
    finished_ = false;
  }

  void resume(const kernel::Geometry& /*geometry*/, const kernel::Ray& /*ray*/,
              float time = kernel::mid_shutter) {
    time_ = time;
  }

  bool finished() const { return finished_; }
  const kernel::ClosestHit<F>& nearest() const { return nearest_; }

  template <class Filter>
  LAMBENT_VECTOR_TARGET void advance(const kernel::Geometry& geometry, Stack& /*stack*/,
                                     kernel::CandidateStorage& candidates, Filter&& filter) {
    search<has_instances>(geometry, ray_, kernel::no_index, candidates, filter);
    finished_ = true;
  }

 private:
  static constexpr bool has_instances = kernel::has(F, kernel::feature::instances);

  /// The bits of the distance to a node above its index, so that they order by distance.
  using Visit = uint64_t;
  static constexpr Visit no_visit = ~Visit{0};

  /// The nodes that are still to be visited, roughly the nearest last.
  class Agenda {
   public:
    /// Takes in the children that the ray crosses, but for the nearest, which it returns.
    LAMBENT_VECTOR_TARGET Visit add_children(const kernel::Geometry& geometry,
                                             const kernel::Bvh8Node& node,
                                             const HitChildren& crossed) {
      const uint32_t children = node.contents >> kernel::first_node_bit;
      uint32_t slots = children & ~crossed.missed;
      const auto take = [&] {
        const uint32_t slot = std::countr_zero(slots);
        slots &= slots - 1;
        const uint32_t child = node.first_child + kernel::count_bits(children & ((1U << slot) - 1));
        prefetch(geometry.nodes, child, 1);
        return Visit{crossed.entries[slot]} << 32 | child;
      };
      if (slots == 0) return no_visit;
      Visit nearest = take();
      if (slots == 0) return nearest;
      add(take(), nearest);
      while (slots != 0) {
        add(take(), nearest);
        put_in_order(visits_[size_ - 1], visits_[size_ - 2]);
      }
      return nearest;
    }

    bool empty() const { return size_ == 0; }
    Visit take() { return visits_[--size_]; }

   private:
    static void put_in_order(Visit& near, Visit& far) {
      std::tie(near, far) = std::pair(min(near, far), max(near, far));
    }
    void add(Visit visit, Visit& nearest) {
      put_in_order(nearest, visit);
      visits_[size_++] = visit;
    }

    std::array<Visit, size_t{kernel::max_bvh_depth} * (kernel::node_width - 1)> visits_;
    uint32_t size_ = 0;
  };

  decltype(auto) primitive_at(const kernel::Geometry& geometry, uint32_t index) const {
    if constexpr (kernel::has(F, kernel::feature::motion)) {
      return kernel::primitive_at<F>(geometry, index, time_);
    } else {
      return geometry.primitives[index];
    }
  }

  template <bool MayHoldInstances, class Filter>
  LAMBENT_VECTOR_TARGET void search(const kernel::Geometry& geometry, const kernel::Ray& ray,
                                    uint32_t instance, kernel::CandidateStorage& candidates,
                                    Filter& filter) {
    const VectorBoxRay box_ray = VectorBoxRay::from(ray);
    const VectorShearedRay sheared_ray = VectorShearedRay::from(ray);
    const float tolerance =
        instance == kernel::no_index ? 0 : geometry.instances[instance].tolerance;
    Agenda agenda;
    for (Visit visit = instance == kernel::no_index
                           ? 0
                           : kernel::instance_at<F>(geometry, instance, time_).root;
         ;) {
      const kernel::Bvh8Node& node = geometry.nodes[static_cast<uint32_t>(visit)];
      // Most of what may come next is on its way from memory while the boxes are tested.
      prefetch(geometry.nodes, node.first_child, kernel::node_width);
      prefetch(geometry.primitives, node.first_primitive, kernel::node_width + 1);
      const HitChildren crossed = intersect_children(node, box_ray, nearest_.limit());
      visit = agenda.add_children(geometry, node, crossed);

      kernel::PrimitiveGroup group{node.first_primitive, crossed.primitives(node), node.contents};
      while (!group.empty()) {
        const uint32_t index = group.take();
        const kernel::Primitive& primitive = primitive_at(geometry, index);
        const kernel::PrimitiveKind kind = primitive.tag().kind();
        if (MayHoldInstances && kind == kernel::PrimitiveKind::instance) {
          const uint32_t entered = primitive.tag().id();
          search<false>(geometry,
                        kernel::instance_at<F>(geometry, entered, time_).ray_to_object(ray),
                        entered, candidates, filter);
        } else if (kernel::is_sphere<F>(kind) || sheared_ray.may_cross(primitive)) {
          // Shading will want it.
          prefetch(geometry.faces, primitive.tag().id(), 1);
          nearest_.test(geometry, sheared_ray.scalar, index, sheared_ray.scalar.rotate(primitive),
                        instance, tolerance, candidates, filter, [&] { finished_ = true; });
        }
        if (finished_) return;
      }

      while (is_beyond(visit >> 32, nearest_.limit())) {
        if (agenda.empty()) return;
        visit = agenda.take();
      }
    }
  }

  kernel::Ray ray_{};
  kernel::ClosestHit<F> nearest_;
  float time_ = 0;
  bool finished_ = true;
};

#else

template <kernel::Features F>
using VectorTraversal = kernel::Traversal<F>;

#endif

}  // namespace lambent::cpu
