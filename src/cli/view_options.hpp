// The `view` command as both programs declare it: `lambent` starts `lambent-viewer`, which runs it.
#pragma once

#include "cli/render_options.hpp"

namespace lambent::cli {

struct ViewOptions {
  RenderOptions render;
  bool interop = true;
};

Command view_command(std::function<int(ViewOptions&)> run);

/// Throws SystemError, and points to `render`.
[[noreturn]] void throw_no_display(std::string_view reason);

}  // namespace lambent::cli
