// libFuzzer's entry points. scripts/fuzz names the reader in LAMBENT_FUZZ_READER, and the folder
// for its seeds in LAMBENT_FUZZ_SEEDS.
#include <cstdlib>
#include <fstream>

#include "fuzz/json_mutation.hpp"
#include "fuzz/readers.hpp"
#include "support/files.hpp"

namespace {

const lambent::fuzz::Reader& chosen_reader() {
  const char* name = std::getenv("LAMBENT_FUZZ_READER");
  return lambent::fuzz::reader_named(name != nullptr ? name : "");
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

size_t LLVMFuzzerMutate(char* data, size_t size, size_t capacity);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* folder = std::getenv("LAMBENT_FUZZ_SEEDS");
  if (folder == nullptr) return 0;
  int number = 0;
  for (const std::string& seed : chosen_reader().seeds()) {
    std::ofstream(folder + ("/seed-" + std::to_string(number++)), std::ios::binary) << seed;
  }
  return 0;
}

size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t capacity, unsigned seed) {
  if (seed % 2 == 0) {
    const std::optional<std::string> mutant = lambent::fuzz::mutate_json({data, size}, seed);
    if (mutant && mutant->size() <= capacity) return mutant->copy(data, capacity);
  }
  return LLVMFuzzerMutate(data, size, capacity);
}

int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const lambent::test::TemporaryDirectory folder;
  lambent::fuzz::try_reading(chosen_reader(), {data, size}, folder.path());
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
