#include "fuzz/readers.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "fuzz/bundle.hpp"
#include "fuzz/checkpoints.hpp"
#include "fuzz/pictures.hpp"
#include "fuzz/seeds.hpp"
#include "lambent/io/assimp/helper/fbx_document.hpp"
#include "lambent/io/load_scene.hpp"
#include "lambent/io/mesh/words.hpp"
#include "lambent/io/source_file.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent::fuzz {
namespace {

namespace fs = std::filesystem;

void require(bool holds, const std::string& problem) {
  if (!holds) throw std::logic_error(problem);
}

void require_one_line(const std::string& message) {
  require(std::ranges::none_of(message, [](unsigned char letter) { return letter < ' '; }),
          "a message has a control character: " + message);
}

// The bundle's length picks the options, so that every byte of it is still the file's.
LoadOptions options_for(std::string_view bundle, const fs::path& folder) {
  LoadOptions options{.warn = require_one_line, .asset_root = folder};
  options.on_asset = [folder](const fs::path& asset) {
    require(canonical(asset).string().starts_with(canonical(folder).string()),
            "a file outside the asset root is read: " + asset.string());
  };
  options.allow_missing_textures = bundle.size() % 2 == 1;
  if (bundle.size() % 5 != 0) options.time = 0.4 * static_cast<double>(bundle.size() % 5 - 1);
  if (bundle.size() % 3 == 0) options.variant = "0";
  if (bundle.size() % 7 == 0) options.shutter = 1;
  options.tracks_flow = bundle.size() % 14 < 2;
  return options;
}

void load_and_check(std::string_view bundle, const fs::path& path) {
  const Scene scene = load_scene(path, options_for(bundle, path.parent_path()));
  try {
    validate_shapes(scene);
    validate_lights(scene);
  } catch (const InputError& error) {
    require(false, std::string("the reader let an invalid scene through: ") + error.what());
  }
}

void read_scene(std::string_view bundle, const fs::path& path) {
  unpack(bundle, path);
  load_and_check(bundle, path);
}

void read_archive(std::string_view bundle, const fs::path& path) {
  // The importers are programs of their own.
  for (const char* extension : {".dae", ".fbx", ".usd", ".vdb"}) {
    if (in_lower_case(bundle).find(extension) != std::string::npos) return;
  }
  std::ofstream(path, std::ios::binary) << zip_of(bundle);
  load_and_check(bundle, path);
}

void read_grids(std::string_view bundle, const fs::path& path) {
  if (bundle.starts_with(" BDV")) return;  // OpenVDB's importer is a program of its own.
  std::ofstream(path, std::ios::binary)
      << (path.extension() == ".nvdb" ? with_zeros_expanded(bundle) : bundle);
  load_and_check(bundle, path);
}

void decode_arrays(const fbx::Record& record) {
  record.numbers();
  std::ranges::for_each(record.children, decode_arrays);
}

// Only our own part of the importer, since Assimp is free to crash.
void read_fbx(std::string_view bundle, const fs::path& path) {
  naming_file(path, {}, [&](const WarningSink& /*warn*/) {
    const fbx::Document document(bundle,
                                 bundle.size() % 2 == 0 ? std::optional("0") : std::nullopt);
    for (const fbx::Object* model : document.root().children("Model")) {
      for (const double time : {0.0, 0.3, 0.7, 2.0}) model->vector("Lcl Rotation", 0, time);
    }
    decode_arrays(*document.root().record);
  });
}

constexpr std::array all_readers{Reader{"stl", stl_seeds, read_scene},
                                 Reader{"off", off_seeds, read_scene},
                                 Reader{"3mf", three_mf_seeds, read_archive},
                                 Reader{"zip", zip_seeds, read_archive},
                                 Reader{"fbx", fbx_seeds, read_fbx},
                                 Reader{"pbrt", pbrt_seeds, read_scene},
                                 Reader{"xml", mitsuba_seeds, read_scene},
                                 Reader{"vol", vol_seeds, read_grids},
                                 Reader{"nvdb", nanovdb_seeds, read_grids},
                                 Reader{"gltf", gltf_seeds, read_scene},
                                 Reader{"ply", ply_seeds, read_scene},
                                 Reader{"obj", obj_seeds, read_scene},
                                 Reader{"json", json_seeds, read_scene},
                                 Reader{"image", picture_seeds, read_picture},
                                 Reader{"checkpoint", checkpoint_seeds, read_checkpoint}};

}  // namespace

const Reader& reader_named(std::string_view name) {
  const auto* reader = std::ranges::find(all_readers, name, &Reader::name);
  if (reader == all_readers.end()) throw std::invalid_argument("no reader " + std::string(name));
  return *reader;
}

std::string try_reading(const Reader& reader, std::string_view bundle, const fs::path& folder) {
  try {
    reader.read(bundle, folder / ("input." + std::string(reader.name)));
    return "";
  } catch (const InputError& error) {
    std::string message = error.what();
    require(message.find(folder.string() + "/") != std::string::npos,
            "a message names no file: " + message);
    require_one_line(message);
    return message;
  }
}

}  // namespace lambent::fuzz
