#include "lambent/device/team/crew.hpp"

#include <algorithm>

namespace lambent {

uint64_t Crew::bytes_in_use() const { return std::ranges::max(bytes_in_use_); }

std::vector<Parcel<Answer>> Crew::run(std::vector<Task> tasks) {
  // A round has at most one task of each member.
  std::vector<std::vector<size_t>> rounds;
  std::vector<size_t> given(size());
  for (size_t i = 0; i < tasks.size(); ++i) {
    const size_t round = given[tasks[i].member]++;
    rounds.resize(max(rounds.size(), round + 1));
    rounds[round].push_back(i);
  }

  std::vector<Parcel<Answer>> answers(tasks.size());
  for (const std::vector<size_t>& round : rounds) {
    for (const size_t i : round) members_[tasks[i].member]->start(std::move(tasks[i].order));
    std::exception_ptr failure;
    for (const size_t i : round) {
      try {
        answers[i] = members_[tasks[i].member]->finish();
        bytes_in_use_[tasks[i].member] = answers[i].head.bytes_in_use;
      } catch (...) {
        if (!failure) failure = std::current_exception();
      }
    }
    if (failure) std::rethrow_exception(failure);
  }
  return answers;
}

std::vector<Parcel<Answer>> Crew::run_on_all(const Order& order) {
  std::vector<Task> tasks;
  for (size_t member = 0; member < size(); ++member) tasks.push_back({member, {order}});
  return run(std::move(tasks));
}

}  // namespace lambent
