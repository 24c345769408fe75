#include "cli/batch/transforms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numbers>

#include "cli/output.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/image/codes.hpp"
#include "lambent/io/json/json_value.hpp"
#include "lambent/io/picture_file.hpp"

namespace lambent::cli {
namespace {

using OrderedJson = nlohmann::ordered_json;

/// As COLMAP and Nerfstudio name them.
constexpr auto perspective_models = std::to_array<std::string_view>(
    {"SIMPLE_PINHOLE", "PINHOLE", "SIMPLE_RADIAL", "RADIAL", "OPENCV", "FULL_OPENCV"});

/// A frame's intrinsics come before the file's.
struct Intrinsics {
  JsonValue frame, root;

  std::optional<double> find(std::string_view key, double low = 1e-9, double high = 1e9) const {
    std::optional<JsonValue> value = frame.find(key);
    if (!value) value = root.find(key);
    return value ? std::optional(value->number(low, high)) : std::nullopt;
  }

  /// How much of the world the picture spans at unit distance, along "x" or "y".
  std::optional<double> span(const std::string& axis) const {
    const std::optional<double> focal_length = find("fl_" + axis);
    const std::optional<double> pixels = find(axis == "x" ? "w" : "h");
    const bool has_own_angle = frame.find("camera_angle_" + axis) && !frame.find("fl_" + axis);
    if (focal_length && pixels && !has_own_angle) return *pixels / *focal_length;
    const std::optional<double> angle = find("camera_angle_" + axis, 1e-6, std::numbers::pi - 1e-3);
    return angle ? std::optional(2 * std::tan(*angle / 2)) : std::nullopt;
  }

  bool is_perspective() const {
    std::optional<JsonValue> model = frame.find("camera_model");
    if (!model) model = root.find("camera_model");
    return !model || std::ranges::count(perspective_models, model->string()) > 0;
  }

