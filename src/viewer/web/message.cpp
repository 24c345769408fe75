#include "viewer/web/message.hpp"

#include <libdeflate.h>

#include <array>
#include <bit>
#include <span>

namespace lambent::viewer {
namespace {

template <class Values>
void append(std::string& bytes, const Values& values) {
  bytes.append(reinterpret_cast<const char*>(std::data(values)), std::span(values).size_bytes());
}

std::string deflated(std::string_view bytes) {
  thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)>
      compressor(libdeflate_alloc_compressor(2), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string result(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  result.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(),
                                         result.data(), result.size()));
  return result;
}

std::string serialized(const ImDrawList& list) {
  struct Command {
    ImVec4 clip;
    uint32_t texture, first, count;
  };
  static_assert(sizeof(ImDrawVert) == 20 && sizeof(Command) == 28);
  std::vector<uint32_t> indices;
  std::vector<Command> commands;
  for (const ImDrawCmd& command : list.CmdBuffer) {
    commands.push_back({command.ClipRect,
                        static_cast<uint32_t>(std::bit_cast<uintptr_t>(command.GetTexID())),
                        static_cast<uint32_t>(indices.size()), command.ElemCount});
    for (const ImDrawIdx index :
         std::span(list.IdxBuffer.Data + command.IdxOffset, command.ElemCount))
      indices.push_back(index + command.VtxOffset);
  }
  std::string bytes;
  append(bytes,
         std::array{static_cast<uint32_t>(list.VtxBuffer.Size),
                    static_cast<uint32_t>(indices.size()), static_cast<uint32_t>(commands.size())});
  append(bytes, std::span(list.VtxBuffer.Data, list.VtxBuffer.Size));
  append(bytes, indices);
  append(bytes, commands);
  return bytes;
}

}  // namespace

nlohmann::json Message::attach(std::string_view blob) {
  blobs_ += blob;
  return {blobs_.size() - blob.size(), blob.size()};
}

void Message::add_texture(uintptr_t id, uint32_t width, uint32_t height, uint32_t top,
                          std::string_view file) {
  header["textures"].push_back(
      {{"id", id}, {"width", width}, {"height", height}, {"top", top}, {"file", attach(file)}});
}

void Message::add_lists(const std::vector<std::string>& lists,
                        const std::vector<std::string>& known) {
  std::string changed;
  header["lists"] = nlohmann::json::array();
  for (size_t i = 0; i < lists.size(); ++i) {
    const bool is_known = i < known.size() && known[i] == lists[i];
    header["lists"].push_back(is_known ? 0 : lists[i].size());
    if (!is_known) changed += lists[i];
  }
  header["changed_lists"] = attach(deflated(changed));
}

std::string Message::bytes() const {
  // Titles and names come from files, in any encoding.
  const std::string text = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  std::string all;
  append(all, std::array{static_cast<uint32_t>(text.size())});
  return all + text + blobs_;
}

std::vector<std::string> serialized_lists(const ImDrawData& data) {
  std::vector<std::string> lists;
  lists.reserve(data.CmdListsCount);
  for (int i = 0; i < data.CmdListsCount; ++i) lists.push_back(serialized(*data.CmdLists[i]));
  return lists;
}

}  // namespace lambent::viewer
