// The command line, tested by running the program.
#include <nlohmann/json.hpp>

#include "lambent/image/compare.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/io/load_scene.hpp"
#include "support/program.hpp"
#include "support/rendering.hpp"

namespace lambent::test {
namespace {

using Json = nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;
using testing::StartsWith;

constexpr std::string_view ball_scene = R"({
  "version": 1,
  "camera": {"name": "front", "look_from": [0, 1, 4], "look_at": [0, 0, 0]},
  "environment": {"type": "gradient", "bottom": 0.1, "top": [0.5, 0.7, 1]},
  "render": {"size": [12, 8], "spp": 4},
  "shapes": [
    {"type": "sphere", "radius": 1, "material": {"type": "pbr", "color": [0.9, 0.5, 0.1]}},
    {"type": "quad", "corner": [-3, -1, 3], "edge_u": [6, 0, 0], "edge_v": [0, 0, -6]}
  ]
})";

/// Two cameras that look opposite ways, the second with an awkward name. A model needs a face,
/// so it has one of no area.
constexpr std::string_view cameras_model = R"({
  "asset": {"version": "2.0"},
  "scenes": [{"nodes": [0, 1, 2]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "accessors": [
    {"componentType": 5126, "type": "VEC3", "count": 3, "min": [0, 0, 0], "max": [0, 0, 0]}],
  "nodes": [{"name": "north", "camera": 0},
            {"name": "süd \"2\"\\\n", "camera": 1, "rotation": [0, 1, 0, 0]},
            {"mesh": 0}],
  "cameras": [
    {"name": "north", "type": "perspective", "perspective": {"yfov": 0.5, "znear": 1}},
    {"name": "süd \"2\"\\\n", "type": "perspective", "perspective": {"yfov": 0.5, "znear": 1}}]
})";
constexpr const char* awkward_name = "süd \"2\"\\\n";

/// In the second scene a camera slides along x, by 2 a second in one animation and 4 in the other.
constexpr std::string_view moving_model = R"({
  "asset": {"version": "2.0"},
  "scenes": [{"name": "bare", "nodes": [1]}, {"name": "track", "nodes": [0, 1]}],
  "nodes": [{"camera": 0}, {"mesh": 0}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 3}}]}],
  "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 1}}],
  "buffers": [{"uri": "keys.bin", "byteLength": 56}],
  "bufferViews": [{"buffer": 0, "byteLength": 56}],
  "accessors": [
    {"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2, "min": [0], "max": [1]},
    {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2, "byteOffset": 8},
    {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2, "byteOffset": 32},
    {"componentType": 5126, "type": "VEC3", "count": 3, "min": [0, 0, 0], "max": [0, 0, 0]}],
  "animations": [
    {"name": "walk", "samplers": [{"input": 0, "output": 1}],
     "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
    {"name": "run", "samplers": [{"input": 0, "output": 2}],
     "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]
})";
constexpr std::array<float, 14> moving_keys{0, 1, 0, 0, 0, 2, 0, 0, 1, 0, 0, 5, 0, 0};

constexpr std::string_view plan_scene = R"({
  "version": 1,
  "camera": {"look_from": [0, 0, 4], "look_at": [0, 0, 0], "orthographic_height": 5},
  "environment": {"type": "sky"},
  "render": {"size": [12, 8], "spp": 4},
  "shapes": [{"type": "sphere", "radius": 1}],
  "lights": [{"type": "point", "position": [0, 3, 0]}, {"type": "point", "position": [3, 0, 0]},
             {"type": "sun", "direction": [0, -1, 0]}]
})";

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// A folder with scenes, in which the program runs.
class Workplace {
 protected:
  Workplace() {
    folder.write("ball.json", ball_scene);
    folder.write("cameras.gltf", cameras_model);
  }

  Outcome run(const Arguments& arguments, Surroundings surroundings = {}) const {
    return run_lambent(folder.path(), arguments, surroundings);
  }

  Outcome succeed(const Arguments& arguments, Surroundings surroundings = {}) const {
    Outcome outcome = run(arguments, surroundings);
    EXPECT_EQ(outcome.status, 0) << testing::PrintToString(arguments) << outcome.errors;
    return outcome;
  }

