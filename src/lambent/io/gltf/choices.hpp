// The user's pick among a file's scenes, animations or variants.
#pragma once

#include "lambent/io/gltf/document.hpp"

namespace lambent::gltf {

/// The position in `candidates` of the one that `choice` names, or else numbers from 0. Nothing if
/// there is no choice, or if there are no candidates, which earns a warning.
std::optional<size_t> choose(std::string_view what, const std::optional<std::string>& choice,
                             std::span<const JsonValue> candidates, Document& document);

}  // namespace lambent::gltf
