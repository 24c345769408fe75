// What the reader refuses, and that the schema speaks the same language.
#include <fstream>

#include "lambent/io/file.hpp"
#include "lambent/io/json/json_value.hpp"
#include "lambent/io/scene_json/reader.hpp"
#include "scene_text.hpp"

namespace lambent::test {
namespace {

using SceneJsonErrors = SceneText;

TEST_F(SceneJsonErrors, EachListedMistakeGetsItsMessage) {
  constexpr std::string_view arrow = " => ";
  std::ifstream mistakes(source_dir() / "tests/io/scene_json/mistakes.txt");
  int count = 0;
  for (std::string line; std::getline(mistakes, line);) {
    const size_t split = line.find(arrow);
    if (split == std::string::npos) continue;
    EXPECT_THAT(loading(line.substr(0, split)),
                throws_input_error("scene.json: " + line.substr(split + arrow.size())));
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST_F(SceneJsonErrors, TheVersionIsCheckedFirst) {
  EXPECT_THAT([&] { load_whole("{}"); }, throws_input_error(R"("version" is missing)"));
  EXPECT_THAT([&] { load_whole(R"({"version": 0})"); }, throws_input_error("first version is 1"));
  EXPECT_THAT([&] { load_whole(R"({"version": 2, "fog": {}})"); },
              throws_input_error("scene.json: version: the file is version 2", "update Lambent"));
}

TEST_F(SceneJsonErrors, BadSyntaxGetsItsLine) {
  EXPECT_THAT(loading("\n\"shapes\": [,]"),
              throws_input_error("scene.json: not valid JSON", "line 2"));
  EXPECT_THAT([&] { load_whole("[]"); }, throws_input_error("expected an object"));
}

TEST_F(SceneJsonErrors, AKeyMayNotAppearTwice) {
  EXPECT_THAT(loading(R"("version": 1)"),
              throws_input_error("json: version: the key appears twice"));
  EXPECT_THAT(loading(R"("shapes": [{"size": [1, 2]}, 0, {"size": 1, "name": {}, "size": 2}])"),
              throws_input_error("json: shapes[2].size: the key appears twice"));
}

TEST_F(SceneJsonErrors, ACameraNeedsADirectionAndAnUp) {
  EXPECT_THAT(loading(R"("camera": {"look_from": [1, 2, 3], "look_at": [1, 2, 3]})"),
              throws_input_error(R"(camera.look_at: must differ from "look_from")"));
  EXPECT_THAT(loading(R"("camera": {"look_from": [0, 5, 0], "look_at": [0, 0, 0]})"),
              throws_input_error(R"(camera: "up" is zero or along the line of sight)"));
}

TEST_F(SceneJsonErrors, ASpotFadesOutwards) {
  EXPECT_THAT(loading(R"("lights": [{"type": "spot", "position": [0, 0, 0], "direction": [0, 0, 1],
                                     "inner_angle": 50}])"),
              throws_input_error(R"(lights[0].inner_angle: must not exceed "outer_angle")"));
}

TEST_F(SceneJsonErrors, AMaterialNameMustExist) {
  EXPECT_THAT(
      loading(R"("materials": {"gold": {"type": "conductor"}, "glass": {"type": "dielectric"}},
                         "shapes": [{"type": "box", "size": 1, "material": "glas"}])"),
      throws_input_error(R"(shapes[0].material: unknown material "glas"; did you mean "glass"?)"));
}

TEST_F(SceneJsonErrors, NumbersMustFitAFloat) {
  EXPECT_THAT(loading(R"("shapes": [{"type": "sphere", "radius": 1e39}])"),
              throws_input_error("shapes[0].radius", "32-bit float"));
  EXPECT_THAT(
      loading(R"("materials": {"a": {"type": "emissive", "emission": 1e30, "strength": 1e30}})"),
      throws_input_error("materials.a.strength", "too large"));
}

TEST_F(SceneJsonErrors, GeometryMustBeConsistent) {
  const std::string mesh = R"("shapes": [{"type": "mesh", "positions": [[0, 0, 0], [1, 0, 0]], )";
  EXPECT_THAT(loading(mesh + R"("triangles": [[0, 1, 2]]}])"),
              throws_input_error("shapes[0].triangles[0][2]: index 2 is out of range"));
  EXPECT_THAT(
      loading(mesh + R"("triangles": [], "uvs": [[0, 0]]}])"),
      throws_input_error("shapes[0].uvs: expected one for each of the 2 positions, found 1"));
  EXPECT_THAT(loading(R"("shapes": [{"type": "quad", "corner": [0, 0, 0], "edge_u": [1, 0, 0],
                                     "edge_v": [2, 0, 0]}])"),
              throws_input_error("shapes[0]: has no area"));
}

