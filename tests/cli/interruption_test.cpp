// `lambent render` when it is stopped, killed or short of room.
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "cli/workplace.hpp"
#include "lambent/base/stopwatch.hpp"
#include "lambent/io/checkpoint_file.hpp"
#include "lambent/io/load_scene.hpp"
#include "support/memory_limits.hpp"
#include "support/random.hpp"

namespace lambent::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

void pause_for(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

class CliInterrupted : public CliRender {
 protected:
  /// It has no end within a test, however fast the device.
  Arguments endless() const {
    return Arguments{"render", "-o", "out.pfm", "--stats", "stats.json", "--time", "60"} + job;
  }

  /// Sends a signal `seconds` after the next save.
  Surroundings signal_after_saving(int number, double seconds = 0) const {
    const auto written = [this] {
      std::error_code missing;
      return std::filesystem::last_write_time(folder / "saved", missing);
    };
    return {.meanwhile = [=, before = written()](int process) {
      for (const Stopwatch waiting; written() == before && waiting.seconds() < 30;) pause_for(5e-4);
      pause_for(seconds);
      kill(process, number);
    }};
  }

  kernel::Position saved() const { return CheckpointReader(folder / "saved").header().position; }

  Scene scene(uint32_t spp) const {
    Scene result = load_scene(folder / "ball.json");
    result.settings.size = Size{160, 120};
    result.settings.spp = spp;
    return result;
  }

  void expect_unbroken_end() {
    const uint32_t spp = saved().samples + saved().pass_samples + 2;
    EXPECT_TRUE(
        same_bits(picture(job + Arguments{"--spp", std::to_string(spp)}), render(scene(spp))));
  }

  std::vector<std::string> temporary_files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      if (entry.path().extension() == ".tmp") names.push_back(entry.path().filename());
    }
    return names;
  }

  const Arguments job{"ball.json", "--device",     GetParam(), "--size",
                      "160x120",   "--checkpoint", "saved"};
  const Arguments always_saving{"--checkpoint-every", "0"};
};
LAMBENT_TEST_ON_EVERY_DEVICE(CliInterrupted);

TEST_P(CliInterrupted, FiftyKillsLeaveNoTrace) {
  const MemoryNeeds needs(open(), scene(1));
  Random random;
  int advances = 0;
  int in_a_pass = 0;
  kernel::Position last;
  for (int i = 0; i < 50; ++i) {
    Arguments options{"--threads", std::to_string(1 + random.below(3))};
    if (const uint32_t rows = random.below(160); rows < 110)
      options = options + Arguments{"--memory-limit", std::to_string(needs.limit_for(rows + 1))};
    const double seconds = random.between(0, 0.03f);
    Surroundings killing = signal_after_saving(SIGKILL, seconds);
    // Some come while it starts, or reads the checkpoint.
    if (i % 5 == 4) {
      killing.meanwhile = [=](int process) {
        pause_for(seconds);
        kill(process, SIGKILL);
      };
    }
    const Outcome outcome = run(endless() + always_saving + options, killing);
    ASSERT_EQ(outcome.status, 128 + SIGKILL) << outcome.errors;
    const kernel::Position now = saved();
    ASSERT_GE(std::pair(now.samples, now.next_pixel), std::pair(last.samples, last.next_pixel));
    advances += now != last ? 1 : 0;
    in_a_pass += now.next_pixel > 0 ? 1 : 0;
    last = now;
  }
  EXPECT_GE(advances, 40);
  EXPECT_GE(in_a_pass, 10);
  succeed(Arguments{"render", "-o", "out.pfm", "--stats", "stats.json", "--time", "0.001"} + job);
  EXPECT_THAT(temporary_files(), testing::IsEmpty());
  expect_unbroken_end();
}

TEST_P(CliInterrupted, ASignalSavesAndWritesThePictureSoFar) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    const Outcome outcome =
        run(endless() + Arguments{"--checkpoint-every", "0.2"}, signal_after_saving(number, 0.02));
    EXPECT_EQ(outcome.status, 128 + number);
    EXPECT_THAT(outcome.errors, HasSubstr("stopped early"));
    const auto [samples, pass_samples, next_pixel] = saved();
    EXPECT_EQ(Json::parse(read_file(folder / "stats.json")).at("samples"),
              uint64_t{samples} * 160 * 120 + uint64_t{pass_samples} * next_pixel);
    EXPECT_TRUE(read_image(folder / "out.pfm").at(0, 0) ==
                render(scene(samples + pass_samples)).at(0, 0));
  }
  expect_unbroken_end();
}

