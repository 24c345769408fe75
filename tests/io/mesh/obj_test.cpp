#include <clocale>

#include "io/mesh/model_files.hpp"

namespace lambent::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const std::string triangle = corners + "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

class Obj : public ModelFiles {
 protected:
  Scene read(const std::string& text) { return load("model.obj", text); }
  Material material(const std::string& statements) {
    folder.write("model.mtl", "newmtl paint\n" + statements);
    return read("mtllib model.mtl\nusemtl paint\n" + triangle).materials.at(0);
  }
};

TEST_F(Obj, NegativeIndicesCountBackFromTheFace) {
  const Mesh mesh =
      read(corners + "vt 0.5 0.25\nvn 0 0 1\nf -3/-1/-1 -2/-1/-1 -1/-1/-1\nv 7 7 7\n").meshes.at(0);
  EXPECT_THAT(mesh.positions, ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));
  EXPECT_EQ(mesh.uvs.at(0), (Vec2{0.5f, 0.75f}));
  EXPECT_EQ(mesh.normals.at(0), (Vec3{0, 0, 1}));
}

TEST_F(Obj, TheSpellingOfTheTextChangesNothing) {
  const Mesh plain = read(corners + "f 1 2 3").meshes.at(0);
  for (const char* text : {"\xEF\xBB\xBFv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n",
                           "v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r",
                           "# C:\\\n v\t0 0 0 1\nv +1. 0 0 # x\nv .0 1E0 0#y\nf 1 \\\r\n2\\\n3"}) {
    const Mesh mesh = read(text).meshes.at(0);
    EXPECT_EQ(mesh.positions, plain.positions);
    EXPECT_EQ(mesh.triangles, plain.triangles);
  }
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Obj, ADecimalCommaLocaleChangesNothing) {
  if (std::setlocale(LC_NUMERIC, "de_DE.UTF-8") == nullptr) GTEST_SKIP() << "no de_DE locale";
  const Rgb color = material("Kd 0.5 0.25 0.75").color.value;
  std::setlocale(LC_NUMERIC, "C");
  EXPECT_EQ(color, (Rgb{0.5f, 0.25f, 0.75f}));
}

TEST_F(Obj, MistakesNameTheFileAndLine) {
  for (const char* line :
       {"f 1 2 4", "f 0 1 2", "f 1 2 -4", "f 1/x 2 3", "f 1 2 x", "v 1 2", "v 1x 0 0"}) {
    EXPECT_THAT([&] { read(corners + line); }, throws_input_error("model.obj:4: ")) << line;
  }
  EXPECT_THAT([&] { material("Kd red"); }, throws_input_error("model.mtl:2: ", "\"red\""));
  EXPECT_THAT([&] { read(corners); }, throws_input_error("model.obj", "no faces"));
}

TEST_F(Obj, ConcaveFacesKeepTheirArea) {
  EXPECT_EQ(area_of(read("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 1 2 3 4").meshes.at(0)), 4);
}

