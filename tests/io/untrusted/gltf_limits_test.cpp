// Small glTF files that use the same bytes many times.
#include <meshoptimizer.h>

#include <numeric>

#include "fuzz/seeds.hpp"
#include "io/gltf/test_file.hpp"
#include "io/untrusted/cost.hpp"
#include "lambent/io/load_scene.hpp"

namespace lambent::test {
namespace {

class GltfLimits : public GltfTest {
 protected:
  template <class... Parts>
  void expect_refused(const Parts&... parts) {
    const std::string bytes = glb();
    expect_cheap_refusal([&] { load_bytes(bytes); }, "model.gltf", parts...);
  }

  /// Three bytes for each.
  void add_points(size_t count) { add_accessor(std::string(3 * count, 1), 5121, "VEC3", count); }
  void set_primitives(const std::string& primitive, size_t count) {
    arrays["meshes"] = {R"({"primitives": [)" + repeated(primitive, count) + "]}"};
  }
  void set_draco(const std::string& stream) {
    set_primitive(fmt::format(R"("attributes": {{"POSITION": 0}}, "extensions":
        {{"KHR_draco_mesh_compression": {{"bufferView": {}, "attributes": {{"POSITION": 0}}}}}})",
                              add_view(stream)));
  }

  const std::string instanced_node = R"({"mesh": 0, "extensions":
      {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}})";
};

