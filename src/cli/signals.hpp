#pragma once

#include <optional>

namespace lambent::cli {

/// From now on SIGINT and SIGTERM only ask the program to stop. Another SIGINT, a second or more
/// later, ends it at once.
void catch_stop_signals();
/// The first that has come.
std::optional<int> stop_signal();

}  // namespace lambent::cli
