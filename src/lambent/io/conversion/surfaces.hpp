// The BSDFs that both renderers have, as Materials. Their microfacets scatter light only once.
#pragma once

#include "lambent/io/conversion/paint.hpp"
#include "lambent/io/conversion/spectra.hpp"

namespace lambent::conversion {

class Surfaces {
 public:
  Surfaces(Source& source, Painter& painter) : source_(source), painter_(painter) {}

  /// From GGX's alpha along each axis of the surface.
  Paint roughness(const Paint& alpha_u, const Paint& alpha_v);
  /// One of an unknown formula is steel-grey, with a warning.
  Metal metal(std::string_view formula);

  Material with_color(Surface surface, const Paint& color);
  Material conductor(const Paint& normal_reflectance, const Paint& roughness);
  /// Its reflection is scaled by `tint` at all angles.
  Material conductor(const Metal& metal, const Paint& tint, const Paint& roughness);
  Material dielectric(double ior, const Paint& roughness, const Paint& tint, bool is_thin);
  Material plastic(const Paint& color, double ior, const Paint& roughness);
  /// The colour that is seen of a matte base under a coat which reflects light back at it.
  Paint darkened_by_coat(const Paint& color, double ior);

 private:
  Source& source_;
  Painter& painter_;
};

}  // namespace lambent::conversion
