// Accessors, primitives, nodes and cameras.
#include <fmt/core.h>

#include "io/gltf/test_file.hpp"
#include "support/numbers.hpp"

namespace lambent::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

class GltfAccessors : public GltfTest {
 protected:
  void use_last_accessor_as(const std::string& property) {
    set_primitive(fmt::format(fmt::runtime(property), arrays["accessors"].size() - 1));
  }
  template <class T>
  Vec2 uv_from(int component_type, T u, T v, bool normalized) {
    add_accessor(bytes_of<T>({0, 0, 0, 0, u, v}), component_type, "VEC2", 3,
                 fmt::format(R"("normalized": {})", normalized));
    use_last_accessor_as(R"("attributes": {{"POSITION": 0, "TEXCOORD_0": {}}})");
    return load().meshes.at(0).uvs.at(2);
  }
  template <class T>
  void set_indices(int component_type, const std::vector<T>& indices) {
    add_accessor(bytes_of(indices), component_type, "SCALAR", indices.size());
    use_last_accessor_as(R"("attributes": {{"POSITION": 0}}, "indices": {})");
  }
  void set_positions(const std::string& properties) {
    arrays["accessors"][0] = R"({"componentType": 5126, "type": "VEC3", )" + properties + "}";
  }
  void set_sparse_positions(const std::string& properties, const std::vector<uint8_t>& indices) {
    const size_t index_view = add_view(bytes_of(indices));
    const size_t value_view = add_view(bytes_of<float>({1, 2, 3, 4, 5, 6}));
    set_positions(fmt::format(R"({}, "sparse": {{"count": {}, "values": {{"bufferView": {}}},
                                 "indices": {{"bufferView": {}, "componentType": 5121}}}})",
                              properties, indices.size(), value_view, index_view));
  }
};

TEST_F(GltfAccessors, EveryComponentType) {
  EXPECT_EQ(uv_from<int8_t>(5120, -128, 5, false), (Vec2{-128, 5}));
  EXPECT_EQ(uv_from<uint8_t>(5121, 255, 5, false), (Vec2{255, 5}));
  EXPECT_EQ(uv_from<int16_t>(5122, -32768, 5, false), (Vec2{-32768, 5}));
  EXPECT_EQ(uv_from<uint16_t>(5123, 65535, 5, false), (Vec2{65535, 5}));
  EXPECT_EQ(uv_from<uint32_t>(5125, 1U << 31, 5, false), (Vec2{0x1p31f, 5}));
  EXPECT_EQ(uv_from<float>(5126, -0.25f, 5, false), (Vec2{-0.25f, 5}));
}

TEST_F(GltfAccessors, NormalizedIntegers) {
  EXPECT_EQ(uv_from<int8_t>(5120, -128, 127, true), (Vec2{-1, 1}));
  EXPECT_EQ(uv_from<uint8_t>(5121, 51, 255, true), (Vec2{0.2f, 1}));
  EXPECT_EQ(uv_from<int16_t>(5122, -32767, 32767, true), (Vec2{-1, 1}));
  EXPECT_EQ(uv_from<uint16_t>(5123, 13107, 65535, true), (Vec2{0.2f, 1}));
}

TEST_F(GltfAccessors, TheLastStridedElementNeedsNoPadding) {
  add_view(bytes_of<float>({0, 1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9}), R"("byteStride": 16)");
  set_positions(R"("bufferView": 1, "byteOffset": 4, "count": 3)");
  EXPECT_THAT(load().meshes.at(0).positions,
              ElementsAre(Vec3{1, 2, 3}, Vec3{4, 5, 6}, Vec3{7, 8, 9}));
}

TEST_F(GltfAccessors, SparseElementsReplaceAViewOrZeros) {
  set_sparse_positions(R"("bufferView": 0, "count": 3)", {0, 2});
  EXPECT_THAT(load().meshes.at(0).positions,
              ElementsAre(Vec3{1, 2, 3}, Vec3{1, 0, 0}, Vec3{4, 5, 6}));
  set_sparse_positions(R"("count": 3)", {0, 2});
  EXPECT_THAT(load().meshes.at(0).positions,
              ElementsAre(Vec3{1, 2, 3}, Vec3{0, 0, 0}, Vec3{4, 5, 6}));
}

TEST_F(GltfAccessors, BadSparseElements) {
  set_sparse_positions(R"("count": 3)", {0, 3});
  EXPECT_THAT(error(), HasSubstr("accessors[0].sparse.indices: index 3 is out of range"));
  set_sparse_positions(R"("count": 3)", {1, 1});
  EXPECT_THAT(error(), HasSubstr("increasing order"));
  set_sparse_positions(R"("count": 3)", {0, 1, 2});
  EXPECT_THAT(error(), HasSubstr("accessors[0].sparse.values: 36 bytes at offset 0 do not fit"));
  set_sparse_positions(R"("count": 1)", {0, 1});
  EXPECT_THAT(error(), HasSubstr("accessors[0].sparse.count: "));
}

