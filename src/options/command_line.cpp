#include "options/command_line.hpp"

#include <CLI/CLI.hpp>
#include <filesystem>

#include "lambent/base/error.hpp"
#include "lambent/base/names.hpp"
#include "lambent/base/version.hpp"

namespace lambent::options {
namespace {

void add(CLI::App& app, const Option& option) {
  CLI::Option* added =
      option.value_name.empty()
          ? app.add_flag(option.names, option.help)
          : app.add_option(option.names)->description(option.help)->type_name(option.value_name);
  if (added->get_positional()) {
    added->required(!option.may_be_omitted);
    if (option.may_repeat) added->expected(1, -1)->allow_extra_args();
  } else {
    if (option.may_be_omitted) added->expected(0, 1);
    added->take_all();
  }
}

/// Names the first argument that nothing took, with the nearest name that it may have meant.
void refuse_leftovers(const CLI::App& app) {
  if (app.remaining_size() == 0) return;
  const std::string argument = app.remaining()[0];
  std::vector<std::string> names;
  std::string what = "option";
  if (argument.starts_with("-")) {
    for (const CLI::Option* option : app.get_options()) {
      for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    }
  } else {
    what = "command";
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  }
  if (names.empty()) throw InputError("unexpected argument " + in_quotes(argument));
  throw InputError(unknown_name_message(what, argument.substr(0, argument.find('=')),
                                        std::vector<std::string_view>(names.begin(), names.end())));
}

void take_values(const CLI::App& app, const Command& command) {
  // The first of an app's options is --help.
  const std::vector<const CLI::Option*> parsed = app.get_options();
  for (size_t i = 0; i < command.options.size(); ++i) {
    const CLI::Option& option = *parsed.at(i + 1);
    try {
      for (const std::string& value : option.results()) command.options[i].take(value);
    } catch (const InputError& error) {
      throw InputError(option.get_name() + ": " + error.what());
    }
  }
}

/// Returns false if all that was asked for was help or the version, which it has printed.
bool parse(CLI::App& app, int argc, const char* const* argv) {
  app.get_formatter()->column_width(36);
  app.set_version_flag("--version", "lambent " + std::string(version()));
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return false;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see --help");
  }
  refuse_leftovers(app);
  return true;
}

}  // namespace

int run_command_line(const Command& command, int argc, const char* const* argv) {
  CLI::App app(command.help);
  app.allow_extras();
  for (const Option& option : command.options) add(app, option);
  if (!parse(app, argc, argv)) return exit_status::done;
  take_values(app, command);
  return command.run();
}

int run_command_line(const std::vector<Command>& commands, int argc, const char* const* argv) {
  CLI::App app("Lambent, a physically based path tracer for CUDA and the CPU",
               std::filesystem::path(argv[0]).filename());
  app.allow_extras()->require_subcommand(0, 1);
  for (const Command& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.help);
    for (const Option& option : command.options) add(*subcommand, option);
  }
  if (!parse(app, argc, argv)) return exit_status::done;
  for (const Command& command : commands) {
    const CLI::App& subcommand = *app.get_subcommand(command.name);
    if (!subcommand.parsed()) continue;
    refuse_leftovers(subcommand);
    take_values(subcommand, command);
    return command.run();
  }
  throw InputError("no command was given; see --help");
}

}  // namespace lambent::options
