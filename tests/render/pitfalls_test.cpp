// Ways in which pictures go wrong in renderers, and features that need a whole picture to judge.
#include <ImfRgbaFile.h>

#include <numeric>

#include "lambent/image/compare.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/io/load_scene.hpp"
#include "lambent/render/complete.hpp"
#include "render/stage.hpp"
#include "support/baked_scene.hpp"
#include "support/rendering.hpp"
#include "support/vectors.hpp"

namespace lambent::test {
namespace {

std::shared_ptr<const TextureImage> black_and_white() {
  Bitmap bitmap({2, 1}, {255, 255, 255, 255});
  bitmap.at(0, 0) = {0, 0, 0, 255};
  return std::make_shared<TextureImage>(bitmap);
}

Texture one_texel(Rgba8 texel) { return {std::make_shared<TextureImage>(Bitmap({1, 1}, texel))}; }

Material fog(Medium medium) { return {.surface = Volume{}, .interior = medium}; }

class Picture : public OnDevice {
 protected:
  /// The mean of a parallel view, a unit high.
  Rgb look(Vec3d from, Vec3d at = {}, uint32_t spp = 64, double height = 1) {
    stage.view({.look_from = from, .look_at = at, .orthographic_height = height}, {8, 8},
               samples(spp));
    return mean(render(stage));
  }

  double mean_alpha() {
    const Alpha alpha = renderer().alpha();
    return std::accumulate(alpha.pixels().begin(), alpha.pixels().end(), 0.0) / 64;
  }

  void wall(const Material& material) { stage.quad({}, {4, 0, 0}, {0, 4, 0}, material); }