TEST_F(GltfAccessors, BadExtents) {
  add_view(binary, R"("byteStride": 8)");
  for (const auto& [properties, message] : std::map<std::string, std::string>{
           {R"("bufferView": 0, "count": 4)", "accessors[0]: 48 bytes at offset 0 do not fit"},
           {R"("bufferView": 0, "count": 4294967295)", "do not fit"},
           {R"("bufferView": 0, "count": 3, "byteOffset": 18446744073709551615)", "do not fit"},
           {R"("bufferView": 0, "count": 4294967299)", "accessors[0].count: "},
           {R"("bufferView": 0, "count": -1)", "accessors[0].count: "},
           {R"("bufferView": 1, "count": 3)", "overlap at a stride of 8"},
           {R"("bufferView": 2, "count": 3)", "accessors[0].bufferView: index 2 is out of range"},
           {R"("count": 4000000000)", "4000000000 of its corners have no data"}}) {
    set_positions(properties);
    EXPECT_THAT(error(), HasSubstr(message));
  }
}

TEST_F(GltfAccessors, BadTypes) {
  arrays["accessors"][0] = R"({"componentType": 5124, "type": "VEC3", "count": 3})";
  EXPECT_THAT(error(), HasSubstr("accessors[0].componentType: unknown component type 5124"));
  arrays["accessors"][0] = R"({"componentType": 5126, "type": "VEC2", "count": 3})";
  EXPECT_THAT(error(), HasSubstr("POSITION: the accessor's elements have 2 components"));
}

TEST_F(GltfAccessors, IndicesOfEverySize) {
  set_indices<uint8_t>(5121, {2, 1, 0});
  EXPECT_THAT(load().meshes.at(0).triangles, ElementsAre(Triangle{2, 1, 0}));
  set_indices<uint16_t>(5123, {1, 2, 0});
  EXPECT_THAT(load().meshes.at(0).triangles, ElementsAre(Triangle{1, 2, 0}));
  set_indices<uint32_t>(5125, {0, 2, 1});
  EXPECT_THAT(load().meshes.at(0).triangles, ElementsAre(Triangle{0, 2, 1}));
}

TEST_F(GltfAccessors, BadIndices) {
  set_indices<uint8_t>(5121, {0, 1, 3});
  EXPECT_THAT(error(), HasSubstr("meshes[0].primitives[0].indices: index 3 is out of range"));
  set_indices<float>(5126, {0, 1, 2});
  EXPECT_THAT(error(), HasSubstr("indices must be unsigned integers"));
}

TEST_F(GltfAccessors, APrimitiveTakesOnlyItsShareOfALongVertexArray) {
  set_sparse_positions(R"("count": 4000000000)", {7, 9});
  set_indices<uint32_t>(5125, {9, 7, 3999999999, 7, 9, 3999999999});
  const Mesh mesh = load().meshes.at(0);
  EXPECT_THAT(mesh.positions, ElementsAre(Vec3{4, 5, 6}, Vec3{1, 2, 3}, Vec3{0, 0, 0}));
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{1, 0, 2}));
}

using GltfPrimitives = GltfTest;

TEST_F(GltfPrimitives, ListsStripsAndFans) {
  add_accessor(bytes_of(std::vector<float>(15)), 5126, "VEC3", 5);
  const auto triangles_in_mode = [&](int mode) {
    set_primitive(fmt::format(R"("attributes": {{"POSITION": 1}}, "mode": {})", mode));
    return load().meshes.at(0).triangles;
  };
  EXPECT_EQ(triangles_in_mode(5), (std::vector<Triangle>{{0, 1, 2}, {1, 3, 2}, {2, 3, 4}}));
  EXPECT_EQ(triangles_in_mode(6), (std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}}));
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(triangles_in_mode(4), ElementsAre(Triangle{0, 1, 2}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("incomplete triangles")));
  EXPECT_THAT([&] { triangles_in_mode(7); }, throws_input_error("primitives[0].mode"));
}

TEST_F(GltfPrimitives, ThoseWithoutSurfaceAreSkipped) {
  arrays["meshes"] = {R"({"primitives": [{"attributes": {"POSITION": 0}, "mode": 0},
      {"attributes": {"POSITION": 0}, "mode": 3}, {"attributes": {}}]})"};
  EXPECT_EQ(load().point_count(), 3U);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("without positions"), HasSubstr(": lines are")));
  add("meshes", R"({"primitives": [{"attributes": {"POSITION": 0}}]})");
  add("nodes", R"({"mesh": 1})");
  EXPECT_EQ(load().instances.size(), 1U);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("without positions"), HasSubstr("points and lines")));
}