TEST_F(Obj, VertexColoursAreSrgbOnEitherScale) {
  for (const std::string color : {"1 0.50196 0", "255 128 0"}) {
    const Scene scene = read("v 0 0 0 " + color + "\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    EXPECT_TRUE(is_near(scene.meshes.at(0).colors.at(0).xyz(), {1, 0.216f, 0}, 1e-3));
    EXPECT_TRUE(is_near(scene.meshes.at(0).colors.at(2).xyz(), {1, 1, 1}, 1e-6));
    EXPECT_EQ(scene.materials.at(0).color.value, (Rgb{1, 1, 1}));
  }
}

TEST_F(Obj, SmoothingCrossesPartsButNotSmoothingGroups) {
  const std::string fold = corners + "v 0 0 1\ns 1\no box\nf 1 2 3\ng side\n";
  const Scene smooth = read(fold + "f 1 3 4");
  EXPECT_EQ(smooth.instances.at(1).name, "box/side");
  EXPECT_TRUE(is_near(smooth.meshes.at(1).normals.at(0), normalize(Vec3{1, 0, 1}), 1e-6));
  EXPECT_EQ(read(fold + "s 2\nf 1 3 4").meshes.at(1).normals.at(0), (Vec3{1, 0, 0}));
  EXPECT_TRUE(read(fold + "s off\nf 1 3 4").meshes.at(1).normals.empty());
}

TEST_F(Obj, AModelInMapCoordinatesKeepsItsDetail) {
  const Scene scene = read("v 5000000 0 0\nv 5000000.01 0 0\nv 5000000 1 0\nf 1 2 3");
  const Vec3d offset = to_double(scene.meshes.at(0).positions.at(1));
  EXPECT_NEAR(scene.instances.at(0).transform.point(offset).x, 5000000.01, 1e-6);
}

TEST_F(Obj, NamesMayHoldSpacesAndAreRelativeToTheFileThatGivesThem) {
  folder.write("first.mtl", "newmtl unused\nmap_Kd absent.tga");
  for (const std::string name : {"a b.tga", "a+b.tga", "a%20b.tga", "grün.tga"}) {
    write_texture("lib/tex/" + name);
    folder.write("lib/two words.mtl", "newmtl Material #25\nmap_Kd tex\\" + name);
    const Scene scene =
        read("mtllib first.mtl lib/two words.mtl\nusemtl Material #25\n" + triangle);
    EXPECT_TRUE(scene.materials.at(0).color.texture) << name;
  }
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Obj, AnotherLetterCaseOrAForeignFolderIsAWarning) {
  write_texture("wood.tga");
  const Material wood = material("map_Kd WOOD.TGA\nmap_Ke C:\\art\\wood.tga");
  EXPECT_EQ(wood.color.texture.value().bitmap, wood.emission.texture.value().bitmap);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("letter case"), HasSubstr("; using")));
}

TEST_F(Obj, AMissingOrBrokenTextureIsAnErrorUnlessAllowed) {
  folder.write("broken.png", "not a picture");
  for (const std::string name : {"absent.png", "broken.png"}) {
    options.allow_missing_textures = false;
    EXPECT_THAT([&] { material("map_Kd " + name); },
                throws_input_error("model.mtl:2", name, "\"paint\""));
    options.allow_missing_textures = true;
    EXPECT_FALSE(material("map_Kd " + name).color.texture);
    EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr(name), HasSubstr("\"paint\""))));
    warnings.clear();
  }
}

TEST_F(Obj, WhatIsMissingOrIgnoredEarnsOneWarning) {
  read("mtllib absent.mtl\nusemtl paint\n" + triangle + "l 1 2\nl 2 3");
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr("\"l\""), HasSubstr("absent.mtl"), HasSubstr("\"paint\"")));
}

TEST_F(Obj, ClassicKeysPickASurface) {
  EXPECT_TRUE(std::holds_alternative<Diffuse>(material("Kd 1 0 0\nKs 0 0 0").surface));
  EXPECT_TRUE(std::holds_alternative<Diffuse>(material("illum 4\nTf 1 1 1\nNi 1").surface));
  EXPECT_TRUE(std::holds_alternative<Diffuse>(material("illum 1\nKs 1").surface));
  const auto plastic = std::get<MetallicRoughness>(material("Ks 0.25\nNs 30").surface);
  EXPECT_EQ(plastic.metallic.value, 0);
  EXPECT_EQ(plastic.specular.value, 0.5f);
  EXPECT_FLOAT_EQ(plastic.roughness.value, 0.5f);

  const Material mirror = material("illum 5\nKd 0.01\nKs 0.9\nNs 1000");
  EXPECT_EQ(std::get<Conductor>(mirror.surface).roughness.value, 0);
  EXPECT_EQ(mirror.color.value, Rgb::all(0.9f));
  const Material glass = material("illum 7\nNi 1.33\nTf 1 0.5 1\nd 0.1");
  EXPECT_EQ(glass.solid_ior(), 1.33f);
  EXPECT_EQ(glass.color.value, (Rgb{1, 0.5f, 1}));
  EXPECT_FALSE(glass.has_alpha());
  EXPECT_EQ(material("Ke 17 12 4").emission.value, (Rgb{17, 12, 4}));
}

