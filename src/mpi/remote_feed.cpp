#include "mpi/remote_feed.hpp"

#include "mpi/letters.hpp"

namespace lambent::mpi {
namespace {

std::optional<uint64_t> size_of(const std::filesystem::path& file) {
  std::error_code error;
  const uint64_t size = std::filesystem::file_size(file, error);
  return error ? std::nullopt : std::optional(size);
}

}  // namespace

RemoteFeed::RemoteFeed(const Post& post, const std::filesystem::path& out) : post_(post) {
  if (!size_of(out / cli::recipe_name)) {
    throw InputError(std::filesystem::absolute(out).string() +
                     " is not the folder that rank 0 sees; all hosts must share --out");
  }
}

std::optional<cli::BatchModel> RemoteFeed::take(Need need) {
  post_.send(0, Subject::need, bytes_of(need));
  const auto [model, file_size] = unpack_assignment(hear_leader(post_));
  if (model && size_of(model->file) != file_size) {
    throw InputError(model->file.string() + " is not the file that rank 0 sees");
  }
  return model;
}

void RemoteFeed::finish(const cli::ModelOutcome& outcome) {
  post_.send(0, Subject::outcome, pack(outcome));
}

void answer_for(cli::ModelFeed& feed, const Post& post, const Letter& letter) {
  if (letter.subject == Subject::outcome) return feed.finish(unpack_outcome(letter));
  Assignment assignment{feed.take(unpack_plain<cli::ModelFeed::Need>(letter))};
  if (assignment.model) assignment.file_size = size_of(assignment.model->file);
  post.send(letter.sender, Subject::model, pack(assignment));
}

}  // namespace lambent::mpi
