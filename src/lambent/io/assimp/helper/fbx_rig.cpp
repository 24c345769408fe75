#include "lambent/io/assimp/helper/fbx_rig.hpp"

#include <algorithm>
#include <numeric>

#include "lambent/base/error.hpp"

namespace lambent::assimp {
namespace {

using fbx::Object;
using Time = std::optional<double>;

/// From the file's axes and unit to metres with +Y up and +Z to the front.
Transform root_transform(const Object& settings, bool keeps_axes) {
  std::array<Vec3d, 3> columns{};
  const std::array<std::string, 3> names{"CoordAxis", "UpAxis", "FrontAxis"};
  for (int row = 0; row < 3; ++row) {
    const double axis = settings.number(names[row], row);
    if (axis >= 0 && axis < 3)
      columns[static_cast<size_t>(axis)].set(row,
                                             settings.number(names[row] + "Sign", 1) < 0 ? -1 : 1);
  }
  const Transform turn{columns[0], columns[1], columns[2]};
  const double centimetres = settings.number("UnitScaleFactor", 1);
  const Transform scale =
      Transform::scaling(Vec3d::all(centimetres > 0 ? centimetres / 100 : 0.01));
  return keeps_axes || turn.determinant() == 0 ? scale : scale * turn;
}

Transform euler_rotation(Vec3d angles, double order = 0) {
  constexpr std::array<std::string_view, 6> orders{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
  Transform rotation;
  for (const char letter : orders[order >= 0 && order < 6 ? static_cast<size_t>(order) : 0]) {
    Vec3d axis{};
    axis.set(letter - 'x', 1);
    rotation = Transform::rotation(axis, angles[letter - 'x']) * rotation;
  }
  return rotation;
}

/// A model in one pose.
struct Frame {
  Transform to_world;
  Vec3d own_scale{1, 1, 1};
  Vec3d total_scale{1, 1, 1};  ///< With what it has inherited.
  bool is_visible = true;
};

/// The formula is that of the FBX SDK's manual, under "Computing transformation matrices".
Frame frame_of(const Object& model, const Frame& parent, Time time) {
  const auto vector = [&](std::string_view property) { return model.vector(property, 0, time); };
  Transform rotation = euler_rotation(vector("Lcl Rotation"));
  if (model.number("RotationActive", 0) != 0) {
    rotation = euler_rotation(vector("PreRotation")) *
               euler_rotation(vector("Lcl Rotation"), model.number("RotationOrder", 0)) *
               euler_rotation(vector("PostRotation")).inverse();
  }
  const Vec3d scale = model.vector("Lcl Scaling", 1, time);
  const Vec3d rotation_pivot = vector("RotationPivot");
  const Vec3d scaling_pivot = vector("ScalingPivot");
  const Transform local =
      Transform::translation(vector("Lcl Translation") + vector("RotationOffset") +
                             rotation_pivot) *
      rotation * Transform::translation(vector("ScalingOffset") + scaling_pivot - rotation_pivot) *
      Transform::scaling(scale) * Transform::translation(-scaling_pivot);
  Frame frame{parent.to_world * local, scale, parent.total_scale * scale,
              parent.is_visible && model.number("Visibility", 1, time) > 0};

  // Type 1 inherits as matrices do. Type 0 takes the parent's scale along its own axes, and type 2,
  // which Maya's joints have, takes none of it.
  const double inheritance = model.number("InheritType", 0);
  const Vec3d withheld = inheritance == 0 ? parent.total_scale : parent.own_scale;
  if (inheritance == 1 || withheld.x * withheld.y * withheld.z == 0) return frame;
  const Vec3d origin = frame.to_world.origin;
  frame.to_world = parent.to_world * Transform::scaling(Vec3d::all(1) / withheld) * rotation *
                   Transform::scaling(inheritance == 0 ? withheld * scale : scale);
  frame.to_world.origin = origin;
  if (inheritance != 0) frame.total_scale = frame.total_scale / withheld;
  return frame;
}

/// It places a model's own geometry, and its children do not inherit it.
Transform geometric_transform(const Object& model) {
  return Transform::translation(model.vector("GeometricTranslation", 0)) *
         euler_rotation(model.vector("GeometricRotation", 0)) *
         Transform::scaling(model.vector("GeometricScaling", 1));
}

/// The weight of each of a channel's shapes, which are whole at those percentages. The mesh itself
/// is whole at 0, and beyond the ends the nearest two go on.
std::vector<double> shape_weights(const Object& channel, Time time) {
  const size_t count = channel.children("Geometry", "Shape").size();
  std::vector<double> stops = (*channel.record)["FullWeights"].numbers();
  // Blender writes one for each vertex.
  if (stops.size() != count ||
      !std::ranges::all_of(stops, [](double stop) { return std::isfinite(stop); })) {
    stops.resize(count);
    for (size_t i = 0; i < count; ++i)
      stops[i] = 100.0 * static_cast<double>(i + 1) / static_cast<double>(count);
  }
  if (count == 0) return {};
  stops.push_back(0);
  std::vector<size_t> order(stops.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return stops[i]; });

  const double percent =
      channel.number("DeformPercent", (*channel.record)["DeformPercent"].number(), time);
  size_t above = 1;
  while (above < count && stops[order[above]] < percent) ++above;
  const double low = stops[order[above - 1]];
  const double high = stops[order[above]];
  std::vector<double> weights(stops.size());
  weights[order[above]] = high > low ? (percent - low) / (high - low) : 0;
  weights[order[above - 1]] = 1 - weights[order[above]];
  weights.pop_back();
  return weights;
}

/// The deformers of one kind that a model's geometry has, by their parts.
std::vector<const Object*> deformer_parts(const Object& model, std::string_view kind) {
  std::vector<const Object*> parts;
  for (const Object* geometry : model.children("Geometry", "Mesh")) {
    for (const Object* deformer : geometry->children("Deformer", kind)) {
      std::ranges::copy(deformer->children("Deformer"), std::back_inserter(parts));
    }
  }
  return parts;
}

// Assimp names a target after its channel, and lists a channel's shapes in their order.
std::vector<double> morph_weights(const Object& model, const aiMesh& mesh, Time time) {
  std::map<std::string_view, std::vector<double>> by_channel;
  std::vector<double> in_order;
  for (const Object* channel : deformer_parts(model, "BlendShape")) {
    for (const double weight : shape_weights(*channel, time)) {
      by_channel[channel->name].push_back(weight);
      in_order.push_back(weight);
    }
  }
  in_order.resize(mesh.mNumAnimMeshes);
  std::map<std::string_view, size_t> taken;
  for (size_t i = 0; i < in_order.size(); ++i) {
    const std::string_view name = mesh.mAnimMeshes[i]->mName.C_Str();
    if (taken[name] < by_channel[name].size()) in_order[i] = by_channel[name][taken[name]++];
  }
  return in_order;
}

/// Assimp makes a mesh for each of a geometry's material slots, in the order of their first faces.
std::vector<double> slots_in_use(const Object& geometry) {
  std::vector<double> slots;
  std::set<double> seen;
  for (const double slot : (*geometry.record)["LayerElementMaterial"]["Materials"].numbers()) {
    if (std::isfinite(slot) && seen.insert(slot).second) slots.push_back(slot);
  }
  return slots.empty() ? std::vector{0.0} : slots;
}

/// By the names that Unreal gives them.
bool is_collision_hull(const Object& model) {
  return std::ranges::any_of(std::array{"UBX_", "UCP_", "UCX_", "USP_"},
                             [&](const char* prefix) { return model.name.starts_with(prefix); });
}

class FbxRig final : public Rig {
 public:
  FbxRig(const aiScene& scene, const fbx::Document& document, const Choices& choices,
         bool is_from_blender)
      : scene_(scene),
        document_(document),
        root_(root_transform(document.settings(), choices.keeps_axes)),
        is_from_blender_(is_from_blender),
        nodes_{{scene.mRootNode, &document.root()}} {
    for (size_t parent = 0; parent < nodes_.size(); ++parent) {
      const aiNode& node = *nodes_[parent].node;
      const std::vector<const Object*> models = nodes_[parent].model->children("Model");
      if (models.size() != node.mNumChildren)
        throw InputError("its models are not connected as a hierarchy");
      for (size_t i = 0; i < models.size(); ++i) {
        index_of_[models[i]] = nodes_.size();
        const bool is_coarser = nodes_[parent].model->kind == "LodGroup" && i > 0;
        nodes_.push_back(
            {node.mChildren[i], models[i], parent, is_coarser || nodes_[parent].is_coarser});
        for (const Object* geometry : models[i]->children("Geometry", "Mesh")) {
          if (!slots_.contains(geometry)) slots_[geometry] = slots_in_use(*geometry);
        }
      }
    }
  }