/// All that Blender's exporter writes for a Principled BSDF of roughness 0.5.
std::string from_blender(const std::string& metallic, const std::string& rest) {
  return "Ns 250\nKa " + metallic + "\nKs 0.5 0.5 0.5\nKe 0 0 0\nNi 1.45\n" + rest;
}

TEST_F(Obj, BlendersMetalsKeepTheirColourMetalnessAndRoughness) {
  const std::map<std::string, Rgb> colors{{"Kd 0.9 0.6 0.2", {0.9f, 0.6f, 0.2f}},
                                          {"Kd 0.4 0.1 0", {0.4f, 0.1f, 0}},
                                          {"Kd 0.2 0.2 0.2", Rgb::all(0.2f)},
                                          {"Kd 0 0 0", Rgb::all(0)}};
  for (const auto& [kd, color] : colors) {
    for (const auto& [model, opacity] :
         {std::pair{"\nd 1\nillum 3", 1.0f}, {"\nd 0.5\nillum 6", 0.5f}}) {
      SCOPED_TRACE(kd + model);
      const Material metal = material(from_blender("0.75 0.75 0.75", kd + model));
      EXPECT_EQ(metal.color.value, color);
      EXPECT_EQ(metal.opacity.value, opacity);
      const auto surface = std::get<MetallicRoughness>(metal.surface);
      EXPECT_EQ(surface.metallic.value, 0.75f);
      EXPECT_EQ(surface.roughness.value, 0.5f);
      EXPECT_EQ(surface.transmission.value, 0);
    }
  }
  // It writes Ka 1 for what is not metal at all.
  const Material paint = material(from_blender("1 1 1", "Kd 0.4 0.1 0\nd 1\nillum 2"));
  EXPECT_EQ(std::get<MetallicRoughness>(paint.surface).metallic.value, 0);
}

TEST_F(Obj, BlendersMapsHoldMetalnessAndRoughness) {
  write_texture("grey.tga");
  for (const std::string rest : {"illum 2\nd 1\nrefl", "illum 6\nmap_d grey.tga\nmap_refl"}) {
    const Material metal =
        material(from_blender("0.5", "map_Kd grey.tga\nmap_Ns grey.tga\n" + rest + " grey.tga"));
    const auto surface = std::get<MetallicRoughness>(metal.surface);
    EXPECT_TRUE(metal.color.texture);
    for (const Textured<float>& number : {surface.metallic, surface.roughness}) {
      EXPECT_TRUE(number.texture);
      EXPECT_EQ(number.low, 0);
      EXPECT_EQ(number.value, 1);
    }
  }
  EXPECT_THAT(warnings, ElementsAre());
  EXPECT_TRUE(std::holds_alternative<Diffuse>(material("refl absent.tga").surface));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("model.mtl:2: reflection maps are ignored")));
}

TEST_F(Obj, OtherExportersMirrorsAndGlassAreNotBlendersMetals) {
  for (const char* mirror : {"Ka 1\nKd 0\nKs 0.9\nKe 0\nNi 1", "Ka 0.5\nKd 0.3\nKs 0.9",
                             "Ka 1\nKd 0.3\nKs 0.9\nKe 0\nNi 1.5\nTr 0\nTf 1 1 1"}) {
    const Material result = material(std::string("illum 3\n") + mirror);
    EXPECT_TRUE(std::holds_alternative<Conductor>(result.surface)) << mirror;
    EXPECT_EQ(result.color.value, Rgb::all(0.9f));
  }
  for (const std::string& glass :
       {from_blender("1", "Kd 0 0 1\nd 0.5\nTf 1 1 1"), from_blender("1", "Kd 0.8\nd 1"),
        std::string("Ka 0.1\nKd 0.1\nKs 0.3\nNi 1.5\nd 0.1")}) {
    EXPECT_TRUE(material("illum 6\n" + glass).solid_ior()) << glass;
  }
  const Material lacquer = material("illum 3\nKa nonsense\nKd 0.4 0 0\nKs 0.9");
  EXPECT_EQ(lacquer.color.value, (Rgb{0.4f, 0, 0}));
  EXPECT_EQ(std::get<MetallicRoughness>(lacquer.surface).metallic.value, 0);
}

