// What one load has read and decoded, kept for the next.
#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <typeindex>

#include "lambent/io/source_file.hpp"

namespace lambent {

/// Put one in `LoadOptions` to pose a scene at another time without reading files or decoding
/// images again. It does not notice changes to files, and serves one load at a time.
class LoadCache {
 public:
  /// Null until something is put there.
  template <class T>
  std::shared_ptr<const void>& slot(const std::string& key, ReaderRevision revision) {
    return slots_[{typeid(T), key, revision}];
  }

 private:
  std::map<std::tuple<std::type_index, std::string, ReaderRevision>, std::shared_ptr<const void>>
      slots_;
};

/// The result of `make`, or what that gave for the same key in an earlier load.
template <class Make, class T = std::invoke_result_t<Make>>
std::shared_ptr<const T> load_once(const LoadOptions& options, const std::string& key,
                                   const Make& make) {
  if (!options.cache) return std::make_shared<const T>(make());
  std::shared_ptr<const void>& slot = options.cache->slot<T>(key, options.revision);
  if (!slot) slot = std::make_shared<const T>(make());
  return std::static_pointer_cast<const T>(slot);
}

inline std::shared_ptr<const FileBytes> read_once(const LoadOptions& options,
                                                  const std::filesystem::path& path) {
  return load_once(options, path, [&] { return SourceFile(path, options).bytes(); });
}

/// Adds a ZIP file to the options' archives, so that its members can be read with those options.
inline const Archive& open_archive(const std::filesystem::path& path, LoadOptions& options) {
  return *options.archives.emplace_back(load_once(
      options, path, [&] { return Archive(path, SourceFile(path, options).bytes().view()); }));
}

}  // namespace lambent
