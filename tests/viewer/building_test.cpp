// Building a scene in the viewer: it shows, is undone, and is saved to the same pixels.
#include "lambent/image/compare.hpp"
#include "lambent/io/environment_map.hpp"
#include "lambent/io/load_scene.hpp"
#include "lambent/io/picture_file.hpp"
#include "viewer/model/recipe_preview.hpp"
#include "viewer/model/selection.hpp"
#include "viewer/session_case.hpp"

namespace lambent::viewer {
namespace {

class Building : public ViewerSession {
 protected:
  static constexpr Part box{PartKind::object, 0};
  static constexpr Part ball{PartKind::object, 1};

  void SetUp() override {
    open(original);
    overrides().settings.clay = false;
    session.document().commit();
  }

  void build(const std::function<void(Builder&)>& change) {
    session.build(change);
    settle();
  }
  Part add(NewPart kind) {
    build([&](Builder& builder) { session.select_once_added({builder.add(kind)}); });
    return session.selection().value();
  }
  Image picture() {
    session.order_picture({{folder / "now.exr"}});
    settle();
    return read_image(folder / "now.exr");
  }
  Edits& edits() { return overrides().edits; }
  Scene scene() { return session.file()->scene->with(edits()); }

  /// The change must show, must be undone and redone, and must be saved.
  void expect_kept(const std::function<void()>& change) {
    const Image before = picture();
    change();
    session.document().commit();
    const Image after = picture();
    EXPECT_FALSE(test::same_bits(before, after));
    session.document().undo();
    EXPECT_TRUE(test::same_bits(picture(), before));
    session.document().redo();
    session.once_built([&] { session.save_scene(saved); });
    settle();
    EXPECT_TRUE(has_picture_of({"render", saved}));
    open(saved);
    EXPECT_TRUE(test::same_bits(picture(), after));
    EXPECT_FALSE(shows_error());
  }
};

TEST_F(Building, EachNewPartShowsAndIsKept) {
  for (size_t kind = 0; kind < new_part_names.size(); ++kind) {
    SCOPED_TRACE(new_part_names[kind]);
    expect_kept([&] { add(static_cast<NewPart>(kind)); });
  }
}

TEST_F(Building, EachNewLightFacesTheSubject) {
  build([](Builder& builder) { builder.remove(std::array{Part{PartKind::light, 0}}); });
  for (const NewPart kind :
       {NewPart::area_light, NewPart::point_light, NewPart::spot_light, NewPart::sun}) {
    const Part light = add(kind);
    EXPECT_GT(mean(picture()).x, 0.01) << new_part_names[static_cast<size_t>(kind)];
    build([&](Builder& builder) { builder.remove({&light, 1}); });
    EXPECT_EQ(mean(picture()).x, 0);
    EXPECT_TRUE(overrides().additions.empty());
  }
}

TEST_F(Building, AddingRenumbersNothingOfTheBase) {
  edit(ball, "radius", 0.25);
  edit({PartKind::light, 0}, "diameter", 9.0);
  add(NewPart::box);
  add(NewPart::point_light);
  EXPECT_EQ(scene().spheres.at(0).radius, 0.25);
  EXPECT_EQ(scene().distant_lights.at(0).diameter, 9);
  EXPECT_EQ(session.object_at({.is_sphere = true, .index = 0}), ball);
}

TEST_F(Building, CopiesHiddenAndRemovedPartsAreKept) {
  const Part lamp = add(NewPart::area_light);
  edit(box, "translate", Vec3d{-1, 0, 0});
  expect_kept([&] {
    build([&](Builder& builder) {
      builder.duplicate(std::array{box, ball, lamp, Part{PartKind::light, 0}});
    });
  });
  EXPECT_EQ(scene().instances.size(), 4);
  EXPECT_EQ(scene().instances[0].transform, scene().instances.back().transform);
  expect_kept([&] {
    build([](Builder& builder) {
      builder.set_presence(std::array{box, Part{PartKind::light, 0}}, Presence::hidden);
    });
  });
  EXPECT_EQ(session.object_at({.is_sphere = false, .index = 0}), lamp);
  expect_kept([&] { build([&](Builder& builder) { builder.remove(std::array{ball, lamp}); }); });
  EXPECT_EQ(scene().instances.size(), 2);
  EXPECT_EQ(scene().spheres.size(), 1);
}

TEST_F(Building, AModelIsAddedUnderItsNameAndTakenOutWhole) {
  const fs::path model = folder.write(
      "parts/a b.obj", "o one\nv -2 0 1\nv 0 0 1\nv 0 1 1\nf 1 2 3\no two\nv 0 -1 1\nf 1 4 2\n");
  expect_kept([&] { build([&](Builder& builder) { builder.add_model(model); }); });
  EXPECT_THAT(read_file(saved), testing::HasSubstr(R"("file": "parts/a b.obj")"));
  EXPECT_EQ(scene().instances.back().name, "a b/two");
  EXPECT_EQ(scene().instances.back().group->name, "a b");
  build([](Builder& builder) {
    builder.remove(std::array{Part{PartKind::object, 2}, Part{PartKind::object, 3}});
  });
  EXPECT_TRUE(overrides().additions.empty());
}

TEST_F(Building, AModelThatDoesNotLoadIsTakenBack) {
  build([&](Builder& builder) { builder.add_model(folder.write("bad.glb", "no")); });
  EXPECT_TRUE(shows_error());
  EXPECT_TRUE(overrides().additions.empty());
  EXPECT_FALSE(overrides().settings.clay);
}

TEST_F(Building, AnAddedModelThatBreaksCostsNoWork) {
  const std::string triangle = "v -2 0 1\nv 0 0 1\nv 0 1 1\nf 1 2 3\n";
  add(NewPart::floor);
  build([&](Builder& builder) { builder.add_model(folder.write("a.obj", triangle)); });
  const Additions made = overrides().additions;
  const Image before = picture();
  folder.write("a.obj", "f 7 8 9\n");
  run_until([&] { return shows_error(); });
  EXPECT_EQ(overrides().additions, made);
  EXPECT_TRUE(test::same_bits(picture(), before));
  folder.write("a.obj", triangle + "v 0 -1 1\nf 1 4 2\n");
  run_until([&] { return !shows_error(); });
  EXPECT_EQ(overrides().additions, made);
  EXPECT_EQ(scene().meshes.back().face_count(), 2);
}

TEST_F(Building, ChosenImagesFollowTheirFilesAndAreNotOverwritten) {
  const auto paint = [&](const char* name, Rgb color, uint32_t width) {
    write_picture(folder / name, {.color = Image({width, 2}, color)});
    return folder / name;
  };
  session.set_texture({PartKind::material, 0}, "color",
                      load_texture_choice(paint("t.exr", {0, 0, 1}, 2)));
  overrides().environment.source = load_environment_map(paint("sky.exr", {0, 0, 1}, 4));
  for (const char* name : {"t.exr", "sky.exr"}) {
    const Image before = picture();
    const auto loaded = session.file()->scene;
    paint(name, {1, 1, 0}, 8);
    run_until([&] { return session.file()->scene != loaded; });
    EXPECT_FALSE(test::same_bits(picture(), before)) << name;
    EXPECT_THROW(session.order_picture({{folder / name}}), InputError);
  }
  session.save_scene(saved);
  EXPECT_TRUE(has_picture_of({"render", saved}));
}

TEST_F(Building, WhatIsAddedByHandMeanwhileStaysThroughUndo) {
  session.save_scene(saved);
  add(NewPart::box);
  nlohmann::json file = nlohmann::json::parse(read_file(saved));
  file["shapes"] = {{{"type", "sphere"}, {"center", {0, 1, 0}}, {"radius", 0.25}}};
  folder.write("saved.json", file.dump());
  run_until([&] { return session.file()->scene->scene().spheres.size() == 2; });
  EXPECT_EQ(scene().instances.size(), 2);
  session.document().undo();
  settle();
  session.save_scene(saved);
  EXPECT_EQ(load_scene(saved).spheres.size(), 2);
  EXPECT_EQ(load_scene(saved).instances.size(), 1);
}

TEST_F(Building, PartsThatWereAddedByHandKeepTheirEditsAndTheirNamesakes) {
  nlohmann::json file = nlohmann::json::parse(R"({"version": 1,
      "shapes": [{"type": "sphere", "center": [0, 1, 0], "radius": 0.125},
                 {"type": "sphere", "center": [0, 2, 0], "radius": 0.125},
                 {"type": "box", "size": 0.5, "name": "lamp"}],
      "lights": [{"type": "point", "position": [0, 4, 0], "name": "lamp"}],
      "copies": [{"object": 4, "name": "twin"}],
      "edits": {"objects": [{"index": 4, "radius": 0.25}]}})");
  file["base"]["file"] = original.filename();
  open(folder.write("by-hand.json", file.dump()));
  const auto expect_spheres = [&] {
    const std::vector<Sphere> spheres = scene().spheres;
    EXPECT_EQ(spheres.at(1).radius, 0.125);
    EXPECT_EQ(spheres.at(2).radius, 0.25);
    EXPECT_EQ(spheres.at(3).centre.y, 2);
  };
  expect_spheres();
  build([](Builder& builder) { builder.remove(std::array{Part{PartKind::object, 2}}); });
  expect_spheres();
  EXPECT_EQ(scene().point_lights.size(), 1);
  add(NewPart::floor);
  add(NewPart::box);
  expect_spheres();
}

TEST_F(Building, InlineMaterialsKeepTheirEdits) {
  const std::string shapes = R"("shapes": [
      {"type": "box", "size": 1, "name": "first", "material": {"type": "diffuse"}},
      {"type": "sphere", "radius": 1, "material": {"type": "diffuse"}},
      {"type": "sphere", "radius": 2, "material": {"type": "diffuse"}}]})";
  folder.write("base.json", R"({"version": 1, )" + shapes);
  open(folder.write("more.json", R"({"version": 1, "base": {"file": "base.json"}, )" + shapes));
  const auto material_of = [&](size_t sphere) {
    return Part{PartKind::material, scene().spheres.at(sphere).material};
  };
  const PropertyValue red = Vec3d{1, 0, 0};
  edit(material_of(2), "color", red);
  add(NewPart::floor);
  build([](Builder& builder) { builder.remove(std::array{Part{PartKind::object, 3}}); });
  for (size_t sphere = 0; sphere < 4; ++sphere)
    EXPECT_EQ(session.parts().value_of(material_of(sphere), "color", edits()) == red, sphere == 2);
}

