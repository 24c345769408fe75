// Commands and their options. Only command_line.cpp knows CLI11, which parses them.
#pragma once

#include <vector>

#include "options/console.hpp"

namespace lambent::options {

struct Option {
  /// Such as "-o,--output". With no hyphen it is a positional argument.
  std::string names;
  std::string value_name;  ///< Empty for a flag, which is passed "true".
  std::string help;
  /// Called for each use, in order, after those of the options declared before it. Throws
  /// InputError; the caller adds the option's name.
  std::function<void(const std::string&)> take;
  bool may_be_omitted =
      false;  ///< Of a positional argument, or an option's value, which is then empty.
  bool may_repeat = false;  ///< Of a positional argument.
};

struct Command {
  std::string name;
  std::string help;
  std::vector<Option> options;
  std::function<int()> run;  ///< Returns the exit status.
};

/// Runs the command that the arguments name. Throws InputError if they are wrong.
int run_command_line(const std::vector<Command>& commands, int argc, const char* const* argv);
/// For a program that is one command.
int run_command_line(const Command& command, int argc, const char* const* argv);

}  // namespace lambent::options