TEST_F(Obj, AColouredKdSurvivesAnOpaqueIllum6) {
  constexpr Rgb gold{0.9f, 0.5f, 0.1f};
  for (const std::string rest : {"", "d 1\n"}) {
    const Material metal = material(from_blender("1 1 1", rest + "Kd 0.9 0.5 0.1\nillum 6"));
    EXPECT_EQ(metal.color.value, gold);
    EXPECT_EQ(std::get<MetallicRoughness>(metal.surface).metallic.value, 1);
  }
  for (const std::string rest : {"illum 6", "illum 6\nd 1", "illum 6\nTf 0 0 0", "illum 7"}) {
    const Material glass = material("Kd 0.9 0.5 0.1\nKs 0.5\n" + rest);
    EXPECT_EQ(glass.color.value, gold) << rest;
    EXPECT_TRUE(glass.solid_ior()) << rest;
  }
  write_texture("stained.tga");
  EXPECT_TRUE(material("map_Kd stained.tga\nKs 0.5\nillum 6").color.texture);
  EXPECT_EQ(material("Kd 0.9 0.5 0.1\nTf 0 1 0\nillum 6").color.value, (Rgb{0, 1, 0}));
  EXPECT_EQ(material("Kd 0.01 0.01 0.02\nillum 6").color.value, Rgb::all(1));
}

/// The code that a texture's number is read from, in its first texel.
int first_code(const Textured<float>& number) {
  const Rgba8 texel = codes_of(number.texture.value()).at(0, 0);
  return std::array{texel.r, texel.g, texel.b, texel.a}.at(
      static_cast<size_t>(number.texture->channel));
}

TEST_F(Obj, AScalarMapReadsLuminanceUnlessItNamesAChannel) {
  write_texture("green.tga", {{10, 200, 30, 255}});
  write_texture("leaf.tga", {{10, 200, 30, 99}});
  constexpr int luminance = 147;  // 0.2126 x 10 + 0.7152 x 200 + 0.0722 x 30
  const std::map<std::string, int> codes{{"map_d green.tga", luminance},
                                         {"map_Tr green.tga", luminance},
                                         {"map_d -imfchan l leaf.tga", luminance},
                                         {"map_d -imfchan r green.tga", 10},
                                         {"map_Kd green.tga\nmap_d green.tga", 255},
                                         {"map_d -imfchan b leaf.tga", 30},
                                         {"map_Tr -imfchan m leaf.tga", 99}};
  for (const auto& [map, code] : codes) EXPECT_EQ(first_code(material(map).opacity), code) << map;

  const Material all = material("map_Kd green.tga\nmap_Ns green.tga\nmap_Pm green.tga");
  const auto surface = std::get<MetallicRoughness>(all.surface);
  EXPECT_EQ(first_code(surface.roughness), luminance);
  EXPECT_EQ(surface.metallic.texture.value().bitmap, surface.roughness.texture.value().bitmap);
  EXPECT_EQ(codes_of(all.color.texture.value()).at(0, 0), (Rgba8{10, 200, 30, 255}));

  // A ridge that is only green stands 0.7152 as high as a white one: a lean of 35.5 degrees.
  std::vector<Rgba8> ridge(200, {0, 0, 0, 255});
  ridge[11].g = 255;
  write_texture("ridge.tga", ridge);
  EXPECT_EQ(codes_of(material("bump ridge.tga").normal.value().texture).at(10, 0).r, 53);
}

