#include "mpi/remote_member.hpp"

#include "lambent/render/baked_scene.hpp"
#include "mpi/letters.hpp"

namespace lambent::mpi {

void RemoteMember::start(Parcel<Order> order) {
  // Each rank bakes the scene for itself, which takes no longer than waiting for the leader to.
  awaits_answer_ = !std::holds_alternative<order::Upload>(order.head);
  if (awaits_answer_) post_.send(rank_, Subject::order, bytes_of(order.head), order.cargo);
}

Parcel<Answer> RemoteMember::finish() {
  if (!awaits_answer_) return {};
  Letter letter = hear_();
  return {unpack_plain<Answer>(letter), std::move(letter.cargo)};
}

void serve_frame(const Post& post, const Scene& scene,
                 const std::shared_ptr<bake::Geometry>& shapes, std::unique_ptr<Device> device) {
  BakedScene baked;
  baked.update(scene, baked.check(scene, Changes::all()), shapes);
  baked.for_each_part(Changes::all(), [&](const auto& part) { device->upload(part); });
  Worker worker(std::move(device));
  for (;;) {
    Letter letter = hear_leader(post);
    if (letter.subject == Subject::frame_done) return;
    const Parcel<Answer> answer =
        worker.carry_out({unpack_plain<Order>(letter), std::move(letter.cargo)});
    post.send(0, Subject::answer, bytes_of(answer.head), answer.cargo);
  }
}

}  // namespace lambent::mpi
