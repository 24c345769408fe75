// What the reader makes of correct files.
#include <cmath>

#include "lambent/io/image/image_file.hpp"
#include "lambent/io/scene_json/scene_json.hpp"
#include "scene_text.hpp"

namespace lambent::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

MATCHER_P3(IsAt, x, y, z, "") { return length(arg - Vec3d{1.0 * x, 1.0 * y, 1.0 * z}) < 1e-9; }

class SceneJson : public SceneText {
 protected:
  Material material(const std::string& object) const {
    return load(R"("materials": {"it": )" + object + "}").materials.at(0);
  }
  Environment environment(const std::string& object) const {
    return load(R"("environment": )" + object).environment.value_or(Environment{.strength = -1});
  }
  Transform transform(const std::string& object) const {
    const Scene scene =
        load(R"("shapes": [{"type": "box", "size": 1, "transform": )" + object + "}]");
    return scene.instances.at(0).transform;
  }
};

template <class T>
Texture texture_of(const Textured<T>& slot) {
  EXPECT_TRUE(slot.texture);
  return slot.texture.value_or(Texture{});
}

TEST_F(SceneJson, AddsNothingToAnEmptyScene) {
  const Scene scene = load(R"("$schema": "anything", "description": "Empty")");
  EXPECT_TRUE(scene.cameras.empty());
  EXPECT_TRUE(scene.materials.empty());
  EXPECT_FALSE(scene.environment);
  EXPECT_FALSE(scene.settings.spp);
}

TEST_F(SceneJson, ByteOrderMarkAndCarriageReturnsChangeNothing) {
  const Scene scene =
      load_whole("\xEF\xBB\xBF{\r\n\"version\": 1,\r\n\"render\": {\"spp\": 7}\r\n}\r\n");
  EXPECT_EQ(scene.settings.spp, 7U);
}

TEST_F(SceneJson, ReadsTheCamera) {
  const Scene scene =
      load(R"("camera": {"name": "wide", "look_from": [1, 2, 3], "look_at": [4, 5, 6],
      "up": [0, 0, 1], "fov": 70, "aperture": 0.25, "focus_distance": 9, "aspect_ratio": 2,
      "clip_near": 0.5, "clip_far": 30})");
  const Camera& camera = scene.cameras.at(0);
  EXPECT_EQ(camera.name, "wide");
  EXPECT_THAT(camera.look_from, IsAt(1, 2, 3));
  EXPECT_THAT(camera.look_at, IsAt(4, 5, 6));
  EXPECT_THAT(camera.up, IsAt(0, 0, 1));
  EXPECT_EQ(camera.fov, 70);
  EXPECT_EQ(camera.aperture, 0.25);
  EXPECT_EQ(camera.focus_distance, 9);
  EXPECT_EQ(camera.aspect_ratio, 2);
  EXPECT_EQ(camera.clip_near, 0.5);
  EXPECT_EQ(camera.clip_far, 30);
}

TEST_F(SceneJson, ReadsTheRangeOfALight) {
  const Scene scene = load(R"("lights": [{"type": "point", "position": [0, 0, 0]},
      {"type": "spot", "position": [0, 0, 0], "direction": [0, 0, 1], "range": 2.5}])");
  EXPECT_FALSE(scene.point_lights.at(0).range);
  EXPECT_EQ(scene.point_lights.at(1).range, 2.5f);
}

TEST_F(SceneJson, CameraDefaultsAreThoseOfVersionOne) {
  const Scene scene = load(R"("camera": {"look_from": [0, 0, 1], "look_at": [0, 0, 0]})");
  const Camera& camera = scene.cameras.at(0);
  EXPECT_THAT(camera.up, IsAt(0, 1, 0));
  EXPECT_EQ(camera.fov, 40);
  EXPECT_EQ(camera.aperture, 0);
  EXPECT_FALSE(camera.focus_distance);
}