TEST_F(GltfPrimitives, ColoursHaveThreeOrFourComponents) {
  add_accessor(bytes_of<uint8_t>({255, 0, 0, 51, 0, 0, 0, 0, 0, 0, 0, 0}), 5121, "VEC4", 3,
               R"("normalized": true)");
  set_primitive(R"("attributes": {"POSITION": 0, "COLOR_0": 1})");
  EXPECT_EQ(load().meshes.at(0).colors.at(0), (Vec4{1, 0, 0, 0.2f}));
  set_primitive(R"("attributes": {"POSITION": 0, "COLOR_0": 0})");
  EXPECT_EQ(load().meshes.at(0).colors.at(2), (Vec4{0, 1, 0, 1}));
}

TEST_F(GltfPrimitives, TangentsCountOnlyWithNormals) {
  add_floats(4, {1, 0, 0, -1, 1, 0, 0, 1, 1, 0, 0, 1});
  set_primitive(R"("attributes": {"POSITION": 0, "TANGENT": 1})");
  EXPECT_THAT(load().meshes.at(0).tangents, IsEmpty());
  set_primitive(R"("attributes": {"POSITION": 0, "NORMAL": 0, "TANGENT": 1})");
  EXPECT_EQ(load().meshes.at(0).tangents.at(0), (Vec4{1, 0, 0, -1}));
}

TEST_F(GltfPrimitives, AttributesMustMatchPositions) {
  add_accessor(binary, 5126, "VEC3", 2);
  set_primitive(R"("attributes": {"POSITION": 0, "NORMAL": 1})");
  EXPECT_THAT(error(), HasSubstr("attributes.NORMAL: has 2 elements for 3 positions"));
}

TEST_F(GltfPrimitives, ASceneNeedsATriangleWithFiniteCorners) {
  add_accessor(bytes_of<float>({0, 0, 1, 1, not_a_number, 1, 0, 1, 0}), 5126, "VEC3", 3);
  add_accessor(bytes_of<float>({infinity, 1, 2, 3, 4, 5}), 5126, "VEC2", 3);
  set_primitive(R"("attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2})");
  const Mesh mesh = load().meshes.at(0);
  EXPECT_THAT(mesh.normals, ElementsAre(Vec3{0, 0, 1}, Vec3{0, 0, 0}, Vec3{0, 1, 0}));
  EXPECT_THAT(mesh.uvs, ElementsAre(Vec2{0, 0}, Vec2{2, 3}, Vec2{4, 5}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("not finite are ignored (the first of 2 cases)")));

  set_primitive(R"("attributes": {"POSITION": 1})");
  EXPECT_THAT(error(), HasSubstr("no faces whose corners are all finite"));
}

using GltfNodes = GltfTest;

auto is_named(const std::string& name) { return Field(&Instance::name, name); }

TEST_F(GltfNodes, NodesShareMeshes) {
  arrays["meshes"] = {R"({"name": "pair", "primitives": [
      {"attributes": {"POSITION": 0}}, {"attributes": {"POSITION": 0}}]})"};
  arrays["nodes"] = {R"({"name": "a", "mesh": 0})", R"({"name": "b", "mesh": 0})"};
  const Scene scene = load();
  const auto uses = [](const std::string& name, uint32_t mesh) {
    return AllOf(is_named(name), Field(&Instance::mesh, mesh));
  };
  EXPECT_THAT(scene.meshes, ElementsAre(Field(&Mesh::name, "pair"), Field(&Mesh::name, "pair")));
  EXPECT_THAT(scene.instances, ElementsAre(uses("a", 0), uses("a", 1), uses("b", 0), uses("b", 1)));
  EXPECT_EQ(scene.materials.size(), 1U);
}

TEST_F(GltfNodes, ScaleThenRotationThenTranslationThenParent) {
  arrays["nodes"] = {
      R"({"mesh": 0, "scale": [-2, 1, 1], "rotation": [0, 0, 1, 1], "translation": [1, 0, 0]})",
      R"({"children": [0], "matrix": [1,0,0,0, 0,0,1,0, 0,-1,0,0, 1000000000.25,0,0,1]})"};
  const Scene scene = load();
  const Transform& transform = scene.instances.at(0).transform;
  EXPECT_THAT(transform.point({1, 0, 0}), IsNear(Vec3d{1000000001.25, 0, -2}));
  EXPECT_LT(transform.determinant(), 0);
  EXPECT_THAT(scene.meshes.at(0).triangles, ElementsAre(Triangle{0, 1, 2}));
}

