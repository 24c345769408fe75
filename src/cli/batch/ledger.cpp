#include "cli/batch/ledger.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cli/output.hpp"
#include "lambent/base/names.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/json/json_value.hpp"
#include "lambent/io/output_file.hpp"

namespace lambent::cli {
namespace {

namespace fs = std::filesystem;

constexpr int ledger_version = 2;

/// On a file system without locks, work goes on all the same.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder)
      : descriptor_(open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    flock(descriptor_, LOCK_EX);
  }
  ~FolderLock() { close(descriptor_); }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

struct ManifestLine {
  std::string text;
  bool is_done;
};

/// The last for each folder. One that a crash has cut short is left out.
std::map<std::string, ManifestLine> read_manifest(const fs::path& path) {
  std::map<std::string, ManifestLine> lines;
  std::ifstream stream(path);
  for (std::string text; std::getline(stream, text);) {
    const auto line = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (!line.contains("folder") || !line["folder"].is_string()) continue;
    lines[line["folder"]] = {text, line.contains("status") && line["status"] == "ok"};
  }
  return lines;
}

struct RecipeFile {
  Recipe options;
  bool is_begun_by_0_2 = false;

  std::string text() const {
    nlohmann::ordered_json root{{"version", ledger_version}, {"options", options}};
    if (is_begun_by_0_2) root["begun_by_0_2"] = true;
    return json_text(root);
  }
};

/// Version 1 is that of 0.2, which did not record its defaults. They become options here.
RecipeFile parse_recipe(const std::string& text) {
  const JsonValue root = JsonValue::parse(text);
  const uint64_t version = root.at("version").integer(1, UINT64_MAX);
  if (version > ledger_version) throw InputError("it is of a later Lambent");
  const std::optional<JsonValue> mark = root.find("begun_by_0_2");
  RecipeFile file{.is_begun_by_0_2 = version == 1 || (mark && mark->boolean())};
  for (const auto& [name, value] : root.at("options").members())
    file.options[name] = value.string();
  if (version == 1) file.options.insert(defaults_of_0_2().begin(), defaults_of_0_2().end());
  return file;
}

bool has_pictures(const fs::path& folder) {
  std::error_code is_missing;
  return std::any_of(fs::directory_iterator(folder, is_missing), fs::directory_iterator(),
                     [](const fs::directory_entry& entry) { return entry.is_directory(); });
}

void check_same_recipe(const Recipe& found, const Recipe& wanted) {
  const auto words = [](const Recipe& recipe, const std::string& name) {
    return recipe.contains(name) ? name + " " + in_quotes(recipe.at(name)) : "no " + name;
  };
  for (const Recipe* recipe : {&found, &wanted}) {
    for (const auto& [name, value] : *recipe) {
      if (found.contains(name) && wanted.contains(name) && found.at(name) == wanted.at(name))
        continue;
      throw InputError(fmt::format("its pictures were made with {}, and this run has {}",
                                   words(found, name), words(wanted, name)));
    }
  }
}

}  // namespace

const Recipe& defaults_of_0_2() {
  static const Recipe options{{"--tonemap", "agx"},       {"--file-lights", "keep"},
                              {"--back-faces", "hide"},   {"--noise", "shared"},
                              {"--framing", "sphere"},    {"--cutaway", "false"},
                              {"--trust-lights", "true"}, {"--count-degenerate", "true"}};
  return options;
}

bool was_begun_by_0_2(const fs::path& folder) {
  try {
    return has_pictures(folder) && parse_recipe(read_file(folder / recipe_name)).is_begun_by_0_2;
  } catch (const InputError&) {
    return false;  // The ledger says what is wrong with it.
  }
}

Ledger::Ledger(fs::path folder, const Recipe& recipe) : folder_(std::move(folder)) {
  if (std::error_code error; !fs::create_directories(folder_, error) && error) {
    throw InputError(fmt::format("cannot make {}: {}", folder_.string(), error.message()));
  }
  check_writable(manifest());
  tidy();
  const FolderLock lock(folder_);
  remove_abandoned_writes_in(folder_);
  for (const auto& [name, line] : read_manifest(manifest())) {
    if (line.is_done) done_.insert(name);
  }
  adopt(recipe);
}

void Ledger::adopt(const Recipe& recipe) const {
  const fs::path path = folder_ / recipe_name;
  const std::string text = RecipeFile{recipe}.text();
  if (!fs::exists(path)) return write_file(path, text);
  try {
    const std::string found_text = read_file(path);
    const RecipeFile found = parse_recipe(found_text);
    // A run that made nothing does not bind the next.
    if (!has_pictures(folder_)) return write_file(path, text);
    check_same_recipe(found.options, parse_recipe(text).options);
    if (found.is_begun_by_0_2 && found.text() != found_text) write_file(path, found.text());
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}; choose another --out, or remove that folder",
                                 path.string(), error.what()));
  }
}

void Ledger::record(const ModelReport& report) const {
  nlohmann::ordered_json line{{"model", report.model.file.string()},
                              {"folder", report.model.folder},
                              {"status", report.error ? "failed" : "ok"}};
  if (report.error) line["error"] = *report.error;
  if (!report.warnings.empty()) line["warnings"] = report.warnings;
  if (!report.notes.empty()) line["notes"] = report.notes;
  const FolderLock lock(folder_);
  std::ofstream stream(manifest(), std::ios::app);
  stream << line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n'
         << std::flush;
  if (!stream) {
    throw SystemError(
        fmt::format("cannot write {}: {}", manifest().string(), std::strerror(errno)));
  }
}

void Ledger::tidy() const {
  const FolderLock lock(folder_);
  std::string text;
  for (const auto& [name, line] : read_manifest(manifest())) {
    std::error_code error;
    const bool is_undone =
        line.is_done && !fs::exists(folder_ / name / transforms_name, error) && !error;
    if (!is_undone) text += line.text + '\n';
  }
  if (!fs::exists(manifest()) || read_file(manifest()) != text) write_file(manifest(), text);
}

}  // namespace lambent::cli
