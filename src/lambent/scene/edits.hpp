// Properties are the values of a material, object or light that can be set by name. Edits give
// them new values, and are stored apart from the scene so that they can be saved in a file of their
// own, undone, and applied again when the scene's file is reloaded.
#pragma once

#include <functional>
#include <map>

#include "lambent/scene/scene.hpp"

namespace lambent {

/// A flag, a number, a colour or vector, or the name of a choice.
using PropertyValue = std::variant<bool, double, Vec3d, std::string>;

/// Points at one field of a part, which must outlive it.
struct Property {
  /// A `color` is a reflectance, from 0 to 1. A `light` is a colour with no upper limit.
  enum class Kind : uint8_t { flag, number, color, light, direction, vector, choice };

  std::string_view name;
  Kind kind;
  /// An empty optional reads as 0, which means "no limit". A byte is an enumeration.
  std::variant<bool*, float*, std::optional<float>*, Rgb*, Vec3d*, uint8_t*, Surface*> field;
  Range<double> range{-infinity, infinity};  ///< Of a number, or of each component.
  std::optional<Range<double>> slider;       ///< If `range` is too wide for a slider.
  std::span<const std::string_view> choices;
  std::string_view group;  ///< Its section in the viewer's panel.
  bool textured = false;   ///< If so, the value applies where the texture is white.

  PropertyValue get() const;
  /// The value must be of this kind, and in range.
  void set(const PropertyValue& value) const;
};

/// Moves an object: scales and then rotates it about its centre, then translates it.
struct Move {
  Vec3d translate{0, 0, 0};
  Vec3d rotate{0, 0, 0};
  Vec3d scale{1, 1, 1};

  Transform about(Vec3d middle) const;
};

/// The first property is "type". Setting it changes which others exist, so list them again.
std::vector<Property> properties_of(Material& material);
std::vector<Property> properties_of(PointLight& light);
std::vector<Property> properties_of(DistantLight& light);
std::vector<Property> properties_of(Sphere& sphere);
std::vector<Property> properties_of(Move& move);

/// A place in a material for a texture. The material must outlive it.
struct TextureSlot {
  std::string_view name;  ///< That of the property which it multiplies, or "normal".
  bool is_filled;
  /// Null clears it.
  std::function<void(const std::shared_ptr<const TextureImage>&)> set;
};
std::vector<TextureSlot> texture_slots_of(Material& material);

/// The double with the fewest digits that rounds to `value`: 0.2, and not 0.20000000298.
double as_typed(float value);
Vec3d as_typed(Vec3 value);

enum class PartKind : uint8_t { material, object, light };
inline constexpr std::array part_kinds{PartKind::material, PartKind::object, PartKind::light};
inline constexpr std::array<std::string_view, 3> part_kind_names{"material", "object", "light"};

/// Neither of the last two is rendered. The viewer still lists a hidden part.
enum class Presence : uint8_t { shown, hidden, removed };
inline constexpr std::array<std::string_view, 3> presence_names{"shown", "hidden", "removed"};

/// A part by its number, or by a name that only it has.
using PartName = std::variant<uint32_t, std::string>;

struct TextureChoice {
  std::filesystem::path file;  ///< Empty for no texture.
  std::shared_ptr<const TextureImage> bitmap;

  friend bool operator==(const TextureChoice&, const TextureChoice&) = default;
};

/// New values for one part: the one at `index`, unless `name` is given and differs. Then it is the
/// only part with that name, so an edit survives a new export that reorders the parts.
struct PartEdit {
  std::optional<uint32_t> index;
  std::optional<std::string> name;
  std::map<std::string, PropertyValue, std::less<>> values;
  std::optional<Presence> presence;  ///< Of an object or a light.
  /// For all of an object. It takes other meshes, so it counts only while a scene is loaded.
  std::optional<PartName> material;
  std::map<std::string, TextureChoice, std::less<>> textures;  ///< By a material's slots.

  bool changes_nothing() const {
    return values.empty() && !presence && !material && textures.empty();
  }
  /// Takes on all that `later` gives.
  void merge(const PartEdit& later);

  friend bool operator==(const PartEdit&, const PartEdit&) = default;
};

struct Edits {
  std::array<std::vector<PartEdit>, part_kinds.size()> by_kind;

  std::vector<PartEdit>& operator[](PartKind kind) { return by_kind[static_cast<size_t>(kind)]; }
  const std::vector<PartEdit>& operator[](PartKind kind) const {
    return by_kind[static_cast<size_t>(kind)];
  }
  friend bool operator==(const Edits&, const Edits&) = default;
};

/// What a scene file with a base adds to it.
struct Additions {
  std::string json = "{}";           ///< The file's own keys for those things.
  std::filesystem::path scene_file;  ///< Which the names of files in them are relative to.

  bool empty() const { return json == "{}"; }
  friend bool operator==(const Additions&, const Additions&) = default;
};

/// Everything that the viewer can change in a loaded scene.
struct SceneOverrides {
  Camera camera;
  Environment environment;
  Settings settings;
  Edits edits;
  Additions additions;
  std::optional<std::string> variant;
  std::vector<Camera> named_cameras;

  friend bool operator==(const SceneOverrides&, const SceneOverrides&) = default;
};

}  // namespace lambent
