#include "lambent/dataset/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <iostream>
#include <map>
#include <set>
#include <unordered_set>

#include "lambent/base/digest.hpp"
#include "lambent/dataset/relative_names.hpp"
#include "lambent/dataset/text.hpp"
#include "lambent/io/asset_scope.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/formats.hpp"
#include "lambent/io/load_scene.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::dataset {
namespace {

namespace fs = std::filesystem;

/// A file or a folder: `path` as the search reached it, and `real` with the links of its folders
/// resolved. A model finds its textures beside the name that it is opened by, so a link to a file
/// stays a link.
struct Entry {
  fs::path path, real;
};

/// A file that cannot be read counts, so that its failure is reported.
bool is_to_be_rendered(const fs::path& file, const fs::path& name) {
  try {
    return is_model(name, [&](size_t count) { return read_file(file, count); });
  } catch (const InputError&) {
    return true;
  }
}

/// All that is in a folder, at any depth. A folder of models has other JSON files, so a scene
/// counts only if it is named.
class FolderSearch {
 public:
  struct Finding {
    Entry entry;
    ModelStatus status = ModelStatus::ok;
    std::string problem{};
  };

  explicit FolderSearch(const fs::path& real_folder) : pending_{{real_folder, real_folder}} {
    while (!pending_.empty()) {
      const Entry folder = std::move(pending_.front());
      pending_.pop_front();
      if (searched_.insert(folder.real).second) search(folder);
    }
    std::ranges::sort(
        findings_, {}, [](const Finding& each) -> auto& { return each.entry.path; });
  }

  const std::vector<Finding>& findings() const { return findings_; }

 private:
  void search(const Entry& folder) {
    std::error_code error;
    std::vector<fs::directory_entry> listing;
    for (fs::directory_iterator next(folder.path, error), end; next != end; next.increment(error)) {
      listing.push_back(*next);
    }
    if (error) {
      findings_.push_back(
          {folder, ModelStatus::failed, "cannot search the folder: " + error.message()});
    }
    // So that of two links to one folder, the same is taken on every machine.
    std::sort(listing.begin(), listing.end());
    for (const fs::directory_entry& each : listing) {
      add(each, {each.path(), folder.real / each.path().filename()});
    }
  }

  void add(const fs::directory_entry& listed, Entry entry) {
    std::error_code error;
    if (!listed.is_directory(error)) return add_file(std::move(entry), error);
    if (!listed.is_symlink(error)) return pending_.push_front(std::move(entry));
    // Links wait until the rest is done, so a folder keeps its own name. One that leads up to a
    // folder around itself is a loop.
    fs::path target = fs::canonical(entry.real, error);
    if (!lies_within(entry.real, target) && !lies_within(entry.path, target)) {
      pending_.push_back({std::move(entry.path), std::move(target)});
    }
  }

  void add_file(Entry entry, std::error_code error) {
    const fs::path name = entry.path.filename();
    // Archives from macOS have such a resource fork beside each file.
    if (name.native().starts_with("._")) return;
    // A batch may write below its inputs, and must not go on to render its own meshes.
    if (std::error_code absent; (name == mesh_name || name == points_name) &&
                                fs::exists(entry.real.parent_path() / record_name, absent)) {
      return;
    }
    if (is_to_be_rendered(entry.real, name)) {
      findings_.push_back({std::move(entry)});
    } else if (const std::optional<std::string> refusal = refusal_of_format(name)) {
      findings_.push_back({std::move(entry), ModelStatus::skipped, *refusal});
    } else if (error) {
      findings_.push_back({std::move(entry), ModelStatus::skipped,
                           "it may stand for a folder, but leads nowhere: " + error.message()});
    }
  }

  std::deque<Entry> pending_;
  std::unordered_set<std::string> searched_;
  std::vector<Finding> findings_;
};

class ModelFinder {
 public:
  explicit ModelFinder(const WarningSink& warn) : warn_(warn) {}

  void add(const fs::path& input) {
    if (const std::string extension = extension_of(input); input == "-") {
      add_list("standard input", {std::istreambuf_iterator<char>(std::cin), {}}, {});
    } else if (std::error_code error;
               (extension == ".txt" || extension == ".lst") && !fs::is_directory(input, error)) {
      add_list(input.string(), read_file(input), input.parent_path());
    } else {
      add_file_or_folder(input, /*is_named=*/true);
    }
  }

  BatchInputs finish() && {
    if (inputs_.common_folder.empty()) inputs_.common_folder = fs::current_path();
    for (BatchModel& model : inputs_.models) model.collection = collection_of(model.file);
    return std::move(inputs_);
  }

