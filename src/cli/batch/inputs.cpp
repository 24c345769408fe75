#include "cli/batch/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/output.hpp"
#include "lambent/base/digest.hpp"
#include "lambent/base/error.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::cli {
namespace {

namespace fs = std::filesystem;

// A folder of models has other JSON files, so a scene counts only if it is named. Archives from
// macOS have a "._" twin of each file.
bool looks_like_a_model(const fs::path& path) {
  const std::string extension = extension_of(path);
  return !path.filename().string().starts_with("._") &&
         (extension == ".glb" || extension == ".gltf" || extension == ".obj" ||
          extension == ".ply");
}

std::string as_utf8(const std::string& text) { return nlohmann::json::parse(json_text(text)); }

std::string folder_for(const fs::path& file) {
  constexpr size_t longest_stem = 100;
  // The manifest must be able to name it, so it is made UTF-8. That can triple its length, and the
  // cut can split a letter.
  std::string stem = as_utf8(as_utf8(file.stem()).substr(0, longest_stem));
  std::ranges::replace_if(
      stem, [](unsigned char letter) { return std::iscntrl(letter); }, '_');
  if (stem.starts_with('.')) stem[0] = '_';
  Digest digest;
  digest.add(std::as_bytes(std::span(file.native())));
  return fmt::format("{}-{:016x}", stem, digest.value());
}

class ModelFinder {
 public:
  void add(const fs::path& input) {
    if (const std::string extension = extension_of(input); input == "-") {
      add_list("standard input", {std::istreambuf_iterator<char>(std::cin), {}}, {});
    } else if (std::error_code error;
               (extension == ".txt" || extension == ".lst") && !fs::is_directory(input, error)) {
      add_list(input.string(), read_file(input), input.parent_path());
    } else {
      add_file_or_folder(input);
    }
  }

  std::vector<BatchModel> finish() && { return std::move(models_); }

 private:
  void add_list(const std::string& name, const std::string& text, const fs::path& folder) {
    if (text.find('\0') != std::string::npos) {
      throw InputError(name + ": a list must be ASCII or UTF-8 text, with a name on each line");
    }
    for (std::string_view rest = without_byte_order_mark(text); !rest.empty();) {
      const std::string_view line = trimmed(take_line(rest));
      if (!line.empty() && line != "#" && !line.starts_with("# ")) {
        add_file_or_folder(folder / unquoted(line));
      }
    }
  }

  void add_file_or_folder(const fs::path& path) {
    if (std::error_code error; !fs::is_directory(path, error)) return add_file(path);
    std::vector<fs::path> found;
    try {
      for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
        std::error_code is_broken;
        if (looks_like_a_model(entry) && !entry.is_directory(is_broken)) found.push_back(entry);
      }
    } catch (const fs::filesystem_error& error) {
      throw InputError(fmt::format("cannot search {}: {}", path.string(), error.code().message()));
    }
    if (found.empty()) warn(path.string() + " has no glTF, OBJ or PLY file");
    std::sort(found.begin(), found.end());
    for (const fs::path& file : found) add_file(file);
  }

  // A model finds its textures beside the name that it is opened by, so a link to it stays a link.
  void add_file(const fs::path& path) {
    if (path.empty()) throw InputError("the name of a model is empty");
    std::error_code error;
    const fs::path whole = fs::absolute(path);
    const fs::path real = fs::weakly_canonical(whole.parent_path(), error) / whole.filename();
    const fs::path& file = error ? whole : real;
    if (known_.insert(file).second) models_.push_back({file, folder_for(file)});
  }

  std::vector<BatchModel> models_;
  std::set<std::string> known_;
};

}  // namespace

std::vector<BatchModel> find_models(const std::vector<fs::path>& inputs) {
  ModelFinder finder;
  for (const fs::path& input : inputs) finder.add(input);
  return std::move(finder).finish();
}

}  // namespace lambent::cli
