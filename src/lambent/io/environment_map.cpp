#include "lambent/io/environment_map.hpp"

#include "lambent/io/image/image_file.hpp"

namespace lambent {
namespace {

float valid_radiance(float value) { return std::isfinite(value) && value > 0 ? value : 0; }

}  // namespace

EnvironmentMap load_environment_map(const std::filesystem::path& path) {
  Image image = read_image(path);
  for (Rgb& texel : image.pixels()) {
    texel = {valid_radiance(texel.x), valid_radiance(texel.y), valid_radiance(texel.z)};
  }
  return {std::make_shared<const Image>(std::move(image)), path};
}

}  // namespace lambent
