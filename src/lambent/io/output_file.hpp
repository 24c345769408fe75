// Files that appear whole or not at all.
#pragma once

#include <filesystem>
#include <string_view>

namespace lambent {

/// Writes to a temporary file beside the destination, which `commit` renames. Until then an earlier
/// file stays as it was. A symbolic link is followed. Devices, pipes and /dev/stdout cannot be
/// replaced, so they are written directly.
class OutputFile {
 public:
  /// Throws InputError if the path is at fault, SystemError if the machine is.
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Unbuffered, so pass large pieces. Throws SystemError.
  void write(std::string_view bytes);
  /// Call it once, last. Throws SystemError.
  void commit();
  /// Like `commit`, but returns false if the file exists. Of several processes that create a file
  /// at once, only one succeeds.
  [[nodiscard]] bool commit_if_absent();

  /// The temporary file, which holds the bytes until the commit.
  const std::filesystem::path& temporary() const { return temporary_; }

 private:
  std::filesystem::path path_;         // As the user spelt it, for messages.
  std::filesystem::path destination_;  // After following links.
  std::filesystem::path temporary_;    // Empty when there is none to rename or remove.
  int descriptor_ = -1;
};

/// While one lives, this thread's commits do not wait for the disk. That halves the cost of a small
/// file, but a crash of the machine may leave it damaged until `sync_file` has returned for it.
class DeferredSync {
 public:
  DeferredSync();
  ~DeferredSync();
  DeferredSync(const DeferredSync&) = delete;
  DeferredSync& operator=(const DeferredSync&) = delete;

 private:
  bool was_deferred_;
};

/// Waits until the file is on the disk, if there is such a file. Throws SystemError.
void sync_file(const std::filesystem::path& path);

/// Throws as OutputFile's constructor would: for a missing folder, a folder in the file's place, or
/// no permission. Call it before long work. Leaves nothing behind.
void check_writable(const std::filesystem::path& path);

/// Removes the temporary files that killed processes left while writing to `path`.
void remove_abandoned_writes(const std::filesystem::path& path);
/// The same for every file in `folder`.
void remove_abandoned_writes_in(const std::filesystem::path& folder);

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Appends with a single write, so that several processes do not interleave. Throws SystemError.
void append_to_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace lambent