TEST_F(SceneJsonErrors, AMissingOrBrokenFileIsNamedWithWhatWantedIt) {
  folder().write("broken.png", "not a picture");
  folder().write("broken.glb", "not a model");
  for (const std::string name : {"absent.png", "broken.png"}) {
    const std::string file = R"("file": ")" + name + '"';
    EXPECT_THAT(loading(R"("materials": {"oak": {"type": "pbr", "color": {)" + file + "}}}"),
                throws_input_error("scene.json: materials.oak.color.file: ", name));
    EXPECT_THAT(loading(R"("environment": {"type": "map", )" + file + "}"),
                throws_input_error("scene.json: environment.file: ", name));
  }
  EXPECT_THAT(loading(R"("models": [{"file": "broken.glb"}])"),
              throws_input_error("scene.json: models[0].file: ", "broken.glb"));
}

TEST_F(SceneJsonErrors, ASceneCannotPlaceAScene) {
  EXPECT_THAT(loading(R"("models": [{"file": "scene.json"}])"),
              throws_input_error("models[0].file: ", "a placed model must end in one of .glb"));
}

TEST(LoadScene, AnUnknownExtensionGetsTheKnownOnes) {
  EXPECT_THAT([] { load_scene("chair.mesh"); },
              throws_input_error("chair.mesh", ".json, .glb, .gltf, .fbx"));
}

using Words = std::span<const std::string_view>;
using testing::UnorderedElementsAreArray;

JsonValue schema() { return JsonValue::parse(read_file(source_dir() / "docs/scene.schema.json")); }

void expect_keys(const JsonValue& definition, Words expected) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : definition.at("properties").members()) keys.push_back(key);
  EXPECT_THAT(keys, UnorderedElementsAreArray(expected)) << definition.path();
}

void expect_names(const JsonValue& definition, Words expected) {
  std::vector<std::string> names;
  for (const JsonValue& name : definition.at("enum").elements()) names.push_back(name.string());
  EXPECT_THAT(names, UnorderedElementsAreArray(expected)) << definition.path();
}

TEST(SceneSchema, HasTheReadersKeys) {
  using namespace scene_json;
  constexpr auto bare_texture_keys = texture_keys();
  const std::vector<std::pair<std::string_view, Words>> objects{
      {"transform", transform_keys},
      {"model", model_keys},
      {"grid_volume", volume_keys},
      {"grid", grid_keys},
      {"base", base_keys},
      {"edits", edits_keys},
      {"point", point_keys},
      {"spot", spot_keys},
      {"directional", directional_keys},
      {"sun", sun_keys},
      {"checker", checker_keys},
      {"normal_map", normal_map_keys},
      {"direction_map", bare_texture_keys},
      {"color_texture", color_texture_keys},
      {"number_texture", number_texture_keys},
      {"sphere", sphere_keys},
      {"quad", quad_keys},
      {"box", box_keys},
      {"mesh", mesh_keys}};
  const JsonValue root = schema();
  expect_keys(root, scene_keys);
  for (const auto& [name, keys] : objects) expect_keys(root.at("definitions").at(name), keys);
}

// The reader and the schema take these keys from the lists of fields. They are spelled out here
// because stored files rely on them.
TEST(SceneSchema, HasTheKeysOfTheListsOfFields) {
  using scene_json::words;
  const auto environment = [](auto... own) {
    return words("type", own..., "rotation", "strength", "shadow_rays", "background");
  };
  const auto material = [](auto... own) {
    return words("type", own..., "emission", "strength", "double_sided", "opacity", "alpha_mode",
                 "alpha_cutoff", "vertex_colors");
  };
  const JsonValue all = schema().at("definitions");
  expect_keys(all.at("camera"), words("name", "look_from", "look_at", "up", "fov", "aperture",
                                      "focus_distance", "aspect_ratio", "orthographic_height",
                                      "clip_near", "clip_far", "shift_x", "shift_y"));
  expect_keys(all.at("constant"), environment("color"));
  expect_keys(all.at("gradient"), environment("bottom", "top"));
  expect_keys(all.at("map"), environment("file"));
  expect_keys(all.at("studio"), environment());
  expect_keys(all.at("sky"), environment("sun_elevation", "sun_azimuth", "haze", "ground"));
  expect_keys(all.at("none"), environment());
  expect_keys(all.at("diffuse"), material("color", "normal"));
  expect_keys(all.at("conductor"), material("color", "roughness", "multiple_scattering", "normal"));
  expect_keys(all.at("dielectric"),
              material("color", "roughness", "ior", "dispersion", "thin_walled", "interior",
                       "multiple_scattering", "normal"));
  expect_keys(all.at("emissive"), material());
  expect_keys(all.at("pbr"),
              material("color", "metallic", "roughness", "ior", "dispersion", "specular",
                       "specular_color", "transmission", "thin_walled", "interior", "normal",
                       "clearcoat", "sheen", "anisotropy", "iridescence", "diffuse_transmission"));
  expect_keys(all.at("unlit"), material("color"));
  expect_keys(all.at("volume"), words("type", "interior"));

  const JsonValue pbr = all.at("pbr").at("properties");
  expect_keys(pbr.at("interior"), words("absorption", "scattering", "anisotropy"));
  expect_keys(pbr.at("clearcoat"), words("weight", "roughness", "normal"));
  expect_keys(pbr.at("sheen"), words("color", "roughness"));
  expect_keys(pbr.at("anisotropy"), words("strength", "rotation", "directions"));
  expect_keys(pbr.at("iridescence"), words("weight", "ior", "thickness"));
  expect_keys(pbr.at("diffuse_transmission"), words("weight", "color"));
}

