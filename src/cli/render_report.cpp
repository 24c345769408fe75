#include "cli/render_report.hpp"

#include <fmt/core.h>

#include "cli/output.hpp"
#include "lambent/image/exposure.hpp"

namespace lambent::cli {

void report(const Statistics& stats) {
  if (stats.nonfinite_samples > 0) {
    warn(fmt::format("{} samples were not finite, and were dropped", stats.nonfinite_samples));
  }
  tell("rendered", fmt::format("{}x{} at {} spp in {:.3g} s on {}, {:.1f} million rays a second",
                               stats.size.width, stats.size.height, stats.samples_per_pixel,
                               stats.render_seconds, stats.device,
                               static_cast<double>(stats.rays) / stats.render_seconds / 1e6));
  const double mean = static_cast<double>(stats.samples) / static_cast<double>(stats.size.area());
  if (mean < stats.samples_per_pixel) {
    tell("note", fmt::format("pixels settled after {:.1f} samples on average", mean));
  }
}

// Exporters disagree on the units of light by factors of hundreds.
void hint_at_exposure(const Image& image, Display display) {
  const auto [fault, suggested] = meter_exposure(image, display);
  if (fault == ExposureFault::no_light) {
    tell("hint", "no light reaches the camera, so no --exposure can help; try --env studio");
  } else if (fault != ExposureFault::none) {
    tell("hint",
         fmt::format("the picture is nearly all {}; try --exposure {}",
                     fault == ExposureFault::nearly_white ? "white" : "black",
                     static_cast<int>(clamp(suggested, exposure_range.low, exposure_range.high))));
  }
}

void report(const Agreement& agreement, const std::string& device) {
  const std::string figures = fmt::format(
      "{} of {} pixels differ by more than noise, and the mean by {:+.2f}% where {:.2f}% is "
      "allowed",
      agreement.outliers, agreement.pixels, 100 * agreement.mean_error,
      100 * agreement.mean_tolerance);
  if (!agreement.holds())
    throw SystemError(fmt::format("{} does not agree with the CPU: {}", device, figures));
  tell("validated", fmt::format("{} agrees with the CPU: {}", device, figures));
}

}  // namespace lambent::cli
