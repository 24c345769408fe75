// Keyframes, morph targets and skins.
#include <fmt/core.h>

#include "io/gltf/test_file.hpp"

namespace lambent::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class GltfAnimation : public GltfTest {
 protected:
  /// Appends an animation of node 0, and two accessors.
  void animate(const std::string& path, const std::string& interpolation, size_t width,
               const std::vector<float>& numbers, const std::vector<float>& times = {1, 3}) {
    const size_t first = arrays["accessors"].size();
    add_floats(1, times);
    add_floats(width, numbers);
    add("animations", fmt::format(R"({{"name": "{1} {0}",
        "channels": [{{"sampler": 0, "target": {{"node": 0, "path": "{0}"}}}}],
        "samplers": [{{"interpolation": "{1}", "input": {2}, "output": {3}}}]}})",
                                  path, interpolation, first, first + 1));
  }
  /// Appends an animation whose values are the latest accessor, at 1 and 3 seconds.
  void animate_pointer(const std::string& pointer) {
    const size_t output = arrays["accessors"].size() - 1;
    add_floats(1, {1, 3});
    values["extensionsUsed"] = R"(["KHR_animation_pointer", "KHR_node_visibility"])";
    add("animations", fmt::format(R"({{"samplers": [{{"input": {}, "output": {}}}],
        "channels": [{{"sampler": 0, "target": {{"path": "pointer",
        "extensions": {{"KHR_animation_pointer": {{"pointer": "{}"}}}}}}}}]}})",
                                  output + 1, output, pointer));
  }
  Transform transform_at(double time) {
    options.time = time;
    return load().instances.at(0).transform;
  }
};

TEST_F(GltfAnimation, LinearKeysHoldOutsideTheirRange) {
  animate("translation", "LINEAR", 3, {2, 0, 0, 6, 0, 0});
  EXPECT_EQ(load().instances.at(0).transform, Transform{});
  EXPECT_EQ(transform_at(-5).origin.x, 2);
  EXPECT_EQ(transform_at(1.5).origin.x, 3);
  EXPECT_EQ(transform_at(9).origin.x, 6);
}

TEST_F(GltfAnimation, StepsChangeAtTheirKeys) {
  animate("scale", "STEP", 3, {2, 1, 1, 6, 1, 1});
  EXPECT_EQ(transform_at(2.99).x_axis.x, 2);
  EXPECT_EQ(transform_at(3).x_axis.x, 6);
}

TEST_F(GltfAnimation, RotationsTakeTheShortWayAtAnEvenSpeed) {
  const float half = std::sqrt(0.5f);
  animate("rotation", "LINEAR", 4, {0, 0, 0, 1, 0, 0, -half, -half});
  EXPECT_THAT(transform_at(1.5).x_axis,
              IsNear(Vec3d{std::cos(radians(22.5)), std::sin(radians(22.5)), 0}));
}

TEST_F(GltfAnimation, ASplineReproducesACubic) {
  // x is the cube of the time. The outer slopes play no part.
  animate("translation", "CUBICSPLINE", 3,
          {99, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 99, 0, 0});
  EXPECT_DOUBLE_EQ(transform_at(1.5).origin.x, 3.375);
  EXPECT_EQ(transform_at(4).origin.x, 27);
}

TEST_F(GltfAnimation, TheFirstToMoveAPropertyWinsUnlessOneIsChosen) {
  animate("translation", "STEP", 3, {1, 0, 0}, {0});
  animate("translation", "LINEAR", 3, {2, 0, 0}, {0});
  animate("scale", "STEP", 3, {3, 3, 3}, {0});
  EXPECT_EQ(transform_at(0).point({1, 0, 0}).x, 4);
  options.animation = "LINEAR translation";
  EXPECT_EQ(transform_at(0).point({1, 0, 0}).x, 3);
  options.animation = "STEP scales";
  EXPECT_THAT(error(), HasSubstr(R"(did you mean "STEP scale"?)"));
}

TEST_F(GltfAnimation, APointerShowsAndHidesANodeInSteps) {
  arrays["nodes"] = {R"({"mesh": 0})",
                     R"({"children": [0], "extensions": {"KHR_node_visibility": {}}})"};
  add_accessor(bytes_of<uint8_t>({0, 7}), 5121, "SCALAR", 2);
  animate_pointer("/nodes/1/extensions/KHR_node_visibility/visible");
  EXPECT_EQ(load().instances.size(), 1U);
  options.time = 2.9;
  EXPECT_EQ(load().instances.size(), 0U);
  options.time = 3;
  EXPECT_EQ(load().instances.size(), 1U);
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(GltfAnimation, APointerMovesANodeButNotInRelease02) {
  add_floats(3, {2, 0, 0, 6, 0, 0});
  animate_pointer("/nodes/0/translation");
  EXPECT_EQ(transform_at(1.5).origin.x, 3);
  options.revision = ReaderRevision::release_0_2;
  EXPECT_EQ(transform_at(1.5).origin.x, 0);
}

TEST_F(GltfAnimation, APointerToNothingThatIsDrawnIsAWarning) {
  for (const char* pointer : {"/materials/0/emissiveFactor", "/nodes/1/scale", "/nodes/0",
                              "/nodes/0scale", "/nodes/-1/scale", "/nodes/0/extras/x"}) {
    arrays.erase("animations");
    add_floats(3, {2, 2, 2, 6, 6, 6});
    animate_pointer(pointer);
    EXPECT_EQ(transform_at(2), Transform{}) << pointer;
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("are ignored")));
  }
}