  double seconds() const override { return document_.seconds(); }

  Pose pose(Time time, std::set<std::string>& warnings) const override {
    std::vector<Frame> frames{{root_}};
    for (const Node& node : std::span(nodes_).subspan(1))
      frames.push_back(frame_of(*node.model, frames[node.parent], time));
    Pose pose;
    for (size_t i = 1; i < nodes_.size(); ++i) {
      const Object& model = *nodes_[i].model;
      // MotionBuilder saves the views of its own window.
      for (const Object* camera : model.children("NodeAttribute", "Camera")) {
        if (!model.name.starts_with("Producer "))
          pose.views.push_back(view_of(i, *camera, frames, time));
      }
      if (!frames[i].is_visible || nodes_[i].is_coarser) continue;
      if (is_collision_hull(model)) {
        warnings.insert("collision hulls are skipped");
        continue;
      }
      for (const Object* light : model.children("NodeAttribute", "Light"))
        pose.lamps.push_back(lamp_of(i, *light, frames, time));
      const aiNode& node = *nodes_[i].node;
      std::vector<const Object*> materials = materials_of_parts(model);
      materials.resize(node.mNumMeshes);
      for (uint32_t part = 0; part < node.mNumMeshes; ++part) {
        pose.placements.push_back(place(i, node.mMeshes[part], frames, time));
        pose.placements.back().material = materials[part];
        std::vector<std::string>& parents = pose.placements.back().parents;
        for (size_t above = nodes_[i].parent; above != 0 && parents.size() < most_parents;
             above = nodes_[above].parent)
          parents.emplace(parents.begin(), nodes_[above].model->name);
      }
      if (model.children("Geometry").size() > model.children("Geometry", "Mesh").size()) {
        warnings.insert("NURBS, patches and lines are skipped");
      }
    }
    return pose;
  }