 private:
  void add_list(const std::string& name, const std::string& text, const fs::path& folder) {
    if (text.find('\0') != std::string::npos) {
      throw InputError(name + ": a list must be ASCII or UTF-8 text, with a name on each line");
    }
    for (std::string_view rest = without_byte_order_mark(text); !rest.empty();) {
      const std::string_view line = trimmed(take_line(rest));
      if (!line.empty() && line != "#" && !line.starts_with("# ")) {
        add_file_or_folder(folder / unquoted(line), /*is_named=*/false);
      }
    }
  }

  void add_file_or_folder(const fs::path& path, bool is_named) {
    if (path.empty()) throw InputError("the name of a model is empty");
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::is_directory(status)) return add_folder(path);
    const fs::path whole = fs::absolute(path);
    const fs::path real = fs::weakly_canonical(whole.parent_path(), error) / whole.filename();
    const fs::path& file = error ? whole : real;
    if (fs::exists(status)) extend_common_folder(file.parent_path());
    if (known_.insert(file).second) inputs_.models.push_back({.file = file, .is_named = is_named});
  }

  void add_folder(const fs::path& path) {
    const fs::path real = fs::canonical(path);
    extend_common_folder(real);
    collections_.insert(real);
    const FolderSearch search(real);
    if (search.findings().empty()) warn_(path.string() + " has no model");
    for (const auto& [entry, status, problem] : search.findings()) {
      if (!known_.insert(entry.real).second) continue;
      if (status == ModelStatus::ok) {
        inputs_.models.push_back({entry.path});
      } else {
        inputs_.left_out.push_back({{entry.path}, status, problem});
      }
    }
  }

  void extend_common_folder(const fs::path& folder) {
    inputs_.common_folder = common_folder(inputs_.common_folder, folder);
  }

  std::string collection_of(const fs::path& file) const {
    const std::string& path = file.native();
    for (size_t end = 0; end != std::string::npos; end = path.find('/', end + 1)) {
      std::string folder = path.substr(0, std::max<size_t>(end, 1));
      if (collections_.contains(folder)) return folder;
    }
    return {};
  }

  const WarningSink& warn_;
  BatchInputs inputs_;
  std::unordered_set<std::string> known_;
  std::unordered_set<std::string> collections_;
};

constexpr size_t digest_digits = 16;

/// A move is sought among this many models, and judged by the contents of this many.
constexpr size_t most_sampled = 256;
constexpr size_t most_compared = 16;

std::string id_for(const fs::path& path) {
  constexpr size_t longest_stem = 100;
  // The manifest must be able to name it, so it is made UTF-8. That can triple its length, and the
  // cut can split a letter.
  std::string stem = as_utf8(as_utf8(path.stem()).substr(0, longest_stem));
  std::ranges::replace_if(
      stem, [](unsigned char letter) { return std::iscntrl(letter); }, '_');
  if (stem.starts_with('.')) stem[0] = '_';
  Digest digest;
  digest.add(std::as_bytes(std::span(path.native())));
  return fmt::format("{}-{:0{}x}", stem, digest.value(), digest_digits);
}

/// Whether a folder of this name is visible, fit for the manifest, and in no file's way.
bool can_name_folder(const std::string& stem) {
  return is_safe_folder_name(stem) && as_utf8(stem) == stem &&
         std::ranges::count(names_of_batch, stem) == 0;
}

/// From the nearest to "/".
std::vector<fs::path> folders_around(fs::path path) {
  std::vector<fs::path> folders;
  while (path.has_relative_path()) folders.push_back(path = path.parent_path());
  return folders;
}

template <class T>
std::vector<T> sample_of(std::span<const T> all) {
  std::vector<T> sample;
  const size_t count = std::min(all.size(), most_sampled);
  for (size_t i = 0; i < count; ++i) sample.push_back(all[i * all.size() / count]);
  return sample;
}

bool lies_below_root(const BatchModel& named) { return !named.key.starts_with("../"); }

class MoveFinder {
 public:
  MoveFinder(const RenderedModels& rendered, std::span<const BatchModel> models)
      : rendered_(rendered), inputs_(sample_of(models)) {
    for (const fs::path& file : sample_of(std::span(rendered.files))) {
      if (const auto named = as_rendered({file}, rendered.names.root)) known_.push_back(*named);
    }
  }