  void expect_error(const Arguments& arguments, int status, const std::string& culprit) const {
    SCOPED_TRACE(testing::PrintToString(arguments));
    const Outcome outcome = run(arguments, {.hide_gpus = true});
    EXPECT_EQ(outcome.status, status);
    EXPECT_EQ(outcome.output, "");
    EXPECT_THAT(outcome.errors, MatchesRegex("lambent: error: [^\n]+\n"));
    EXPECT_THAT(outcome.errors, HasSubstr(culprit));
  }

  Image picture(const Arguments& options, const std::string& file = "out.pfm") const {
    std::filesystem::remove(folder / file);
    succeed(Arguments{"render", "-o", file} + options);
    return read_image(folder / file);
  }

  Json stats(const Arguments& options) const {
    picture(options + Arguments{"--stats", "stats.json"});
    return Json::parse(read_file(folder / "stats.json"));
  }

  TemporaryDirectory folder;
  const Arguments ball{"ball.json", "--device", "cpu"};
};

class Cli : public testing::Test, protected Workplace {};
class CliRender : public OnDevice, protected Workplace {};
LAMBENT_TEST_ON_EVERY_DEVICE(CliRender);

TEST_F(Cli, HelpListsCommandsAndOptions) {
  const std::string help = succeed({"--help"}).output;
  for (const char* command : {"render", "diff", "info", "devices"}) {
    EXPECT_THAT(help, HasSubstr(command));
    EXPECT_THAT(succeed({command, "--help"}).output, HasSubstr(std::string("lambent ") + command));
  }
  const std::string render_help = succeed({"render", "--help"}).output;
  for (const char* option : {"--output", "--max-depth", "--look-from", "--env ", "sobol|random"}) {
    EXPECT_THAT(render_help, HasSubstr(option));
  }
}