TEST_F(Building, NoFileIsChosenOutsideTheAssetRoot) {
  session.require_within_asset_root(test::source_dir() / "assets/planks.png");
  session.open({{original, {.asset_root = folder.path()}}});
  session.require_within_asset_root(folder / "a.png");
  EXPECT_THROW(session.require_within_asset_root(test::source_dir() / "assets/planks.png"),
               InputError);
}

TEST_F(Building, MaterialsTexturesAndTheBackgroundAreKept) {
  expect_kept([&] {
    build([](Builder& builder) { builder.assign(std::array{box, ball}, std::nullopt); });
  });
  const Part material = session.parts().find(PartKind::material, std::string("material")).value();
  const TextureChoice planks = load_texture_choice(test::source_dir() / "assets/planks.png");
  for (const char* slot : {"color", "roughness", "normal"})
    expect_kept([&] { session.set_texture(material, slot, planks); });
  expect_kept([&] { session.set_texture(material, "color", {}); });
  expect_kept([&] { overrides().environment.background = Rgb{0.25f, 0.5f, 1}; });
  EXPECT_EQ(picture().at(0, 0), (Rgb{0.25f, 0.5f, 1}));
}

TEST_F(Building, ABackgroundLightsNothing) {
  overrides().camera = {.look_from = {0, 0, 1}, .look_at = {0, 0, 0}, .fov = 10};
  const Image plain = picture();
  overrides().environment.background = Rgb::all(9);
  EXPECT_TRUE(test::same_bits(picture(), plain));
}

