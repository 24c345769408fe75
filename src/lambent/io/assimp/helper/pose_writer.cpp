#include "lambent/io/assimp/helper/pose_writer.hpp"

#include <algorithm>
#include <numbers>

#include "lambent/base/color.hpp"
#include "lambent/geometry/deformation.hpp"

namespace lambent::assimp {
namespace {

/// Empty if the mesh lacks the attribute.
template <class From, class Convert>
auto converted(const From* values, size_t count, const Convert& convert) {
  std::vector<std::invoke_result_t<Convert, From>> result(values != nullptr ? count : 0);
  std::transform(values, values + result.size(), result.begin(), convert);
  return result;
}

std::vector<Vec3> vectors(const aiVector3D* values, size_t count) {
  return converted(values, count, [](const aiVector3D& v) { return Vec3{v.x, v.y, v.z}; });
}

void apply_morph(const aiMesh& source, const Morph& target, Mesh& mesh) {
  if (target.weight == 0 || target.vertex_count != source.mNumVertices) return;
  const auto offsets = [&](const aiVector3D* moved, const aiVector3D* base) {
    std::vector<Vec3> values = vectors(base != nullptr ? moved : nullptr, source.mNumVertices);
    for (size_t i = 0; i < values.size() && !target.is_relative; ++i)
      values[i] += -to_float(to_vector(base[i]));
    return values;
  };
  morph(mesh,
        {offsets(target.positions, source.mVertices), offsets(target.normals, source.mNormals)},
        static_cast<float>(target.weight));
}

/// Leaves the vertices in the world's axes, relative to the placement's origin.
void apply_skin(const aiMesh& source, const Placement& placement, Mesh& mesh) {
  // The first joint is the mesh's own place, for vertices that have no weights.
  std::vector<Transform> joints{placement.transform};
  std::vector<Influence> influences;
  for (uint32_t bone = 0; bone < source.mNumBones; ++bone) {
    joints.push_back(placement.joints[bone]);
    for (const aiVertexWeight& each :
         std::span(source.mBones[bone]->mWeights, source.mBones[bone]->mNumWeights)) {
      if (each.mWeight > 0 && each.mVertexId < source.mNumVertices)
        influences.push_back({each.mVertexId, bone + 1, each.mWeight});
    }
  }
  for (Transform& joint : joints) joint.origin = joint.origin - placement.transform.origin;
  skin(mesh, influences, joints);
}

Json camera_json(const View& view) {
  const double height = view.width / view.aspect_ratio;
  return {{"name", view.name},
          {"position", to_json(view.position)},
          {"direction", to_json(view.direction)},
          {"up", to_json(view.up)},
          {"aspect_ratio", view.aspect_ratio},
          {view.is_orthographic ? "orthographic_height" : "fov",
           view.is_orthographic ? height : 2 * degrees(std::atan(height / 2))}};
}

class PoseWriter {
 public:
  PoseWriter(const Source& source, Reply& reply)
      : source_(source), reply_(reply), materials_(source, reply) {}

  void add(const Placement& placement) {
    const aiMesh& mesh = *source_.scene.mMeshes[placement.mesh];
    const bool is_morphed =
        std::ranges::any_of(placement.morphs, [](const Morph& each) { return each.weight != 0; });
    const bool is_skinned = !placement.joints.empty();
    // Only meshes that are not deformed are shared.
    std::optional<Written> own;
    std::optional<Written>& written =
        is_morphed || is_skinned ? own : shared_[{placement.mesh, placement.material}];
    if (!written) written = write(mesh, placement);
    if (!written->index) return;

    const Transform transform =
        is_skinned ? Transform::translation(placement.transform.origin) : placement.transform;
    bounds_.extend(transform.bounds(written->bounds));
    reply_.add("instances", {{"name", placement.name},
                             {"parents", placement.parents},
                             {"mesh", *written->index},
                             {"transforms", reply_.store(std::array{transform})}});
  }

