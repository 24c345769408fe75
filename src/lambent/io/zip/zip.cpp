#include "lambent/io/zip/zip.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/base/names.hpp"
#include "lambent/io/formats.hpp"
#include "lambent/io/load_cache.hpp"

namespace lambent {
namespace {

using Names = std::vector<std::filesystem::path>;

/// A model that lies higher in the archive is the whole, and those below it are its parts. Beside
/// each other, the format that carries the most is best.
auto claim_of(const std::filesystem::path& name) {
  return std::pair(std::distance(name.begin(), name.end()), find_model_format(name));
}

/// The best claims come first.
Names models_in(const Archive& archive) {
  Names names;
  for (const Archive::Member& member : archive.members()) {
    const ModelFormat* format = find_model_format(member.name);
    if (format != nullptr && format->load != load_zip) names.emplace_back(member.name);
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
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

/// Takes the options' `scene` if that names one, since it is then not meant for the model.
std::filesystem::path choose_model(const Archive& archive, LoadOptions& options) {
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
  // Copies in other formats are no loss, and USD's layers refer to each other.
  const auto other = std::ranges::find_if(models, [&](const std::filesystem::path& name) {
    return name.stem() != best.stem() && !extension_of(name).starts_with(".usd");
  });
  if (other != models.end()) {
    options.warn(fmt::format("{}: {} is drawn, and not {}; --scene names another model",
                             archive.path().string(), in_quotes(best.native()),
                             in_quotes(other->native())));
  }
  return best;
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
  const std::filesystem::path model = path / choose_model(archive, within);
  return find_model_format(model)->load_upright(model, within);
}

}  // namespace lambent
