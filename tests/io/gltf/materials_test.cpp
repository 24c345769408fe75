// Materials, textures and images.
#include <fmt/core.h>

#include "io/gltf/test_file.hpp"

namespace lambent::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const MetallicRoughness& surface_of(const Material& material) {
  return std::get<MetallicRoughness>(material.surface);
}

class GltfMaterials : public GltfTest {
 protected:
  Material material_with(const std::string& properties) {
    set_material(properties);
    return load().materials.at(0);
  }
  Material material_with_extension(const std::string& name, const std::string& properties) {
    return material_with(
        fmt::format(R"("extensions": {{"KHR_materials_{}": {{{}}}}})", name, properties));
  }
  Texture texture_with(const std::string& properties) {
    return material_with(R"("emissiveTexture": {)" + properties + "}").emission.texture.value();
  }
  /// Texture `i` is `i + 1` texels wide.
  void add_textures(uint32_t count) {
    for (uint32_t width = 1; width <= count; ++width) {
      const std::string name = fmt::format("{}.png", width);
      folder.write(name, png_of_width(width));
      add_texture(name);
    }
  }
};

// The index that `add_textures` gave the texture, and the channel that is read.
template <class T>
std::pair<uint32_t, Channel> source_of(const Textured<T>& slot) {
  const Texture texture = slot.texture.value();
  return {texture.bitmap->size().width - 1, texture.channel};
}

TEST_F(GltfMaterials, NoMaterialIsLikeAnEmptyOne) {
  const Material absent = load().materials.at(0);
  for (const Material& material :
       {absent, material_with(""), material_with(R"("pbrMetallicRoughness": {})")}) {
    EXPECT_EQ(material.color.value, (Rgb{1, 1, 1}));
    EXPECT_EQ(surface_of(material).metallic.value, 1);
    EXPECT_EQ(surface_of(material).roughness.value, 1);
    EXPECT_TRUE(surface_of(material).thin_walled);
    EXPECT_EQ(material.alpha_mode, AlphaMode::opaque);
    EXPECT_FALSE(material.double_sided);
    EXPECT_FALSE(material.emits());
  }
}

TEST_F(GltfMaterials, Factors) {
  const Material material = material_with(R"(
      "name": "paint", "doubleSided": true, "alphaMode": "MASK", "alphaCutoff": 0.75,
      "pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.2, 0.3, 0.4],
                               "metallicFactor": 0.5, "roughnessFactor": 0.6},
      "emissiveFactor": [0.25, 0.5, 2],
      "extensions": {
        "KHR_materials_emissive_strength": {"emissiveStrength": 8},
        "KHR_materials_ior": {"ior": 1.33},
        "KHR_materials_specular": {"specularFactor": 0.7, "specularColorFactor": [0, 1, 3]},
        "KHR_materials_transmission": {"transmissionFactor": 0.8}})");
  EXPECT_EQ(material.name, "paint");
  EXPECT_TRUE(material.double_sided);
  EXPECT_EQ(material.alpha_mode, AlphaMode::mask);
  EXPECT_EQ(material.alpha_cutoff, 0.75f);
  EXPECT_EQ(material.color.value, (Rgb{0.1f, 0.2f, 0.3f}));
  EXPECT_EQ(material.opacity.value, 0.4f);
  EXPECT_EQ(material.emission.value, (Rgb{2, 4, 16}));
  const MetallicRoughness& surface = surface_of(material);
  EXPECT_EQ(surface.metallic.value, 0.5f);
  EXPECT_EQ(surface.roughness.value, 0.6f);
  EXPECT_EQ(surface.ior, 1.33f);
  EXPECT_EQ(surface.specular.value, 0.7f);
  EXPECT_EQ(surface.specular_color.value, (Rgb{0, 1, 3}));
  EXPECT_EQ(surface.transmission.value, 0.8f);
}

TEST_F(GltfMaterials, FactorsOutOfRangeAreClamped) {
  const Material material = material_with(R"("alphaMode": "BLEND", "emissiveFactor": [-1, 0, 1e30],
      "pbrMetallicRoughness": {"baseColorFactor": [1.001, -0.001, 1, 1.001],
                               "metallicFactor": -0.001, "roughnessFactor": 1.001},
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 1e30},
                     "KHR_materials_ior": {"ior": 0.999}})");
  EXPECT_EQ(material.color.value, (Rgb{1, 0, 1}));
  EXPECT_EQ(material.opacity.value, 1);
  EXPECT_EQ(material.emission.value, (Rgb{0, 0, std::numeric_limits<float>::max()}));
  EXPECT_EQ(surface_of(material).metallic.value, 0);
  EXPECT_EQ(surface_of(material).roughness.value, 1);
  EXPECT_EQ(surface_of(material).ior, 1);
}

