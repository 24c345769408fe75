// The HTTP and WebSocket server, over CivetWeb. It knows nothing of what the messages mean.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

#include "viewer/web/access.hpp"
#include "viewer/web/uploads.hpp"

struct mg_connection;
struct mg_context;

namespace lambent::viewer {

/// One page's WebSocket. Any thread may use it, also after it has closed.
class Connection {
 public:
  /// Returns at once, and a thread of the connection's own writes it.
  void send(std::string message);
  /// Waits a little for what is queued to be written.
  void drain();

 private:
  friend class Server;

  void write_until_closed(mg_connection* socket);
  void close();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> queue_;  ///< The first is being written.
  bool is_closed_ = false;
};

class Server {
 public:
  static constexpr size_t largest_message = 1 << 16;

  /// They are called on the server's threads.
  struct Handlers {
    /// If it throws, that connection is closed.
    std::function<void(const std::shared_ptr<Connection>&, std::string_view message)> receive;
    std::function<void(const std::shared_ptr<Connection>&)> closed;
  };

  /// Port 0 picks a free one. Throws InputError for a bad address, and SystemError if it cannot
  /// listen.
  Server(const std::string& address, uint16_t port, Handlers handlers);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  uint16_t port() const;
  const Access& access() const { return access_; }
  /// With the token.
  std::string url() const;
  const Uploads& uploads() const { return uploads_; }

 private:
  struct Socket;

  /// Returns the status that it has answered with, or 0 for a WebSocket that may go ahead.
  int answer(mg_connection* request) const;
  void accept_sockets();

  Access access_;
  Uploads uploads_;
  Handlers handlers_;
  mg_context* context_ = nullptr;
};

}  // namespace lambent::viewer
