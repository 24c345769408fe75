// A recipe says how each model of a data set is shown: its cameras, lights, settings and files.
// docs/recipes.md describes every field.
//
// Each struct lists its fields once, in `for_each_field`. Recipe files, their schema, the options
// of `batch` and what a batch's folder stores all work from that list. An unset field has the
// default that its help names.
#pragma once

#include <filesystem>
#include <set>

#include "lambent/scene/framing.hpp"
#include "lambent/scene/view.hpp"

namespace lambent {

/// A number that is drawn between two ends. With equal ends it is fixed.
struct Varying {
  double low = 0, high = 0;

  Varying(double value = 0) : low(value), high(value) {}  // NOLINT(google-explicit-constructor)
  Varying(double from, double to) : low(from), high(to) {}

  bool is_fixed() const { return low == high; }
  double at(double share) const { return low + (high - low) * share; }
};
using VaryingPoint = std::array<Varying, 3>;

struct RecipeField {
  std::string_view option{};      ///< On the command line, if it has one.
  std::string_view value_name{};  ///< For that option's help, unless it has `choices`.
  Range<double> range{-1e30, 1e30};
  /// The names of an enumeration's values, of false and true, or those that a string may have.
  std::span<const std::string_view> choices{};
  bool is_required = false;
};

/// How often a `Varying` is drawn.
enum class Per : uint8_t { model, view };
inline constexpr std::array<std::string_view, 2> per_names{"model", "view"};

inline constexpr uint32_t most_views = 100'000;
inline constexpr uint32_t last_frame_number = 1'000'000'000;
inline constexpr Range<double> fov_range{0.0001, 179.9};
inline constexpr Range<double> length_range{1e-30, 1e30};
inline constexpr Range<double> azimuth_range{-1e6, 1e6};
inline constexpr Range<double> elevation_range{-90, 90};

enum class Measure : uint8_t { side, diagonal, sphere };
inline constexpr std::array<std::string_view, 3> measure_names{"side", "diagonal", "sphere"};

/// What is done to a model before it is shown.
struct ModelRules {
  // `LoadOptions` overrides these four, and has their options.
  std::optional<UpAxis> model_up;
  std::optional<double> at;
  std::optional<double> point_size;
  std::optional<double> shutter;
  std::optional<bool> normalize;  ///< By default, whether either of the next two is set.
  std::optional<Measure> normalize_by;
  std::optional<double> normalize_to;
  std::optional<Range<uint32_t>> frames;
  std::optional<double> fps;
  // Unset, each of these is false, or true in a folder that Lambent 0.2 began.
  std::optional<bool> keep_file_lights, hide_back_faces, share_noise, trust_lights,
      count_degenerate;

