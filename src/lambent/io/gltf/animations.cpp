#include "lambent/io/gltf/animations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/io/gltf/choices.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/scene/animation.hpp"

namespace lambent::gltf {
namespace {

constexpr std::array<std::string_view, 3> interpolation_names{"STEP", "LINEAR", "CUBICSPLINE"};

struct Property {
  std::string_view name;
  std::vector<double> Pose::*value;
  uint32_t component_count;
};

constexpr std::array<Property, 4> properties{{{"translation", &Pose::translation, 3},
                                              {"rotation", &Pose::rotation, 4},
                                              {"scale", &Pose::scale, 3},
                                              {"weights", &Pose::weights, 1}}};

Track read_track(const JsonValue& sampler, const Property& property, Accessors& accessors) {
  const JsonValue input = sampler.at("input");
  const JsonValue output = sampler.at("output");
  Track track{.is_rotation = property.value == &Pose::rotation,
              .times = accessors.numbers(input, 1),
              .numbers = accessors.numbers(output, property.component_count)};
  if (const auto name = sampler.find("interpolation")) {
    track.interpolation =
        static_cast<Interpolation>(name->choice("interpolation", interpolation_names));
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
  const Property* property;
  std::vector<double>* value;
};

// Leaves alone what an earlier animation moves.
void add_motions(const JsonValue& animation, std::span<Pose> poses, std::vector<Motion>& motions) {
  const JsonValue samplers = animation.at("samplers");
  for (const JsonValue& channel : animation.at("channels").elements()) {
    const JsonValue target = channel.at("target");
    const std::optional<JsonValue> node = target.find("node");
    const auto* property =
        std::ranges::find(properties, target.at("path").string(), &Property::name);
    // Other targets belong to extensions, which have had their warning.
    if (!node || property == properties.end()) continue;

    std::vector<double>& value = poses[node->index(poses.size(), "nodes")].*property->value;
    if (!value.empty()) continue;
    value = {0};  // Marks it as taken.
    motions.push_back(
        {samplers[channel.at("sampler").index(samplers.size(), "samplers")], property, &value});
  }
}

// Any number of channels may share one long track.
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
    numbers += times + values * motion.property->component_count;
    if (motion.property->value == &Pose::weights) weights += values / max<uint64_t>(times, 1);
    motion.sampler.blame([&] {
      limits::keyframe_numbers.check(numbers);
      limits::animated_weights.check(weights);
    });
  }
}

void play(const Motion& motion, double time, Accessors& accessors) {
  const Track track = read_track(motion.sampler, *motion.property, accessors);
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

std::vector<Pose> read_poses(Document& document, Accessors& accessors) {
  const LoadOptions& options = document.options();
  const std::vector<JsonValue> animations = chosen_animations(document);
  if (options.animation && !animations.empty() && !options.time) {
    document.warn("without a time, the choice of animation has no effect");
  }
  std::vector<Pose> poses(elements_of(document.root(), "nodes").size());
  if (!options.time) return poses;
  if (animations.empty()) document.warn("there are no animations, so the time is ignored");
  std::vector<Motion> motions;
  for (const JsonValue& animation : animations) add_motions(animation, poses, motions);
  check_size_of(motions, accessors);
  for (const Motion& motion : motions) play(motion, *options.time, accessors);
  return poses;
}

}  // namespace lambent::gltf
