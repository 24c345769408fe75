// What the reader makes of layers_and_lights.json, and of lights and textures from other files.
#include <algorithm>

#include "lambent/io/file.hpp"
#include "lambent/io/scene_json/scene_json.hpp"
#include "scene_text.hpp"

namespace lambent::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class LayersAndLights : public SceneText {
 protected:
  LayersAndLights() {
    copy_asset("planks.png");
    scene = load_whole(read_file(source_dir() / "tests/io/scene_json/layers_and_lights.json"));
  }

  const Material& material(const std::string& name) const {
    const auto found = std::ranges::find(scene.materials, name, &Material::name);
    return scene.materials.at(found - scene.materials.begin());
  }
  template <class Kind>
  const Kind& surface(const std::string& name) const {
    return std::get<Kind>(material(name).surface);
  }

  Scene scene;
};

TEST_F(LayersAndLights, EachLayerHasItsValues) {
  const auto& pbr = surface<MetallicRoughness>("layered");
  EXPECT_EQ(pbr.dispersion, 0.5);
  EXPECT_EQ(pbr.clearcoat.weight.value, 0.75);
  EXPECT_EQ(pbr.clearcoat.roughness.value, 0.25);
  EXPECT_TRUE(pbr.clearcoat.normal);
  EXPECT_EQ(pbr.sheen.color.value, (Rgb{1, 0.5, 0}));
  EXPECT_EQ(pbr.sheen.roughness.value, 0.125);
  EXPECT_EQ(pbr.anisotropy.strength, 0.5);
  EXPECT_EQ(pbr.anisotropy.rotation, 30);
  EXPECT_TRUE(pbr.anisotropy.texture);
  EXPECT_EQ(pbr.iridescence.weight.value, 0.5);
  EXPECT_EQ(pbr.iridescence.ior, 2);
  EXPECT_EQ(pbr.iridescence.thickness.low, 100);
  EXPECT_EQ(pbr.iridescence.thickness.value, 600);
  EXPECT_EQ(pbr.diffuse_transmission.weight.value, 0.25);
  EXPECT_EQ(pbr.diffuse_transmission.color.value, (Rgb{0, 1, 0}));

  const NormalMap normal = material("layered").normal.value_or(NormalMap{});
  EXPECT_EQ(normal.scale, 2);
  EXPECT_EQ(normal.texture.uv_set, 1);
}

TEST_F(LayersAndLights, ALayerIsOnIfItIsNamed) {
  const auto& pbr = surface<MetallicRoughness>("bare layers");
  EXPECT_EQ(pbr.clearcoat.weight.value, 1);
  EXPECT_EQ(pbr.iridescence.weight.value, 1);
  EXPECT_TRUE(is_black(pbr.sheen.color.value));
  EXPECT_EQ(pbr.anisotropy.strength, 0);
  EXPECT_EQ(pbr.diffuse_transmission.weight.value, 0);
}

TEST_F(LayersAndLights, OtherSurfacesHaveTheirValues) {
  EXPECT_FALSE(surface<Conductor>("lossy metal").multiple_scattering);
  EXPECT_FALSE(surface<Dielectric>("prism").multiple_scattering);
  EXPECT_EQ(surface<Dielectric>("prism").dispersion, 1);
  EXPECT_TRUE(std::holds_alternative<Unlit>(material("poster").surface));
  EXPECT_FALSE(material("poster").vertex_colors);
  EXPECT_TRUE(std::holds_alternative<Volume>(material("fog").surface));
  EXPECT_EQ(material("fog").interior.scattering, (Rgb{1, 2, 3}));
  EXPECT_EQ(material("fog").interior.anisotropy, -0.5);
}

TEST_F(LayersAndLights, CheckersShareFourSharpTexels) {
  const Textured<float>& roughness = surface<MetallicRoughness>("tiles").roughness;
  const Textured<Rgb>& emission = material("tiles").emission;
  EXPECT_EQ(roughness.low, 0.75);
  EXPECT_EQ(roughness.value, 0.25);
  EXPECT_EQ(emission.low, (Rgb{2, 4, 6}));
  EXPECT_EQ(emission.value, Rgb::all(1));

  const Texture texture = roughness.texture.value_or(Texture{});
  ASSERT_TRUE(texture.bitmap);
  EXPECT_EQ(texture.bitmap, emission.texture.value_or(Texture{}).bitmap);
  EXPECT_EQ(texture.filter, TextureFilter::nearest);
  EXPECT_EQ(texture.transform.u_axis.x, 8);
  std::vector<int> reds;
  for (const Rgba8 texel : std::get<Bitmap>(texture.bitmap->texels()).pixels())
    reds.push_back(texel.r);
  EXPECT_THAT(reds, ElementsAre(0, 255, 255, 0));
}

