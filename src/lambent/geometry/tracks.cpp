#include "lambent/geometry/tracks.hpp"

#include <algorithm>
#include <map>

#include "lambent/geometry/mesh_editing.hpp"

namespace lambent {
namespace {

constexpr double greatest_sag = 5e-4;
constexpr size_t most_segments = 64;
constexpr uint64_t most_key_vertices = 1 << 27;

/// Null where it is as the scene has it.
using SharedMeshPose = std::shared_ptr<const MeshPose>;

/// The scene at one other time. The first two lists are by instance.
struct Moment {
  std::vector<Transform> moves;
  std::vector<SharedMeshPose> shapes;
  std::vector<CameraPose> cameras;
  uint64_t vertex_count = 0;
  bool lacks_a_part = false;
};

/// Animations may hide instances, so they are paired by what they are. Null where that is not
/// clear.
std::vector<const Instance*> counterparts(const Scene& scene, const Scene& pose) {
  const auto identity = [](const Scene& owner, const Instance& instance) {
    const Mesh& mesh = owner.meshes[instance.mesh];
    return std::tuple(std::string_view(instance.name), std::string_view(mesh.name),
                      mesh.face_count());
  };
  std::map<decltype(identity(scene, {})), std::array<std::vector<size_t>, 2>> groups;
  for (size_t i = 0; i < scene.instances.size(); ++i)
    groups[identity(scene, scene.instances[i])][0].push_back(i);
  for (size_t i = 0; i < pose.instances.size(); ++i)
    groups[identity(pose, pose.instances[i])][1].push_back(i);
  std::vector<const Instance*> found(scene.instances.size());
  for (const auto& [key, lists] : groups) {
    if (lists[0].size() != lists[1].size()) continue;
    for (size_t i = 0; i < lists[0].size(); ++i) found[lists[0][i]] = &pose.instances[lists[1][i]];
  }
  return found;
}

/// Exactly the identity if the two are equal.
Transform relative_to(const Transform& own, const Transform& other) {
  if (own == other || own.determinant() == 0) return {};
  const Transform move = own.inverse() * other;
  return is_finite(move) ? move : Transform{};
}

// A reader may copy a vertex in one pose and not in another, or cut a polygon in another way.
SharedMeshPose deformation_of(const Mesh& own, const Mesh& other) {
  if (other.positions == own.positions) return nullptr;
  MeshPose pose{other.positions, other.normals};
  const bool has_same_vertices = other.positions.size() == own.positions.size() &&
                                 other.normals.size() == own.normals.size() && other.uvs == own.uvs;
  return std::make_shared<MeshPose>(has_same_vertices ? std::move(pose)
                                                      : renumbered(pose, other.triangles, own));
}

Moment compare(const Scene& scene, const Scene& pose) {
  Moment moment{std::vector<Transform>(scene.instances.size()),
                std::vector<SharedMeshPose>(scene.instances.size()),
                std::vector<CameraPose>(scene.cameras.size())};
  const std::vector<const Instance*> others = counterparts(scene, pose);
  std::map<std::pair<uint32_t, uint32_t>, SharedMeshPose> compared;
  for (size_t i = 0; i < others.size(); ++i) {
    moment.lacks_a_part |= others[i] == nullptr;
    if (others[i] == nullptr) continue;
    moment.moves[i] = relative_to(scene.instances[i].transform, others[i]->transform);
    const auto [entry, is_new] = compared.try_emplace({scene.instances[i].mesh, others[i]->mesh});
    if (is_new) {
      entry->second =
          deformation_of(scene.meshes[scene.instances[i].mesh], pose.meshes[others[i]->mesh]);
      if (entry->second) moment.vertex_count += entry->second->positions.size();
    }
    moment.shapes[i] = entry->second;
  }
  for (size_t i = 0; i < scene.cameras.size() && pose.cameras.size() == scene.cameras.size(); ++i) {
    const Camera& own = scene.cameras[i];
    const Camera& other = pose.cameras[i];
    moment.cameras[i] = {relative_to(own.to_world(), other.to_world()),
                         other.height_at(1) / own.height_at(1)};
  }
  return moment;
}

Vec3d bend(Vec3d before, Vec3d middle, Vec3d after) { return middle - (before + after) / 2.0; }

/// Measures how far a part is, at one moment, from halfway between two others, over its size.
class SagMeter {
 public:
  explicit SagMeter(const Scene& scene)
      : scene_(scene), boxes_(scene.mesh_bounds()), scene_size_(length(scene.bounds().size())) {}