  static void for_each_field(auto&& visit) {
    static constexpr std::array<std::string_view, 2> lights{"drop", "keep"};
    static constexpr std::array<std::string_view, 2> faces{"show", "hide"};
    static constexpr std::array<std::string_view, 2> noise{"separate", "shared"};
    using M = ModelRules;
    visit("model_up", "Which way is up in the models' files (default: as each says)", &M::model_up,
          {.choices = up_axis_names});
    visit("at", "Pose each model at this time in its animation, in seconds", &M::at,
          {.range = {0, 1e9}});
    visit("point_size", "The diameter of a cloud's points, before normalizing", &M::point_size,
          {.range = {1e-12, 1e12}});
    visit("shutter", "Blur what moves, over this share of a frame", &M::shutter, {.range = {0, 1}});
    visit("normalize", "Fit each model into the unit cube about the origin", &M::normalize,
          {"--normalize"});
    visit("normalize_by",
          "Normalize by the longest side, the diagonal or the bounding sphere (default: side)",
          &M::normalize_by, {.option = "--normalize-by", .choices = measure_names});
    visit("normalize_to", "The length that this side, diagonal or diameter gets (default: 1)",
          &M::normalize_to, {"--normalize-to", "X", {1e-6, 1e6}});
    visit("frames", "Render these frames of each model's animation from every view", &M::frames,
          {"--frames", "FIRST:LAST", {0, last_frame_number}});
    visit("fps", "Frames in a second (default: 24)", &M::fps, {"--fps", "X", {1e-6, 1e6}});
    visit("file_lights",
          "What to do with a model's point, spot and directional lights (default: drop)",
          &M::keep_file_lights, {.option = "--file-lights", .choices = lights});
    visit("back_faces",
          "What to do with the backs of a model's single-sided materials (default: show)",
          &M::hide_back_faces, {.option = "--back-faces", .choices = faces});
    visit("noise", "A seed for each model and view, or --seed for all (default: separate)",
          &M::share_noise, {.option = "--noise", .choices = noise});
    visit("trust_lights", "Add no studio to a model that has a camera and any light, however faint",
          &M::trust_lights, {"--trust-lights"});
    visit("count_degenerate", "Count faces with no area in a model's bounds", &M::count_degenerate,
          {"--count-degenerate"});
  }
};

enum class ViewLayout : uint8_t { orbit, sphere, hammersley, random };
inline constexpr std::array<std::string_view, 4> view_layout_names{"orbit", "sphere", "hammersley",
                                                                   "random"};
enum class FovSpacing : uint8_t { angle, solid_angle };
inline constexpr std::array<std::string_view, 2> fov_spacing_names{"angle", "solid-angle"};

/// Where a camera is, seen from the model, in degrees. An azimuth of 0 is in front of it, and 90 is
/// towards +X.
struct Angles {
  double azimuth = 0, elevation = 0;
  std::string name{};
};

/// The cameras around each model.
struct CameraRig {
  std::optional<uint32_t> views;
  std::optional<ViewLayout> layout;
  std::vector<Angles> angles;
  std::optional<Varying> azimuth, elevation;
  std::optional<double> share_below;
  std::optional<Varying> distance, fov;
  std::optional<FovSpacing> fov_spacing;
  std::optional<bool> orthographic;
  std::optional<Varying> orthographic_height;
  std::optional<VaryingPoint> look_at;
  std::optional<Framing> framing;
  std::optional<Per> per;
  std::optional<std::filesystem::path> transforms;
  std::optional<UpAxis> transforms_up;

  bool is_orbit() const { return layout.value_or(ViewLayout::orbit) == ViewLayout::orbit; }
  bool is_orthographic() const { return orthographic.value_or(orthographic_height.has_value()); }

  static void for_each_field(auto&& visit) {
    using C = CameraRig;
    visit("views", "Pictures of each model (default: 8, or all that are listed)", &C::views,
          {"--views", "N", {1, most_views}});
    visit("layout", "Where the cameras are; sphere is a Fibonacci lattice (default: orbit)",
          &C::layout, {.option = "--layout", .choices = view_layout_names});
    visit("angles", "In place of a layout, each camera's azimuth and elevation, and maybe a name",
          &C::angles, {"--angles", "'AZ,EL[,NAME] ...'"});
    visit("azimuth", "Turns all cameras together about the up axis, in degrees", &C::azimuth,
          {"--azimuth", "A[:B]", azimuth_range});
    visit(
        "elevation",
        "An orbit's degrees above the horizon (default: 20), or the zone that another layout fills",
        &C::elevation, {"--elevation", "A[:B]", elevation_range});
    visit("share_below", "The share of a sphere's views that is below the horizon (default: 0.5)",
          &C::share_below, {"--share-below", "X", {0, 1}});
    visit("distance", "From a camera to what it looks at (default: the model just fits)",
          &C::distance, {"--distance", "A[:B]", length_range});
    visit("fov", "The vertical field of view, in degrees (default: 40)", &C::fov,
          {"--fov", "A[:B]", fov_range});
    visit("fov_spacing", "What is even when a field is drawn (default: angle)", &C::fov_spacing,
          {.option = "--fov-spacing", .choices = fov_spacing_names});
    visit("orthographic", "Use orthographic cameras", &C::orthographic, {"--orthographic"});
    visit("orthographic_height",
          "The height of an orthographic view (default: the model just fits)",
          &C::orthographic_height, {"--orthographic-height", "A[:B]", length_range});
    visit("look_at", "The point that is looked at, from the model's middle", &C::look_at,
          {"--look-at", "X,Y,Z"});
    visit("framing", "Fit all views around the bounds, or each to the silhouette (default: sphere)",
          &C::framing, {.option = "--framing", .choices = framing_names});
    visit("per", "How often the cameras' ranges are drawn (default: view)", &C::per,
          {.option = "--cameras-per", .choices = per_names});
    visit("transforms", "Take the cameras from a NeRF-style transforms.json", &C::transforms,
          {"--transforms", "FILE"});
    visit("transforms_up", "Which way is up in that file (default: as it says, or --world-up)",
          &C::transforms_up, {.option = "--transforms-up", .choices = up_axis_names});
  }
};

/// A named set of views, such as "train". What it leaves unset is as in the recipe's cameras.
struct Split : CameraRig {
  std::string name;

