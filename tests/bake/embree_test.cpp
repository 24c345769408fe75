// Ray hits, with Embree as the independent judge.
#if LAMBENT_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <algorithm>

#include "lambent/io/load_scene.hpp"
#include "support/baked_scene.hpp"
#include "support/files.hpp"

namespace lambent {
namespace {

using kernel::Ray;
using test::BakedScene;

/// Every shape in the kernel's world space, without instancing.
class EmbreeScene {
 public:
  EmbreeScene(const Scene& scene, const bake::WorldOrigin& origin) {
    rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
    rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_LOW);
    for (const Instance& instance : scene.instances) {
      const Mesh& mesh = scene.meshes[instance.mesh];
      std::vector<Vec3> positions(mesh.positions.size());
      std::ranges::transform(mesh.positions, positions.begin(), [&](Vec3 point) {
        return origin(instance.transform.point(to_double(point)));
      });
      RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
      fill(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, positions);
      fill(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.triangles);
      attach(geometry);
    }
    for (const Sphere& sphere : scene.spheres) {
      const Vec3 centre = origin(sphere.centre);
      RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_SPHERE_POINT);
      fill(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4,
           std::vector<Vec4>{{centre.x, centre.y, centre.z, sphere.radius}});
      attach(geometry);
    }
    rtcCommitScene(scene_.get());
  }

  /// Infinite if the ray hits nothing.
  float distance(const Ray& ray) const {
    const auto [from, along] = ray;
    RTCRayHit query{
        .ray = {from.x, from.y, from.z, 0, along.x, along.y, along.z, 0, infinity, UINT32_MAX},
        .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
#if LAMBENT_EMBREE_VERSION >= 4
    rtcIntersect1(scene_.get(), &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_.get(), &context, &query);
#endif
    return query.ray.tfar;
  }

 private:
  template <class T>
  static void fill(RTCGeometry geometry, RTCBufferType type, RTCFormat format,
                   const std::vector<T>& values) {
    void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), values.size());
    std::ranges::copy(values, static_cast<T*>(buffer));
  }

  void attach(RTCGeometry geometry) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
  }

  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_{rtcNewDevice(nullptr),
                                                                    rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_{rtcNewScene(device_.get()),
                                                                 rtcReleaseScene};
};

void expect_embrees_hits(const Scene& scene, uint64_t copy_budget = bake::default_copy_budget) {
  constexpr int ray_count = 50'000;
  const BakedScene baked(scene, copy_budget);
  const EmbreeScene judge(scene, baked.geometry().origin);
  const WorldBounds bounds = scene.bounds();
  const Vec3 centre = baked.geometry().origin(bounds.centre());
  const Vec3 reach = to_float(bounds.size()) / 2;
  const float tolerance = 1e-4f * length(reach);

  test::Random random;
  int hits = 0;
  int disagreements = 0;
  for (int i = 0; i < ray_count; ++i) {
    const Ray ray{centre + random.in_cube() * reach, random.direction()};
    const float expected = judge.distance(ray);
    const kernel::Hit hit = baked.trace(ray);
    hits += hit.found() ? 1 : 0;
    if (hit.distance != expected && std::abs(hit.distance - expected) > tolerance) ++disagreements;

    const float limit = random.number() * length(reach);
    ASSERT_EQ(
        baked.trace({ray.origin, ray.direction * limit}, {kernel::RayKind::shadow, 0}).found(),
        hit.distance < limit);
  }
  EXPECT_GT(hits, ray_count / 20);
  // A ray that passes within a rounding error of an outline may go either way.
  EXPECT_LE(disagreements, 2);
}

TEST(Embree, AgreesOnASoup) {
  expect_embrees_hits(test::scene_of(test::make_soup(5000, 0.2f, 0.1f)));
}

TEST(Embree, AgreesOnLongThinTriangles) {
  expect_embrees_hits(test::scene_of(test::make_soup(1000, 2, 0.02f)));
}

TEST(Embree, AgreesOnSpheres) {
  test::Random random;
  std::vector<Sphere> spheres(500);
  for (Sphere& sphere : spheres) {
    sphere = {.centre = to_double(random.in_cube()), .radius = random.between(0.01f, 0.2f)};
  }
  expect_embrees_hits(test::scene_of(spheres));
}

TEST(Embree, AgreesOnInstancesAmongOtherShapes) {
  Scene scene = test::scene_of(test::make_soup(200, 0.5f, 0.2f), test::assorted_transforms(40));
  scene.meshes.push_back(test::make_ball(2));
  scene.instances.push_back({.mesh = 1});
  scene.spheres.push_back({.centre = {1, 0, 0}, .radius = 0.4f});
  expect_embrees_hits(scene, 0);
  expect_embrees_hits(scene);
}

class RealScene : public testing::TestWithParam<std::string> {};

TEST_P(RealScene, AgreesWithEmbree) {
  LAMBENT_SKIP_WITHOUT_DATA();
  expect_embrees_hits(load_scene(test::data_dir() / "bench" / (GetParam() + ".glb")));
}

INSTANTIATE_TEST_SUITE_P(Bench, RealScene,
                         testing::Values("bathroom", "sponza", "staircase", "staircase2",
                                         "veach-bidir"));

}  // namespace
}  // namespace lambent