  using Three = std::array<const Moment*, 3>;

  double of_instance(size_t index, const Three& at) const {
    const Instance& instance = scene_.instances[index];
    const WorldBounds& box = boxes_[instance.mesh];
    if (box.empty() ||
        (at[0]->moves[index] == at[1]->moves[index] && at[1]->moves[index] == at[2]->moves[index]))
      return 0;
    double sag = 0;
    for (int i = 0; i < 8; ++i) {
      const auto corner = [&](int when) { return at[when]->moves[index].point(box.corner(i)); };
      sag = max(sag, length(instance.transform.vector(bend(corner(0), corner(1), corner(2)))));
    }
    return sag / length(instance.transform.bounds(box).size());
  }

  double of_mesh(size_t instance, const Three& at) const {
    const uint32_t mesh = scene_.instances[instance].mesh;
    const auto positions = [&](int when) -> const std::vector<Vec3>& {
      const SharedMeshPose& pose = at[when]->shapes[instance];
      return pose ? pose->positions : scene_.meshes[mesh].positions;
    };
    const std::array lists{&positions(0), &positions(1), &positions(2)};
    const auto [entry, is_new] = measured_.try_emplace(lists, 0);
    for (size_t i = 0;
         is_new && i < lists[0]->size() && (lists[0] != lists[1] || lists[1] != lists[2]); ++i) {
      const Vec3d sag =
          bend(to_double((*lists[0])[i]), to_double((*lists[1])[i]), to_double((*lists[2])[i]));
      entry->second = max(entry->second, length(sag) / length(boxes_[mesh].size()));
    }
    return entry->second;
  }

  double of_camera(size_t index, const Three& at) const {
    const auto sag = [&](Vec3d Transform::*column) {
      return length(bend(at[0]->cameras[index].to_own.*column, at[1]->cameras[index].to_own.*column,
                         at[2]->cameras[index].to_own.*column));
    };
    return max(sag(&Transform::origin) / scene_size_,
               max(sag(&Transform::x_axis), sag(&Transform::z_axis)));
  }

 private:
  const Scene& scene_;
  std::vector<WorldBounds> boxes_;
  double scene_size_;
  mutable std::map<std::array<const std::vector<Vec3>*, 3>, double> measured_;
};

/// Whether keys `2 * stride` apart would miss any of those between them by more than `limit`.
template <class Sag>
bool sags(const std::vector<Moment>& moments, size_t stride, double limit, const Sag& sag) {
  for (size_t i = stride; i + stride < moments.size(); i += 2 * stride) {
    if (sag(SagMeter::Three{&moments[i - stride], &moments[i], &moments[i + stride]}) > limit)
      return true;
  }
  return false;
}

/// Halving the segments of a smooth path quarters their sag.
bool needs_more_keys(const Scene& scene, const std::vector<Moment>& moments,
                     const SagMeter& meter) {
  uint64_t vertices = 0;
  for (const Moment& moment : moments) vertices += moment.vertex_count + moment.moves.size() * 8;
  if (moments.size() > most_segments || 2 * vertices > most_key_vertices) return false;
  return sags(moments, 1, 4 * greatest_sag, [&](const SagMeter::Three& at) {
    double sag = 0;
    for (size_t i = 0; i < scene.instances.size(); ++i)
      sag = max(sag, max(meter.of_instance(i, at), meter.of_mesh(i, at)));
    for (size_t i = 0; i < scene.cameras.size(); ++i) sag = max(sag, meter.of_camera(i, at));
    return sag;
  });
}

std::vector<Moment> sample_shutter(const Scene& scene, double shutter, const PoseSource& pose_at,
                                   const SagMeter& meter) {
  const auto at = [&](size_t key, size_t segments) {
    const double share = static_cast<double>(key) / static_cast<double>(segments) - 0.5;
    return compare(scene, pose_at(share * shutter));
  };
  std::vector<Moment> moments{at(0, 2), compare(scene, scene), at(2, 2)};
  do {
    std::vector<Moment> finer;
    const size_t segments = 2 * (moments.size() - 1);
    for (size_t key = 0; key <= segments; ++key)
      finer.push_back(key % 2 == 0 ? std::move(moments[key / 2]) : at(key, segments));
    moments = std::move(finer);
  } while (needs_more_keys(scene, moments, meter));
  return moments;
}

struct Timeline {
  std::vector<Moment> keys;
  std::vector<Moment> neighbours;  ///< None, or two.

