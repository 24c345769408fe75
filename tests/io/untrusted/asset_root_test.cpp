// LoadOptions::asset_root.
#include <fmt/core.h>

#include "fuzz/seeds.hpp"
#include "io/mesh/model_files.hpp"
#include "lambent/io/asset_path.hpp"

namespace lambent::test {
namespace {

namespace fs = std::filesystem;

class AssetRoot : public ModelFiles {
 protected:
  AssetRoot() {
    for (const fs::path place : {"root/sub", "outside", "root2"}) {
      folder.write(place / "a.png", fuzz::small_picture(".png"));
      folder.write(place / "a.obj", triangle);
      folder.write(place / "a.mtl", "newmtl a");
    }
    options.asset_root = folder / "root";
    options.on_asset = [this](const fs::path& path) { assets.push_back(path); };
  }

  fs::path find(const std::string& name, const fs::path& referrer = "root/a.gltf") {
    return asset_path(folder / referrer, name, options);
  }
  auto finding(const std::string& name) {
    return [this, name] { find(name); };
  }
  /// Each kind of file, with `picture` as a texture.
  std::map<std::string, std::string> files_with_texture(const std::string& picture) {
    folder.write("root/b.mtl", "newmtl a\nmap_Kd " + picture);
    return {
        {"root/a.obj", "mtllib b.mtl\nusemtl a\n" + triangle},
        {"root/a.ply", "ply\ncomment TextureFile " + picture +
                           "\nelement vertex 1\nproperty int x\nproperty int y\nproperty int z\n"
                           "element face 1\nproperty list int int vertex_index\nend_header\n"
                           "0 0 0\n3 0 0 0\n"},
        {"root/a.json", R"({"version": 1, "materials": {"a": {"type": "diffuse",
                "color": {"file": ")" +
                            picture + "\"}}}}"},
        {"root/a.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
                "accessors": [{"componentType": 5126, "type": "VEC3", "count": 3}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
                "materials": [{"emissiveTexture": {"index": 0}}], "textures": [{"source": 0}],
                "images": [{"uri": ")" +
                            picture + "\"}]}"}};
  }

  const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  const std::string refusal = "leads out of the asset root";
  std::vector<fs::path> assets;
};

TEST_F(AssetRoot, AllowsWhatEndsInside) {
  fs::create_symlink("sub/a.png", folder / "root/link.png");
  fs::create_symlink(folder / "root/sub", folder / "root/absolute");
  for (const std::string& name : std::vector<std::string>{
           "sub/a.png", "SUB\\A.png", "sub/../sub/./a.png", "../root/sub/a.png", "link.png",
           "absolute/a.png", folder / "root/sub/a.png"}) {
    EXPECT_TRUE(fs::equivalent(find(name), folder / "root/sub/a.png")) << name;
  }
  EXPECT_TRUE(fs::exists(find("../root/sub/a.png", "outside/scene.json")));
}

TEST_F(AssetRoot, MayItselfBeALink) {
  fs::create_symlink("root", folder / "alias");
  options.asset_root = folder / "alias/";
  EXPECT_TRUE(fs::exists(find(folder / "alias/sub/a.png", "alias/a.gltf")));
  EXPECT_THAT(finding("../outside/a.png"), throws_input_error(refusal));
}

TEST_F(AssetRoot, RefusesWhatLeavesWhetherOrNotItExists) {
  fs::create_symlink("../outside", folder / "root/out");
  fs::create_symlink("../gone", folder / "root/nowhere");
  fs::create_symlink(folder / "outside/a.png", folder / "root/link.png");
  fs::create_symlink("..", folder / "root/up");
  fs::create_symlink("loop", folder / "root/loop");
  for (const std::string& name : std::vector<std::string>{
           "../outside/a.png", "../outside/gone.png", "../gone/a.png", "..\\outside\\a.png",
           "../OUTSIDE/A.png", "../ROOT/sub/a.png", "../root2/a.png", "..", "out/a.png",
           "OUT/gone.png", "nowhere", "LINK.png", "up/outside/a.png", "loop",
           "../outside/../root/sub/a.png", "../gone/../root/sub/a.png", "out/../root/sub/a.png",
           folder / "outside/a.png", folder / "gone"}) {
    EXPECT_THAT(finding(name), throws_input_error(refusal)) << name;
  }
  EXPECT_THAT([&] { find("a.png", "outside/scene.json"); }, throws_input_error(refusal));
  EXPECT_THAT(assets, testing::IsEmpty());
}

TEST_F(AssetRoot, HoldsForTexturesOfEveryFormat) {
  for (const auto& file : files_with_texture("sub/a.png")) load(file.first, file.second);
  EXPECT_THAT(warnings, testing::IsEmpty());
  for (const auto& file : files_with_texture("../outside/a.png")) {
    options.allow_missing_textures = false;
    EXPECT_THAT([&] { load(file.first, file.second); }, throws_input_error(refusal)) << file.first;
    options.allow_missing_textures = true;
    warnings.clear();
    const Material material = load(file.first, file.second).materials.at(0);
    EXPECT_FALSE(material.color.texture || material.emission.texture) << file.first;
    EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr(refusal)));
  }
  for (const fs::path& asset : assets) EXPECT_NE(asset.parent_path().filename(), "outside");
}

TEST_F(AssetRoot, HoldsForOtherFiles) {
  folder.write("root/inner.obj", "mtllib ../outside/a.mtl\n" + triangle);
  options.allow_missing_textures = true;
  for (const char* member :
       {R"("base": {"file": "../outside/a.obj"})", R"("models": [{"file": "../outside/a.obj"}])",
        R"("environment": {"type": "map", "file": "../outside/a.png"})",
        R"("base": {"file": "inner.obj"})", R"("models": [{"file": "inner.obj"}])"}) {
    EXPECT_THAT([&] { load("root/a.json", fmt::format(R"({{"version": 1, {}}})", member)); },
                throws_input_error("a.json", refusal))
        << member;
  }
}

TEST_F(AssetRoot, UrisAreCheckedOnceDecoded) {
  const auto loading = [&](const std::string& uri) {
    return [this, uri] { load("root/a.gltf", files_with_texture(uri).at("root/a.gltf")); };
  };
  const std::string absolute = folder / "outside/a.png";
  EXPECT_THAT(loading("%2e%2E%2foutside%5ca.png"), throws_input_error(refusal));
  EXPECT_THAT(loading("file://" + absolute), throws_input_error("not a file path"));
  EXPECT_THAT(loading("file:" + absolute), throws_input_error("cannot find"));
  EXPECT_THAT(loading("https://example.invalid/a.png"), throws_input_error("nothing is fetched"));
}

}  // namespace
}  // namespace lambent::test
