#include "viewer/model/merge.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "options/values.hpp"

namespace lambent::viewer {
namespace {

using Json = nlohmann::json;

enum class Clash : uint8_t { overwrite, keep };

/// An entry that the target has changed or removed stays so.
template <class Entry, class KeyOf>
void merge_entries(const std::vector<Entry>& from, const std::vector<Entry>& to,
                   std::vector<Entry>& target, const KeyOf& key_of) {
  const auto by_key = [&](const std::vector<Entry>& list) {
    std::map<std::invoke_result_t<KeyOf, Entry>, Entry> entries;
    for (const Entry& entry : list) entries.emplace(key_of(entry), entry);
    return entries;
  };
  const auto old = by_key(from);
  auto changed = by_key(to);
  std::vector<Entry> merged;
  for (const Entry& entry : target) {
    const auto was = old.find(key_of(entry));
    const auto now = changed.find(key_of(entry));
    if (was == old.end() || was->second != entry) {
      merged.push_back(entry);
    } else if (now != changed.end()) {
      merged.push_back(now->second);
    }
  }
  const auto own = by_key(target);
  std::ranges::copy_if(to, std::back_inserter(merged), [&](const Entry& entry) {
    return !old.contains(key_of(entry)) && !own.contains(key_of(entry));
  });
  target = std::move(merged);
}

/// Each entry of each list, and each named material, with the key that it stands under.
struct Addition {
  std::string list;
  std::optional<std::string> member;
  Json value;

  friend bool operator==(const Addition&, const Addition&) = default;
};

std::vector<Addition> entries_of(const Additions& additions) {
  std::vector<Addition> entries;
  const Json root = Json::parse(additions.json);
  for (const auto& list : root.items()) {
    for (const auto& entry : list.value().items()) {
      entries.push_back({list.key(),
                         list.value().is_object() ? std::optional(entry.key()) : std::nullopt,
                         entry.value()});
    }
  }
  return entries;
}

void merge_additions(const Additions& from, const Additions& to, Additions& target) {
  std::vector<Addition> entries = entries_of(target);
  merge_entries(entries_of(from), entries_of(to), entries, [](const Addition& entry) {
    return std::pair(entry.list,
                     entry.member.value_or(entry.value.value("name", entry.value.dump())));
  });
  Json root = Json::object();
  for (const Addition& entry : entries) {
    if (entry.member) {
      root[entry.list][*entry.member] = entry.value;
    } else {
      root[entry.list].push_back(entry.value);
    }
  }
  target = {root.dump(), to.empty() ? target.scene_file : to.scene_file};
}

/// `clash` says what happens to a value that `target` has changed too.
void carry_over(const SceneOverrides& from, const SceneOverrides& to, SceneOverrides& target,
                Clash clash) {
  const auto carry = [&](const auto& old, const auto& changed, auto& value) {
    if (old != changed && (clash == Clash::overwrite || value == old)) value = changed;
  };
  const auto carry_members = [&](auto part, auto... members) {
    (carry(from.*part.*members, to.*part.*members, target.*part.*members), ...);
  };
  carry_members(&SceneOverrides::camera, &Camera::look_from, &Camera::look_at, &Camera::up,
                &Camera::fov, &Camera::aperture, &Camera::focus_distance,
                &Camera::orthographic_height, &Camera::clip_near, &Camera::clip_far,
                &Camera::shift_x, &Camera::shift_y);
  carry_members(&SceneOverrides::environment, &Environment::source, &Environment::rotation,
                &Environment::strength, &Environment::shadow_rays, &Environment::background);
  carry(from.variant, to.variant, target.variant);

  const auto carry_list = [&](const auto& old, const auto& changed, auto& value,
                              const auto& merge) {
    carry(old, changed, value);
    if (old != changed && value != changed) merge(old, changed, value);
  };
  const auto by = [](auto key_of) {
    return [key_of](const auto& old, const auto& changed, auto& value) {
      merge_entries(old, changed, value, key_of);
    };
  };
  carry_list(from.additions, to.additions, target.additions, merge_additions);
  carry_list(from.named_cameras, to.named_cameras, target.named_cameras,
             by([](const Camera& camera) { return camera.name; }));
  for (const PartKind kind : part_kinds) {
    carry_list(from.edits[kind], to.edits[kind], target.edits[kind],
               by([](const PartEdit& edit) { return std::pair(edit.index, edit.name); }));
  }

  // A setting with no value is an empty text.
  dataset::SettingTexts old = dataset::texts_of(from.settings);
  dataset::SettingTexts changed = dataset::texts_of(to.settings);
  dataset::SettingTexts texts = dataset::texts_of(target.settings);
  for_each_setting(from.settings, [&](std::string_view name, const auto&... /*rest*/) {
    carry(old[name], changed[name], texts[name]);
    if (texts[name].empty()) texts.erase(name);
  });
  target.settings = options::settings_from(texts);
}

}  // namespace

void replay(const SceneOverrides& from, const SceneOverrides& to, SceneOverrides& target) {
  carry_over(from, to, target, Clash::overwrite);
}

void merge_reloaded(const SceneOverrides& from, const SceneOverrides& to, SceneOverrides& target) {
  const Camera camera = target.camera;
  carry_over(from, to, target, Clash::keep);
  target.camera = camera;
}

}  // namespace lambent::viewer
