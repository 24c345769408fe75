// One device of a multi-device, and the requests that it takes. Requests and replies are plain
// bytes, so that a worker can be another process.
#pragma once

#include <future>
#include <variant>

#include "lambent/device/device.hpp"

namespace lambent {
namespace request {

/// It holds a pointer, so only a worker in the same process can take it.
struct Upload {
  std::variant<const bake::Geometry*, const bake::Materials*, const bake::Environment*,
               const bake::Lights*, const bake::Identities*>
      part;
};
struct MeasureMemory {};
struct Train {
  TrainingStep step;
};
/// The views are the request's payload.
struct BeginFrame {
  FrameParameters frame;
  uint32_t batch_items;
};
struct Reserve {
  uint32_t batch_items;
};
/// It may be larger than the worker's batches.
struct Render {
  kernel::Batch batch;
};

/// The pixels are the reply's payload.
struct Read {
  uint32_t plane;
  PixelRun pixels;
};
/// The pixels are the request's payload.
struct Write {
  uint32_t plane;
  uint32_t first;
};
/// The bytes are the reply's payload.
struct Develop {
  kernel::Output output;
  PixelRun pixels;
};

}  // namespace request

using Request = std::variant<request::Upload, request::MeasureMemory, request::Train,
                             request::BeginFrame, request::Reserve, request::Render, request::Read,
                             request::Write, request::Develop>;

struct Reply {
  kernel::Tally tally;
  DeviceMemory memory{};
  uint64_t bytes_in_use = 0;
  double seconds = 0;
  bool is_trained = false;
};

/// An array of any length that goes with a request or a reply.
using Payload = std::vector<std::byte>;

template <class Head>
struct WithPayload {
  static_assert(std::is_trivially_copyable_v<Head>);

  Head head;
  Payload payload{};
};

template <class T>
Payload payload_of(std::span<const T> values) {
  return {std::as_bytes(values).begin(), std::as_bytes(values).end()};
}

template <class T>
std::span<T> values_in(Payload& payload) {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);
  return {reinterpret_cast<T*>(payload.data()), payload.size() / sizeof(T)};
}

/// Carries out requests on one device.
class RequestHandler {
 public:
  explicit RequestHandler(std::unique_ptr<Device> device) : device_(std::move(device)) {}

  WithPayload<Reply> handle(WithPayload<Request> request);

 private:
  uint32_t limit_batches(uint32_t items);
  kernel::Tally render(const kernel::Batch& batch);

  std::unique_ptr<Device> device_;
  uint32_t batch_items_ = 1;
};

/// A device as a multi-device sees it, in this process or another. It has one request at a time.
class Worker {
 public:
  struct Description {
    std::string name;
    uint32_t batch_capacity;
    std::optional<int> gpu{};  ///< If it is one that this process can use.
  };

  explicit Worker(Description description) : description_(std::move(description)) {}
  virtual ~Worker() = default;

  const Description& description() const { return description_; }
  virtual void start(WithPayload<Request> request) = 0;
  /// Waits for the reply. Throws what the device threw.
  virtual WithPayload<Reply> finish() = 0;

 private:
  Description description_;
};

class LocalWorker final : public Worker {
 public:
  LocalWorker(std::string name, std::unique_ptr<Device> device)
      : Worker({std::move(name), device->batch_capacity(), device->gpu()}),
        handler_(std::move(device)) {}

  void start(WithPayload<Request> request) override {
    reply_ = std::async(std::launch::async, &RequestHandler::handle, &handler_, std::move(request));
  }
  WithPayload<Reply> finish() override { return reply_.get(); }

 private:
  RequestHandler handler_;
  std::future<WithPayload<Reply>> reply_;
};

}  // namespace lambent
