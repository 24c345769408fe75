// turntable MODEL writes four views of a model, with their depth, as view-0.exr to view-3.exr.
#include <iostream>
#include <lambent/lambent.hpp>

int main(int argc, char** argv) try {
  if (argc != 2) throw lambent::InputError("usage: turntable MODEL");
  lambent::Scene scene = lambent::load_scene(argv[1]);
  lambent::normalize_to_unit_cube(scene);
  scene.settings = {.size = lambent::Size{128, 128}, .spp = 8, .aov = {lambent::Aov::depth}};
  const auto shapes = lambent::complete_and_bake(scene);

  lambent::Renderer renderer(lambent::open_device({}));
  for (int view = 0; view < 4; ++view) {
    const auto turn = lambent::Transform::rotation({0, 1, 0}, 90 * view);
    scene.cameras = {{.look_from = turn.point({0, 0.8, 2.2}), .look_at = {0, 0, 0}}};
    // Only the camera has changed, so nothing is baked again.
    renderer.set_scene(scene, view == 0 ? lambent::Changes::all() : lambent::Changes{}, shapes);
    renderer.render();
    lambent::write_picture("view-" + std::to_string(view) + ".exr", renderer.picture());
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
