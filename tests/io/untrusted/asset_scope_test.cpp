// The files that a model may name when there is no asset root, and where they are sought.
#include <fmt/core.h>

#include "io/mesh/model_files.hpp"
#include "io/untrusted/cost.hpp"
#include "lambent/io/asset_path.hpp"

namespace lambent::test {
namespace {

namespace fs = std::filesystem;

class ModelScope : public ModelFiles {
 protected:
  /// An OBJ and its library, with one texture. Returns the model's path.
  fs::path write_model(const fs::path& name, const std::string& texture) const {
    folder.write(fs::path(name).replace_extension(".mtl"), "newmtl a\nmap_Kd " + texture);
    return folder.write(name, fmt::format("mtllib {}.mtl\nusemtl a\n{}", name.stem().string(),
                                          "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
  }
  void write_red(const std::string& name, uint8_t red) const {
    write_texture(name, {{red, 0, 0, 255}});
  }
  void link(const fs::path& name, const fs::path& target) const {
    fs::create_directories((folder / name).parent_path());
    fs::create_symlink(target, folder / name);
  }

  /// The red of its first material's texture.
  int red_of(const fs::path& model) const {
    return codes_of(load_scene(model, options).materials.at(0).color.texture.value()).at(0, 0).r;
  }
  int red_of_texture(const std::string& name) const {
    return red_of(write_model("set/chair/source/a.obj", name));
  }
  void expect_refusal(const std::string& name) const {
    EXPECT_THAT([&] { red_of_texture(name); }, throws_input_error("--asset-root")) << name;
  }
};

TEST_F(ModelScope, IsItsFolderAndTheAssetFoldersBesideThat) {
  uint8_t red = 0;
  for (const std::string place :
       {"source", "source/deep/er", "textures", "MATERIALS/x", "Meshes"}) {
    write_red("set/chair/" + place + "/t.tga", ++red);
    EXPECT_EQ(red_of_texture("../" + place + "/t.tga"), red);
    EXPECT_EQ(red_of_texture(folder / "set/chair" / place / "t.tga"), red);
  }
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(ModelScope, IsNothingElseWhetherOrNotTheFileExists) {
  for (const std::string place : {"..", "../photos", "../textures2", "../../textures"}) {
    const fs::path file = (fs::path("set/chair/source") / place / "t.tga").lexically_normal();
    expect_refusal(place + "/t.tga");
    write_red(file, 1);
    expect_refusal(place + "/t.tga");
    expect_refusal(folder / file);
  }
}

TEST_F(ModelScope, ALinkDoesNotWidenIt) {
  write_red("private/t.tga", 1);
  link("set/chair/source/link.tga", folder / "private/t.tga");
  link("set/chair/source/maps", "../../../private");
  link("set/chair/textures", "../../private");
  for (const char* name : {"link.tga", "LINK.tga", "maps/t.tga", "../textures/t.tga"}) {
    expect_refusal(name);
  }
  EXPECT_THAT([&] { red_of_texture("t.tga"); }, throws_input_error("cannot find"));
}

TEST_F(ModelScope, ADownloadCacheOfLinksLoads) {
  write_model("cache/blobs/a.obj", "maps/t.tga");
  write_red("cache/blobs/3", 7);
  fs::rename(folder / "cache/blobs/a.obj", folder / "cache/blobs/1");
  fs::rename(folder / "cache/blobs/a.mtl", folder / "cache/blobs/2");
  link("cache/snapshots/main/a.obj", "../../blobs/1");
  link("cache/snapshots/main/a.mtl", "../../blobs/2");
  link("cache/snapshots/main/maps/t.tga", "../../../blobs/3");
  EXPECT_EQ(red_of(folder / "cache/snapshots/main/a.obj"), 7);
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(ModelScope, ALinkToAModelFindsTheFilesBesideTheModel) {
  write_red("store/t.tga", 7);
  link("picked/a.obj", write_model("store/a.obj", "t.tga"));
  EXPECT_EQ(red_of(folder / "picked/a.obj"), 7);
  options.model = folder / "picked/a.obj";
  EXPECT_TRUE(fs::equivalent(asset_path(*options.model, "t.tga", options), folder / "store/t.tga"));
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(ModelScope, ACollectionWidensItAndAnAssetRootReplacesIt) {
  write_red("set/common/t.tga", 1);
  write_red("set/chair/textures/u.tga", 2);
  options.collection = folder / "set";
  EXPECT_EQ(red_of_texture("../../common/t.tga"), 1);
  options.asset_root = folder / "set/chair/source";
  expect_refusal("../../common/t.tga");
  expect_refusal("../textures/u.tga");
}

TEST_F(ModelScope, ASceneMayNameAnyFileButItsModelsMayNot) {
  write_red("private/t.tga", 7);
  write_red("far/u.tga", 8);
  write_model("far/good.obj", "u.tga");
  write_model("scenes/bad/a.obj", "../../private/t.tga");
  const auto scene_with = [&](std::string_view member) {
    return folder.write("scenes/a.json", fmt::format(R"({{"version": 1, {}}})", member));
  };
  EXPECT_EQ(
      red_of(scene_with(
          R"("materials": {"a": {"type": "diffuse", "color": {"file": "../private/t.tga"}}})")),
      7);
  EXPECT_EQ(red_of(scene_with(R"("base": {"file": "../far/good.obj"})")), 8);
  for (const char* member :
       {R"("base": {"file": "bad/a.obj"})", R"("models": [{"file": "bad/a.obj"}])"}) {
    EXPECT_THAT([&] { red_of(scene_with(member)); }, throws_input_error("--asset-root"));
  }
}

TEST_F(ModelScope, AMissingTextureIsSoughtWhereCollectionsKeepIt) {
  uint8_t red = 0;
  for (const std::string place :
       {"materials/textures", "Textures", "TEXTURES", "source/textures"}) {
    const std::string name = fmt::format("{}.tga", ++red);
    write_red(fmt::format("set/chair/{}/{}", place, name), red);
    for (const std::string& spelling : {name, "C:\\art\\" + name, "/home/artist/" + name}) {
      warnings.clear();
      EXPECT_EQ(red_of_texture(spelling), red);
      EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr(fs::path(place) / name)));
    }
  }
}

TEST_F(ModelScope, TwoCandidatesAreRefused) {
  write_red("set/chair/textures/t.tga", 1);
  write_red("set/chair/materials/t.tga", 2);
  EXPECT_THAT([&] { red_of_texture("t.tga"); }, throws_input_error("it could mean"));
}

TEST_F(ModelScope, NoCodePageIsGuessed) {
  write_red("set/chair/source/chêne.tga", 1);
  EXPECT_THAT([&] { red_of_texture("ch\xeane.tga"); }, throws_input_error("not UTF-8"));
}

TEST_F(ModelScope, ManyNamesInAnotherLetterCaseAreCheap) {
  constexpr int count = 10'000;
  for (int i = 0; i < count; ++i) folder.write(fmt::format("Map{}.tga", i), "");
  expect_cheap([&] {
    for (int i = 0; i < count; ++i) {
      ASSERT_EQ(asset_path(folder / "a.obj", fmt::format("map{}.TGA", i), options).filename(),
                fmt::format("Map{}.tga", i));
    }
  });
  // What it remembers of the folder does not outlast a change.
  folder.write("Late.tga", "");
  EXPECT_EQ(asset_path(folder / "a.obj", "late.tga", options).filename(), "Late.tga");
}

TEST_F(ModelScope, PlacedModelsShareTheirTextures) {
  write_texture("t.tga", {{200, 100, 50, 255}, {9, 9, 9, 255}});
  const std::string maps = "t.tga\nbump t.tga";
  write_model("a.obj", maps);
  write_model("b.obj", maps);
  folder.write("c.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
      "accessors": [{"componentType": 5126, "type": "VEC3", "count": 3}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
      "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
      "textures": [{"source": 0}], "images": [{"uri": "t.tga"}]})");
  const std::vector<Material> materials =
      load(
          "scene.json",
          R"({"version": 1, "models": [{"file": "a.obj"}, {"file": "b.obj"}, {"file": "c.gltf"}]})")
          .materials;
  ASSERT_EQ(materials.size(), 3U);
  const auto bitmap = [](const auto& input) { return input.texture.value().bitmap; };
  EXPECT_EQ(bitmap(materials[0].color), bitmap(materials[1].color));
  EXPECT_EQ(bitmap(materials[0].color), bitmap(materials[2].color));
  EXPECT_EQ(materials[0].normal.value().texture.bitmap, materials[1].normal.value().texture.bitmap);
}

}  // namespace
}  // namespace lambent::test
