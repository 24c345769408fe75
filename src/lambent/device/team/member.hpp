#pragma once

#include <future>

#include "lambent/device/team/worker.hpp"

namespace lambent {

/// A device as its team sees it, in this process or another. It has one order at a time.
class Member {
 public:
  struct Description {
    std::string name;
    uint32_t batch_capacity;
    std::optional<int> gpu{};  ///< If it is one that this process can use.
  };

  explicit Member(Description description) : description_(std::move(description)) {}
  virtual ~Member() = default;

  const Description& description() const { return description_; }
  virtual void start(Parcel<Order> order) = 0;
  /// Waits for the answer. Throws what the device threw.
  virtual Parcel<Answer> finish() = 0;

 private:
  Description description_;
};

class LocalMember final : public Member {
 public:
  LocalMember(std::string name, std::unique_ptr<Device> device)
      : Member({std::move(name), device->batch_capacity(), device->gpu()}),
        worker_(std::move(device)) {}

  void start(Parcel<Order> order) override {
    answer_ = std::async(std::launch::async, &Worker::carry_out, &worker_, std::move(order));
  }
  Parcel<Answer> finish() override { return answer_.get(); }

 private:
  Worker worker_;
  std::future<Parcel<Answer>> answer_;
};

}  // namespace lambent