TEST_F(Cli, VersionIsOneLine) {
  EXPECT_THAT(succeed({"--version"}).output, MatchesRegex("lambent [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_P(CliRender, EachOptionGivesThePictureOfItsEdit) {
  const Scene original = load_scene(folder / "ball.json");
  const Image plain = render(original);
  Scene scene = original;
  const auto check = [&](const Arguments& options) {
    const Image found = picture(options + Arguments{"ball.json", "--device", GetParam()});
    EXPECT_TRUE(same_bits(found, render(scene))) << testing::PrintToString(options);
    EXPECT_EQ(found == plain, options.empty()) << testing::PrintToString(options);
    scene = original;
  };
  check({});
  scene.settings.size = Size{5, 9};
  check({"--size", "5x9"});
  scene.settings.spp = 7;
  check({"--spp=7"});
  scene.settings.max_depth = 1;
  check({"--max-depth", "1"});
  scene.settings.seed = UINT64_MAX;
  check({"--seed", "18446744073709551615"});
  scene.settings.sampler = SamplerKind::random;
  check({"--sampler", "random"});
  scene.settings.filter = PixelFilter::box;
  check({"--filter", "box"});
  scene.settings.filter = PixelFilter::tent;
  check({"--filter", "tent"});
  scene.settings.clay = true;
  check({"--clay"});
  scene.cameras[0].look_from = {-1, 2, 3};
  check({"--look-from", "-1,2,3"});
  scene.cameras[0].look_at = {-0.5, -1, 0};
  check({"--look-at", "-.5,-1,0"});
  scene.cameras[0].fov = 70;
  check({"--fov", "70"});
  scene.environment = {Gradient{{1, 2, 3}, {1, 2, 3}}};
  check({"--env", "1,2,3"});
  scene.environment.reset();
  check({"--env", "none"});
  scene.environment = {.source = Studio{}, .rotation = -30};
  check({"--env", "studio", "--env-rotation", "-30"});
  scene.environment = {Sky{}};
  check({"--env", "sky"});
  scene.environment->strength = 2.5f;
  check({"--env-strength", "2.5"});
  const std::filesystem::path sky = std::filesystem::absolute(source_dir() / "assets/sky.hdr");
  scene.environment = {load_environment_map(sky)};
  check({"--env", sky});
}

TEST_P(CliRender, StatsHoldTotalsOverAllPixels) {
  // Each sample is one camera ray.
  const Json json = stats({"ball.json", "--device", GetParam(), "--max-depth", "0", "--spp", "5"});
  EXPECT_THAT(json.at("device").get<std::string>(), StartsWith(GetParam()));
  EXPECT_EQ(json.at("samples"), 12 * 8 * 5);
  EXPECT_EQ(json.at("rays"), 12 * 8 * 5);
  EXPECT_EQ(json.at("nonfinite_samples"), 0);
  for (const char* key :
       {"load_seconds", "build_seconds", "init_seconds", "render_seconds", "device_bytes"}) {
    EXPECT_GT(json.at(key).get<double>(), 0) << key;
  }
  EXPECT_GT(stats({"ball.json", "--device", GetParam()}).at("rays"), 12 * 8 * 4);
}

TEST_F(Cli, TimeReplacesTheFilesSampleCountAndReportsItsOwn) {
  const Json json = stats(ball + Arguments{"--time", "0.3"});
  const Image timed = read_image(folder / "out.pfm");
  EXPECT_GT(json.at("spp"), 4);
  EXPECT_TRUE(same_bits(picture(ball + Arguments{"--spp", json.at("spp").dump()}), timed));
}

TEST_F(Cli, ThreadsAreAsAsked) {
  EXPECT_EQ(stats(ball + Arguments{"--threads", "3"}).at("device"), "cpu (3 threads)");
}

TEST_F(Cli, CameraIsChosenByNameOrIndex) {
  const auto from = [&](const std::string& camera) {
    return picture({"cameras.gltf", "--device=cpu", "--size=8x8", "--spp=1", "--camera", camera});
  };
  EXPECT_TRUE(same_bits(from("north"), from("0")));
  EXPECT_TRUE(same_bits(from(awkward_name), from("1")));
  EXPECT_FALSE(same_bits(from("0"), from("1")));
}

TEST_F(Cli, FovMakesAnOrthographicCameraPerspective) {
  Json scene = Json::parse(plan_scene);
  folder.write("parallel.json", scene.dump());
  scene["camera"].erase("orthographic_height");
  folder.write("perspective.json", scene.dump());
  const Image perspective = picture({"perspective.json", "--device=cpu", "--fov=30"});
  EXPECT_TRUE(same_bits(picture({"parallel.json", "--device=cpu", "--fov=30"}), perspective));
}

TEST_F(Cli, SceneAnimationAndTimeAreChosen) {
  folder.write("moving.gltf", moving_model);
  folder.write("keys.bin", {reinterpret_cast<const char*>(moving_keys.data()), sizeof moving_keys});
  const auto cameras = [&](const Arguments& options) {
    const Outcome outcome = succeed(Arguments{"info", "moving.gltf", "--json"} + options);
    return Json::parse(outcome.output).at("cameras");
  };
  const auto camera_x = [&](const Arguments& options) {
    return cameras(options + Arguments{"--scene", "track"}).at(0).at("look_from").at(0);
  };
  EXPECT_TRUE(cameras({}).empty());
  EXPECT_EQ(camera_x({}), 0);
  EXPECT_EQ(camera_x({"--at", "0.5"}), 1);
  EXPECT_EQ(camera_x({"--animation", "run"}), 1);
  EXPECT_EQ(camera_x({"--at", "0.5", "--animation", "run"}), 3);
  EXPECT_THAT(succeed({"info", "moving.gltf", "--variant", "beach"}).errors, HasSubstr("beach"));
  expect_error({"render", "moving.gltf", "--at", "soon"}, 2, "--at");
}

TEST_F(Cli, AMissingTextureIsAnErrorUnlessAllowed) {
  folder.write("bare.json", R"({"version": 1, "render": {"size": [2, 2]}, "materials": {
      "oak": {"type": "diffuse", "color": {"file": "absent.png"}}}})");
  for (const char* command : {"render", "info"}) {
    expect_error({command, "bare.json"}, 2, "absent.png");
    EXPECT_THAT(succeed({command, "bare.json", "--allow-missing-textures"}).errors,
                ContainsRegex("warning: .*oak.*absent.png"));
  }
}