TEST_F(SceneJson, ReadsEveryKindOfSetting) {
  const Settings settings = load(R"("render": {"size": [640, 480], "spp": 1e3, "time": 2.5,
      "max_depth": 0, "seed": 18446744073709551615, "sampler": "random", "filter": "tent",
      "clay": true, "exposure": -1.5, "tonemap": "srgb"})")
                                .settings;
  EXPECT_EQ(settings.size, (Size{640, 480}));
  EXPECT_EQ(settings.spp, 1000U);
  EXPECT_EQ(settings.time, 2.5);
  EXPECT_EQ(settings.max_depth, 0U);
  EXPECT_EQ(settings.seed, UINT64_MAX);
  EXPECT_EQ(settings.sampler, SamplerKind::random);
  EXPECT_EQ(settings.filter, PixelFilter::tent);
  EXPECT_TRUE(settings.clay);
  EXPECT_EQ(settings.display.exposure, -1.5f);
  EXPECT_EQ(settings.display.tone_map, ToneMap::srgb);
}

TEST_F(SceneJson, ReadsBuiltInEnvironments) {
  const auto ends = [&](const std::string& object) {
    const auto gradient = std::get<Gradient>(environment(object).source);
    return std::array{gradient.bottom, gradient.top};
  };
  EXPECT_THAT(ends(R"({"type": "constant", "color": 2})"), ElementsAre(Rgb::all(2), Rgb::all(2)));
  EXPECT_THAT(ends(R"({"type": "gradient", "bottom": 1, "top": [1, 2, 3]})"),
              ElementsAre(Rgb::all(1), Rgb{1, 2, 3}));
  EXPECT_THAT(ends(R"({"type": "none"})"), ElementsAre(Rgb::all(0), Rgb::all(0)));

  const Environment studio =
      environment(R"({"type": "studio", "rotation": -30, "strength": 2, "shadow_rays": false})");
  EXPECT_TRUE(std::holds_alternative<Studio>(studio.source));
  EXPECT_EQ(studio.rotation, -30);
  EXPECT_EQ(studio.strength, 2);
  EXPECT_EQ(studio.shadow_rays, false);
}

TEST_F(SceneJson, AnEnvironmentMapLosesOnlyItsImpossibleValues) {
  Image image({2, 1});
  image.at(0, 0) = {-1, 0.5f, infinity};
  image.at(1, 0) = {NAN, 1e6f, 2};
  write_image(folder() / "sky.exr", image, {});
  const Environment sky = environment(R"({"type": "map", "file": "sky.exr"})");
  const Image& map = *std::get<EnvironmentMap>(sky.source).image;
  EXPECT_EQ(map.at(0, 0), (Rgb{0, 0.5f, 0}));
  EXPECT_EQ(map.at(1, 0), (Rgb{0, 1e6f, 2}));
}

// Stored files rely on these, so they may never change.
TEST_F(SceneJson, MaterialDefaultsAreThoseOfVersionOne) {
  const Material diffuse = material(R"({"type": "diffuse"})");
  EXPECT_TRUE(std::holds_alternative<Diffuse>(diffuse.surface));
  EXPECT_EQ(diffuse.color.value, Rgb::all(0.8f));
  EXPECT_EQ(diffuse.alpha_mode, AlphaMode::opaque);
  EXPECT_EQ(diffuse.alpha_cutoff, 0.5f);
  EXPECT_TRUE(diffuse.double_sided);
  EXPECT_FALSE(diffuse.emits());

  const Material conductor = material(R"({"type": "conductor"})");
  EXPECT_EQ(conductor.color.value, Rgb::all(1));
  EXPECT_EQ(std::get<Conductor>(conductor.surface).roughness.value, 0);

  const Material dielectric = material(R"({"type": "dielectric"})");
  EXPECT_EQ(dielectric.color.value, Rgb::all(1));
  EXPECT_EQ(std::get<Dielectric>(dielectric.surface).ior, 1.5f);
  EXPECT_FALSE(std::get<Dielectric>(dielectric.surface).thin_walled);

  const Material emissive = material(R"({"type": "emissive"})");
  EXPECT_EQ(emissive.color.value, Rgb::all(0));
  EXPECT_EQ(emissive.emission.value, Rgb::all(1));
  EXPECT_FALSE(emissive.double_sided);

  const auto pbr = std::get<MetallicRoughness>(material(R"({"type": "pbr"})").surface);
  EXPECT_EQ(pbr.metallic.value, 0);
  EXPECT_EQ(pbr.roughness.value, 0.5f);
  EXPECT_EQ(pbr.specular.value, 1);
  EXPECT_EQ(pbr.transmission.value, 0);
  EXPECT_FALSE(pbr.thin_walled);
}