TEST_F(GltfNodes, TheDefaultSceneElseTheFirstElseAll) {
  arrays["nodes"] = {R"({"name": "a", "mesh": 0})", R"({"name": "b", "mesh": 0})"};
  EXPECT_THAT(load().instances, ElementsAre(is_named("a"), is_named("b")));
  arrays["scenes"] = {R"({"nodes": [0]})", R"({"nodes": [1]})"};
  EXPECT_THAT(load().instances, ElementsAre(is_named("a")));
  values["scene"] = "1";
  EXPECT_THAT(load().instances, ElementsAre(is_named("b")));
  values["scene"] = "2";
  EXPECT_THAT(error(), HasSubstr("scene: index 2 is out of range"));
}

TEST_F(GltfNodes, DepthIsUnlimited) {
  constexpr int depth = 100000;
  for (int child = 0; child < depth; ++child) {
    add("nodes", fmt::format(R"({{"children": [{}], "translation": [1, 0, 0]}})", child));
  }
  EXPECT_EQ(load().instances.at(0).transform.origin.x, depth);
}

TEST_F(GltfNodes, TheyMustFormTrees) {
  arrays["nodes"] = {R"({"children": [1]})", R"({"children": [0]})"};
  EXPECT_THAT(error(), HasSubstr("nodes[0]: its ancestors form a cycle"));
  arrays["nodes"] = {R"({"children": [2]})", R"({"children": [2]})", "{}"};
  EXPECT_THAT(error(), HasSubstr("nodes[1].children[0]: node 2 is already a child of node 0"));
}

TEST_F(GltfNodes, BadNodes) {
  for (const auto& [node, message] : std::map<std::string, std::string>{
           {R"({"children": [1]})", "nodes[0].children[0]: index 1 is out of range"},
           {R"({"mesh": 1})", "nodes[0].mesh: index 1 is out of range"},
           {R"({"camera": 0})", "the number of cameras is 0"},
           {R"({"scale": [1, 1]})", "nodes[0].scale: expected an array of 3"},
           {R"({"rotation": [0, 0, 0, 0]})", "nodes[0].rotation: the quaternion is zero"},
           {R"({"matrix": [1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1]})", "matrix: the last row"}}) {
    arrays["nodes"] = {node};
    EXPECT_THAT(error(), HasSubstr(message));
  }
}

TEST_F(GltfNodes, TransformsMustNotOverflow) {
  for (int child = 0; child < 9; ++child) {
    add("nodes", fmt::format(R"({{"children": [{}], "scale": [1e38, 1, 1]}})", child));
  }
  EXPECT_THAT(error(), HasSubstr("its world transform is not finite"));
}

using GltfCameras = GltfTest;

TEST_F(GltfCameras, ComeInNodeOrderAndIgnoreScale) {
  add("cameras", R"({"type": "perspective", "perspective": {"yfov": 1}})");
  add("cameras", R"({"name": "wide", "type": "perspective",
                     "perspective": {"yfov": 1.5707963267948966, "aspectRatio": 2}})");
  arrays["nodes"] = {
      R"({"mesh": 0, "camera": 1, "translation": [1, 2, 3], "rotation": [0, 1, 0, 1], "scale": [5, 5, 5]})",
      R"({"name": "holder", "camera": 0, "children": [0]})"};
  const std::vector<Camera> cameras = load().cameras;
  ASSERT_EQ(cameras.size(), 2U);
  EXPECT_EQ(cameras[0].name, "wide");
  EXPECT_THAT(cameras[0].look_from, IsNear(Vec3d{1, 2, 3}));
  EXPECT_THAT(cameras[0].look_at, IsNear(Vec3d{0, 2, 3}));
  EXPECT_THAT(cameras[0].up, IsNear(Vec3d{0, 1, 0}));
  EXPECT_DOUBLE_EQ(cameras[0].fov, 90);
  EXPECT_EQ(cameras[0].aspect_ratio, 2);
  EXPECT_EQ(cameras[1].name, "holder");
  EXPECT_FALSE(cameras[1].aspect_ratio);
}

TEST_F(GltfCameras, BadCameras) {
  add("cameras", R"({"type": "perspective", "perspective": {"yfov": 45}})");
  arrays["nodes"] = {R"({"camera": 0})"};
  EXPECT_THAT(error(), HasSubstr("cameras[0].perspective.yfov: must be above 0 and below pi"));
  arrays["nodes"] = {R"({"camera": 0, "scale": [1, 1, 0]})"};
  EXPECT_THAT(error(), HasSubstr("nodes[0]: its transform flattens its camera"));
}

}  // namespace
}  // namespace lambent::test
