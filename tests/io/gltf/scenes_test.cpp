// Lights, instancing, and the choice of scene and variant.
#include <numbers>

#include "io/gltf/test_file.hpp"

namespace lambent::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using GltfScenes = GltfTest;

TEST_F(GltfScenes, AChoiceIsANameOrElseAnIndex) {
  arrays["nodes"] = {R"({"mesh": 0, "name": "a"})", R"({"mesh": 0, "name": "b"})"};
  arrays["scenes"] = {R"({"name": "day", "nodes": [0]})", R"({"name": "0", "nodes": [1]})", "{}"};
  for (const auto& [choice, node] :
       std::map<std::string, std::string>{{"day", "a"}, {"0", "b"}, {"1", "b"}}) {
    options.scene = choice;
    EXPECT_EQ(load().instances.at(0).name, node);
  }
  options.scene = "2";
  EXPECT_THAT(error(), testing::EndsWith("the scene has no faces"));
  options.scene = "3";
  EXPECT_THAT(error(), HasSubstr("numbered from 0 to 2"));
  options.scene = "dai";
  EXPECT_THAT(error(), HasSubstr(R"(unknown scene "dai"; did you mean "day"?)"));
}

TEST_F(GltfScenes, AChoiceAmongNoneWarns) {
  options = {.animation = "walk", .scene = "day", .variant = "red"};
  load();
  EXPECT_THAT(warnings,
              testing::UnorderedElementsAre(HasSubstr("no animations"), HasSubstr("no scenes"),
                                            HasSubstr("no variants")));
}

TEST_F(GltfScenes, AVariantReplacesTheMaterialsThatItMaps) {
  values["extensions"] =
      R"({"KHR_materials_variants": {"variants": [{"name": "x"}, {"name": "y"}]}})";
  arrays["materials"] = {R"({"name": "plain"})", R"({"name": "red"})"};
  set_primitive(R"("attributes": {"POSITION": 0}, "material": 0, "extensions":
      {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}})");
  EXPECT_EQ(load().materials.at(0).name, "plain");
  options.variant = "x";
  EXPECT_EQ(load().materials.at(0).name, "plain");
  options.variant = "y";
  EXPECT_EQ(load().materials.at(0).name, "red");
}

TEST_F(GltfScenes, LightsShineAlongMinusZWhateverTheScale) {
  values["extensions"] = R"({"KHR_lights_punctual": {"lights": [
      {"type": "point", "color": [1, 0.5, 0], "intensity": 20, "range": 1},
      {"type": "spot", "spot": {"innerConeAngle": 0.5}}, {"type": "directional"}]}})";
  arrays["nodes"].clear();
  for (const std::string light : {"0", "1", "2"}) {
    add("nodes", R"({"translation": [1, 2, 3], "scale": [5, 5, 5], "rotation": [-1, 0, 0, 1],
                     "extensions": {"KHR_lights_punctual": {"light": )" +
                     light + "}}}");
  }
  const Scene scene = load();
  EXPECT_EQ(scene.point_lights.at(0).intensity, (Rgb{20, 10, 0}));
  EXPECT_EQ(scene.point_lights.at(0).position, (Vec3d{1, 2, 3}));
  EXPECT_FALSE(scene.point_lights.at(0).spot);
  const Spot spot = scene.point_lights.at(1).spot.value();
  EXPECT_FLOAT_EQ(spot.inner_angle, 90 / std::numbers::pi_v<float>);
  EXPECT_FLOAT_EQ(spot.outer_angle, 45);
  EXPECT_THAT(spot.direction, IsNear(Vec3d{0, -1, 0}));
  EXPECT_THAT(scene.distant_lights.at(0).direction, IsNear(Vec3d{0, -1, 0}));
  EXPECT_EQ(scene.distant_lights.at(0).irradiance, (Rgb{1, 1, 1}));
  values.erase("extensions");
  EXPECT_THAT(error(), HasSubstr("light: the file defines no lights"));
}

TEST_F(GltfScenes, AnOrthographicCameraGivesHalfItsExtent) {
  add("cameras", R"({"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2}})");
  add("nodes", R"({"camera": 0})");
  const Camera camera = load().cameras.at(0);
  EXPECT_EQ(camera.orthographic_height, 4);
  EXPECT_EQ(camera.aspect_ratio, 1.5);
  arrays["cameras"] = {R"({"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 0}})"};
  EXPECT_THAT(error(), HasSubstr("ymag: must not be 0"));
}

TEST_F(GltfScenes, CopiesLieInTheirNodesSpace) {
  add_floats(3, {1, 0, 0, 2, 0, 0});
  add_floats(4, {0, 0, 0, 1, 0, 0, 1, 0});
  const auto set_attributes = [&](const std::string& attributes) {
    arrays["nodes"] = {R"({"mesh": 0, "scale": [10, 10, 10],
        "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {)" +
                       attributes + "}}}}"};
  };
  set_attributes(R"("TRANSLATION": 1, "ROTATION": 2, "SCALE": 1)");
  const Scene scene = load();
  EXPECT_EQ(scene.meshes.size(), 1U);
  std::vector<double> places;
  places.reserve(scene.instances.size());
  for (const Instance& copy : scene.instances) places.push_back(copy.transform.point({3, 0, 0}).x);
  EXPECT_THAT(places, ElementsAre(40, -40));

  set_attributes(R"("TRANSLATION": 0, "ROTATION": 2)");
  EXPECT_THAT(error(), HasSubstr("TRANSLATION: has 3 elements for 2 instances"));
  add("accessors", R"({"componentType": 5126, "type": "VEC3", "count": 4000000000})");
  set_attributes(R"("TRANSLATION": 3)");
  EXPECT_THAT(error(), HasSubstr("have no data"));
}

}  // namespace
}  // namespace lambent::test
