// What the readers give reaches a JSON scene that names their files.
#include "io/mesh/model_files.hpp"
#include "lambent/io/load_cache.hpp"

namespace lambent::test {
namespace {

class PlacedFiles : public ModelFiles {
 protected:
  Scene load_all() {
    folder.write("lamp.gltf", R"({"asset": {"version": "2.0"},
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "range": 3}]}},
        "nodes": [{"extensions": {"KHR_lights_punctual": {"light": 0}}}]})");
    folder.write("card.mtl", "newmtl a\nillum 3\nKd 0.25 0 0\nKs 0.5");
    folder.write("card.obj", "mtllib card.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    folder.write("sky.hdr", "#?RADIANCE\nEXPOSURE=4\n\n-Y 1 +X 1\n\x80\x80\x80\x81");
    return load("scene.json", R"({"version": 1, "environment": {"type": "map", "file": "sky.hdr"},
        "models": [{"file": "card.obj"},
                   {"file": "lamp.gltf", "transform": {"scale": -2}}]})");
  }
  static Rgb color_of(const Scene& scene) {
    return scene.materials.at(scene.meshes.at(0).material).color.value;
  }
  static Rgb sky_of(const Scene& scene) {
    return std::get<EnvironmentMap>(scene.environment.value().source).image->at(0, 0);
  }
};

TEST_F(PlacedFiles, ALightsRangeScalesWithItsModel) {
  EXPECT_FLOAT_EQ(load_all().point_lights.at(0).range.value(), 6);
}

TEST_F(PlacedFiles, FollowTheRevisionEvenThroughOneCache) {
  options.cache = std::make_shared<LoadCache>();
  const Scene current = load_all();
  EXPECT_EQ(color_of(current), (Rgb{0.25f, 0, 0}));
  EXPECT_EQ(sky_of(current), Rgb::all(0.25f));

  options.revision = ReaderRevision::release_0_2;
  const Scene old = load_all();
  EXPECT_EQ(color_of(old), Rgb::all(0.5f));
  EXPECT_EQ(sky_of(old), Rgb::all(1));
  EXPECT_FALSE(old.point_lights.at(0).range);
}

}  // namespace
}  // namespace lambent::test
