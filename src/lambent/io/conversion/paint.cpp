#include "lambent/io/conversion/paint.hpp"

#include "lambent/io/conversion/quantities.hpp"
#include "lambent/io/mesh/texture_files.hpp"

namespace lambent::conversion {
namespace {

Rgb clamped(Rgb color, float most) { return min(max(color, Rgb{}), Rgb::all(most)); }
float mean_of(Rgb color) { return color.x / 3 + color.y / 3 + color.z / 3; }
Rgb blend(Rgb from, Rgb to, Rgb amount) { return from * (Rgb::all(1) - amount) + to * amount; }

bool is_encoded(const Paint& paint) {
  return paint.texels == Paint::Texels::srgb && paint.texture->channel != Channel::alpha &&
         paint.texture->bitmap->depth() != TexelDepth::floats;
}

template <class Change>
Rgb each_channel(Rgb color, const Change& change) {
  return {change(color.x), change(color.y), change(color.z)};
}

Rgb value_at(const Paint& paint, Vec4 texel) {
  const Rgb amount = paint.texture->channel == Channel::alpha ? Rgb::all(texel.w)
                     : is_encoded(paint) ? each_channel(texel.xyz(), srgb_to_linear)
                                         : texel.xyz();
  return blend(paint.low, paint.high, amount);
}

uint64_t texels_in(const TextureImage& picture) { return picture.bytes().size() / sizeof(Rgba8); }

float unchanged(float value) { return value; }

}  // namespace

Paint Paint::checks(Rgb first, Rgb second, const UvTransform& transform) {
  static const auto picture = [] {
    Bitmap bitmap({2, 2}, {0, 0, 0, 255});
    bitmap.at(0, 0) = bitmap.at(1, 1) = {255, 255, 255, 255};
    return std::make_shared<const TextureImage>(bitmap);
  }();
  return {first, second,
          Texture{.bitmap = picture, .filter = TextureFilter::nearest, .transform = transform},
          Texels::two_tone};
}

Paint Paint::times(Rgb factor) const {
  Paint scaled = *this;
  scaled.high = clamped(high * clamped(factor, largest_amount), largest_amount);
  scaled.low = clamped(low * clamped(factor, largest_amount), largest_amount);
  return scaled;
}

TextureConverter::Picture Painter::picture(const std::string& name) {
  return remembered(pictures_, name, [&] {
    const std::array requests{
        TextureRequest{source_.main_file().path, source_.located(name), "texture"}};
    TextureConverter::Picture loaded = load_textures(requests, source_.options())[0];
    if (loaded && counted_.insert(loaded).second)
      limits::texels.check(loaded_texels_ += texels_in(*loaded));
    return loaded;
  });
}

Paint Painter::image(const std::string& name, Texture how, Paint::Texels texels) {
  how.bitmap = picture(name);
  return how.bitmap ? Paint{Rgb::all(1), {}, how, texels} : Paint::grey(0.5);
}

Paint Painter::preferring_alpha(Paint paint) {
  if (paint.texture && converter_.has_alpha(paint.texture->bitmap))
    paint.texture->channel = Channel::alpha;
  return paint;
}

Rgb Painter::mean(const Paint& paint) {
  if (!paint.texture) return paint.high;
  // A lattice of texels is enough, and keeps the cost of each use small.
  const TextureImage& picture = *paint.texture->bitmap;
  const auto [width, height] = picture.size();
  const Size lattice{min(width, 16U), min(height, 16U)};
  Rgb sum{};
  for (uint32_t y = 0; y < lattice.height; ++y) {
    for (uint32_t x = 0; x < lattice.width; ++x) {
      sum += clamped(
          value_at(paint, picture.at(x * width / lattice.width, y * height / lattice.height)),
          largest_amount);
    }
  }
  return sum / static_cast<float>(lattice.area());
}

Rgb Painter::flattened(const Paint& paint) {
  if (!paint.is_constant())
    source_.warn(
        "a texture within another, or in a place that takes only a constant, is replaced by its "
        "mean");
  return mean(paint);
}

Paint Painter::product(const Paint& a, const Paint& b) {
  return a.is_constant() ? b.times(a.high) : a.times(flattened(b));
}

Paint Painter::mix(const Paint& from, const Paint& to, const Paint& amount) {
  Paint mixed = !from.is_constant() ? from : !to.is_constant() ? to : amount;
  for (Rgb* end : {&mixed.low, &mixed.high}) {
    *end = clamped(!from.is_constant() ? blend(*end, flattened(to), flattened(amount))
                   : !to.is_constant() ? blend(from.high, *end, flattened(amount))
                                       : blend(from.high, to.high, *end),
                   largest_amount);
  }
  return mixed;
}

Paint Painter::mapped(const Paint& paint, const std::string& name,
                      const std::function<float(float)>& change) {
  if (paint.texture && paint.texels != Paint::Texels::two_tone)
    return baked(paint, name, paint.texels, change);
  Paint changed = paint;
  for (Rgb* end : {&changed.low, &changed.high}) *end = each_channel(clamped(*end, 1), change);
  return changed;
}

Paint Painter::baked(const Paint& paint, const std::string& name, Paint::Texels texels,
                     const std::function<float(float)>& change) {
  const Texture& texture = *paint.texture;
  const std::string key = fmt::format("{} of {} {} {} to {} {} {}, channel {}, from {} to {}", name,
                                      paint.low.x, paint.low.y, paint.low.z, paint.high.x,
                                      paint.high.y, paint.high.z, static_cast<int>(texture.channel),
                                      static_cast<int>(paint.texels), static_cast<int>(texels));
  const bool encodes = texels == Paint::Texels::srgb;
  const bool fits_in_bytes = texture.bitmap->depth() == TexelDepth::bits8 && encodes;
  Paint result{Rgb::all(1), {}, texture, texels};
  result.texture->channel = Channel::red;
  const auto convert = [&](Vec4 texel) {
    const Rgb value = each_channel(clamped(value_at(paint, texel), 1), change);
    return encodes ? each_channel(value, linear_to_srgb) : value;
  };
  // Each channel follows from one code, so for bytes a table will do.
  std::vector<Rgb> of_byte(texture.bitmap->depth() == TexelDepth::bits8 ? 256 : 0);
  for (size_t code = 0; code < of_byte.size(); ++code) {
    const float value = static_cast<float>(code) / 255;
    of_byte[code] = convert({value, value, value, value});
  }
  const auto looked_up = [&](Vec4 texel) {
    const Rgb codes = (texture.channel == Channel::alpha ? Rgb::all(texel.w) : texel.xyz()) * 255.f;
    return Rgb{of_byte[std::lrint(codes.x)].x, of_byte[std::lrint(codes.y)].y,
               of_byte[std::lrint(codes.z)].z};
  };
  result.texture->bitmap = converter_.changed(
      texture.bitmap, key, fits_in_bytes ? TexelDepth::bits8 : TexelDepth::bits16, [&](Vec4 texel) {
        const Rgb value = of_byte.empty() ? convert(texel) : looked_up(texel);
        return Vec4{value.x, value.y, value.z, 1};
      });
  count(result.texture->bitmap);
  return result;
}

Textured<Rgb> Painter::radiance(const Paint& paint) {
  if (!paint.texture) return {clamped(paint.high, largest_amount)};
  std::optional<Texture> texture = paint.texture;
  // A Material decodes the integers that drive a colour.
  if (paint.texels != Paint::Texels::two_tone && !is_encoded(paint) &&
      (texture->bitmap->depth() != TexelDepth::floats || texture->channel == Channel::alpha)) {
    texture =
        baked({Rgb::all(1), {}, texture, paint.texels}, "itself", Paint::Texels::srgb, unchanged)
            .texture;
  }
  return {clamped(paint.high, largest_amount), texture, clamped(paint.low, largest_amount)};
}

Textured<Rgb> Painter::color(const Paint& paint) {
  return radiance(max_component(paint.peak()) > 1 ? mapped(paint, "itself", unchanged) : paint);
}

Textured<float> Painter::number(const Paint& paint) {
  if (!paint.texture) return {mean_of(clamped(paint.high, 1))};
  const bool serves = !is_encoded(paint) && paint.texture->bitmap->depth() != TexelDepth::floats &&
                      max_component(paint.peak()) <= 1;
  const Paint linear = serves ? paint : baked(paint, "itself", Paint::Texels::linear, unchanged);
  Texture texture = *linear.texture;
  if (texture.channel != Channel::alpha) count(texture.bitmap = converter_.in_grey(texture.bitmap));
  return {mean_of(clamped(linear.high, 1)), texture, mean_of(clamped(linear.low, 1))};
}

void Painter::count(const TextureConverter::Picture& picture) {
  if (counted_.insert(picture).second)
    limits::converted_texels.for_bytes(loaded_texels_)
        .check(converted_texels_ += texels_in(*picture));
}

Rgb filtered_color(const TextureImage& picture, double u, double v, Wrap wrap_u) {
  const Size size = picture.size();
  const double x = std::fmin(std::fmax(u, 0), 1) * size.width - 0.5;
  const double y = std::fmin(std::fmax(v, 0), 1) * size.height - 0.5;
  const auto at = [&](double column, double row) {
    if (wrap_u == Wrap::repeat) column = std::fmod(column + size.width, size.width);
    return picture
        .linear_at(static_cast<uint32_t>(clamp(column, 0.0, size.width - 1.0)),
                   static_cast<uint32_t>(clamp(row, 0.0, size.height - 1.0)))
        .xyz();
  };
  const auto along = [&](double row) {
    return blend(at(std::floor(x), row), at(std::floor(x) + 1, row),
                 Paint::grey(x - std::floor(x)).high);
  };
  return blend(along(std::floor(y)), along(std::floor(y) + 1), Paint::grey(y - std::floor(y)).high);
}

}  // namespace lambent::conversion
