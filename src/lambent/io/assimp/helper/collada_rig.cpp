// Assimp bakes COLLADA's animations into keys of translation, rotation and scale, and puts the
// file's unit and up axis into the root's transform.
#include <algorithm>
#include <map>

#include "lambent/base/names.hpp"
#include "lambent/io/assimp/helper/rig.hpp"
#include "lambent/scene/animation.hpp"

namespace lambent::assimp {
namespace {

Transform to_transform(const aiMatrix4x4& m) {
  return {{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}, {m.a4, m.b4, m.c4}};
}

std::array<float, 3> numbers_of(const aiVector3D& v) { return {v.x, v.y, v.z}; }
std::array<float, 4> numbers_of(const aiQuaternion& q) { return {q.x, q.y, q.z, q.w}; }

double seconds_per_tick(const aiAnimation& animation) {
  return animation.mTicksPerSecond > 0 ? 1 / animation.mTicksPerSecond : 1;
}

template <class Key>
Track track_of(std::span<Key> keys, const aiAnimation& animation) {
  Track track{.is_rotation = std::is_same_v<Key, aiQuatKey>};
  for (const Key& key : keys) {
    track.times.push_back(static_cast<float>(key.mTime * seconds_per_tick(animation)));
    std::ranges::copy(numbers_of(key.mValue), std::back_inserter(track.numbers));
  }
  return track;
}

struct Motion {
  Track translation, rotation, scale;

  Transform at(double time) const {
    const std::vector<double> t = sample(translation, time);
    const std::vector<double> r = sample(rotation, time);
    const std::vector<double> s = sample(scale, time);
    return Transform::translation({t[0], t[1], t[2]}) *
           Transform::rotation(Quaternion{r[0], r[1], r[2], r[3]}) *
           Transform::scaling({s[0], s[1], s[2]});
  }
};

class ColladaRig final : public Rig {
 public:
  ColladaRig(const aiScene& scene, const ColladaTargets& targets, const Choices& choices)
      : scene_(scene), targets_(targets) {
    for (const auto& [geometry, each] : targets) {
      for (const ColladaTarget& target : each) {
        target_nodes_[target.node] = nullptr;
        if (!target.track.times.empty())
          seconds_ = max<double>(seconds_, target.track.times.back());
      }
    }
    for (const aiNode* node :
         std::span(scene.mRootNode->mChildren, scene.mRootNode->mNumChildren)) {
      if (target_nodes_.contains(node->mName.C_Str())) target_nodes_[node->mName.C_Str()] = node;
    }
    std::span animations(scene.mAnimations, scene.mNumAnimations);
    if (choices.animation && !animations.empty()) {
      std::vector<std::string_view> names;
      for (const aiAnimation* animation : animations) names.emplace_back(animation->mName.C_Str());
      animations =
          animations.subspan(find_name_or_index("animation", *choices.animation, names), 1);
    }
    for (const aiAnimation* animation : animations) add(*animation);
  }

  double seconds() const override { return seconds_; }

  Pose pose(std::optional<double> time, std::set<std::string>& warnings) const override {
    std::vector<std::pair<const aiNode*, Transform>> nodes{
        {scene_.mRootNode, to_transform(scene_.mRootNode->mTransformation)}};
    Frames frames;
    for (size_t next = 0; next < nodes.size(); ++next) {
      const auto [node, to_world] = nodes[next];
      frames[node->mName.C_Str()].push_back(to_world);
      for (const aiNode* child : std::span(node->mChildren, node->mNumChildren)) {
        const auto motion = time ? motions_.find(child->mName.C_Str()) : motions_.end();
        nodes.emplace_back(
            child, to_world * (motion != motions_.end() ? motion->second.at(*time)
                                                        : to_transform(child->mTransformation)));
      }
    }
    Pose pose;
    for (const auto& [node, to_world] : nodes) {
      if (target_nodes_.contains(node->mName.C_Str())) continue;
      // Assimp makes a mesh of each material's part of a geometry, with the geometry's id.
      std::map<std::string_view, uint32_t> parts;
      for (const uint32_t mesh : std::span(node->mMeshes, node->mNumMeshes)) {
        const std::string_view geometry = scene_.mMeshes[mesh]->mName.C_Str();
        pose.placements.push_back({node->mName.C_Str(), mesh, to_world,
                                   morphs_of(geometry, parts[geometry]++, time),
                                   joints_of(*scene_.mMeshes[mesh], to_world, frames)});
        std::vector<std::string>& parents = pose.placements.back().parents;
        for (const aiNode* above = node->mParent;
             above != nullptr && above != scene_.mRootNode && parents.size() < most_parents;
             above = above->mParent)
          parents.emplace(parents.begin(), above->mName.C_Str());
      }
    }
    // Each copy of a node has a camera or a light of its own, with the node's name.
    std::map<std::string, size_t> cameras_placed;
    std::map<std::string, size_t> lights_placed;
    const auto next_frame = [&](const aiString& name, std::map<std::string, size_t>& placed) {
      const std::vector<Transform>& copies = frames[name.C_Str()];
      return copies.empty() ? Transform{} : copies[placed[name.C_Str()]++ % copies.size()];
    };
    for (const aiCamera* camera : std::span(scene_.mCameras, scene_.mNumCameras)) {
      pose.views.push_back(view_of(*camera, next_frame(camera->mName, cameras_placed)));
    }
    for (const aiLight* light : std::span(scene_.mLights, scene_.mNumLights)) {
      if (light->mType == aiLightSource_AMBIENT) {
        warnings.insert("ambient lights are ignored");
      } else {
        pose.lamps.push_back(lamp_of(*light, next_frame(light->mName, lights_placed),
                                     nodes[0].second.largest_scale()));
      }
    }
    return pose;
  }

