// The bytes behind URIs, buffers and buffer views.
#pragma once

#include <map>

#include "lambent/io/gltf/document.hpp"
#include "lambent/io/load_cache.hpp"

namespace lambent::gltf {

bool is_data_uri(std::string_view uri);

struct BufferView {
  std::string_view bytes;
  std::optional<size_t> stride;  ///< Absent if the elements are tightly packed.
};

/// Owns the bytes that it loads: the views that it returns last as long as it does.
class Buffers {
 public:
  explicit Buffers(Document& document);

  const BufferView& view(const JsonValue& reference);
  /// A file is read once, however many URIs name it.
  std::string_view load(const JsonValue& uri, FileRole role);

  const Document& document() const { return document_; }

 private:
  std::string_view load_file(const std::string& name, FileRole role);
  std::string_view read_buffer(const JsonValue& buffer, bool is_first);
  std::string_view read_range(const JsonValue& owner);
  std::optional<JsonValue> find_compression(const JsonValue& view) const;
  std::string_view decompress(const JsonValue& extension);
  BufferView read_view(const JsonValue& view);

  Document& document_;
  std::map<std::filesystem::path, std::shared_ptr<const FileBytes>> files_;
  std::vector<std::shared_ptr<const std::string>> decoded_;
  Collection<std::string_view> buffers_;
  Collection<BufferView> views_;
  bool reads_khr_meshopt_;
  uint64_t stored_bytes_;  ///< In the files and data URIs read so far.
  uint64_t decompressed_bytes_ = 0;
};

}  // namespace lambent::gltf
