#include "lambent/scene/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "lambent/base/names.hpp"

namespace lambent {
namespace {

template <class Value>
Value edited(Value value, const PartEdit& edit, const WarningSink& warn = {}) {
  std::vector<Property> properties = properties_of(value);
  // The type decides which other properties there are.
  if (const auto type = edit.values.find("type");
      type != edit.values.end() && properties[0].name == type->first) {
    properties[0].set(type->second);
    properties = properties_of(value);
  }
  for (const auto& [name, given] : edit.values) {
    const auto property = std::ranges::find(properties, name, &Property::name);
    if (property != properties.end()) {
      property->set(given);
    } else if (warn) {
      warn(fmt::format("has no {}, so that edit is skipped", in_quotes(name)));
    }
  }
  if constexpr (std::is_same_v<Value, Material>) {
    for (const TextureSlot& slot :
         edit.textures.empty() ? std::vector<TextureSlot>{} : texture_slots_of(value)) {
      if (const auto chosen = edit.textures.find(slot.name); chosen != edit.textures.end())
        slot.set(chosen->second.bitmap);
    }
  }
  return value;
}

bool is_shown(const PartEdit& edit) {
  return edit.presence.value_or(Presence::shown) == Presence::shown;
}

template <class Part>
void erase_marked(std::vector<Part>& parts, const std::set<uint32_t>& marked) {
  std::vector<Part> kept;
  for (uint32_t i = 0; i < parts.size() && !marked.empty(); ++i) {
    if (!marked.contains(i)) kept.push_back(std::move(parts[i]));
  }
  if (!marked.empty()) parts = std::move(kept);
}

/// An object with no triangles has no centre, and turns about the origin.
Transform transform_of(const Move& move, const Object& object) {
  return move.about(object.bounds.empty() ? Vec3d{0, 0, 0} : object.bounds.centre());
}

std::string describe(PartKind kind, const PartEdit& edit) {
  return fmt::format("the {} {}", part_kind_names[static_cast<size_t>(kind)],
                     edit.name ? in_quotes(*edit.name) : std::to_string(edit.index.value_or(0)));
}

}  // namespace

void Parts::Index::add(std::string name) {
  if (name.empty() && names.size() >= own_count)
    name = fmt::format("added {}", ++unnamed_additions);
  const auto [entry, is_new] = by_name.try_emplace(name, static_cast<uint32_t>(names.size()));
  if (!is_new) entry->second.reset();
  names.push_back(std::move(name));
}

std::optional<uint32_t> Parts::Index::locate(const PartEdit& edit) const {
  if (edit.index && *edit.index < names.size() &&
      (!edit.name || names[*edit.index] == *edit.name)) {
    return edit.index;
  }
  const auto entry = edit.name ? by_name.find(*edit.name) : by_name.end();
  return entry == by_name.end() ? std::nullopt : entry->second;
}

Parts::Parts(const Scene& scene, const OwnParts& own) : scene_(&scene) {
  Index& materials = of(PartKind::material);
  materials.own_count = own.materials;
  for (const Material& material : scene.materials) {
    const bool is_namesake =
        materials.names.size() >= own.materials && materials.by_name.contains(material.name);
    materials.add(is_namesake && !material.name.empty() ? "added " + material.name : material.name);
  }
  const std::vector<WorldBounds> mesh_bounds = scene.mesh_bounds();
  const OwnParts none{0, 0, 0, 0};
  add_objects(none, own, mesh_bounds);
  add_lights(none, own);
  for (const PartKind kind : {PartKind::object, PartKind::light})
    of(kind).own_count = names(kind).size();
  add_objects(own, {}, mesh_bounds);
  add_lights(own, {});
}

void Parts::add_objects(const OwnParts& from, const OwnParts& to,
                        std::span<const WorldBounds> mesh_bounds) {
  const std::vector<Instance>& instances = scene_->instances;
  for (size_t i = from.instances; i < min(to.instances, instances.size()); ++i) {
    const Instance& instance = instances[i];
    if (i == from.instances || instance.name.empty() || instance.name != instances[i - 1].name ||
        instance.transform != instances[i - 1].transform) {
      objects_.push_back({static_cast<uint32_t>(i), 0, false, {}});
      of(PartKind::object)
          .add(instance.name.empty() ? scene_->meshes[instance.mesh].name : instance.name);
    }
    ++objects_.back().count;
    objects_.back().bounds.extend(instance.transform.bounds(mesh_bounds[instance.mesh]));
  }
  for (size_t i = from.spheres; i < min(to.spheres, scene_->spheres.size()); ++i) {
    objects_.push_back({static_cast<uint32_t>(i), 1, true, scene_->spheres[i].bounds()});
    of(PartKind::object).add(scene_->spheres[i].name);
  }
}

void Parts::add_lights(const OwnParts& from, const OwnParts& to) {
  const auto add = [&](bool is_distant, const auto& lights, size_t first, size_t end) {
    for (size_t i = first; i < min(end, lights.size()); ++i) {
      lights_.push_back({is_distant, static_cast<uint32_t>(i)});
      of(PartKind::light).add(lights[i].name);
    }
  };
  add(false, scene_->point_lights, from.point_lights, to.point_lights);
  add(true, scene_->distant_lights, from.distant_lights, to.distant_lights);
}

std::optional<Part> Parts::find(PartKind kind, const PartName& name) const {
  const auto* number = std::get_if<uint32_t>(&name);
  const auto index =
      of(kind).locate(number != nullptr ? PartEdit{.index = *number}
                                        : PartEdit{.name = std::get<std::string>(name)});
  return index ? std::optional(Part{kind, *index}) : std::nullopt;
}

PartName Parts::name_of(Part part) const {
  const std::string& name = names(part.kind)[part.index];
  const bool can_be_used = !name.empty() && is_utf8(name) && find(part.kind, name) == part;
  return can_be_used ? PartName(name) : part.index;
}

std::optional<Part> Parts::object_with(bool is_sphere, uint32_t index, const Edits& edits) const {
  const std::map<uint32_t, PartEdit> by_part = edits_by_part(PartKind::object, edits);
  for (uint32_t i = 0; i < objects_.size(); ++i) {
    const auto edit = by_part.find(i);
    if (objects_[i].is_sphere != is_sphere || (edit != by_part.end() && !is_shown(edit->second)))
      continue;
    if (index < objects_[i].count) return Part{PartKind::object, i};
    index -= objects_[i].count;
  }
  return std::nullopt;
}

std::optional<Part> Parts::same_as(Part part, const Parts& other) const {
  const auto index = of(part.kind).locate({part.index, other.names(part.kind)[part.index]});
  return index ? std::optional(Part{part.kind, *index}) : std::nullopt;
}

std::vector<uint32_t> Parts::materials_of(const Object& object) const {
  if (object.is_sphere) return {scene_->spheres[object.first].material};
  std::set<uint32_t> materials;
  for (const Instance& instance :
       std::span(scene_->instances).subspan(object.first, object.count)) {
    materials.insert(scene_->meshes[instance.mesh].material);
  }
  return {materials.begin(), materials.end()};
}

WorldBounds Parts::bounds_of(uint32_t object, const Edits& edits) const {
  const Object& found = objects_[object];
  const PartEdit edit = edit_of({PartKind::object, object}, edits);
  if (found.is_sphere) return edited(scene_->spheres[found.first], edit).bounds();
  return transform_of(edited(Move{}, edit), found).bounds(found.bounds);
}

WorldBounds Parts::bounds(const Edits& edits) const {
  const std::map<uint32_t, PartEdit> by_object = edits_by_part(PartKind::object, edits);
  WorldBounds all;
  for (uint32_t object = 0; object < objects_.size(); ++object) {
    const auto own = by_object.find(object);
    if (own == by_object.end()) {
      all.extend(objects_[object].bounds);
    } else if (is_shown(own->second)) {
      Edits alone;
      alone[PartKind::object] = {own->second};
      all.extend(bounds_of(object, alone));
    }
  }
  return all;
}

PartEdit Parts::edit_of(Part part, const Edits& edits) const {
  PartEdit merged{part.index, names(part.kind)[part.index]};
  for (const PartEdit& edit : edits[part.kind]) {
    if (of(part.kind).locate(edit) == part.index) merged.merge(edit);
  }
  return merged;
}

std::map<uint32_t, PartEdit> Parts::edits_by_part(PartKind kind, const Edits& edits,
                                                  const WarningSink& warn) const {
  std::map<uint32_t, PartEdit> by_part;
  for (const PartEdit& edit : edits[kind]) {
    if (const std::optional<uint32_t> index = of(kind).locate(edit)) {
      by_part.try_emplace(*index, PartEdit{edit.index, edit.name}).first->second.merge(edit);
    } else if (warn) {
      warn(describe(kind, edit) + " is missing or is one of several, so its edits are skipped");
    }
  }
  return by_part;
}

std::optional<PropertyValue> Parts::value_of(Part part, std::string_view property,
                                             const Edits& edits) const {
  std::optional<PropertyValue> value;
  inspect(part, edits, [&](std::span<const Property> properties) {
    const auto found = std::ranges::find(properties, property, &Property::name);
    if (found != properties.end()) value = found->get();
  });
  return value;
}

Material Parts::material(uint32_t index, const Edits& edits) const {
  return edited(scene_->materials[index], edit_of({PartKind::material, index}, edits));
}

std::variant<PointLight, DistantLight> Parts::light(uint32_t index, const Edits& edits) const {
  const PartEdit edit = edit_of({PartKind::light, index}, edits);
  const Light& found = lights_[index];
  if (found.is_distant) return edited(scene_->distant_lights[found.index], edit);
  return edited(scene_->point_lights[found.index], edit);
}

void Parts::inspect(Part part, const PartEdit& edit, const PropertyUse& use) const {
  const auto show = [&](const auto& original) {
    auto copy = edited(original, edit);
    use(properties_of(copy));
  };
  if (part.kind == PartKind::material) {
    show(scene_->materials[part.index]);
  } else if (part.kind == PartKind::object) {
    const Object& object = objects_[part.index];
    object.is_sphere ? show(scene_->spheres[object.first]) : show(Move{});
  } else {
    const Light& found = lights_[part.index];
    found.is_distant ? show(scene_->distant_lights[found.index])
                     : show(scene_->point_lights[found.index]);
  }
}

void Parts::edit(Part part, std::string_view property, const PropertyValue& value,
                 Edits& edits) const {
  PartEdit edit = edit_of(part, edits);
  edit.values.insert_or_assign(std::string(property), value);
  const auto forget_needless = [&](const std::string& name) {
    PartEdit without = edit;
    without.values.erase(name);
    inspect(part, without, [&](std::span<const Property> properties) {
      const auto found = std::ranges::find(properties, name, &Property::name);
      if (found == properties.end() || found->get() == edit.values.at(name)) edit = without;
    });
  };
  for (const auto& entry : PartEdit(edit).values) forget_needless(entry.first);
  replace_edit(part, std::move(edit), edits);
}

void Parts::replace_edit(Part part, PartEdit edit, Edits& edits) const {
  std::vector<PartEdit>& list = edits[part.kind];
  const auto is_its = [&](const PartEdit& old) { return of(part.kind).locate(old) == part.index; };
  const auto place = std::ranges::find_if(list, is_its) - list.begin();
  revert(part, edits);
  if (!edit.changes_nothing()) list.insert(list.begin() + place, std::move(edit));
}

void Parts::revert(Part part, Edits& edits) const {
  std::erase_if(edits[part.kind],
                [&](const PartEdit& edit) { return of(part.kind).locate(edit) == part.index; });
}

void Parts::apply(Part part, const PartEdit& edit, Scene& target, const WarningSink& warn) const {
  const auto change = [&](auto& value) { value = edited(value, edit, warn); };
  if (part.kind == PartKind::material) {
    change(target.materials[part.index]);
  } else if (part.kind == PartKind::light) {
    const Light& found = lights_[part.index];
    found.is_distant ? change(target.distant_lights[found.index])
                     : change(target.point_lights[found.index]);
  } else if (const Object& object = objects_[part.index]; object.is_sphere) {
    change(target.spheres[object.first]);
  } else {
    const Transform move = transform_of(edited(Move{}, edit, warn), object);
    for (Instance& instance : std::span(target.instances).subspan(object.first, object.count)) {
      instance.transform = move * instance.transform;
    }
  }
}

void Parts::leave_out(PartKind kind, const std::map<uint32_t, PartEdit>& edits,
                      Scene& target) const {
  std::set<uint32_t> instances, spheres, point_lights, distant_lights;
  for (const auto& [index, edit] : edits) {
    if (is_shown(edit)) continue;
    if (kind == PartKind::light)
      (lights_[index].is_distant ? distant_lights : point_lights).insert(lights_[index].index);
    for (uint32_t i = 0; kind == PartKind::object && i < objects_[index].count; ++i) {
      (objects_[index].is_sphere ? spheres : instances).insert(objects_[index].first + i);
    }
  }
  erase_marked(target.instances, instances);
  erase_marked(target.spheres, spheres);
  erase_marked(target.point_lights, point_lights);
  erase_marked(target.distant_lights, distant_lights);
}

void Parts::apply(PartKind kind, const Edits& edits, Scene& target, const WarningSink& warn) const {
  const std::map<uint32_t, PartEdit> by_part = edits_by_part(kind, edits, warn);
  if (kind == PartKind::material) {
    target.materials = scene_->materials;
  } else if (kind == PartKind::object) {
    target.instances = scene_->instances;
    target.spheres = scene_->spheres;
  } else {
    target.point_lights = scene_->point_lights;
    target.distant_lights = scene_->distant_lights;
  }
  for (const auto& entry : by_part) {
    apply({kind, entry.first}, entry.second, target, [&](const std::string& problem) {
      if (warn) warn(describe(kind, entry.second) + " " + problem);
    });
  }
  leave_out(kind, by_part, target);
}

}  // namespace lambent
