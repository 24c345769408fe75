#include <algorithm>
#include <bit>

#include "io/mesh/model_files.hpp"

namespace lambent::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string vertex_header =
    "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
const std::string face_header = "element face 2\nproperty list uchar int vertex_indices\n";
const std::string square = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";

class Ply : public ModelFiles {
 protected:
  Scene read(const std::string& header, const std::string& body) {
    return load("model.ply", "ply\nformat ascii 1.0\n" + header + "end_header\n" + body);
  }
};

template <class... Values>
std::string packed(std::endian order, Values... values) {
  const auto bytes_of = [&](auto value) {
    auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
    if (order != std::endian::native) std::ranges::reverse(bytes);
    return std::string(bytes.begin(), bytes.end());
  };
  return (bytes_of(values) + ...);
}

// Faces come first, so that the first byte of the data is a line feed.
std::string binary_quad(std::endian order, const std::string& line_end) {
  const char* format = order == std::endian::big ? "format binary_big_endian 1.0"
                                                 : "format binary_little_endian 1.0";
  std::string bytes;
  for (const char* line :
       {"ply", format, "obj_info anything", "element face 1", "property char flags",
        "property list ushort uint32 vertex_index", "element edge 1",
        "property list int8 short ends", "element vertex 4", "property double x",
        "property int16 y", "property float32 z", "property uint64 extra", "end_header"}) {
    bytes += line + line_end;
  }
  bytes += packed(order, '\n', uint16_t{4}, 0, 1, 2, 3) + packed(order, int8_t{1}, int16_t{7});
  for (const auto& [x, y] : {std::pair{0.0, -3}, {2.0, -3}, {2.0, 0}, {0.0, 0}}) {
    bytes += packed(order, x, static_cast<int16_t>(y), 0.5f, uint64_t{9});
  }
  return bytes;
}

TEST_F(Ply, BinaryDialectsAgree) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    for (const char* line_end : {"\n", "\r\n", "\r"}) {
      const Mesh mesh = load("model.ply", binary_quad(order, line_end)).meshes.at(0);
      EXPECT_EQ(mesh.positions.at(1), (Vec3{2, -3, 0.5f}));
      EXPECT_EQ(area_of(mesh), 6);
      EXPECT_THAT(warnings, ElementsAre(HasSubstr("\"edge\"")));
      warnings.clear();
    }
  }
}

TEST_F(Ply, AFileCutShortAnywhereIsAnError) {
  const std::string bytes = binary_quad(std::endian::little, "\n");
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THAT([&] { load("model.ply", bytes.substr(0, size)); }, throws_input_error("model.ply"));
  }
}

TEST_F(Ply, VerticesCarryNormalsCoordinatesAndColours) {
  std::string header = "\xEF\xBB\xBFply\r\nformat ascii 1.0\r\n" + vertex_header;
  for (const std::string name : {"nx", "ny", "nz", "s", "t", "red", "green", "blue"}) {
    header += "property float " + name + "\r\n";
  }
  const std::string rest = " 0 0 1 0.5 0.25 255 128 0\r\n";
  const Scene scene =
      load("model.ply", header + face_header + "end_header\r\n0 0 0" + rest + "1 0 0" + rest +
                            "1 1 0" + rest + "0 1 0" + rest + "3 0 1 2\r\n3 0 2 3");
  const Mesh& mesh = scene.meshes.at(0);
  EXPECT_EQ(mesh.normals.at(3), (Vec3{0, 0, 1}));
  EXPECT_EQ(mesh.uvs.at(3), (Vec2{0.5f, 0.75f}));
  EXPECT_TRUE(is_near(mesh.colors.at(3).xyz(), {1, 0.216f, 0}, 1e-3));
  EXPECT_EQ(scene.materials.at(0).color.value, (Rgb{1, 1, 1}));
}

TEST_F(Ply, FaceColoursDoNotBleed) {
  const std::string colors = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
  const Mesh mesh =
      read(vertex_header + face_header + colors, square + "3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n")
          .meshes.at(0);
  for (int corner = 0; corner < 3; ++corner) {
    EXPECT_TRUE(is_near(mesh.colors.at(mesh.triangles.at(0)[corner]).xyz(), {1, 0, 0}, 1e-6));
    EXPECT_TRUE(is_near(mesh.colors.at(mesh.triangles.at(1)[corner]).xyz(), {0, 0, 1}, 1e-6));
  }
}

TEST_F(Ply, FacesPickTheirTexturesAndCoordinates) {
  const auto read_textured = [&] {
    return read("comment TextureFile a.tga\ncomment TextureFile b c.tga\n" + vertex_header +
                    face_header + "property list uchar float texcoord\nproperty int texnumber\n",
                square + "3 0 1 2 6 0 0 1 0 1 1 0\n3 0 2 3 6 0.5 0.25 1 1 0 1 1\n");
  };
  write_texture("a.tga");
  EXPECT_THAT(read_textured, throws_input_error("model.ply", "b c.tga"));
  write_texture("b c.tga", {{1, 2, 3, 255}});
  const Scene scene = read_textured();
  const Mesh& mesh = scene.meshes.at(1);
  EXPECT_EQ(mesh.uvs.at(mesh.triangles.at(0)[0]), (Vec2{0.5f, 0.75f}));
  EXPECT_EQ(codes_of(scene.materials.at(mesh.material).color.texture.value()).at(0, 0).b, 3);
}

TEST_F(Ply, SurplusValuesOnALineShiftNothing) {
  const Scene scene = read(vertex_header + face_header, square + "3 0 1 2 9 9\n\n3 0 2 3 9 9\n");
  EXPECT_THAT(scene.meshes.at(0).triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{0, 2, 3}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("does not describe")));
}

TEST_F(Ply, MistakesSayWhere) {
  const auto reading = [&](const std::string& body) {
    return [this, body] { read(vertex_header + face_header, body); };
  };
  EXPECT_THAT(reading(square + "3 0 1 2\n3 0 2 4"), throws_input_error("face 1", "no vertex 4"));
  EXPECT_THAT(reading(square + "3 0 1 -1\n3 0 2 3"), throws_input_error("face 0", "no vertex -1"));
  EXPECT_THAT(reading(square + "3 0 1\n3 0 2 3"), throws_input_error("face 0", "fewer"));
  EXPECT_THAT(reading(square + "4000000000 0 1 2"), throws_input_error("face 0", "list"));
  EXPECT_THAT(reading("x 0 0\n" + square), throws_input_error("vertex 0", "a number"));
  EXPECT_THAT([&] { read(vertex_header + "property flaot w\n", ""); },
              throws_input_error("model.ply: line 7", "flaot"));
  EXPECT_THAT([&] { read("element vertex 4000000000\nproperty float x\n", square); },
              throws_input_error("promises 4000000000"));
}

}  // namespace
}  // namespace lambent::test
