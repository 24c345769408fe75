// What the tests of the commands share. They test the command line by running the program.
#pragma once

#include <nlohmann/json.hpp>

#include "lambent/io/file.hpp"
#include "lambent/io/image/image_file.hpp"
#include "support/program.hpp"
#include "support/rendering.hpp"

namespace lambent::test {

using Json = nlohmann::json;

inline constexpr std::string_view ball_scene = R"({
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
inline constexpr std::string_view cameras_model = R"({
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
inline constexpr const char* awkward_name = "süd \"2\"\\\n";

inline constexpr std::string_view plan_scene = R"({
  "version": 1,
  "camera": {"look_from": [0, 0, 4], "look_at": [0, 0, 0], "orthographic_height": 5},
  "environment": {"type": "sky"},
  "render": {"size": [12, 8], "spp": 4},
  "shapes": [{"type": "sphere", "radius": 1}],
  "lights": [{"type": "point", "position": [0, 3, 0]}, {"type": "point", "position": [3, 0, 0]},
             {"type": "sun", "direction": [0, -1, 0]}]
})";

inline Arguments operator+(Arguments first, const Arguments& second) {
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

  Outcome run(const Arguments& arguments, const Surroundings& surroundings = {}) const {
    return run_lambent(folder.path(), arguments, surroundings);
  }

  Outcome succeed(const Arguments& arguments, const Surroundings& surroundings = {}) const {
    Outcome outcome = run(arguments, surroundings);
    EXPECT_EQ(outcome.status, 0) << testing::PrintToString(arguments) << outcome.errors;
    return outcome;
  }

  void expect_error(const Arguments& arguments, int status, const std::string& culprit) const {
    SCOPED_TRACE(testing::PrintToString(arguments));
    const Outcome outcome = run(arguments, {.hide_gpus = true});
    EXPECT_EQ(outcome.status, status);
    EXPECT_EQ(outcome.output, "");
    EXPECT_THAT(outcome.errors, testing::MatchesRegex("lambent: error: [^\n]+\n"));
    EXPECT_THAT(outcome.errors, testing::HasSubstr(culprit));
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
/// Instantiated in render_test.cpp.
class CliRender : public OnDevice, protected Workplace {};

}  // namespace lambent::test
