#include "lambent/base/installation.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>

namespace lambent {
namespace {

std::filesystem::path folder_of_this_code() {
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&folder_of_this_code), &symbol, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  // The loader has no name for the program itself.
  const bool is_library = object != nullptr && *object->l_name != 0;
  return std::filesystem::weakly_canonical(is_library ? object->l_name : "/proc/self/exe")
      .parent_path();
}

std::optional<std::filesystem::path> folder_in_variable(const char* name) {
  const char* folder = std::getenv(name);
  if (folder == nullptr || *folder == 0) return std::nullopt;
  return folder;
}

// As the XDG Base Directory Specification has it.
std::optional<std::filesystem::path> user_data_folder() {
  if (auto folder = folder_in_variable("XDG_DATA_HOME")) return folder;
  if (const auto home = folder_in_variable("HOME")) return *home / ".local" / "share";
  return std::nullopt;
}

}  // namespace

std::optional<std::filesystem::path> find_installed(const std::filesystem::path& name) {
  const std::filesystem::path here = folder_of_this_code();
  // The program and the library are in folders of the installation, and Python's module at its top.
  const std::filesystem::path above = here.parent_path();
  for (const std::filesystem::path& folder :
       {here, above / "share/lambent", here / "share/lambent", above / "libexec/lambent",
        here / "libexec/lambent"}) {
    if (std::error_code unreadable; exists(folder / name, unreadable)) return folder / name;
  }
  return std::nullopt;
}

std::optional<std::filesystem::path> find_add_on(const char* variable,
                                                 const std::filesystem::path& name,
                                                 const std::filesystem::path& within) {
  if (const auto folder = folder_in_variable(variable)) return *folder / within;
  if (auto own = find_installed(name / within)) return own;
  if (const auto data = user_data_folder()) {
    std::filesystem::path personal = *data / "lambent" / name / within;
    if (std::error_code unreadable; exists(personal, unreadable)) return personal;
  }
  return std::nullopt;
}

}  // namespace lambent