  static void for_each_field(auto&& visit) {
    visit("name", "Letters, digits, - and _", &Split::name, {.is_required = true});
    CameraRig::for_each_field(visit);
  }
};

enum class LampType : uint8_t { point, sun, area };
inline constexpr std::array<std::string_view, 3> lamp_type_names{"point", "sun", "area"};
enum class Anchor : uint8_t { world, camera };
inline constexpr std::array<std::string_view, 2> anchor_names{"world", "camera"};

/// A light that no camera sees, in Blender's units.
struct Lamp {
  LampType type = LampType::point;
  std::optional<Varying> power;
  std::optional<VaryingPoint> color;
  std::optional<Varying> size;
  std::optional<VaryingPoint> position;
  std::optional<Varying> azimuth, elevation, distance;
  std::optional<VaryingPoint> direction, up;
  std::optional<Anchor> fixed_to;
  std::optional<Per> per;

  static void for_each_field(auto&& visit) {
    visit("type", "What kind of light it is", &Lamp::type,
          {.choices = lamp_type_names, .is_required = true});
    visit("power", "Watts (default: 100), or a sun's irradiance (default: 3)", &Lamp::power,
          {.range = {0, 1e12}});
    visit("color", "Linear RGB that multiplies the power", &Lamp::color, {.range = {0, 1e6}});
    visit("size", "An area light's side (default: 1), or a sun's diameter in degrees (default: 0)",
          &Lamp::size, {.range = {0, 1e9}});
    visit("position", "Where it is, or where a sun shines from", &Lamp::position, {});
    visit("azimuth", "In place of a position, in degrees around the model (default: 0)",
          &Lamp::azimuth, {.range = azimuth_range});
    visit("elevation", "Likewise, in degrees above it (default: 45)", &Lamp::elevation,
          {.range = elevation_range});
    visit("distance", "Likewise, from its middle (default: 3)", &Lamp::distance,
          {.range = length_range});
    visit("direction", "In which a sun or an area light shines (default: at the model's middle)",
          &Lamp::direction, {});
    visit("up", "Along an area light's side (default: the up axis)", &Lamp::up, {});
    visit("fixed_to", "Whose axes those are in (default: world)", &Lamp::fixed_to,
          {.choices = anchor_names});
    visit("per", "How often its ranges are drawn (default: as for all lights)", &Lamp::per,
          {.choices = per_names});
  }
};

struct Lighting {
  std::optional<std::string> environment;
  std::optional<Varying> rotation, strength;
  std::vector<Lamp> lamps;
  std::optional<Per> per;
  std::optional<Rgb> background;

  static void for_each_field(auto&& visit) {
    using L = Lighting;
    visit("environment",
          "The light from all around: a map, a folder of maps to draw from, R,G,B, studio, sky or "
          "none",
          &L::environment, {"--env", "FILE|DIR|R,G,B|studio|sky|none"});
    visit("rotation", "Turns the environment about the up axis, in degrees", &L::rotation,
          {"--env-rotation", "A[:B]", azimuth_range});
    visit("strength", "Multiplies the environment", &L::strength,
          {"--env-strength", "A[:B]", {0, 1e12}});
    visit("lamps", "Lights that no camera sees", &L::lamps, {"--light", "'TYPE KEY=VALUE ...'"});
    visit("per", "How often a map and the lights' ranges are drawn (default: model)", &L::per,
          {.option = "--lights-per", .choices = per_names});
    visit("background", "The linear colour behind the model in 8-bit pictures. It gives no light",
          &L::background, {"--background", "R,G,B", {0, 1}});
  }
};

/// An 8-bit picture that is made of AOVs.
struct AovPicture {
  std::string file;
  std::vector<std::string> channels;
  std::optional<double> scale, offset;
  std::optional<bool> alpha;