TEST_F(GltfMaterials, AnIndexOfZeroReflectsNearlyAll) {
  const float ior = surface_of(material_with_extension("ior", R"("ior": 0)")).ior;
  EXPECT_GT(square((ior - 1) / (ior + 1)), 0.99f);
}

TEST_F(GltfMaterials, AnOpaqueMaterialIgnoresAlpha) {
  const Material material =
      material_with(R"("pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]})");
  EXPECT_EQ(material.opacity.value, 1);
}

TEST_F(GltfMaterials, OnlyAThickVolumeIsSolid) {
  const std::string attenuation = R"("attenuationColor": [1, 0.25, 0], "attenuationDistance": 2)";
  const Material sheet = material_with_extension("volume", attenuation);
  EXPECT_TRUE(surface_of(sheet).thin_walled);
  EXPECT_TRUE(is_black(sheet.interior.absorption));

  const Material clear =
      material_with_extension("volume", R"("thicknessFactor": 1, "attenuationColor": [0, 0, 0])");
  EXPECT_FALSE(surface_of(clear).thin_walled);
  EXPECT_TRUE(is_black(clear.interior.absorption));

  const Rgb absorption =
      material_with_extension("volume", R"("thicknessFactor": 1, )" + attenuation)
          .interior.absorption;
  EXPECT_TRUE(is_finite(absorption));
  EXPECT_EQ(absorption.x, 0);
  EXPECT_FLOAT_EQ(std::exp(-2 * absorption.y), 0.25f);
  EXPECT_LT(std::exp(-2 * absorption.z), 1e-9f);
}

TEST_F(GltfMaterials, BadMaterials) {
  set_material(R"("alphaMode": "mask")");
  EXPECT_THAT(error(), AllOf(HasSubstr("materials[0].alphaMode: "), HasSubstr("MASK")));
  set_material(R"("emissiveTexture": {"index": 0})");
  EXPECT_THAT(error(), HasSubstr("materials[0].emissiveTexture.index: index 0 is out of range"));
  arrays["materials"].clear();
  EXPECT_THAT(error(), HasSubstr("primitives[0].material: index 0 is out of range"));
}

using GltfTextures = GltfMaterials;

TEST_F(GltfTextures, EachSlotReadsItsChannel) {
  add_textures(6);
  const Material material = material_with(R"("alphaMode": "BLEND", "emissiveTexture": {"index": 2},
      "pbrMetallicRoughness": {"baseColorTexture": {"index": 0},
                               "metallicRoughnessTexture": {"index": 1}},
      "extensions": {
        "KHR_materials_specular": {"specularTexture": {"index": 3},
                                   "specularColorTexture": {"index": 4}},
        "KHR_materials_transmission": {"transmissionTexture": {"index": 5}}})");
  const MetallicRoughness& surface = surface_of(material);
  EXPECT_EQ(source_of(material.color).first, 0U);
  EXPECT_EQ(source_of(material.opacity), std::pair(0U, Channel::alpha));
  EXPECT_EQ(source_of(surface.metallic), std::pair(1U, Channel::blue));
  EXPECT_EQ(source_of(surface.roughness), std::pair(1U, Channel::green));
  EXPECT_EQ(source_of(material.emission).first, 2U);
  EXPECT_EQ(source_of(surface.specular), std::pair(3U, Channel::alpha));
  EXPECT_EQ(source_of(surface.specular_color).first, 4U);
  EXPECT_EQ(source_of(surface.transmission), std::pair(5U, Channel::red));
}

TEST_F(GltfTextures, Samplers) {
  add_textures(1);
  add("samplers", R"({"wrapS": 33071, "wrapT": 33648, "magFilter": 9728})");
  add("samplers", R"({"wrapT": 1})");
  add("textures", R"({"source": 0, "sampler": 0})");
  add("textures", R"({"source": 0, "sampler": 1})");
  const auto sampling = [&](int index) {
    const Texture texture = texture_with(fmt::format(R"("index": {})", index));
    return std::tuple(texture.wrap_u, texture.wrap_v, texture.filter);
  };
  EXPECT_EQ(sampling(0), std::tuple(Wrap::repeat, Wrap::repeat, TextureFilter::linear));
  EXPECT_EQ(sampling(1), std::tuple(Wrap::clamp, Wrap::mirror, TextureFilter::nearest));
  EXPECT_THAT([&] { sampling(2); }, throws_input_error("samplers[1].wrapT: unknown wrap mode 1"));
}

