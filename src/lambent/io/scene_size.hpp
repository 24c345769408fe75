// How large a scene will be, added up before any of it is made.
#pragma once

#include "lambent/io/limits.hpp"
#include "lambent/io/load_options.hpp"

namespace lambent {

struct SceneSize {
  uint64_t triangles = 0;
  uint64_t vertices = 0;
  uint64_t meshes = 0;
  uint64_t instances = 0;
  uint64_t lights = 0;

  /// Throws InputError with the reason alone if a sum passes its limit.
  void add(const SceneSize& more) {
    limits::triangles.check(triangles += more.triangles);
    limits::vertices.check(vertices += more.vertices);
    limits::meshes.check(meshes += more.meshes);
    limits::instances.check(instances += more.instances);
    limits::lights.check(lights += more.lights);
  }
};

inline SceneSize no_stated_size(const std::filesystem::path& /*path*/,
                                const LoadOptions& /*options*/) {
  return {};
}

}  // namespace lambent
