#include "io/mesh/model_files.hpp"
#include "lambent/geometry/tangents.hpp"
#include "lambent/io/gltf/gltf.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent::test {
namespace {

void expect_loads(const std::filesystem::path& path) {
  SCOPED_TRACE(path.string());
  EXPECT_NO_THROW({
    const Scene scene = load_scene(path);
    validate_shapes(scene);
    EXPECT_GT(scene.triangle_count() + scene.point_count(), 0);
  });
}

TEST(RealMeshFiles, AllLoad) {
  LAMBENT_SKIP_WITHOUT_DATA();
  for (const std::string format : {"obj", "ply"}) {
    int count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(data_dir() / format)) {
      if (entry.path().extension() != "." + format) continue;
      expect_loads(entry.path());
      ++count;
    }
    EXPECT_GT(count, 0) << format;
  }
}

TEST(RealMeshFiles, OneModelInSeveralFormatsHasOneArea) {
  LAMBENT_SKIP_WITHOUT_DATA();
  const auto area = [](const char* name) {
    return area_of(load_scene(data_dir() / name).meshes.at(0));
  };
  EXPECT_NEAR(area("ply/trimesh/fuze.ply") / area("obj/trimesh/fuze.obj"), 1, 1e-4);
  EXPECT_NEAR(area("ply/trimesh/fuze_ascii.ply") / area("obj/trimesh/fuze.obj"), 1, 1e-4);
  EXPECT_FLOAT_EQ(area("ply/happly/platonic_shelf_big_endian.ply"),
                  area("ply/happly/platonic_shelf.ply"));
}

TEST(RealMeshFiles, GeneratedTangentsAgreeWithThoseThatBlenderStored) {
  LAMBENT_SKIP_WITHOUT_DATA();
  // Not load_scene, which would make up any tangents that the reader had dropped.
  const Mesh stored =
      load_gltf(data_dir() / "gltf/NormalTangentMirrorTest/glTF-Binary/NormalTangentMirrorTest.glb",
                {})
          .meshes.at(0);
  ASSERT_FALSE(stored.tangents.empty());
  Mesh generated = stored;
  generate_tangents(generated, 0);
  for (size_t corner = 0; corner < 3 * stored.triangles.size(); ++corner) {
    const Vec4 expected = stored.tangents[stored.triangles[corner / 3][corner % 3]];
    const Vec4 actual = generated.tangents[generated.triangles[corner / 3][corner % 3]];
    ASSERT_TRUE(is_near(actual.xyz(), expected.xyz(), 1e-3)) << "corner " << corner;
    ASSERT_EQ(actual.w, expected.w) << "corner " << corner;
  }
}

}  // namespace
}  // namespace lambent::test
