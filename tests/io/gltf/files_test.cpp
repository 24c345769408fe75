// Containers, URIs, buffers and extensions; damaged files and real ones.
#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "io/gltf/test_file.hpp"
#include "lambent/io/asset_path.hpp"
#include "lambent/io/file.hpp"

namespace lambent::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::vector<Vec3> triangle{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};

class GltfFiles : public GltfTest {
 protected:
  void set_buffer_uri(const std::string& uri) {
    arrays["buffers"] = {fmt::format(R"({{"byteLength": 36, "uri": "{}"}})", uri)};
  }
  std::vector<Vec3> positions_at(const std::string& uri) {
    set_buffer_uri(uri);
    return load_bytes(json()).meshes.at(0).positions;
  }
  std::string error_at(const std::string& uri) {
    set_buffer_uri(uri);
    return error_of(json());
  }
};

TEST_F(GltfFiles, AGlbIsToldByItsContent) {
  const Scene scene = load();
  EXPECT_EQ(scene.meshes.at(0).positions, triangle);
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_FALSE(scene.environment);
}

TEST_F(GltfFiles, ByteOrderMarkAndCarriageReturnsChangeNothing) {
  folder.write("a.bin", binary);
  set_buffer_uri("a.bin");
  std::string text = "\xef\xbb\xbf";
  for (const char letter : json()) text += letter == '\n' ? "\r\n" : std::string(1, letter);
  EXPECT_EQ(load_bytes(text).meshes.at(0).positions, triangle);
}

TEST_F(GltfFiles, NamesMayBeEscapedOrNot) {
  for (const auto& [uri, name] : std::map<std::string, std::string>{{"a%20b.bin", "a b.bin"},
                                                                    {"c d.bin", "c d.bin"},
                                                                    {"e+f.bin", "e+f.bin"},
                                                                    {"100%.bin", "100%.bin"},
                                                                    {"%C3%a9.bin", "é.bin"},
                                                                    {"❤.bin", "❤.bin"},
                                                                    {R"(g\\h.bin)", "g/h.bin"}}) {
    folder.write(name, binary);
    EXPECT_EQ(positions_at(uri), triangle) << uri;
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(GltfFiles, DataUris) {
  const std::string base64 = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
  EXPECT_EQ(positions_at("data:application/octet-stream;base64," + base64), triangle);
  EXPECT_EQ(positions_at("data:;base64," + base64 + "/w=="), triangle);
  std::string escaped = "data:,";
  for (const unsigned char byte : binary) escaped += fmt::format("%{:02x}", byte);
  EXPECT_EQ(positions_at(escaped), triangle);

  EXPECT_THAT(error_at("data:;base64,AA!A"),
              HasSubstr("buffers[0].uri: the embedded data is not valid base64"));
  EXPECT_THAT(error_at("data:;base64"), HasSubstr("no comma"));
  EXPECT_THAT(error_at("data:;base64,AAA="), HasSubstr("should have 36 bytes, but has only 2"));
}

TEST_F(GltfFiles, UrisWithAHostAreRefused) {
  for (const char* uri : {"https://example.invalid/a.bin", "//example.invalid/a.bin"}) {
    EXPECT_THAT(error_at(uri), AllOf(HasSubstr(uri), HasSubstr("nothing is fetched")));
  }
}

TEST_F(GltfFiles, BuffersMustExist) {
  EXPECT_THAT(error_of(json()), HasSubstr("buffers[0]: has no URI"));
  EXPECT_THAT(error_at("gone.bin"), HasSubstr(R"(buffers[0].uri: cannot find "gone.bin")"));
  arrays["buffers"] = {R"({"byteLength": 36})", R"({"byteLength": 36})"};
  arrays["bufferViews"] = {R"({"buffer": 1, "byteLength": 36})"};
  EXPECT_THAT(error(), HasSubstr("buffers[1]: has no URI"));
}

TEST_F(GltfFiles, ViewsMustFitTheirBuffer) {
  for (const char* range : {R"("byteLength": 37)", R"("byteOffset": 1, "byteLength": 36)",
                            R"("byteOffset": 18446744073709551615, "byteLength": 36)",
                            R"("byteOffset": 2, "byteLength": 18446744073709551615)"}) {
    arrays["bufferViews"] = {fmt::format(R"({{"buffer": 0, {}}})", range)};
    EXPECT_THAT(error(), AllOf(HasSubstr("bufferViews[0]: "), HasSubstr("do not fit")));
  }
}

TEST_F(GltfFiles, BadContainers) {
  const auto with_byte = [&](size_t position, char value) {
    return glb().replace(position, 1, 1, value);
  };
  EXPECT_THAT(error_of(""), HasSubstr("not valid JSON"));
  EXPECT_THAT(error_of("[]"), HasSubstr("expected an object"));
  EXPECT_THAT(error_of("glTF"), HasSubstr("cut short"));
  EXPECT_THAT(error_of(with_byte(4, 1)), HasSubstr("GLB version 1"));
  EXPECT_THAT(error_of(glb().replace(8, 4, 4, '\0')), HasSubstr("less than that of its header"));
  EXPECT_THAT(error_of(with_byte(15, 1)), HasSubstr("cut short"));
  EXPECT_THAT(error_of(with_byte(16, 'X')), HasSubstr("first chunk is not JSON"));
  EXPECT_THAT([&] { load_gltf(folder / "gone.glb", {}); }, throws_input_error("gone.glb"));
}

TEST_F(GltfFiles, Versions) {
  values["asset"] = R"({"version": "2.1"})";
  EXPECT_EQ(error(), "");
  values["asset"] = R"({"version": "2.1", "minVersion": "2.1"})";
  EXPECT_THAT(error(), HasSubstr(R"(asset.minVersion: glTF "2.1")"));
  values["asset"] = R"({"version": "1.0"})";
  EXPECT_THAT(error(), HasSubstr(R"(asset.version: glTF "1.0")"));
}

TEST_F(GltfFiles, UnknownExtensionsWarnUnlessRequired) {
  arrays["extensionsUsed"] = {R"("KHR_mesh_quantization")", R"("EXT_new")", R"("EXT_new")"};
  arrays["extensionsRequired"] = {R"("KHR_mesh_quantization")"};
  load();
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("model.gltf: "), HasSubstr("EXT_new"))));
  add("extensionsRequired", R"("EXT_new")");
  EXPECT_THAT(error(), HasSubstr(R"(extensionsRequired[1]: the required extension "EXT_new")"));
}

