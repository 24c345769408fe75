// Seeds for the scenes of pbrt and Mitsuba, and for grids.
#include <libdeflate.h>
#include <nanovdb/util/GridBuilder.h>

#include <array>

#include "fuzz/bundle.hpp"
#include "fuzz/seeds.hpp"

namespace lambent::fuzz {
namespace {

constexpr std::string_view ply_triangle = R"(ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
element face 1
property list uchar int vertex_indices
end_header
0 0 0
1 0 0
0 1 0
3 0 1 2
)";

std::string vol_file(int32_t channels) {
  return "VOL\3" + raw_bytes(std::array<int32_t, 5>{1, 3, 1, 2, channels}) +
         raw_bytes(std::array<float, 6>{0, 0, 0, 1, 2, 3}) +
         raw_bytes(std::vector<float>(6 * static_cast<size_t>(channels), 0.5f));
}

/// Its stream is stored and not compressed, so that mutations reach the mesh.
std::string serialized_triangle() {
  const std::string mesh =
      raw_bytes(std::array{0x1002U}) + std::string("a\0", 2) +
      raw_bytes(std::array<uint64_t, 2>{3, 1}) +
      raw_bytes(std::array<float, 15>{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1}) +
      raw_bytes(std::array{0U, 1U, 2U});
  libdeflate_compressor* compressor = libdeflate_alloc_compressor(0);
  std::string stream(256, '\0');
  stream.resize(
      libdeflate_zlib_compress(compressor, mesh.data(), mesh.size(), stream.data(), stream.size()));
  libdeflate_free_compressor(compressor);
  return raw_bytes(std::array<uint16_t, 2>{0x041c, 4}) + stream + raw_bytes(std::array{0U, 0U, 1U});
}

template <class Stored, class Value>
std::string nanovdb_file(Value value) {
  nanovdb::GridBuilder<Value, Stored> builder(Value(0));
  auto voxels = builder.getAccessor();
  voxels.setValue({1, 2, 3}, value);
  voxels.setValue({9, 2, 3}, value * 2.f);
  const auto grid = builder.getHandle(0.5, nanovdb::Vec3d(0), "density");
  // The file's header, and the grid's, of which only the sizes and the name's length count.
  std::array<uint64_t, 22> header{grid.size(), grid.size()};
  header[4] = static_cast<uint64_t>(grid.gridType());
  header[17] = 8;
  return with_zeros_packed("NanoVDB0" +
                           raw_bytes(std::array{uint32_t{NANOVDB_MAJOR_VERSION_NUMBER} << 21, 1U}) +
                           raw_bytes(header) + std::string("density\0", 8) +
                           std::string(reinterpret_cast<const char*>(grid.data()), grid.size()));
}

}  // namespace

std::vector<std::string> vol_seeds() { return {vol_file(1), vol_file(3)}; }

std::vector<std::string> nanovdb_seeds() {
  return {nanovdb_file<float>(1.f), nanovdb_file<nanovdb::Fp8>(1.f),
          nanovdb_file<nanovdb::FpN>(1.f), nanovdb_file<nanovdb::Vec3f>(nanovdb::Vec3f(1, 2, 3))};
}

