// From a file's materials to those of a reply.
#pragma once

#include <assimp/scene.h>

#include <map>

#include "lambent/io/assimp/helper/fbx_document.hpp"
#include "lambent/io/assimp/helper/reply.hpp"

namespace lambent::assimp {

struct Source {
  const aiScene& scene;
  const fbx::Document* fbx = nullptr;
  /// From version 2.80 on, Blender puts its physical values into the classic slots.
  bool is_from_blender = false;
};

/// By file name, and by where the bytes are if they are embedded.
using ImageIndices = std::map<std::pair<std::string, const char*>, size_t>;

/// Adds materials and their images to a reply, each when it is first used.
class MaterialWriter {
 public:
  MaterialWriter(const Source& source, Reply& reply) : source_(source), reply_(reply) {}

  /// In FBX, `own` is the material, or null. In COLLADA the mesh has it.
  size_t index_for(const aiMesh& mesh, const fbx::Object* own);

 private:
  const Source& source_;
  Reply& reply_;
  /// By material, whether the mesh has colours, and the names of its UV sets.
  std::map<std::tuple<const void*, bool, std::vector<std::string>>, size_t> materials_;
  ImageIndices images_;
};

}  // namespace lambent::assimp
