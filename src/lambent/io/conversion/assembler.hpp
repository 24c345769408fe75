// Builds a Scene from shapes that each have their own BSDF, emitter and medium.
#pragma once

#include <functional>

#include "lambent/io/conversion/geometry.hpp"
#include "lambent/io/conversion/quantities.hpp"
#include "lambent/io/scene_size.hpp"
#include "lambent/scene/scene.hpp"

namespace lambent::conversion {

struct Emitter {
  Textured<Rgb> radiance;
  bool is_two_sided = false;
};

/// A grid's transform takes it to the file's world, wherever the shape that holds it is.
using Filling = std::variant<Medium, GridVolume>;

/// Shapes whose pointers are the same share a Material. Only the first must not be null.
struct Appearance {
  std::shared_ptr<const Material> surface;
  std::shared_ptr<const Emitter> emitter;
  std::shared_ptr<const Filling> inside;
  std::shared_ptr<const Textured<float>> opacity;

  friend auto operator<=>(const Appearance&, const Appearance&) = default;
};

struct Shape {
  std::string name;
  std::shared_ptr<const Geometry> geometry;  ///< Null for the unit sphere.
  Transform transform;
  Appearance appearance;
  bool is_reversed = false;  ///< Whether its front and its back are swapped.
  std::shared_ptr<const Filling> outside;

  /// In the world.
  struct Extent {
    double area = 0;
    Vec3d centroid{};
    Vec3d facing{};  ///< The mean of its normals.
  };
  Extent extent() const;
};

/// Its methods take the file's coordinates, and throw InputError with the reason alone.
class Assembler {
 public:
  Assembler(Source& source, const Settings& settings);

  /// The axes of `frame` point to the picture's right, to its top, and along the line of sight.
  /// `lens` has the rest. It comes before all else, because a left-handed one mirrors the world.
  void set_camera(const Transform& frame, Camera lens);

  void add(Shape shape, const Transform& placement = {});
  void add(PointLight light);
  void add(DistantLight light);
  /// For a medium that the camera is in.
  void fill_world(const std::shared_ptr<const Filling>& filling);

  void add_environment(Rgb radiance) { constant_environment_ += radiance; }
  /// False, with a warning, if there is one already.
  bool takes_environment_map(const Entity& light);
  /// `radiance(direction)` is resampled to a map of that width.
  void add_environment(const std::function<Rgb(Vec3d)>& radiance, const Transform& to_world,
                       uint32_t width);

  Scene finish() &&;

 private:
  struct Meshes {
    uint32_t first = 0, count = 0;
    WorldBounds bounds;  ///< Before the geometry's transform.
  };

  uint32_t material_for(const Appearance& appearance);
  const Meshes& meshes_for(const std::shared_ptr<const Geometry>& geometry, uint32_t material,
                           bool is_reversed, bool is_mirrored);
  void add_hidden_lamp(const Shape& shape);
  WorldBounds place(const Shape& shape, const Appearance& appearance, bool is_reversed,
                    const Transform& transform);
  const GridVolume* add_grid(const std::shared_ptr<const Filling>& filling);
  void add_fog(const Medium& fog);

  Source& source_;
  Transform to_scene_;
  Scene scene_;
  SceneSize size_;
  std::map<Appearance, uint32_t> materials_;
  std::map<std::tuple<std::shared_ptr<const Geometry>, uint32_t, bool, bool>, Meshes> meshes_;
  std::map<std::shared_ptr<const Filling>, size_t> grids_;
  std::shared_ptr<const Geometry> tessellated_sphere_;
  std::shared_ptr<const Filling> around_camera_;
  Rgb constant_environment_{};
  std::optional<Image> environment_map_;
};

}  // namespace lambent::conversion
