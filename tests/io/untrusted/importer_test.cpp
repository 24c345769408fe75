// Importers that misbehave, played by the shell.
#include <sys/wait.h>

#include "lambent/io/importer/importer.hpp"
#include "lambent/io/importer/messages.hpp"
#include "support/files.hpp"

namespace lambent::test {
namespace {

class Importer : public testing::Test {
 protected:
  Scene load_with(const std::string& script, uint64_t seconds = 20) const {
    return importer::load(
        {"Mock", {"/bin/bash", "-c", script}, {seconds, 0, "seconds"}, {64, 0, "MB"}},
        folder.write("a.model", std::string(1 << 20, 'x')), {});
  }

  Scene load_answered_by(const std::string& text, const std::string& data = "") const {
    const importer::MessageHeader header{text.size(), data.size()};
    const std::string message =
        std::string(reinterpret_cast<const char*>(&header), sizeof header) + text + data;
    return load_with("cat " + folder.write("reply", message).string() + " >&0; exec cat");
  }

  void TearDown() override { EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a process is left"; }

  TemporaryDirectory folder;
};

TEST_F(Importer, ThatCrashesIsAnErrorOfItsModel) {
  EXPECT_THAT([&] { load_with("kill -SEGV $$"); },
              throws_input_error("a.model: Mock crashed", "Segmentation"));
  EXPECT_THAT([&] { load_with("exit 7"); }, throws_input_error("a.model", "status 7"));
}

TEST_F(Importer, ThatSpinsOrSleepsIsStopped) {
  for (const char* script : {"while :; do :; done", "exec sleep 1000"}) {
    EXPECT_THAT([&] { load_with(script, 1); }, throws_input_error("a.model", "did not finish"));
  }
}

TEST_F(Importer, ThatTakesTooMuchMemoryIsStopped) {
  EXPECT_THAT([&] { load_with("a=x; for i in {1..28}; do a=$a$a; done; read -r -d @"); },
              throws_input_error("a.model", "64 MB"));
}

TEST_F(Importer, IsNotBelieved) {
  const auto with_mesh = [](const std::string& fields) {
    return R"({"warnings": [], "images": [], "materials": [{}], "cameras": [], "lights": [], "seconds": 0,
               "instances": [], "meshes": [{"materials": [0], )" +
           fields + "}]}";
  };
  const std::string threes = std::string("\3\0\0\0\3\0\0\0\3\0\0\0", 12);
  EXPECT_THAT([&] { load_answered_by(with_mesh(R"("positions": [8, 12])"), threes); },
              throws_input_error("a.model", "positions"));
  EXPECT_THAT(
      [&] {
        load_answered_by(
            with_mesh(R"("positions": [0, 12], "face_sizes": [0, 4], "corners": [0, 12])"), threes);
      },
      throws_input_error("a.model", "vertex that does not exist"));
  EXPECT_THAT([&] { load_answered_by(R"({"error": "two\nlines"})"); },
              throws_input_error("a.model: two lines"));
  EXPECT_THAT([&] { load_with("head -c 1M; exec yes >&0"); },
              throws_input_error("a.model", "limit"));
}

}  // namespace
}  // namespace lambent::test
