#include "lambent/io/picture_file.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "lambent/io/file.hpp"
#include "lambent/io/image/exr.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/io/image/npy.hpp"
#include "lambent/io/image/pfm.hpp"
#include "lambent/io/image/png.hpp"
#include "lambent/io/image/ppm.hpp"
#include "lambent/io/output_file.hpp"
#include "lambent/io/scene_json/writer.hpp"

namespace lambent {
namespace {

namespace fs = std::filesystem;

fs::path beside(const fs::path& path, std::string_view name, const fs::path& extension) {
  return fs::path(path).replace_extension(std::string(name) + extension.string());
}

fs::path file_of_names(const fs::path& path) { return beside(path, "ids", ".json"); }

ExrNotes exr_notes_of(const Picture& picture) {
  const Camera& camera = picture.camera;
  const double height = camera.height_at(1);
  const Size size = picture.color.size();
  const auto [x, y] = camera.principal_point(size);
  ExrNotes notes{
      .camera = ExrCamera{camera.to_world(picture.settings.world_up),
                          height * size.width / size.height, height,
                          camera.orthographic_height.has_value(), x / size.width, y / size.height},
      .texts = {{"lambent:camera", scene_json::camera_text(camera)},
                {"lambent:render", scene_json::settings_text(picture.settings)}}};
  if (picture.names) notes.texts["lambent:ids"] = names_text(*picture.names);
  return notes;
}

void write_coded(const fs::path& picture_path, const CodedAov& coded) {
  const bool is_png = takes_bitmap(picture_path);
  const auto encode = [&](const auto& pixels) {
    return is_png ? encode_png(pixels) : encode_ppm(pixels);
  };
  write_file(file_of_aov(picture_path, coded.aov), std::visit(encode, coded.pixels));
}

std::string npy_of(const AovImage& image) {
  std::vector<size_t> shape{image.size.height, image.size.width};
  if (image.channel_count() > 1) shape.push_back(image.channel_count());
  return encode_npy(shape, image.values);
}

void write_aovs(const fs::path& path, const Picture& picture, const PictureSeries& series) {
  const bool is_npy = extension_of(path) == ".npy";
  const bool takes_floats = is_npy || extension_of(path) == ".pfm";
  for (const AovImage& image : picture.layers) {
    if (takes_floats) {
      write_file(file_of_aov(path, image.aov), is_npy ? npy_of(image) : encode_pfm(image));
    } else if (std::ranges::count(picture.coded_aovs, image.aov, &CodedAov::aov) == 0) {
      write_coded(path, to_codes(image, picture.code_range(image.aov, series)));
    }
  }
  if (takes_floats) return;
  for (const CodedAov& coded : picture.coded_aovs) write_coded(path, coded);
}

void write_flows(const fs::path& path, const Picture& picture) {
  if (picture.find(Aov::flow) == nullptr)
    throw InputError(path.string() + ": the picture has no AOV flow");
  for (const AovImage& image : picture.layers) {
    if (image.aov != Aov::flow && image.aov != Aov::backward_flow) continue;
    std::string bytes = "PIEH";
    bytes.append(reinterpret_cast<const char*>(&image.size), sizeof image.size);
    bytes.append(reinterpret_cast<const char*>(image.values.data()),
                 std::span(image.values).size_bytes());
    write_file(file_of_aov(path, image.aov), bytes);
  }
}

}  // namespace

bool is_flow_file(const fs::path& path) { return extension_of(path) == ".flo"; }

fs::path file_of_aov(const fs::path& path, Aov aov) {
  if (extension_of(path) == ".exr" || (is_flow_file(path) && aov != Aov::backward_flow))
    return path;
  // JPEG and WebP have no 16 bits for its codes.
  const bool needs_png = takes_bitmap(path) && extension_of(path) != ".png";
  return beside(path, name_of(aov), needs_png ? ".png" : path.extension());
}

std::vector<fs::path> files_of_picture(const fs::path& path, AovSet aovs,
                                       const PictureSeries& series) {
  std::vector<fs::path> files{path};
  for (const Aov aov : aovs.members()) {
    if (fs::path file = file_of_aov(path, aov); file != path) files.push_back(std::move(file));
  }
  if (aovs.has_ids() && !series.shares_names) files.push_back(file_of_names(path));
  return files;
}

void check_picture_output(const fs::path& path, Size size, const Settings& settings) {
  if (!is_flow_file(path)) check_image_output(path, size, settings.transparent);
  for (const fs::path& file : files_of_picture(path, settings.aov)) check_writable(file);
}

void write_picture(const fs::path& path, const Picture& picture, const PictureSeries& series) {
  if (extension_of(path) == ".exr") {
    write_file(path,
               encode_exr(picture.color, picture.alpha, picture.layers, exr_notes_of(picture)));
  } else if (is_flow_file(path)) {
    write_flows(path, picture);
  } else {
    if (takes_bitmap(path) && !picture.display.pixels().empty()) {
      write_bitmap(path, picture.display,
                   picture.settings.transparent && !picture.settings.display.background);
    } else {
      write_image(path, picture.color, picture.settings.display, picture.alpha);
    }
    write_aovs(path, picture, series);
  }
  if (picture.names && !series.shares_names) {
    write_file(file_of_names(path), names_text(*picture.names) + "\n");
  }
}

std::string names_text(const IdNames& names) {
  const auto by_id = [](const std::vector<std::string>& list) {
    nlohmann::json table = list;
    table[0] = nullptr;
    return table;
  };
  return nlohmann::json{{name_of(Aov::object_id), by_id(names.objects)},
                        {name_of(Aov::material_id), by_id(names.materials)}}
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace lambent