TEST_F(Building, ANamedCameraCanBeRenderedByItsName) {
  const Camera own = overrides().camera;
  const Camera side{.name = "side", .look_from = {6, 1, 0}, .look_at = {0, 0, 0}};
  overrides().named_cameras = {side};
  session.save_scene(saved);
  open(saved);
  EXPECT_EQ(overrides().camera.look_from, own.look_from);
  session.document().navigate(overrides().named_cameras.at(0));
  EXPECT_TRUE(has_picture_of({"render", saved, "--camera=side"}));
}

TEST_F(Building, AVariantIsKept) {
  LAMBENT_SKIP_WITHOUT_DATA();
  open(test::data_dir() / "gltf/GlamVelvetSofa/glTF-Binary/GlamVelvetSofa.glb");
  overrides().settings.spp = 2;
  session.document().commit();
  expect_kept([&] { overrides().variant = session.file()->scene->scene().variants.at(0); });
}

TEST_F(Building, SeveralPartsTurnAndGrowAboutTheirPivot) {
  const Part spot = add(NewPart::spot_light);
  edit(spot, "position", Vec3d{0, 0, 2});
  aim(session.file()->scene->scene(), session.parts(), spot, {0, 0, 0}, edits());
  const std::array all{box, ball, spot};
  turn(session.parts(), all, Transform::rotation({0, 1, 0}, 90), {}, edits());
  turn(session.parts(), all, Transform::rotation({0, 0, 1}, 90), {}, edits());
  resize(session.parts(), all, 2, {}, edits());
  const Scene moved = scene();
  EXPECT_LT(length(moved.spheres[0].centre - Vec3d{0, 0, -2}), 1e-9);
  EXPECT_EQ(moved.spheres[0].radius, 1);
  EXPECT_LT(length(moved.point_lights[0].position - Vec3d{0, 4, 0}), 1e-9);
  EXPECT_LT(length(moved.point_lights[0].spot->direction - Vec3d{0, -1, 0}), 1e-9);
  EXPECT_LT(length(moved.instances[0].transform.vector({1, 2, 3}) - Vec3d{-4, 6, -2}), 1e-9);
}