 private:
  struct Node {
    const aiNode* node;
    const Object* model;
    size_t parent = 0;
    bool is_coarser = false;  ///< It belongs to a level of detail other than the first.
  };

  /// For each of Assimp's meshes. Null where the slot is empty.
  std::vector<const Object*> materials_of_parts(const Object& model) const {
    const std::vector<const Object*> by_slot = model.children("Material");
    std::vector<const Object*> materials;
    for (const Object* geometry : model.children("Geometry", "Mesh")) {
      for (const double slot : slots_.at(geometry)) {
        const bool is_filled = slot >= 0 && slot < static_cast<double>(by_slot.size());
        materials.push_back(is_filled ? by_slot[static_cast<size_t>(slot)] : nullptr);
      }
    }
    return materials;
  }

  Placement place(size_t index, uint32_t mesh_index, const std::vector<Frame>& frames,
                  Time time) const {
    const Object& model = *nodes_[index].model;
    const aiMesh& mesh = *scene_.mMeshes[mesh_index];
    const Transform geometric = geometric_transform(model);
    Placement placement{std::string(model.name), mesh_index, frames[index].to_world * geometric};
    const std::vector<double> weights = morph_weights(model, mesh, time);
    for (size_t i = 0; i < weights.size(); ++i) {
      const aiAnimMesh& shape = *mesh.mAnimMeshes[i];
      placement.morphs.push_back({shape.mVertices, shape.mNormals, shape.mNumVertices, weights[i]});
    }
    std::map<std::string_view, Transform> joints;
    for (const Object* cluster : deformer_parts(model, "Skin")) {
      const std::vector<double> m = (*cluster->record)["Transform"].numbers();
      for (const Object* bone : cluster->children("Model")) {
        if (m.size() != 16 || !index_of_.contains(bone)) continue;
        const Transform to_bone{
            {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
        joints.emplace(bone->name, frames[index_of_.at(bone)].to_world * to_bone * geometric);
      }
    }
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      const auto joint = joints.find(bone->mName.C_Str());
      placement.joints.push_back(joint != joints.end() ? joint->second : placement.transform);
    }
    return placement;
  }

  /// Towards the model's target, if it has one.
  std::optional<Vec3d> aim_of(size_t index, const std::vector<Frame>& frames) const {
    const auto target = index_of_.find(nodes_[index].model->source_of("LookAtProperty"));
    if (target == index_of_.end()) return std::nullopt;
    return frames[target->second].to_world.origin - frames[index].to_world.origin;
  }

  // A camera looks along its +X.
  View view_of(size_t index, const Object& camera, const std::vector<Frame>& frames,
               Time time) const {
    constexpr double millimetres_per_inch = 25.4;
    const Transform& frame = frames[index].to_world;
    const std::optional<Vec3d> aim = aim_of(index, frames);
    const double film_width = camera.number("FilmWidth", 0.816, time);
    View view{std::string(nodes_[index].model->name),
              frame.origin,
              aim.value_or(frame.x_axis),
              frame.y_axis,
              camera.number("AspectWidth", film_width) /
                  camera.number("AspectHeight", camera.number("FilmHeight", 0.612)),
              film_width * millimetres_per_inch / camera.number("FocalLength", 34.89, time)};
    if (aim) {
      const double axis = document_.settings().number("UpAxis", 1);
      view.up = axis == 2 ? root_.z_axis : root_.y_axis;
    }
    const bool states_horizontal_angle = camera.number("ApertureMode", 3) == 1;
    if (states_horizontal_angle)
      view.width = 2 * std::tan(radians(camera.number("FieldOfView", 40, time)) / 2);
    view.is_orthographic = camera.number("CameraProjectionType", 0) == 1;
    if (view.is_orthographic)
      view.width =
          camera.number("OrthoZoom", 1, time) * (is_from_blender_ ? 1 : 30 * root_.largest_scale());
    return view;
  }

  // A light shines along its -Y, and its intensity is in percent.
  Lamp lamp_of(size_t index, const Object& light, const std::vector<Frame>& frames,
               Time time) const {
    using enum Lamp::Kind;
    const Transform& frame = frames[index].to_world;
    const double type = light.number("LightType", 0);
    const double exponent = light.number("DecayType", 0);
    const double start = max(light.number("DecayStart", 0), 1.0) * root_.largest_scale();
    return {std::string(nodes_[index].model->name),
            type == 1   ? distant
            : type == 2 ? spot
            : type == 3 ? area
                        : point,
            frame.origin,
            aim_of(index, frames).value_or(-frame.y_axis),
            light.vector("Color", 1, time) * (light.number("Intensity", 100, time) / 100),
            light.number("InnerAngle", 0, time) / 2,
            light.number("OuterAngle", 45, time) / 2,
            [=](double metres) { return std::pow(min(start / metres, 1.0), exponent); }};
  }

  const aiScene& scene_;
  const fbx::Document& document_;
  Transform root_;
  bool is_from_blender_;
  std::vector<Node> nodes_;  ///< Parents come before their children.
  std::map<const Object*, size_t> index_of_;
  std::map<const Object*, std::vector<double>> slots_;  ///< By geometry.
};

}  // namespace

std::unique_ptr<Rig> make_fbx_rig(const aiScene& scene, const fbx::Document& document,
                                  const Choices& choices, bool is_from_blender) {
  return std::make_unique<FbxRig>(scene, document, choices, is_from_blender);
}

}  // namespace lambent::assimp
