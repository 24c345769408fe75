#pragma once

#include "lambent/device/team/orders.hpp"

namespace lambent {

/// Carries out a team's orders on one device.
class Worker {
 public:
  explicit Worker(std::unique_ptr<Device> device) : device_(std::move(device)) {}

  Device& device() const { return *device_; }
  Parcel<Answer> carry_out(Parcel<Order> order);

 private:
  uint32_t limit_batches(uint32_t items);
  kernel::Tally render(const kernel::Batch& batch);
  Cargo read(const order::Read& order) const;
  void write(const order::Write& order, Cargo& sums);
  Cargo survey(const order::Survey& order, Cargo& object_ids) const;

  std::unique_ptr<Device> device_;
  uint32_t batch_items_ = 1;
};

}  // namespace lambent
