// What the user does with the keys and the mouse, on its way to Dear ImGui.
#pragma once

#include <imgui.h>

#include <array>
#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

namespace lambent::viewer {

/// GLFW's numbers, which the browser's page uses too. A letter or a digit is its character.
namespace key {
enum Code : uint16_t {
  escape = 256,
  enter,
  tab,
  backspace,
  insert,
  del,
  right,
  left,
  down,
  up,
  page_up,
  page_down,
  home,
  end,
  f1 = 290,
  left_shift = 340,
  left_control,
  right_shift = 344,
  right_control,
  count = 349
};
enum Modifier : uint8_t { shift = 1, control = 2, alt = 4, super = 8 };
}  // namespace key

struct KeyPress {
  int key;        ///< A letter is the one on the key in the user's layout.
  int modifiers;  ///< Without the locks.

  friend bool operator==(KeyPress, KeyPress) = default;
};

/// What happened since the last frame, beyond what Dear ImGui keeps.
struct Events {
  std::vector<KeyPress> keys;
  std::vector<std::filesystem::path> dropped_files;
  bool wants_to_close = false;
  bool must_close = false;  ///< Whatever is unsaved.
};

/// Dear ImGui before 1.87 polls the keys and the mouse once a frame, so a slow frame would lose a
/// quick press, or see it in the wrong place. This queues them, and passes on one change a frame.
class Input {
 public:
  enum class Action : uint8_t { release, press, repeat };
  struct Key {
    int place;  ///< As on a US keyboard.
    KeyPress meaning;
    Action action;
    int scancode = 0;
  };
  struct Button {
    int button;  ///< Left, right or middle.
    bool is_down;
    ImVec2 place;
  };
  using Character = unsigned;
  using Change = std::variant<Key, Character, Button>;

  /// What a back end of Dear ImGui does.
  struct Backend {
    std::function<void(const Key&)> pass_key;
    std::function<void()> new_frame;
  };

  void add(const Change& change) { queue_.push_back(change); }
  ImVec2 cursor{-FLT_MAX, -FLT_MAX};
  /// Marks that something has happened.
  Events& note() {
    has_events_ = true;
    return events_;
  }

  size_t queued() const { return queue_.size(); }
  /// Whether anything has happened that no frame has taken yet.
  bool has_events() const { return has_events_ || !queue_.empty(); }
  /// Call it just before ImGui::NewFrame.
  Events begin_frame(const Backend& backend);

  // As the last frame has them.
  ImVec2 shown_cursor() const { return shown_cursor_; }
  const std::array<bool, 3>& buttons() const { return buttons_; }

 private:
  /// Passes the next queued change to Dear ImGui. Returns the cursor's position if it was a button.
  std::optional<ImVec2> forward_next(const Backend& backend);

  std::deque<Change> queue_;
  ImVec2 shown_cursor_{};
  std::array<bool, 3> buttons_{};
  Events events_;
  bool has_events_ = true;
};

}  // namespace lambent::viewer
