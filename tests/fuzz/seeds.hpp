// Small valid bundles, from which fuzzers and property tests start.
#pragma once

#include <string>
#include <vector>

namespace lambent::fuzz {

std::vector<std::string> gltf_seeds();
std::vector<std::string> ply_seeds();
std::vector<std::string> obj_seeds();
std::vector<std::string> json_seeds();
std::vector<std::string> stl_seeds();
std::vector<std::string> off_seeds();
std::vector<std::string> fbx_seeds();
std::vector<std::string> pbrt_seeds();
std::vector<std::string> mitsuba_seeds();
std::vector<std::string> vol_seeds();
std::vector<std::string> nanovdb_seeds();  ///< With their zeros packed.
// These are only side files, which become the members of an archive.
std::vector<std::string> three_mf_seeds();
std::vector<std::string> zip_seeds();

/// The bytes of a picture of four by two, in the format of `extension`.
std::string small_picture(const std::string& extension);
/// A Draco stream of two triangles. `method` is 0 for sequential and 1 for Edgebreaker.
std::string draco_square(int method, int speed);

}  // namespace lambent::fuzz
