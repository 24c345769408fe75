// Troy Sobotka's AgX with its default contrast, in Rec. 709 primaries.
#pragma once

#include <vector>

#include "lambent/base/color.hpp"

namespace lambent {

class Agx {
 public:
  Agx();

  /// Takes finite light that is not negative. The curve includes the display's encoding.
  Rgba8 operator()(Rgb linear) const;

 private:
  float curve(float linear) const;

  std::vector<float> curve_samples_;
};

}  // namespace lambent