TEST_F(Cli, AWhiteOrBlackPictureEarnsAHint) {
  const auto messages = [&](const Arguments& options) {
    return succeed(Arguments{"render", "cameras.gltf", "--device=cpu", "--size=4x4"} + options)
        .errors;
  };
  EXPECT_THAT(messages({"--env=184,184,184"}), HasSubstr("all white; try --exposure -10\n"));
  EXPECT_THAT(messages({"--env=2e-4,2e-4,2e-4"}), HasSubstr("all black; try --exposure 10\n"));
  EXPECT_THAT(messages({"--env=none"}), HasSubstr("no light reaches the camera"));
  EXPECT_THAT(messages({"--env=184,184,184", "--exposure=-10"}), Not(HasSubstr("hint")));
  EXPECT_THAT(messages({"--env=184,184,184", "-o", "linear.exr"}), Not(HasSubstr("hint")));
}

TEST_F(Cli, WritesEveryFormatAndExposesOnlyThoseForDisplay) {
  const Outcome outcome =
      succeed({"render", "-o",        "a.png",        "-o",       "a.ppm",     "--output", "a.exr",
               "-o",     "a.pfm",     "cameras.gltf", "--device", "cpu",       "--size",   "3x2",
               "--env",  "2,0.863,8", "--exposure",   "-2",       "--tonemap", "srgb"});
  EXPECT_EQ(outcome.output, "");
  EXPECT_THAT(read_file(folder / "a.png"), StartsWith("\x89PNG"));
  EXPECT_THAT(read_file(folder / "a.exr"), StartsWith("v/1\x01"));
  EXPECT_THAT(read_file(folder / "a.pfm"), StartsWith("PF\n"));
  EXPECT_THAT(read_file(folder / "a.ppm"), StartsWith("P6\n"));
  for (const char* file : {"a.png", "a.ppm"}) {
    EXPECT_EQ(decode_bitmap(read_file(folder / file)), Bitmap({3, 2}, {188, 128, 255, 255}));
  }
  for (const char* file : {"a.exr", "a.pfm"}) {
    EXPECT_TRUE(same_bits(read_image(folder / file), Image({3, 2}, {2, 0.863f, 8})));
  }
}

TEST_F(Cli, ToneMapsDifferAndAgxIsTheDefault) {
  const auto with = [&](const char* name) {
    return picture(ball + Arguments{"--tonemap", name}, "out.png");
  };
  EXPECT_TRUE(same_bits(picture(ball, "out.png"), with("agx")));
  EXPECT_FALSE(same_bits(with("neutral"), with("agx")));
  EXPECT_FALSE(same_bits(with("neutral"), with("srgb")));
}

TEST_F(Cli, DefaultOutputIsAPngNamedAfterTheScene) {
  folder.write("elsewhere/two words.json", ball_scene);
  succeed({"render", "elsewhere/two words.json", "--device", "cpu"});
  EXPECT_EQ(read_image(folder / "two words.png").size(), (Size{12, 8}));
}

TEST_F(Cli, BadInputIsRefusedBeforeRenderingAndSparesTheOutput) {
  folder.write("kept.png", "old");
  folder.write("broken.json", "{\"version\": 1,");
  folder.write("typo.json", R"({"version": 1, "shaeps": []})");
  folder.write("broken.glb", "glTF");
  const Arguments start{"render", "-o", "kept.png", "--stats", "stats.json"};
  for (const char* file : {"absent.json", "broken.json", "typo.json", "broken.glb", "kept.png"}) {
    expect_error(start + Arguments{file}, 2, file);
  }
  const std::vector<std::pair<Arguments, std::string>> mistakes{
      {{"--spp", "0"}, "--spp"},
      {{"--spp", "-1"}, "--spp"},
      {{"--spp", "1.5"}, "--spp"},
      {{"--spp"}, "--spp"},
      {{"--sp", "1"}, "--spp"},
      {{"--size", "64"}, "--size"},
      {{"--size", "0x8"}, "--size"},
      {{"--size", "65536x65536"}, "65536"},
      {{"--time", "nan"}, "--time"},
      {{"--sampler", "sobel"}, "sobol"},
      {{"--tonemap", "a\nb"}, "--tonemap"},
      {{"--device", "gpu"}, "--device"},
      {{"--threads", "0"}, "--threads"},
      {{"--camera", "frnt"}, "front"},
      {{"--camera", "1"}, "camera 1"},
      {{"--look-from", "1,2"}, "--look-from"},
      {{"--look-from", "0,0,0"}, "look from"},
      {{"--fov", "180"}, "--fov"},
      {{"--env", "absent.hdr"}, "absent.hdr"},
      {{"--env", "-1,0,0"}, "negative"},
      {{"--env", "1e30,1,1", "--env-strength", "1e12"}, "brighter"},
      {{"-o", "a.jpg"}, "a.jpg"},
      {{"-o", "absent/a.png"}, "absent/a.png"},
      {{"--stats", "absent/s.json"}, "absent/s.json"},
      {{"--stats", "ball.json"}, "overwrite"},
      {{"--stats", "./kept.png"}, "overwrite"},
      {{"extra.json"}, "extra.json"}};
  for (const auto& [options, culprit] : mistakes) {
    expect_error(start + Arguments{"ball.json"} + options, 2, culprit);
  }
  EXPECT_EQ(read_file(folder / "kept.png"), "old");
  EXPECT_EQ(read_file(folder / "ball.json"), ball_scene);
  EXPECT_FALSE(std::filesystem::exists(folder / "stats.json"));
}