  Stage stage;
};
LAMBENT_TEST_ON_EVERY_DEVICE(Picture);

TEST_P(Picture, CoarseSmoothMirrorBallHasNoDarkRim) {
  stage.environment = even_sky(1);
  Mesh ball = make_ball(1);
  ball.normals = ball.positions;
  ball.material = stage.add(white(Conductor{}));
  stage.place(ball);
  stage.view({.look_from = {1, 2, 4}, .look_at = {}, .fov = 30}, {64, 64}, 8);
  const Image image = render(stage);
  for (const Rgb pixel : image.pixels()) ASSERT_GE(min_component(pixel), 0.95f);
}

TEST_P(Picture, NormalMapTiltsAsGltfSaysHoweverTheObjectIsPlaced) {
  // The mesh is placed twice and is large, so that with the second count it is instanced.
  for (const size_t padding : {size_t{0}, size_t{bake::default_copy_budget}}) {
    for (const Transform& placing :
         {Transform{}, Transform::rotation({1, 2, 3}, 130), Transform::scaling({-1, 1, 1})}) {
      stage = {};
      Material bumpy = matte(1);
      bumpy.normal = {one_texel({191, 217, 204, 255})};
      Mesh mesh = make_quad({4, 0, 0}, {0, 4, 0}, stage.add(bumpy));
      mesh.tangents.assign(4, {1, 0, 0, 1});
      mesh.triangles.resize(2 + padding, {0, 0, 0});
      stage.place(mesh, placing * Transform::translation({-2, -2, 0}));
      stage.instances.push_back({.transform = placing * Transform::translation({0, 0, -9})});
      const Vec3d to_light = normalize(Vec3d{1, 2, 2});
      stage.distant_lights = {{"", placing.vector(-to_light), Rgb::all(pi)}};
      stage.settings.max_depth = 1;
      const double cosine = dot(normalize(Vec3d{191, 217, 204} / 127.5 - Vec3d::all(1)), to_light);
      EXPECT_NEAR(look(placing.point({0, 0, 3}), {}, 1).x, cosine, 2e-3) << padding;
    }
  }
}

TEST_P(Picture, TrianglesWithNoAreaChangeNothing) {
  stage.sheet(0, 10, matte(0.5f));
  stage.sheet(2, 1, lamp(5));
  const Rgb before = look({0, 1, 1});
  for (const Material& material : {matte(1), lamp(1e6f)}) {
    stage.place({.positions = {{0, 1, 0}, {0.1f, 1, 0}, {0.2f, 1, 0}},
                 .triangles = {{0, 1, 2}, {1, 1, 1}},
                 .material = stage.add(material)});
  }
  EXPECT_TRUE(is_near(look({0, 1, 1}), before, 0.01 * before.x));
}

TEST_P(Picture, OneImageIsSrgbAsColourAndLinearAsData) {
  const Texture grey = one_texel({128, 128, 128, 255});
  wall({.color = {Rgb{}},
        .emission = {Rgb::all(1), grey},
        .alpha_mode = AlphaMode::blend,
        .opacity = {1, grey}});
  const float seen = look({0, 0, 3}, {}, 2048).x;
  const double covered = mean_alpha();
  EXPECT_NEAR(covered, 0.502, 0.005);
  EXPECT_NEAR(seen / covered, 0.216, 0.001);
}

TEST_P(Picture, VertexColoursAndTheSecondUvSetAreRead) {
  const auto bitmap = black_and_white();
  Material material{.surface = Unlit{},
                    .color = {Rgb::all(1), Texture{.bitmap = bitmap, .uv_set = 1}, Rgb::all(0.5f)}};
  wall(material);
  stage.meshes[0].colors.assign(4, {0.2f, 0.4f, 0.6f, 0});
  stage.meshes[0].second_uvs.assign(4, {0.25f, 0.5f});
  EXPECT_TRUE(is_near(look({0, 0, 3}), {0.1f, 0.2f, 0.3f}, 1e-5));
  stage.materials[0].alpha_mode = AlphaMode::blend;
  EXPECT_EQ(look({0, 0, 3}), Rgb{});
}

TEST_P(Picture, GlassInsideTheSameGlassIsInvisible) {
  stage.environment = {Gradient{{0, 0, 0}, {2, 2, 2}}};
  stage.sphere({}, 1, white(Dielectric{}));
  const Rgb alone = look({0, 0.4, 4}, {0, 0.4, 0}, 512, 0.5);
  stage.sphere({0, 0.2, 0}, 0.6f, white(Dielectric{{0.5f}}));
  EXPECT_TRUE(is_near(look({0, 0.4, 4}, {0, 0.4, 0}, 512, 0.5), alone, 0.01 * alone.x));
}

TEST_P(Picture, OpenGlassMeshIsFiniteFromBothSides) {
  stage.environment = {Studio{}};
  Material glass = white(Dielectric{{0.3f}});
  glass.interior = {{1, 2, 3}, {1, 1, 1}};
  wall(glass);
  for (const double side : {-3, 3}) EXPECT_GT(min_component(look({0, 1, side})), 0);
}

TEST_P(Picture, HalfCoveredPixelHasHalfAlpha) {
  stage.environment = even_sky(7);
  stage.settings.transparent = true;
  stage.quad({1, 0, 0}, {2, 0, 0}, {0, 2, 0}, lamp(1));
  stage.view({.look_from = {0, 0, 3}, .look_at = {}, .orthographic_height = 1}, {1, 1}, 256);
  const Image image = render(stage);
  EXPECT_EQ(image.at(0, 0), Rgb::all(0.5f));
  EXPECT_EQ(renderer().alpha().at(0, 0), 0.5f);

  const TemporaryDirectory folder;
  for (const char* name : {"a.png", "a.exr"})
    write_image(folder / name, image, {0, ToneMap::srgb}, renderer().alpha());
  EXPECT_EQ(decode_bitmap(read_file(folder / "a.png")).at(0, 0), (Rgba8{255, 255, 255, 128}));
  Imf::Rgba pixel;
  Imf::RgbaInputFile exr((folder / "a.exr").c_str());
  exr.setFrameBuffer(&pixel, 1, 1);
  exr.readPixels(0);
  EXPECT_EQ((Vec4{pixel.r, pixel.g, pixel.b, pixel.a}), (Vec4{0.5f, 0.5f, 0.5f, 0.5f}));
}

TEST_P(Picture, NoiseIsUncorrelatedAndKeepsFalling) {
  // Each pixel sees the same floor under the same sky, so all that differs is noise.
  stage.environment = {.source = Gradient{{0, 0, 0}, {2, 2, 2}}, .shadow_rays = false};
  stage.sheet(0, 100, matte(0.6f));
  const auto noise = [&](uint64_t seed, uint32_t spp) {
    stage.settings.seed = seed;
    stage.view({.look_from = {0, 1, 1}, .look_at = {}, .orthographic_height = 1}, {64, 64}, spp);
    Image image = render(stage);
    for (Rgb& pixel : image.pixels()) pixel += Rgb::all(-1);
    return image;
  };
  const auto product = [](const Image& a, const Image& b, uint32_t dx, uint32_t dy) {
    double sum = 0;
    for (uint32_t y = 0; y < 63; ++y) {
      for (uint32_t x = 0; x < 63; ++x) sum += a.at(x, y).x * b.at(x + dx, y + dy).x;
    }
    return sum;
  };
  for (const SamplerKind sampler : {SamplerKind::sobol, SamplerKind::random}) {
    stage.settings.sampler = sampler;
    const Image a = noise(0, 4);
    const Image b = noise(1, 4);
    const double power = product(a, a, 0, 0);
    for (const double shared : {product(a, a, 1, 0), product(a, a, 0, 1), product(a, b, 0, 0),
                                product(a, b, 1, 0), product(b, a, 1, 0)}) {
      EXPECT_LT(std::abs(shared / power), 4.0 / 63);
    }
    const Image longer = noise(0, 256);
    EXPECT_LT(product(longer, longer, 0, 0), 1.15 * power / 64);
  }
}

TEST_P(Picture, CoatedAndDispersiveSurfacesVanishInAFurnace) {
  const MetallicRoughness coated{.roughness = {0.4f},
                                 .clearcoat = {{1}, {0.2f}},
                                 .sheen = {{Rgb::all(1)}, {0.5f}},
                                 .anisotropy = {0.7f}};
  for (const Surface& surface :
       {Surface{coated}, Surface{Dielectric{.roughness = {0.2f}, .dispersion = 2}}}) {
    stage = {};
    stage.environment = even_sky(1);
    stage.environment->shadow_rays = true;
    stage.sphere({}, 1, white(surface));
    EXPECT_TRUE(is_near(look({0, 0, 4}, {}, 2048, 1.4), Rgb::all(1), 0.01));
  }
}

TEST_P(Picture, PrismBendsBlueMoreThanRed) {
  // Light enters a half space of glass at 45 degrees, and meets a lamp that ends where 535 nm does.
  const kernel::Medium flint{.ior = 1.5f, .dispersion = 5};
  const float reach = std::tan(std::asin(std::sqrt(0.5f) / flint.ior_at(535)));
  stage.sheet(0, 100, white(Dielectric{.dispersion = 5}));
  stage.quad({reach - 5, -1, 0}, {10, 0, 0}, {0, 0, -10}, lamp(1));
  const Rgb seen = look({-1, 1, 0}, {}, 256, 1e-4);
  // All the blue arrives, at about 460 nm: 7% is reflected, and the rest spreads by the index
  // squared.
  EXPECT_NEAR(seen.z, 0.93 / square(flint.ior_at(460)), 0.01);
  EXPECT_LT(seen.x, 0.01f);
}

TEST_P(Picture, MediumThatOnlyScattersVanishesInAFurnace) {
  const Medium milk{.scattering = {1, 3, 6}, .anisotropy = 0.5f};
  for (const Material& material :
       {fog(milk),
        Material{.surface = Dielectric{{0.3f}}, .color = {Rgb::all(1)}, .interior = milk}}) {
    for (const double distance : {4.0, 0.2}) {
      stage = {};
      stage.environment = even_sky(1);
      stage.environment->shadow_rays = true;
      stage.settings.max_depth = 2000;
      stage.sphere({}, 1, material);
      // Inside glass, radiance is greater by the square of its index.
      const float expected = distance < 1 ? square(*material.solid_ior()) : 1;
      EXPECT_TRUE(
          is_near(look({0, 0, distance}, {}, 1024, 0.1), Rgb::all(expected), 0.03 * expected))
          << distance;
    }
  }
}

TEST_P(Picture, CameraInsideAMediumSeesItAbsorb) {
  stage.environment = even_sky(1);
  stage.sphere({}, 2, fog({.absorption = {0, 0.5f, 1}}));
  EXPECT_TRUE(is_near(look({}, {0, 0, -1}, 4, 1e-3), {1, std::exp(-1.0f), std::exp(-2.0f)}, 1e-4));
}

TEST_P(Picture, CameraIsInFogThatRestsOnTheFloor) {
  stage.environment = even_sky(1);
  stage.sheet(-5, 100, matte(0));
  stage.box(Vec3::all(10), fog({.absorption = Rgb::all(0.2f)}));
  for (const double height : {-3.3, -3.0, -2.5, 1.0}) {
    EXPECT_NEAR(look({0.3, height, 0}, {0.3, height, -1}, 1, 1e-3).x, std::exp(-1.0), 1e-4)
        << height;
  }
}

TEST_P(Picture, GlassThatStandsInFogStillRefracts) {
  stage.environment = even_sky(1);
  stage.sphere({}, 1, white(Dielectric{}));
  stage.sphere({0, 0, -2}, 2, fog({.scattering = Rgb::all(0.01f)}));
  EXPECT_NEAR(look({0, 0, 4}, {}, 256).x, 1, 0.005);
}

TEST_P(Picture, UnlitSurfaceIsSeenThroughRoughGlassAndLightsNothing) {
  stage.sheet(0, 100, matte(1));
  stage.sheet(2, 100, white(Dielectric{{0.05f}, 1.5f, true}));
  stage.sheet(3, 100, white(Unlit{}));
  EXPECT_NEAR(look({0, 1, 0}, {0, 2, 0}, 256).x, 0.96, 0.005);
  EXPECT_EQ(look({0, 1, 0}), Rgb{});
}

TEST_P(Picture, FogDimsTheLightThatCrossesIt) {
  stage.sheet(-3, 1, matte(1));
  stage.box({9, 1, 9}, fog({.absorption = Rgb::all(0.5f)}));
  stage.sphere({0, 2, 0}, 0.25f, fog({.absorption = Rgb::all(2)}));
  stage.point_lights = {{"", {0, 7, 0}, Rgb::all(100 * pi)}};
  stage.distant_lights = {{"", {0, -1, 0}, Rgb::all(pi)}};
  EXPECT_NEAR(look({0, -2, 1}, {0, -3, 0}, 64, 1e-3).x, 2 * std::exp(-1.5), 1e-3);
}

TEST_P(Picture, VeilBeyondFogTakesItsShareOnce) {
  // A quick tree has the large veil in its trunk, so rays come to it before they come to the fog.
  stage.settings.build_effort = BuildEffort::quick;
  stage.settings.max_depth = 1;
  stage.sheet(-3, 1, matte(1));
  stage.box({2, 1, 2}, fog({}));
  stage.sheet(2, 90, {.color = {Rgb{}}, .alpha_mode = AlphaMode::blend, .opacity = {0.5f}});
  stage.distant_lights = {{"", {0, -1, 0}, Rgb::all(pi)}};
  EXPECT_NEAR(look({0, -2, 1}, {0, -3, 0}, 256, 1e-3).x, 0.5, 0.02);
}

TEST_P(Picture, SunlitSlabScattersOnceAsChandrasekharSays) {
  // Seen and lit straight on, a slab of optical depth d returns albedo E p (1 - exp(-2 d)) / 2.
  stage.box({100, 1, 100}, fog({Rgb::all(0.5f), Rgb::all(1.5f)}));
  stage.distant_lights = {{"", {0, -1, 0}, Rgb::all(4 * pi)}};
  stage.settings.max_depth = 1;
  EXPECT_NEAR(look({0, 3, 0}, {}, 256).x, 0.75 * (1 - std::exp(-4.0)) / 2, 2e-3);
}

TEST_P(Picture, EverySampleModelRendersWithFiniteSamples) {
  LAMBENT_SKIP_WITHOUT_DATA();
  int rendered = 0;
  for (const char* format : {"gltf", "obj", "ply"}) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(data_dir() / format)) {
      const std::string extension = extension_of(file.path());
      if (extension != ".glb" && extension != std::string(".").append(format)) continue;
      SCOPED_TRACE(file.path());
      Scene scene;
      try {
        scene = load_scene(file.path(), {.time = 0.7});
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr("no faces"));
        continue;
      }
      scene.settings = {.size = Size{32, 24}, .spp = samples(8)};
      complete(scene);
      EXPECT_GT(max_component(mean(render(scene))), 0);
      ++rendered;
    }
  }
  EXPECT_GT(rendered, 0);
}

