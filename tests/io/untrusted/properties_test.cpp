// Properties that hold for any input. The seed is fixed, so a failure repeats.
#include <fmt/format.h>
#include <rapidcheck.h>

#include <numeric>

#include "fuzz/bundle.hpp"
#include "fuzz/json_mutation.hpp"
#include "fuzz/readers.hpp"
#include "lambent/geometry/triangulation.hpp"
#include "lambent/io/load_scene.hpp"
#include "support/files.hpp"

namespace lambent::test {
namespace {

/// RC_PARAMS in the environment, such as "seed=7 max_success=100000", overrides these.
template <class Property>
void expect_always(const Property& property) {
  setenv("RC_PARAMS", "seed=1 max_success=300", /*overwrite=*/0);
  EXPECT_TRUE(rc::check(property));
}

size_t any_below(size_t count) { return *rc::gen::resize(100, rc::gen::inRange<size_t>(0, count)); }

struct Soup {
  std::vector<std::array<float, 3>> points;
  std::vector<Triangle> triangles;
};

Soup any_soup() {
  const auto coordinate = [] {
    return std::ldexp(static_cast<float>(*rc::gen::inRange(-(1 << 24), 1 << 24)),
                      *rc::gen::inRange(-60, 60));
  };
  // The origin is among them, so that the reader does not move the rest.
  Soup soup{.points = {{0, 0, 0}}};
  for (size_t count = any_below(20); count > 0; --count) {
    soup.points.push_back({coordinate(), coordinate(), coordinate()});
  }
  soup.triangles.resize(1 + any_below(20));
  for (Triangle& triangle : soup.triangles) {
    for (uint32_t& corner : triangle) corner = any_below(soup.points.size());
  }
  return soup;
}

std::string as_obj(const Soup& soup) {
  std::string text;
  for (const auto& point : soup.points) text += fmt::format("v {:.9g}\n", fmt::join(point, " "));
  for (const auto [a, b, c] : soup.triangles)
    text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  return text;
}

std::string as_ply(const Soup& soup, bool is_text) {
  std::string file = fmt::format(
      "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
      "property float z\nelement face {}\nproperty list uchar uint vertex_indices\nend_header\n",
      is_text ? "ascii" : "binary_little_endian", soup.points.size(), soup.triangles.size());
  for (const auto& point : soup.points) {
    file += is_text ? fmt::format("{:.9g}\n", fmt::join(point, " ")) : fuzz::raw_bytes(point);
  }
  for (const Triangle& face : soup.triangles) {
    file += is_text ? fmt::format("3 {}\n", fmt::join(face, " ")) : "\3" + fuzz::raw_bytes(face);
  }
  return file;
}

std::string as_glb(const Soup& soup) {
  const std::string binary = fuzz::raw_bytes(soup.points) + fuzz::raw_bytes(soup.triangles);
  return fuzz::make_glb(fmt::format(R"({{"asset": {{"version": "2.0"}}, "nodes": [{{"mesh": 0}}],
      "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "indices": 1}}]}}],
      "buffers": [{{"byteLength": {0}}}], "bufferViews": [{{"buffer": 0, "byteLength": {0}}}],
      "accessors": [{{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": {1}}},
        {{"bufferView": 0, "byteOffset": {2}, "componentType": 5125, "type": "SCALAR",
          "count": {3}}}]}})",
                                    binary.size(), soup.points.size(), 12 * soup.points.size(),
                                    3 * soup.triangles.size()),
                        binary);
}

TEST(Property, AnyMeshLoadsBackFromEachFormat) {
  const TemporaryDirectory folder;
  expect_always([&] {
    const Soup soup = any_soup();
    for (const auto& [name, bytes] :
         {std::pair{"a.obj", as_obj(soup)}, std::pair{"text.ply", as_ply(soup, true)},
          std::pair{"binary.ply", as_ply(soup, false)}, std::pair{"a.glb", as_glb(soup)}}) {
      const Mesh mesh = load_scene(folder.write(name, bytes)).meshes.at(0);
      RC_ASSERT(mesh.triangles.size() == soup.triangles.size());
      for (size_t i = 0; i < 3 * soup.triangles.size(); ++i) {
        const Vec3 found = mesh.positions.at(mesh.triangles[i / 3][i % 3]);
        RC_ASSERT((std::array{found.x, found.y, found.z}) ==
                  soup.points[soup.triangles[i / 3][i % 3]]);
      }
    }
  });
}

TEST(Property, TrianglesOfAnySimplePolygonAddUpToItsArea) {
  expect_always([] {
    // Between two ragged lines, on a grid so that areas are exact and many corners are in line.
    const size_t width = 2 + any_below(60);
    const size_t axis = any_below(3);
    std::vector<Vec3> points;
    double twice_area = 0;
    for (size_t i = 0; i < 2 * width; ++i) {
      const size_t x = i < width ? i : 2 * width - 1 - i;
      const auto height = static_cast<float>(1 + any_below(6));
      twice_area += x == 0 || x == width - 1 ? height : 2 * height;
      std::array point{static_cast<float>(x), i < width ? -height : height, 7.f};
      std::rotate(point.begin(), point.begin() + axis, point.end());
      points.push_back({point[0], point[1], point[2]});
    }
    std::rotate(points.data(), &points[any_below(points.size())], points.data() + points.size());
    if (*rc::gen::arbitrary<bool>()) std::ranges::reverse(points);

    std::vector<uint32_t> polygon(points.size());
    std::iota(polygon.begin(), polygon.end(), 0);
    std::vector<Triangle> triangles;
    triangulate(points, polygon, triangles);
    double sum = 0;
    for (const auto [a, b, c] : triangles) {
      sum += length(cross(points[b] - points[a], points[c] - points[a]));
    }
    RC_ASSERT(triangles.size() == points.size() - 2);
    RC_ASSERT(sum == twice_area);
  });
}

// `try_reading` throws unless the outcome is a valid result, or one line that names the file.
class AnyInput : public testing::TestWithParam<const char*> {
 protected:
  std::string refusal_of(std::string_view bundle) const {
    return fuzz::try_reading(reader, bundle, folder.path());
  }
  std::string any_seed() const { return seeds[any_below(seeds.size())]; }

