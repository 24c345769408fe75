// A fuzzer has one string to mutate, and a model is several files. A bundle is the model, followed
// by each side file after a line "#file NAME".
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace lambent::fuzz {

inline constexpr std::string_view side_file_mark = "\n#file ";
/// The side file of this name is not written: the model becomes a GLB, with it as the binary chunk.
inline constexpr std::string_view glb_chunk_name = "chunk";

/// To be appended to a bundle.
std::string side_file(std::string_view name, std::string_view bytes);

/// Writes the model to `path`, and its side files beside it, in place of all that the folder held.
void unpack(std::string_view bundle, const std::filesystem::path& path);

/// A ZIP archive of the side files. Mutating one directly would only break its checksums.
std::string zip_of(std::string_view bundle);

/// For files that are mostly zeros. A run of them becomes one, and its length in two bytes.
std::string with_zeros_packed(std::string_view bytes);
std::string with_zeros_expanded(std::string_view packed);

std::string make_glb(std::string json, std::string binary);

template <class Values>
std::string raw_bytes(const Values& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0])};
}

}  // namespace lambent::fuzz
