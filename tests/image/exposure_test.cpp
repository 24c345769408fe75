#include "lambent/image/exposure.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace lambent {
namespace {

/// A subject that covers `percent` of a backdrop.
Image picture(float subject, size_t percent, float backdrop) {
  Image image({10, 10}, Rgb::all(backdrop));
  std::ranges::fill(image.pixels().first(percent), Rgb::all(subject));
  return image;
}

ExposureFault fault_of(const Image& image, Display display = {}) {
  return meter_exposure(image, display).fault;
}

TEST(Exposure, BringsAWhiteOrBlackPictureToMiddleGrey) {
  for (const float stops : {-9.0f, 9.0f}) {
    const Image image = picture(0.18f / std::exp2(stops), 70, 0);
    const ExposureReading reading = meter_exposure(image, {.exposure = 1});
    EXPECT_EQ(reading.fault, stops < 0 ? ExposureFault::nearly_white : ExposureFault::nearly_black);
    EXPECT_EQ(reading.suggested, stops);
    EXPECT_EQ(fault_of(image, {.exposure = reading.suggested}), ExposureFault::none);
  }
}

TEST(Exposure, AcceptsASmallSubjectInTheDark) {
  EXPECT_EQ(fault_of(picture(0.3f, 1, 0)), ExposureFault::none);
  EXPECT_EQ(fault_of(picture(0.3f, 2, 1e-4f)), ExposureFault::none);
  EXPECT_EQ(fault_of(picture(100, 2, 0)), ExposureFault::none);
}

TEST(Exposure, AcceptsAWhiteBackdropAndABrightWindow) {
  EXPECT_EQ(fault_of(picture(0.3f, 2, 1), {.tone_map = ToneMap::srgb}), ExposureFault::none);
  EXPECT_EQ(fault_of(picture(0.3f, 30, 100)), ExposureFault::none);
}

TEST(Exposure, KnowsWhereEachToneMapTurnsWhite) {
  const Image image({2, 2}, Rgb::all(2));
  EXPECT_EQ(fault_of(image, {.tone_map = ToneMap::agx}), ExposureFault::none);
  EXPECT_EQ(fault_of(image, {.tone_map = ToneMap::srgb}), ExposureFault::nearly_white);
}

TEST(Exposure, DoesNotBurnOutTheSubjectToRaiseItsBackdrop) {
  EXPECT_EQ(meter_exposure(picture(0x1p-10f, 5, 1e-9f), {}).suggested, 12);
}

TEST(Exposure, TellsNoLightFromLittle) {
  EXPECT_EQ(fault_of(Image({2, 2})), ExposureFault::no_light);
}

}  // namespace
}  // namespace lambent