  const fuzz::Reader& reader = fuzz::reader_named(GetParam());
  const std::vector<std::string> seeds = reader.seeds();
  const TemporaryDirectory folder;
};

TEST_P(AnyInput, TheSeedsLoad) {
  for (const std::string& seed : seeds) EXPECT_EQ(refusal_of(seed), "");
}

TEST_P(AnyInput, TruncatedIsValidOrRefusedByName) {
  expect_always([&] {
    const std::string seed = any_seed();
    refusal_of(seed.substr(0, any_below(seed.size())));
  });
}

TEST_P(AnyInput, MutatedIsValidOrRefusedByName) {
  expect_always([&] {
    std::string bundle = any_seed();
    for (size_t count = 1 + any_below(3); count > 0; --count) {
      if (const auto mutant = fuzz::mutate_json(bundle, any_below(1 << 30));
          mutant && any_below(3) > 0) {
        bundle = *mutant;
      } else {
        const size_t place = any_below(bundle.size());
        bundle[place] = static_cast<char>(any_below(2) == 0 ? any_below(256) : '0' + any_below(10));
      }
    }
    refusal_of(bundle);
  });
}

INSTANTIATE_TEST_SUITE_P(Property, AnyInput,
                         testing::Values("stl", "off", "3mf", "zip", "fbx", "gltf", "ply", "obj",
                                         "json", "image", "checkpoint", "pbrt", "xml", "vol",
                                         "nvdb"),
                         [](const auto& reader) { return reader.param; });

}  // namespace
}  // namespace lambent::test
