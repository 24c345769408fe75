// Small models, written to a folder and loaded from it.
#pragma once

#include "lambent/io/load_scene.hpp"
#include "support/files.hpp"
#include "support/vectors.hpp"

namespace lambent::test {

class ModelFiles : public testing::Test {
 protected:
  Scene load(const std::string& name, std::string_view bytes) {
    return load_scene(folder.write(name, bytes), options);
  }

  /// TGA is the simplest format that has alpha. The picture is one row, of under 256 texels.
  void write_texture(const std::string& name,
                     const std::vector<Rgba8>& row = {{9, 9, 9, 255}}) const {
    std::vector<uint8_t> bytes{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    bytes.insert(bytes.end(), {static_cast<uint8_t>(row.size()), 0, 1, 0, 32, 8});
    for (const Rgba8 texel : row) bytes.insert(bytes.end(), {texel.b, texel.g, texel.r, texel.a});
    folder.write(name, std::string(bytes.begin(), bytes.end()));
  }

  TemporaryDirectory folder;
  std::vector<std::string> warnings;
  LoadOptions options{.warn = [this](const std::string& line) { warnings.push_back(line); }};
};

inline const Bitmap& codes_of(const Texture& texture) {
  return std::get<Bitmap>(texture.bitmap->texels());
}

inline float area_of(const Mesh& mesh) {
  float area = 0;
  for (const auto [a, b, c] : mesh.triangles) {
    const std::vector<Vec3>& at = mesh.positions;
    area += length(cross(at[b] - at[a], at[c] - at[a])) / 2;
  }
  return area;
}

}  // namespace lambent::test
