// Telling whether two hosts see the same file, mostly without reading it.
#pragma once

#include <filesystem>
#include <optional>

namespace lambent::mpi {

/// On a shared file system the sizes and the times agree. Only copies have to be read.
struct FileStamp {
  bool exists = false;
  uint64_t size = 0;
  int64_t time = 0;
  std::optional<uint64_t> digest{};
};

FileStamp stamp_of(const std::filesystem::path& file);
/// With a digest if nothing less can tell it from `theirs`.
FileStamp stamp_of(const std::filesystem::path& file, const FileStamp& theirs);
/// `theirs` was made against this host's stamp.
bool is_the_same(const std::filesystem::path& file, const FileStamp& theirs);

}  // namespace lambent::mpi
