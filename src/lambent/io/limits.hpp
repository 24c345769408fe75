// The most that a file may ask for. docs/untrusted-files.md lists these for users.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "lambent/base/error.hpp"
#include "lambent/base/portable.hpp"

namespace lambent {

struct Limit {
  uint64_t most;
  std::string_view things;

  std::string complaint(uint64_t count) const {
    return fmt::format("{} {} are past the limit of {}", count, things, most);
  }
  /// Throws InputError with the reason alone.
  void check(uint64_t count) const {
    if (count > most) throw InputError(complaint(count));
  }
};

/// A limit on decompressed size: `free`, plus `per_byte` for each compressed byte.
struct Allowance {
  uint64_t free;
  uint64_t per_byte;
  std::string_view things;

  constexpr Limit for_bytes(uint64_t bytes) const { return {free + per_byte * bytes, things}; }
};

namespace limits {

inline constexpr Limit file_bytes{uint64_t{1} << 34, "bytes"};
inline constexpr Limit file_name_bytes{4096, "bytes in a file name"};
inline constexpr Limit ply_header_bytes{1 << 20, "bytes in the header"};
/// This also limits the corners of a face.
inline constexpr Limit list_length{1 << 22, "values in one list"};

inline constexpr Limit json_depth{256, "levels of nesting"};
inline constexpr Limit json_values{1 << 26, "JSON values"};
/// This limits glTF's nodes, meshes and accessors, and a JSON scene's shapes and models.
inline constexpr Limit json_objects{1 << 22, "objects in one array"};

// In a whole scene. A mesh counts once, however many instances it has.
inline constexpr Limit triangles{1 << 27, "triangles"};
inline constexpr Limit points{triangles.most, "points"};
inline constexpr Limit vertices{3 * triangles.most, "vertices"};
inline constexpr Limit meshes{1 << 22, "meshes"};
inline constexpr Limit instances{1 << 24, "instances"};
inline constexpr Limit lights{1 << 22, "lights"};
inline constexpr Limit volumes{256, "volumes"};
inline constexpr Limit texels{uint64_t{1} << 32, "texels in all textures"};
/// For a scene that is written as one mesh, in which each instance is a copy.
inline constexpr Limit placed_triangles{1 << 26, "triangles in the mesh to be written"};

/// stb and OpenEXR count a row's bytes in `int`, several times over.
inline constexpr int64_t longest_image_side = int64_t{1} << 22;
/// For reading only: 32768x16384, which takes 6 GiB as floats.
inline constexpr int64_t most_image_pixels = int64_t{1} << 29;
inline constexpr Limit gif_pixels{1 << 26, "pixels in a GIF or PIC"};
/// A scan of a few bytes can cost a pass over the whole picture. libjpeg's tools write no more.
inline constexpr Limit jpeg_scans{100, "scans in a JPEG"};
/// A display window takes no space in an EXR, so one above 8192x4096 must be backed by pixels.
inline constexpr Allowance display_window_pixels{1 << 25, 1, "pixels in the display window"};

// In a glTF file, which can refer to the same bytes any number of times.
inline constexpr Limit joint_sets{32, "sets of joints"};
inline constexpr Limit deformations{1 << 30, "moves of a vertex by morph targets and joint sets"};
inline constexpr Limit keyframe_numbers{1 << 28, "numbers in keyframes"};
inline constexpr Limit animated_weights{1 << 24, "animated weights"};
inline constexpr Limit sparse_elements{1 << 26, "sparse elements"};
inline constexpr Allowance meshopt_bytes{1 << 28, 64, "decompressed bytes"};
inline constexpr Allowance draco_triangles{1 << 21, 32, "compressed triangles"};
inline constexpr Allowance draco_vertices{1 << 21, 32, "compressed vertices"};
inline constexpr Allowance draco_numbers{1 << 25, 512, "compressed numbers"};

// In a ZIP archive, with those that it holds.
inline constexpr Limit archive_members{1 << 16, "files in an archive"};
inline constexpr Allowance expanded_bytes{1 << 29, 64, "bytes of expanded files"};
inline constexpr Allowance xml_nodes{1 << 22, 8, "XML elements and attributes"};
inline constexpr Limit component_depth{64, "levels of components"};

// In a scene of pbrt or Mitsuba.
inline constexpr Limit include_depth{32, "levels of included files"};
inline constexpr Limit includes{1 << 16, "included files"};
/// A file counts each time that it is included, against each byte of the files themselves.
inline constexpr Allowance included_bytes{1 << 24, 64, "bytes of included text"};
inline constexpr Limit substituted_bytes{1 << 26, "bytes of substituted defaults"};
inline constexpr Limit entities{1 << 24, "statements or elements"};
inline constexpr Limit open_blocks{1 << 16, "open blocks of attributes"};
inline constexpr Limit entity_depth{64, "levels of things within things"};
inline constexpr Allowance generated_triangles{1 << 22, 1,
                                               "triangles of subdivided and round shapes"};
/// Against each texel of the pictures themselves.
inline constexpr Allowance converted_texels{1 << 26, 8, "texels of converted textures"};
inline constexpr Limit search_paths{64, "search paths"};
inline constexpr Limit converted_materials{1 << 18, "materials"};

// For a process that imports a model, by the megabytes of the files that it has been given.
inline constexpr Limit imported_files{1 << 14, "layers"};
inline constexpr Allowance importer_seconds{20, 2, "seconds"};
inline constexpr Allowance importer_megabytes{2048, 128, "MB of memory"};

inline constexpr size_t longest_name = 256;

}  // namespace limits

/// Cuts UTF-8 text to so many bytes, between characters.
inline std::string shortened(std::string_view text, size_t length) {
  if (text.size() <= length) return std::string(text);
  while (length > 0 && (text[length] & 0xc0) == 0x80) --length;
  return std::string(text.substr(0, length));
}

/// Every instance holds a copy of its name.
inline std::string shortened_name(std::string_view name) {
  return shortened(name, limits::longest_name);
}

}  // namespace lambent