TEST_F(Building, ARecipeSCamerasStandInTheScene) {
  RecipePreview preview(R"({"model": {"normalize": true}, "cameras": {"views": 3, "distance": 2}})",
                        scene(), DeviceChoice::parse("cpu"));
  run_until([&] { return preview.collect() != nullptr; });
  // The scene is 2 wide, about (0.5, 0, 0).
  ASSERT_EQ(preview.collect()->cameras.size(), 3);
  for (const Camera& camera : preview.collect()->cameras)
    EXPECT_NEAR(length(camera.look_from - Vec3d{0.5, 0, 0}), 4, 1e-6);
  EXPECT_EQ(preview.collect()->sheet->size(), (Size{3 * 96 + 4, 96}));
}

TEST_F(Building, APoseIsMadeWithoutReadingTheFileAgain) {
  const fs::path model = folder.write("a.glb", read_file(test::source_dir() / "assets/knot.glb"));
  open(model);
  // Nothing shows that this has happened.
  const auto written = fs::last_write_time(model);
  folder.write("a.glb", std::string(fs::file_size(model), 'x'));
  fs::last_write_time(model, written);
  const auto before = session.file()->scene;
  session.set_time(0.5);
  settle();
  EXPECT_NE(session.file()->scene, before);
  EXPECT_FALSE(shows_error());
}

}  // namespace
}  // namespace lambent::viewer
