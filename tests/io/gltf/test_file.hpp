// Small glTF files, put together from pieces of JSON.
#pragma once

#include <map>
#include <vector>

#include "lambent/io/gltf/gltf.hpp"
#include "support/files.hpp"
#include "support/vectors.hpp"

namespace lambent::test {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A black picture of one row, which its width tells from others.
std::string png_of_width(uint32_t width);

MATCHER_P(IsNear, expected, "") { return length(arg - expected) < 1e-6; }

/// Starts as a file with one triangle: element 0 of `nodes`, `meshes`, `accessors`, `bufferViews`
/// and `buffers`. A test adds to it, or replaces parts of it.
class GltfTest : public testing::Test {
 protected:
  GltfTest();

  /// Appends to a top-level array.
  void add(const std::string& collection, const std::string& json);
  /// Appends a buffer view of new bytes, and returns its index.
  size_t add_view(const std::string& bytes, const std::string& properties = "");
  /// Appends an accessor with a buffer view of its own.
  void add_accessor(const std::string& bytes, int component_type, const std::string& type,
                    size_t count, const std::string& properties = "");
  /// Appends an accessor of floats, `width` to an element.
  void add_floats(size_t width, const std::vector<float>& numbers);
  void set_primitive(const std::string& properties);
  void set_material(const std::string& properties);
  /// Appends a texture and its image.
  void add_texture(const std::string& uri);

  std::string json() const;
  std::string glb() const;
  Scene load_bytes(const std::string& bytes);
  Scene load() { return load_bytes(glb()); }
  /// The message of the InputError that loading throws; empty if it throws none.
  std::string error_of(const std::string& bytes);
  std::string error() { return error_of(glb()); }

  std::map<std::string, std::vector<std::string>> arrays;
  std::map<std::string, std::string> values{{"asset", R"({"version": "2.0"})"}};
  std::string binary;
  LoadOptions options;
  TemporaryDirectory folder;
  std::vector<std::string> warnings;  ///< Of the latest load.
};

}  // namespace lambent::test
