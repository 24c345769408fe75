#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <nlohmann/json.hpp>

#include "fuzz/bundle.hpp"
#include "fuzz/seeds.hpp"

namespace lambent::fuzz {
namespace {

using nlohmann::json;

constexpr std::array<float, 12> square_corners{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1};
constexpr std::array<uint32_t, 6> square_indices{0, 1, 2, 0, 2, 3};

// Starts as a square: accessor 0 has its corners, and accessor 1 its indices.
class GltfSeed {
 public:
  GltfSeed() {
    add(raw_bytes(square_corners), 5126, "VEC3", 4);
    add(raw_bytes(square_indices), 5125, "SCALAR", 6);
  }

  size_t add_view(const std::string& bytes) {
    root["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}});
    binary_ += bytes;
    root["buffers"][0]["byteLength"] = binary_.size();
    return root["bufferViews"].size() - 1;
  }

  size_t add(const std::string& bytes, int component_type, const char* type, size_t count) {
    const size_t view = add_view(bytes);
    root["accessors"].push_back({{"bufferView", view},
                                 {"componentType", component_type},
                                 {"type", type},
                                 {"count", count}});
    return root["accessors"].size() - 1;
  }

  size_t add_floats(const char* type, size_t count, const std::vector<float>& numbers) {
    return add(raw_bytes(numbers), 5126, type, count);
  }

  json& primitive() { return root["meshes"][0]["primitives"][0]; }
  void merge(const char* text) { root.merge_patch(json::parse(text)); }

  std::string as_glb() const { return make_glb(root.dump(), binary_); }
  std::string with_chunk() const { return root.dump() + side_file(glb_chunk_name, binary_); }
  std::string with_file() {
    root["buffers"][0]["uri"] = "a%20b.bin";
    return root.dump() + side_file("a b.bin", binary_);
  }

  json root = json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}]})");

 private:
  std::string binary_;
};

std::string animated_seed() {
  GltfSeed seed;
  json& attributes = seed.primitive()["attributes"];
  attributes["NORMAL"] = 0;
  attributes["JOINTS_0"] = seed.add(std::string(8, 0) + std::string(8, 1), 5121, "VEC4", 4);
  attributes["WEIGHTS_0"] = seed.add_floats("VEC4", 4, std::vector(16, 0.25f));
  attributes["TANGENT"] = 3;
  seed.add_floats("MAT4", 2, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
                              2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1});
  seed.add_floats("SCALAR", 2, {0, 1});
  seed.add_floats("VEC4", 2, {0, 0, 0, 1, 0, 1, 0, 0});
  seed.add_floats("VEC3", 6, std::vector(18, 0.5f));
  seed.root["accessors"][5]["max"] = {1};
  seed.primitive()["targets"] = {{{"POSITION", 0}, {"NORMAL", 0}}};
  seed.merge(R"({"scene": 0, "scenes": [{"nodes": [0, 1]}],
    "nodes": [{"mesh": 0, "skin": 0, "weights": [0.5]}, {"children": [2], "scale": [1, 2, 1],
      "extensions": {"KHR_lights_punctual": {"light": 0}}},
      {"translation": [0, 1, 0], "extensions": {"KHR_node_visibility": {"visible": false}}}],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 2}]}},
    "skins": [{"joints": [1, 2], "inverseBindMatrices": 4}],
    "animations": [{"samplers": [{"input": 5, "output": 6},
        {"input": 5, "output": 7, "interpolation": "CUBICSPLINE"},
        {"input": 5, "output": 5, "interpolation": "STEP"}],
      "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}},
        {"sampler": 1, "target": {"node": 2, "path": "translation"}},
        {"sampler": 2, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer":
          {"pointer": "/nodes/2/extensions/KHR_node_visibility/visible"}}}},
        {"sampler": 2, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer":
          {"pointer": "/extensions/KHR_lights_punctual/lights/0/intensity"}}}},
        {"sampler": 2, "target": {"node": 0, "path": "weights"}}]}]})");
  return seed.with_file();
}

