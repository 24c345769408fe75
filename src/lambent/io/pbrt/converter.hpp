// Turns a Description into a Scene. Each .cpp file of this folder has one group of its methods.
#pragma once

#include "lambent/io/conversion/assembler.hpp"
#include "lambent/io/conversion/surfaces.hpp"
#include "lambent/io/pbrt/description.hpp"

namespace lambent::pbrt {

/// With the scene's camera and settings.
Assembler start_scene(const Description& description, Source& source);
/// What the film's speed and the shutter multiply all light by.
double exposure_of(const Description& description, Source& source);

class Converter {
 public:
  Converter(const Description& description, Source& source);

  Scene convert() &&;

 private:
  // materials.cpp
  /// Of a parameter that is no texture.
  Rgb color(const Entity& entity, std::string_view name, Rgb fallback,
            SpectrumUse use = SpectrumUse::other);
  Rgb named_spectrum(const std::string& name, SpectrumUse use);
  Paint paint(const Entity& entity, std::string_view name, double fallback, bool is_number = false);
  const Paint& texture(const std::string& name, bool is_number);
  Paint make_texture(const Entity& entity, bool is_number);
  Paint image_texture(const Entity& entity, bool is_number);
  /// From the parameters whose names start with `prefix`.
  Paint roughness(const Entity& entity, const std::string& prefix = "");
  Material conductor(const Entity& entity, const std::string& prefix = "");
  Material dielectric(const Entity& entity);
  Material translucent(const Entity& entity);
  Material make_material(const Entity& entity);
  std::shared_ptr<const Material> material(const Placed* entity, const std::string& name = "");

  // lights.cpp
  /// A light's spectrum, with its scale and the exposure.
  Rgb light_color(const Entity& entity, std::string_view name);
  void add_light(const Placed& light);
  void add_point_light(const Placed& light);
  void add_infinite_light(const Placed& light);
  std::shared_ptr<const Emitter> emitter(const ShapeStatement& statement, const Shape& shape);

  // media.cpp
  std::shared_ptr<const Filling> medium(const std::string* name);
  Filling make_medium(const Placed& entity);

  // shapes.cpp
  /// Nothing if it is of a type that is not drawn.
  std::optional<Shape> shape(const ShapeStatement& statement);
  std::optional<Shape> quadric(const ShapeStatement& statement);
  std::optional<Shape> bare_shape(const ShapeStatement& statement);
  std::shared_ptr<const Textured<float>> opacity(const Entity& shape);

  const Description& description_;
  Source& source_;
  Painter painter_{source_};
  Surfaces surfaces_{source_, painter_};
  Assembler assembler_;
  double exposure_;

  std::map<std::pair<std::string, SpectrumUse>, Rgb> spectrum_files_;
  std::map<const Placed*, Paint> textures_;
  std::map<const Placed*, std::shared_ptr<const Material>> materials_;
  std::map<const Placed*, std::shared_ptr<const Emitter>> emitters_;
  std::map<const std::string*, std::shared_ptr<const Filling>> media_;
  std::map<std::filesystem::path, std::shared_ptr<const Grid>> grids_;
  std::map<std::string, std::shared_ptr<const Geometry>> geometries_;
  std::map<std::string, std::shared_ptr<const Textured<float>>> opacities_;
};

}  // namespace lambent::pbrt
