// Adding parts to a scene, and copying, hiding and removing them. All of it only changes overrides.
#pragma once

#include <nlohmann/json.hpp>

#include <set>

#include "lambent/render/live/prepared_scene.hpp"

namespace lambent::viewer {

enum class NewPart : uint8_t {
  area_light,
  point_light,
  spot_light,
  sun,
  floor,
  backdrop,
  sphere,
  box
};
inline constexpr std::array<std::string_view, 8> new_part_names{
    "area_light", "point_light", "spot_light", "sun", "floor", "backdrop", "sphere", "box"};

/// The overrides must fit the scene's parts, and both must outlive it. A method that adds returns
/// the new names.
class Builder {
 public:
  Builder(const BaseScene& scene, SceneOverrides& overrides);

  /// It is sized and placed to suit the scene's subject, as the camera sees that.
  std::string add(NewPart kind);
  /// Its parts' names start with the result. Throws InputError if a scene could not name the file.
  std::string add_model(const std::filesystem::path& file);
  std::vector<std::string> duplicate(std::span<const Part> selection);
  void remove(std::span<const Part> selection);
  void set_presence(std::span<const Part> selection, Presence presence);
  /// Without a material, they get a new one.
  void assign(std::span<const Part> selection, std::optional<uint32_t> material);

  /// Around what the scene is about: its base's objects, without a far larger ground.
  WorldBounds subject() const;

 private:
  using Json = nlohmann::json;

  /// Adding and taking out renumber the added parts.
  void refer_by_names();
  /// The reader calls them after their places in the lists, which may change.
  void name_inline_materials();
  std::string new_name(std::string stem);
  /// The entry of an added shape, light or copy. Null for any other part.
  const Json* entry_of(Part part, const char* list) const;
  void add_light(NewPart kind, const std::string& name, const WorldBounds& around);
  void add_shape(NewPart kind, const std::string& name, const WorldBounds& around);
  void copy_object(Part part, const std::string& name);
  /// Gives the part of that name the edits of `source`.
  void copy_edits(Part source, const std::string& name);
  /// Whether an object that goes by that name stays, is copied, or lends its material.
  bool is_needed(const std::string& owner, std::span<const Part> selection) const;
  /// Returns whether there were any.
  bool erase_entries(const char* list, const std::string& name);
  void erase_edits(PartKind kind, const std::string& owner);
  /// Returns whether it could be taken out of the additions.
  bool take_out(Part part, std::span<const Part> selection);
  void store() { overrides_.additions.json = additions_.dump(); }

  const BaseScene& scene_;
  const Parts& parts_;
  SceneOverrides& overrides_;
  Json additions_;
  std::set<std::string, std::less<>> taken_names_;
};

/// Whether a part is the one that was added under that name, or belongs to that model.
bool goes_by(std::string_view part_name, std::string_view added_name);

}  // namespace lambent::viewer