  bool is_plain() const {
    const auto is_off = [&](const char* key, double wanted, double tolerance) {
      return std::abs(find(key, -1e9).value_or(wanted) - wanted) > tolerance;
    };
    const auto is_off_centre = [&](const char* key, const char* side) {
      return find(side) && is_off(key, *find(side) / 2, 0.01);
    };
    const std::optional<double> focal_length = find("fl_x");
    return !is_off_centre("cx", "w") && !is_off_centre("cy", "h") &&
           !(focal_length && is_off("fl_y", *focal_length, 1e-5 * *focal_length)) &&
           !is_off("k1", 0, 0) && !is_off("k2", 0, 0) && !is_off("k3", 0, 0) &&
           !is_off("p1", 0, 0) && !is_off("p2", 0, 0);
  }
};

Camera read_pose(const JsonValue& matrix, bool z_is_up) {
  if (matrix.size() != 3 && matrix.size() != 4) matrix.fail("expected 4 rows of 4 numbers");
  const std::array rows{matrix[0].numbers<4>(), matrix[1].numbers<4>(), matrix[2].numbers<4>()};
  if (matrix.size() == 4) {
    // A matrix that was inverted in single precision is a little off.
    const auto [x, y, z, w] = matrix[3].numbers<4>();
    if (length(Vec3d{x, y, z}) + std::abs(w - 1) > 1e-5) {
      matrix.fail("the last row must be 0, 0, 0, 1; perhaps the matrix is transposed");
    }
  }
  const auto column = [&](size_t i) {
    return z_is_up ? Vec3d{rows[0][i], rows[2][i], -rows[1][i]}
                   : Vec3d{rows[0][i], rows[1][i], rows[2][i]};
  };
  const Vec3d up = normalize(column(1));
  const Vec3d back = normalize(column(2));
  if (!(dot(cross(normalize(column(0)), up), back) > 0.999)) {
    matrix.fail("its axes must be at right angles, and right-handed");
  }
  return {
      .look_from = column(3), .look_at = column(3) - back * max(length(column(3)), 1.0), .up = up};
}

GivenViews read_views(const JsonValue& root, std::optional<Size> size, Size usual_size,
                      bool z_is_up, const WarningSink& warn) {
  const JsonValue frames = root.at("frames");
  if (frames.size() == 0 || frames.size() > most_views) {
    frames.fail(fmt::format("expected 1 to {} frames", most_views));
  }
  const auto side = [&](const char* key) {
    return static_cast<uint32_t>(
        Intrinsics{frames[0], root}.find(key, 1, image_side_range.high).value_or(0));
  };
  const Size stated{side("w"), side("h")};
  GivenViews views{.size = size.value_or(stated.area() > 0 ? stated : usual_size)};
  bool is_plain = true;
  for (const JsonValue& frame : frames.elements()) {
    const Intrinsics intrinsics{frame, root};
    if (!intrinsics.is_perspective()) frame.fail("its camera_model must be PINHOLE or OPENCV");
    const std::optional<double> across = intrinsics.span("x");
    const std::optional<double> height =
        across ? *across * views.size.height / views.size.width : intrinsics.span("y");
    if (!height) frame.fail("it has no field of view: give camera_angle_x, or fl_x and w");
    views.cameras.push_back(read_pose(frame.at("transform_matrix"), z_is_up));
    views.cameras.back().fov = 360 / std::numbers::pi * std::atan(*height / 2);
    is_plain &= intrinsics.is_plain();
  }
  if (!is_plain) warn("lens distortion, shift and pixels that are not square are ignored");
  return views;
}

OrderedJson triple_json(Vec3d v) { return {v.x, v.y, v.z}; }

OrderedJson intrinsics_json(const Camera& camera, Size size) {
  const double focal_length = size.height / camera.height_at(1);
  return {{"camera_angle_x", 2 * std::atan(size.width / focal_length / 2)},
          {"camera_angle_y", radians(camera.fov)},
          {"fl_x", focal_length},
          {"fl_y", focal_length},
          {"cx", size.width / 2.0},
          {"cy", size.height / 2.0},
          {"w", size.width},
          {"h", size.height}};
}

OrderedJson frame_json(const ViewSet& views, size_t index) {
  const Camera& camera = views.cameras[index];
  const auto [right, up, back] = camera.axes();
  OrderedJson frame{{"file_path", views.pictures[index]}};
  for (const Aov aov : views.layers.members()) {
    frame[fmt::format("{}_file_path", name_of(aov))] = file_of_layer(views.pictures[index], aov);
  }
  if (!views.seeds.empty()) frame["seed"] = views.seeds[index];
  if (camera.fov != views.cameras[0].fov) frame.update(intrinsics_json(camera, views.size));
  OrderedJson& matrix = frame["transform_matrix"];
  for (int i = 0; i < 3; ++i) matrix.push_back({right[i], up[i], back[i], camera.look_from[i]});
  matrix.push_back({0.0, 0.0, 0.0, 1.0});
  return frame;
}

}  // namespace

GivenViews read_transforms(const std::filesystem::path& path, std::optional<Size> size,
                           Size usual_size, bool z_is_up, const WarningSink& warn) {
  const std::string text = read_file(path);
  try {
    return read_views(JsonValue::parse(text), size, usual_size, z_is_up,
                      [&](const std::string& problem) { warn(path.string() + ": " + problem); });
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

std::string transforms_text(const ViewSet& views) {
  OrderedJson root = intrinsics_json(views.cameras[0], views.size);
  const std::string extension = extension_of(views.pictures[0]);
  if (views.layers.has(Aov::depth) && (extension == ".png" || extension == ".ppm")) {
    root["integer_depth_scale"] = scale_reaching(views.deepest);
  }
  if (!views.bounds.empty()) {
    root["bounds"] = {triple_json(views.bounds.low), triple_json(views.bounds.high)};
  }
  root["normalization"] = {{"scale", views.normalization.scale},
                           {"offset", triple_json(views.normalization.offset)}};
  for (size_t i = 0; i < views.cameras.size(); ++i) root["frames"].push_back(frame_json(views, i));
  return json_text(root);
}

}  // namespace lambent::cli
