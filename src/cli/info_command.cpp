#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "lambent/scene/defaults.hpp"

namespace lambent::cli {
namespace {

using Json = nlohmann::ordered_json;

struct InfoOptions {
  SceneOptions file;
  bool json = false;
};

Json to_json(Vec3d point) { return {point.x, point.y, point.z}; }

std::string_view kind_of(const Gradient& gradient) {
  if (gradient.bottom != gradient.top) return "gradient";
  return is_black(gradient.top) ? "none" : "constant";
}
std::string_view kind_of(const EnvironmentMap& /*map*/) { return "map"; }
std::string_view kind_of(const Studio& /*studio*/) { return "studio"; }
std::string_view kind_of(const Sky& /*sky*/) { return "sky"; }

Json describe(const Camera& camera) {
  Json json{{"name", camera.name},
            {"look_from", to_json(camera.look_from)},
            {"look_at", to_json(camera.look_at)}};
  if (camera.orthographic_height) {
    json["orthographic_height"] = *camera.orthographic_height;
  } else {
    json["fov"] = camera.fov;
  }
  return json;
}

Json describe(const Scene& scene) {
  Json json{{"triangles", scene.triangle_count()},
            {"points", scene.point_count()},
            {"meshes", scene.meshes.size()},
            {"instances", scene.instances.size()},
            {"spheres", scene.spheres.size()},
            {"volumes", scene.volumes.size()},
            {"materials", scene.materials.size()},
            {"emissive_materials", std::ranges::count_if(scene.materials, &Material::emits)},
            {"point_lights", scene.point_lights.size()},
            {"distant_lights", scene.distant_lights.size()},
            {"environment", nullptr},
            {"bounds", nullptr},
            {"size", {frame_size(scene).width, frame_size(scene).height}},
            {"cameras", Json::array()}};
  if (scene.environment) {
    json["environment"] =
        std::visit([](const auto& source) { return kind_of(source); }, scene.environment->source);
  }
  if (const WorldBounds bounds = scene.bounds(); !bounds.empty()) {
    json["bounds"] = {{"min", to_json(bounds.low)}, {"max", to_json(bounds.high)}};
  }
  for (const Camera& camera : scene.cameras) json["cameras"].push_back(describe(camera));
  return json;
}

std::string spaced(std::string key) {
  std::ranges::replace(key, '_', ' ');
  return key;
}

/// A value as readable text. A list of numbers is spelt as the options take it.
std::string as_text(const Json& value, std::string_view key) {
  if (value.is_null() || value.empty()) return "not in the file";
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  if (value.is_string()) {
    return key == "name" ? in_quotes(value.get<std::string>()) : value.get<std::string>();
  }
  if (value.is_primitive()) return value.dump();

  std::string separator = key == "size" ? "x" : ",";
  if (value.is_object()) separator = "  ";
  if (value.front().is_object()) separator = fmt::format("\n{:20}", "");
  std::string text;
  for (const auto& item : value.items()) {
    if (!text.empty()) text += separator;
    if (value.is_object()) text += spaced(item.key()) + " ";
    text += as_text(item.value(), item.key());
  }
  return text;
}

int run(InfoOptions& options) {
  const Json description = describe(options.file.read());
  if (options.json) {
    print(dataset::json_text(description));
  } else {
    for (const auto& item : description.items()) {
      print(fmt::format("{:20}{}\n", spaced(item.key()), as_text(item.value(), item.key())));
    }
  }
  return exit_status::done;
}

}  // namespace

Command info_command() {
  const auto options = std::make_shared<InfoOptions>();
  Command command{"info", "Describe a scene", options->file.declare_reading(),
                  [=] { return run(*options); }};
  command.options.push_back({"--json", "", "Print JSON", store(options->json, parse_flag)});
  return command;
}

}  // namespace lambent::cli