TEST_F(SceneJson, ReadsTheKeysThatMaterialsShare) {
  const Material read = material(R"({"type": "diffuse", "color": [0, 0.5, 1], "emission": [1, 2, 3],
      "strength": 2, "double_sided": false, "opacity": 0.75, "alpha_mode": "mask", "alpha_cutoff": 0.25})");
  EXPECT_EQ(read.name, "it");
  EXPECT_EQ(read.color.value, (Rgb{0, 0.5f, 1}));
  EXPECT_EQ(read.emission.value, (Rgb{2, 4, 6}));
  EXPECT_FALSE(read.double_sided);
  EXPECT_EQ(read.opacity.value, 0.75f);
  EXPECT_EQ(read.alpha_mode, AlphaMode::mask);
  EXPECT_EQ(read.alpha_cutoff, 0.25f);
  EXPECT_EQ(material(R"({"type": "diffuse", "opacity": 0.5})").alpha_mode, AlphaMode::blend);
}

TEST_F(SceneJson, ReadsMetalAndGlass) {
  const Material metal = material(R"({"type": "conductor", "roughness": 0.25})");
  EXPECT_EQ(std::get<Conductor>(metal.surface).roughness.value, 0.25f);

  const Material glass = material(R"({"type": "dielectric", "roughness": 0.5, "ior": 2,
      "thin_walled": true, "interior": {"absorption": [1, 2, 3]}})");
  const auto& surface = std::get<Dielectric>(glass.surface);
  EXPECT_EQ(surface.roughness.value, 0.5f);
  EXPECT_EQ(surface.ior, 2);
  EXPECT_TRUE(surface.thin_walled);
  EXPECT_EQ(glass.interior.absorption, (Rgb{1, 2, 3}));
}

TEST_F(SceneJson, ReadsPbr) {
  const Material read = material(R"({"type": "pbr", "metallic": 0.1, "roughness": 0.2, "ior": 1.3,
      "specular": 0.4, "specular_color": [2, 1, 0], "transmission": 0.6, "thin_walled": true})");
  const auto& surface = std::get<MetallicRoughness>(read.surface);
  EXPECT_EQ(surface.metallic.value, 0.1f);
  EXPECT_EQ(surface.roughness.value, 0.2f);
  EXPECT_EQ(surface.ior, 1.3f);
  EXPECT_EQ(surface.specular.value, 0.4f);
  EXPECT_EQ(surface.specular_color.value, (Rgb{2, 1, 0}));
  EXPECT_EQ(surface.transmission.value, 0.6f);
  EXPECT_TRUE(surface.thin_walled);
}

TEST_F(SceneJson, ReadsTexturesAndDecodesEachFileOnce) {
  copy_asset("planks.png");
  const Material read = material(R"({"type": "diffuse", "color": {"file": "planks.png"},
      "opacity": {"file": ".\\planks.png", "factor": 0.5, "channel": "alpha", "filter": "nearest",
                  "wrap": ["clamp", "mirror"], "uv_scale": [2, 3], "uv_offset": [4, 5]}})");
  const Texture color = texture_of(read.color);
  ASSERT_TRUE(color.bitmap);
  EXPECT_EQ(color.bitmap->size(), (Size{512, 512}));
  EXPECT_EQ(color.transform, UvTransform{});
  EXPECT_EQ(read.color.value, Rgb::all(1));

  const Texture opacity = texture_of(read.opacity);
  EXPECT_EQ(opacity.bitmap, color.bitmap);
  EXPECT_EQ(read.opacity.value, 0.5f);
  EXPECT_EQ(opacity.channel, Channel::alpha);
  EXPECT_EQ(opacity.filter, TextureFilter::nearest);
  EXPECT_EQ(opacity.wrap_u, Wrap::clamp);
  EXPECT_EQ(opacity.wrap_v, Wrap::mirror);
  EXPECT_EQ(opacity.transform({1, 1}), (Vec2{6, 8}));
}

