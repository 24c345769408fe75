// How a command describes itself. Only command_line.cpp knows the library that parses.
#pragma once

#include <exception>
#include <functional>
#include <string>
#include <vector>

namespace lambent::cli {

namespace exit_status {
inline constexpr int done = 0;
inline constexpr int images_differ = 1;
inline constexpr int bad_input = 2;
inline constexpr int system_failure = 3;
constexpr int after_signal(int number) { return 128 + number; }
}  // namespace exit_status

struct Option {
  /// Such as "-o,--output". With no hyphen it is a positional argument.
  std::string names;
  std::string value_name;  ///< Empty for a flag, which is passed "true".
  std::string help;
  /// Called for each use, in order, after those of the options declared before it. Throws
  /// InputError; the caller adds the option's name.
  std::function<void(const std::string&)> take;
  bool may_be_omitted = false;  ///< Of a positional argument.
  bool may_repeat = false;      ///< Likewise.
};

struct Command {
  std::string name;
  std::string help;
  std::vector<Option> options;
  std::function<int()> run;  ///< Returns the exit status.
};

class Cluster;

Command render_command(Cluster& cluster);
Command batch_command(Cluster& cluster);
Command view_command(char** argv);
Command diff_command();
Command info_command();
Command devices_command();

/// Runs the command that the arguments name. Throws InputError if they are wrong.
int run_command_line(const std::vector<Command>& commands, int argc, const char* const* argv);
/// For a program that is one command.
int run_command_line(const Command& command, int argc, const char* const* argv);

int exit_status_for(const std::exception& error);
/// Returns what `run` does, or tells the user what it threw and returns the exit status for that.
int with_errors_reported(const std::function<int()>& run);

}  // namespace lambent::cli
