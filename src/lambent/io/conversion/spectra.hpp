// Spectra and measured constants as RGB.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "lambent/base/color.hpp"

namespace lambent::conversion {

/// Under emission, a flat spectrum is a little pink. Anything else is measured against white light.
enum class SpectrumUse : uint8_t { emission, other };

/// `samples` has a wavelength in nanometres before each value. The spectrum is linear between them
/// and 0 outside. A flat one of 1 has a luminance of 1. Throws InputError unless they ascend.
Rgb rgb_of_spectrum(std::span<const double> samples, SpectrumUse use);

/// The numbers of an .spd file, in which `#` starts a comment.
std::vector<double> parse_spectrum_file(std::string_view text);

/// Planck's law, in W / (m^2 sr nm).
Rgb rgb_of_blackbody(double kelvins);

/// Black stays black.
Rgb with_unit_luminance(Rgb color);

/// A complex index of refraction.
struct Metal {
  Rgb eta, k;

  Rgb normal_reflectance() const;
};

/// By its chemical formula, such as "Au".
std::optional<Metal> find_metal(std::string_view formula);

}  // namespace lambent::conversion
