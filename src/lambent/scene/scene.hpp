// The scene description: everything that a rendered image depends on.
#pragma once

#include <optional>
#include <vector>

#include "lambent/scene/camera.hpp"
#include "lambent/scene/environment.hpp"
#include "lambent/scene/lights.hpp"
#include "lambent/scene/material.hpp"
#include "lambent/scene/settings.hpp"
#include "lambent/scene/shapes.hpp"
#include "lambent/scene/volume.hpp"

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
  double animation_seconds = 0;  ///< The length of the file's animation.
  /// Whether it came from a model file and not from a JSON scene or a program.
  /// Models rarely say how to show them, so they get more defaults; see defaults.hpp.
  bool is_model = false;
  std::vector<GridVolume> volumes;
  /// It is animated, but was loaded without the frames around its own, so its flow is unknown.
  bool lacks_neighbours = false;
  std::vector<std::string> variants;  ///< What `LoadOptions::variant` could choose in its file.

  /// Replaces the first camera, or adds one if there is none.
  void set_camera(const Camera& camera) {
    (cameras.empty() ? cameras.emplace_back() : cameras[0]) = camera;
  }
  /// Of each mesh, in its own object space.
  std::vector<WorldBounds> mesh_bounds() const;
  /// Contains all shapes and volumes; may be loose around rotated meshes.
  WorldBounds bounds() const;
  // These count a mesh once for each of its instances.
  uint64_t triangle_count() const;
  uint64_t point_count() const;
  /// Whether it has a light or an emissive shape.
  bool has_emitter() const;
};

}  // namespace lambent
