#include "io/mesh/model_files.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent::test {
namespace {

void expect_loads(const std::filesystem::path& path) {
  SCOPED_TRACE(path.string());
  if (path.filename() == "points_bin.ply") {
    EXPECT_THAT([&] { load_scene(path); }, throws_input_error("no faces"));
    return;
  }
  EXPECT_NO_THROW({
    const Scene scene = load_scene(path);
    validate_shapes(scene);
    EXPECT_GT(scene.triangle_count(), 0);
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

}  // namespace
}  // namespace lambent::test
