#include "lambent/io/conversion/subdivision.hpp"
#include "lambent/io/mesh/conventions.hpp"
#include "lambent/io/pbrt/converter.hpp"

namespace lambent::pbrt {
namespace {

std::vector<Vec3> vectors_of(std::span<const double> numbers) {
  std::vector<Vec3> vectors(numbers.size() / 3);
  for (size_t i = 0; i < vectors.size(); ++i)
    vectors[i] = to_float({numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]});
  return vectors;
}

/// The corners of a patch are listed row by row.
std::vector<double> triangles_of_patches(std::span<const double> corners) {
  std::vector<double> indices;
  for (size_t first = 0; first < corners.size(); first += 4) {
    for (const size_t corner : {0, 1, 3, 0, 3, 2}) indices.push_back(corners[first + corner]);
  }
  return indices;
}

Mesh listed_mesh(const Entity& shape, Source& source) {
  shape.skip({"faceIndices"});
  Mesh mesh{.positions = vectors_of(shape.numbers("P", 3)),
            .normals = vectors_of(shape.numbers("N", 3))};
  const size_t count = mesh.positions.size();
  const bool has_patches = shape.type == "bilinearmesh";
  const size_t corner_count = has_patches ? 4 : 3;
  constexpr std::array<double, 4> in_order{0, 1, 2, 3};
  std::span<const double> indices = shape.numbers("indices", corner_count);
  if (indices.empty() && count == corner_count) indices = std::span(in_order).first(count);
  if (indices.empty()) source.warn(shape.describe() + " without faces is ignored");
  mesh.triangles = has_patches ? triangles_of(triangles_of_patches(indices), count)
                               : triangles_of(indices, count);

  const auto uvs = shape.numbers("uv", 2);
  for (size_t i = 0; i < uvs.size(); i += 2)
    mesh.uvs.push_back(
        from_upward_uv({static_cast<float>(uvs[i]), static_cast<float>(uvs[i + 1])}));
  if (uvs.empty() && has_patches && count == 4) mesh.uvs = {{0, 1}, {1, 1}, {0, 0}, {1, 0}};
  const auto drop_misfit = [&](auto& values, const char* name) {
    if (values.empty() || values.size() == count) return;
    source.warn(
        fmt::format("a mesh's {} is ignored, as it has not one value for each vertex", name));
    values.clear();
  };
  drop_misfit(mesh.normals, "N");
  drop_misfit(mesh.uvs, "uv");
  wind_as_normals(mesh);
  return mesh;
}

Mesh subdivided_mesh(const Entity& shape, Source& source) {
  constexpr uint64_t most_triangles = 1 << 20;
  const Mesh cage = listed_mesh(shape, source);
  const uint32_t wanted = shape.count("levels", 3, 0, 16);
  uint32_t levels = wanted;
  while (levels > 0 && cage.triangles.size() > most_triangles >> 2 * levels) --levels;
  if (levels < wanted)
    source.warn(fmt::format("subdivision stops below {} triangles", most_triangles));
  source.count_generated(cage.triangles.size() << 2 * levels);
  Mesh mesh = subdivided(cage, levels);
  add_smooth_normals(mesh);
  return mesh;
}

std::shared_ptr<const Geometry> shared(Mesh mesh) {
  const auto geometry = std::make_shared<Geometry>();
  geometry->meshes.push_back(std::move(mesh));
  return geometry;
}

}  // namespace

std::optional<Shape> Converter::quadric(const ShapeStatement& statement) {
  const std::string& type = statement.type;
  Shape made{.name = type, .transform = statement.to_world};
  const double radius = statement.number("radius", 1);
  if (radius <= 0) return std::nullopt;
  const double sweep = min(statement.number("phimax", 360), 360.0);
  const double reach = type == "sphere" ? radius : 1;
  const double bottom =
      type == "disk" ? statement.number("height", 0) : statement.number("zmin", -reach);
  const double top = type == "disk" ? bottom + radius : statement.number("zmax", reach);
  const auto turned = [&](double from, double to, const auto& make) {
    source_.warn(statement.describe() + " is drawn as triangles");
    made.geometry = remembered(geometries_, fmt::format("{} {} {} {}", type, from, to, sweep), [&] {
      Mesh mesh = make(from, to);
      source_.count_generated(mesh.triangles.size());
      return shared(std::move(mesh));
    });
  };
  if (type == "sphere") {
    made.transform = made.transform * Transform::scaling(Vec3d::all(radius));
    if (sweep < 360 || bottom > -radius || top < radius)
      turned(bottom / radius, top / radius,
             [&](double from, double to) { return make_sphere(from, to, sweep); });
  } else {
    made.transform = made.transform * Transform::translation({0, 0, min(bottom, top)}) *
                     Transform::scaling({radius, radius, std::abs(top - bottom)});
    const double hole = type == "disk" ? statement.number("innerradius", 0) / radius : 0;
    turned(hole, 1, [&](double from, double /*to*/) {
      return type == "disk" ? make_disk(from, sweep) : make_cylinder(sweep);
    });
  }
  return made;
}

std::optional<Shape> Converter::bare_shape(const ShapeStatement& statement) {
  const std::string& type = statement.type;
  Shape made{.name = type, .transform = statement.to_world};
  if (type == "trianglemesh" || type == "bilinearmesh") {
    made.geometry = shared(listed_mesh(statement, source_));
  } else if (type == "loopsubdiv") {
    made.geometry = shared(subdivided_mesh(statement, source_));
  } else if (type == "plymesh") {
    const std::filesystem::path file = source_.find(statement.required_text("filename"));
    made.geometry = remembered(geometries_, identity_of(file), [&] {
      return std::make_shared<const Geometry>(read_ply(file, source_));
    });
  } else if (type == "sphere" || type == "disk" || type == "cylinder") {
    return quadric(statement);
  } else {
    source_.drop(statement);
    return std::nullopt;
  }
  return made;
}

std::shared_ptr<const Textured<float>> Converter::opacity(const Entity& shape) {
  const Paint alpha = paint(shape, "alpha", 1, true);
  if (alpha.is_constant() && alpha.high.x >= 1) return nullptr;
  const std::string key =
      alpha.is_constant() ? fmt::format("{}", alpha.high.x) : "texture " + shape.text("alpha", "");
  return remembered(opacities_, key, [&] {
    return std::make_shared<const Textured<float>>(painter_.number(alpha));
  });
}

std::optional<Shape> Converter::shape(const ShapeStatement& statement) {
  std::optional<Shape> made = bare_shape(statement);
  if (!made) return std::nullopt;
  const Attributes& attributes = statement.attributes;
  Appearance& appearance = made->appearance;
  made->is_reversed = attributes.is_reversed;
  appearance.surface = material(attributes.material);
  appearance.opacity = opacity(statement);
  if (attributes.area_light != nullptr) appearance.emitter = emitter(statement, *made);
  appearance.inside = medium(attributes.inside);
  made->outside = medium(attributes.outside);
  return made;
}

}  // namespace lambent::pbrt
