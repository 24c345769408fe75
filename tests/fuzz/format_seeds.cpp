// Seeds for STL, OFF, 3MF, ZIP and FBX's records.
#include <array>
#include <functional>

#include "fuzz/bundle.hpp"
#include "fuzz/seeds.hpp"

namespace lambent::fuzz {
namespace {

constexpr std::string_view text_stl = R"(solid a
facet normal 0 0 1
outer loop
vertex 0 0 0
vertex 1 0 0
vertex 1 1,5 0
vertex 0 1e0 0
endloop
endfacet
endsolid a
solid b facet normal 0 0 0 outer loop vertex 0 0 1 vertex 1 0 1 vertex 0 1 1 endloop endfacet endsolid
)";

template <class T>
std::string bytes_of(T value) {
  return raw_bytes(std::array{value});
}

std::string binary_stl(std::string header) {
  header.resize(80);
  const std::string facet = raw_bytes(std::array<float, 12>{0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0});
  return header + bytes_of(2U) + facet + bytes_of<uint16_t>(0x801f) + facet +
         bytes_of<uint16_t>(31);
}

std::string binary_off() {
  constexpr uint32_t one = 0x3f800000;
  std::string bytes = "OFF BINARY\n";
  for (const uint32_t word :
       {3U, 1U, 0U, 0U, 0U, 0U, one, 0U, 0U, 0U, one, 0U, 3U, 0U, 1U, 2U, 3U, one, 0U, 0U}) {
    bytes += bytes_of(__builtin_bswap32(word));
  }
  return bytes;
}

/// `start` is its offset in the file.
std::string fbx_record(
    size_t start, std::string_view name, uint32_t count, const std::string& values,
    const std::function<std::string(size_t)>& children = [](size_t) { return ""; }) {
  const size_t own_end = start + 13 + name.size() + values.size();
  const std::string inner = children(own_end);
  return bytes_of<uint32_t>(own_end + inner.size()) + bytes_of(count) +
         bytes_of<uint32_t>(values.size()) + static_cast<char>(name.size()) + std::string(name) +
         values + inner;
}

std::string binary_fbx() {
  const std::string header = std::string("Kaydara FBX Binary  \0\x1a\0", 23) + bytes_of(7400U);
  const std::string times =
      "l" + raw_bytes(std::array{2U, 0U, 16U}) + raw_bytes(std::array<int64_t, 2>{0, 9});
  const std::string values =
      "L" + bytes_of<int64_t>(1) + "S" + bytes_of(1U) + "aD" + bytes_of(0.5) + "Y12F1234C1";
  return header +
         fbx_record(header.size(), "Objects", 0, "",
                    [&](size_t object) {
                      return fbx_record(object, "AnimationCurve", 6, values, [&](size_t at) {
                        return fbx_record(at, "KeyTime", 1, times);
                      });
                    }) +
         std::string(13, '\0');
}

}  // namespace

std::vector<std::string> stl_seeds() {
  return {std::string(text_stl), binary_stl("solid"), binary_stl("COLOR=\x80\x40\x20\xff")};
}

std::vector<std::string> off_seeds() {
  return {"OFF4 2 0\n0 0 0\n2 0 0\n1 0.5 0 # a dent\n1 2 0\n4 0 2 1 3 255 0 0\n3 0 1 3 7\n",
          "STCN4OFF\n3 1 0\n0 0 0 1 0 0 1 1 0 0 1 0 0\n1 0 0 1 0 0 1 0 1 0 1 1 0\n0 1 0 2 0 0 1 0 "
          "0 1 1 0 1\n3 0 1 2\n",
          "3 0 0\n0 0 0\n1 0 0\n0 1 0\n", binary_off()};
}

std::vector<std::string> three_mf_seeds() {
  const std::string mesh =
      R"(<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices><triangles><triangle v1="0" v2="1" v3="2"/>)";
  return {
      side_file(
          "_rels/.rels",
          R"(<Relationships><Relationship Target="/a.model" Type="x/3dmodel"/></Relationships>)") +
      side_file(
          "a.model",
          R"(<model unit="inch" requiredextensions="p" xmlns:p="/production/"><resources>
<basematerials id="1"><base name="a" displaycolor="#FF000080"/><base displaycolor="#00FF00"/></basematerials>
<m:colorgroup id="2"><m:color color="#10203040"/></m:colorgroup>
<m:texture2d id="3" path="/a.png" tilestyleu="mirror" filter="nearest"/>
<m:texture2dgroup id="4" texid="3"><m:tex2coord u="0" v="1"/></m:texture2dgroup>
<m:compositematerials id="5" matid="1" matindices="0 1"><m:composite values="0.5 0.5"/></m:compositematerials>
<m:multiproperties id="6" pids="5 2 4" blendmethods="multiply mix"><m:multi pindices="0 0 0"/></m:multiproperties>
<object id="7" pid="1" pindex="1">)" +
              mesh +
              R"(<triangle v1="0" v2="2" v3="1" pid="6" p1="0" p2="0" p3="0"/></triangles></mesh></object>
<object id="8" name="b"><components><component objectid="7"/><component p:path="/b.model" objectid="1"/></components></object>
</resources><build><item objectid="8" transform="1 0 0 0 1 0 0 0 1 0 0 2"/></build></model>)") +
      side_file("b.model", R"(<model><resources><object id="1">)" + mesh +
                               "</triangles></mesh></object></resources></model>") +
      side_file("a.png", small_picture(".png"))};
}

std::vector<std::string> zip_seeds() {
  const std::string model =
      side_file("source/a.obj", "mtllib A.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n") +
      side_file("source/a.mtl", "newmtl a\nmap_Kd ..\\x\\a b.tga\n");
  return {model + side_file("textures/a_b.tga.png", small_picture(".png")) +
              side_file("source/b/b.stl", text_stl),
          side_file("a.zip", zip_of(model)) + side_file("x/a b.tga", small_picture(".tga"))};
}

std::vector<std::string> fbx_seeds() {
  return {binary_fbx(), R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
Definitions: { ObjectType: "Model" { PropertyTemplate: "FbxNode" { Properties70: { P: "Visibility", "", "", "A",1 } } } }
Objects: {
  Model: 1, "Model::a", "Mesh" { Shading: T  Properties70: { P: "Lcl Rotation", "", "", "A",0,1.5,0 } }
  AnimationStack: 2, "AnimStack::a|b", "" { Properties70: { P: "LocalStop", "KTime", "Time", "",46186158000 } }
  AnimationLayer: 3, "", "" { }
  AnimationCurveNode: 4, "", "" { }
  AnimationCurve: 5, "", "" {
    KeyTime: *3 { a: 0,23093079000,46186158000 }
    KeyValueFloat: *3 { a: 0,90.5,10 }
    KeyAttrFlags: *2 { a: 264,2 }
    KeyAttrDataFloat: *8 { a: 1065353216,0,0,0,0,0,0,0 }
    KeyAttrRefCount: *2 { a: 1,2 }
  }
}
Connections: { C: "OO",1,0 C: "OO",3,2 C: "OO",4,3 C: "OP",4,1,"Lcl Rotation" C: "OP",5,4,"d|Y" }
)"};
}

}  // namespace lambent::fuzz
