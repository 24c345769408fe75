#include "fuzz/bundle.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>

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

std::string zip_of(std::string_view bundle) {
  constexpr int most_members = 8;
  std::string zip(3 * bundle.size() + 4096, '\0');
  size_t size = 0;
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  archive_write_set_format_zip(writer.get());
  archive_write_zip_set_compression_store(writer.get());
  archive_write_set_bytes_per_block(writer.get(), 0);
  archive_write_open_memory(writer.get(), zip.data(), zip.size(), &size);
  take_until(bundle, side_file_mark);
  for (int count = 0; count < most_members && !bundle.empty(); ++count) {
    std::string_view bytes = take_until(bundle, side_file_mark);
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), ("./" + std::string(take_until(bytes, "\n"))).c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(bytes.size()));
    archive_write_header(writer.get(), entry.get());
    archive_write_data(writer.get(), bytes.data(), bytes.size());
  }
  archive_write_close(writer.get());
  return zip.substr(0, size);
}

std::string with_zeros_packed(std::string_view bytes) {
  std::string packed;
  while (!bytes.empty()) {
    const auto zeros = static_cast<uint16_t>(
        std::min({bytes.find_first_not_of('\0'), bytes.size(), size_t{UINT16_MAX}}));
    packed += bytes[0];
    if (zeros > 0) packed += raw_bytes(std::array{zeros});
    bytes.remove_prefix(std::max<size_t>(zeros, 1));
  }
  return packed;
}

std::string with_zeros_expanded(std::string_view packed) {
  std::string bytes;
  for (size_t i = 0; i < packed.size() && bytes.size() < 1 << 22; ++i) {
    const bool is_run = packed[i] == 0 && i + 2 < packed.size();
    const auto byte = [&](size_t at) { return static_cast<uint8_t>(packed[at]); };
    bytes.append(is_run ? byte(i + 1) | byte(i + 2) << 8 : 1, packed[i]);
    if (is_run) i += 2;
  }
  return bytes;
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
