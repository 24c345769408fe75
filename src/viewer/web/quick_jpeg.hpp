#pragma once

#include <string>

#include "lambent/image/image.hpp"

namespace lambent::viewer {

/// By libjpeg-turbo, which is about ten times as fast as the writer of files. `quality` runs to
/// 100.
std::string encode_quick_jpeg(const Bitmap& bitmap, int quality);

}  // namespace lambent::viewer