TEST_F(Cli, NeverOverwritesAFileThatTheSceneUses) {
  const std::string texture = read_file(source_dir() / "assets/planks.png");
  folder.write("floor.png", texture);
  folder.write("floor.json", R"({"version": 1, "materials": {
      "wood": {"type": "diffuse", "color": {"file": "floor.png"}}}})");
  folder.write("empty.json", R"({"version": 1})");
  expect_error({"render", "floor.json"}, 2, "overwrite");
  expect_error({"render", "empty.json", "--env", "floor.png", "-o", "floor.png"}, 2, "overwrite");
  EXPECT_TRUE(read_file(folder / "floor.png") == texture);
}

TEST_F(Cli, MissingAndMisspeltCommandsAreBadUsage) {
  expect_error({}, 2, "--help");
  expect_error({"rendr", "ball.json"}, 2, "\"render\"");
  expect_error({"render"}, 2, "file");
  expect_error({"info", "absent.glb"}, 2, "absent.glb");
}

TEST_F(Cli, CudaNeverFallsBack) {
  expect_error({"render", "ball.json", "--device", "cuda"}, 3, "no usable GPU");
  EXPECT_FALSE(std::filesystem::exists(folder / "ball.png"));
}

TEST_F(Cli, AutoSaysWhenItTakesTheCpu) {
  const auto note = HasSubstr("rendering on the CPU");
  EXPECT_THAT(succeed({"render", "ball.json"}, {.hide_gpus = true}).errors, note);
  EXPECT_THAT(succeed(Arguments{"render"} + ball).errors, Not(note));
}

TEST_F(Cli, ProgressBarAppearsOnTerminalsOnly) {
  const Arguments arguments = Arguments{"render"} + ball;
  EXPECT_THAT(succeed(arguments, {.terminal = true}).errors,
              ContainsRegex("\\[#+-*\\] +[0-9]+% +[0-9]+:[0-9]{2} left"));
  EXPECT_THAT(succeed(arguments).errors, Not(ContainsRegex("[\r\x1b%]")));
}

TEST_F(Cli, InfoDescribesTheScene) {
  const Json json = Json::parse(succeed({"info", "--json", "ball.json"}).output);
  EXPECT_EQ(json.at("triangles"), 2);
  EXPECT_EQ(json.at("spheres"), 1);
  EXPECT_EQ(json.at("environment"), "gradient");
  EXPECT_EQ(json.at("bounds"), Json::parse(R"({"min": [-3, -1, -3], "max": [3, 1, 3]})"));

  const std::string text = succeed({"info", "ball.json"}).output;
  EXPECT_THAT(text, ContainsRegex("triangles +2\n"));
  EXPECT_THAT(text, ContainsRegex("size +12x8\n"));
  EXPECT_THAT(text, HasSubstr("look from 0,1,4"));
}