TEST_P(Picture, InstancesTakeNoMoreMemoryForALargerMesh) {
  stage.environment = even_sky(1);
  stage.meshes = {make_ball(7)};
  stage.materials = {matte(1)};
  for (int i = 0; i < 100'000; ++i) {
    const auto [row, column] = std::div(i, 316);
    stage.instances.push_back({.transform = Transform::translation({3.0 * column, 0, 3.0 * row})});
  }
  ASSERT_GT(stage.triangle_count(), 10'000'000'000U);
  EXPECT_NEAR(look({300, 50, 400}, {300, 0, 300}, 256, 20).x, 1, 1e-3);
  EXPECT_LT(renderer().statistics().device_bytes, 100'000'000U);
}

TEST_P(Picture, TexturedEmitterGivesTheLightOfItsMean) {
  const auto bitmap = black_and_white();
  stage.sheet(0, 10, matte(0.5f));
  stage.sheet(2, 1, lamp(4));
  const float plain = look({0, 1, 1}, {}, 256, 1e-3).x;
  stage.materials[1].emission.texture = {.bitmap = bitmap, .filter = TextureFilter::nearest};
  EXPECT_NEAR(look({0, 1, 1}, {}, 256, 1e-3).x, plain / 2, 0.005 * plain);
}

}  // namespace
}  // namespace lambent::test
