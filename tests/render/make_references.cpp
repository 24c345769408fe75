// Remakes the references in tests/images from the scenes in scenes/.
#include <iostream>

#include "lambent/io/load_scene.hpp"
#include "lambent/scene/defaults.hpp"
#include "render/reference.hpp"
#include "support/files.hpp"

namespace lambent::test {
namespace {

Size thumbnail_size(Size full) {
  constexpr uint32_t longer_side = 64;
  const uint32_t longer = max(full.width, full.height);
  return {full.width * longer_side / longer, full.height * longer_side / longer};
}

void make_references(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2) throw InputError("usage: make_references DEVICE SAMPLES [FOLDER]");
  const std::filesystem::path scenes = source_dir() / "scenes";
  const std::filesystem::path folder =
      arguments.size() > 2 ? std::filesystem::path(arguments[2]) : source_dir() / "tests/images";
  Renderer renderer(open_device(DeviceChoice::parse(arguments[0])));
  for (const std::string& name : scene_names(scenes)) {
    Scene scene = load_scene(scenes / (name + ".json"));
    scene.settings.size = thumbnail_size(frame_size(scene));
    scene.settings.spp = std::stoul(arguments[1]);
    Reference::render(renderer, scene).write(folder / name);
    std::cout << "wrote " << (folder / name).string() << std::endl;
  }
}

}  // namespace
}  // namespace lambent::test

int main(int argc, char** argv) {
  try {
    lambent::test::make_references({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
