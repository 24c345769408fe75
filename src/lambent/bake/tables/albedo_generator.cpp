// Runs during the build: integrates the kernel's own GGX, and writes the tables as C++.
#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <cstring>
#include <fstream>
#include <memory>
#include <vector>

#include "lambent/kernel/materials/albedo_tables.hpp"
#include "lambent/kernel/materials/ggx.hpp"
#include "lambent/kernel/materials/optics.hpp"

namespace lambent::kernel {
namespace {

/// Calls `make(element, coordinate)` for each element of a table.
template <class T, uint32_t N, class Make>
void fill(Table<T, N>& table, const Make& make) {
  tbb::parallel_for(0U, N,
                    [&](uint32_t i) { make(table.values[i], static_cast<float>(i) / (N - 1)); });
}

/// Calls `add(facet normal, weight)` over the facets that `view` sees, with weights that sum to 1.
template <class Add>
void for_each_facet(const Ggx& ggx, Vec3 view, uint32_t count, const Add& add) {
  for (uint32_t i = 0; i < count; ++i) {
    // A golden-ratio lattice, drawn together towards the steep facets, which lose the most light.
    const float t = (static_cast<float>(i) + 0.5f) / static_cast<float>(count);
    const auto turns = static_cast<float>(std::fmod(i * 0.6180339887498949, 1.0));
    add(ggx.sample_visible_normal(view, {1 - t * t, turns}), 2 * t / static_cast<float>(count));
  }
}

Ggx ggx_for(float roughness) { return {max(square(roughness), 1e-5f)}; }

Vec3 view_for(float root_cosine) {
  const float cosine = max(square(root_cosine), 1e-5f);
  return {std::sqrt(1 - square(cosine)), 0, cosine};
}

SplitAlbedo reflection_albedo(const Ggx& ggx, Vec3 view) {
  SplitAlbedo albedo{};
  for_each_facet(ggx, view, 2584, [&](Vec3 normal, float weight) {
    const Vec3 light = reflect(view, normal);
    if (light.z <= 0) return;
    const float grazing = schlick_weight(dot(view, normal));
    albedo.of_f0 += weight * ggx.unshadowed(view, light) * (1 - grazing);
    albedo.of_f90 += weight * ggx.unshadowed(view, light) * grazing;
  });
  return albedo;
}

float glass_albedo(const Ggx& ggx, Vec3 view, float relative_ior) {
  float albedo = 0;
  for_each_facet(ggx, view, 987, [&](Vec3 normal, float weight) {
    const float reflectance = fresnel_dielectric(dot(view, normal), relative_ior);
    const Vec3 reflected = reflect(view, normal);
    const Vec3 refracted = refract(view, normal, relative_ior);
    if (reflected.z > 0) albedo += weight * reflectance * ggx.unshadowed(view, reflected);
    if (refracted.z < 0) albedo += weight * (1 - reflectance) * ggx.unshadowed(view, refracted);
  });
  return albedo;
}

/// Of the table as the kernel interpolates it, so that compensation adds up exactly.
SplitAlbedo mean_albedo(const AlbedoTables& tables, float roughness) {
  constexpr int steps = 1024;
  double of_f0 = 0;
  double of_f90 = 0;
  for (int i = 0; i < steps; ++i) {
    const double cosine = (i + 0.5) / steps;
    const SplitAlbedo albedo = tables.reflection(roughness, static_cast<float>(cosine));
    of_f0 += 2 * cosine * albedo.of_f0 / steps;
    of_f90 += 2 * cosine * albedo.of_f90 / steps;
  }
  return {static_cast<float>(of_f0), static_cast<float>(of_f90)};
}

void compute(AlbedoTables& tables) {
  fill(tables.reflection_table, [](auto& row, float roughness) {
    fill(row, [&](SplitAlbedo& albedo, float root_cosine) {
      albedo = reflection_albedo(ggx_for(roughness), view_for(root_cosine));
    });
  });
  fill(tables.mean_reflection_table,
       [&](SplitAlbedo& mean, float roughness) { mean = mean_albedo(tables, roughness); });
  for (const int leaving : {0, 1}) {
    fill(tables.glass_tables[leaving], [&](auto& plane, float ior_coordinate) {
      const float contrast =
          max(square(ior_coordinate * AlbedoTables::ior_coordinate_range), 1e-4f);
      const float ior = (1 + contrast) / (1 - contrast);
      fill(plane, [&](auto& row, float roughness) {
        fill(row, [&](float& albedo, float root_cosine) {
          albedo =
              glass_albedo(ggx_for(roughness), view_for(root_cosine), leaving != 0 ? 1 / ior : ior);
        });
      });
    });
  }
}

}  // namespace
}  // namespace lambent::kernel

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const auto tables = std::make_unique<lambent::kernel::AlbedoTables>();
  lambent::kernel::compute(*tables);

  std::vector<float> numbers(sizeof(*tables) / sizeof(float));
  std::memcpy(numbers.data(), tables.get(), sizeof(*tables));
  std::ofstream file(argv[1]);
  file << "#include \"lambent/bake/tables/tables.hpp\"\n"
       << "const lambent::kernel::AlbedoTables lambent::bake::albedo_tables = {\n";
  for (const float number : numbers) file << fmt::format("{:.6f}f,\n", number);
  file << "};\n";
  file.close();
  return file ? 0 : 1;
}
