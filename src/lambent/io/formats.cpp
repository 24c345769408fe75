#include "lambent/io/formats.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/io/3mf/3mf.hpp"
#include "lambent/io/assimp/assimp.hpp"
#include "lambent/io/gltf/gltf.hpp"
#include "lambent/io/load_cache.hpp"
#include "lambent/io/mitsuba/mitsuba.hpp"
#include "lambent/io/obj/obj.hpp"
#include "lambent/io/off/off.hpp"
#include "lambent/io/pbrt/pbrt.hpp"
#include "lambent/io/ply/ply.hpp"
#include "lambent/io/stl/stl.hpp"
#include "lambent/io/usd/usd.hpp"
#include "lambent/io/volume/volume.hpp"
#include "lambent/io/zip/zip.hpp"
#include "lambent/scene/orientation.hpp"

namespace lambent {
namespace {

/// For a reader that ignores the time, so that the cache can keep its whole result.
template <auto Read>
auto still(const std::filesystem::path& path, const LoadOptions& options) {
  if (!options.cache) return Read(path, options);
  const std::string key = fmt::format("{}#{}", path.string(), options.point_size.value_or(0));
  return *load_once(options, key, [&] { return Read(path, options); });
}

constexpr auto formats = std::to_array<ModelFormat>({
    {".glb", load_gltf, {"glTF"}, UpAxis::y, measure_gltf},
    {".gltf", load_gltf, {"{"}, UpAxis::y, measure_gltf},
    {".fbx", load_with_assimp, {"Kaydara FBX", "; FBX"}},
    {".dae", load_with_assimp, {"<?xml", "<COLLADA"}},
    {".obj", still<load_obj>},
    {".usdz", load_usd},
    {".usd", load_usd},
    {".usdc", load_usd, {"PXR-USDC"}},
    {".usda", load_usd, {"#usda"}},
    {".3mf", still<load_3mf>, {}, UpAxis::z},
    {".ply", still<load_ply>, {"ply"}, UpAxis::y, still<measure_ply>},
    {".stl", still<load_stl>, {"solid"}, UpAxis::z},
    {".off", still<load_off>, {"OFF", "COFF"}},
    {".nvdb", still<load_volume>, {"NanoVDB"}},
    {".vdb", still<load_volume>, {"BDV"}},
    {".vol", still<load_volume>, {"VOL"}},
    {.extension = ".pbrt",
     .load = still<load_pbrt>,
     .up = std::nullopt,
     .is_whole_scene = is_whole_pbrt_scene},
    {.extension = ".xml",
     .load = still<load_mitsuba>,
     .up = std::nullopt,
     .is_whole_scene = is_mitsuba_scene},
    {".zip", load_zip, {"PK"}, std::nullopt},
});

constexpr auto other_extensions = std::to_array<std::string_view>(
    {".3dm", ".3ds",  ".amf", ".c4d", ".drc", ".ifc",  ".iges", ".igs",
     ".lwo", ".ma",   ".max", ".mb",  ".pcd", ".pmx",  ".skp",  ".splat",
     ".spz", ".step", ".stp", ".vox", ".vrm", ".vrml", ".wrl",  ".x3d"});
constexpr auto compression_extensions =
    std::to_array<std::string_view>({".bz2", ".gz", ".xz", ".zst"});

std::optional<std::string_view> advice_for(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  if (extension == ".blend") {
    return R"(convert it to glTF: blender -b model.blend --python-expr "import bpy; )"
           R"x(bpy.ops.export_scene.gltf(filepath='model.glb', export_apply=True)")x";
  }
  if (extension == ".abc")
    return "import the Alembic file into Blender, and export it as USD or glTF";
  if (std::ranges::count(other_extensions, extension) > 0) return "convert it to glTF";
  if (std::ranges::count(compression_extensions, extension) > 0 &&
      (find_model_format(file.stem()) != nullptr || advice_for(file.stem()))) {
    return "decompress it first";
  }
  return std::nullopt;
}

}  // namespace

Scene ModelFormat::load_upright(const std::filesystem::path& path,
                                const LoadOptions& options) const {
  Scene scene = load(path, options);
  if (up && options.model_up.value_or(*up) == UpAxis::z) stand_upright(scene, UpAxis::z);
  return scene;
}

std::span<const ModelFormat> model_formats() { return formats; }

const ModelFormat* find_model_format(const std::filesystem::path& file) {
  const auto* format = std::ranges::find(formats, extension_of(file), &ModelFormat::extension);
  return format == formats.end() ? nullptr : format;
}

bool is_model(const std::filesystem::path& file,
              const std::function<std::string(size_t)>& read_start) {
  const ModelFormat* format = find_model_format(file);
  return format != nullptr &&
         (format->is_whole_scene == nullptr || format->is_whole_scene(read_start(1 << 16)));
}

std::optional<std::string> refusal_of_format(const std::filesystem::path& file) {
  const std::optional<std::string_view> advice = advice_for(file);
  if (!advice) return std::nullopt;
  return fmt::format("Lambent does not read {} files; {}", extension_of(file), *advice);
}

}  // namespace lambent
