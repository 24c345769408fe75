// Files that the build puts into the program.
#pragma once

#include <string_view>

namespace lambent::embedded {

extern const std::string_view font;
extern const std::string_view page;
extern const std::string_view page_script;
extern const std::string_view cover_shader;
extern const std::string_view tone_map_shader;
extern const std::string_view tone_curves;

}  // namespace lambent::embedded
