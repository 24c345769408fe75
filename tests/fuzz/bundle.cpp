#include "fuzz/bundle.hpp"

#include <algorithm>
#include <array>
#include <fstream>

namespace lambent::fuzz {
namespace {

std::string glb_word(size_t value) { return raw_bytes(std::array{static_cast<uint32_t>(value)}); }

std::string glb_chunk(const std::string& type, std::string data, char padding) {
  data.resize((data.size() + 3) / 4 * 4, padding);
  return glb_word(data.size()) + type + data;
}

std::string_view take_until(std::string_view& rest, std::string_view mark) {
  const std::string_view front = rest.substr(0, rest.find(mark));
  rest.remove_prefix(std::min(rest.size(), front.size() + mark.size()));
  return front;
}

// A mutated name must not lead out of the folder.
bool is_plain_name(std::string_view name) {
  return !name.empty() && name.size() < 32 && name.front() != '.' &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz. ") == std::string_view::npos;
}

}  // namespace

std::string side_file(std::string_view name, std::string_view bytes) {
  return std::string(side_file_mark).append(name).append("\n").append(bytes);
}

std::string make_glb(std::string json, std::string binary) {
  const std::string chunks =
      glb_chunk("JSON", std::move(json), ' ') + glb_chunk({"BIN\0", 4}, std::move(binary), '\0');
  return "glTF" + glb_word(2) + glb_word(12 + chunks.size()) + chunks;
}

void unpack(std::string_view bundle, const std::filesystem::path& path) {
  const std::filesystem::path folder = path.parent_path();
  for (const auto& entry : std::filesystem::directory_iterator(folder)) remove(entry.path());

  std::string model(take_until(bundle, side_file_mark));
  for (int count = 0; count < 8 && !bundle.empty(); ++count) {
    std::string_view bytes = take_until(bundle, side_file_mark);
    const std::string_view name = take_until(bytes, "\n");
    if (name == glb_chunk_name) {
      model = make_glb(model, std::string(bytes));
    } else if (is_plain_name(name)) {
      std::ofstream(folder / name, std::ios::binary) << bytes;
    }
  }
  std::ofstream(path, std::ios::binary) << model;
}

}  // namespace lambent::fuzz
