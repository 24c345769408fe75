// Mitsuba's own files of meshes. Each mesh has a short header and a zlib stream, and a table of
// their offsets ends the file.
#include "lambent/geometry/mesh_editing.hpp"
#include "lambent/io/image/byte_reader.hpp"
#include "lambent/io/mitsuba/converter.hpp"

namespace lambent::mitsuba {
namespace {

constexpr uint32_t has_normals = 0x1, has_uvs = 0x2, has_colors = 0x8, has_doubles = 0x2000;

/// Returns the version.
uint16_t take_header(ByteReader& reader) {
  const auto magic = reader.little_endian<uint16_t>();
  const auto version = reader.little_endian<uint16_t>();
  if (magic != 0x041c || (version != 3 && version != 4))
    throw InputError("this is not a serialized mesh of version 3 or 4");
  return version;
}

/// From the mesh's header up to the next one.
std::string_view bytes_of_mesh(std::string_view file, uint32_t index) {
  ByteReader start(file);
  const size_t width = take_header(start) == 4 ? 8 : 4;
  const auto count = ByteReader(file.substr(file.size() - 4)).little_endian<uint32_t>();
  if (index >= count)
    throw InputError(fmt::format("there is no shape {} among its {}", index, count));
  if (count > (file.size() - 4) / width) throw InputError("the file is truncated");
  const size_t table = file.size() - 4 - count * width;
  ByteReader offsets(file.substr(table + index * width));
  const auto next = [&] {
    return min<uint64_t>(
        width == 8 ? offsets.little_endian<uint64_t>() : offsets.little_endian<uint32_t>(), table);
  };
  const uint64_t first = next();
  return file.substr(first, max(index + 1 < count ? next() : table, first) - first);
}

}  // namespace

Mesh read_serialized(std::string_view bytes, uint32_t index, Source& source) {
  ByteReader stored(bytes_of_mesh(bytes, index));
  const uint16_t version = take_header(stored);
  const std::string expanded = source.expand(stored.rest(), Compression::zlib);
  ByteReader reader(expanded);
  const auto flags = reader.little_endian<uint32_t>();
  while (version == 4 && reader.byte() != 0) {
  }  // Its name.
  const auto vertex_count = reader.little_endian<uint64_t>();
  const auto face_count = reader.little_endian<uint64_t>();
  if (vertex_count > expanded.size() / 12 || face_count > expanded.size() / 12)
    throw InputError("the file is truncated");

  const auto number = [&] {
    const double value =
        (flags & has_doubles) != 0 ? reader.little_endian<double>() : reader.little_endian<float>();
    if (!(std::abs(value) <= std::numeric_limits<float>::max()))
      throw InputError("it has a number that is not finite");
    return static_cast<float>(value);
  };
  const auto fill = [&](auto& values, bool is_there, const auto& next) {
    values.resize(is_there ? vertex_count : 0);
    std::ranges::generate(values, next);
  };
  const auto vector = [&] { return Vec3{number(), number(), number()}; };
  const auto share = [&] { return clamp(number(), 0.f, 1.f); };
  Mesh mesh;
  fill(mesh.positions, true, vector);
  fill(mesh.normals, (flags & has_normals) != 0, vector);
  fill(mesh.uvs, (flags & has_uvs) != 0, [&] { return Vec2{number(), number()}; });
  fill(mesh.colors, (flags & has_colors) != 0, [&] { return Vec4{share(), share(), share(), 1}; });
  mesh.triangles.resize(face_count);
  for (Triangle& triangle : mesh.triangles) {
    triangle = reader.little_endian<Triangle>();
    if (std::ranges::max(triangle) >= vertex_count)
      throw InputError("a face has a vertex that is not there");
  }
  wind_as_normals(mesh);
  return mesh;
}

}  // namespace lambent::mitsuba