TEST(SceneSchema, HasTheReadersNames) {
  using namespace scene_json;
  const JsonValue definitions = schema().at("definitions");
  expect_names(definitions.at("environment").at("properties").at("type"), environment_types);
  expect_names(definitions.at("material").at("properties").at("type"),
               words("diffuse", "conductor", "dielectric", "emissive", "pbr", "unlit", "volume"));
  expect_names(definitions.at("light").at("properties").at("type"), light_types);
  expect_names(definitions.at("shape").at("properties").at("type"), shape_types);
  expect_names(definitions.at("number_texture").at("properties").at("channel"), channel_names);
  expect_names(definitions.at("pbr").at("properties").at("alpha_mode"), alpha_mode_names);
  expect_names(definitions.at("wrap_mode"), wrap_names);
  expect_names(definitions.at("texture_filter"), texture_filter_names);
}

void expect_domain(const JsonValue& setting, Words names) {
  expect_names(setting.find("items").value_or(setting), names);
}

void expect_domain(const JsonValue& setting, Range<bool> /*range*/) {
  EXPECT_EQ(setting.at("type").string(), "boolean") << setting.path();
}

template <class T>
void expect_domain(const JsonValue& setting, Range<T> range) {
  const JsonValue number = setting.find("items").value_or(setting);
  EXPECT_EQ(number.at("type").string(), std::is_integral_v<T> ? "integer" : "number");
  EXPECT_FLOAT_EQ(number.at("minimum").number(), range.low) << setting.path();
  EXPECT_FLOAT_EQ(number.at("maximum").number(), range.high) << setting.path();
}

TEST(SceneSchema, HasEverySettingWithItsDomain) {
  const JsonValue render = schema().at("definitions").at("render");
  std::vector<std::string_view> keys;
  Settings settings;
  for_each_setting(settings, [&](std::string_view name, std::string_view /*help*/,
                                 const auto& /*field*/, const auto& domain) {
    keys.push_back(name);
    if (const auto setting = render.at("properties").find(name)) expect_domain(*setting, domain);
  });
  expect_keys(render, keys);
}

/// Of a number, or of the first form of a colour.
void expect_range(const JsonValue& definition, Range<double> range) {
  const auto forms = definition.find("anyOf");
  const JsonValue number = forms ? (*forms)[0] : definition;
  const auto low = number.find("minimum");
  const auto high = number.find("maximum");
  EXPECT_EQ(low ? low->number() : -infinity, range.low) << definition.path();
  EXPECT_EQ(high ? high->number() : infinity, range.high) << definition.path();
}

TEST(SceneSchema, HasEveryEditablePropertyWithItsDomain) {
  using namespace scene_json;
  const JsonValue definitions = schema().at("definitions");
  for (const PartKind kind : part_kinds) {
    const JsonValue edit =
        definitions.at(std::string(part_kind_names[static_cast<size_t>(kind)]) + "_edit");
    std::vector<std::string_view> keys(part_edit_keys.begin(), part_edit_keys.end());
    for (const Property& property : possible_properties(kind)) {
      keys.push_back(property.name);
      JsonValue value = edit.at("properties").at(property.name);
      if (const auto link = value.find("$ref")) {
        value = definitions.at(link->string().substr(link->string().rfind('/') + 1));
      }
      property.choices.empty() ? expect_range(value, property.range)
                               : expect_names(value, property.choices);
    }
    keys.emplace_back(kind == PartKind::material ? "textures" : "presence");
    if (kind == PartKind::object) keys.emplace_back("material");
    expect_keys(edit, keys);
  }
  expect_keys(definitions.at("copy"), copy_keys);
}

}  // namespace
}  // namespace lambent::test
