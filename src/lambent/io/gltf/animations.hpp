// Evaluates a file's animations at one time.
#pragma once

#include "lambent/io/gltf/accessors.hpp"

namespace lambent::gltf {

/// A node's animated properties. One that no animation moves is empty.
struct Pose {
  std::vector<double> translation;  ///< Three numbers.
  std::vector<double> rotation;     ///< A quaternion other than zero.
  std::vector<double> scale;        ///< Three numbers.
  std::vector<double> weights;      ///< Of morph targets.
  std::vector<double> visible;      ///< One number, which is 0 to hide the node.
};

/// Returns a pose for each of the file's nodes, at the time and in the animation that the options
/// ask for. Whatever else KHR_animation_pointer animates is changed in the document.
std::vector<Pose> play_animations(Document& document, Accessors& accessors);

/// The time in seconds at which the last of the chosen animations ends.
double read_duration(Document& document);

}  // namespace lambent::gltf