  fs::path find_root() const {
    const fs::path& old_root = rendered_.names.root;
    const auto is_in_place = [&](const BatchModel& model) {
      const std::optional<BatchModel> named = as_rendered(model, old_root);
      return named && lies_below_root(*named);
    };
    if (std::ranges::any_of(inputs_, is_in_place)) return old_root;
    std::set<fs::path> tried{old_root, ""};
    const auto is_new_root = [&](const fs::path& root) {
      return tried.insert(root).second && has_moved_to(root);
    };
    if (is_new_root(rendered_.root_beside_output)) return rendered_.root_beside_output;
    for (const BatchModel& model : inputs_) {
      for (const fs::path& root : possible_roots(model)) {
        if (is_new_root(root)) return root;
      }
    }
    return old_root;
  }

 private:
  /// The folders around the model and, for keys that start with "..", the old root's path below
  /// each.
  std::vector<fs::path> possible_roots(const BatchModel& model) const {
    std::vector<fs::path> roots = folders_around(model.file);
    const fs::path& old_root = rendered_.names.root;
    for (const fs::path& around_root : folders_around(old_root)) {
      for (const fs::path& around_model : folders_around(model.file)) {
        fs::path root = around_model / old_root.lexically_relative(around_root);
        if (as_rendered(model, root)) roots.push_back(std::move(root));
      }
    }
    return roots;
  }

  std::optional<BatchModel> as_rendered(const BatchModel& model, const fs::path& root) const {
    BatchModel named = ModelNames{root, rendered_.names.root_in_0_2}.named(model);
    return rendered_.ids.contains(named.id) ? std::optional(named) : std::nullopt;
  }

  bool has_moved_to(const fs::path& root) const {
    const bool has_pictures_along = root == rendered_.root_beside_output;
    std::map<std::string, BatchModel> by_key;
    for (const BatchModel& model : inputs_) {
      if (const auto named = as_rendered(model, root)) by_key.emplace(named->key, *named);
    }
    for (BatchModel model : known_) {
      model.file = (root / model.key).lexically_normal();
      model.collection = root;
      by_key.emplace(model.key, model);
    }
    size_t compared = 0;
    size_t same = 0;
    for (const auto& [key, model] : by_key) {
      const fs::path old_file = (rendered_.names.root / key).lexically_normal();
      std::error_code error;
      // A second mount shows the same file, and a copy of the whole project has its own pictures.
      const bool is_left =
          fs::exists(old_file, error) && !fs::equivalent(old_file, model.file, error);
      if (is_left && !has_pictures_along) return false;
      if (compared == most_compared || model.file == old_file || !fs::exists(model.file, error))
        continue;
      ++compared;
      same += rendered_.has_same_contents(model) ? 1 : 0;
    }
    // One model of two may have been edited, if the pictures have come along.
    return same > 0 && 2 * same + (has_pictures_along ? 1 : 0) > compared;
  }

  const RenderedModels& rendered_;
  std::vector<BatchModel> inputs_;
  std::vector<BatchModel> known_;  ///< Rendered models, in their old places.
};

}  // namespace

BatchInputs find_models(std::span<const fs::path> inputs, const WarningSink& warn) {
  ModelFinder finder(warn);
  for (const fs::path& input : inputs) finder.add(input);
  return std::move(finder).finish();
}

fs::path common_folder(const fs::path& a, const fs::path& b) {
  fs::path common = a.empty() ? b : a;
  while (!b.empty() && !lies_within(b, common)) common = common.parent_path();
  return common;
}

BatchModel ModelNames::named(BatchModel model) const {
  const fs::path key = model.file.lexically_relative(root);
  model.key = key;
  model.id = id_for(root_in_0_2.empty() ? key : (root_in_0_2 / key).lexically_normal());
  model.naming = naming;
  const std::string stem = key.stem();
  model.folder = naming == FolderNaming::stem && can_name_folder(stem) ? stem : model.id;
  return model;
}

BatchModel ModelNames::with_key(const std::string& key) const {
  return named({(root / key).lexically_normal()});
}

bool is_model_id(const std::string& name) {
  const size_t hyphen = name.find_last_not_of("0123456789abcdef");
  return hyphen != std::string::npos && name[hyphen] == '-' &&
         name.size() - hyphen == digest_digits + 1;
}

std::optional<fs::path> root_behind(const fs::path& file, const std::string& id) {
  for (const fs::path& root : folders_around(file)) {
    if (ModelNames{root}.named({file}).id == id) return root;
  }
  return std::nullopt;
}

fs::path find_root(const RenderedModels& rendered, std::span<const BatchModel> models) {
  return rendered.ids.empty() ? rendered.names.root : MoveFinder(rendered, models).find_root();
}

}  // namespace lambent::dataset
