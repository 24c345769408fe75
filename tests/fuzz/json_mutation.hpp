// Mutations that leave JSON well formed, which few changes to its bytes do.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lambent::fuzz {

/// The bundle with a value of its model changed, copied or removed. Nothing if that is not JSON.
std::optional<std::string> mutate_json(std::string_view bundle, unsigned seed);

}  // namespace lambent::fuzz
