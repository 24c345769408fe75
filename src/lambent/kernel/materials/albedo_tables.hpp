// How much light a GGX surface returns after one scattering. Materials put back the rest.
#pragma once

#include <array>

#include "lambent/base/vector.hpp"

namespace lambent::kernel {

/// N values spread evenly over [0, 1], the ends included. Elements may be tables themselves.
template <class T, uint32_t N>
struct Table {
  static constexpr uint32_t size = N;
  std::array<T, N> values;

  /// Interpolates linearly in each coordinate.
  template <class... Rest>
  LAMBENT_PORTABLE auto operator()(float coordinate, Rest... rest) const {
    const float position = clamp(coordinate, 0.0f, 1.0f) * (N - 1);
    const uint32_t index = min(static_cast<uint32_t>(position), N - 2);
    const float weight = position - static_cast<float>(index);
    if constexpr (sizeof...(Rest) == 0) {
      return mix(values[index], values[index + 1], weight);
    } else {
      return mix(values[index](rest...), values[index + 1](rest...), weight);
    }
  }
};

/// The albedo of GGX reflection, split so that it serves any Schlick Fresnel term.
struct alignas(8) SplitAlbedo {
  float of_f0;
  float of_f90;

  LAMBENT_PORTABLE float white() const { return of_f0 + of_f90; }
  template <class T>
  LAMBENT_PORTABLE T with(T f0, T f90) const {
    return f0 * of_f0 + f90 * of_f90;
  }

  friend LAMBENT_PORTABLE SplitAlbedo mix(SplitAlbedo a, SplitAlbedo b, float weight) {
    return {lambent::mix(a.of_f0, b.of_f0, weight), lambent::mix(a.of_f90, b.of_f90, weight)};
  }
};

/// Indexed by the root of the cosine, since albedo changes fastest at grazing angles.
struct AlbedoTables {
  /// The largest `ior_coordinate`, about that of an index of 4.5.
  static constexpr float ior_coordinate_range = 0.8f;

  Table<Table<SplitAlbedo, 64>, 64> reflection_table;
  Table<SplitAlbedo, 64> mean_reflection_table;
  /// Into the denser side, and out of it.
  std::array<Table<Table<Table<float, 32>, 32>, 40>, 2> glass_tables;

  /// By the greater roughness, the lesser as a share of it, and where between them the view's lies.
  Table<Table<Table<Table<SplitAlbedo, 24>, 8>, 10>, 20> anisotropic_table;
  Table<Table<SplitAlbedo, 10>, 20> mean_anisotropic_table;
  /// See sheen.hpp.
  Table<Table<float, 32>, 32> fibre_area_table;
  Table<Table<float, 32>, 32> sheen_table;

  /// For alpha no less than alpha_y.
  LAMBENT_PORTABLE SplitAlbedo anisotropic(float alpha, float alpha_y, Vec3 view) const {
    const float along = square(view.x) / max(square(view.x) + square(view.y), 1e-20f);
    const float seen = std::sqrt(std::sqrt(lambent::mix(square(alpha_y), square(alpha), along)));
    const float most = std::sqrt(alpha);
    const float least = std::sqrt(alpha_y);
    return anisotropic_table(most, least / most, (seen - least) / max(most - least, 1e-6f),
                             safe_sqrt(view.z));
  }
  LAMBENT_PORTABLE SplitAlbedo mean_anisotropic(float alpha, float alpha_y) const {
    return mean_anisotropic_table(std::sqrt(alpha), std::sqrt(alpha_y / alpha));
  }

  LAMBENT_PORTABLE SplitAlbedo reflection(float roughness, float cosine) const {
    return reflection_table(roughness, safe_sqrt(cosine));
  }
  /// Over the hemisphere, weighted by the cosine.
  LAMBENT_PORTABLE SplitAlbedo mean_reflection(float roughness) const {
    return mean_reflection_table(roughness);
  }
  /// Reflection and refraction together.
  LAMBENT_PORTABLE float glass(float relative_ior, float roughness, float cosine) const {
    const float ior_coordinate = std::sqrt(std::abs(relative_ior - 1) / (relative_ior + 1));
    return glass_tables[relative_ior < 1 ? 1 : 0](ior_coordinate / ior_coordinate_range, roughness,
                                                  safe_sqrt(cosine));
  }
};

}  // namespace lambent::kernel
