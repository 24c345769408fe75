// Turns Mitsuba's plugins into a Scene. Each .cpp file of this folder has one group of its methods.
#pragma once

#include "lambent/base/names.hpp"
#include "lambent/io/conversion/assembler.hpp"
#include "lambent/io/conversion/surfaces.hpp"
#include "lambent/io/mitsuba/document.hpp"

namespace lambent::mitsuba {

/// With the first sensor, and the scene's settings.
Assembler start_scene(const Plugin& scene, Source& source);

/// One mesh of a .serialized file. Throws InputError with the reason alone.
Mesh read_serialized(std::string_view bytes, uint32_t index, Source& source);

class Converter {
 public:
  Converter(const Plugin& scene, Source& source)
      : scene_(scene), source_(source), assembler_(start_scene(scene, source)) {}

  Scene convert() &&;

 private:
  // bsdfs.cpp
  /// From a parameter, or from a texture or spectrum within the plugin.
  Paint paint(const Plugin& plugin, std::string_view name, double fallback,
              SpectrumUse use = SpectrumUse::other);
  Rgb color(const Plugin& plugin, std::string_view name, double fallback,
            SpectrumUse use = SpectrumUse::other) {
    return painter_.flattened(paint(plugin, name, fallback, use));
  }
  Paint make_texture(const Plugin& plugin, SpectrumUse use);
  Paint bitmap(const Plugin& plugin);
  Paint roughness(const Plugin& plugin);
  Material conductor(const Plugin& plugin);
  Material dielectric(const Plugin& plugin);
  Material plastic(const Plugin& plugin);
  Material principled(const Plugin& plugin);
  /// Of a BSDF that holds others.
  Material adapted(const Plugin& plugin, const std::vector<const Plugin*>& inner);
  Material make_material(const Plugin& plugin);
  /// Null gives the default.
  std::shared_ptr<const Material> material(const Plugin* plugin);

  // emitters.cpp
  void add_emitter(const Plugin& plugin);
  std::shared_ptr<const Emitter> area_emitter(const Plugin* plugin);

  // media.cpp
  struct Field {
    Rgb color;
    std::shared_ptr<const Grid> grid;  ///< If there is one, it multiplies the colour.
    Transform to_world;
  };
  Field field(const Plugin& medium, std::string_view name, double fallback);
  Filling make_medium(const Plugin& plugin);
  std::shared_ptr<const Filling> medium(const Plugin* plugin);

  // shapes.cpp
  void add_shape(const Plugin& plugin);
  /// Nothing if it is of a type that is not drawn.
  std::optional<Shape> shape(const Plugin& plugin);
  std::optional<Shape> bare_shape(const Plugin& plugin);
  Shape shape_from_file(const Plugin& plugin);

  /// A mesh from a file, and whether its normals are the file's own.
  using FileGeometry = std::pair<std::shared_ptr<const Geometry>, bool>;

  const Plugin& scene_;
  Source& source_;
  Painter painter_{source_};
  Surfaces surfaces_{source_, painter_};
  Assembler assembler_;

  std::map<std::pair<const Plugin*, SpectrumUse>, Paint> textures_;
  std::map<const Plugin*, std::shared_ptr<const Material>> materials_;
  std::map<const Plugin*, std::shared_ptr<const Emitter>> emitters_;
  std::map<const Plugin*, std::shared_ptr<const Filling>> media_;
  std::map<const Plugin*, std::vector<Shape>> groups_;
  std::map<std::pair<std::filesystem::path, bool>, std::shared_ptr<const Grid>> grids_;
  std::map<std::string, std::shared_ptr<const Geometry>> built_in_;
  std::map<std::string, FileGeometry> from_files_;
  std::map<std::filesystem::path, FileBytes> serialized_files_;
};

}  // namespace lambent::mitsuba
