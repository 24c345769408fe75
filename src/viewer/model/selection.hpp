// Moving, turning and scaling the selected objects and lights, in the world's axes.
#pragma once

#include "lambent/scene/parts.hpp"

namespace lambent::viewer {

/// Where a part is: the middle of an object, or a light's position. A sun and a material have none.
std::optional<Vec3d> place_of(const Parts& parts, Part part, const Edits& edits);
/// Around the objects and the lights' positions.
WorldBounds bounds_of(const Parts& parts, std::span<const Part> selection, const Edits& edits);
/// The axes along which a mesh can be stretched. Other parts have none.
std::optional<Transform> own_axes_of(const Parts& parts, Part part, const Edits& edits);

void shift(const Parts& parts, std::span<const Part> selection, Vec3d offset, Edits& edits);
void turn(const Parts& parts, std::span<const Part> selection, const Transform& rotation,
          Vec3d pivot, Edits& edits);
void resize(const Parts& parts, std::span<const Part> selection, double factor, Vec3d pivot,
            Edits& edits);
/// Along one of `own_axes_of`.
void stretch(const Parts& parts, Part part, int axis, double factor, Edits& edits);
/// Points a spot light at the target, or a mesh's first face, such as an area light's.
void aim(const Scene& scene, const Parts& parts, Part part, Vec3d target, Edits& edits);

}  // namespace lambent::viewer
