#include "lambent/scene/subject.hpp"

#include "lambent/scene/ground.hpp"

namespace lambent {

void for_each_subject_point(const Scene& scene, const PointSink& take) {
  const Islands islands(scene);
  Islands::Selection subject = without_specks(islands.all());
  const double floor = find_floor(islands, subject).value_or(-infinity);
  std::erase_if(subject, [&](const Island* island) { return island->bounds.high.y <= floor; });
  subject = without_grounds(islands, without_specks(std::move(subject)));

  std::vector<bool> is_taken;
  std::vector<Vec3d> points;
  const auto add_face = [&](const Triangle& indices, const Islands::Corners& corners) {
    if (max(corners[0].y, max(corners[1].y, corners[2].y)) <= floor) return;
    for (size_t i = 0; i < corners.size(); ++i) {
      if (indices[i] >= is_taken.size()) is_taken.resize(2 * size_t{indices[i]} + 1);
      if (is_taken[indices[i]]) continue;
      is_taken[indices[i]] = true;
      // The floor hides what is sunk into it.
      points.push_back({corners[i].x, max(corners[i].y, floor), corners[i].z});
    }
  };
  islands.for_each_face(subject, add_face, [&] {
    take(points, 0);
    points.clear();
    is_taken.clear();
  });
  for (const Island* island : subject) {
    if (island->sphere != nullptr) take({&island->sphere->centre, 1}, island->sphere->radius);
  }
  if (!subject.empty()) return;

  const WorldBounds bounds = scene.bounds();
  for (int i = 0; i < 8 && !bounds.empty(); ++i) take(std::array{bounds.corner(i)}, 0);
}

}  // namespace lambent
