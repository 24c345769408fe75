#pragma once

#include "lambent/dataset/batch_plan.hpp"
#include "lambent/dataset/inputs.hpp"

namespace lambent::dataset {

/// `batch.json`: the options of a batch's pictures, and where its models are.
struct BatchFile {
  OptionTexts options;
  std::string environment_digest{};  ///< Of the file that `--env` names, if that is known.
  ModelNames names{};                ///< Release 0.2 recorded no root.
  std::filesystem::path root_from_here{};
  bool is_begun_by_0_2 = false;

  /// None if the folder has none. Throws InputError if it is not a batch's, or of a later release.
  static std::optional<BatchFile> read(const std::filesystem::path& folder);
  std::string text() const;

  /// Such as `--spp "4", and this run has no --spp`, or empty if the two make the same pictures.
  /// The environment map may have been moved or changed, but not both.
  std::string difference_from(const BatchFile& wanted) const;
};

}  // namespace lambent::dataset
