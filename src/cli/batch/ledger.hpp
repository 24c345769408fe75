// What a batch's folder records of the work in it.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "cli/batch/inputs.hpp"

namespace lambent::cli {

/// In a model's folder, it is the sign that the model is complete.
inline constexpr const char* transforms_name = "transforms.json";

inline constexpr const char* recipe_name = "batch.json";

/// The options that shape a batch's pictures, by name.
using Recipe = std::map<std::string, std::string>;

/// The options that give what were the defaults of release 0.2.
const Recipe& defaults_of_0_2();

/// Whether the folder holds pictures of a batch that release 0.2, or an earlier one, began.
bool was_begun_by_0_2(const std::filesystem::path& folder);

struct ModelReport {
  BatchModel model;
  std::optional<std::string> error;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

/// `batch.json` has the recipe, and `manifest.jsonl` a line for each model. Several processes may
/// share them.
class Ledger {
 public:
  /// Makes the folder. Throws InputError if it holds pictures of another recipe.
  Ledger(std::filesystem::path folder, const Recipe& recipe);

  /// As the manifest was at the start.
  bool lists_as_done(const BatchModel& model) const { return done_.contains(model.folder); }
  /// Adds a line at once, so that it outlasts a crash.
  void record(const ModelReport& report) const;
  /// Keeps only the last line of each model, and none that calls an incomplete model done.
  void tidy() const;

  std::filesystem::path manifest() const { return folder_ / "manifest.jsonl"; }

 private:
  void adopt(const Recipe& recipe) const;

  std::filesystem::path folder_;
  std::set<std::string> done_;
};

}  // namespace lambent::cli