TEST_F(GltfTextures, AQuarterTurnTakesUUpTheImage) {
  add_textures(1);
  const Texture texture = texture_with(R"("index": 0, "extensions": {"KHR_texture_transform":
      {"offset": [0, 1], "rotation": 1.5707963267948966, "scale": [0.5, 0.25]}})");
  const Vec2 corner = texture.transform({1, 1});
  EXPECT_FLOAT_EQ(corner.x, 0.25f);
  EXPECT_FLOAT_EQ(corner.y, 0.5f);
}

TEST_F(GltfTextures, ATransformMayOverrideTheUvSet) {
  add_textures(1);
  EXPECT_EQ(texture_with(R"("index": 0, "texCoord": 1)").uv_set, 1);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("a missing TEXCOORD_1")));
  const Texture texture = texture_with(
      R"("index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": {"texCoord": 0}})");
  EXPECT_EQ(texture.uv_set, 0);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(GltfTextures, AnyTwoUvSetsFit) {
  add_textures(1);
  add_floats(2, {1, 1, 0, 0, 0, 0});
  add_floats(2, {5, 5, 0, 0, 0, 0});
  const std::string two = R"("normalTexture": {"index": 0, "texCoord": 5},
                             "emissiveTexture": {"index": 0, "texCoord": 1})";
  set_material(two);
  set_primitive(
      R"("attributes": {"POSITION": 0, "TEXCOORD_1": 1, "TEXCOORD_5": 2}, "material": 0)");
  const Scene scene = load();
  const auto first_uv = [&](const Texture& texture) {
    return (texture.uv_set == 0 ? scene.meshes.at(0).uvs : scene.meshes.at(0).second_uvs).at(0);
  };
  EXPECT_EQ(first_uv(scene.materials.at(0).normal.value().texture), (Vec2{5, 5}));
  EXPECT_EQ(first_uv(scene.materials.at(0).emission.texture.value()), (Vec2{1, 1}));
  EXPECT_THAT(warnings, IsEmpty());

  material_with(two + R"(, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}})");
  EXPECT_THAT(warnings, testing::Contains(HasSubstr("two UV sets")));
}

TEST_F(GltfTextures, MissingAndDamagedOnesMayBeAllowed) {
  add_textures(1);
  add_texture("gone.png");
  add_texture(folder.write("damaged.png", "not a picture").filename());
  options.allow_missing_textures = true;
  const Material material = material_with(R"("normalTexture": {"index": 2},
      "emissiveTexture": {"index": 1}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}})");
  EXPECT_EQ(material.color.texture.value().bitmap->size().width, 1U);
  EXPECT_FALSE(material.emission.texture);
  EXPECT_FALSE(material.normal);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("gone.png"), HasSubstr("damaged.png")));
}

TEST_F(GltfTextures, TheWebpSourceIsPreferred) {
  add_textures(2);
  add("textures", R"({"source": 0, "extensions": {"EXT_texture_webp": {"source": 1}}})");
  EXPECT_EQ(texture_with(R"("index": 2)").bitmap->size().width, 2U);
}

TEST_F(GltfMaterials, ClearcoatHasItsOwnNormalMap) {
  add_textures(3);
  const Material material = material_with_extension("clearcoat", R"("clearcoatFactor": 0.5,
      "clearcoatTexture": {"index": 0}, "clearcoatRoughnessFactor": 0.25,
      "clearcoatRoughnessTexture": {"index": 1}, "clearcoatNormalTexture": {"index": 2, "scale": 2})");
  const Clearcoat& coat = surface_of(material).clearcoat;
  EXPECT_EQ(coat.weight.value, 0.5f);
  EXPECT_EQ(coat.weight.texture.value().channel, Channel::red);
  EXPECT_EQ(coat.roughness.value, 0.25f);
  EXPECT_EQ(coat.roughness.texture.value().channel, Channel::green);
  EXPECT_EQ(coat.normal.value().scale, 2);
  EXPECT_FALSE(material.normal);
}

