#include "viewer/ui/input.hpp"

#include <algorithm>
#include <utility>

namespace lambent::viewer {

std::optional<ImVec2> Input::forward_next(const Backend& backend) {
  // A run of plain typing is passed on in one frame.
  bool has_characters = false;
  for (; !queue_.empty(); queue_.pop_front()) {
    if (const auto* character = std::get_if<Character>(&queue_.front())) {
      ImGui::GetIO().AddInputCharacter(*character);
      has_characters = true;
      continue;
    }
    const auto* changed = std::get_if<Key>(&queue_.front());
    const bool types = changed != nullptr && (changed->meaning.modifiers & key::control) == 0 &&
                       (changed->place < key::escape || changed->place == key::left_shift ||
                        changed->place == key::right_shift);
    if (!types && has_characters) break;
    if (changed == nullptr) {
      const Button change = std::get<Button>(queue_.front());
      queue_.pop_front();
      buttons_.at(change.button) = change.is_down;
      return change.place;
    }
    backend.pass_key(*changed);
    if (changed->action == Action::press) events_.keys.push_back(changed->meaning);
    if (!types) {
      queue_.pop_front();
      break;
    }
  }
  return std::nullopt;
}

Events Input::begin_frame(const Backend& backend) {
  // A widget must see the pointer arrive before the button changes: that is when a drag moves it.
  const Button* next = queue_.empty() ? nullptr : std::get_if<Button>(&queue_.front());
  const bool must_arrive =
      next != nullptr && (next->place.x != shown_cursor_.x || next->place.y != shown_cursor_.y);
  const std::optional<ImVec2> place = must_arrive ? next->place : forward_next(backend);
  shown_cursor_ = place.value_or(queue_.empty() ? cursor : shown_cursor_);

  backend.new_frame();
  if (IMGUI_VERSION_NUM < 18700) {
    ImGuiIO& io = ImGui::GetIO();
    if (place || !queue_.empty()) io.MousePos = shown_cursor_;
    std::ranges::copy(buttons_, io.MouseDown);
  }
  // The cursor has yet to go on from where the button changed.
  has_events_ = shown_cursor_.x != cursor.x || shown_cursor_.y != cursor.y;
  return std::exchange(events_, {});
}

}  // namespace lambent::viewer
