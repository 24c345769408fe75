#include "lambent/io/load_scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/base/names.hpp"
#include "lambent/geometry/tangents.hpp"
#include "lambent/geometry/tracks.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/formats.hpp"
#include "lambent/io/load_cache.hpp"
#include "lambent/io/mesh/words.hpp"
#include "lambent/io/scene_json/scene_json.hpp"
#include "lambent/scene/parts.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent {
namespace {

/// `also` lists the other extensions that the caller takes.
const ModelFormat& format_of(std::string_view what, std::string also,
                             const std::filesystem::path& path) {
  if (const ModelFormat* format = find_model_format(path)) return *format;
  if (const auto refusal = refusal_of_format(path))
    throw InputError(fmt::format("{}: {}", path.string(), *refusal));

  for (const ModelFormat& each : model_formats()) {
    also += fmt::format("{}{}", also.empty() ? "" : ", ", each.extension);
  }
  throw InputError(
      fmt::format("{}: the name of a {} must end in one of {}", path.string(), what, also));
}

const ModelFormat& format_named(const std::string& name) {
  std::vector<std::string_view> names;
  for (const ModelFormat& format : model_formats()) names.push_back(format.extension.substr(1));
  return model_formats()[find_name("format", in_lower_case(name), names)];
}

const ModelFormat& format_by_magic(std::string_view bytes) {
  bytes = without_byte_order_mark(bytes);
  bytes.remove_prefix(min(bytes.find_first_not_of(" \t\r\n"), bytes.size()));
  const auto starts_bytes = [&](std::string_view magic) {
    return !magic.empty() && bytes.starts_with(magic);
  };
  for (const ModelFormat& format : model_formats()) {
    if (std::ranges::any_of(format.magics, starts_bytes)) return format;
  }
  throw InputError(
      R"(the first bytes do not tell the model's format; give it, such as "obj" or "stl")");
}

/// Returns options that confine the model to its own folders (see AssetScope).
LoadOptions for_model(const std::filesystem::path& path, LoadOptions options) {
  options.model = path;
  return options;
}

Scene load_model(const ModelFormat& format, const std::filesystem::path& path,
                 const LoadOptions& options) {
  if (const auto size = options.point_size;
      size && !(*size >= smallest_point_size && *size <= largest_point_size)) {
    throw InputError(fmt::format("point_size: expected a number from {} to {}", smallest_point_size,
                                 largest_point_size));
  }
  const bool is_users_own =
      format.is_whole_scene != nullptr && options.is_named && !options.model_bytes;
  return format.load_upright(path, is_users_own ? options : for_model(path, options));
}

// A JSON scene cannot place another JSON scene, which rules out cycles.
Scene load_placed_model(const std::filesystem::path& path, const LoadOptions& options) {
  return load_model(format_of("placed model", "", path), path, options);
}

SceneSize measure_placed_model(const std::filesystem::path& path, const LoadOptions& options) {
  return format_of("placed model", "", path).measure(path, for_model(path, options));
}

const ModelReader& placed_models() {
  static const ModelReader reader{load_placed_model, measure_placed_model};
  return reader;
}

/// Without its additions.
EditedScene read_file_as_it_is(const std::filesystem::path& path, const LoadOptions& options) {
  const bool is_model = extension_of(path) != ".json";
  EditedScene edited =
      is_model ? EditedScene{{path, options},
                             load_model(format_of("scene", ".json", path), path, options)}
               : load_scene_json(path, options, load_placed_model, measure_placed_model);
  // Another renderer's scene has an environment.
  edited.scene.is_model = is_model && !edited.scene.environment;
  return edited;
}

/// A normal map that an edit adds needs them too.
void add_tangents(EditedScene& edited) {
  Scene& scene = edited.scene;
  add_missing_tangents(scene);
  const auto adds_normals = [](const PartEdit& edit) { return edit.textures.contains("normal"); };
  if (std::ranges::none_of(edited.edits[PartKind::material], adds_normals)) return;
  const auto by_material = Parts(scene).edits_by_part(PartKind::material, edited.edits);
  for (Mesh& mesh : scene.meshes) {
    const auto edit = by_material.find(mesh.material);
    if (edit != by_material.end() && adds_normals(edit->second) && mesh.tangents.empty())
      generate_tangents(mesh, 0);
  }
}

/// `read(options)` gives the scene at the options' time, without its additions.
template <class Read>
EditedScene load_in_motion(const std::filesystem::path& path, const LoadOptions& options,
                           const Read& read) {
  if (!(options.shutter.value_or(0) >= 0 && options.shutter.value_or(0) <= 1))
    throw InputError("shutter: expected a number from 0 to 1");
  if (!(options.fps > 0 && options.fps < infinity))
    throw InputError("fps: expected a number above 0");
  LoadOptions posing = options;
  const auto load_pose = [&] {
    EditedScene pose = read(posing);
    construct(pose, placed_models());
    return pose;
  };
  if (!posing.cache && (options.shutter > 0 || options.tracks_flow))
    posing.cache = std::make_shared<LoadCache>();
  EditedScene edited = load_pose();
  edited.base.options.cache = options.cache;
  Scene& scene = edited.scene;
  // A JSON scene's base may have given these.
  const double shutter = edited.base.options.shutter.value_or(0);
  const std::optional<double> given_time = edited.base.options.time;
  const bool tracks_flow = options.tracks_flow || scene.settings.aov.has_flow();
  if (scene.animation_seconds > 0 && (shutter > 0 || tracks_flow)) {
    if (!posing.cache) posing.cache = std::make_shared<LoadCache>();
    // Further poses would only repeat the warnings and the files.
    posing.warn = LoadOptions{}.warn;
    posing.on_asset = LoadOptions{}.on_asset;
    posing.on_lookup = LoadOptions{}.on_lookup;
    const auto pose_at = [&](double frames) {
      posing.time = given_time.value_or(0) + frames / options.fps;
      return load_pose().scene;
    };
    if (!given_time) scene = pose_at(0);
    add_motion(scene, shutter, tracks_flow, pose_at,
               [&](const std::string& problem) { options.warn(path.string() + ": " + problem); });
  }
  scene.lacks_neighbours = scene.animation_seconds > 0 && !tracks_flow;
  // Last, because a JSON scene can give a placed model a material that needs them.
  add_tangents(edited);
  return edited;
}

}  // namespace

