// `lambent info`.
#include "cli/workplace.hpp"

namespace lambent::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

/// In the second scene a camera slides along x, by 2 a second in one animation and 4 in the other.
constexpr std::string_view moving_model = R"({
  "asset": {"version": "2.0"},
  "scenes": [{"name": "bare", "nodes": [1]}, {"name": "track", "nodes": [0, 1]}],
  "nodes": [{"camera": 0}, {"mesh": 0}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 3}}]}],
  "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 1}}],
  "buffers": [{"uri": "keys.bin", "byteLength": 56}],
  "bufferViews": [{"buffer": 0, "byteLength": 56}],
  "accessors": [
    {"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2, "min": [0], "max": [1]},
    {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2, "byteOffset": 8},
    {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2, "byteOffset": 32},
    {"componentType": 5126, "type": "VEC3", "count": 3, "min": [0, 0, 0], "max": [0, 0, 0]}],
  "animations": [
    {"name": "walk", "samplers": [{"input": 0, "output": 1}],
     "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
    {"name": "run", "samplers": [{"input": 0, "output": 2}],
     "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]
})";
constexpr std::array<float, 14> moving_keys{0, 1, 0, 0, 0, 2, 0, 0, 1, 0, 0, 5, 0, 0};

TEST_F(Cli, SceneAnimationAndTimeAreChosen) {
  folder.write("moving.gltf", moving_model);
  folder.write("keys.bin", {reinterpret_cast<const char*>(moving_keys.data()), sizeof moving_keys});
  const auto cameras = [&](const Arguments& options) {
    const Outcome outcome = succeed(Arguments{"info", "moving.gltf", "--json"} + options);
    return Json::parse(outcome.output).at("cameras");
  };
  const auto camera_x = [&](const Arguments& options) {
    return cameras(options + Arguments{"--scene", "track"}).at(0).at("look_from").at(0);
  };
  EXPECT_TRUE(cameras({}).empty());
  EXPECT_EQ(camera_x({}), 0);
  EXPECT_EQ(camera_x({"--at", "0.5"}), 1);
  EXPECT_EQ(camera_x({"--animation", "run"}), 1);
  EXPECT_EQ(camera_x({"--at", "0.5", "--animation", "run"}), 3);
  EXPECT_THAT(succeed({"info", "moving.gltf", "--variant", "beach"}).errors, HasSubstr("beach"));
  expect_error({"render", "moving.gltf", "--at", "soon"}, 2, "--at");
}

TEST_F(Cli, InfoDescribesTheScene) {
  const Json json = Json::parse(succeed({"info", "--json", "ball.json"}).output);
  EXPECT_EQ(json.at("triangles"), 2);
  EXPECT_EQ(json.at("spheres"), 1);
  EXPECT_EQ(json.at("environment"), "gradient");
  EXPECT_EQ(json.at("bounds"), Json::parse(R"({"min": [-3, -1, -3], "max": [3, 1, 3]})"));

  const std::string text = succeed({"info", "ball.json"}).output;
  EXPECT_THAT(text, ContainsRegex("triangles +2\n"));
  EXPECT_THAT(text, ContainsRegex("size +12x8\n"));
  EXPECT_THAT(text, HasSubstr("look from 0,1,4"));
}

TEST_F(Cli, InfoShowsLightsTheSkyAndAnOrthographicCamera) {
  folder.write("plan.json", plan_scene);
  const Json json = Json::parse(succeed({"info", "--json", "plan.json"}).output);
  EXPECT_EQ(json.at("point_lights"), 2);
  EXPECT_EQ(json.at("distant_lights"), 1);
  EXPECT_EQ(json.at("environment"), "sky");
  EXPECT_EQ(json.at("cameras").at(0).at("orthographic_height"), 5);
  EXPECT_FALSE(json.at("cameras").at(0).contains("fov"));
}

TEST_F(Cli, InfoKeepsAnAwkwardNameValidJson) {
  const Json json = Json::parse(succeed({"info", "cameras.gltf", "--json"}).output);
  EXPECT_EQ(json.at("cameras").at(1).at("name"), awkward_name);
}

}  // namespace
}  // namespace lambent::test
