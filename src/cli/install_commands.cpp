#include <unistd.h>

#include <cstring>

#include "cli/commands.hpp"
#include "lambent/base/installation.hpp"

namespace lambent::cli {
namespace {

// The work is a script's, so that the program needs no library for HTTPS or for archives.
[[noreturn]] int become_script(const std::string& name) {
  const std::optional<std::filesystem::path> script = find_installed(name);
  if (!script) throw SystemError("this installation lacks the script " + name);
  execl(script->c_str(), script->c_str(), nullptr);
  throw SystemError(fmt::format("cannot start {}: {}", script->string(), std::strerror(errno)));
}

}  // namespace

Command install_denoiser_command() {
  return {"install-denoiser", "Download Open Image Denoise, which --denoise needs", {}, [] {
            return become_script("install_denoiser");
          }};
}

Command install_usd_command() {
  return {"install-usd", "Download OpenUSD, which USD files need", {}, [] {
            return become_script("install_usd");
          }};
}

}  // namespace lambent::cli
