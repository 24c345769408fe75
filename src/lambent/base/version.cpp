#include "lambent/base/version.hpp"

namespace lambent {

std::string_view version() { return LAMBENT_VERSION; }

}  // namespace lambent
