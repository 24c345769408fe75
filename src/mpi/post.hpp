// Letters between the ranks of a job. Only post.cpp knows MPI.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "lambent/device/team/orders.hpp"

namespace lambent::mpi {

enum class Subject : uint8_t {
  // From the leader.
  origin,  ///< The answer to `origin_wanted`.
  go_on,   ///< All ranks agree.
  order,   ///< For a frame, from here to `frame_done`.
  frame_done,
  model,      ///< The answer to `need`.
  stamps,     ///< The answer to `files`.
  marker,     ///< The name of a file that all must see.
  dismissal,  ///< The last, with the exit status.
  // To the leader.
  origin_wanted,  ///< Of the checkpoint. It may come before the greeting.
  greeting,       ///< The first, unless it is a farewell.
  answer,
  need,
  files,
  marker_seen,
  outcome,
  count,
  farewell  ///< The last, with how the rank ended.
};

struct Letter {
  uint32_t sender;
  Subject subject;
  Cargo head;
  Cargo cargo;
};

/// It starts MPI and ends it. Only the thread that made it may use it. MPI's own errors end the
/// job.
class Post {
 public:
  Post(int& argc, char**& argv);
  ~Post();
  Post(const Post&) = delete;
  Post& operator=(const Post&) = delete;

  uint32_t rank() const { return rank_; }
  uint32_t size() const { return size_; }
  uint32_t rank_on_host() const { return rank_on_host_; }
  const std::string& host() const { return host_; }

  /// The cargo may be of any size.
  void send(uint32_t to, Subject subject, std::span<const std::byte> head = {},
            std::span<const std::byte> cargo = {}) const;
  /// From that rank, or any. Unlike MPI's own waiting, this leaves the core to others.
  Letter receive(std::optional<uint32_t> from) const;
  std::optional<Letter> receive_unless(std::optional<uint32_t> from,
                                       const std::function<bool()>& gives_up) const;

  [[noreturn]] void abort_job(int status) const;

 private:
  uint32_t rank_ = 0, size_ = 1, rank_on_host_ = 0;
  std::string host_;
};

}  // namespace lambent::mpi