TEST_P(CliInterrupted, ThePictureIsWrittenThoughNobodyReadsTheMessages) {
  Surroundings surroundings = signal_after_saving(SIGINT);
  surroundings.errors_unread = true;
  EXPECT_EQ(run(endless() + always_saving, surroundings).status, 128 + SIGINT);
  EXPECT_EQ(read_image(folder / "out.pfm").size(), (Size{160, 120}));
}

TEST_P(CliInterrupted, OnlyALaterCtrlCEndsAWriteThatHangs) {
  ASSERT_EQ(mkfifo((folder / "unread.pfm").c_str(), 0600), 0);
  const auto first = signal_after_saving(SIGTERM).meanwhile;
  const auto insist = [&](int process) {
    first(process);
    pause_for(0.05);
    kill(process, SIGINT);
    pause_for(1.5);
    siginfo_t ended{};
    waitid(P_PID, process, &ended, WEXITED | WNOHANG | WNOWAIT);
    EXPECT_EQ(ended.si_pid, 0);
    kill(process, SIGINT);
  };
  EXPECT_EQ(
      run(endless() + always_saving + Arguments{"-o", "unread.pfm"}, {.meanwhile = insist}).status,
      128 + SIGINT);
  expect_unbroken_end();
}

TEST_P(CliInterrupted, AFullDiskSparesTheEarlierFiles) {
  picture(job + Arguments{"--spp", "1"});
  const std::string checkpoint = read_file(folder / "saved");
  const std::string earlier = read_file(folder / "out.pfm");

  Outcome outcome = run(Arguments{"render", "-o", "out.pfm"} + job, {.most_file_blocks = 100});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.errors, ContainsRegex("cannot write saved.*cannot write out.pfm"));
  EXPECT_TRUE(read_file(folder / "out.pfm") == earlier);

  // There is room for the picture alone. The render stops, rather than go on unsaved.
  outcome = run(endless() + always_saving, {.terminal = true, .most_file_blocks = 600});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.errors,
              ContainsRegex("\x1b\\[Klambent: error: cannot write saved.*stopped early"));
  EXPECT_FALSE(read_file(folder / "out.pfm") == earlier);
  EXPECT_TRUE(read_file(folder / "saved") == checkpoint);
  EXPECT_THAT(temporary_files(), testing::IsEmpty());
  expect_unbroken_end();
}

TEST_P(CliInterrupted, OneFullOutputCostsNeitherTheOthersNorTheWork) {
  std::filesystem::create_symlink("/dev/full", folder / "full.png");
  const Outcome outcome = run(Arguments{"render", "-o", "full.png", "-o", "out.pfm"} + job);
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.errors, HasSubstr("cannot write full.png: No space"));
  EXPECT_TRUE(same_bits(read_image(folder / "out.pfm"), render(scene(4))));
  EXPECT_EQ(saved(), kernel::Position{4});
}

TEST_P(CliInterrupted, RemovesWhatKilledRunsLeftButNotWhatIsBeingWritten) {
  for (const char* name : {"saved", "out.pfm", "stats.json"}) {
    const std::filesystem::path left = OutputFile(folder / name).temporary();
    folder.write(left.filename(), "half");
  }
  ASSERT_EQ(temporary_files().size(), 3U);
  OutputFile in_use(folder / "out.pfm");
  stats(job);
  EXPECT_NO_THROW(in_use.commit());
  EXPECT_THAT(temporary_files(), testing::IsEmpty());
}

using CliInterruptedOnCpu = CliRender;
LAMBENT_TEST_ON(CliInterruptedOnCpu, "cpu");

TEST_P(CliInterruptedOnCpu, WhileTrainingItLeavesAnEarlierPictureAlone) {
  write_file(folder / "out.pfm", "earlier");
  const auto stop_soon = [](int process) {
    pause_for(1.5);
    kill(process, SIGTERM);
  };
  const Outcome outcome =
      run_lambent(folder.path(),
                  {"render", std::filesystem::absolute(source_dir() / "scenes/door-ajar.json"),
                   "--device=cpu", "--threads=1", "--size=1024x1024", "-o", "out.pfm"},
                  {.meanwhile = stop_soon});
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  EXPECT_THAT(outcome.errors, HasSubstr("nothing is written"));
  EXPECT_EQ(read_file(folder / "out.pfm"), "earlier");
}

}  // namespace
}  // namespace lambent::test
