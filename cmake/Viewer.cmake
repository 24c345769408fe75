# Finds what only the viewer needs. It sets LAMBENT_HAS_VIEWER for the window, and
# LAMBENT_HAS_SERVER for the browser.

pkg_check_modules(imgui QUIET IMPORTED_TARGET imgui>=1.86)
find_file(LAMBENT_FONT Inter-Regular.otf DOC "The viewer's typeface: any TrueType or OpenType file"
  PATHS /usr/share/fonts /usr/local/share/fonts PATH_SUFFIXES opentype/inter rsms-inter-fonts inter)

# lambent_viewer_part(NAME HELP NEEDS variable...) makes the option LAMBENT_NAME, and sets
# LAMBENT_HAS_NAME if that allows it and the variables are all true.
function(lambent_viewer_part name help needs)
  set(LAMBENT_${name} AUTO CACHE STRING "Build ${help}: AUTO, ON or OFF")
  set_property(CACHE LAMBENT_${name} PROPERTY STRINGS AUTO ON OFF)
  set(LAMBENT_HAS_${name} OFF PARENT_SCOPE)
  if(NOT LAMBENT_${name})
    return()
  endif()
  foreach(found imgui_FOUND LAMBENT_FONT ${ARGN})
    if(NOT ${found})
      set(lacking "Building ${help} needs ${needs}, Dear ImGui and the font Inter")
      if(NOT LAMBENT_${name} STREQUAL "AUTO")
        message(FATAL_ERROR "${lacking}.")
      endif()
      message(NOTICE "${lacking}, so it will not be built.")
      return()
    endif()
  endforeach()
  set(LAMBENT_HAS_${name} ON PARENT_SCOPE)
endfunction()

find_package(glfw3 3.3 QUIET)
find_package(OpenGL QUIET)
lambent_viewer_part(VIEWER "the viewer's window" "GLFW, OpenGL" glfw3_FOUND OPENGL_FOUND)
# Debian's CMake files for CivetWeb name a program that is in another package.
find_library(LAMBENT_CIVETWEB civetweb)
lambent_viewer_part(SERVER "the viewer's server" CivetWeb LAMBENT_CIVETWEB)

# lambent_embed(TARGET NAME FILE) defines `const std::string_view lambent::embedded::NAME`.
function(lambent_embed target name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(SIZE ${file} size)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <string_view>
namespace lambent::embedded {
extern const std::string_view @name@{"@bytes@", @size@};
}
]])
  target_sources(${target} PRIVATE ${source})
endfunction()
