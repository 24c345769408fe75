// Lights, cameras, visibility, instancing, and the choice of scene and variant.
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

std::string hidden(const std::string& properties, const std::string& more_extensions = "") {
  return "{" + properties + R"(, "extensions": {"KHR_node_visibility": {"visible": false})" +
         more_extensions + "}}";
}

/// One of each thing that the readers' revisions differ in.
class GltfRevisions : public GltfTest {
 protected:
  GltfRevisions() {
    values["extensionsUsed"] = R"(["KHR_node_visibility", "KHR_xmp_json_ld"])";
    values["extensions"] = R"({"KHR_lights_punctual": {"lights": [{"type": "spot", "range": 3}]}})";
    add("cameras", R"({"type": "perspective",
                       "perspective": {"yfov": 1, "aspectRatio": 2, "znear": 0.5, "zfar": 8}})");
    set_material(R"("extensions": {"KHR_materials_transmission": {"transmissionFactor": 1},
                                   "KHR_materials_volume": {"thicknessFactor": 1}})");
    const std::string light = R"("KHR_lights_punctual": {"light": 0})";
    arrays["nodes"] = {
        R"({"name": "shown", "mesh": 0, "scale": [5, 5, 5], "extensions": {)" + light + "}}",
        hidden(R"("mesh": 0, "children": [2], "scale": [5, 5, 5])", ", " + light),
        R"({"mesh": 0, "children": [3], "extensions": {"KHR_node_visibility": {"visible": true}}})",
        R"({"mesh": 0, "camera": 0, "extensions": {)" + light +
            R"(, "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}})"};
  }
};

TEST_F(GltfRevisions, AHiddenNodeHidesItsDescendantsButNoCamera) {
  values["extensionsRequired"] = values["extensionsUsed"];
  const Scene scene = load();
  ASSERT_EQ(scene.instances.size(), 1U);
  EXPECT_EQ(scene.instances[0].name, "shown");
  EXPECT_EQ(scene.point_lights.size(), 1U);
  EXPECT_EQ(scene.cameras.size(), 1U);
  EXPECT_THAT(warnings, ElementsAre());
  EXPECT_EQ(measure_gltf(folder / "model.gltf", options).instances, 1U);

  arrays["nodes"] = {hidden(R"("mesh": 0)")};
  EXPECT_THAT(error(), HasSubstr("no faces that KHR_node_visibility shows"));
}

TEST_F(GltfRevisions, ClippingPlanesAndRangeDoNotScaleWithTheirNodes) {
  const Scene scene = load();
  EXPECT_EQ(scene.cameras.at(0).clip_near, 0.5);
  EXPECT_EQ(scene.cameras.at(0).clip_far, 8);
  EXPECT_EQ(scene.cameras.at(0).aspect_ratio, 2);
  EXPECT_EQ(scene.point_lights.at(0).range, 3);
}

TEST_F(GltfRevisions, AVolumeHasTwoSidesAndAThinWallOne) {
  EXPECT_TRUE(load().materials.at(0).double_sided);
  set_material(R"("extensions": {"KHR_materials_transmission": {"transmissionFactor": 1},
                                 "KHR_materials_volume": {"thicknessFactor": 0}})");
  EXPECT_FALSE(load().materials.at(0).double_sided);
}

TEST_F(GltfRevisions, Release02ReadsNoneOfThem) {
  options.revision = ReaderRevision::release_0_2;
  const Scene scene = load();
  EXPECT_EQ(scene.instances.size(), 6U);
  EXPECT_EQ(scene.point_lights.size(), 3U);
  EXPECT_FALSE(scene.point_lights.at(0).range);
  EXPECT_EQ(scene.cameras.at(0).clip_near, 0);
  EXPECT_FALSE(scene.cameras.at(0).clip_far);
  EXPECT_FALSE(scene.materials.at(0).double_sided);
}

TEST_F(GltfScenes, ADistanceThatMakesNoSenseIsNoLimit) {
  add("nodes", R"({"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  const auto load_with = [&](const std::string& znear, const std::string& limit) {
    values["extensions"] =
        R"({"KHR_lights_punctual": {"lights": [{"type": "point", "range": )" + limit + "}]}}";
    arrays["cameras"] = {R"({"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1,
        "znear": )" + znear +
                         R"(, "zfar": )" + limit + "}}"};
    return load();
  };
  for (const std::string bad : {"0", "-1", "null", "\"far\"", "1.7e308", "1e-300"}) {
    const Scene scene = load_with("2", bad);
    EXPECT_EQ(scene.cameras.at(0).clip_near, 2) << bad;
    EXPECT_FALSE(scene.cameras.at(0).clip_far) << bad;
    EXPECT_FALSE(scene.point_lights.at(0).range) << bad;
    const Camera camera = load_with(bad, "9").cameras.at(0);
    EXPECT_EQ(camera.clip_near, 0) << bad;
    EXPECT_EQ(camera.clip_far, 9) << bad;
  }
  const Camera camera = load_with("9", "2").cameras.at(0);
  EXPECT_EQ(camera.clip_near, 0);
  EXPECT_FALSE(camera.clip_far);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("zfar is not beyond znear")));
}

}  // namespace
}  // namespace lambent::test
