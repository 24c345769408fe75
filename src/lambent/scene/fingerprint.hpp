// Telling whether two scenes give the same samples.
#pragma once

#include <map>

#include "lambent/scene/scene.hpp"

namespace lambent {

/// By the name of a setting, or of a part such as "camera": its value, or a digest of it.
using Fingerprint = std::map<std::string, std::string>;

/// It covers all that a sample depends on, and so not names, files, when to stop, or the display.
/// Checkpoints store it, so it must never change for a scene that can be written today: a setting
/// or a field that is added later counts only where it differs from its default.
Fingerprint fingerprint_of(const Scene& scene);

/// Of its shapes and materials, without their names.
std::string digest_of_contents(const Scene& scene);

/// The names in which they differ, each in quotes.
std::vector<std::string> differences(const Fingerprint& a, const Fingerprint& b);

}  // namespace lambent
