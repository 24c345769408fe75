#include "lambent/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <string>
#include <utility>

#include "lambent/base/error.hpp"

namespace lambent {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view any_temporary = ".lambent-";

std::string cannot_write(const fs::path& path, std::string_view reason) {
  return fmt::format("cannot write {}: {}", path.string(), reason);
}

[[noreturn]] void fail_to_write(const fs::path& path, int error) {
  throw SystemError(cannot_write(path, std::generic_category().message(error)));
}

[[noreturn]] void fail_to_open(const fs::path& path, int error) {
  for (const int machine_fault : {ENOSPC, EDQUOT, EIO, EMFILE, ENFILE, ENOMEM}) {
    if (error == machine_fault) fail_to_write(path, error);
  }
  throw InputError(cannot_write(path, error == ENOENT ? "its folder does not exist"
                                                      : std::generic_category().message(error)));
}

// Such as /dev/fd/1, to which /dev/stdout leads.
bool names_descriptor(const fs::path& path) {
  std::error_code missing;
  return fs::is_symlink(path, missing) && fs::equivalent(path.parent_path(), "/dev/fd", missing);
}

// Unlike fs::canonical, this follows a link to a file that does not exist yet.
fs::path find_destination(const fs::path& path) {
  if (path.empty()) throw InputError("the name of an output file is empty");
  // The system finds loops of links here, so the walk below ends.
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) fail_to_open(path, errno);
  if (fs::is_directory(path)) throw InputError(cannot_write(path, "it is a folder"));
  fs::path destination = path;
  while (fs::is_symlink(destination) && !names_descriptor(destination)) {
    destination = destination.parent_path() / fs::read_symlink(destination);
  }
  return destination;
}

bool is_replaceable(const fs::path& destination) {
  return !names_descriptor(destination) && !fs::is_other(destination);
}

// Uses a hash of the destination's name, which may itself be of the maximum length.
std::string temporary_prefix(const fs::path& destination) {
  return fmt::format("{}{:016x}-", any_temporary, fs::hash_value(destination.filename()));
}

std::string temporary_pattern() {
  const auto digits = [](int count) {
    std::string pattern;
    while (count-- > 0) pattern += "[0-9a-f]";
    return pattern;
  };
  return fmt::format("{}{}-{}.tmp", any_temporary, digits(16), digits(8));
}

int open_directly(const fs::path& destination) {
  // Opening it anew would lose the position in a file that the shell has redirected to.
  if (names_descriptor(destination)) {
    return fcntl(std::stoi(destination.filename()), F_DUPFD_CLOEXEC, 0);
  }
  return open(destination.c_str(), O_WRONLY | O_CLOEXEC);
}

bool has_writer(const fs::path& temporary) {
  const int descriptor = open(temporary.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool is_locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return is_locked;
}

/// Matches the whole pattern, because a user's file may have the same prefix.
bool is_temporary(const fs::path& file) {
  return fnmatch(temporary_pattern().c_str(), file.filename().c_str(), 0) == 0;
}

void remove_temporaries(const fs::path& folder, std::string_view prefix) {
  std::error_code is_not_ours;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, is_not_ours)) {
    if (entry.path().filename().string().starts_with(prefix) && is_temporary(entry) &&
        !has_writer(entry)) {
      fs::remove(entry, is_not_ours);
    }
  }
}

thread_local bool defers_sync = false;

}  // namespace

OutputFile::OutputFile(fs::path path)
    : path_(std::move(path)), destination_(find_destination(path_)) {
  if (is_replaceable(destination_)) {
    temporary_ =
        destination_.parent_path() /
        fmt::format("{}{:08x}.tmp", temporary_prefix(destination_), std::random_device{}());
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    // The lock tells `has_writer`. On a file system without locks, writing goes on all the same.
    if (descriptor_ >= 0) flock(descriptor_, LOCK_EX | LOCK_NB);
  } else {
    descriptor_ = open_directly(destination_);
  }
  if (descriptor_ < 0) fail_to_open(path_, errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      fail_to_write(path_, errno);
    }
  }
}

void OutputFile::commit() {
  if (temporary_.empty()) return;
  // There may be no earlier file, and some file systems have no permissions to carry over.
  std::error_code error;
  const fs::file_status earlier = fs::status(destination_, error);
  if (!error) fs::permissions(temporary_, earlier.permissions() & fs::perms::all, error);

  // Without fsync, a crash could leave the new name on a file whose bytes never reached the disk.
  // Either call reports late errors, such as a full quota on NFS. The descriptor itself is closed
  // afterwards, so that the lock lasts.
  if ((defers_sync ? close(dup(descriptor_)) : fsync(descriptor_)) != 0)
    fail_to_write(path_, errno);
  if (defers_sync) sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);  // Only a hint.
  if (rename(temporary_.c_str(), destination_.c_str()) != 0) fail_to_write(path_, errno);
  temporary_.clear();
}

bool OutputFile::commit_if_absent() {
  // A link, unlike a rename, never replaces a file, also over NFS. Some file systems have none.
  if (fsync(descriptor_) != 0) fail_to_write(path_, errno);
  if (link(temporary_.c_str(), destination_.c_str()) == 0) return true;
  if (errno == EEXIST) return false;
  commit();
  return true;
}

DeferredSync::DeferredSync() : was_deferred_(std::exchange(defers_sync, true)) {}

DeferredSync::~DeferredSync() { defers_sync = was_deferred_; }

void sync_file(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0 && errno == ENOENT) return;
  if (descriptor < 0) fail_to_write(path, errno);
  const int error = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  if (error != 0) fail_to_write(path, error);
}

void check_writable(const fs::path& path) {
  // Only creating a file proves that a folder is writable. A pipe is not opened, because its reader
  // would see the end of the stream.
  if (is_replaceable(find_destination(path))) {
    const OutputFile trial(path);
  }
}

void remove_abandoned_writes(const fs::path& path) {
  const fs::path destination = fs::absolute(find_destination(path));
  remove_temporaries(destination.parent_path(), temporary_prefix(destination));
}

void remove_abandoned_writes_in(const fs::path& folder) {
  remove_temporaries(folder, any_temporary);
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void append_to_file(const fs::path& path, std::string_view bytes) {
  std::ofstream stream(path, std::ios::binary | std::ios::app);
  if (!(stream << bytes << std::flush)) fail_to_write(path, errno);
}

}  // namespace lambent