TEST_F(Obj, Release02ReadsRedAndKnowsNothingOfBlender) {
  options.revision = ReaderRevision::release_0_2;
  write_texture("green.tga", {{10, 200, 30, 255}});
  write_texture("leaf.tga", {{10, 200, 30, 99}});
  EXPECT_EQ(codes_of(material("map_d green.tga").opacity.texture.value()).at(0, 0),
            (Rgba8{10, 200, 30, 255}));
  EXPECT_EQ(first_code(material("map_d green.tga").opacity), 10);
  EXPECT_EQ(first_code(material("map_d -imfchan l leaf.tga").opacity), 99);
  const Material metal = material(from_blender("1", "Kd 0.4 0.1 0\nillum 3\nrefl absent.tga"));
  EXPECT_TRUE(std::holds_alternative<Conductor>(metal.surface));
  EXPECT_EQ(metal.color.value, Rgb::all(0.5f));
}

TEST_F(Obj, PhysicalKeysPassThrough) {
  const auto surface = std::get<MetallicRoughness>(
      material("Ns 9\nPr .1\nPm .2\nPs .3\nPc .4\nPcr .5\naniso .6\nanisor .25").surface);
  EXPECT_EQ(surface.roughness.value, 0.1f);
  EXPECT_EQ(surface.metallic.value, 0.2f);
  EXPECT_EQ(surface.sheen.color.value, Rgb::all(0.3f));
  EXPECT_EQ(surface.clearcoat.weight.value, 0.4f);
  EXPECT_EQ(surface.clearcoat.roughness.value, 0.5f);
  EXPECT_EQ(surface.anisotropy.strength, 0.6f);
  EXPECT_EQ(surface.anisotropy.rotation, 90);
}

TEST_F(Obj, OpacityComesFromDissolveOrTransparency) {
  EXPECT_EQ(material("d 0.25\nTr 0.5").opacity.value, 0.25f);
  EXPECT_EQ(material("Tr 0.25").opacity.value, 0.75f);
  EXPECT_FALSE(material("Tr 1").has_alpha());
  write_texture("grey.tga");
  write_texture("leaf.tga", {{0, 255, 0, 128}});
  EXPECT_TRUE(material("map_d grey.tga").has_alpha());
  EXPECT_EQ(material("map_d grey.tga").opacity.texture.value().channel, Channel::red);
  EXPECT_EQ(material("map_d leaf.tga").opacity.texture.value().channel, Channel::alpha);
}

TEST_F(Obj, MapOptionsSpeakOfAnUpwardV) {
  write_texture("1 a.tga");
  const Material tiled = material("Kd 0 0 0\nmap_Kd -s 2 4 -o 0.5 0.25 0 -clamp on 1 a.tga");
  const Texture texture = tiled.color.texture.value();
  EXPECT_EQ(tiled.color.value, (Rgb{1, 1, 1}));
  EXPECT_EQ(texture.wrap_v, Wrap::clamp);
  EXPECT_EQ(texture.transform({1, 1 - 0.5f}), (Vec2{2.5f, 1 - 2.25f}));
}

TEST_F(Obj, ABumpMapHoldsNormalsOrHeights) {
  write_texture("normals.tga", {{100, 128, 250, 255}});
  for (const char* map : {"map_Bump -bm 0.5 normals.tga", "bump normals.tga -bm 0.5"}) {
    const NormalMap normal = material(map).normal.value();
    EXPECT_EQ(normal.scale, 0.5f);
    EXPECT_EQ(codes_of(normal.texture).at(0, 0), (Rgba8{100, 128, 250, 255}));
  }
  // Black to white in two texels of 200 is a slope of 1, so the normal leans 45 degrees left.
  std::vector<Rgba8> step(200, {0, 0, 0, 255});
  step[11] = {255, 255, 255, 255};
  write_texture("heights.tga", step);
  EXPECT_EQ(codes_of(material("bump heights.tga").normal.value().texture).at(10, 0),
            (Rgba8{37, 128, 218, 255}));
  const Mesh mesh = read("mtllib model.mtl\nusemtl paint\n" + triangle).meshes.at(0);
  EXPECT_EQ(mesh.tangents.at(0), (Vec4{1, 0, 0, 1}));
}

}  // namespace
}  // namespace lambent::test