 private:
  /// By the node's name, one for each copy of it.
  using Frames = std::map<std::string, std::vector<Transform>>;

  // What an earlier animation moves stays with that one.
  void add(const aiAnimation& animation) {
    seconds_ = max(seconds_, animation.mDuration * seconds_per_tick(animation));
    for (const aiNodeAnim* keys : std::span(animation.mChannels, animation.mNumChannels)) {
      if (min(keys->mNumPositionKeys, min(keys->mNumRotationKeys, keys->mNumScalingKeys)) == 0)
        continue;
      motions_.emplace(
          keys->mNodeName.C_Str(),
          Motion{track_of(std::span(keys->mPositionKeys, keys->mNumPositionKeys), animation),
                 track_of(std::span(keys->mRotationKeys, keys->mNumRotationKeys), animation),
                 track_of(std::span(keys->mScalingKeys, keys->mNumScalingKeys), animation)});
    }
  }

  std::vector<Morph> morphs_of(std::string_view geometry, uint32_t part,
                               std::optional<double> time) const {
    std::vector<Morph> morphs;
    const auto found = targets_.find(geometry);
    if (found == targets_.end()) return morphs;
    for (const ColladaTarget& target : found->second) {
      const aiNode* node = target_nodes_.at(target.node);
      if (node == nullptr || part >= node->mNumMeshes) continue;
      const aiMesh& shape = *scene_.mMeshes[node->mMeshes[part]];
      const bool is_animated = time && !target.track.times.empty();
      morphs.push_back({shape.mVertices, shape.mNormals, shape.mNumVertices,
                        is_animated ? sample(target.track, *time)[0] : target.weight,
                        target.is_relative});
    }
    return morphs;
  }

  static std::vector<Transform> joints_of(const aiMesh& mesh, const Transform& to_world,
                                          const Frames& frames) {
    std::vector<Transform> joints;
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      const auto joint = frames.find(bone->mName.C_Str());
      joints.push_back(joint != frames.end() ? joint->second[0] * to_transform(bone->mOffsetMatrix)
                                             : to_world);
    }
    return joints;
  }

  static View view_of(const aiCamera& camera, const Transform& frame) {
    return {camera.mName.C_Str(),
            frame.origin,
            -frame.z_axis,
            frame.y_axis,
            camera.mAspect > 0 ? camera.mAspect : 4.0 / 3,
            2 * std::tan(camera.mHorizontalFOV / 2.0)};
  }

  // Assimp's inner cone is the file's whole falloff angle, and its outer one is a guess.
  static Lamp lamp_of(const aiLight& light, const Transform& frame, double metres_per_unit) {
    using enum Lamp::Kind;
    const double angle = degrees(light.mAngleInnerCone) / 2;
    return {light.mName.C_Str(),
            light.mType == aiLightSource_DIRECTIONAL ? distant
            : light.mType == aiLightSource_SPOT      ? spot
                                                     : point,
            frame.origin,
            -frame.z_axis,
            {light.mColorDiffuse.r, light.mColorDiffuse.g, light.mColorDiffuse.b},
            0.85 * angle,
            angle,
            [&light, metres_per_unit](double metres) {
              const double d = metres / metres_per_unit;
              return 1 / max(light.mAttenuationConstant +
                                 d * (light.mAttenuationLinear + d * light.mAttenuationQuadratic),
                             1e-6);
            }};
  }

  const aiScene& scene_;
  const ColladaTargets& targets_;
  std::map<std::string, const aiNode*> target_nodes_;
  double seconds_ = 0;
  std::map<std::string, Motion> motions_;
};

}  // namespace

std::unique_ptr<Rig> make_collada_rig(const aiScene& scene, const ColladaTargets& targets,
                                      const Choices& choices) {
  return std::make_unique<ColladaRig>(scene, targets, choices);
}

}  // namespace lambent::assimp
