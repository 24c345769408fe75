// What `render` tells the user about a picture.
#pragma once

#include "lambent/render/inspection.hpp"

namespace lambent::cli {

void report(const Statistics& stats);
/// If the picture is nearly all white or all black.
void hint_at_exposure(const Image& image, Display display);
/// Throws SystemError if the two disagree.
void report(const Agreement& agreement, const std::string& device);

}  // namespace lambent::cli