  /// Call after the meshes. Lights that do not fade with the square of the distance cannot be
  /// drawn, so each gets the intensity that lights the middle of the scene as the file would.
  void add(const Lamp& lamp) {
    using enum Lamp::Kind;
    constexpr double half_turn = std::numbers::pi;
    Json json{{"name", lamp.name}, {"direction", to_json(lamp.direction)}};
    double scale = source_.is_from_blender ? 1 : half_turn;
    if (lamp.kind != distant) {
      const double distance = bounds_.empty() ? 1
                                              : max(length(bounds_.centre() - lamp.position),
                                                    length(bounds_.size()) / 4);
      scale = source_.is_from_blender ? 1 / (lamp.kind == area ? half_turn : 4 * half_turn)
                                      : half_turn * lamp.falloff(distance) * square(distance);
      json["position"] = to_json(lamp.position);
    }
    if (lamp.kind == area) reply_.warnings.insert("area lights are drawn as wide spot lights");
    if (lamp.kind == spot || lamp.kind == area) {
      json["inner_angle"] = lamp.kind == area ? 0 : lamp.inner_angle;
      json["outer_angle"] = lamp.kind == area ? 90 : lamp.outer_angle;
    }
    json["strength"] = to_json(lamp.color * scale);
    if (is_finite(to_float(lamp.color * scale)) &&
        is_finite(to_float(lamp.position + lamp.direction)))
      reply_.add("lights", json);
  }

 private:
  struct Written {
    std::optional<size_t> index;  ///< None if it has no faces.
    WorldBounds bounds;
  };

  Written write(const aiMesh& source, const Placement& placement) {
    std::vector<uint32_t> sizes;
    std::vector<uint32_t> corners;
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
      if (face.mNumIndices < 3) continue;
      sizes.push_back(face.mNumIndices);
      corners.insert(corners.end(), face.mIndices, face.mIndices + face.mNumIndices);
    }
    if (sizes.size() < source.mNumFaces) reply_.warnings.insert("points and lines are skipped");
    if (sizes.empty()) return {};

    const size_t count = source.mNumVertices;
    Mesh mesh{.positions = vectors(source.mVertices, count),
              .normals = vectors(source.mNormals, count)};
    for (const Morph& target : placement.morphs) apply_morph(source, target, mesh);
    if (!placement.joints.empty()) apply_skin(source, placement, mesh);
    const auto uvs = [&](int set) {
      return reply_.store(converted(source.mTextureCoords[set], count, [](const aiVector3D& uv) {
        return Vec2{uv.x, uv.y};
      }));
    };
    const size_t material = materials_.index_for(source, placement.material);
    Json json{{"name", source.mName.C_Str()},
              {"materials", {material}},
              {"positions", reply_.store(mesh.positions)},
              {"normals", reply_.store(mesh.normals)},
              {"uvs", uvs(0)},
              {"second_uvs", uvs(1)},
              {"face_sizes", reply_.store(sizes)},
              {"corners", reply_.store(corners)}};
    if (reply_.json["materials"][material]["vertex_colors"] == true) {
      json["colors"] = reply_.store(converted(source.mColors[0], count, [](const aiColor4D& color) {
        return Vec4{srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b), 1};
      }));
    }
    Written written{reply_.add("meshes", std::move(json))};
    for (const Vec3 position : mesh.positions) written.bounds.extend(to_double(position));
    return written;
  }

  const Source& source_;
  Reply& reply_;
  MaterialWriter materials_;
  std::map<std::pair<uint32_t, const fbx::Object*>, std::optional<Written>> shared_;
  WorldBounds bounds_;
};

}  // namespace

void write_pose(const Pose& pose, const Source& source, Reply& reply) {
  PoseWriter writer(source, reply);
  for (const Placement& placement : pose.placements) writer.add(placement);
  for (const Lamp& lamp : pose.lamps) writer.add(lamp);
  for (const View& view : pose.views) reply.add("cameras", camera_json(view));
}

}  // namespace lambent::assimp
