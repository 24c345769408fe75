#pragma once

#include <filesystem>

#include "lambent/io/asset_path.hpp"
#include "lambent/io/json/json_value.hpp"
#include "lambent/io/load_options.hpp"

namespace lambent::scene_json {

/// The files that a scene file names.
struct NamedFiles {
  std::filesystem::path scene_file;
  LoadOptions options;

  /// Finds the file and returns `read(path)`. An error in either step gains the place of `name`,
  /// which tells the user what wanted the file.
  template <class Read>
  auto load(const JsonValue& name, const Read& read) const {
    const std::string& text = name.string();
    try {
      return read(asset_path(scene_file, text, options));
    } catch (const InputError& error) {
      name.fail(error.what());
    }
  }
};

}  // namespace lambent::scene_json
