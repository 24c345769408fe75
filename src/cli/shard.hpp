#pragma once

#include <cstdint>

namespace lambent::cli {

/// One of several equal shares of a list: every `count`th entry from `index` on.
struct Shard {
  uint32_t index = 0;
  uint32_t count = 1;
};

}  // namespace lambent::cli
