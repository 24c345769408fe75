#include "lambent/io/assimp/assimp.hpp"

#include "lambent/base/installation.hpp"
#include "lambent/io/importer/importer.hpp"

namespace lambent {

Scene load_with_assimp(const std::filesystem::path& path, const LoadOptions& options) {
  const std::optional<std::filesystem::path> helper = find_installed("lambent-assimp");
  if (!helper) throw SystemError("this installation lacks the program lambent-assimp");
  return importer::load({"Assimp", {*helper}}, path, options);
}

}  // namespace lambent