TEST_F(GltfMaterials, SheenAndDiffuseTransmissionReadAlpha) {
  add_textures(1);
  const Sheen sheen =
      surface_of(material_with_extension("sheen", R"("sheenColorFactor": [1, 0, 0.5],
      "sheenRoughnessFactor": 0.5, "sheenRoughnessTexture": {"index": 0})"))
          .sheen;
  EXPECT_EQ(sheen.color.value, (Rgb{1, 0, 0.5f}));
  EXPECT_EQ(sheen.roughness.texture.value().channel, Channel::alpha);
  const Material leaf =
      material_with_extension("diffuse_transmission", R"("diffuseTransmissionFactor": 0.25,
      "diffuseTransmissionTexture": {"index": 0})");
  const DiffuseTransmission& through = surface_of(leaf).diffuse_transmission;
  EXPECT_EQ(through.weight.value, 0.25f);
  EXPECT_EQ(through.weight.texture.value().channel, Channel::alpha);
  EXPECT_EQ(through.color.value, (Rgb{1, 1, 1}));
}

TEST_F(GltfMaterials, AnisotropyIridescenceAndDispersion) {
  add_textures(1);
  const Material material = material_with(R"("extensions": {
      "KHR_materials_anisotropy": {"anisotropyStrength": 0.5, "anisotropyRotation": 1.5707963268},
      "KHR_materials_iridescence": {"iridescenceThicknessTexture": {"index": 0}},
      "KHR_materials_dispersion": {"dispersion": 2}})");
  const MetallicRoughness& surface = surface_of(material);
  EXPECT_EQ(surface.anisotropy.strength, 0.5f);
  EXPECT_FLOAT_EQ(surface.anisotropy.rotation, 90);
  EXPECT_EQ(surface.iridescence.ior, 1.3f);
  EXPECT_EQ(surface.iridescence.thickness.low, 100);
  EXPECT_EQ(surface.iridescence.thickness.value, 400);
  EXPECT_EQ(surface.iridescence.thickness.texture.value().channel, Channel::green);
  EXPECT_EQ(surface.dispersion, 2);
}

TEST_F(GltfMaterials, UnlitKeepsOnlyTheBaseColour) {
  const Material material = material_with(R"("extensions": {"KHR_materials_unlit": {}},
      "emissiveFactor": [1, 1, 1], "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]})");
  EXPECT_TRUE(std::holds_alternative<Unlit>(material.surface));
  EXPECT_EQ(material.color.value, (Rgb{1, 0, 0}));
  EXPECT_FALSE(material.emits());
}

TEST_F(GltfMaterials, GlossinessIsOneLessRoughness) {
  add_textures(1);
  const Material material = material_with_extension("pbrSpecularGlossiness", R"(
      "diffuseFactor": [0, 1, 0, 1], "specularFactor": [0.5, 0.25, 0], "glossinessFactor": 0.75,
      "specularGlossinessTexture": {"index": 0})");
  const MetallicRoughness& surface = surface_of(material);
  EXPECT_EQ(material.color.value, (Rgb{0, 1, 0}));
  EXPECT_EQ(surface.metallic.value, 0);
  EXPECT_GT(square((surface.ior - 1) / (surface.ior + 1)), 0.99f);
  EXPECT_EQ(surface.specular_color.value, (Rgb{0.5f, 0.25f, 0}));
  EXPECT_EQ(surface.roughness.low, 1);
  EXPECT_EQ(surface.roughness.value, 0.25f);
  EXPECT_EQ(surface.roughness.texture.value().channel, Channel::alpha);
}

TEST_F(GltfTextures, OneWithoutASourceWarns) {
  add("textures", "{}");
  EXPECT_FALSE(material_with(R"("emissiveTexture": {"index": 0})").emission.texture);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("without a source")));
}

TEST_F(GltfTextures, AnImageMayLieInABuffer) {
  add("images", fmt::format(R"({{"bufferView": {}}})", add_view(png_of_width(7))));
  add("textures", R"({"source": 0})");
  EXPECT_EQ(texture_with(R"("index": 0)").bitmap->size().width, 7U);
}

TEST_F(GltfTextures, AFileIsDecodedOnceAndOnlyIfUsed) {
  add_textures(1);
  add_texture("1.PNG");
  add_texture("unused and missing.png");
  add("materials", R"({"emissiveTexture": {"index": 2}})");
  add("materials", R"({"emissiveTexture": {"index": 0},
                       "pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}})");
  set_primitive(R"("attributes": {"POSITION": 0}, "material": 1)");
  const Scene scene = load();
  const Material& material = scene.materials.at(scene.meshes.at(0).material);
  EXPECT_EQ(material.color.texture.value().bitmap, material.emission.texture.value().bitmap);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("another letter case")));
}

TEST_F(GltfTextures, AMissingImageNamesFileAndMaterial) {
  add_texture("oak.png");
  set_material(R"("name": "floor", "emissiveTexture": {"index": 0})");
  EXPECT_THAT(error(), AllOf(HasSubstr(R"(images[0].uri: cannot find "oak.png")"),
                             HasSubstr(R"(material "floor")")));
}

TEST_F(GltfTextures, OfSeveralBadImagesTheFirstUsedIsNamed) {
  for (const char* name : {"a.png", "b.png"}) {
    folder.write(name, "not a picture");
    add_texture(name);
  }
  set_material(R"("pbrMetallicRoughness": {"baseColorTexture": {"index": 1}},
                  "emissiveTexture": {"index": 0})");
  EXPECT_THAT(error(),
              AllOf(HasSubstr(R"(images[1]: cannot decode "b.png")"), HasSubstr("materials[0]")));
}

}  // namespace
}  // namespace lambent::test