TEST_F(LayersAndLights, AMeshHasItsAttributes) {
  const Mesh& mesh = scene.meshes.at(0);
  EXPECT_EQ(mesh.second_uvs.at(1).x, 2);
  EXPECT_EQ(mesh.colors.at(0).w, 1);
  EXPECT_EQ(mesh.colors.at(1).y, 1);
  EXPECT_EQ(mesh.colors.at(1).w, 0.5);
  EXPECT_EQ(mesh.tangents.at(2).w, -1);
}

TEST_F(LayersAndLights, EachLightHasItsValues) {
  const PointLight& bulb = scene.point_lights.at(0);
  EXPECT_EQ(bulb.name, "bulb");
  EXPECT_EQ(bulb.position, (Vec3d{1, 2, 3}));
  EXPECT_EQ(bulb.intensity, (Rgb{2, 4, 8}));
  EXPECT_FALSE(bulb.spot);

  const Spot spot = scene.point_lights.at(1).spot.value_or(Spot{});
  EXPECT_EQ(spot.direction, (Vec3d{1, 0, 0}));
  EXPECT_EQ(spot.inner_angle, 10);
  EXPECT_EQ(spot.outer_angle, 20);

  EXPECT_EQ(scene.distant_lights.at(0).direction, (Vec3d{0, 0, -1}));
  EXPECT_EQ(scene.distant_lights.at(0).irradiance, Rgb::all(3));
  EXPECT_EQ(scene.distant_lights.at(0).diameter, 0);
  EXPECT_EQ(scene.distant_lights.at(1).diameter, 0.53f);
  EXPECT_EQ(scene.distant_lights.at(2).diameter, 5);
}

TEST_F(LayersAndLights, TheSkyAndTheViewHaveTheirValues) {
  const Sky sky = std::get<Sky>(scene.environment.value_or(Environment{}).source);
  EXPECT_EQ(sky.sun_elevation, 5);
  EXPECT_EQ(sky.sun_azimuth, 70);
  EXPECT_EQ(sky.haze, 3);
  EXPECT_EQ(sky.ground, Rgb::all(0.5));
  EXPECT_EQ(scene.cameras.at(0).orthographic_height, 3);
  EXPECT_EQ(scene.settings.light_picking, LightPicking::power);
}

using OtherFiles = SceneText;

TEST_F(OtherFiles, APlacedModelStaysLitAsItWas) {
  folder().write("lamp.glb", "");
  const std::filesystem::path file = folder().write("scene.json", R"({"version": 1, "models": [
      {"file": "lamp.glb", "transform": {"scale": 2, "rotate": [0, 0, 90], "translate": [0, 0, 5]}},
      {"file": "lamp.glb", "transform": {"scale": 0}}]})");
  const auto load_model = [](const std::filesystem::path& /*path*/,
                             const LoadOptions& /*options*/) {
    return Scene{.point_lights = {{.position = {1, 0, 0}, .spot = Spot{}}},
                 .distant_lights = {DistantLight{}}};
  };
  const Scene scene = load_scene_json(file, {}, load_model).scene;
  ASSERT_EQ(scene.point_lights.size(), 1U);
  const PointLight& lamp = scene.point_lights[0];
  EXPECT_LT(length(lamp.position - Vec3d{0, 2, 5}), 1e-9);
  EXPECT_FLOAT_EQ(lamp.intensity.x, 4);
  EXPECT_NEAR(normalize(lamp.spot.value_or(Spot{}).direction).x, 1, 1e-9);
  EXPECT_NEAR(normalize(scene.distant_lights.at(0).direction).x, 1, 1e-9);
  EXPECT_EQ(scene.distant_lights.at(0).irradiance, Rgb::all(1));
}

TEST_F(OtherFiles, AnAllowedMissingTextureLeavesItsFactor) {
  folder().write("broken.png", "not a picture");
  const std::filesystem::path file = folder().write("scene.json", R"({"version": 1, "materials": {
      "oak": {"type": "diffuse", "color": {"file": "absent.png", "factor": 0.5},
              "normal": {"file": "broken.png"}}}})");
  std::vector<std::string> warnings;
  const auto warn = [&](const std::string& message) { warnings.push_back(message); };
  const Scene scene = load_scene(file, {.warn = warn, .allow_missing_textures = true});
  const Material& oak = scene.materials.at(0);
  EXPECT_EQ(oak.color.value, Rgb::all(0.5));
  EXPECT_FALSE(oak.color.texture);
  EXPECT_FALSE(oak.normal);
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("oak.color"), HasSubstr("absent.png")),
                                    AllOf(HasSubstr("oak.normal"), HasSubstr("broken.png"))));
}

}  // namespace
}  // namespace lambent::test
