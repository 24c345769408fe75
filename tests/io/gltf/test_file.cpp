#include "io/gltf/test_file.hpp"

#include <fmt/format.h>

#include "lambent/io/file.hpp"
#include "lambent/io/image/image_file.hpp"

namespace lambent::test {
namespace {

std::string word(size_t value) { return bytes_of<uint32_t>({static_cast<uint32_t>(value)}); }

std::string chunk(const std::string& type, std::string data, char padding) {
  data.resize((data.size() + 3) / 4 * 4, padding);
  return word(data.size()) + type + data;
}

std::string after_comma(const std::string& text) { return text.empty() ? "" : ", " + text; }

}  // namespace

std::string png_of_width(uint32_t width) {
  const TemporaryDirectory folder;
  write_image(folder / "row.png", Image({width, 1}), {});
  return read_file(folder / "row.png");
}

GltfTest::GltfTest() {
  add_accessor(bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}), 5126, "VEC3", 3);
  set_primitive(R"("attributes": {"POSITION": 0})");
  add("nodes", R"({"mesh": 0})");
}

void GltfTest::add(const std::string& collection, const std::string& json) {
  arrays[collection].push_back(json);
}

size_t GltfTest::add_view(const std::string& bytes, const std::string& properties) {
  add("bufferViews", fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}{}}})",
                                 binary.size(), bytes.size(), after_comma(properties)));
  binary += bytes;
  arrays["buffers"] = {fmt::format(R"({{"byteLength": {}}})", binary.size())};
  return arrays["bufferViews"].size() - 1;
}

void GltfTest::add_accessor(const std::string& bytes, int component_type, const std::string& type,
                            size_t count, const std::string& properties) {
  add("accessors",
      fmt::format(R"({{"bufferView": {}, "componentType": {}, "type": "{}", "count": {}{}}})",
                  add_view(bytes), component_type, type, count, after_comma(properties)));
}

void GltfTest::add_floats(size_t width, const std::vector<float>& numbers) {
  const std::string type =
      width == 1 ? "SCALAR" : (width == 16 ? "MAT4" : fmt::format("VEC{}", width));
  add_accessor(bytes_of(numbers), 5126, type, numbers.size() / width);
}

void GltfTest::set_primitive(const std::string& properties) {
  arrays["meshes"] = {R"({"primitives": [{)" + properties + "}]}"};
}

void GltfTest::set_material(const std::string& properties) {
  set_primitive(R"("attributes": {"POSITION": 0}, "material": 0)");
  arrays["materials"] = {"{" + properties + "}"};
}

void GltfTest::add_texture(const std::string& uri) {
  add("textures", fmt::format(R"({{"source": {}}})", arrays["images"].size()));
  add("images", fmt::format(R"({{"uri": "{}"}})", uri));
}

std::string GltfTest::json() const {
  std::vector<std::string> members;
  members.reserve(values.size() + arrays.size());
  for (const auto& [key, value] : values) members.push_back(fmt::format(R"("{}": {})", key, value));
  for (const auto& [key, elements] : arrays) {
    members.push_back(fmt::format(R"("{}": [{}])", key, fmt::join(elements, ", ")));
  }
  return fmt::format("{{{}}}", fmt::join(members, ",\n"));
}

std::string GltfTest::glb() const {
  const std::string chunks = chunk("JSON", json(), ' ') + chunk({"BIN\0", 4}, binary, '\0');
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

Scene GltfTest::load_bytes(const std::string& bytes) {
  warnings.clear();
  options.warn = [&](const std::string& message) { warnings.push_back(message); };
  return load_gltf(folder.write("model.gltf", bytes), options);
}

std::string GltfTest::error_of(const std::string& bytes) {
  try {
    load_bytes(bytes);
    return "";
  } catch (const InputError& error) {
    EXPECT_THAT(error.what(), testing::StartsWith((folder / "model.gltf").string() + ": "));
    EXPECT_THAT(error.what(), testing::Not(testing::HasSubstr("\n")));
    return error.what();
  }
}

}  // namespace lambent::test
