// Telling the ground that a model stands on from a model that is flat itself.
#pragma once

#include "lambent/scene/islands.hpp"

namespace lambent {

/// A height just above a level floor that is far wider than all above it. This goes by faces, so
/// the floor may be many tiles, or be joined to what stands on it.
std::optional<double> find_floor(const Islands& islands, const Islands::Selection& selection);

/// Without the sheets, in any orientation, that are the ground or the backdrop of the rest.
Islands::Selection without_grounds(const Islands& islands, const Islands::Selection& selection);

}  // namespace lambent
