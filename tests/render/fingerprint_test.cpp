#include "lambent/scene/fingerprint.hpp"

#include <gmock/gmock.h>

namespace lambent::test {
namespace {

/// No field has its default, and neighbours differ, so that none can be dropped or moved unseen.
Scene scene_with_every_field() {
  float last = 0;
  const auto n = [&] { return last += 0.125f; };
  const auto rgb = [&] { return Rgb{n(), n(), n()}; };
  const auto point = [&] { return to_double(rgb()); };
  const auto bitmap = std::make_shared<const TextureImage>(Bitmap({2, 1}, {1, 2, 3, 4}));
  const auto texture = [&] {
    return Texture{bitmap,
                   Wrap::clamp,
                   Wrap::mirror,
                   TextureFilter::nearest,
                   Channel::alpha,
                   {{n(), n()}, {n(), n()}, {n(), n()}},
                   1};
  };
  const auto number = [&] { return Textured<float>{n(), texture(), n()}; };
  const auto color = [&] { return Textured<Rgb>{rgb(), texture(), rgb()}; };

  Scene scene;
  for (const Surface& surface : std::vector<Surface>{
           Diffuse{}, Conductor{number(), false}, Dielectric{number(), n(), true, false, n()},
           MetallicRoughness{number(),
                             number(),
                             n(),
                             number(),
                             color(),
                             number(),
                             false,
                             n(),
                             {number(), number(), NormalMap{texture(), n()}},
                             {color(), number()},
                             {n(), n(), texture()},
                             {number(), n(), number()},
                             {number(), color()}},
           Unlit{}, Volume{}}) {
    scene.materials.push_back({"paint",
                               surface,
                               color(),
                               color(),
                               {rgb(), rgb(), n()},
                               AlphaMode::blend,
                               number(),
                               n(),
                               false,
                               NormalMap{texture(), n()},
                               false});
  }
  scene.meshes.push_back({"sheet",
                          {rgb(), rgb()},
                          {rgb()},
                          {Vec2{n(), n()}},
                          {Triangle{0, 1, 2}},
                          3,
                          {Vec2{n(), n()}},
                          {Vec4{n(), n(), n(), n()}},
                          {Vec4{n(), n(), n(), n()}}});
  scene.instances.push_back({"copy", 1, {point(), point(), point(), point()}});
  scene.spheres.push_back({"ball", point(), n(), 2});
  scene.cameras.push_back({"eye", point(), point(), point(), n(), n(), n(), n(), n()});
  scene.environment = {Sky{n(), n(), n(), rgb()}, n(), n(), true};
  scene.point_lights.push_back({"bulb", point(), rgb(), Spot{point(), n(), n()}});
  scene.distant_lights.push_back({"sun", point(), rgb(), n()});
  scene.settings = {.size = Size{5, 3},
                    .max_depth = 7,
                    .seed = UINT64_MAX,
                    .sampler = SamplerKind::random,
                    .filter = PixelFilter::tent,
                    .clay = true,
                    .light_picking = LightPicking::power,
                    .transparent = true};
  return scene;
}

// If this fails, stored checkpoints no longer open. Mend the code, and not these values.
TEST(Fingerprint, NeverChanges) {
  Scene scene = scene_with_every_field();
  const Fingerprint pinned{{"camera", "23ac2535f1b180a8"},
                           {"clay", "true"},
                           {"environment", "d26bb89e65875e59"},
                           {"filter", "tent"},
                           {"light_picking", "power"},
                           {"lights", "41661a3d772c8464"},
                           {"materials", "6a8627029d91ebe1"},
                           {"max_depth", "7"},
                           {"sampler", "random"},
                           {"seed", "18446744073709551615"},
                           {"shapes", "b25684be7fb6c85b"},
                           {"size", "5x3"},
                           {"transparent", "true"}};
  EXPECT_EQ(fingerprint_of(scene), pinned);

  const auto digest_of = [&](const Environment::Source& source) {
    scene.environment = {source};
    return fingerprint_of(scene).at("environment");
  };
  EXPECT_EQ(digest_of(Gradient{{1, 2, 3}, {4, 5, 6}}), "d0dddd2e0e34b864");
  EXPECT_EQ(digest_of(EnvironmentMap{std::make_shared<Image>(Size{2, 1}, Rgb{1, 2, 3}), "a.exr"}),
            "8c31a13c9a3511b7");
  EXPECT_EQ(digest_of(Studio{}), "b9c711c538507f2d");
}

TEST(Fingerprint, NeverChangesForFieldsThatCountOnlyWhenSet) {
  Scene scene = scene_with_every_field();
  scene.cameras[0].clip_near = 2;
  scene.cameras[0].clip_far = 3;
  scene.point_lights[0].range = 4;
  EXPECT_EQ(fingerprint_of(scene).at("camera"), "7b723458353599e0");
  EXPECT_EQ(fingerprint_of(scene).at("lights"), "fc2c09b1c48b3310");
}

TEST(Fingerprint, TellsTheShiftsOfACameraApart) {
  Scene scene = scene_with_every_field();
  const Fingerprint centred = fingerprint_of(scene);
  scene.cameras[0].shift_x = 0.25;
  const Fingerprint sideways = fingerprint_of(scene);
  std::swap(scene.cameras[0].shift_x, scene.cameras[0].shift_y);
  EXPECT_NE(sideways, centred);
  EXPECT_NE(fingerprint_of(scene), centred);
  EXPECT_NE(fingerprint_of(scene), sideways);
}

// Batches take their seeds from it.
TEST(Fingerprint, TheDigestOfTheContentsNeverChanges) {
  EXPECT_EQ(digest_of_contents(scene_with_every_field()), "24e9bd489eec8eeb");
}

TEST(Fingerprint, DiffersInJustThePartThatWasEdited) {
  const Fingerprint original = fingerprint_of(scene_with_every_field());
  const auto parts_changed_by = [&](void (*edit)(Scene&)) {
    Scene scene = scene_with_every_field();
    edit(scene);
    std::string parts;
    for (const auto& [part, value] : fingerprint_of(scene)) {
      if (value != original.at(part)) parts += part;
    }
    return parts;
  };
  EXPECT_EQ(parts_changed_by([](Scene& scene) { scene.meshes[0].positions[1].z = 0; }), "shapes");
  EXPECT_EQ(parts_changed_by([](Scene& scene) { scene.point_lights[0].spot.reset(); }), "lights");
  EXPECT_EQ(parts_changed_by([](Scene& scene) {
              scene.materials[5].normal->texture.bitmap =
                  std::make_shared<TextureImage>(Bitmap({2, 1}, {1, 2, 3, 5}));
            }),
            "materials");
  EXPECT_EQ(parts_changed_by([](Scene& scene) {
              auto& bitmap = scene.materials[0].color.texture->bitmap;
              bitmap = std::make_shared<TextureImage>(*bitmap);
              scene.materials[0].name = scene.meshes[0].name = scene.instances[0].name = "other";
              scene.spheres[0].name = scene.cameras[0].name = scene.point_lights[0].name = "other";
              scene.cameras.emplace_back();
              scene.settings.spp = 9;
              scene.settings.time = 9;
              scene.settings.display.exposure = 9;
            }),
            "");
}

}  // namespace
}  // namespace lambent::test
