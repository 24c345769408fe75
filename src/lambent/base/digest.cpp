#include "lambent/base/digest.hpp"

#include <xxhash.h>

namespace lambent {

Digest::Digest() : state_(XXH64_createState()) {
  if (!state_) throw std::bad_alloc();
  XXH64_reset(state_.get(), 0);
}

void Digest::add(std::span<const std::byte> bytes) {
  XXH64_update(state_.get(), bytes.data(), bytes.size());
}

uint64_t Digest::value() const { return XXH64_digest(state_.get()); }

void Digest::Free::operator()(XXH64_state_s* state) const { XXH64_freeState(state); }

}  // namespace lambent