TEST_F(GltfAnimation, BadKeysAreRefused) {
  animate("translation", "CUBICSPLINE", 3, {0, 0, 0, 0, 0, 0});
  animate("scale", "STEP", 3, {0, 0, 0, 0, 0, 0}, {2, 1});
  animate("rotation", "STEP", 4, {0, 0, 0, 0}, {0});
  options.time = 0;
  EXPECT_THAT(error(), HasSubstr("animations[0].samplers[0].output: has 2 elements"));
  options.animation = "1";
  EXPECT_THAT(error(), HasSubstr("input: times must be in increasing order"));
  options.animation = "2";
  EXPECT_THAT(error(), HasSubstr("the quaternion is zero"));
}

TEST_F(GltfAnimation, WeightsComeFromAnimationThenNodeThenMesh) {
  add_floats(3, {0, 0, 4, 0, 0, 0, 0, 0, 0});
  add_floats(4, {1, 0, 0, -1, 1, 0, 0, 1, 1, 0, 0, 1});
  add("accessors", R"({"componentType": 5126, "type": "VEC3", "count": 3, "sparse": {"count": 1,
      "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 1}}})");
  arrays["meshes"] = {R"({"weights": [0.25], "primitives": [{
      "attributes": {"POSITION": 0, "NORMAL": 0, "TANGENT": 2},
      "targets": [{"POSITION": 3, "NORMAL": 1, "TANGENT": 1}]}]})"};
  arrays["nodes"] = {R"({"mesh": 0, "weights": [0.5]})", R"({"mesh": 0})", R"({"mesh": 0})"};
  const Scene scene = load();
  ASSERT_EQ(scene.meshes.size(), 2U);
  EXPECT_THAT(scene.meshes[0].positions, ElementsAre(Vec3{0, 0, 2}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));
  EXPECT_EQ(scene.meshes[1].normals.at(0), (Vec3{0, 0, 1}));
  EXPECT_EQ(scene.meshes[1].tangents.at(0), (Vec4{1, 0, 1, -1}));

  animate("weights", "LINEAR", 1, {0, 2});
  options.time = 2;
  EXPECT_EQ(load().meshes.at(0).positions.at(0).z, 4);
  add("nodes", R"({"mesh": 0, "weights": [1, 1]})");
  EXPECT_THAT(error(), HasSubstr("has 1 morph targets for 2 weights"));
}

class GltfSkins : public GltfTest {
 protected:
  // Vertex 0 follows joint 0, vertex 1 follows joint 1, and vertex 2 follows both.
  GltfSkins() {
    add_accessor(bytes_of<uint8_t>({0, 9, 9, 9, 1, 0, 0, 0, 0, 1, 0, 0}), 5121, "VEC4", 3);
    add_floats(4, {1, 0, 0, 0, 1, 0, 0, 0, 2, 2, 0, 0});
    add_floats(3, {1, 1, 0, 1, 1, 0, 1, 1, 0});
    set_primitive(R"("attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "NORMAL": 3})");
    arrays["nodes"] = {R"({"mesh": 0, "skin": 0, "translation": [100, 0, 0]})"};
    add("skins", R"({"joints": [1, 2]})");
  }
};

TEST_F(GltfSkins, JointsAlonePlaceTheMesh) {
  add("nodes", R"({"translation": [0, 0, 1e9], "children": [2]})");
  add("nodes", R"({"translation": [0, 0, 4], "scale": [2, 1, 1]})");
  add_floats(16, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
                  1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1});
  arrays["skins"] = {R"({"joints": [1, 2], "inverseBindMatrices": 4})"};
  const Scene scene = load();
  const Mesh& mesh = scene.meshes.at(0);
  EXPECT_EQ(scene.instances.at(0).transform, Transform::translation({0, 0, 1e9}));
  EXPECT_THAT(mesh.positions, ElementsAre(Vec3{0, 0, 0}, Vec3{8, 0, 4}, Vec3{3, 1, 2}));
  EXPECT_THAT(mesh.normals.at(1), IsNear(normalize(Vec3{1, 2, 0})));
}

TEST_F(GltfSkins, MirroringKeepsTheFront) {
  add("nodes", R"({"scale": [-1, 1, 1], "children": [2]})");
  add("nodes", "{}");
  EXPECT_THAT(load().meshes.at(0).triangles, ElementsAre(Triangle{0, 2, 1}));
}

TEST_F(GltfSkins, JointsMustExist) {
  EXPECT_THAT(error(), HasSubstr("skins[0].joints[0]: index 1 is out of range"));
  arrays["skins"] = {R"({"joints": [0]})"};
  EXPECT_THAT(error(), HasSubstr("JOINTS_0: index 1 is out of range"));
}

}  // namespace
}  // namespace lambent::test
