// The editable description of all that a picture depends on.
#pragma once

#include <optional>
#include <vector>

#include "lambent/scene/camera.hpp"
#include "lambent/scene/environment.hpp"
#include "lambent/scene/lights.hpp"
#include "lambent/scene/material.hpp"
#include "lambent/scene/settings.hpp"
#include "lambent/scene/shapes.hpp"

namespace lambent {

/// Plain values that refer to each other by index.
struct Scene {
  std::vector<Material> materials;
  std::vector<Mesh> meshes;
  std::vector<Instance> instances;
  std::vector<Sphere> spheres;
  std::vector<Camera> cameras;             ///< The first is the one that renders.
  std::optional<Environment> environment;  ///< Absent if the file does not say; then black.
  Settings settings;
  std::vector<PointLight> point_lights;
  std::vector<DistantLight> distant_lights;
  double animation_seconds = 0;  ///< How long its file's animation is.
  /// Whether it was read from a model's file, and not composed in a JSON file or by a program. A
  /// model says little of how it is to be shown, so more is chosen for it.
  bool is_model = false;

  /// Makes it the one that renders, in place of the first.
  void set_camera(const Camera& camera) {
    (cameras.empty() ? cameras.emplace_back() : cameras[0]) = camera;
  }
  /// Contains all shapes; may be loose around rotated meshes.
  WorldBounds bounds() const;
  /// Counts a mesh once for each of its instances.
  uint64_t triangle_count() const;
  /// A light or an emissive shape.
  bool has_emitter() const;
};

}  // namespace lambent