TEST_F(SceneJson, AFileInAnotherLetterCaseEarnsAWarning) {
  copy_asset("sky.hdr");
  std::vector<std::string> warnings;
  load_scene(folder().write("a.JSON",
                            R"({"version": 1, "environment": {"type": "map", "file": "Sky.hdr"}})"),
             {.warn = [&](const std::string& line) { warnings.push_back(line); }});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("Sky.hdr")));
}

TEST_F(SceneJson, AShapesMaterialIsNamedInlineOrTheDefault) {
  const Scene scene =
      load(R"("materials": {"a": {"type": "pbr"}, "b": {"type": "conductor"}}, "shapes": [
      {"type": "sphere", "name": "ball", "center": [1, 2, 3], "radius": 4, "material": "b"},
      {"type": "sphere", "radius": 1, "material": {"type": "emissive"}},
      {"type": "sphere", "radius": 1}, {"type": "sphere", "radius": 2}])");
  ASSERT_EQ(scene.spheres.size(), 4U);
  EXPECT_EQ(scene.spheres[0].name, "ball");
  EXPECT_THAT(scene.spheres[0].centre, IsAt(1, 2, 3));
  EXPECT_EQ(scene.spheres[0].radius, 4);
  EXPECT_EQ(scene.materials.at(scene.spheres[0].material).name, "b");
  EXPECT_TRUE(scene.materials.at(scene.spheres[1].material).emits());
  EXPECT_EQ(scene.materials.at(scene.spheres[2].material).name, "default");
  EXPECT_EQ(scene.spheres[2].material, scene.spheres[3].material);
}

TEST_F(SceneJson, AQuadFarFromTheOriginKeepsItsPrecision) {
  const Scene scene = load(R"("shapes": [{"type": "quad", "corner": [100000.001, 0, 0],
      "edge_u": [1, 0, 0], "edge_v": [0, 2, 0], "transform": {"scale": [1, 3, 1]}}])");
  EXPECT_THAT(scene.bounds().low, IsAt(100000.001, 0, 0));
  EXPECT_THAT(scene.bounds().high, IsAt(100001.001, 6, 0));
}

TEST_F(SceneJson, ABoxFacesOutwardsAndTurnsAboutTheOrigin) {
  const Scene scene = load(R"("shapes": [{"type": "box", "center": [10, 0, 0], "size": [2, 4, 6],
      "transform": {"rotate": [0, 0, 90]}}])");
  EXPECT_THAT(scene.bounds().low, IsAt(-2, 9, -3));
  EXPECT_THAT(scene.bounds().high, IsAt(2, 11, 3));

  const Mesh& box = scene.meshes.at(0);
  float signed_volume = 0;
  for (const auto [a, b, c] : box.triangles) {
    signed_volume += dot(box.positions[a], cross(box.positions[b], box.positions[c])) / 6;
  }
  EXPECT_FLOAT_EQ(signed_volume, 2 * 4 * 6);
  EXPECT_EQ(box.uvs.size(), box.positions.size());
}

TEST_F(SceneJson, ReadsAMesh) {
  const Scene scene = load(R"("shapes": [{"type": "mesh", "name": "sail", "triangles": [[2, 0, 1]],
      "positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "normals": [[0, 0, 1], [0, 0, 2], [0, 0, 3]],
      "uvs": [[0, 1], [1, 1], [0, 0]]}])");
  const Mesh& mesh = scene.meshes.at(0);
  EXPECT_EQ(scene.instances.at(0).name, "sail");
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{2, 0, 1}));
  EXPECT_THAT(mesh.positions, ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));
  EXPECT_THAT(mesh.normals, ElementsAre(Vec3{0, 0, 1}, Vec3{0, 0, 2}, Vec3{0, 0, 3}));
  EXPECT_THAT(mesh.uvs, ElementsAre(Vec2{0, 1}, Vec2{1, 1}, Vec2{0, 0}));
}

