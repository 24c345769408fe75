// Both ends of a rank's share in a batch.
#pragma once

#include "cli/batch/dispatcher.hpp"
#include "mpi/post.hpp"

namespace lambent::mpi {

/// It leads to the leader's feed. It throws InputError if this host does not see the leader's
/// files.
class RemoteFeed final : public cli::ModelFeed {
 public:
  RemoteFeed(const Post& post, const std::filesystem::path& out);

  std::optional<cli::BatchModel> take(Need need) override;
  void finish(const cli::ModelOutcome& outcome) override;

 private:
  const Post& post_;
};

/// Passes on to `feed` what a RemoteFeed has sent.
void answer_for(cli::ModelFeed& feed, const Post& post, const Letter& letter);

}  // namespace lambent::mpi
