// The viewer without its window, against the files on disk and the `render` command.
#include "viewer/session_case.hpp"

namespace lambent::viewer {
namespace {

TEST_F(ViewerSession, TheAssetRootHoldsForTheCommandAndForLaterFiles) {
  const fs::path outward =
      folder.write("inner/outward.json", R"({"version": 1, "base": {"file": "../saved.json"}})");
  folder.write("saved.json", read_file(original));
  session.open({{original, {.asset_root = folder / "inner"}}});
  settle();
  EXPECT_THAT(session.render_command().value_or(""), testing::HasSubstr("--asset-root="));
  EXPECT_FALSE(shows_error());
  open(outward);
  EXPECT_TRUE(shows_error());
}

TEST_F(ViewerSession, ASavedSceneRendersToTheViewersPicture) {
  open(original);
  edit({PartKind::object, 0}, "rotate", Vec3d{10, 20, 30});
  edit({PartKind::material, 0}, "type", std::string("conductor"));
  edit({PartKind::light, 0}, "irradiance", Vec3d{3, 0.1, 1});
  overrides().settings.clay = false;
  overrides().environment = {Gradient{{0.1f, 0, 0}, {0, 0.7f, 1}}, 33};
  overrides().camera = {.look_from = {0, 7, 0}, .look_at = {0, 0, 0}};  // Along its `up`.
  EXPECT_FALSE(session.render_command());
  session.save_scene(saved);
  EXPECT_FALSE(session.document().is_unsaved());
  EXPECT_TRUE(has_picture_of({"render", "saved.json"}));
  EXPECT_TRUE(has_picture_of(words_of(session.render_command().value())));
}

TEST_F(ViewerSession, TheCommandRendersTheViewersPicture) {
  open(original);
  EXPECT_TRUE(has_picture_of(words_of(session.render_command().value())));
  overrides().camera = {
      .look_from = {-1.0 / 3, 2, 4}, .look_at = {0, 0, 0}, .orthographic_height = 3};
  overrides().environment = {Gradient{{0.1f, 0.2f, 0.3f}, {0.1f, 0.2f, 0.3f}}, -20, 1.1f};
  overrides().settings = {.max_depth = 2, .seed = 7, .filter = PixelFilter::tent};
  EXPECT_TRUE(has_picture_of(words_of(session.render_command().value())));
  overrides().environment = {Sky{.haze = 3}};
  EXPECT_FALSE(session.render_command());
}

TEST_F(ViewerSession, AModelHasTheDefaultsOfRenderAlsoOnceItIsSaved) {
  // The second has a camera that is wider than the window, and an LED.
  for (const char* name : {"metal.obj", "led.gltf"}) {
    const fs::path model = test::source_dir() / "tests/python/release_0_2" / name;
    open(model);
    overrides().settings.spp = 2;
    EXPECT_EQ(session.overrides().settings.display.tone_map, ToneMap::neutral);
    EXPECT_TRUE(has_picture_of({"render", model, "--size=21x13", "--spp=2"}));
    EXPECT_TRUE(has_picture_of(words_of(session.render_command().value())));

    const SceneOverrides before = session.overrides();
    session.save_scene(saved);
    session.reload();
    settle();
    EXPECT_TRUE(session.overrides() == before);
    EXPECT_EQ(load_edited_scene(saved).scene.settings, before.settings);
    EXPECT_TRUE(has_picture_of({"render", "saved.json"}));
  }
}

TEST_F(ViewerSession, TheCommandPassesNamesOnAsTheyAre) {
  const std::string name = "-it's `echo a` $(echo b) \"\\\n*";
  session.open({{original, {.variant = name}}});
  settle();
  const test::Arguments words = words_of(session.render_command().value());
  EXPECT_THAT(words, testing::IsSupersetOf({original.string(), "--variant=" + name}));
}

TEST_F(ViewerSession, TheCommandSaysWhichWayIsUpInAModel) {
  const auto model = folder.write("card.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3");
  session.open({{model, {.model_up = UpAxis::z}}});
  settle();
  EXPECT_THAT(words_of(session.render_command().value()), testing::Contains("--model-up=z"));
}

TEST_F(ViewerSession, WhatAFileLacksIsAddedAfterItsEdits) {
  folder.write("bare.json", R"({"version": 1, "shapes": [{"type": "sphere", "radius": 1}]})");
  open(folder.write(
      "a.json",
      R"({"version": 1, "base": {"file": "bare.json"}, "render": {"spp": 2, "size": [9, 7]},
                                  "edits": {"objects": [{"index": 0, "radius": 3}]}})"));
  EXPECT_TRUE(has_picture_of({"render", "a.json"}));
}

TEST_F(ViewerSession, FollowsItsFileThroughAMistakeAndKeepsTheCameraAndTheEdits) {
  open(original);
  edit({PartKind::material, 0}, "color", Vec3d{1, 0, 0});
  SceneOverrides expected = overrides();
  folder.write(original.filename(), "{");
  run_until([&] { return shows_error(); });
  EXPECT_EQ(radius(), 0.5f);
  run_until([&] { return session.is_current(); });

  write_scene(0.25, 9);
  run_until([&] { return radius() == 0.25f; });
  expected.settings.seed = 9;
  EXPECT_TRUE(overrides() == expected);
  EXPECT_FALSE(shows_error());
  EXPECT_EQ(session.files_opened(), 1U);
}

TEST_F(ViewerSession, AFileThatDoesNotOpenLeavesThePresentOne) {
  open(original);
  overrides().settings.seed = 3;
  open(folder.write("bad.glb", "not a model"));
  EXPECT_TRUE(shows_error());
  EXPECT_EQ(session.file()->request.source.file, original);
  EXPECT_EQ(overrides().settings.seed, 3U);
}

TEST_F(ViewerSession, AReloadThatBeganBeforeASaveDoesNotTakeItsEditsBack) {
  open(original);
  edit({PartKind::material, 0}, "color", Vec3d{1, 0, 0});
  const Edits edits = overrides().edits;
  session.reload();
  session.update({});
  session.save_scene(saved);
  settle();
  EXPECT_TRUE(overrides().edits == edits);
  EXPECT_EQ(session.file()->request.source.file, saved);
}

TEST_F(ViewerSession, OverwritesItsOwnEditsAndNoOtherInput) {
  open(original);
  const std::string text = read_file(original);
  fs::create_symlink(original, folder / "link.json");
  for (int saves = 0; saves < 2; ++saves) {
    for (const fs::path& input : {original, folder / "link.json"}) {
      EXPECT_THAT([&] { session.save_scene(input); }, throws_input_error("not overwritten"));
    }
    session.save_scene(saved);
  }
  EXPECT_THAT(
      [&] {
        session.order_picture({{folder / "a.png"}, saved});
      },
      throws_input_error("not overwritten"));
  EXPECT_EQ(read_file(original), text);
}

TEST_F(ViewerSession, DoesNotSaveASceneThatWouldNotLoad) {
  open(original);
  overrides().camera.look_at = overrides().camera.look_from;
  EXPECT_THAT([&] { session.save_scene(saved); }, throws_input_error("camera"));
  EXPECT_FALSE(fs::exists(saved));
}

TEST_F(ViewerSession, ShowsAndSavesAMomentOfAnAnimation) {
  // A triangle, the times 0 and 2, and a translation for each.
  const std::array<float, 17> numbers{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 1, 0, 0};
  const auto bytes = std::bit_cast<std::array<char, sizeof numbers>>(numbers);
  folder.write("a.bin", {bytes.data(), bytes.size()});
  open(folder.write("a.gltf", R"({"asset": {"version": "2.0"},
      "buffers": [{"uri": "a.bin", "byteLength": 68}], "bufferViews": [{"buffer": 0, "byteLength": 68}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "SCALAR", "count": 2, "min": [0], "max": [2]},
        {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "type": "VEC3", "count": 2}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}],
      "animations": [{"samplers": [{"input": 1, "output": 2}],
                      "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})"));
  ASSERT_NE(session.file(), nullptr);
  EXPECT_EQ(session.file()->scene->scene().animation_seconds, 2);
  overrides().settings.spp = 2;
  run_until([&] { return session.is_current() && session.status().frame->is_finished; });

  session.set_time(0.5);
  EXPECT_TRUE(has_picture_of(words_of(session.render_command().value())));
  EXPECT_EQ(session.file()->scene->bounds().low.x, 0.25);
  session.save_scene(saved);
  EXPECT_TRUE(has_picture_of({"render", "saved.json"}));

  folder.write("saved.json", R"({"version": 1, "base": {"file": "a.gltf", "at": 1}})");
  run_until([&] { return session.time() == 1; });
  EXPECT_EQ(session.file()->scene->bounds().low.x, 0.5);
}

}  // namespace
}  // namespace lambent::viewer
