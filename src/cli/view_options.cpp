#include "cli/view_options.hpp"

#include "cli/arguments.hpp"

namespace lambent::cli {

Command view_command(std::function<int(ViewOptions&)> run) {
  const auto options = std::make_shared<ViewOptions>();
  Command command{"view", "Open a scene in a window, to find a view and edit it",
                  options->render.declare(),
                  [options, run = std::move(run)] { return run(*options); }};
  command.options[0].help += " (default: an example)";
  command.options[0].may_be_omitted = true;
  command.options.push_back(
      {"--no-interop", "", "Copy pictures from the GPU to the window through the host",
       [=](const std::string& text) { options->interop = !parse_flag(text); }});
  return command;
}

void throw_no_display(std::string_view reason) {
  throw SystemError(fmt::format(
      "there is no display for the viewer ({}); `lambent render SCENE` makes a picture without one",
      reason));
}

}  // namespace lambent::cli