TEST_F(GltfLimits, InstancesTimesPrimitivesTimesNodes) {
  add_points(10'000);
  set_primitives(R"({"attributes": {"POSITION": 0}})", 100);
  arrays["nodes"] = {repeated(instanced_node, 100)};
  expect_refused("nodes[16]", "instances are past the limit of 16777216");
}

TEST_F(GltfLimits, ManyInstancesOfALargeMeshLoad) {
  add_points(100'000);
  add_points(300'000);
  set_primitive(R"("attributes": {"POSITION": 2})");
  arrays["nodes"] = {R"({"name": ")" + std::string(100'000, 'a') + "\"," +
                     instanced_node.substr(1)};
  expect_cheap([&] { EXPECT_EQ(load().triangle_count(), 10'000'000'000U); });
}

TEST_F(GltfLimits, PrimitivesThatShareAnAccessor) {
  add_points(300'000);
  set_primitives(R"({"attributes": {"POSITION": 1}})", 2000);
  expect_refused("meshes[0].primitives[1342]", "triangles are past the limit of 134217728");
}

TEST_F(GltfLimits, ModelsThatAreTooLargeOnlyTogether) {
  add_points(300'000);
  set_primitives(R"({"attributes": {"POSITION": 1}})", 1000);
  const TemporaryDirectory scenes;
  scenes.write("a.glb", glb());
  scenes.write("b.glb", glb());
  const auto scene = scenes.write(
      "both.json", R"({"version": 1, "models": [{"file": "a.glb"}, {"file": "b.glb"}]})");
  expect_cheap_refusal([&] { load_scene(scene); }, "both.json", "models[1]", "triangles are past");
}

TEST_F(GltfLimits, GigabytesOfDataAreNotReadFirst) {
  const TemporaryDirectory scenes;
  resize_file(scenes.write("data.bin", ""), 8'000'000'000);
  const auto with_count = [&](uint64_t count) {
    return scenes.write("model.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "buffers": [{"uri": "data.bin", "byteLength": 8000000000}],
      "bufferViews": [{"buffer": 0, "byteLength": 8000000000}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": )" +
                                          std::to_string(count) + "}]}");
  };
  expect_cheap_refusal([&] { load_scene(with_count(600'000'000)); }, "past the limit");
  expect_cheap_refusal([&] { load_scene(with_count(700'000'000)); }, "accessors[0]");
  expect_cheap([&] { EXPECT_EQ(load_scene(with_count(6)).triangle_count(), 2U); });

  const auto cut_short = scenes.write("cut.glb", std::string("glTF\2\0\0\0\xff\xff\xff\xff", 12));
  resize_file(cut_short, 4'000'000'000);
  expect_cheap_refusal([&] { load_scene(cut_short); }, "cut.glb", "cut short");
}

TEST_F(GltfLimits, MeshesThatMorphsOrSkinsCopy) {
  add_points(300'000);
  set_primitive(R"("attributes": {"POSITION": 1}, "targets": [{"POSITION": 1}])");
  arrays["nodes"] = {numbered(R"({"mesh": 0, "weights": [@]})", 2000)};
  expect_refused("nodes[1342]", "triangles are past");
  arrays["nodes"] = {numbered(R"({"mesh": 0, "skin": @})", 2000)};
  arrays["skins"] = {repeated(R"({"joints": [0]})", 2000)};
  expect_refused("nodes[1342]", "triangles are past");
}

TEST_F(GltfLimits, Meshes) {
  set_primitives(R"({"attributes": {"POSITION": 0}})", 3000);
  arrays["nodes"] = {numbered(R"({"mesh": 0, "weights": [@]})", 3000)};
  expect_refused("nodes[1398]", "meshes are past");
  set_primitives(R"({"attributes": {"POSITION": 0}, "mode": 1})", 10'000);
  expect_refused("JSON values are past");
}

TEST_F(GltfLimits, MorphTargetsAndJoints) {
  add_points(300'000);
  set_primitive(R"("attributes": {"POSITION": 1}, "targets": [)" +
                repeated(R"({"POSITION": 1})", 4000) + "]");
  arrays["nodes"] = {R"({"mesh": 0, "weights": [)" + repeated("1", 4000) + "]}"};
  expect_refused("nodes[0]", "moves of a vertex");
  set_primitive(R"("attributes": {"POSITION": 1, )" + numbered(R"("JOINTS_@": 1)", 33) + "}");
  expect_refused("primitives[0]", "33 sets of joints");
}

TEST_F(GltfLimits, ChannelsThatShareATrack) {
  add_accessor(std::string(100'000, 0), 5121, "SCALAR", 100'000);
  add_points(100'000);
  add_floats(1, {0});
  add("nodes", repeated("{}", 1000));
  options.time = 0;
  const auto animate = [&](const std::string& sampler, const std::string& path) {
    arrays["animations"] = {fmt::format(
        R"({{"samplers": [{}], "channels": [{}]}})", sampler,
        numbered(R"({"sampler": 0, "target": {"node": @, "path": ")" + path + "\"}}", 1000))};
  };
  animate(R"({"input": 1, "output": 2})", "scale");
  expect_refused("animations[0].samplers[0]", "numbers in keyframes");
  animate(R"({"input": 3, "output": 1})", "weights");
  expect_refused("animations[0].samplers[0]", "animated weights");
}

TEST_F(GltfLimits, SparseAccessorsThatShareAView) {
  std::vector<uint32_t> indices(1 << 20);
  std::iota(indices.begin(), indices.end(), 0);
  add_view(bytes_of(indices));
  arrays["accessors"] = {repeated(R"({"componentType": 5121, "type": "VEC3", "count": 1048576,
      "sparse": {"count": 1048576, "indices": {"bufferView": 1, "componentType": 5125},
                 "values": {"bufferView": 1}}})",
                                  100)};
  arrays["meshes"] = {R"({"primitives": [)" + numbered(R"({"attributes": {"POSITION": @}})", 100) +
                      "]}"};
  expect_refused("accessors[64].sparse", "sparse elements");
}

TEST_F(GltfLimits, MeshoptViewsThatShareAStream) {
  constexpr size_t count = 1 << 20;
  const std::string plain(count * 12, 0);
  std::vector<unsigned char> stream(meshopt_encodeVertexBufferBound(count, 12));
  stream.resize(meshopt_encodeVertexBuffer(stream.data(), stream.size(), plain.data(), count, 12));
  add_view(bytes_of(stream));
  arrays["bufferViews"] = {repeated(fmt::format(R"({{"extensions": {{"EXT_meshopt_compression":
      {{"buffer": 0, "byteOffset": 36, "byteLength": {}, "mode": "ATTRIBUTES", "count": {},
        "byteStride": 12}}}}}})",
                                                stream.size(), count),
                                    200)};
  arrays["accessors"] = {
      numbered(R"({"bufferView": @, "componentType": 5126, "type": "VEC3", "count": 3})", 200)};
  arrays["meshes"] = {R"({"primitives": [)" + numbered(R"({"attributes": {"POSITION": @}})", 200) +
                      "]}"};
  expect_refused("EXT_meshopt_compression", "decompressed bytes");
}

TEST_F(GltfLimits, DracoCountsBeyondItsBytes) {
  // After 11 bytes of header, the counts are of seven bits a byte.
  const std::string huge = "\xff\xff\xff\x7f";
  const std::string sequential = fuzz::draco_square(0, 7);
  const std::string edgebreaker = fuzz::draco_square(1, 7);
  for (const std::string& stream : {sequential, edgebreaker}) {
    set_draco(stream);
    EXPECT_EQ(load().triangle_count(), 2U);
    set_draco(std::string(stream).replace(12, 1, huge));
    expect_refused("KHR_draco_mesh_compression", "268435455 compressed vertices");
  }
  set_draco(std::string(sequential).replace(11, 1, huge));
  expect_refused("268435455 compressed triangles");
  set_draco(std::string(edgebreaker).replace(13, 1, huge));
  expect_refused("268435455 compressed triangles");
}

TEST_F(GltfLimits, DracoAttributesOfManyComponents) {
  // A thousand triangles over 3,000 points, and a hundred attributes of 255 floats.
  set_draco(std::string("DRACO\2\2\1\0\0\0\xe8\x07\xb8\x17\1", 16) + std::string(6000, 0) +
            "\1\x64" + repeated({"\4\x09\xff\0\0", 5}, 100, "") + std::string(100, 0));
  expect_refused("KHR_draco_mesh_compression", "compressed numbers");
}

TEST_F(GltfLimits, ImagesThatShareBytes) {
  binary += huge_webp + std::string(20, 0);
  add_view("");
  for (int i = 0; i < 20; ++i) {
    add("bufferViews",
        fmt::format(R"({{"buffer": 0, "byteOffset": 36, "byteLength": {}}})", 30 + i));
    add("images", fmt::format(R"({{"bufferView": {}}})", 2 + i));
  }
  add("textures", numbered(R"({"source": @})", 20));
  add("materials", numbered(R"({"emissiveTexture": {"index": @}})", 20));
  arrays["meshes"] = {R"({"primitives": [)" +
                      numbered(R"({"attributes": {"POSITION": 0}, "material": @})", 20) + "]}"};
  expect_refused("images[16]", "texels");
}

TEST_F(GltfLimits, AnImageIsReadOnceHoweverItIsSpelt) {
  folder.write("a.png", png_of_width(2));
  add_texture("a.png");
  add_texture("././a.png");
  set_material(R"("emissiveTexture": {"index": 0}, "normalTexture": {"index": 1})");
  const Material material = load().materials.at(0);
  EXPECT_EQ(material.emission.texture->bitmap, material.normal->texture.bitmap);
}

}  // namespace
}  // namespace lambent::test
