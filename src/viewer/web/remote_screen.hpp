// A Screen in a browser. Dear ImGui runs here, and the page only draws its triangles.
#pragma once

#include "viewer/web/pacer.hpp"
#include "viewer/web/remote_input.hpp"
#include "viewer/web/remote_picture.hpp"
#include "viewer/web/server.hpp"

namespace lambent::viewer {

/// It is drawn whether or not a page is connected, so that closing one loses nothing. The page that
/// connected last has it.
class RemoteScreen final : public Screen {
 public:
  /// Throws as Server does.
  RemoteScreen(const std::string& address, uint16_t port);
  /// Tells the page that the viewer has ended.
  void say_farewell();
  RemoteScreen(const RemoteScreen&) = delete;
  RemoteScreen& operator=(const RemoteScreen&) = delete;

  const Server& server() const { return server_; }
  /// Any thread may call it. Unless it is forced, the user is asked about unsaved edits.
  void ask_to_close(bool is_forced);

  /// Dear ImGui has one present context in a process, so viewers take turns with it. The thread
  /// that draws calls `draw` through this, and the turn is passed on while it waits.
  void take_turns(const std::function<void()>& draw);

  bool wait(double seconds) override;
  void wake() override;
  Events begin_frame() override;
  void end_frame() override;
  std::unique_ptr<PictureSurface> make_surface() override;
  bool is_held(int key) const override { return input_.is_held(key); }
  void set_title(const std::string& title) override { state_["title"] = title; }
  void set_clipboard(const std::string& text) override { once_["clipboard"] = text; }
  bool is_remote() const override { return true; }
  void download(const std::string& name, std::string&& bytes) override {
    downloads_.emplace_back(name, std::move(bytes));
  }

 private:
  /// What one page has been sent.
  struct Page {
    std::shared_ptr<Connection> connection;
    Pacer pacer;
    bool is_greeted = false;
    bool has_font = false;
    nlohmann::json state;
    std::vector<std::string> lists;
  };

  // On the server's threads.
  void receive(const std::shared_ptr<Connection>& from, std::string_view text);
  void forget(const std::shared_ptr<Connection>& closed);

  void follow_density();
  /// Infinite if there is nothing to send. It needs the mutex.
  double seconds_to_next_message() const;
  void send_message(std::unique_lock<std::mutex>& lock);

  // For the thread that draws.
  std::unique_lock<std::mutex> turn_;
  std::set<RemotePicture*> pictures_;
  uintptr_t textures_made_ = 1;
  float density_ = 0;
  Bitmap font_;
  std::vector<std::string> lists_;
  nlohmann::json state_ = nlohmann::json::object();  ///< What a page must always know.
  nlohmann::json once_ = nlohmann::json::object();
  std::deque<std::pair<std::string, std::string>> downloads_;
  Stopwatch since_frame_;

  std::mutex mutex_;  ///< For what follows.
  std::condition_variable changed_;
  bool is_woken_ = false;
  RemoteInput input_;
  std::shared_ptr<Page> page_;
  Stopwatch clock_, since_input_;

  Server server_;  ///< Last, so that its threads end first.
};

}  // namespace lambent::viewer