TEST_F(Cli, InfoShowsLightsTheSkyAndAnOrthographicCamera) {
  folder.write("plan.json", plan_scene);
  const Json json = Json::parse(succeed({"info", "--json", "plan.json"}).output);
  EXPECT_EQ(json.at("point_lights"), 2);
  EXPECT_EQ(json.at("distant_lights"), 1);
  EXPECT_EQ(json.at("environment"), "sky");
  EXPECT_EQ(json.at("cameras").at(0).at("orthographic_height"), 5);
  EXPECT_FALSE(json.at("cameras").at(0).contains("fov"));
}

TEST_F(Cli, InfoKeepsAnAwkwardNameValidJson) {
  const Json json = Json::parse(succeed({"info", "cameras.gltf", "--json"}).output);
  EXPECT_EQ(json.at("cameras").at(1).at("name"), awkward_name);
}

TEST_P(CliRender, DevicesListsOneThatRenders) {
  EXPECT_THAT(succeed({"devices"}).output, HasSubstr(GetParam()));
  const Json devices = Json::parse(succeed({"devices", "--json"}).output).at("devices");
  const auto device = std::ranges::find_if(devices, [](const Json& entry) {
    return entry.at("usable") == true && entry.at("id").get<std::string>().starts_with(GetParam());
  });
  ASSERT_NE(device, devices.end());
  const std::string id = device->at("id");
  EXPECT_THAT(stats({"ball.json", "--device", id}).at("device").get<std::string>(), StartsWith(id));
}

TEST_F(Cli, DevicesSaysWhyThereIsNoGpu) {
  EXPECT_THAT(succeed({"devices"}, {.hide_gpus = true}).output, HasSubstr("not usable: "));
  const Json json = Json::parse(succeed({"devices", "--json"}, {.hide_gpus = true}).output);
  EXPECT_EQ(json.at("devices").size(), 1U);
  EXPECT_TRUE(json.at("cuda_problem").is_string());
}

class CliDiff : public Cli {
 protected:
  CliDiff() {
    Image image({2, 2}, Rgb::all(1));
    write_image(folder / "one.exr", image, {});
    write_image(folder / "one.png", image, {.tone_map = ToneMap::srgb});
    image.at(1, 0) = Rgb::all(2);
    write_image(folder / "spot.pfm", image, {});
  }
};

TEST_F(CliDiff, EqualPicturesPassAcrossFormats) {
  EXPECT_THAT(succeed({"diff", "one.png", "one.exr"}).output, ContainsRegex("RMSE +0\n"));
}

TEST_F(CliDiff, MeasuresADifferenceAndHoldsItToTheThreshold) {
  const Outcome outcome = run({"diff", "spot.pfm", "one.exr"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, ContainsRegex("RMSE +0.5\nrelative MSE +0.2475[0-9]*\n"
                                            "ratio of means +1.250*\n"));
  EXPECT_EQ(run({"diff", "spot.pfm", "one.exr", "--threshold", "0.51"}).status, 0);
  EXPECT_EQ(run({"diff", "--threshold", "0.49", "spot.pfm", "one.exr"}).status, 1);
}

TEST_F(CliDiff, HeatMapShowsWhere) {
  EXPECT_EQ(run({"diff", "spot.pfm", "one.exr", "--heat-map", "heat.png"}).status, 1);
  const Image heat = read_image(folder / "heat.png");
  EXPECT_FALSE(is_black(heat.at(1, 0)));
  EXPECT_EQ(compare(heat, Image({2, 2})).differing_pixels, 1U);
}

TEST_F(CliDiff, BadInputIsNotADifference) {
  write_image(folder / "wide.png", Image({3, 2}), {});
  expect_error({"diff", "one.exr", "wide.png"}, 2, "3x2");
  expect_error({"diff", "one.exr", "absent.png"}, 2, "absent.png");
  expect_error({"diff", "ball.json", "one.exr"}, 2, "ball.json");
  expect_error({"diff", "one.exr"}, 2, "reference");
  expect_error({"diff", "one.exr", "one.exr", "--threshold", "-1"}, 2, "--threshold");
  expect_error({"diff", "one.exr", "one.exr", "--heat-map", "a.txt"}, 2, "a.txt");
  expect_error({"diff", "spot.pfm", "one.png", "--heat-map", "./one.png"}, 2, "overwrite");
}

}  // namespace
}  // namespace lambent::test