std::string textured_seed() {
  GltfSeed seed;
  seed.primitive()["attributes"]["TEXCOORD_0"] = seed.add({"\0\0~\0~~\0~", 8}, 5121, "VEC2", 4);
  seed.root["accessors"][2]["normalized"] = true;
  seed.primitive().merge_patch(json::parse(R"({"material": 0,
    "attributes": {"NORMAL": 0, "COLOR_0": 0, "TEXCOORD_1": 2}, "extensions":
    {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}})"));
  seed.add_view(small_picture(".png"));
  seed.merge(R"({"extensions": {"KHR_materials_variants": {"variants": [{"name": "v"}]}},
    "images": [{"bufferView": 3}, {"uri": "a.png"}], "samplers": [{"wrapS": 33071}],
    "textures": [{"source": 0, "sampler": 0}, {"extensions": {"EXT_texture_webp": {"source": 1}}}],
    "materials": [{"name": "m", "alphaMode": "MASK", "emissiveFactor": [1, 0, 0],
      "normalTexture": {"index": 1, "scale": 2},
      "pbrMetallicRoughness": {"metallicFactor": 0.5, "baseColorTexture": {"index": 0,
        "extensions": {"KHR_texture_transform": {"rotation": 1, "scale": [2, 2], "texCoord": 1}}}},
      "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1},
        "KHR_materials_anisotropy": {"anisotropyStrength": 1, "anisotropyRotation": 1},
        "KHR_materials_iridescence": {"iridescenceFactor": 1}, "KHR_materials_ior": {"ior": 1.4},
        "KHR_materials_sheen": {"sheenColorFactor": [1, 1, 1]},
        "KHR_materials_transmission": {"transmissionFactor": 1},
        "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2}}},
      {"extensions": {"KHR_materials_pbrSpecularGlossiness": {"glossinessFactor": 0.5}}}]})");
  return seed.with_chunk() + side_file("a.png", small_picture(".png"));
}

std::string sparse_seed() {
  GltfSeed seed;
  seed.root["accessors"].push_back(json::parse(R"({"componentType": 5126, "type": "VEC3",
    "count": 4, "sparse": {"count": 3, "indices": {"bufferView": 1, "componentType": 5125},
    "values": {"bufferView": 0, "byteOffset": 12}}})"));
  seed.root["bufferViews"][0]["byteStride"] = 12;
  seed.merge(R"({"meshes": [{"primitives": [{"attributes": {"POSITION": 2}, "mode": 5},
      {"attributes": {"POSITION": 0}, "mode": 6, "indices": 1}]}],
    "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "aspectRatio": 2}},
      {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0.1, "zfar": 9}}],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}, "range": 9}]}},
    "nodes": [{"mesh": 0, "camera": 0, "rotation": [0, 0, 0, 1], "extensions":
        {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "SCALE": 2}}}},
      {"camera": 1, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1],
        "extensions": {"KHR_lights_punctual": {"light": 0}}}]})");
  return seed.with_chunk();
}

std::string meshopt_seed() {
  GltfSeed seed;
  std::array<unsigned char, 1024> stream{};
  const auto compress = [&](size_t view, size_t size, json layout) {
    const size_t stored = seed.add_view(raw_bytes(stream).substr(0, size));
    layout.update(seed.root["bufferViews"][stored]);
    seed.root["bufferViews"][view]["extensions"]["EXT_meshopt_compression"] = layout;
  };
  compress(0, meshopt_encodeVertexBuffer(stream.data(), 1024, square_corners.data(), 4, 12),
           {{"mode", "ATTRIBUTES"}, {"count", 4}, {"byteStride", 12}, {"filter", "NONE"}});
  compress(1, meshopt_encodeIndexBuffer(stream.data(), 1024, square_indices.data(), 6),
           {{"mode", "TRIANGLES"}, {"count", 6}, {"byteStride", 4}});
  seed.root["extensionsRequired"] = {"EXT_meshopt_compression"};
  return seed.with_chunk();
}

// Version 1 of the attribute codec, with every byte stored as its difference in bits from the last.
std::string newer_meshopt_seed() {
  GltfSeed seed;
  const std::string corners{raw_bytes(square_corners)};
  std::string stream = "\xa1\xff\xff\xff";
  for (size_t byte = 0; byte < 12; ++byte) {
    for (size_t at = byte; at < corners.size(); at += 12)
      stream += static_cast<char>(corners[at] ^ (at < 12 ? 0 : corners[at - 12]));
  }
  const size_t stored = seed.add_view(stream + std::string(21, '\0') + "\2\2\2");
  json layout{{"mode", "ATTRIBUTES"}, {"count", 4}, {"byteStride", 12}};
  layout.update(seed.root["bufferViews"][stored]);
  seed.root["bufferViews"][0]["extensions"]["KHR_meshopt_compression"] = layout;
  return seed.with_chunk();
}