// What the rest of the library takes for granted.
bool is_sound(const Scene& scene) {
  const auto mesh_is_sound = [&](const Mesh& mesh) {
    const size_t count = mesh.positions.size();
    return mesh.material < scene.materials.size() &&
           (mesh.normals.empty() || mesh.normals.size() == count) &&
           (mesh.uvs.empty() || mesh.uvs.size() == count) &&
           std::ranges::all_of(mesh.positions, [](Vec3 point) { return is_finite(point); }) &&
           std::ranges::all_of(mesh.triangles,
                               [&](Triangle corners) { return std::ranges::max(corners) < count; });
  };
  return std::ranges::all_of(scene.meshes, mesh_is_sound) &&
         std::ranges::all_of(scene.instances, [&](const Instance& instance) {
           return instance.mesh < scene.meshes.size() && is_finite(instance.transform);
         });
}

TEST_F(GltfFiles, ADamagedGlbIsRefusedOrSound) {
  add_accessor(bytes_of<uint16_t>({0, 1, 2}), 5123, "SCALAR", 3);
  add_accessor(bytes_of<uint8_t>({0, 0, 1, 0, 0, 255}), 5121, "VEC2", 3, R"("normalized": true,
      "sparse": {"count": 2, "indices": {"bufferView": 1, "componentType": 5123},
                 "values": {"bufferView": 2, "byteOffset": 2}})");
  add("images", fmt::format(R"({{"bufferView": {}}})", add_view(png_of_width(2))));
  add("textures", R"({"source": 0})");
  add("materials", R"({"emissiveTexture": {"index": 0}})");
  set_primitive(R"("attributes": {"POSITION": 0, "NORMAL": 0, "TEXCOORD_0": 2},
                   "indices": 1, "material": 0, "mode": 5)");
  add("cameras", R"({"type": "perspective", "perspective": {"yfov": 1}})");
  add("nodes", R"({"children": [0], "camera": 0, "rotation": [0, 0, 0, 1]})");
  add("scenes", R"({"nodes": [1]})");
  const std::string whole = glb();
  ASSERT_EQ(load_bytes(whole).triangle_count(), 1U);

  for (size_t i = 0; i < whole.size(); ++i) {
    EXPECT_NE(error_of(whole.substr(0, i)), "") << "cut at " << i;
    for (const int bits : {0x01, 0x02, 0x08, 0xff}) {
      std::string damaged = whole;
      damaged[i] = static_cast<char>(damaged[i] ^ bits);
      try {
        EXPECT_TRUE(is_sound(load_bytes(damaged))) << "byte " << i;
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), testing::Not(HasSubstr("\n"))) << "byte " << i;
      }
    }
  }
}