bool is_model_file(const std::filesystem::path& path) { return find_model_format(path) != nullptr; }

Scene load_model_bytes(std::string_view bytes, const std::optional<std::string>& format,
                       LoadOptions options) {
  limits::file_bytes.check(bytes.size());
  const ModelFormat& chosen = format ? format_named(*format) : format_by_magic(bytes);
  options.model_bytes = bytes;
  // It is read as if it lay in the asset root, by a name that messages can show.
  return load_scene(options.asset_root.value_or("") / fmt::format("<bytes>{}", chosen.extension),
                    options);
}

EditedScene load_edited_scene(const std::filesystem::path& path, const LoadOptions& options) {
  return load_in_motion(
      path, options, [&](const LoadOptions& posing) { return read_file_as_it_is(path, posing); });
}

EditedScene load_construction(const SceneSource& base, const Additions& additions,
                              const Edits& edits, const Scene* given) {
  return load_in_motion(base.file, base.options, [&](const LoadOptions& posing) {
    EditedScene edited = given != nullptr ? EditedScene{{base.file, posing}, *given}
                                          : read_file_as_it_is(base.file, posing);
    edited.additions = additions;
    edited.edits = edits;
    return edited;
  });
}

Scene load_scene(const std::filesystem::path& path, const LoadOptions& options) {
  EditedScene edited = load_edited_scene(path, options);
  if (edited.edits != Edits{}) {
    const Parts parts(edited.scene, edited.own_parts);
    for (const PartKind kind : part_kinds) {
      parts.apply(kind, edited.edits, edited.scene, [&](const std::string& problem) {
        options.warn(path.string() + ": " + problem);
      });
    }
    try {
      validate_shapes(edited.scene);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: edits: {}", path.string(), error.what()));
    }
  }
  return std::move(edited.scene);
}

}  // namespace lambent
