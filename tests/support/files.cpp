#include "support/files.hpp"

#include <cstdlib>
#include <fstream>

namespace lambent::test {
namespace {

std::filesystem::path from_environment(const char* name, const std::filesystem::path& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

}  // namespace

std::filesystem::path source_dir() {
  return from_environment("LAMBENT_SOURCE_DIR", LAMBENT_SOURCE_DIR);
}

std::filesystem::path data_dir() {
  return from_environment("LAMBENT_DATA_DIR", source_dir() / "../shared/data");
}

TemporaryDirectory::TemporaryDirectory() {
  std::string name = std::filesystem::temp_directory_path() / "lambent-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw SystemError("cannot create " + name);
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TemporaryDirectory::write(const std::filesystem::path& name,
                                                std::string_view bytes) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace lambent::test
