#include <algorithm>
#include <fstream>
#include <regex>

#include "support/files.hpp"

namespace lambent::test {
namespace {

/// Lowest first. Each may include those before it.
constexpr auto layers = std::to_array<std::string_view>(
    {"lambent/base/", "lambent/kernel/", "lambent/image/", "lambent/scene/", "lambent/geometry/",
     "lambent/io/", "lambent/bake/", "lambent/device/", "lambent/render/", "lambent/dataset/",
     "lambent/lambent.hpp", "options/", "mpi/", "viewer/", "python/", "cli/"});

size_t layer_of(std::string_view file) {
  const auto holds_file = [&](std::string_view layer) { return file.starts_with(layer); };
  return std::ranges::find_if(layers, holds_file) - layers.begin();
}

bool may_include(std::string_view file, std::string_view header) {
  const size_t own = layer_of(file);
  const size_t other = layer_of(header);
  // The front ends stand side by side. The `main` of lambent-mpi joins two of them, and the
  // viewer's server has one header through which the others start it.
  if (file == "cli/mpi_main.cpp" && header.starts_with("mpi/")) return true;
  if (header == "viewer/web/served_viewer.hpp" && own > other) return true;
  return other == own || other <= std::min(own, layer_of("options/"));
}

TEST(Layering, TheRuleForbidsIncludesUpwardsAndSideways) {
  EXPECT_TRUE(may_include("python/scene.cpp", "options/values.hpp"));
  EXPECT_FALSE(may_include("lambent/render/film.cpp", "lambent/dataset/jobs.hpp"));
  EXPECT_FALSE(may_include("mpi/messages.cpp", "cli/process.hpp"));
  EXPECT_FALSE(may_include("python/scene.cpp", "viewer/embedded.hpp"));
  EXPECT_FALSE(may_include("options/values.cpp", "viewer/web/served_viewer.hpp"));
  EXPECT_FALSE(may_include("lambent/io/file.cpp", "../render/film.hpp"));
}

TEST(Layering, EverySourceIncludesOnlyLowerLayers) {
  const std::filesystem::path root = source_dir() / "src";
  const std::regex include(
      R"(#include ["<]((?:lambent|options|mpi|viewer|python|cli|\.\.)/.*)[">].*)");
  size_t includes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    const std::string file = entry.path().lexically_relative(root);
    std::ifstream stream(entry.path());
    for (std::string line; entry.is_regular_file() && std::getline(stream, line);) {
      std::smatch match;
      if (!line.starts_with("#include") || !std::regex_match(line, match, include)) continue;
      ++includes;
      EXPECT_LT(layer_of(file), layers.size()) << file << " is in no layer";
      EXPECT_TRUE(may_include(file, match.str(1))) << file << ": " << line;
    }
  }
  EXPECT_GT(includes, 500);
}

}  // namespace
}  // namespace lambent::test
