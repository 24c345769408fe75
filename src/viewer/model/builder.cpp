#include "viewer/model/builder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/base/names.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/scene/extent.hpp"

namespace lambent::viewer {
namespace {

using Json = nlohmann::json;

Json json_of(Vec3d v) { return {v.x, v.y, v.z}; }
Json json_of(const PartName& name) {
  return std::visit([](const auto& value) { return Json(value); }, name);
}

Json json_of(const PointLight& light) {
  Json entry{{"type", light.spot ? "spot" : "point"},
             {"position", json_of(light.position)},
             {"intensity", json_of(as_typed(light.intensity))}};
  if (light.range) entry["range"] = as_typed(*light.range);
  if (!light.spot) return entry;
  const float outer = max(light.spot->outer_angle, 0.01f);
  entry.update({{"direction", json_of(light.spot->direction)},
                {"inner_angle", as_typed(min(light.spot->inner_angle, outer))},
                {"outer_angle", as_typed(outer)}});
  return entry;
}

Json json_of(const DistantLight& light) {
  Json entry{{"type", light.diameter > 0 ? "sun" : "directional"},
             {"direction", json_of(light.direction)},
             {"irradiance", json_of(as_typed(light.irradiance))}};
  if (light.diameter > 0) entry["diameter"] = as_typed(light.diameter);
  return entry;
}

Json new_material(double grey, double roughness) {
  return {{"type", "pbr"}, {"color", grey}, {"roughness", roughness}};
}

/// In degrees about +y, from +z to where the camera stands.
double azimuth_of(const Camera& camera) {
  const Vec3d back = camera.axes().back;
  return degrees(std::atan2(back.x, back.z));
}

/// New lights take the places of a key, a fill and a rim light in turn.
struct Station {
  double azimuth, elevation, irradiance;
};
constexpr std::array<Station, 3> stations{{{-45, 40, 2.5}, {60, 15, 1}, {140, 55, 2}}};

}  // namespace

bool goes_by(std::string_view part_name, std::string_view added_name) {
  if (!part_name.starts_with(added_name)) return false;
  part_name.remove_prefix(added_name.size());
  return part_name.empty() || part_name.starts_with('/');
}

Builder::Builder(const BaseScene& scene, SceneOverrides& overrides)
    : scene_(scene),
      parts_(scene.parts()),
      overrides_(overrides),
      additions_(Json::parse(overrides.additions.json)) {
  for (const PartKind kind : part_kinds) {
    for (const std::string& name : parts_.names(kind))
      taken_names_.insert(name.substr(0, name.find('/')));
  }
  refer_by_names();
  name_inline_materials();
}

void Builder::name_inline_materials() {
  for (const char* list : {"shapes", "models"}) {
    for (size_t i = 0; additions_.contains(list) && i < additions_[list].size(); ++i) {
      Json& entry = additions_[list][i];
      if (!entry.contains("material") || !entry["material"].is_object()) continue;
      const std::string name = fmt::format("{}[{}].material", list, i);
      additions_["materials"][name] = std::exchange(entry["material"], name);
    }
  }
}

void Builder::refer_by_names() {
  const auto named = [&](PartKind kind, const PartName& reference) {
    const std::optional<Part> part = parts_.find(kind, reference);
    return part && parts_.is_added(*part) ? parts_.name_of(*part) : reference;
  };
  for (const PartKind kind : part_kinds) {
    for (PartEdit& edit : overrides_.edits[kind]) {
      if (edit.material) edit.material = named(PartKind::material, *edit.material);
      const std::optional<Part> part =
          edit.index && !edit.name ? parts_.find(kind, *edit.index) : std::nullopt;
      if (part && parts_.is_added(*part)) edit.name = parts_.names(kind)[part->index];
    }
  }
  if (!additions_.contains("copies")) return;
  for (Json& copy : additions_["copies"]) {
    if (copy["object"].is_number())
      copy["object"] = json_of(named(PartKind::object, copy["object"].get<uint32_t>()));
  }
}

std::string Builder::new_name(std::string stem) {
  stem = is_utf8(stem) && !stem.empty() ? shortened(stem, 64) : "copy";
  std::ranges::replace(stem, '/', ' ');
  std::string name = stem;
  for (int number = 2; !taken_names_.insert(name).second; ++number)
    name = fmt::format("{} {}", stem, number);
  return name;
}

WorldBounds Builder::subject() const {
  const Scene& whole = scene_.scene();
  Scene kept{.materials = whole.materials, .meshes = whole.meshes, .volumes = whole.volumes};
  const std::map<uint32_t, PartEdit> edits =
      parts_.edits_by_part(PartKind::object, overrides_.edits);
  const double reach = length(overrides_.camera.look_from - scene_.bounds().centre());
  Scene moved{.instances = whole.instances, .spheres = whole.spheres};
  Edits moves = overrides_.edits;
  for (PartEdit& edit : moves[PartKind::object]) edit.presence.reset();
  parts_.apply(PartKind::object, moves, moved);
  for (uint32_t i = 0; i < parts_.objects().size(); ++i) {
    const Object& object = parts_.objects()[i];
    const auto edit = edits.find(i);
    const bool is_shown = edit == edits.end() || !edit->second.presence;
    const Part part{PartKind::object, i};
    if (!is_shown || entry_of(part, "shapes") != nullptr ||
        length(object.bounds.size()) > 4 * reach)
      continue;
    for (uint32_t each = object.first; each < object.first + object.count; ++each) {
      object.is_sphere ? kept.spheres.push_back(moved.spheres[each])
                       : kept.instances.push_back(moved.instances[each]);
    }
  }
  for (const WorldBounds& box : {tight_bounds(kept), scene_.bounds()}) {
    if (!box.empty() && box.low != box.high) return box;
  }
  return {{-0.5, 0, -0.5}, {0.5, 1, 0.5}};
}

void Builder::add_light(NewPart kind, const std::string& name, const WorldBounds& around) {
  size_t count = additions_.value("lights", Json::array()).size();
  for (const Json& material : additions_.value("materials", Json::object()))
    count += material.value("type", "") == "emissive" ? 1 : 0;
  const Station station = stations[count % stations.size()];
  const Transform frame =
      Transform::rotation_xyz({-station.elevation,
                               azimuth_of(overrides_.camera) + station.azimuth +
                                   25.0 * static_cast<int>(count / stations.size()),
                               0});
  const double size = length(around.size());
  const double distance = 1.6 * size;
  const Vec3d position = around.centre() + frame.z_axis * distance;
  const double intensity = min(station.irradiance * square(distance), 1e30);
  if (kind == NewPart::area_light) {
    additions_["materials"][name] = {{"type", "emissive"}, {"emission", intensity / square(size)}};
    additions_["shapes"].push_back(
        {{"type", "quad"},
         {"name", name},
         {"material", name},
         {"corner", json_of(position - (frame.x_axis + frame.y_axis) * (size / 2))},
         {"edge_u", json_of(frame.y_axis * size)},
         {"edge_v", json_of(frame.x_axis * size)}});
    return;
  }
  const auto grey = [](double value) { return Rgb::all(static_cast<float>(value)); };
  const std::optional<Spot> cone =
      kind == NewPart::spot_light ? std::optional(Spot{-frame.z_axis, 15, 25}) : std::nullopt;
  Json entry = kind == NewPart::sun
                   ? json_of(DistantLight{"", -frame.z_axis, grey(station.irradiance), 2})
                   : json_of(PointLight{"", position, grey(intensity), cone});
  entry["name"] = name;
  additions_["lights"].push_back(entry);
}

void Builder::add_shape(NewPart kind, const std::string& name, const WorldBounds& around) {
  const double size = length(around.size());
  const Vec3d foot{around.centre().x, around.low.y, around.centre().z};
  const double azimuth = azimuth_of(overrides_.camera);
  Json shape;
  if (kind == NewPart::floor) {
    shape = {{"type", "quad"},
             {"corner", json_of(foot + Vec3d{-10, 0, 10} * size)},
             {"edge_u", {20 * size, 0, 0}},
             {"edge_v", {0, 0, -20 * size}}};
  } else if (kind == NewPart::backdrop) {
    shape = {{"type", "backdrop"},
             {"center", json_of(Vec3d{0, 0, size})},
             {"size", json_of(Vec3d{10, 4, 6} * size)},
             {"radius", 1.25 * size},
             {"transform", {{"translate", json_of(foot)}, {"rotate", {0, azimuth, 0}}}}};
  } else {
    const double half = size / 8;
    const Vec3d beside = foot + Transform::rotation({0, 1, 0}, azimuth).vector({size / 2, half, 0});
    shape = kind == NewPart::sphere ? Json{{"type", "sphere"}, {"radius", half}}
                                    : Json{{"type", "box"}, {"size", 2 * half}};
    shape["center"] = json_of(beside);
  }
  shape["name"] = shape["material"] = name;
  additions_["materials"][name] =
      new_material(0.6, kind == NewPart::floor || kind == NewPart::backdrop ? 0.9 : 0.4);
  additions_["shapes"].push_back(shape);
}

std::string Builder::add(NewPart kind) {
  std::string stem(new_part_names[static_cast<size_t>(kind)]);
  std::ranges::replace(stem, '_', ' ');
  std::string name = new_name(stem);
  kind <= NewPart::sun ? add_light(kind, name, subject()) : add_shape(kind, name, subject());
  store();
  return name;
}

std::string Builder::add_model(const std::filesystem::path& file) {
  const std::string whole = std::filesystem::absolute(file);
  if (!is_utf8(whole))
    throw InputError("a scene cannot refer to " + whole + ": the name must be UTF-8");
  std::string name = new_name(file.stem());
  additions_["models"].push_back({{"file", whole}, {"name", name}});
  store();
  return name;
}

const Json* Builder::entry_of(Part part, const char* list) const {
  if (!parts_.is_added(part) || !additions_.contains(list)) return nullptr;
  const Json name = json_of(parts_.name_of(part));
  for (const Json& entry : additions_[list]) {
    if (entry.contains("name") && entry["name"] == name) return &entry;
  }
  return nullptr;
}

void Builder::copy_edits(Part source, const std::string& name) {
  PartEdit edit = parts_.edit_of(source, overrides_.edits);
  edit.index.reset();
  edit.name = name;
  if (!edit.changes_nothing()) overrides_.edits[source.kind].push_back(std::move(edit));
}

void Builder::copy_object(Part part, const std::string& name) {
  const char* list = entry_of(part, "shapes") != nullptr ? "shapes" : "copies";
  const Json* original = entry_of(part, list);
  Json entry = original != nullptr ? *original : Json{{"object", json_of(parts_.name_of(part))}};
  // A shape that came with a material of its own, as a lamp does, goes on having one.
  const std::string& old_name = parts_.names(part.kind)[part.index];
  if (entry.contains("material") && entry["material"] == old_name) {
    additions_["materials"][name] = Json(additions_["materials"][old_name]);
    entry["material"] = name;
    if (const std::optional<Part> material = parts_.find(PartKind::material, old_name))
      copy_edits(*material, name);
  }
  entry["name"] = name;
  additions_[list].push_back(entry);
  copy_edits(part, name);
}

std::vector<std::string> Builder::duplicate(std::span<const Part> selection) {
  std::vector<std::string> names;
  for (const Part part : selection) {
    if (part.kind == PartKind::material) continue;
    const std::string& name = names.emplace_back(new_name(parts_.names(part.kind)[part.index]));
    if (part.kind == PartKind::object) {
      copy_object(part, name);
    } else {
      Json entry = std::visit([](const auto& light) { return json_of(light); },
                              parts_.light(part.index, overrides_.edits));
      entry["name"] = name;
      additions_["lights"].push_back(entry);
    }
  }
  store();
  return names;
}

bool Builder::is_needed(const std::string& owner, std::span<const Part> selection) const {
  for (uint32_t i = 0; i < parts_.objects().size(); ++i) {
    const Part part{PartKind::object, i};
    if (goes_by(parts_.names(part.kind)[i], owner) && std::ranges::count(selection, part) == 0 &&
        parts_.edit_of(part, overrides_.edits).presence != Presence::removed)
      return true;
  }
  const auto refers_to_it = [&](const Json& reference) {
    return reference.is_string() && goes_by(reference.get<std::string>(), owner);
  };
  const auto copies_it = [&](const Json& copy) { return refers_to_it(copy["object"]); };
  const auto borrows_material = [&](const PartEdit& edit) {
    return edit.material && !goes_by(edit.name.value_or(""), owner) &&
           refers_to_it(json_of(*edit.material));
  };
  return std::ranges::any_of(additions_.value("copies", Json::array_t{}), copies_it) ||
         std::ranges::any_of(overrides_.edits[PartKind::object], borrows_material);
}

bool Builder::erase_entries(const char* list, const std::string& name) {
  if (!additions_.contains(list)) return false;
  const size_t count =
      std::erase_if(additions_[list].get_ref<Json::array_t&>(),
                    [&](const Json& entry) { return entry.value("name", "") == name; });
  if (additions_[list].empty()) additions_.erase(list);
  return count > 0;
}

void Builder::erase_edits(PartKind kind, const std::string& owner) {
  std::erase_if(overrides_.edits[kind], [&](const PartEdit& edit) {
    const bool is_of_base = edit.index && !parts_.is_added({kind, *edit.index});
    return !is_of_base && goes_by(edit.name.value_or(""), owner);
  });
}

bool Builder::take_out(Part part, std::span<const Part> selection) {
  const std::string& name = parts_.names(part.kind)[part.index];
  const std::string owner = name.substr(0, name.find('/'));
  if (!parts_.is_added(part) || parts_.find(part.kind, name) != part) return false;
  if (part.kind == PartKind::light && erase_entries("lights", name)) {
    erase_edits(PartKind::light, name);
    return true;
  }
  // A model's objects take its lights with them, but no light takes the model.
  if (part.kind == PartKind::light || is_needed(owner, selection)) return false;
  if (erase_entries("models", owner)) {
    erase_edits(PartKind::light, owner);
  } else if (!erase_entries("shapes", owner) && !erase_entries("copies", owner)) {
    return false;
  }
  erase_edits(PartKind::object, owner);

  const auto uses_material = [&](const char* list) {
    return std::ranges::any_of(additions_.value(list, Json::array_t{}), [&](const Json& entry) {
      return entry.contains("material") && entry["material"] == owner;
    });
  };
  if (!uses_material("shapes") && !uses_material("models")) {
    erase_edits(PartKind::material, owner);
    if (additions_.contains("materials")) additions_["materials"].erase(owner);
    if (additions_.value("materials", Json{}).empty()) additions_.erase("materials");
  }
  return true;
}

void Builder::remove(std::span<const Part> selection) {
  // Lights go first, since a model that is taken out must leave no edits behind.
  std::set<std::string> gone;
  for (const PartKind kind : {PartKind::light, PartKind::object}) {
    for (const Part& part : selection) {
      const std::string& name = parts_.names(part.kind)[part.index];
      const std::string owner = name.substr(0, name.find('/'));
      if (part.kind != kind || gone.contains(owner)) continue;
      if (!take_out(part, selection)) {
        set_presence({&part, 1}, Presence::removed);
      } else if (kind == PartKind::object) {
        gone.insert(owner);
      }
    }
  }
  store();
}

void Builder::set_presence(std::span<const Part> selection, Presence presence) {
  for (const Part part : selection) {
    if (part.kind == PartKind::material) continue;
    PartEdit edit = parts_.edit_of(part, overrides_.edits);
    edit.presence = presence == Presence::shown ? std::nullopt : std::optional(presence);
    parts_.replace_edit(part, std::move(edit), overrides_.edits);
  }
}

void Builder::assign(std::span<const Part> selection, std::optional<uint32_t> material) {
  const PartName name =
      material ? parts_.name_of({PartKind::material, *material}) : new_name("material");
  if (!material) additions_["materials"][std::get<std::string>(name)] = new_material(0.6, 0.4);
  for (const Part part : selection) {
    if (part.kind != PartKind::object) continue;
    PartEdit edit = parts_.edit_of(part, overrides_.edits);
    edit.material = name;
    parts_.replace_edit(part, std::move(edit), overrides_.edits);
  }
  store();
}

}  // namespace lambent::viewer
