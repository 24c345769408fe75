#include "lambent/io/gltf/animations.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <map>

#include "lambent/base/names.hpp"
#include "lambent/io/gltf/document.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/scene/animation.hpp"

namespace lambent::gltf {
namespace {

constexpr std::array<std::string_view, 3> interpolation_names{"STEP", "LINEAR", "CUBICSPLINE"};

constexpr std::string_view pointer_extension = "KHR_animation_pointer";
constexpr Repair idle_pointer =
    "animations of properties that are absent or are not drawn are ignored";

struct Property {
  std::string_view name;  ///< Its path within a node.
  std::vector<double> Pose::*value;
  uint32_t component_count;
};

constexpr auto properties = std::to_array<Property>({
    {"translation", &Pose::translation, 3},
    {"rotation", &Pose::rotation, 4},
    {"scale", &Pose::scale, 3},
    {"weights", &Pose::weights, 1},
    {"extensions/KHR_node_visibility/visible", &Pose::visible, 1},
});

/// What a channel animates: a property that is in a node's pose, or else the one at `pointer`.
struct Target {
  size_t node = 0;
  const Property* property = nullptr;
  std::string pointer;
};

// Nothing unless the pointer is "/nodes/", the index of a node, a slash and one of `properties`.
std::optional<Target> parse_pointer(std::string_view pointer, size_t node_count) {
  constexpr std::string_view prefix = "/nodes/";
  if (!pointer.starts_with(prefix)) return std::nullopt;
  const char* const end = pointer.data() + pointer.size();
  size_t node = 0;
  const auto [slash, error] = std::from_chars(pointer.data() + prefix.size(), end, node);
  if (error != std::errc{} || node >= node_count || slash == end || *slash != '/') {
    return std::nullopt;
  }
  const auto* property =
      std::ranges::find(properties, std::string_view(slash + 1, end), &Property::name);
  return property == properties.end() ? std::nullopt : std::optional(Target{node, property});
}

using JsonPointer = nlohmann::json::json_pointer;

/// Whether the pointer names numbers that shape the picture. They may be absent, and so have their
/// default, if the object around them is there.
bool is_animatable(const std::string& text, const nlohmann::json& root) {
  constexpr auto roots =
      std::to_array<std::string_view>({"/cameras/", "/extensions/KHR_lights_punctual/lights/",
                                       "/materials/", "/meshes/", "/nodes/"});
  if (std::ranges::none_of(roots, [&](std::string_view start) { return text.starts_with(start); }))
    return false;
  if ((text.starts_with("/meshes/") || text.starts_with("/nodes/")) &&
      text.find("/weights") == std::string::npos) {
    return false;
  }
  try {
    const JsonPointer pointer(text);
    if (!root.contains(pointer)) return root.at(pointer.parent_pointer()).is_object();
    const nlohmann::json& value = root.at(pointer);
    return value.is_number() ||
           (value.is_array() && std::ranges::all_of(value, &nlohmann::json::is_number));
  } catch (const nlohmann::json::exception&) {
    return false;
  }
}

std::optional<Target> follow_pointer(const JsonValue& pointer, size_t node_count,
                                     Document& document) {
  if (auto target = parse_pointer(pointer.string(), node_count)) return target;
  if (is_animatable(pointer.string(), document.root().raw()))
    return Target{.pointer = pointer.string()};
  document.note(idle_pointer, pointer);
  return std::nullopt;
}

std::optional<Target> read_target(const JsonValue& target, size_t node_count, Document& document) {
  const std::string& path = target.at("path").string();
  if (path == "pointer" && !document.reads_as_release_0_2()) {
    if (const auto extension = find_extension(target, pointer_extension)) {
      return follow_pointer(extension->at("pointer"), node_count, document);
    }
  }
  const std::optional<JsonValue> node = target.find("node");
  const auto* property = std::ranges::find(properties, path, &Property::name);
  // Other targets belong to extensions, which have had their warning.
  if (!node || property == properties.end()) return std::nullopt;
  return Target{node->index(node_count, "nodes"), property};
}

Track read_track(const JsonValue& sampler, const Property& property, Accessors& accessors,
                 Document& document) {
  const JsonValue input = sampler.at("input");
  const JsonValue output = sampler.at("output");
  Track track{.is_rotation = property.value == &Pose::rotation,
              .times = accessors.vectors(input, 1).numbers(input)};
  const Accessor& keys = accessors.vectors(output, property.component_count);
  const bool holds_fractions = track.is_rotation || property.value == &Pose::weights;
  track.numbers = (holds_fractions ? keys.as_normalized(output, document) : keys).numbers(output);
  if (const auto name = sampler.find("interpolation")) {
    track.interpolation =
        static_cast<Interpolation>(name->choice("interpolation", interpolation_names));
  }
  if (property.value == &Pose::visible && track.interpolation == Interpolation::linear) {
    track.interpolation = Interpolation::step;  // Nothing lies between shown and hidden.
  }
  if (track.times.empty()) input.fail("there are no keyframes");
  if (!std::ranges::is_sorted(track.times)) input.fail("times must be in increasing order");

  const size_t found = track.numbers.size() / property.component_count;
  const size_t values = track.times.size() * track.values_per_key();
  // A value of `weights` is one element for each morph target.
  const bool fits =
      property.value == &Pose::weights ? found > 0 && found % values == 0 : found == values;
  if (!fits)
    output.fail(fmt::format("has {} elements for {} keyframes", found, track.times.size()));
  return track;
}

struct Motion {
  JsonValue sampler;
  Property property;
  std::vector<double>* value;
};

using PointerValues = std::map<std::string, std::vector<double>>;

// Adds an animation's channels, but skips properties that an earlier animation already moves.
void add_motions(const JsonValue& animation, Document& document, Accessors& accessors,
                 std::span<Pose> poses, PointerValues& others, std::vector<Motion>& motions) {
  const JsonValue samplers = animation.at("samplers");
  for (const JsonValue& channel : animation.at("channels").elements()) {
    const std::optional<Target> target = read_target(channel.at("target"), poses.size(), document);
    if (!target) continue;

    const auto& [node, property, pointer] = *target;
    std::vector<double>& value =
        property != nullptr ? poses[node].*property->value : others[pointer];
    if (!value.empty()) continue;
    value = {0};  // Marks it as taken.
    const JsonValue sampler = samplers[channel.at("sampler").index(samplers.size(), "samplers")];
    // Of other properties, only weights are not as wide as their keyframes' elements.
    const Property other{.value = pointer.ends_with("/weights") ? &Pose::weights : nullptr,
                         .component_count = accessors.get(sampler.at("output")).component_count()};
    motions.push_back({sampler, property != nullptr ? *property : other, &value});
  }
}

void set_values(const PointerValues& values, Document& document) {
  if (values.empty()) return;
  nlohmann::json root = document.root().raw();
  // An array comes before its elements, and may replace one that had more of them.
  for (const auto& [pointer, value] : values) {
    if (!is_animatable(pointer, root)) continue;
    const bool is_number = value.size() == 1 && !pointer.ends_with("/weights");
    root[JsonPointer(pointer)] = is_number ? nlohmann::json(value[0]) : nlohmann::json(value);
  }
  document.set_root(JsonValue(std::move(root)));
}

// Checks the limits for each channel, because any number of them may share one long track.
void check_size_of(std::span<const Motion> motions, Accessors& accessors) {
  uint64_t numbers = 0;
  uint64_t weights = 0;
  for (const Motion& motion : motions) {
    const auto count = [&](std::string_view key) -> uint64_t {
      const JsonValue reference = motion.sampler.at(key);
      accessors.get(reference).expect_data(reference);
      return accessors.get(reference).count();
    };
    const uint64_t times = count("input");
    const uint64_t values = count("output");
    numbers += times + values * motion.property.component_count;
    if (motion.property.value == &Pose::weights) weights += values / max<uint64_t>(times, 1);
    motion.sampler.blame([&] {
      limits::keyframe_numbers.check(numbers);
      limits::animated_weights.check(weights);
    });
  }
}

void play(const Motion& motion, double time, Accessors& accessors, Document& document) {
  const Track track = read_track(motion.sampler, motion.property, accessors, document);
  *motion.value = sample(track, time);
  if (track.is_rotation && std::ranges::count(*motion.value, 0.0) == 4) {
    motion.sampler.fail("the quaternion is zero");
  }
}

std::vector<JsonValue> chosen_animations(Document& document) {
  const std::vector<JsonValue> animations = elements_of(document.root(), "animations");
  const auto chosen = choose("animation", document.options().animation, animations, document);
  return chosen ? std::vector{animations[*chosen]} : animations;
}

}  // namespace

double read_duration(Document& document) {
  double duration = 0;
  try {
    for (const JsonValue& animation : chosen_animations(document)) {
      for (const JsonValue& sampler : elements_of(animation, "samplers")) {
        const JsonValue times = document.follow(sampler.at("input"), "accessors");
        duration = max(duration, times.at("max").numbers<1>()[0]);
      }
    }
  } catch (const InputError&) {
    // A broken animation is an error only when it is played.
  }
  return min(duration, 1e9);
}

std::vector<Pose> play_animations(Document& document, Accessors& accessors) {
  const LoadOptions& options = document.options();
  const std::vector<JsonValue> animations = chosen_animations(document);
  if (options.animation && !animations.empty() && !options.time) {
    document.warn("without a time, the choice of animation has no effect");
  }
  std::vector<Pose> poses(elements_of(document.root(), "nodes").size());
  if (!options.time) return poses;
  if (animations.empty()) document.warn("there are no animations, so the time is ignored");
  std::vector<Motion> motions;
  PointerValues others;
  for (const JsonValue& animation : animations)
    add_motions(animation, document, accessors, poses, others, motions);
  check_size_of(motions, accessors);
  for (const Motion& motion : motions) play(motion, *options.time, accessors, document);
  set_values(others, document);
  return poses;
}

}  // namespace lambent::gltf
