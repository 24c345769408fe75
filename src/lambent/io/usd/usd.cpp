#include "lambent/io/usd/usd.hpp"

#include "lambent/base/installation.hpp"
#include "lambent/io/importer/importer.hpp"

namespace lambent {

Scene load_usd(const std::filesystem::path& path, const LoadOptions& options) {
  const std::optional<std::filesystem::path> python =
      find_add_on("LAMBENT_USD", "usd", "bin/python");
  if (std::error_code error; !python || !exists(*python, error)) {
    throw InputError(
        path.string() +
        ": USD needs OpenUSD, which is not installed. Run `lambent install-usd`, or "
        "`scripts/setup usd` in a checkout, or set LAMBENT_USD to a Python environment "
        "that has usd-core and numpy");
  }
  const std::optional<std::filesystem::path> helper = find_installed("usd_helper");
  if (!helper) throw SystemError("this installation lacks the folder usd_helper");
  // Python is to ignore the user's own packages and settings, and to write nothing.
  return importer::load({"OpenUSD", {*python, "-I", "-B", *helper}}, path, options);
}

}  // namespace lambent
