// The readers under test, and what must hold for any input to them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lambent::fuzz {

struct Reader {
  std::string_view name;  ///< Also the extension of its files.
  /// Bundles that it accepts, and that use all its features between them.
  std::vector<std::string> (*seeds)();
  void (*read)(std::string_view bundle, const std::filesystem::path& path);
};

/// Throws std::invalid_argument if there is none of that name.
const Reader& reader_named(std::string_view name);

/// Reads `bundle` in `folder`, which it empties first. Returns the message if it is refused, and
/// else nothing. Throws if the outcome is neither a valid result nor one line that names a file.
std::string try_reading(const Reader& reader, std::string_view bundle,
                        const std::filesystem::path& folder);

}  // namespace lambent::fuzz
