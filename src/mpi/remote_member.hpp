// Both ends of a rank's share in a frame.
#pragma once

#include "lambent/device/team/member.hpp"
#include "lambent/scene/scene.hpp"
#include "mpi/post.hpp"

namespace lambent::mpi {

/// In the leader's team, it stands for another rank's device.
class RemoteMember final : public Member {
 public:
  /// `hear` waits for that rank's next letter, and throws if the rank has failed.
  RemoteMember(const Post& post, uint32_t rank, Description description,
               std::function<Letter()> hear)
      : Member(std::move(description)), post_(post), rank_(rank), hear_(std::move(hear)) {}
  ~RemoteMember() override { post_.send(rank_, Subject::frame_done); }
  RemoteMember(const RemoteMember&) = delete;
  RemoteMember& operator=(const RemoteMember&) = delete;

  void start(Parcel<Order> order) override;
  Parcel<Answer> finish() override;

 private:
  const Post& post_;
  uint32_t rank_;
  std::function<Letter()> hear_;
  bool awaits_answer_ = false;
};

/// Bakes the scene for the device, and carries out the leader's orders until the frame is done.
void serve_frame(const Post& post, const Scene& scene,
                 const std::shared_ptr<bake::Geometry>& shapes, std::unique_ptr<Device> device);

}  // namespace lambent::mpi
