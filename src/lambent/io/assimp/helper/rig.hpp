// What places and deforms the meshes of Assimp's scene, at any time.
#pragma once

#include <assimp/scene.h>

#include <functional>
#include <memory>
#include <optional>

#include "lambent/base/transform.hpp"
#include "lambent/io/assimp/helper/collada_controllers.hpp"
#include "lambent/io/assimp/helper/fbx_document.hpp"
#include "lambent/io/assimp/helper/reply.hpp"

namespace lambent::assimp {

struct Choices {
  std::optional<std::string> animation;
  bool keeps_axes = false;
};

struct Morph {
  const aiVector3D* positions = nullptr;
  const aiVector3D* normals = nullptr;
  uint32_t vertex_count = 0;
  double weight = 0;
  bool is_relative = false;  ///< Whether the vectors are offsets from the mesh's own.
};

/// One mesh of one node. Transforms lead to the world, in metres.
struct Placement {
  std::string name;
  uint32_t mesh = 0;
  Transform transform;
  std::vector<Morph> morphs;
  std::vector<Transform> joints;          ///< For each of its bones, from the mesh's own space.
  const fbx::Object* material = nullptr;  ///< Only in FBX, where it belongs to the node.
  std::vector<std::string> parents;  ///< The names of its nearest ancestors, from the top down.
};

inline constexpr size_t most_parents = 16;

struct View {
  std::string name;
  Vec3d position, direction, up;
  double aspect_ratio = 1;
  double width = 1;  ///< Of the picture at unit distance, or at any if it is orthographic.
  bool is_orthographic = false;
};

struct Lamp {
  enum class Kind : uint8_t { point, spot, distant, area };

  std::string name;
  Kind kind = Kind::point;
  Vec3d position, direction;
  Vec3d color;  ///< In watts if Blender wrote it. Otherwise 1 shows a white surface as white.
  double inner_angle = 0, outer_angle = 45;  ///< In degrees from the axis.
  /// What is left of the colour at a distance in metres.
  std::function<double(double)> falloff = [](double) { return 1.0; };
};

struct Pose {
  std::vector<Placement> placements;
  std::vector<View> views;
  std::vector<Lamp> lamps;
};

class Rig {
 public:
  virtual ~Rig() = default;

  /// Without a time, nothing is animated.
  virtual Pose pose(std::optional<double> time, std::set<std::string>& warnings) const = 0;
  /// When the last of the chosen animations ends, or 0 if there are none.
  virtual double seconds() const = 0;
};

/// The scene and the targets must outlive it. Throws InputError if the choice names no animation.
std::unique_ptr<Rig> make_collada_rig(const aiScene& scene, const ColladaTargets& targets,
                                      const Choices& choices);

inline Vec3d to_vector(const aiVector3D& v) { return {v.x, v.y, v.z}; }

}  // namespace lambent::assimp
