#include "lambent/io/zip/zip.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/base/names.hpp"
#include "lambent/io/formats.hpp"
#include "lambent/io/load_cache.hpp"

namespace lambent {
namespace {

using Names = std::vector<std::filesystem::path>;

bool is_usd(const std::filesystem::path& name) { return extension_of(name).starts_with(".usd"); }

/// A scene, or else a model that lies higher in the archive, is the whole, and those below it are
/// its parts. Beside each other, the format that carries the most is best. Of USD's layers, the
/// root is usually named after its folder.
auto claim_of(const std::filesystem::path& name) {
  const bool is_usd_root = is_usd(name) && name.stem() == name.parent_path().filename();
  const bool is_scene = find_model_format(name)->is_whole_scene != nullptr;
  return std::tuple(!is_scene, std::distance(name.begin(), name.end()), !is_usd_root,
                    find_model_format(name));
}

/// The best claims come first.
Names models_in(const Archive& archive) {
  Names names;
  for (const Archive::Member& member : archive.members()) {
    const auto start = [&](size_t count) { return member.bytes.substr(0, count); };
    if (is_model(member.name, start) && extension_of(member.name) != ".zip")
      names.emplace_back(member.name);
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  std::ranges::stable_sort(names, {}, claim_of);
  return names;
}

std::string why_no_model(const Archive& archive) {
  for (const Archive::Member& member : archive.members()) {
    const std::string extension = extension_of(member.name);
    const bool is_archive = extension == ".rar" || extension == ".7z" || extension == ".zip";
    const std::optional<std::string> refusal =
        is_archive ? "unpack that first" : refusal_of_format(member.name);
    if (refusal)
      return fmt::format("the archive has no model but {}: {}", in_quotes(member.name), *refusal);
  }
  return "the archive has no model";
}

/// The best model, and then its copies in other formats. Takes the options' `scene` if that names
/// one, since it is then not meant for the model.
Names choose_model(const Archive& archive, LoadOptions& options) {
  const auto fail = [&](const std::string& problem) {
    throw InputError(fmt::format("{}: {}", archive.path().string(), problem));
  };
  Names models = models_in(archive);
  if (models.empty()) fail(why_no_model(archive));
  const auto is_unnamed = [&](const std::filesystem::path& name) {
    return name.native() != options.scene && name.filename().native() != options.scene;
  };
  if (!std::ranges::all_of(models, is_unnamed)) {
    std::erase_if(models, is_unnamed);
    options.scene.reset();
  }
  const std::filesystem::path& best = models[0];
  if (models.size() > 1 && claim_of(models[1]) == claim_of(best)) {
    fail(fmt::format("the archive has {} models, such as {} and {}; name one with --scene",
                     models.size(), in_quotes(best.native()), in_quotes(models[1].native())));
  }
  Names copies;
  std::optional<std::filesystem::path> other;
  for (const std::filesystem::path& name : models) {
    const auto is_same_format = [&](const auto& copy) {
      return extension_of(copy) == extension_of(name);
    };
    if (name.stem() == best.stem() && std::ranges::none_of(copies, is_same_format)) {
      copies.push_back(name);
    } else if (!other && !is_usd(name) &&
               find_model_format(best)->is_whole_scene ==
                   nullptr) {  // USD's layers refer to each other.
      other = name;
    }
  }
  if (other) {
    options.warn(fmt::format("{}: {} is drawn, and not {}; --scene names another model",
                             archive.path().string(), in_quotes(best.native()),
                             in_quotes(other->native())));
  }
  return copies;
}

bool has_textures(const Scene& scene) {
  return std::ranges::any_of(scene.materials, [](const Material& material) {
    return material.color.texture || material.emission.texture || material.normal;
  });
}

bool has_folder_of_textures(const Archive& archive) {
  return std::ranges::any_of(archive.members(), [](const Archive::Member& member) {
    return ('/' + in_lower_case(member.name)).find("/textures/") != std::string::npos;
  });
}

}  // namespace

Scene load_zip(const std::filesystem::path& path, const LoadOptions& options) {
  LoadOptions within = options;
  const Archive& archive = open_archive(path, within);
  // 3MF is a ZIP archive too, and gets renamed.
  if (std::ranges::count(archive.members(), "_rels/.rels", &Archive::Member::name) > 0 &&
      models_in(archive).empty()) {
    return find_model_format("model.3mf")->load_upright(path, options);
  }
  const Names copies = choose_model(archive, within);
  const auto load = [&](const std::filesystem::path& name) {
    return find_model_format(name)->load_upright(path / name, within);
  };
  Scene scene = load(copies[0]);
  if (has_textures(scene) || !archive.has_pictures()) return scene;
  for (const std::filesystem::path& name : std::span(copies).subspan(1)) {
    try {
      if (Scene copy = load(name); has_textures(copy)) return copy;
    } catch (const InputError& error) {
      options.warn(error.what());
    }
  }
  if (has_folder_of_textures(archive)) {
    options.warn(fmt::format("{}: the archive has textures, but {} names none", path.string(),
                             in_quotes(copies[0].native())));
  }
  return scene;
}

}  // namespace lambent
