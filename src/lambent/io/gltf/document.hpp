// The file that is being read, and the references within it.
#pragma once

#include <bit>
#include <cstring>
#include <filesystem>
#include <optional>
#include <string_view>
#include <unordered_set>

#include "lambent/base/error.hpp"
#include "lambent/io/gltf/properties.hpp"
#include "lambent/io/load_cache.hpp"
#include "lambent/io/repairs.hpp"

namespace lambent::gltf {

/// Views of a file's bytes.
struct Container {
  std::string_view json;
  std::optional<std::string_view> binary;  ///< A GLB's own buffer.
};

/// Recognises GLB by its content and not its extension, since files get renamed.
Container split_container(std::string_view file);

/// Reads a number as glTF stores it. `bytes` need not be aligned.
template <class T>
T read_little_endian(const char* bytes) {
  static_assert(std::endian::native == std::endian::little);
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

enum class FileRole : uint8_t { buffer, image };

class Document {
 public:
  /// Keeps views of `container`'s bytes. Throws InputError unless it is glTF 2.0.
  Document(std::filesystem::path path, const Container& container, LoadOptions options);

  const std::filesystem::path& path() const { return path_; }
  const LoadOptions& options() const { return options_; }
  bool reads_as_release_0_2() const { return options_.revision == ReaderRevision::release_0_2; }
  const JsonValue& root() const { return root_; }
  /// Values that were taken from the old root stay as they were.
  void set_root(JsonValue root) { root_ = std::move(root); }
  std::optional<std::string_view> binary_chunk() const { return binary_chunk_; }

  /// The element of the top-level array `collection` whose index is `reference`.
  JsonValue follow(const JsonValue& reference, std::string_view collection) const;

  /// The file that this one means by `name`. An image is also sought elsewhere. A buffer is not,
  /// since another of that name would give a wrong shape.
  std::filesystem::path find_file(std::string_view name, FileRole role);

  /// What `make` gives for that value of the file, or gave for an earlier pose.
  template <class Make>
  auto read_once(const JsonValue& value, const Make& make) const {
    return load_once(options_, options_.cache ? path_.string() + '#' + value.path() : "", make);
  }

  /// Reports each distinct message only once.
  void warn(const std::string& message);
  /// Counts `count` repairs at a value.
  void note(Repair kind, const JsonValue& place, uint64_t count = 1);
  const Repairs& repairs() const { return repairs_; }

 private:
  std::filesystem::path path_;
  Repairs repairs_;
  JsonValue root_;
  std::optional<std::string_view> binary_chunk_;
  LoadOptions options_;
  std::unordered_set<std::string> warnings_given_;
};

/// A lazy cache for the elements of a top-level array. Each is read on first use, so shared
/// elements are read once and unused ones never.
template <class T>
class Collection {
 public:
  Collection(const Document& document, std::string_view name)
      : name_(name), elements_(elements_of(document.root(), name)), results_(elements_.size()) {}

  /// The result of `read(element)` for the element whose index is `reference`.
  template <class Read>
  const T& get(const JsonValue& reference, const Read& read) {
    const size_t index = reference.index(elements_.size(), name_);
    std::optional<T>& result = results_[index];
    return result ? *result : result.emplace(read(elements_[index]));
  }

 private:
  std::string name_;
  std::vector<JsonValue> elements_;
  std::vector<std::optional<T>> results_;
};

/// Fails if the file requires an extension that is not supported, and warns of any other it uses.
void check_extensions(Document& document);

bool is_supported(std::string_view extension);
bool is_required(std::string_view extension, const Document& document);

/// The user's pick among scenes, animations or variants: the index of the candidate that `choice`
/// names or numbers. Returns nothing without a choice, or with a warning if there are no
/// candidates.
std::optional<size_t> choose(std::string_view what, const std::optional<std::string>& choice,
                             std::span<const JsonValue> candidates, Document& document);

}  // namespace lambent::gltf
