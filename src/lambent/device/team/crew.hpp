#pragma once

#include <functional>

#include "lambent/device/team/member.hpp"

namespace lambent {

/// Gives orders to the members of a team, so that they work side by side.
class Crew {
 public:
  struct Task {
    size_t member;
    Parcel<Order> order;
  };

  explicit Crew(std::vector<std::unique_ptr<Member>> members)
      : members_(std::move(members)), bytes_in_use_(members_.size()) {}

  size_t size() const { return members_.size(); }
  const Member::Description& operator[](size_t member) const {
    return members_[member]->description();
  }
  /// Of the member that uses most.
  uint64_t bytes_in_use() const;

  /// Returns the answers in the order of the tasks, which is also the order in which one member
  /// does its own. If any fails, none is still at work when that is thrown.
  std::vector<Parcel<Answer>> run(std::vector<Task> tasks);
  std::vector<Parcel<Answer>> run_on_all(const Order& order);

 private:
  std::vector<std::unique_ptr<Member>> members_;
  std::vector<uint64_t> bytes_in_use_;
};

}  // namespace lambent
