// Those renderers feed materials from graphs of textures. A Paint is what of such a graph a
// Material can hold: two colours, and one picture that blends between them.
#pragma once

#include <functional>

#include "lambent/io/conversion/source.hpp"
#include "lambent/io/mesh/texture_converter.hpp"

namespace lambent::conversion {

struct Paint {
  enum class Texels : uint8_t {
    srgb,  ///< Unless they are floats.
    linear,
    two_tone,  ///< Each is 0 or 1, and is not filtered.
  };

  Rgb high{};  ///< Where the picture is white, or everywhere if there is none.
  Rgb low{};
  std::optional<Texture> texture;
  Texels texels = Texels::srgb;
  bool takes_vertex_colors = false;

  static Paint grey(double value) { return {Rgb::all(static_cast<float>(value))}; }
  /// Two squares by two, with `first` at the origin.
  static Paint checks(Rgb first, Rgb second, const UvTransform& transform);

  bool is_constant() const { return !texture && !takes_vertex_colors; }
  Rgb peak() const { return texture ? max(high, low) : high; }
  Paint times(Rgb factor) const;
};

/// Loads pictures and converts them, once for each. Its methods throw InputError with the reason.
class Painter {
 public:
  explicit Painter(Source& source) : source_(source), converter_(source.options()) {}

  /// Null if it is missing and the options allow that.
  TextureConverter::Picture picture(const std::string& name);
  /// Grey if the picture is missing.
  Paint image(const std::string& name, Texture how, Paint::Texels texels);
  /// As a number, a picture with alpha then gives that.
  Paint preferring_alpha(Paint paint);

  /// A picture that cannot be kept is replaced by its mean, with a warning.
  Rgb flattened(const Paint& paint);
  Paint product(const Paint& a, const Paint& b);
  Paint mix(const Paint& from, const Paint& to, const Paint& amount);
  /// `change` takes and gives values from 0 to 1. `name` tells one change from another.
  Paint mapped(const Paint& paint, const std::string& name,
               const std::function<float(float)>& change);

  Textured<Rgb> radiance(const Paint& paint);
  // These two are clamped to 1.
  Textured<Rgb> color(const Paint& paint);
  Textured<float> number(const Paint& paint);

  /// The mean over its picture.
  static Rgb mean(const Paint& paint);

 private:
  /// The same paint, from a picture that has `change(value)` in that encoding.
  Paint baked(const Paint& paint, const std::string& name, Paint::Texels texels,
              const std::function<float(float)>& change);
  void count(const TextureConverter::Picture& picture);

  Source& source_;
  TextureConverter converter_;
  std::map<std::string, TextureConverter::Picture> pictures_;
  std::set<TextureConverter::Picture> counted_;
  uint64_t loaded_texels_ = 0, converted_texels_ = 0;
};

/// A picture's colour in linear light, at a point from (0, 0) to (1, 1).
Rgb filtered_color(const TextureImage& picture, double u, double v, Wrap wrap_u);

}  // namespace lambent::conversion
