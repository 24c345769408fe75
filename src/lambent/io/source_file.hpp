// A file that a reader parses. It is on disk or in an archive, or it is a model that was given as
// bytes.
#pragma once

#include "lambent/io/archive.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/load_options.hpp"

namespace lambent {

/// Its functions throw as those of file.hpp do.
class SourceFile {
 public:
  SourceFile(const std::filesystem::path& path, const LoadOptions& options)
      : path_(path), in_memory_(path == options.model ? options.model_bytes : std::nullopt) {
    if (const Archive* archive = archive_holding(path, options))
      in_memory_ = archive->bytes_of(path);
  }

  uint64_t size() const { return in_memory_ ? in_memory_->size() : size_of_file(path_); }
  /// A copy of its bytes, or of the first `most` of them.
  std::string read(uint64_t most = UINT64_MAX) const {
    return in_memory_ ? std::string(in_memory_->substr(0, most)) : read_file(path_, most);
  }
  FileBytes bytes() const {
    return in_memory_ ? FileBytes::borrowing(*in_memory_) : FileBytes(path_);
  }

 private:
  std::filesystem::path path_;
  std::optional<std::string_view> in_memory_;
};

/// Returns `read(warn)`, and puts the file's name before its errors and its warnings.
template <class Read>
auto naming_file(const std::filesystem::path& path, const LoadOptions& options, const Read& read) {
  const auto named = [&](const std::string& problem) { return path.string() + ": " + problem; };
  try {
    return read([&](const std::string& problem) { options.warn(named(problem)); });
  } catch (const InputError& error) {
    throw InputError(named(error.what()));
  }
}

}  // namespace lambent
