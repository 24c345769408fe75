// What the server sends to the page. page.js reads it.
#pragma once

#include <imgui.h>

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

namespace lambent::viewer {

/// The length of a JSON header in four bytes, that header, and the blobs that it refers to.
class Message {
 public:
  nlohmann::json header = nlohmann::json::object();

  /// Returns how the header refers to it: its offset and its size.
  nlohmann::json attach(std::string_view blob);
  /// A PNG or JPEG file that has a texture's rows from `top` on.
  void add_texture(uintptr_t id, uint32_t width, uint32_t height, uint32_t top,
                   std::string_view file);
  /// Only those that differ from the ones that the page has. They are deflated together.
  void add_lists(const std::vector<std::string>& lists, const std::vector<std::string>& known);

  std::string bytes() const;

 private:
  std::string blobs_;
};

/// Each has its counts of vertices, indices and commands, and then those, all in 32-bit words. A
/// command is a clipping rectangle, a texture, its first index and a count.
std::vector<std::string> serialized_lists(const ImDrawData& data);

}  // namespace lambent::viewer