std::vector<std::string> pbrt_seeds() {
  return {
      R"(LookAt 1 2 3 0 0 0 0 1 0 Camera "perspective" "float fov" 40 "float lensradius" .1 "float screenwindow" [-1 1 0 1]
Film "rgb" "integer xresolution" [8] "integer yresolution" 4 Sampler "stratified" "integer xsamples" 2
Integrator "path" "integer maxdepth" 3 PixelFilter "box" WorldBegin # a comment
Texture "a" "spectrum" "imagemap" "string filename" "a.png" "float uscale" 2 "bool invert" true
Texture "b" "float" "checkerboard" "float tex1" .5 Texture "c" "spectrum" "mix" "texture tex1" "a" "texture amount" "b"
MakeNamedMaterial "a" "string type" "coateddiffuse" "texture reflectance" "c" "texture roughness" "b" "string normalmap" "a.png"
MakeNamedMaterial "b" "string type" "conductor" "spectrum eta" "metal-Au-eta" "spectrum k" [400 1 700 2] "float uroughness" .1
ObjectBegin "o" Material "mix" "string materials" ["a" "b"] Include "b.pbrt" ObjectEnd
AttributeBegin Rotate 30 0 1 0 Scale 1 2 -1 ObjectInstance "o" AttributeEnd NamedMaterial "b" ReverseOrientation
AreaLightSource "diffuse" "blackbody L" 3000 "float power" 2 Shape "sphere" "float radius" 2 "texture alpha" "b"
)" +
          side_file(
              "b.pbrt",
              R"(Shape "plymesh" "string filename" "a.ply" Shape "disk" "float innerradius" .5)") +
          side_file("a.ply", ply_triangle) + side_file("a.png", small_picture(".png")),
      R"(MakeNamedMedium "m" "string type" "homogeneous" "rgb sigma_a" [1 2 3] "float g" .5 MediumInterface "" "m"
Transform [1 0 0 0 0 1 0 0 0 0 1 0 0 0 5 1] Camera "orthographic" WorldBegin
MakeNamedMedium "g" "string type" "uniformgrid" "integer nx" 2 "float density" [1 2] "point3 p1" [1 2 3] "rgb Le" [1 1 1]
MakeNamedMedium "r" "string type" "rgbgrid" "rgb sigma_s" [1 2 3]
LightSource "spot" "point3 to" [0 1 0] "float coneangle" 20 LightSource "distant" "float illuminance" 2 LightSource "infinite" "spectrum L" "stdillum-A"
MediumInterface "g" Material "interface" Shape "cylinder" "float zmax" 2 "float phimax" 90 MediumInterface "r" "" CoordSysTransform "camera"
Material "dielectric" "spectrum eta" "glass-BK7" Shape "bilinearmesh" "point3 P" [0 0 0 1 0 0 0 1 0 1 1 1]
Material "diffusetransmission" Shape "trianglemesh" "point3 P" [0 0 0 1 0 0 0 1 0] "normal N" [0 0 1 0 0 1 0 0 -1] "point2 uv" [0 0 1 0 0 1]
Material "subsurface" Translate 1 2 3 Shape "loopsubdiv" "integer levels" 1 "point3 P" [0 0 0 1 0 0 0 1 0 0 0 1] "integer indices" [0 1 2 0 3 1]
)"};
}

std::vector<std::string> mitsuba_seeds() {
  return {
      R"(<scene version="3.0.0"><default name="n" value="4"/><integrator type="path"><integer name="max_depth" value="$n"/></integrator>
<sensor type="thinlens"><float name="fov" value="40"/><float name="aperture_radius" value=".1"/>
<transform name="to_world"><lookat origin="1,2,3" target="0,0,0"/></transform><sampler type="independent"><integer name="sample_count" value="$n"/></sampler>
<film type="hdrfilm"><integer name="width" value="8"/><rfilter type="tent"/></film></sensor>
<texture type="bitmap" id="t"><string name="filename" value="a.png"/><boolean name="raw" value="true"/><transform name="to_uv"><scale x="2"/></transform></texture>
<bsdf type="mask" id="a"><texture type="checkerboard" name="opacity"/><bsdf type="roughplastic"><ref id="t" name="alpha"/><boolean name="nonlinear" value="true"/></bsdf></bsdf>
<alias id="a" as="b"/><include filename="b.xml"/><shape type="instance"><ref id="g"/><transform name="to_world"><rotate y="1" angle="9"/></transform></shape>
<shape type="sphere"><point name="center" x="1"/><emitter type="area"><spectrum name="radiance" value="400:1, 700:2"/></emitter></shape></scene>)" +
          side_file(
              "b.xml",
              R"(<shape type="shapegroup" id="g"><shape type="ply"><string name="filename" value="a.ply"/><ref id="b"/></shape></shape>)") +
          side_file("a.ply", ply_triangle) + side_file("a.png", small_picture(".png")),
      R"(<scene version="2.0.0"><emitter type="spot"><rgb name="intensity" value="1 2 3"/></emitter><emitter type="constant"/>
<emitter type="directional"><vector name="direction" value="0 1 0"/><spectrum type="blackbody" name="irradiance"><float name="temperature" value="900"/></spectrum></emitter>
<shape type="serialized"><string name="filename" value="a.serialized"/><bsdf type="blendbsdf"><bsdf type="principled"/><bsdf type="conductor"/></bsdf></shape>
<shape type="cylinder"><bsdf type="dielectric"><string name="int_ior" value="water"/></bsdf><medium type="homogeneous" name="interior"><phase type="hg"/></medium></shape>
<shape type="cube"><bsdf type="null"/><medium type="heterogeneous" name="interior"><volume type="gridvolume" name="sigma_t"><string name="filename" value="a.vol"/></volume>
<volume type="gridvolume" name="albedo"><string name="filename" value="a.vol"/><transform name="to_world"><matrix value="1 0 0 0 2 0 0 0 1"/></transform></volume></medium></shape></scene>)" +
          side_file("a.serialized", serialized_triangle()) + side_file("a.vol", vol_file(1))};
}

}  // namespace lambent::fuzz
