// What Lambent and an importer say to each other, over the socket that is the importer's standard
// input. docs/architecture.md lists the messages.
#pragma once

#include <cstdint>

namespace lambent::importer {

/// Starts each message. JSON text follows, and then bytes that the JSON refers to as
/// [offset, length].
struct MessageHeader {
  uint64_t text_size = 0;
  uint64_t data_size = 0;
};

}  // namespace lambent::importer
