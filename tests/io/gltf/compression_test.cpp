// Draco and meshopt.
#include <fmt/core.h>
#include <meshoptimizer.h>

#include <set>

#include "io/gltf/test_file.hpp"

namespace lambent::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class GltfMeshopt : public GltfTest {
 protected:
  /// Replaces the triangle's view by one whose own buffer is a placeholder.
  void compress(const std::string& bytes, const std::string& layout,
                const std::string& prefix = "EXT") {
    std::vector<unsigned char> stream(meshopt_encodeVertexBufferBound(3, 12));
    stream.resize(meshopt_encodeVertexBuffer(stream.data(), stream.size(), bytes.data(), 3, 12));
    binary = bytes_of(stream);
    arrays["buffers"] = {fmt::format(R"({{"byteLength": {}}})", binary.size()),
                         R"({"byteLength": 36})"};
    arrays["bufferViews"] = {fmt::format(R"({{"buffer": 1, "byteLength": 36, "extensions":
        {{"{}_meshopt_compression": {{"buffer": 0, "byteLength": {}, {}}}}}}})",
                                         prefix, binary.size(), layout)};
    arrays["extensionsRequired"] = {fmt::format(R"("{}_meshopt_compression")", prefix)};
  }
};

TEST_F(GltfMeshopt, TheExponentialFilterUnderEitherName) {
  // The top byte is a power of two, and the others are what it multiplies.
  const std::string bytes = bytes_of<uint32_t>({0, 0, 0, 0x02000003, 0, 0, 0, 0xff000001, 0});
  for (const char* prefix : {"EXT", "KHR"}) {
    compress(bytes,
             R"("mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "count": 3, "byteStride": 12)",
             prefix);
    EXPECT_THAT(load().meshes.at(0).positions,
                ElementsAre(Vec3{0, 0, 0}, Vec3{12, 0, 0}, Vec3{0, 0.5f, 0}));
  }
}

TEST_F(GltfMeshopt, LayoutsAreCheckedBeforeDecoding) {
  const std::string bytes = binary;
  for (const auto& [layout, problem] : std::map<std::string, std::string>{
           {R"("mode": "ATTRIBUTES", "count": 3, "byteStride": 6)", "byteStride: does not suit"},
           {R"("mode": "ATTRIBUTES", "count": 3, "byteStride": 12, "filter": "QUATERNION")",
            "does not suit"},
           {R"("mode": "ATTRIBUTES", "count": 4000000000, "byteStride": 12)", "cannot hold"},
           {R"("mode": "ATTRIBUTES", "count": 300, "byteStride": 12)", "truncated or damaged"},
           {R"("mode": "TRIANGLES", "count": 4, "byteStride": 2)", "multiple of 3"},
           {R"("mode": "INDICES", "count": 3, "byteStride": 12)", "does not suit"}}) {
    compress(bytes, layout);
    EXPECT_THAT(error(), HasSubstr(problem)) << layout;
  }
}

using GltfDraco = GltfTest;

TEST_F(GltfDraco, ADamagedStreamIsRefused) {
  set_primitive(R"("attributes": {"POSITION": 0}, "extensions":
      {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}})");
  EXPECT_THAT(error(), HasSubstr("KHR_draco_mesh_compression: cannot decode"));
}

// Each corner's position and normal in tenths, since compression reorders and rounds them.
std::multiset<std::array<long, 6>> corners_of(const std::string& name) {
  const Scene scene = load_gltf(data_dir() / "gltf" / name, {});
  std::multiset<std::array<long, 6>> corners;
  const auto rounded = [](double value) { return std::lround(value * 10); };
  for (const Instance& instance : scene.instances) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    for (const Triangle& triangle : mesh.triangles) {
      for (const uint32_t vertex : triangle) {
        const Vec3d point = instance.transform.point(to_double(mesh.positions.at(vertex)));
        const Vec3d normal =
            normalize(instance.transform.for_normals().vector(to_double(mesh.normals.at(vertex))));
        corners.insert({rounded(point.x), rounded(point.y), rounded(point.z), rounded(normal.x),
                        rounded(normal.y), rounded(normal.z)});
      }
    }
  }
  return corners;
}

TEST(GltfSamples, CompressedBoxesEqualThePlainOne) {
  LAMBENT_SKIP_WITHOUT_DATA();
  const auto plain = corners_of("Box/glTF-Binary/Box.glb");
  ASSERT_EQ(plain.size(), 36U);
  EXPECT_EQ(corners_of("Box/glTF-Draco/Box.gltf"), plain);
  EXPECT_EQ(corners_of("BoxMeshopt/BoxMeshopt.glb"), plain);
}

}  // namespace
}  // namespace lambent::test