TEST_F(SceneJson, ATransformScalesThenRotatesAboutXYZThenTranslates) {
  const Transform read =
      transform(R"({"translate": [10, 20, 30], "rotate": [90, 90, 180], "scale": [1, 2, 3]})");
  // (1, 2, 3) turns about x to (1, -3, 2), about y to (2, -3, -1) and about z to (-2, 3, -1).
  EXPECT_THAT(read.point({1, 1, 1}), IsAt(8, 23, 29));
}

TEST_F(SceneJson, AMatrixIsWrittenInRows) {
  const Transform expected{{1, 5, 9}, {2, 6, 10}, {3, 7, 0}, {4, 8, 12}};
  const std::string rows = R"({"matrix": [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 0, 12])";
  EXPECT_EQ(transform(rows + "]}"), expected);
  EXPECT_EQ(transform(rows + ", [0, 0, 0, 1]]}"), expected);
}

Scene two_part_model() {
  return {.materials = {{.name = "first"}, {.name = "second"}},
          .meshes = {make_quad({1, 0, 0}, {0, 1, 0}, 1), make_quad({1, 0, 0}, {0, 0, 1}, 0)},
          .instances = {{.mesh = 0, .transform = Transform::translation({1, 0, 0})}, {.mesh = 1}},
          .cameras = {Camera{}}};
}

TEST_F(SceneJson, PlacementsOfAModelShareOneLoadAndTheirMeshes) {
  folder().write("model.glb", "");
  const std::filesystem::path file = folder().write("scene.json", R"({"version": 1,
      "materials": {"gold": {"type": "conductor"}}, "shapes": [{"type": "box", "size": 1}],
      "models": [{"file": "model.glb", "transform": {"scale": 2}}, {"file": "./model.glb"},
                 {"file": "model.glb", "material": "gold"}, {"file": "model.glb", "material": "gold"}]})");
  int loads = 0;
  const auto load_model = [&](const std::filesystem::path& /*path*/,
                              const LoadOptions& /*options*/) {
    ++loads;
    return two_part_model();
  };
  const Scene scene = load_scene_json(file, {}, load_model).scene;
  std::vector<uint32_t> meshes;
  std::vector<std::string> materials;
  for (const Instance& instance : scene.instances) meshes.push_back(instance.mesh);
  for (const Mesh& mesh : scene.meshes) materials.push_back(scene.materials.at(mesh.material).name);

  EXPECT_EQ(loads, 1);
  EXPECT_THAT(meshes, ElementsAre(0, 1, 2, 1, 2, 3, 4, 3, 4));
  EXPECT_THAT(materials, ElementsAre("default", "second", "first", "gold", "gold"));
  EXPECT_THAT(scene.instances.at(1).transform.origin, IsAt(2, 0, 0));
  EXPECT_TRUE(scene.cameras.empty());
}

TEST(ExampleScenes, AreFinishedScenes) {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(source_dir() / "scenes")) {
    const Scene scene =
        load_scene(file, {.warn = [](const std::string& line) { ADD_FAILURE() << line; }});
    EXPECT_EQ(scene.cameras.size(), 1U) << file;
    EXPECT_TRUE(scene.environment) << file;
    ++count;
  }
  EXPECT_GE(count, 3);
  EXPECT_EQ(load_scene(source_dir() / "scenes/weekend.json").spheres.size(), 488U);
}

TEST(ExampleAssets, TheKnotStandsOnTheGroundAndItsNormalsAgreeWithItsFaces) {
  const Scene scene = load_scene(source_dir() / "assets/knot.glb");
  EXPECT_EQ(scene.bounds().low.y, 0);
  const Mesh& knot = scene.meshes.at(0);
  float least_cosine = 1;
  for (const auto [a, b, c] : knot.triangles) {
    const Vec3 face =
        cross(knot.positions[b] - knot.positions[a], knot.positions[c] - knot.positions[a]);
    least_cosine = min(least_cosine, dot(normalize(face), knot.normals.at(a)));
  }
  EXPECT_GT(least_cosine, 0.98f);
}

}  // namespace
}  // namespace lambent::test
