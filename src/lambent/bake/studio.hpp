#pragma once

#include "lambent/image/image.hpp"

namespace lambent::bake {

/// The built-in studio as an environment map: key, fill, top and rim soft boxes around a grey
/// backdrop, set up for a camera on the +Z side. A white ball in it has a radiance of about 1.
Image paint_studio();

}  // namespace lambent::bake
