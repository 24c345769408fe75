#include "lambent/io/conversion/spectra.hpp"

#include <algorithm>
#include <array>

#include "lambent/base/error.hpp"
#include "lambent/io/conversion/entity.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::conversion {
namespace {

constexpr int shortest_wavelength = 360;
constexpr int longest_wavelength = 830;

/// CIE 1931, by the fit of Wyman, Sloan and Shirley (2013).
Vec3d matching_functions(double wavelength) {
  const auto lobe = [&](double peak, double left, double right) {
    return std::exp(-0.5 * square((wavelength - peak) * (wavelength < peak ? left : right)));
  };
  return {0.362 * lobe(442.0, 0.0624, 0.0374) + 1.056 * lobe(599.8, 0.0264, 0.0323) -
              0.065 * lobe(501.1, 0.0490, 0.0382),
          0.821 * lobe(568.8, 0.0213, 0.0247) + 0.286 * lobe(530.9, 0.0613, 0.0322),
          1.217 * lobe(437.0, 0.0845, 0.0278) + 0.681 * lobe(459.0, 0.0385, 0.0725)};
}

/// What each nanometre adds to red, green and blue.
const std::vector<Vec3d>& responses() {
  static const std::vector<Vec3d> table = [] {
    std::vector<Vec3d> rgb;
    double luminance_sum = 0;
    for (int wavelength = shortest_wavelength; wavelength <= longest_wavelength; ++wavelength) {
      const Vec3d xyz = matching_functions(wavelength);
      luminance_sum += xyz.y;
      rgb.push_back({dot(xyz, {3.240970, -1.537383, -0.498611}),
                     dot(xyz, {-0.969244, 1.875968, 0.041555}),
                     dot(xyz, {0.055630, -0.203977, 1.056972})});
    }
    for (Vec3d& each : rgb) each = each / luminance_sum;
    return rgb;
  }();
  return table;
}

/// It asks for the wavelengths in ascending order.
template <class Spectrum>
Rgb integrate(Spectrum spectrum) {
  Vec3d sum{};
  double wavelength = shortest_wavelength;
  for (const Vec3d& response : responses()) sum += response * spectrum(wavelength++);
  return to_float(min(max(sum, Vec3d{}), Vec3d::all(1e30)));
}

}  // namespace

Rgb rgb_of_spectrum(std::span<const double> samples, SpectrumUse use) {
  if (samples.size() < 4 || samples.size() % 2 != 0)
    throw InputError("a spectrum needs two or more pairs of a wavelength and a value");
  for (size_t i = 2; i < samples.size(); i += 2) {
    if (samples[i] <= samples[i - 2]) throw InputError("the wavelengths of a spectrum must ascend");
  }
  const Rgb color = integrate([samples](double wavelength) mutable {
    while (samples.size() > 4 && samples[2] < wavelength) samples = samples.subspan(2);
    const double share = (wavelength - samples[0]) / (samples[2] - samples[0]);
    return share < 0 || share > 1 ? 0 : std::lerp(samples[1], samples[3], share);
  });
  static const Rgb white = integrate([](double /*wavelength*/) { return 1.0; });
  return use == SpectrumUse::emission ? color : color / white;
}

std::vector<double> parse_spectrum_file(std::string_view text) {
  std::vector<double> numbers;
  for (text = without_byte_order_mark(text); !text.empty();) {
    std::string_view line = take_line(text);
    line = line.substr(0, line.find('#'));
    while (!trimmed(line).empty()) numbers.push_back(number_in(take_word(line)));
  }
  return numbers;
}

Rgb rgb_of_blackbody(double kelvins) {
  if (kelvins <= 0) return {};
  return integrate([&](double wavelength) {
    constexpr double first_constant = 1.191043e20;  // 2 h c^2, in W nm^4 / (m^2 sr)
    constexpr double second_constant = 1.438777e7;  // h c / k, in nm K
    return first_constant /
           (std::pow(wavelength, 5) * std::expm1(second_constant / (wavelength * kelvins)));
  });
}

Rgb with_unit_luminance(Rgb color) {
  return luminance(color) > 1e-30f ? color / luminance(color) : Rgb{};
}

Rgb Metal::normal_reflectance() const {
  const Vec3d real = to_double(max(eta, Rgb{}));
  const Vec3d below = real - Vec3d::all(1);
  const Vec3d above = real + Vec3d::all(1);
  const Vec3d absorbed = to_double(k) * to_double(k);
  return to_float((below * below + absorbed) / (above * above + absorbed));
}

std::optional<Metal> find_metal(std::string_view formula) {
  using Row = std::pair<std::string_view, Metal>;
  static constexpr auto metals = std::to_array<Row>({
      {"Ag", {{0.155f, 0.117f, 0.138f}, {4.828f, 3.122f, 2.147f}}},
      {"Al", {{1.657f, 0.880f, 0.521f}, {9.224f, 6.270f, 4.837f}}},
      {"Au", {{0.143f, 0.375f, 1.442f}, {3.983f, 2.386f, 1.603f}}},
      {"Cr", {{4.370f, 2.917f, 1.655f}, {5.206f, 4.231f, 3.755f}}},
      {"Cu", {{0.200f, 0.924f, 1.102f}, {3.913f, 2.453f, 2.142f}}},
      {"CuZn", {{0.444f, 0.527f, 1.094f}, {3.695f, 2.765f, 1.829f}}},
      {"Hg", {{2.399f, 1.440f, 0.910f}, {6.328f, 4.372f, 3.422f}}},
      {"Ir", {{3.086f, 2.082f, 1.618f}, {5.592f, 4.067f, 3.267f}}},
      {"MgO", {{1.734f, 1.742f, 1.753f}, {0, 0, 0}}},
      {"Mo", {{4.484f, 3.525f, 2.776f}, {4.111f, 3.421f, 3.151f}}},
      {"Rh", {{2.586f, 1.860f, 1.554f}, {6.782f, 4.703f, 3.976f}}},
      {"TiO2", {{2.583f, 2.660f, 2.810f}, {0, 0, 0}}},
      {"W", {{4.371f, 3.300f, 2.998f}, {3.501f, 2.605f, 2.273f}}},
  });
  const auto* found = std::ranges::find(metals, formula, &Row::first);
  return found == metals.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace lambent::conversion
