// For a build without the CUDA Toolkit.
#include "lambent/device/gl_link.hpp"

namespace lambent {

std::unique_ptr<GlLink> GlLink::open(uint32_t /*texture*/, const Snapshot& /*example*/) {
  return nullptr;
}

}  // namespace lambent
