// What the program says before it comes to a command.
#include "cli/workplace.hpp"

namespace lambent::test {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;

TEST_F(Cli, HelpListsCommandsAndOptions) {
  const std::string help = succeed({"--help"}).output;
  for (const char* command : {"render", "diff", "info", "devices"}) {
    EXPECT_THAT(help, HasSubstr(command));
    EXPECT_THAT(succeed({command, "--help"}).output, HasSubstr(std::string("lambent ") + command));
  }
  const std::string render_help = succeed({"render", "--help"}).output;
  for (const char* option : {"--output", "--max-depth", "--look-from", "--env ", "sobol|random"}) {
    EXPECT_THAT(render_help, HasSubstr(option));
  }
}

TEST_F(Cli, VersionIsOneLine) {
  EXPECT_THAT(succeed({"--version"}).output, MatchesRegex("lambent [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(Cli, MissingAndMisspeltCommandsAreBadUsage) {
  expect_error({}, 2, "--help");
  expect_error({"rendr", "ball.json"}, 2, "\"render\"");
  expect_error({"render"}, 2, "file");
  expect_error({"info", "absent.glb"}, 2, "absent.glb");
}

}  // namespace
}  // namespace lambent::test
