// Finds the materials, objects and lights that edits refer to, and applies edits to them.
#pragma once

#include <functional>

#include "lambent/base/error.hpp"
#include "lambent/scene/edits.hpp"

namespace lambent {

struct Part {
  PartKind kind;
  uint32_t index;

  friend bool operator==(Part, Part) = default;
};

/// A sphere, or a run of consecutive instances with the same name and transform. A glTF node with
/// several materials is such a run.
struct Object {
  uint32_t first;  ///< An index into the instances, or into the spheres.
  uint32_t count;
  bool is_sphere;
  WorldBounds bounds;
};

/// How many of a scene's parts are its base's own. The rest were added after them.
struct OwnParts {
  size_t instances = SIZE_MAX, spheres = SIZE_MAX, point_lights = SIZE_MAX,
         distant_lights = SIZE_MAX, materials = SIZE_MAX;

  static OwnParts all_of(const Scene& scene) {
    return {scene.instances.size(), scene.spheres.size(), scene.point_lights.size(),
            scene.distant_lights.size(), scene.materials.size()};
  }
};

/// An index of the unedited scene, which must outlive it and must not change.
class Parts {
 public:
  using PropertyUse = std::function<void(std::span<const Property>)>;

  explicit Parts(const Scene& scene, const OwnParts& own = {});

  /// Instances are numbered before spheres, and point lights before distant lights. Added parts
  /// come after all of the base's own, so adding renumbers none of those. One with no name is
  /// called "added 1" and so on, which tells it from others when its number changes.
  std::span<const std::string> names(PartKind kind) const { return of(kind).names; }
  std::span<const Object> objects() const { return objects_; }
  bool is_added(Part part) const { return part.index >= of(part.kind).own_count; }
  std::optional<Part> find(PartKind kind, const PartName& name) const;
  /// Its name if that tells it from all others, and else its number.
  PartName name_of(Part part) const;
  /// The counterpart here of a part of `other`, which is another version of the scene.
  std::optional<Part> same_as(Part part, const Parts& other) const;
  /// The object that has this instance or sphere of the scene with the edits.
  std::optional<Part> object_with(bool is_sphere, uint32_t index, const Edits& edits) const;
  /// Without duplicates.
  std::vector<uint32_t> materials_of(const Object& object) const;
  WorldBounds bounds_of(uint32_t object, const Edits& edits) const;
  WorldBounds bounds(const Edits& edits) const;

  /// Calls `use` with the properties of an edited copy of the part.
  void inspect(Part part, const Edits& edits, const PropertyUse& use) const {
    inspect(part, edit_of(part, edits), use);
  }
  /// Nothing if it has no such property.
  std::optional<PropertyValue> value_of(Part part, std::string_view property,
                                        const Edits& edits) const;
  Material material(uint32_t index, const Edits& edits) const;
  std::variant<PointLight, DistantLight> light(uint32_t index, const Edits& edits) const;
  /// All of its edits as one. A file may edit a part more than once, and the later value counts.
  PartEdit edit_of(Part part, const Edits& edits) const;
  /// The same for all parts of a kind that have edits, by their numbers.
  std::map<uint32_t, PartEdit> edits_by_part(PartKind kind, const Edits& edits,
                                             const WarningSink& warn = {}) const;
  /// Puts it in the place of all the part's edits.
  void replace_edit(Part part, PartEdit edit, Edits& edits) const;
  /// Records a value. Drops edits that change nothing, or that a new type has made meaningless.
  void edit(Part part, std::string_view property, const PropertyValue& value, Edits& edits) const;
  bool is_edited(Part part, const Edits& edits) const {
    return !edit_of(part, edits).changes_nothing();
  }
  void revert(Part part, Edits& edits) const;

  /// Resets all parts of one kind in `target` (this scene or a copy of it), then applies the edits.
  /// An edit that matches no part is skipped with a warning.
  void apply(PartKind kind, const Edits& edits, Scene& target, const WarningSink& warn = {}) const;

 private:
  struct Index {
    std::vector<std::string> names;
    std::map<std::string, std::optional<uint32_t>> by_name;  ///< Empty if the name is shared.
    size_t own_count = SIZE_MAX;
    size_t unnamed_additions = 0;

    void add(std::string name);
    std::optional<uint32_t> locate(const PartEdit& edit) const;
  };

  const Index& of(PartKind kind) const { return indices_[static_cast<size_t>(kind)]; }
  Index& of(PartKind kind) { return indices_[static_cast<size_t>(kind)]; }
  struct Light {
    bool is_distant;
    uint32_t index;
  };

  /// Those from the counts of `from` up to those of `to`.
  void add_objects(const OwnParts& from, const OwnParts& to,
                   std::span<const WorldBounds> mesh_bounds);
  void add_lights(const OwnParts& from, const OwnParts& to);
  void leave_out(PartKind kind, const std::map<uint32_t, PartEdit>& edits, Scene& target) const;
  void inspect(Part part, const PartEdit& edit, const PropertyUse& use) const;
  void apply(Part part, const PartEdit& edit, Scene& target, const WarningSink& warn) const;

  const Scene* scene_;
  std::vector<Object> objects_;
  std::vector<Light> lights_;
  std::array<Index, part_kinds.size()> indices_;
};

}  // namespace lambent
