// Running the program as a user does.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace lambent::test {

using Arguments = std::vector<std::string>;

struct Outcome {
  int status;  ///< 128 + N after signal N.
  std::string output;
  std::string errors;
};

struct Surroundings {
  bool terminal = false;  ///< Whether standard error is a terminal, rather than a pipe.
  bool hide_gpus = false;
  bool errors_unread = false;  ///< Whether the reader of standard error has gone.
  int most_file_blocks = 0;    ///< Of 512 bytes, in any file that it writes; 0 is no limit.
  std::function<void(int process)> meanwhile;  ///< Called once the program has started.
};

/// Runs `lambent` in `folder`. LAMBENT_PROGRAM in the environment overrides the one in the build.
Outcome run_lambent(const std::filesystem::path& folder, Arguments arguments,
                    const Surroundings& surroundings = {});

}  // namespace lambent::test