  static void for_each_field(auto&& visit) {
    using A = AovPicture;
    visit("file", "Its name, such as {view}_normal.png, in PNG, JPEG or WebP", &A::file,
          {.is_required = true});
    visit("channels", "Up to three, such as normal, position.x, -position.y, alpha or 1",
          &A::channels, {.is_required = true});
    visit("scale", "Multiplies an AOV's values (default: 1, or 0.5 for normals)", &A::scale, {});
    visit("offset", "Is then added (default: 0, or 0.5 for normals)", &A::offset, {});
    visit("alpha", "Whether it has alpha (default: if the picture and the format have it)",
          &A::alpha, {});
  }
  friend bool operator==(const AovPicture&, const AovPicture&) = default;
};

enum class CameraFormat : uint8_t { trellis, nerf, colmap, npy, txt, pickle };
inline constexpr std::array<std::string_view, 6> camera_format_names{"trellis", "nerf", "colmap",
                                                                     "npy",     "txt",  "pickle"};

struct CameraFile {
  CameraFormat format = CameraFormat::trellis;
  std::optional<std::string> file;

  static void for_each_field(auto&& visit) {
    visit("format", "Whose reader it is for", &CameraFile::format,
          {.choices = camera_format_names, .is_required = true});
    visit("file", "Its name, or COLMAP's folder, if that is not the usual one", &CameraFile::file,
          {});
  }
  friend bool operator==(const CameraFile&, const CameraFile&) = default;
};

inline constexpr std::array<std::string_view, 8> batch_formats{"png", "jpg", "webp", "exr",
                                                               "npy", "pfm", "ppm",  "flo"};

/// The files in a model's folder, besides transforms.json.
struct Outputs {
  std::vector<std::string> formats;
  std::optional<std::string> picture_name;
  std::vector<AovPicture> aov_pictures;
  std::optional<double> depth_unit;
  std::vector<CameraFile> camera_files;
  std::optional<bool> mesh;
  std::optional<uint32_t> points;

  static void for_each_field(auto&& visit) {
    using O = Outputs;
    visit("formats", "The pictures' formats (default: png)", &O::formats,
          {.option = "--format", .choices = batch_formats});
    visit("picture_name",
          "A picture's name without its extension, from {view}, {index}, {name}, {split} and "
          "{frame} (default: {view})",
          &O::picture_name, {"--picture-name", "PATTERN"});
    visit("aov_pictures", "8-bit pictures that are made of AOVs", &O::aov_pictures,
          {"--aov-picture", "'FILE channels=A,B,C ...'"});
    visit("depth_unit", "The depth that a step in a 16-bit file stands for (default: to fit)",
          &O::depth_unit, {"--depth-unit", "X", length_range});
    visit("camera_files",
          "The cameras for other readers: trellis, nerf, colmap, npy, txt or pickle",
          &O::camera_files, {"--cameras", "'FORMAT [file=NAME]'"});
    visit("mesh", "Write the model's triangles to mesh.ply", &O::mesh, {"--mesh"});
    visit("points", "Write this many coloured surface points with normals to points.ply",
          &O::points, {"--points", "N", {1, 10'000'000}});
  }
};

struct Recipe {
  std::string description;
  ModelRules model;
  CameraRig cameras;
  std::vector<Split> splits;
  Lighting lights;
  Outputs outputs;
  /// A setting overrides the model file's if it differs from its default, or is in
  /// `forced_settings`. A recipe file has them under "settings".
  Settings settings;
  std::set<std::string> forced_settings;

  static void for_each_field(auto&& visit) {
    visit("description", "One line that says what it is for", &Recipe::description, {});
    visit("model", "What is done to a model before it is shown", &Recipe::model, {});
    visit("cameras", "The cameras around each model", &Recipe::cameras, {});
    visit("splits", "Named sets of views, each with the keys of the cameras that differ for it",
          &Recipe::splits, {"--split", "'NAME KEY=VALUE ...'"});
    visit("lights", "The light on each model", &Recipe::lights, {});
    visit("outputs", "The files in each model's folder", &Recipe::outputs, {});
  }
};

struct BuiltInRecipe {
  std::string_view name;
  std::string_view text;
};
std::span<const BuiltInRecipe> built_in_recipes();

/// Takes a built-in recipe's name, a file, or JSON text that begins with a brace. Throws InputError
/// with the place and the cause.
Recipe load_recipe(const std::string& source);

}  // namespace lambent