  /// One part's motion, with no more keys than it needs. The middle one always stays.
  template <class Pose>
  SharedMotion<Pose> motion_of(const auto& moves, const auto& pose_in, const auto& sag) const {
    Motion<Pose> motion;
    if (std::ranges::any_of(keys, moves)) {
      size_t stride = 1;
      while (4 * stride < keys.size() && !sags(keys, stride, greatest_sag, sag)) stride *= 2;
      for (size_t i = 0; i < keys.size(); i += stride) motion.keys.push_back(pose_in(keys[i]));
    }
    if (std::ranges::any_of(neighbours, moves))
      motion.neighbours = {pose_in(neighbours[0]), pose_in(neighbours[1])};
    if (motion.keys.empty() && !motion.neighbours) return nullptr;
    return std::make_shared<Motion<Pose>>(std::move(motion));
  }
};

/// Instances that share a mesh only at the scene's own time get copies of it.
void add_deformations(Scene& scene, const Timeline& timeline, const SagMeter& meter) {
  std::map<std::pair<uint32_t, std::vector<const MeshPose*>>, uint32_t> mesh_of_history;
  std::vector<SharedMotion<MeshPose>> motions(scene.meshes.size());
  std::vector<bool> is_taken(scene.meshes.size());
  std::vector<Mesh> copies;
  std::vector<uint32_t> meshes;
  for (size_t i = 0; i < scene.instances.size(); ++i) {
    const uint32_t own = scene.instances[i].mesh;
    std::vector<const MeshPose*> history;
    for (const auto* moments : {&timeline.keys, &timeline.neighbours}) {
      for (const Moment& moment : *moments) history.push_back(moment.shapes[i].get());
    }
    const auto [entry, is_new] = mesh_of_history.try_emplace({own, std::move(history)},
                                                             is_taken[own] ? motions.size() : own);
    meshes.push_back(entry->second);
    if (!is_new) continue;
    const Mesh& mesh = scene.meshes[own];
    if (is_taken[own]) {
      copies.push_back(mesh);
      motions.emplace_back();
    }
    is_taken[own] = true;
    motions[entry->second] = timeline.motion_of<MeshPose>(
        [&](const Moment& at) { return at.shapes[i] != nullptr; },
        [&](const Moment& at) {
          return at.shapes[i] ? *at.shapes[i] : MeshPose{mesh.positions, mesh.normals};
        },
        [&](const SagMeter::Three& at) { return meter.of_mesh(i, at); });
  }
  std::ranges::move(copies, std::back_inserter(scene.meshes));
  for (size_t i = 0; i < motions.size(); ++i) scene.meshes[i].motion = motions[i];
  for (size_t i = 0; i < meshes.size(); ++i) scene.instances[i].mesh = meshes[i];
}

}  // namespace

void add_motion(Scene& scene, double shutter, bool with_neighbours, const PoseSource& pose_at,
                const WarningSink& warn) {
  const SagMeter meter(scene);
  Timeline timeline;
  if (shutter > 0) timeline.keys = sample_shutter(scene, shutter, pose_at, meter);
  if (with_neighbours)
    timeline.neighbours = {compare(scene, pose_at(1)), compare(scene, pose_at(-1))};
  if (std::ranges::any_of(timeline.keys, &Moment::lacks_a_part) ||
      std::ranges::any_of(timeline.neighbours, &Moment::lacks_a_part))
    warn("objects that appear, vanish or change their faces are taken to stand still meanwhile");
  for (size_t i = 0; i < scene.instances.size(); ++i) {
    scene.instances[i].motion = timeline.motion_of<Transform>(
        [&](const Moment& at) { return at.moves[i] != Transform{}; },
        [&](const Moment& at) { return at.moves[i]; },
        [&](const SagMeter::Three& at) { return meter.of_instance(i, at); });
  }
  for (size_t i = 0; i < scene.cameras.size(); ++i) {
    scene.cameras[i].motion = timeline.motion_of<CameraPose>(
        [&](const Moment& at) {
          return at.cameras[i].to_own != Transform{} || at.cameras[i].zoom != 1;
        },
        [&](const Moment& at) { return at.cameras[i]; },
        [&](const SagMeter::Three& at) { return meter.of_camera(i, at); });
  }
  add_deformations(scene, timeline, meter);
}

}  // namespace lambent