std::string draco_seed(draco::MeshEncoderMethod method, int speed) {
  GltfSeed seed;
  const std::string stream = draco_square(method, speed);
  seed.primitive()["attributes"]["NORMAL"] = 0;
  seed.primitive()["extensions"]["KHR_draco_mesh_compression"] = {
      {"bufferView", seed.add_view(stream)}, {"attributes", {{"POSITION", 0}, {"NORMAL", 1}}}};
  return seed.with_chunk();
}

std::string data_uri_seed() {
  return R"({"asset":{"version":"2.0"},"nodes":[{"mesh":0}],"extensionsUsed":["X"],
"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
"accessors":[{"bufferView":0,"componentType":5120,"type":"VEC3","count":3}],
"bufferViews":[{"buffer":0,"byteLength":9}],
"buffers":[{"byteLength":9,"uri":"data:application/octet-stream;base64,AAAAAQAAAAEA"}]})";
}

// Exporters' mistakes that leave the JSON well formed, so that mutations of one value reach them.
std::string slipshod_seed() {
  GltfSeed seed;
  const float nan = std::numeric_limits<float>::quiet_NaN();
  seed.primitive().update(
      {{"material", 0},
       {"attributes",
        {{"POSITION", seed.add_floats("VEC3", 4, {0, 0, 0, 1, 0, 0, 1, 1, 0, nan, 1, 1})},
         {"COLOR_0", seed.add(std::string(12, 51), 5121, "VEC3", 4)},
         {"NORMAL", -1}}}});
  seed.root["bufferViews"][1]["byteStride"] = 0;
  seed.root.update(json::parse(R"({"scene": -1, "scenes": [{"nodes": [0, 1, 1, null]}],
      "nodes": [{"mesh": 0, "name": null}, {"children": [0, 0]}, {"scale": [1, null, 1]}, null],
      "materials": [{"emissiveFactor": [0, 0, 0, 1], "normalTexture": {"index": -1},
          "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1], "roughnessFactor": "NaN"}}]})"));
  return seed.with_chunk();
}

std::string invalid_json_seed() {
  return data_uri_seed().insert(
      1, "\"extras\":[NaN,-Infinity,1e999,\"ch\xEAne \\udcea \\ud83c\\udf33\"],");
}

}  // namespace

std::string draco_square(int method, int speed) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(2);
  for (const auto kind : {draco::GeometryAttribute::POSITION, draco::GeometryAttribute::NORMAL}) {
    const int attribute = builder.AddAttribute(kind, 3, draco::DT_FLOAT32);
    for (uint32_t face = 0; face < 2; ++face) {
      const auto corner = [&](size_t i) {
        return &square_corners[size_t{3} * square_indices[size_t{3} * face + i]];
      };
      builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(face), corner(0), corner(1),
                                        corner(2));
    }
  }
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  encoder.SetSpeedOptions(speed, speed);
  encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 10);
  encoder.SetAttributeQuantization(draco::GeometryAttribute::NORMAL, 8);
  draco::EncoderBuffer buffer;
  const draco::Status status = encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer);
  if (!status.ok()) throw std::logic_error(status.error_msg_string());
  return {buffer.data(), buffer.size()};
}

std::vector<std::string> gltf_seeds() {
  return {animated_seed(),
          textured_seed(),
          sparse_seed(),
          meshopt_seed(),
          newer_meshopt_seed(),
          draco_seed(draco::MESH_EDGEBREAKER_ENCODING, 0),
          draco_seed(draco::MESH_EDGEBREAKER_ENCODING, 7),
          draco_seed(draco::MESH_SEQUENTIAL_ENCODING, 7),
          data_uri_seed(),
          slipshod_seed(),
          invalid_json_seed(),
          GltfSeed().as_glb()};
}

}  // namespace lambent::fuzz
