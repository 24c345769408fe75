// A scene as the materials, objects and lights that edits refer to.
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

/// A sphere, or instances that follow each other with one name and transform, as the pieces of a
/// model with several materials do.
struct Object {
  uint32_t first;  ///< Among the instances, or the spheres.
  uint32_t count;
  bool is_sphere;
  WorldBounds bounds;
};

/// An index of a scene before any edits. The scene must outlive it and stay as it is.
class Parts {
 public:
  using PropertyUse = std::function<void(std::span<const Property>)>;

  explicit Parts(const Scene& scene);

  /// Objects are instances and then spheres. Lights are near ones and then distant ones.
  std::span<const std::string> names(PartKind kind) const { return of(kind).names; }
  std::span<const Object> objects() const { return objects_; }
  /// The part that an edit to one of another version of the scene would find.
  std::optional<Part> same_as(Part part, const Parts& other) const;
  /// Each once.
  std::vector<uint32_t> materials_of(const Object& object) const;
  WorldBounds bounds_of(uint32_t object, const Edits& edits) const;
  WorldBounds bounds(const Edits& edits) const;

  /// Calls `use` with the properties of an edited copy of the part.
  void inspect(Part part, const Edits& edits, const PropertyUse& use) const;
  /// Records a value, and forgets those that the part has anyway or can no longer have.
  void edit(Part part, std::string_view property, const PropertyValue& value, Edits& edits) const;
  bool is_edited(Part part, const Edits& edits) const;
  void revert(Part part, Edits& edits) const;

  /// Sets the parts of one kind in `target`, which is this scene or a copy, to this scene's with
  /// the edits. Those that fit no part are skipped, and `warn` is told.
  void apply(PartKind kind, const Edits& edits, Scene& target, const WarningSink& warn = {}) const;

 private:
  struct Index {
    std::vector<std::string> names;
    std::map<std::string, std::optional<uint32_t>> by_name;  ///< None if several have it.

    void add(const std::string& name);
    std::optional<uint32_t> locate(const PartEdit& edit) const;
  };

  const Index& of(PartKind kind) const { return indices_[static_cast<size_t>(kind)]; }
  Index& of(PartKind kind) { return indices_[static_cast<size_t>(kind)]; }
  void add_objects();
  PartEdit edit_of(Part part, const Edits& edits) const;
  void inspect(Part part, const PartEdit& edit, const PropertyUse& use) const;
  void apply(Part part, const PartEdit& edit, Scene& target, const WarningSink& warn) const;

  const Scene* scene_;
  std::vector<Object> objects_;
  std::array<Index, part_kinds.size()> indices_;
};

}  // namespace lambent
