#include "lambent/io/output_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "lambent/io/file.hpp"
#include "support/files.hpp"

namespace lambent {
namespace {

namespace fs = std::filesystem;
using test::throws_input_error;

class Output : public testing::Test {
 protected:
  auto file_count() const { return std::distance(fs::directory_iterator(folder.path()), {}); }

  test::TemporaryDirectory folder;
};

TEST_F(Output, ReplacesTheEarlierFileOnlyOnCommit) {
  const fs::path path = folder.write("a", "earlier");
  OutputFile file(path);
  file.write("la");
  file.write("ter");
  EXPECT_EQ(read_file(path), "earlier");
  file.commit();
  EXPECT_EQ(read_file(path), "later");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Output, LeavesNothingWithoutACommit) {
  OutputFile(folder / "a").write("abandoned");
  check_writable(folder / "b");
  EXPECT_EQ(file_count(), 0);
}

TEST_F(Output, KeepsTheEarlierPermissions) {
  const fs::path path = folder.write("a", "earlier");
  fs::permissions(path, fs::perms{0640});
  write_file(path, "later");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms{0640});
}

TEST_F(Output, TakesTheLongestName) {
  const fs::path path = folder / std::string(255, 'n');
  write_file(path, "bytes");
  EXPECT_EQ(read_file(path), "bytes");
}

TEST_F(Output, FollowsLinksEvenToAFileThatIsNotThereYet) {
  fs::create_symlink("second", folder / "first");
  fs::create_symlink("target", folder / "second");
  for (const char* bytes : {"new", "replaced"}) {
    write_file(folder / "first", bytes);
    EXPECT_TRUE(fs::is_symlink(folder / "first"));
    EXPECT_EQ(read_file(folder / "target"), bytes);
  }
}

TEST_F(Output, WritesIntoAPipe) {
  const fs::path path = folder / "pipe";
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  check_writable(path);  // Opening it with no reader would block.
  const int reader = open(path.c_str(), O_RDONLY | O_NONBLOCK);
  write_file(path, "bytes");
  std::string received(5, 0);
  EXPECT_EQ(read(reader, received.data(), received.size()), 5);
  close(reader);
  EXPECT_EQ(received, "bytes");
  EXPECT_TRUE(fs::is_fifo(path));
}

TEST_F(Output, ContinuesAStandardOutputThatIsRedirectedToAFile) {
  testing::internal::CaptureStdout();
  write_file("/dev/stdout", "one ");
  write_file("/dev/stdout", "two");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "one two");
}

TEST_F(Output, AFailedWriteLeavesTheEarlierFileWhole) {
  const fs::path path = folder.write("a", "earlier");
  // A limit on the size of files fails as a full disk does: after part of the write.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  const auto usual_handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(write_file(path, std::string(1000, 'x')), SystemError);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, usual_handler);
  EXPECT_EQ(read_file(path), "earlier");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Output, SaysWhyAPathCannotBeWritten) {
  fs::create_symlink("loop", folder / "loop");
  const auto checking = [](const fs::path& path) { return [path] { check_writable(path); }; };
  EXPECT_THAT(checking(folder / "no/a"), throws_input_error("no/a", "folder does not exist"));
  EXPECT_THAT(checking(folder.path()), throws_input_error("is a folder"));
  EXPECT_THAT(checking(folder.write("file", "") / "a"), throws_input_error("Not a directory"));
  EXPECT_THAT(checking(folder / "loop"), throws_input_error("loop", "symbolic links"));
  EXPECT_THAT(checking(""), throws_input_error("empty"));
}

TEST_F(Output, RespectsPermissions) {
  if (geteuid() == 0) GTEST_SKIP() << "root may write anywhere";
  const fs::path path = folder.write("a", "earlier");
  fs::permissions(path, fs::perms{0400});
  EXPECT_THAT([&] { check_writable(path); }, throws_input_error("Permission denied"));
  fs::permissions(folder.path(), fs::perms{0500});
  EXPECT_THAT([&] { check_writable(folder / "b"); }, throws_input_error("Permission denied"));
  fs::permissions(folder.path(), fs::perms{0700});
}

}  // namespace
}  // namespace lambent
