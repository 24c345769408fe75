// What the page sends, and a back end of Dear ImGui for it.
#pragma once

#include <bitset>

#include "lambent/io/json/json_value.hpp"
#include "viewer/ui/input.hpp"

namespace lambent::viewer {

class RemoteInput {
 public:
  /// Call it once, with the context that it will feed.
  static void set_up_context();

  /// Takes a message about the page's size, the mouse or the keys. Throws InputError for any other.
  void take(const JsonValue& message);
  /// For when the page loses the focus or the connection.
  void release_all();

  Input& queue() { return input_; }
  /// The page's pixels to a unit.
  float density() const { return density_; }
  bool is_held(int place) const { return held_[place]; }
  Events begin_frame(float seconds_since_last);

 private:
  void pass_key(const Input::Key& change);

  Input input_;
  ImVec2 size_{1280, 800};
  float density_ = 1;
  float wheel_ = 0;
  std::bitset<key::count> held_;
  std::array<int, key::count> meanings_{};  ///< Of the keys that are held.
};

}  // namespace lambent::viewer
