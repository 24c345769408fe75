// How much light a shadow ray brings through panes, fog and faces with alpha.
#pragma once

#include "lambent/kernel/arrival.hpp"
#include "lambent/kernel/vertex.hpp"

namespace lambent::kernel {

/// The share of light that goes straight through a pane, along a ray that has that hit.
template <Features F>
LAMBENT_COLD Rgb pane_transmittance(const SceneView& scene, Ray ray, Hit hit) {
  const SurfacePoint point = locate<F>(scene.geometry, ray, hit);
  const Material& material = scene.appearance.materials[point.material];
  const TextureReader<F> read = scene.appearance.reader<F>(point.attributes);
  const Vec3 view = -normalize(ray.direction);
  const Vertex<F> vertex = Vertex<F>::at(point, material, read, view);
  const ShadingContext<F> context = vertex.context(scene.appearance, material, read, view);
  return material.surface.visit<F>([&](const auto& surface) {
    if constexpr (requires { surface.at(context).straight_through(); }) {
      return surface.at(context).straight_through();
    } else {
      return Rgb{};
    }
  });
}

/// Takes the path's shadow ray through the faces that its traversal has collected.
template <Features F>
class ShadowWalk {
 public:
  LAMBENT_PORTABLE ShadowWalk(const SceneView& scene, Path<F>& path)
      : scene_(scene), path_(path), shadow_(path.shadow) {}

  /// Dims the ray's radiance. If there were too many faces to collect, it moves the ray's origin
  /// past those that there were, and returns true: the ray must be traced again.
  LAMBENT_PORTABLE bool through(Candidates candidates, const Hit& target) {
    const Finder finder(scene_.geometry, shadow_.ray, candidates, target, Role::target);
    const Candidates& faces = finder.candidates();
    // What lies before this distance is surely in front of the target.
    const float clear_until = std::abs(1 - shadow_.end_slack);
    const bool is_incomplete = finder.horizon() < clear_until;
    // A ray that slips past its target's edge cannot tell what is in front of the target there.
    const float end = finder.find(Role::target) == no_index ? clear_until : infinity;

    Contact last;
    while (last.end < faces.size && faces[last.end].depth < end) {
      if (is_incomplete && last.end > 0 && faces[last.end].depth >= finder.horizon()) break;
      last = finder.gather(last.end, last.end);
      travel_to(last.distance);
      if (!pass(finder, last)) return false;
    }
    if (is_incomplete && last.end > 0) {
      restart_from(last);
      return true;
    }
    to_the_end();
    return false;
  }

  /// Through the medium after the last face. A ray that reaches the environment was in none.
  LAMBENT_PORTABLE void to_the_end() {
    if (shadow_.end_slack < infinity) travel_to(1);
  }

 private:
  using Finder = ContactFinder<shapes_of(F)>;

  LAMBENT_PORTABLE void travel_to([[maybe_unused]] float distance) {
    if constexpr (has(F, feature::volumes)) {
      const Medium& medium = scene_.appearance.media[path_.shadow_media.current()];
      shadow_.radiance *=
          transmittance(medium, (distance - reached_) * length(shadow_.ray.direction));
      reached_ = distance;
    }
  }

  /// Returns whether the ray goes on.
  LAMBENT_PORTABLE bool pass(const Finder& finder, const Contact& contact) {
    LAMBENT_KEEP_LOOP
    for (uint32_t i = contact.first; i < contact.end; ++i) {
      const Candidate& face = finder.candidates()[i];
      if (face.role == Role::target) return false;
      if (face.role == Role::culled || face.is_fog()) continue;
      Rgb passing = Rgb::all(1 - face.opacity);
      if (has(F, feature::panes) && face.is(Traits::passes_light)) {
        passing += pane_transmittance<F>(scene_, shadow_.ray, face.hit) * face.opacity;
      }
      shadow_.radiance *= face.role == Role::hidden_target ? Rgb{} : passing;
      if (is_black(shadow_.radiance)) return false;
    }
    if constexpr (has(F, feature::volumes)) {
      path_.shadow_media = cross_bounds(scene_.appearance, finder, contact, path_.shadow_media);
    }
    return true;
  }

  LAMBENT_PORTABLE void restart_from(const Contact& contact) {
    Ray& ray = shadow_.ray;
    if (shadow_.end_slack < infinity) {
      ray.direction = ray.at(1) - contact.far_side();
      shadow_.end_slack = min(shadow_.end_slack / max(1 - contact.distance, 1e-6f), 0.5f);
    }
    ray.origin = contact.far_side();
  }

  const SceneView& scene_;
  Path<F>& path_;
  ShadowRay& shadow_;
  float reached_ = 0;
};

template <Features F>
LAMBENT_COLD bool walk_shadow_ray(const SceneView& scene, Path<F>& path, CandidateStorage& storage,
                                  uint32_t count, Hit target) {
  return ShadowWalk<F>(scene, path).through({storage, count}, target);
}

/// Leaves in the path's shadow ray the radiance that gets through, given its finished traversal.
/// Returns true if the ray has only come part of the way, and must be traced again.
template <Features F, Features Traversed>
LAMBENT_PORTABLE bool attenuate_shadow_ray(const SceneView& scene, Path<F>& path,
                                           const NearestHit<Traversed>& nearest,
                                           CandidateStorage& storage) {
  if (nearest.is_blocked()) {
    path.shadow.radiance = {};
  } else if (nearest.has_candidates(storage)) {
    return walk_shadow_ray<F>(scene, path, storage, nearest.candidate_count(), nearest.hit());
  } else {
    ShadowWalk<F>(scene, path).to_the_end();
  }
  return false;
}

}  // namespace lambent::kernel
