#include "lambent/dataset/export/surface.hpp"

#include <numbers>

#include "lambent/dataset/export/surface_ply.hpp"
#include "lambent/io/load_scene.hpp"
#include "lambent/scene/extent.hpp"
#include "support/files.hpp"
#include "support/vectors.hpp"

namespace lambent::test {
namespace {

using dataset::mesh_ply;
using dataset::sample_surface;
using dataset::SurfaceSample;
using Samples = std::vector<SurfaceSample>;

Scene scene_of(const Mesh& mesh, const std::vector<Transform>& placements = {{}},
               const Material& material = {}) {
  Scene scene{.materials = {material}, .meshes = {mesh}};
  for (const Transform& transform : placements) scene.instances.push_back({"", 0, transform});
  return scene;
}

/// From the origin to (1, 1, 0), facing +Z.
Mesh unit_square() { return make_quad({1, 0, 0}, {0, 1, 0}, 0); }

/// It encloses a volume of 1/6.
Mesh tetrahedron() {
  return {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
          .triangles = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
}

/// 2^17 triangles in 2^17 instances.
Scene crowd() {
  Mesh mesh = unit_square();
  mesh.triangles.resize(1 << 17, mesh.triangles[0]);
  std::vector<Transform> placements(1 << 17);
  for (size_t i = 0; i < placements.size(); ++i) {
    placements[i].x_axis.x = 1 + static_cast<double>(i);
  }
  return scene_of(mesh, placements);
}

Texture row_of(const std::vector<Rgba8>& texels) {
  Bitmap bitmap(Size{static_cast<uint32_t>(texels.size()), 1});
  std::ranges::copy(texels, bitmap.pixels().begin());
  return {.bitmap = std::make_shared<TextureImage>(bitmap), .filter = TextureFilter::nearest};
}

/// A mask that leaves the first of that many texels.
Material cut_out(size_t texel_count) {
  std::vector<Rgba8> texels(texel_count);
  texels[0].r = 255;
  return {.alpha_mode = AlphaMode::mask, .opacity = {1, row_of(texels)}};
}

double share_of(const Samples& samples, const std::function<bool(Vec3d)>& is_inside) {
  return static_cast<double>(std::ranges::count_if(samples, is_inside, &SurfaceSample::position)) /
         static_cast<double>(samples.size());
}

Scene read_back(const std::string& bytes) {
  const TemporaryDirectory folder;
  return load_scene(folder.write("mesh.ply", bytes));
}

/// By the divergence theorem. It is negative if the fronts face inwards.
double enclosed_volume(const Mesh& mesh) {
  const auto at = [&](uint32_t vertex) { return to_double(mesh.positions[vertex]); };
  double volume = 0;
  for (const auto& [a, b, c] : mesh.triangles) volume += dot(at(a), cross(at(b), at(c))) / 6;
  return volume;
}

TEST(MeshPly, PlacesInstancesAndKeepsTheFrontsOfMirroredOnes) {
  const Scene scene =
      scene_of(tetrahedron(), {Transform::translation({5, 0, 0}), Transform::scaling({1, -2, 3})});
  const Scene read = read_back(mesh_ply(scene, UpAxis::z));
  ASSERT_EQ(read.meshes.size(), 1);
  EXPECT_EQ(read.meshes[0].positions.size(), 8);
  EXPECT_NEAR(enclosed_volume(read.meshes[0]), 1.0 / 6 + 1, 1e-12);
  EXPECT_EQ(read.bounds().low, (Vec3d{0, -3, -2}));
  EXPECT_EQ(read.bounds().high, (Vec3d{6, 0, 1}));
}

TEST(MeshPly, TessellatesSpheres) {
  const Scene scene{.materials = {{}}, .spheres = {{.centre = {1, 2, 3}, .radius = 2}}};
  const Scene read = read_back(mesh_ply(scene, UpAxis::y));
  const Mesh& mesh = read.meshes.at(0);
  EXPECT_NEAR(enclosed_volume(mesh) / (32 * std::numbers::pi / 3), 1, 0.005);
  EXPECT_EQ(mesh.positions.size(), 2 + mesh.triangles.size() / 2)
      << "Euler's formula: it is closed";
  EXPECT_EQ(read.bounds().low, (Vec3d{-1, 0, 1}));
  EXPECT_EQ(read.bounds().high, (Vec3d{3, 4, 5}));
}

TEST(MeshPly, LeavesOutUnusedVerticesAndFacesWithNoArea) {
  Mesh mesh = tetrahedron();
  mesh.positions.insert(mesh.positions.end(), {{9, 9, 9}, {7, 0, 0}});
  mesh.triangles.push_back({0, 1, 5});
  const Scene scene = scene_of(mesh, {{}, Transform::scaling({20, 0, 0})});
  const std::string bytes = mesh_ply(scene, UpAxis::y);
  EXPECT_THAT(bytes, testing::HasSubstr("element vertex 4\n"));
  EXPECT_THAT(bytes, testing::HasSubstr("element face 4\n"));
  EXPECT_EQ(read_back(bytes).bounds().high, tight_bounds(scene).high);
}

TEST(MeshPly, RefusesTooManyPlacedTriangles) {
  const Scene scene = crowd();
  EXPECT_THAT([&] { mesh_ply(scene, UpAxis::z); },
              throws_input_error("17179869184 triangles", "limit"));
}

TEST(SampleSurface, IsStratifiedAndFollowsFromTheSeed) {
  const Scene scene = scene_of(unit_square());
  const Samples samples = sample_surface(scene, 4096, 1);
  ASSERT_EQ(samples.size(), 4096);
  std::array<int, 16> cells{};
  for (const SurfaceSample& sample : samples) {
    ++cells.at(4 * static_cast<int>(4 * sample.position.x) +
               static_cast<int>(4 * sample.position.y));
  }
  // Independent points would have a standard deviation of 15.5.
  for (const int count : cells) EXPECT_NEAR(count, 256, 10);

  EXPECT_EQ(sample_surface(scene, 10, 1)[9].position, samples[9].position);
  for (const uint64_t seed : {uint64_t{2}, uint64_t{1} << 32 | 1}) {
    EXPECT_NE(sample_surface(scene, 10, seed)[9].position, samples[9].position);
  }
}

TEST(SampleSurface, IsUniformByAreaInTheWorld) {
  Scene scene = scene_of(tetrahedron(),
                         {Transform::scaling({-2, 3, 6}), Transform::translation({10, 0, 0}) *
                                                              Transform::rotation({1, 2, 3}, 40) *
                                                              Transform::scaling(Vec3d::all(2))});
  scene.spheres.push_back({.centre = {0, -10, 0}});
  // The square of the slanted face's area is the sum of the squares of the other three (de Gua).
  const double slanted = std::sqrt(3 * 3 + 6 * 6 + 9 * 9);
  const double turned = 4 * (1.5 + std::sqrt(0.75));
  const double sphere = 4 * std::numbers::pi;
  const double total = 3 + 6 + 9 + slanted + turned + sphere;

  const Samples samples = sample_surface(scene, 20000, 0);
  const auto expect_area = [&](double area, const std::function<bool(Vec3d)>& is_inside) {
    EXPECT_NEAR(share_of(samples, is_inside), area / total, 0.002) << area;
  };
  expect_area(9, [](Vec3d p) { return p.x == 0 && p.y >= 0; });
  expect_area(3, [](Vec3d p) { return p.z == 0 && p.y >= 0; });
  expect_area(slanted, [](Vec3d p) { return p.x < 0 && p.y > 0 && p.z > 0; });
  expect_area(turned, [](Vec3d p) { return p.x > 5; });
  expect_area(sphere / 4, [](Vec3d p) { return p.y < -10.5; });  // Archimedes's hat-box theorem.
  expect_area(sphere / 4, [](Vec3d p) { return p.y < -5 && p.x > 0.5; });

  for (const auto& [position, normal, color] : samples) {
    if (position.y < -5) {
      ASSERT_TRUE(is_near(to_double(normal), position - Vec3d{0, -10, 0}, 1e-6));
    } else if (position.x < 0 && position.y > 0 && position.z > 0) {
      ASSERT_TRUE(is_near(normal, normalize(Vec3{-3, 2, 1}), 1e-6));
    }
  }
}

TEST(SampleSurface, HasShadingNormals) {
  Mesh mesh = unit_square();
  mesh.normals.assign(4, {-3, 0, -3});  // Against the winding.
  const Scene smooth = scene_of(mesh, {Transform::scaling({2, 1, 1})});
  EXPECT_TRUE(is_near(sample_surface(smooth, 1, 0).at(0).normal, normalize(Vec3{1, 0, 2}), 1e-6));

  mesh.normals.clear();
  mesh.tangents.assign(4, {1, 0, 0, 1});
  const Scene mapped = scene_of(mesh, {Transform::scaling({-1, 1, 1})},
                                {.normal = NormalMap{row_of({{255, 255, 255, 255}})}});
  EXPECT_TRUE(is_near(sample_surface(mapped, 1, 0).at(0).normal, normalize(Vec3{-1, 1, 1}), 1e-6));
}

TEST(SampleSurface, ReadsTexturesAndVertexColours) {
  Texture texture = row_of({{255, 10, 200, 255}, {0, 90, 30, 255}});
  texture.transform.u_axis = {2, 0};
  texture.wrap_u = Wrap::mirror;
  Mesh mesh = unit_square();
  mesh.colors.assign(4, {0.5f, 1, 1, 1});
  const Samples samples =
      sample_surface(scene_of(mesh, {{}}, {.color = {{1, 1, 1}, texture}}), 64, 0);
  ASSERT_EQ(samples.size(), 64);
  for (const SurfaceSample& sample : samples) {
    const bool is_middle = std::abs(sample.position.x - 0.5) < 0.25;
    // Half of white is 188 in sRGB.
    EXPECT_EQ(sample.color, (is_middle ? Rgba8{0, 90, 30, 255} : Rgba8{188, 10, 200, 255}));
  }
}

TEST(SampleSurface, AvoidsCutOutsAndFog) {
  Scene scene = scene_of(unit_square(), {{}}, cut_out(4));
  scene.materials.push_back({.surface = Volume{}});
  scene.spheres.push_back({.radius = 1000, .material = 1});
  const Samples samples = sample_surface(scene, 500, 0);
  EXPECT_EQ(samples.size(), 500);
  EXPECT_EQ(share_of(samples, [](Vec3d p) { return p.z == 0 && p.x <= 0.25; }), 1);

  scene.instances.clear();
  EXPECT_TRUE(sample_surface(scene, 500, 0).empty());
}

TEST(SampleSurface, WeighsBlendedSurfacesByOpacity) {
  const Material veil{.alpha_mode = AlphaMode::blend,
                      .opacity = {1, row_of({{255, 0, 0, 255}, {85, 0, 0, 255}})}};
  const Samples samples = sample_surface(scene_of(unit_square(), {{}}, veil), 4000, 0);
  EXPECT_NEAR(share_of(samples, [](Vec3d p) { return p.x < 0.5; }), 0.75, 0.005);
}

TEST(SampleSurface, GivesAllOrNoneWhereNearlyAllIsCutAway) {
  Material material = cut_out(4096);
  const Samples samples = sample_surface(scene_of(unit_square(), {{}}, material), 1000, 0);
  EXPECT_EQ(samples.size(), 1000);
  EXPECT_EQ(share_of(samples, [](Vec3d p) { return p.x <= 1.0 / 4096; }), 1);

  material.opacity.texture = row_of({{0, 0, 0, 0}});
  EXPECT_TRUE(sample_surface(scene_of(unit_square(), {{}}, material), 1000, 0).empty());
}

TEST(SampleSurface, DoesNotPlaceEveryTriangleOfEveryInstance) {
  EXPECT_EQ(sample_surface(crowd(), 100, 0).size(), 100);
}

TEST(PointsPly, HasWhatGaussianSplattingReads) {
  const Samples points{{{1, 2, 3}, {0, 1, 0}, {10, 20, 30, 255}}};
  const std::array<float, 6> numbers{1, -3, 2, 0, 0, 1};
  EXPECT_EQ(dataset::points_ply(points, UpAxis::z),
            "ply\nformat binary_little_endian 1.0\nelement vertex 1\n"
            "property float x\nproperty float y\nproperty float z\n"
            "property float nx\nproperty float ny\nproperty float nz\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n" +
                std::string(reinterpret_cast<const char*>(numbers.data()), sizeof numbers) +
                "\x0a\x14\x1e");
}

}  // namespace
}  // namespace lambent::test
