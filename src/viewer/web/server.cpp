#include "viewer/web/server.hpp"

#include <civetweb.h>
#include <fmt/core.h>

#include <array>
#include <cstring>
#include <thread>

#include "lambent/base/error.hpp"
#include "viewer/embedded.hpp"

namespace lambent::viewer {
namespace {

/// Decoded. Empty if there is none, or it is too long.
std::string query_value(const mg_request_info& request, const char* name) {
  if (request.query_string == nullptr) return "";
  std::array<char, 4096> value{};
  const int length = mg_get_var(request.query_string, std::strlen(request.query_string), name,
                                value.data(), value.size());
  return {value.data(), static_cast<size_t>(std::max(length, 0))};
}

int respond(mg_connection* request, int status, std::string_view body,
            std::string_view type = "text/plain") {
  const std::string head = fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}; charset=utf-8\r\nContent-Length: {}\r\n"
      "Content-Security-Policy: default-src 'none'; script-src 'unsafe-inline'; style-src "
      "'unsafe-inline'; connect-src 'self'; img-src data:\r\n"
      "Referrer-Policy: no-referrer\r\nX-Content-Type-Options: nosniff\r\nCache-Control: "
      "no-store\r\nConnection: close\r\n\r\n",
      status, mg_get_response_code_text(request, status), type, body.size());
  mg_write(request, head.data(), head.size());
  mg_write(request, body.data(), body.size());
  return status;
}

template <class T>
T& object_at(void* address) {
  return *static_cast<T*>(address);
}

}  // namespace

void Connection::send(std::string message) {
  const std::lock_guard lock(mutex_);
  if (!is_closed_) queue_.push_back(std::move(message));
  changed_.notify_all();
}

void Connection::drain() {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::seconds(1), [&] { return is_closed_ || queue_.empty(); });
}

void Connection::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  changed_.notify_all();
}

void Connection::write_until_closed(mg_connection* socket) {
  for (std::unique_lock lock(mutex_);
       changed_.wait(lock, [&] { return is_closed_ || !queue_.empty(); }), !is_closed_;) {
    const std::string& message = queue_.front();
    lock.unlock();
    const bool has_failed =
        mg_websocket_write(socket, MG_WEBSOCKET_OPCODE_BINARY, message.data(), message.size()) <= 0;
    lock.lock();
    is_closed_ |= has_failed;
    queue_.pop_front();
    changed_.notify_all();
  }
}

struct Server::Socket {
  explicit Socket(mg_connection* socket)
      : writer([this, socket] { connection->write_until_closed(socket); }) {}
  ~Socket() { connection->close(); }
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;

  std::shared_ptr<Connection> connection = std::make_shared<Connection>();
  std::jthread writer;
};

Server::Server(const std::string& address, uint16_t port, Handlers handlers)
    : access_(address), handlers_(std::move(handlers)) {
  static const unsigned features = mg_init_library(MG_FEATURES_WEBSOCKET);
  static_cast<void>(features);
  const std::string place = fmt::format(
      fmt::runtime(address.find(':') == std::string::npos ? "{}:{}" : "[{}]:{}"), address, port);
  auto options = std::to_array<const char*>({"listening_ports", place.c_str(), "num_threads", "64",
                                             "tcp_nodelay", "1", "request_timeout_ms", "10000",
                                             "websocket_timeout_ms", "10000",
                                             "enable_websocket_ping_pong", "yes", nullptr});
  mg_callbacks callbacks{};
  callbacks.log_message = [](const mg_connection* /*request*/, const char* /*text*/) { return 1; };
  callbacks.begin_request = [](mg_connection* request) {
    try {
      return object_at<Server>(mg_get_request_info(request)->user_data).answer(request);
    } catch (const std::exception& error) {
      return respond(request, 400, message_of(error));
    }
  };
  context_ = mg_start(&callbacks, this, options.data());
  if (context_ == nullptr)
    throw SystemError(
        fmt::format("cannot listen on {}; if it is in use, port 0 picks a free one", place));
  accept_sockets();
}

Server::~Server() { mg_stop(context_); }

uint16_t Server::port() const {
  mg_server_port bound{};
  mg_get_server_ports(context_, 1, &bound);
  return static_cast<uint16_t>(bound.port);
}

std::string Server::url() const {
  return fmt::format("http://{}:{}/?token={}", access_.host_name(), port(), access_.token());
}

int Server::answer(mg_connection* request) const {
  const mg_request_info& info = *mg_get_request_info(request);
  const char* host = mg_get_header(request, "Host");
  const char* origin = mg_get_header(request, "Origin");
  if (host == nullptr ||
      !access_.allows(query_value(info, "token"), host,
                      origin != nullptr ? std::optional<std::string_view>(origin) : std::nullopt)) {
    return respond(request, 403, "Open the whole address that Lambent printed, with its token.\n");
  }
  const std::string route =
      fmt::format("{} {}", info.request_method, info.local_uri != nullptr ? info.local_uri : "");
  if (route == "GET /")
    return respond(request, 200,
                   fmt::format("{}<script>\n{}</script>\n", embedded::page, embedded::page_script),
                   "text/html");
  if (route == "GET /socket" && mg_get_header(request, "Upgrade") != nullptr) return 0;
  if (route != "POST /upload") return respond(request, 404, "There is no such page.\n");
  if (info.content_length < 0) throw InputError("an upload must state its length");
  uploads_.store(
      query_value(info, "drop"), query_value(info, "name"), info.content_length,
      [&](std::span<char> piece) {
        return static_cast<size_t>(std::max(mg_read(request, piece.data(), piece.size()), 0));
      });
  return respond(request, 200, "");
}

void Server::accept_sockets() {
  const auto open = [](mg_connection* socket, void* /*server*/) {
    mg_set_user_connection_data(socket, new Socket(socket));
  };
  const auto receive = [](mg_connection* socket, int flags, char* bytes, size_t size,
                          void* server) {
    constexpr int whole_text = 0x80 | MG_WEBSOCKET_OPCODE_TEXT;
    if ((flags & 0xff) != whole_text || size > largest_message) return 0;
    try {
      object_at<Server>(server).handlers_.receive(
          object_at<Socket>(mg_get_user_connection_data(socket)).connection, {bytes, size});
      return 1;
    } catch (const std::exception&) {
      return 0;
    }
  };
  const auto close = [](const mg_connection* socket, void* server) {
    const std::unique_ptr<Socket> closed(static_cast<Socket*>(mg_get_user_connection_data(socket)));
    if (closed) object_at<Server>(server).handlers_.closed(closed->connection);
  };
  mg_set_websocket_handler(context_, "/socket", nullptr, open, receive, close, this);
}

}  // namespace lambent::viewer
