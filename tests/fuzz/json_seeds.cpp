#include <stb_image_write.h>

#include "fuzz/bundle.hpp"
#include "fuzz/seeds.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/image/image_file.hpp"
#include "support/files.hpp"

namespace lambent::fuzz {
namespace {

constexpr const char* shapes_scene = R"({"version":1,
"camera":{"look_from":[0,2,7],"look_at":[0,1,0],"up":[0,1,0],"fov":30,"aperture":0.1,"name":"c"},
"environment":{"type":"sky","sun_elevation":20,"haze":2,"rotation":10,"strength":2},
"materials":{"gold":{"type":"conductor","color":[1,0.7,0.3],"roughness":0.2}},
"lights":[{"type":"spot","position":[0,3,0],"direction":[0,-1,0],"outer_angle":30,"name":"l"},
{"type":"sun","direction":[1,-1,0],"diameter":1,"strength":2}],
"shapes":[{"type":"sphere","center":[0,1,0],"radius":1,"material":"gold","name":"ball"},
{"type":"box","size":[1,2,3],"transform":{"scale":-2,"rotate":[0,9,0],"translate":[1,0,0]}},
{"type":"quad","corner":[0,0,0],"edge_u":[1,0,0],"edge_v":[0,1,0],"material":{"type":"emissive"}}],
"render":{"size":[8,6],"spp":4,"time":1,"seed":3,"sampler":"random","clay":false,"exposure":1}})";

constexpr const char* textures_scene = R"({"version":1,
"environment":{"type":"gradient","bottom":0,"top":[1,1,2],"shadow_rays":true},
"shapes":[{"type":"mesh","positions":[[0,0,0],[1,0,0],[0,1,0]],"triangles":[[0,1,2]],
"normals":[[0,0,1],[0,0,1],[0,0,1]],"uvs":[[0,0],[1,0],[0,1]],"colors":[[1,0,0],[0,1,0],[0,0,1,1]],
"transform":{"matrix":[[1,0,0,0],[0,1,0,0],[0,0,1,5]]},
"material":{"type":"pbr","color":{"checker":[0.1,[1,0.5,0]],"uv_scale":8},"opacity":0.5,
"roughness":{"file":"a.png","channel":"green","wrap":["clamp","mirror"],"low":0.1},
"normal":{"file":"a.png","scale":2},"clearcoat":{},"sheen":{},"anisotropy":{"rotation":9},
"iridescence":{"thickness":300},"transmission":1,"interior":{"scattering":2,"anisotropy":0.5}}}]})";

constexpr const char* models_scene = R"({"version":1,"materials":{"m":{"type":"dielectric"}},
"models":[{"file":"a.obj","transform":{"scale":2}},{"file":"a.obj","material":"m"},
{"file":"a.ply","material":{"type":"unlit"}},{"file":"a.gltf","transform":{"scale":[1,2,3]}}]})";

constexpr const char* edits_scene = R"({"version":1,"base":{"file":"a.json"},"render":{"spp":2},
"edits":{"materials":[{"index":0,"name":"gold","type":"pbr","roughness":0.3,"sheen":[1,1,1]}],
"objects":[{"name":"ball","radius":2,"center":[0,0,0]},
{"index":0,"scale":[1,2,1],"rotate":[0,0,9],"translate":[0,1,0]}],
"lights":[{"name":"l","intensity":[2,2,2],"direction":[1,0,0],"outer_angle":9}]}})";

constexpr const char* posed_scene = R"({"version":1,
"base":{"file":"a.gltf","scene":"0","variant":"0","animation":"0","at":0.5},
"camera":{"look_from":[0,0,7],"look_at":[0,0,0],"orthographic_height":2},
"edits":{"objects":[{"index":0,"scale":[2,2,2]}]}})";

std::string lit_by(const std::string& extension) {
  return R"({"version":1,"environment":{"type":"map","file":"a)" + extension + R"("}})" +
         side_file("a" + extension, small_picture(extension));
}

}  // namespace

std::string small_picture(const std::string& extension) {
  if (extension == ".hdr") {
    return "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\nEXPOSURE=2\nCOLORCORR=1 2 1\n"
           "PRIMARIES=0.64 0.33 0.29 0.6 0.15 0.06 0.333 0.333\n\n-Y 2 +X 4\n" +
           std::string(32, '\x80');
  }
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  constexpr const char* pixels = "any 24 bytes will do here";
  if (extension == ".jpg") stbi_write_jpg_to_func(append, &bytes, 4, 2, 3, pixels, 50);
  if (extension == ".bmp") stbi_write_bmp_to_func(append, &bytes, 4, 2, 3, pixels);
  if (extension == ".tga") stbi_write_tga_to_func(append, &bytes, 4, 2, 3, pixels);
  if (!bytes.empty()) return bytes;
  const test::TemporaryDirectory folder;
  Image image({4, 2});
  image.pixels()[1] = {0.5f, 0.25f, 1};
  write_image(folder / ("a" + extension), image, {});
  return read_file(folder / ("a" + extension));
}

std::vector<std::string> json_seeds() {
  const std::string gltf = side_file("a.gltf", gltf_seeds().front());
  return {shapes_scene,
          textures_scene + side_file("a.png", small_picture(".png")),
          models_scene + side_file("a.obj", obj_seeds().front()) +
              side_file("a.ply", ply_seeds().back()) + gltf,
          edits_scene + side_file("a.json", shapes_scene),
          posed_scene + gltf,
          lit_by(".hdr"),
          lit_by(".pfm"),
          lit_by(".exr")};
}

}  // namespace lambent::fuzz
