#include "lambent/image/exposure.hpp"

#include <algorithm>

#include "lambent/image/middle_grey.hpp"

namespace lambent {
namespace {

/// Above it, the tone map gives more than about 240 out of 255. A backdrop of 1 is not a fault.
float nearly_white(ToneMap tone_map) {
  return tone_map == ToneMap::neutral || tone_map == ToneMap::srgb ? 1.25f : 4;
}

float quantile(std::vector<float>& values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace

ExposureReading meter_exposure(const Image& image, Display display) {
  std::vector<float> lit;
  for (const Rgb pixel : image.pixels()) {
    if (luminance(pixel) > 0) lit.push_back(luminance(pixel));
  }
  if (lit.empty()) return {ExposureFault::no_light};

  const float gain = std::exp2(display.exposure);
  const float white = nearly_white(display.tone_map);
  const float shadows = quantile(lit, 0.1);
  const float highlights = quantile(lit, 0.995);
  const float stops_to_grey = std::log2(middle_grey) - std::log2(quantile(lit, 0.5));
  // A few lamps in the dark are meant to be white.
  const bool fills_the_frame = lit.size() * 10 >= image.pixels().size();
  if (fills_the_frame && shadows * gain > white) {
    return {ExposureFault::nearly_white, std::round(stops_to_grey)};
  }
  if (highlights * gain < darkest_visible) {
    // The median may be a dim backdrop, which must not be raised until the subject burns out.
    const float stops_to_white = std::log2(white) - std::log2(highlights);
    return {ExposureFault::nearly_black, std::round(min(stops_to_grey, stops_to_white))};
  }
  return {};
}

}  // namespace lambent
