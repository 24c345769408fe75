#include "viewer/web/remote_screen.hpp"

#include <bit>
#include <cstring>
#include <thread>

#include "lambent/io/image/png.hpp"
#include "viewer/ui/theme.hpp"

namespace lambent::viewer {
namespace {

constexpr uintptr_t font_texture = 1;
constexpr double least_seconds_per_drawing = 1.0 / 120;
// What the picture's size aims at, while the user acts and while they watch it converge.
constexpr double quick_messages_a_second = 30;
constexpr double calm_messages_a_second = 8;

std::chrono::duration<double> duration_of(double seconds) {
  return std::chrono::duration<double>(seconds);
}

const char* css_cursor(ImGuiMouseCursor cursor) {
  switch (cursor) {
    case ImGuiMouseCursor_TextInput: return "text";
    case ImGuiMouseCursor_ResizeNS: return "ns-resize";
    case ImGuiMouseCursor_Hand: return "pointer";
    default: return "default";
  }
}

/// The page shows the text, and does not connect again.
void dismiss(Connection& connection, const char* text) {
  Message message;
  message.header["farewell"] = text;
  connection.send(message.bytes());
}

}  // namespace

RemoteScreen::RemoteScreen(const std::string& address, uint16_t port)
    : server_(address, port,
              {std::bind_front(&RemoteScreen::receive, this),
               std::bind_front(&RemoteScreen::forget, this)}) {}

void RemoteScreen::say_farewell() {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Page> page = page_;
  lock.unlock();
  if (!page) return;
  dismiss(*page->connection, "The viewer has ended.");
  page->connection->drain();
}

void RemoteScreen::take_turns(const std::function<void()>& draw) {
  static std::mutex turns;
  turn_ = std::unique_lock(turns);
  const auto end = [this](ImGuiContext* context) {
    ImGui::DestroyContext(context);
    turn_ = {};
  };
  const std::unique_ptr<ImGuiContext, decltype(end)> context(ImGui::CreateContext(), end);
  ImGui::SetCurrentContext(context.get());
  configure_imgui();
  ImGuiIO& io = ImGui::GetIO();
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  RemoteInput::set_up_context();
  draw();
}

void RemoteScreen::receive(const std::shared_ptr<Connection>& from, std::string_view text) {
  const JsonValue message = JsonValue::parse(text);
  const std::string& type = message.at("type").string();
  const std::lock_guard lock(mutex_);
  const bool is_present_page = page_ && page_->connection == from;
  if (type == "hello" && !is_present_page) {
    if (page_)
      dismiss(*page_->connection,
              "The viewer is open in another tab. Reload to bring it back here.");
    page_ = std::make_shared<Page>(Page{from});
    input_.release_all();
  } else if (!is_present_page) {
    throw InputError("the page does not have the viewer");
  } else if (type == "ack") {
    if (!page_->pacer.awaits_acknowledgement()) throw InputError("nothing was sent");
    page_->pacer.acknowledged(clock_.seconds());
  } else if (type == "drop") {
    input_.queue().note().dropped_files = {
        server_.uploads().main_file_of(message.at("drop").string())};
  } else {
    input_.take(message);
    since_input_ = {};
  }
  changed_.notify_all();
}

void RemoteScreen::forget(const std::shared_ptr<Connection>& closed) {
  const std::lock_guard lock(mutex_);
  if (!page_ || page_->connection != closed) return;
  page_.reset();
  input_.release_all();
  changed_.notify_all();
}

void RemoteScreen::ask_to_close(bool is_forced) {
  const std::lock_guard lock(mutex_);
  Events& events = input_.queue().note();
  (is_forced ? events.must_close : events.wants_to_close) = true;
  changed_.notify_all();
}

void RemoteScreen::wake() {
  const std::lock_guard lock(mutex_);
  is_woken_ = true;
  changed_.notify_all();
}

double RemoteScreen::seconds_to_next_message() const {
  if (!page_) return infinity;
  const bool has_news = !page_->has_font || page_->state != state_ || page_->lists != lists_ ||
                        !once_.empty() || !downloads_.empty();
  double seconds = has_news ? 0 : infinity;
  for (const RemotePicture* picture : pictures_) seconds = min(seconds, picture->seconds_to_wait());
  return lists_.empty() ? infinity : max(seconds, page_->pacer.seconds_to_wait(clock_.seconds()));
}

void RemoteScreen::send_message(std::unique_lock<std::mutex>& lock) {
  const std::shared_ptr<Page> page = page_;
  const double budget =
      page->pacer.bytes_per_second() /
      (since_input_.seconds() < 0.5 ? quick_messages_a_second : calm_messages_a_second);
  lock.unlock();
  const Stopwatch making;
  Message message;
  if (!std::exchange(page->is_greeted, true)) {
    // This one is empty, and so measures the round trip.
    for (RemotePicture* picture : pictures_) picture->start_over();
  } else {
    message.header = page->state = state_;
    message.header.update(std::exchange(once_, nlohmann::json::object()));
    if (!std::exchange(page->has_font, true))
      message.add_texture(font_texture, font_.width(), font_.height(), 0, encode_png(font_, true));
    message.add_lists(lists_, std::exchange(page->lists, lists_));
    const double left = max(budget - static_cast<double>(message.bytes().size()), budget / 2);
    for (RemotePicture* picture : pictures_) picture->write(message, left);
    if (!downloads_.empty()) {
      message.header["download"] = {{"name", downloads_.front().first},
                                    {"file", message.attach(downloads_.front().second)}};
      downloads_.pop_front();
    }
  }
  std::string bytes = message.bytes();
  lock.lock();
  page->pacer.sent(bytes.size(), clock_.seconds(), making.seconds());
  page->connection->send(std::move(bytes));
}

bool RemoteScreen::wait(double seconds) {
  ImGuiContext* context = ImGui::GetCurrentContext();
  turn_.unlock();
  const auto take_turn = [this](ImGuiContext* own) {
    turn_.lock();
    ImGui::SetCurrentContext(own);
  };
  const std::unique_ptr<ImGuiContext, decltype(take_turn)> on_leaving(context, take_turn);

  std::unique_lock lock(mutex_);
  for (const Stopwatch waiting;;) {
    if (seconds_to_next_message() == 0) send_message(lock);
    const bool is_due = is_woken_ || input_.queue().has_events() || waiting.seconds() >= seconds;
    const double left =
        is_due ? least_seconds_per_drawing - since_frame_.seconds() : seconds - waiting.seconds();
    if (is_due && left <= 0) break;
    changed_.wait_for(lock, duration_of(min(left, seconds_to_next_message())));
  }
  is_woken_ = false;
  return input_.queue().has_events();
}

void RemoteScreen::follow_density() {
  if (std::exchange(density_, input_.density()) == input_.density()) return;
  apply_theme(1, density_);
  unsigned char* texels = nullptr;
  int width = 0;
  int height = 0;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.GetTexDataAsRGBA32(&texels, &width, &height);
  atlas.SetTexID(std::bit_cast<ImTextureID>(font_texture));
  font_ = Bitmap({static_cast<uint32_t>(width), static_cast<uint32_t>(height)});
  std::memcpy(font_.pixels().data(), texels, font_.pixels().size_bytes());
  if (page_) page_->has_font = false;
}

Events RemoteScreen::begin_frame() {
  const std::lock_guard lock(mutex_);
  follow_density();
  Events events = input_.begin_frame(static_cast<float>(std::exchange(since_frame_, {}).seconds()));
  ImGui::NewFrame();
  return events;
}

void RemoteScreen::end_frame() {
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  lists_ = serialized_lists(data);
  state_["size"] = {data.DisplaySize.x, data.DisplaySize.y, density_};
  state_["cursor"] = css_cursor(ImGui::GetMouseCursor());
}

std::unique_ptr<PictureSurface> RemoteScreen::make_surface() {
  return std::make_unique<RemotePicture>(++textures_made_, pictures_);
}

}  // namespace lambent::viewer
