// From Assimp's materials to those of a reply.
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

/// Adds materials and their images to a reply, each when it is first used.
class MaterialWriter {
 public:
  MaterialWriter(const Source& source, Reply& reply) : source_(source), reply_(reply) {}

  size_t index_for(const aiMesh& mesh);

 private:
  const Source& source_;
  Reply& reply_;
  std::map<std::pair<uint32_t, bool>, size_t> materials_;
  std::map<std::string, size_t> images_;
};

}  // namespace lambent::assimp
