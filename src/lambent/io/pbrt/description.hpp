// What a pbrt file states, with its graphics state resolved. Names may be used before they are
// defined, so nothing is converted until the end.
#pragma once

#include "lambent/base/names.hpp"
#include "lambent/io/conversion/source.hpp"

namespace lambent::pbrt {

using namespace conversion;

struct Placed : Entity {
  Transform to_world;
};

/// The part of the graphics state that shapes keep.
struct Attributes {
  /// One of the kind "NamedMaterial" has the name as its type. Null for the default.
  const Placed* material = nullptr;
  const Placed* area_light = nullptr;
  const std::string* inside = nullptr;  ///< The names of media, or null for none.
  const std::string* outside = nullptr;
  bool is_reversed = false;
};

struct ShapeStatement : Placed {
  Attributes attributes;
};

struct Description {
  using ByName = std::map<std::string, Placed, std::less<>>;

  Placed camera, film, sampler, filter, integrator;
  const std::string* camera_medium = nullptr;
  ByName float_textures, spectrum_textures, materials, media;
  std::vector<Placed> lights;
  std::vector<ShapeStatement> shapes;
  std::map<std::string, std::vector<ShapeStatement>, std::less<>> objects;
  std::vector<Placed> instances;  ///< Each has its object's name as its type.

  // These hold what Attributes point at.
  std::deque<Placed> unnamed;
  std::set<std::string> medium_names;
};

Description describe_scene(Source& source);

/// Throws InputError if there is none. `what` is such as "material".
template <class Map>
auto& named(Map& map, std::string_view what, std::string_view name) {
  const auto found = map.find(name);
  if (found == map.end())
    throw InputError(fmt::format("no {} has the name {}", what, in_quotes(name)));
  return found->second;
}

}  // namespace lambent::pbrt
