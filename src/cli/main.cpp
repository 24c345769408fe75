#include <new>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "lambent/base/error.hpp"

int main(int argc, char** argv) {
  using namespace lambent::cli;
  try {
    return run_command_line({render_command(), diff_command(), info_command(), devices_command()},
                            argc, argv);
  } catch (const lambent::InputError& error) {
    tell("error", error.what());
    return exit_status::bad_input;
  } catch (const std::bad_alloc&) {
    tell("error", "out of host memory");
  } catch (const std::exception& error) {
    tell("error", error.what());
  }
  return exit_status::system_failure;
}
