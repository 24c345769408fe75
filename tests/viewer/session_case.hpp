// A session on a small scene, for tests of the viewer without a screen.
#pragma once

#include "viewer/model/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <sstream>

#include "lambent/io/file.hpp"
#include "lambent/io/image/image_file.hpp"
#include "support/program.hpp"
#include "support/rendering.hpp"

namespace lambent::viewer {

namespace fs = std::filesystem;
using test::throws_input_error;

class ViewerSession : public testing::Test {
 protected:
  fs::path write_scene(double radius, int seed = 0) const {
    return folder.write("it's $HOME; a \"scene\".json", fmt::format(R"({{"version": 1,
        "render": {{"spp": 4, "seed": {}, "clay": true}},
        "camera": {{"look_from": [0, 1, {}], "look_at": [0, 0, 0], "up": [1, 1, 0], "aperture": 0.1}},
        "shapes": [{{"type": "box", "size": 1}}, {{"type": "sphere", "center": [1, 0, 0], "radius": {}}}],
        "lights": [{{"type": "sun", "direction": [0, -1, -1]}}]}})",
                                                                    seed, 5 + radius, radius));
  }

  template <class Condition>
  void run_until(const Condition& condition) {
    for (const Stopwatch waiting; session.update({21, 13}), !condition();) {
      ASSERT_LT(waiting.seconds(), 30);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  void settle() {
    run_until([&] { return !session.is_busy() && !session.awaits_picture(); });
  }
  void open(const fs::path& file) {
    session.open({{file}});
    settle();
  }

  SceneOverrides& overrides() { return session.document().overrides(); }
  void edit(Part part, std::string_view name, const PropertyValue& value) {
    session.parts().edit(part, name, value, overrides().edits);
  }
  float radius() const { return session.file()->scene->scene().spheres[0].radius; }
  bool shows_error() {
    return std::ranges::count(session.notices().shown, Notice::Kind::error, &Notice::kind) > 0;
  }

  testing::AssertionResult has_picture_of(test::Arguments arguments) {
    session.order_picture({{folder / "viewer.exr"}});
    settle();
    arguments.insert(arguments.end(), {"--device=cpu", "--output=headless.exr"});
    const test::Outcome outcome = test::run_lambent(folder.path(), arguments);
    if (outcome.status != 0) return testing::AssertionFailure() << outcome.errors;
    return test::same_bits(read_image(folder / "viewer.exr"), read_image(folder / "headless.exr"));
  }

  /// What a shell would pass to `lambent`.
  test::Arguments words_of(const std::string& command) const {
    const fs::path script =
        folder.write("words.sh", "lambent() { printf '%s\\0' \"$@\" > \"${0%.sh}\"; }\n" + command);
    // NOLINTNEXTLINE(cert-env33-c): the shell is the judge of the quoting.
    EXPECT_EQ(std::system(fmt::format("sh '{}'", script.string()).c_str()), 0);
    std::istringstream text(read_file(folder / "words"));
    test::Arguments words;
    for (std::string word; std::getline(text, word, '\0');) words.push_back(word);
    return words;
  }

  test::TemporaryDirectory folder;
  fs::path original = write_scene(0.5);
  fs::path saved = folder / "saved.json";
  Session session{open_device(DeviceChoice::parse("cpu")), [] {}};
};

}  // namespace lambent::viewer