TEST(GltfSamples, LoadAtRestAndAnimated) {
  LAMBENT_SKIP_WITHOUT_DATA();
  const std::regex only_lines("Mesh_PrimitiveMode_(0[1-3]|0[89]|10)");
  size_t loaded = 0;
  for (const char* collection : {"bench", "gltf"}) {
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(data_dir() / collection)) {
      const std::filesystem::path& path = entry.path();
      if (extension_of(path) != ".glb" && extension_of(path) != ".gltf") continue;
      SCOPED_TRACE(path);
      if (std::regex_match(path.stem().string(), only_lines)) {
        EXPECT_THAT([&] { load_gltf(path, {}); }, throws_input_error("no faces", "only lines"));
        continue;
      }
      const Scene scene = load_gltf(path, {});
      EXPECT_TRUE(is_sound(scene));
      EXPECT_GT(scene.triangle_count() + scene.point_count(), 0U);
      if (collection == std::string_view("gltf")) {
        EXPECT_TRUE(is_sound(load_gltf(path, {.time = 0.7})));
      }
      ++loaded;
    }
  }
  EXPECT_GT(loaded, 0U);
}

class AssetPath : public testing::Test {
 protected:
  std::filesystem::path find(std::string_view name) {
    return asset_path(folder / "models/a.obj", name,
                      {.warn = [&](const std::string& message) { warnings.push_back(message); }});
  }

  TemporaryDirectory folder;
  std::filesystem::path wood = folder.write("models/tex/wood.png", "");
  std::vector<std::string> warnings;
};

TEST_F(AssetPath, IsRelativeToTheFileThatNamesIt) {
  for (const std::string& name : std::vector<std::string>{
           "tex/wood.png", R"(.\tex\\wood.png)", "../models/tex/wood.png", wood.string()}) {
    EXPECT_TRUE(std::filesystem::equivalent(find(name), wood)) << name;
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(AssetPath, TakesAUniqueMatchInAnotherCase) {
  EXPECT_EQ(find("TEX/Wood.PNG"), wood);
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("TEX/Wood.PNG"), HasSubstr("tex/wood.png"))));
}

TEST_F(AssetPath, DoesNotChooseBetweenCases) {
  folder.write("models/tex/WOOD.png", "");
  EXPECT_EQ(find("tex/wood.png"), wood);
  EXPECT_THAT([&] { find("tex/Wood.png"); }, throws_input_error(R"("WOOD.png" or "wood.png")"));
}

TEST_F(AssetPath, NamesWhatIsMissing) {
  EXPECT_THAT([&] { find("tex/oak.png"); }, throws_input_error("tex/oak.png", "models"));
  EXPECT_THAT([&] { find("tex/wood.png/a"); }, throws_input_error("cannot find"));
  EXPECT_THAT([&] { find(""); }, throws_input_error("not a file name"));
  EXPECT_THAT([&] { find({"tex\0.png", 8}); }, throws_input_error("not a file name"));
}

}  // namespace
}  // namespace lambent::test
