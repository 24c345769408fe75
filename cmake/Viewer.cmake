# Finds what only the viewer needs, and sets LAMBENT_HAS_VIEWER.

set(LAMBENT_VIEWER AUTO CACHE STRING "Build lambent-viewer: AUTO, ON or OFF")
set_property(CACHE LAMBENT_VIEWER PROPERTY STRINGS AUTO ON OFF)
set(LAMBENT_HAS_VIEWER OFF)
if(NOT LAMBENT_VIEWER)
  return()
endif()

find_package(glfw3 3.3 QUIET)
find_package(OpenGL QUIET)
pkg_check_modules(imgui QUIET IMPORTED_TARGET imgui>=1.86)
find_file(LAMBENT_FONT Inter-Regular.otf DOC "The viewer's typeface: any TrueType or OpenType file"
  PATHS /usr/share/fonts /usr/local/share/fonts PATH_SUFFIXES opentype/inter rsms-inter-fonts inter)
if(glfw3_FOUND AND OPENGL_FOUND AND imgui_FOUND AND LAMBENT_FONT)
  set(LAMBENT_HAS_VIEWER ON)
else()
  set(lacking "The viewer needs GLFW, OpenGL, Dear ImGui and the font Inter")
  if(NOT LAMBENT_VIEWER STREQUAL "AUTO")
    message(FATAL_ERROR "${lacking}.")
  endif()
  message(NOTICE "${lacking}, so it will not be built.")
endif()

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
