"""USD. All but the first test need `scripts/setup usd`."""

import os
import subprocess
import unittest
import zipfile
from pathlib import Path

import numpy as np
from data_sets import TINY
from format_support import (
    FORMATS,
    SQUARE,
    TEXELS,
    FormatCase,
    front_view,
    linear,
    needs_formats,
    picture,
    quarters,
    upright,
    zipped,
)
from support import DATA, PROGRAM, main

import lambent

PYTHON = (
    Path(os.environ.get("LAMBENT_USD", Path(PROGRAM).parent / "share/lambent/usd")) / "bin/python"
)
TRANSLATES = 'uniform token[] xformOpOrder = ["xformOp:translate"]'
LARGE_TEXTURE = picture(np.kron(TEXELS, np.ones((64, 64, 1))))


def layer(body, metadata="metersPerUnit = 1"):
    return f'#usda 1.0\n(\ndefaultPrim = "A"\n{metadata}\n)\n{body}\n'


def card(name="A", more="", metadata=""):
    return f"""def Mesh "{name}" ({metadata}) {{
      point3f[] points = {[tuple(each) for each in SQUARE.tolist()]}
      int[] faceVertexCounts = [4]
      int[] faceVertexIndices = [0, 1, 2, 3]
      uniform token subdivisionScheme = "none"
      texCoord2f[] primvars:map = [(0, 0), (1, 0), (1, 1), (0, 1)] (interpolation = "vertex")
      {more}
    }}\n"""


def moved(x, y, z):
    return f"double3 xformOp:translate = ({x}, {y}, {z})\n{TRANSLATES}\n"


def material(inputs, texture="", name="M"):
    return f"""def Material "{name}" {{
      token outputs:surface.connect = </A/{name}/S.outputs:surface>
      def Shader "S" {{
        uniform token info:id = "UsdPreviewSurface"
        token outputs:surface
        {inputs}
      }}
      def Shader "T" {{
        uniform token info:id = "UsdUVTexture"
        float2 inputs:st.connect = </A/{name}/U.outputs:result>
        float3 outputs:rgb
        float outputs:g
        {texture}
      }}
      def Shader "U" {{
        uniform token info:id = "UsdPrimvarReader_float2"
        string inputs:varname = "map"
        float2 outputs:result
      }}
    }}\n"""


def textured(file, more="", slot="color3f inputs:diffuseColor.connect = </A/M/T.outputs:rgb>"):
    return layer(
        card(
            more="rel material:binding = </A/M>\n"
            + material(slot, f"asset inputs:file = @{file}@\n{more}")
        )
    )


def referring(file):
    return layer(f'def "A" (references = @{file}@) {{\n}}')


class WithoutOpenUsdTest(FormatCase):
    def test_the_error_says_how_to_get_it(self):
        self.write("a.usda", layer(card()))
        failure = self.run_lambent(
            "info", "a.usda", status=2, env=os.environ | {"LAMBENT_USD": "none"}
        )
        self.assertIn("scripts/setup usd", failure.stderr)


@unittest.skipUnless(PYTHON.exists(), "OpenUSD is not installed; run scripts/setup usd")
class UsdTest(FormatCase):
    def as_crate(self, text):
        script = (
            "import sys; from pxr import Sdf; Sdf.Layer.FindOrOpen(sys.argv[1]).Export(sys.argv[2])"
        )
        subprocess.run(
            [PYTHON, "-c", script, self.write("crate/a.usda", text), self.folder / "crate/a.usdc"],
            check=True,
        )
        return (self.folder / "crate/a.usdc").read_bytes()

    def test_every_form_stands_upright_in_metres(self):
        text = layer(card(more=moved(0, 0, 5)), 'upAxis = "Z"')
        crate = self.as_crate(text)
        in_metres = (SQUARE + np.array([0, 0, 5])) * 0.01
        forms = {
            "a.usda": "\ufeff" + text.replace("\n", "\r\n"),
            "a.usd": crate,
            "a.usdz": zipped({"a.usdc": crate}, zipfile.ZIP_STORED),
        }
        for name, contents in forms.items():
            self.assert_points(self.load(name, contents), upright(in_metres))
            self.assert_warned()
        self.assert_points(self.load("a.usd", model_up="y"), in_metres)
        self.assert_points(lambent.load(crate), upright(in_metres))

    def test_sublayers_references_payloads_and_variants_compose(self):
        self.write("parts/card.usdz", zipped({"c.usda": textured("t.png"), "t.png": LARGE_TEXTURE}))
        self.write("parts/b.usda", layer('def "A" (payload = @card.usdz@) {\n}'))
        self.write("under.usda", layer(f'over "A" {{\n{moved(0, 0, 3)}}}'))
        variants = """def "A" (
            variants = {string size = "near"}
            prepend variantSets = "size") {
          variantSet "size" = {
            "near" (references = @parts/b.usda@) {
            }
            "gone" (references = @missing.usda@) {
            }
          }
        }"""
        scene = self.load(
            "a.usda", layer(variants, "metersPerUnit = 1\nsubLayers = [@under.usda@]")
        )
        self.assert_warned()
        self.assert_points(scene, SQUARE + np.array([0, 0, 3]))
        self.assert_close(quarters(scene), linear(TEXELS), 0.005)
        self.assert_refused("a.usda", None, "cannot find", "missing.usda", variant="size=gone")
        self.assert_refused("a.usda", None, "unknown variant", "size=near", variant="far")

    def test_instances_and_instancers_share_one_mesh(self):
        copies = "".join(
            f'def Xform "I{x}" (\ninstanceable = true\ninherits = </P>) {{\n{moved(x, 0, 0)}}}\n'
            for x in (10, 20)
        )
        scene = self.load("a.usda", layer(f'class Xform "P" {{\n{card()}}}\n{copies}'))
        self.assertEqual((len(scene.meshes), len(scene.instances)), (1, 2))
        self.assert_points(
            scene, np.vstack([SQUARE + np.array([10, 0, 0]), SQUARE + np.array([20, 0, 0])])
        )
        instancer = f"""def PointInstancer "A" {{
          {moved(0, 0, 1)}
          rel prototypes = </A/P/Card>
          int[] protoIndices = [0, 0, 0]
          int64[] invisibleIds = [2]
          point3f[] positions = [(5, 0, 0), (0, 9, 0), (99, 0, 0)]
          float3[] scales = [(1, 1, 1), (2, 2, 2), (1, 1, 1)]
          over "P" {{\n{card("Card", moved(1, 0, 0))}}}
        }}"""
        scene = self.load("a.usda", layer(instancer))
        self.assertEqual((len(scene.meshes), len(scene.instances)), (1, 2))
        self.assert_points(
            scene, np.vstack([SQUARE + np.array([6, 0, 1]), 2 * SQUARE + np.array([2, 9, 1])])
        )

    def test_time_counts_in_seconds_from_the_start(self):
        motion = (
            "double3 xformOp:translate.timeSamples = {10: (0, 0, 0), 30: (8, 0, 0)}\n" + TRANSLATES
        )
        timeline = (
            "metersPerUnit = 1\nstartTimeCode = 10\nendTimeCode = 30\ntimeCodesPerSecond = 10"
        )
        self.assert_points(self.load("a.usda", layer(card(more=motion), timeline)), SQUARE)
        for scene, x in zip(
            lambent.load_poses(self.folder / "a.usda", [0.5, 2]), (2, 8), strict=True
        ):
            self.assert_points(scene, SQUARE + np.array([x, 0, 0]))

    def test_blend_shapes_and_then_joints_deform(self):
        identity = "((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))"
        binding = """rel skel:skeleton = </A/K>
          int[] primvars:skel:jointIndices = [0, 0, 0, 0] (
            elementSize = 1\ninterpolation = "vertex")
          float[] primvars:skel:jointWeights = [1, 1, 1, 1] (
            elementSize = 1\ninterpolation = "vertex")
          uniform token[] skel:blendShapes = ["up"]
          rel skel:blendShapeTargets = </A/C/B>
          def BlendShape "B" {
            uniform vector3f[] offsets = [(0, 0, 4), (0, 0, 4), (0, 0, 4), (0, 0, 4)]
          }"""
        api = 'prepend apiSchemas = ["SkelBindingAPI"]'
        body = f"""def SkelRoot "A" {{
          def Skeleton "K" ({api}) {{
            uniform token[] joints = ["j"]
            uniform matrix4d[] bindTransforms = [{identity}]
            uniform matrix4d[] restTransforms = [{identity}]
            rel skel:animationSource = </A/K/N>
            def SkelAnimation "N" {{
              uniform token[] joints = ["j"]
              float3[] translations = [(7, 0, 0)]
              quatf[] rotations = [(1, 0, 0, 0)]
              half3[] scales = [(2, 2, 2)]
              uniform token[] blendShapes = ["up"]
              float[] blendShapeWeights = [0.25]
            }}
          }}
          {card("C", moved(0, 50, 0) + binding, api)}
        }}"""
        self.assert_points(
            self.load("a.usda", layer(body)), 2 * (SQUARE + np.array([0, 0, 1])) + [7, 0, 0], 1e-5
        )

    def test_a_sublayer_keeps_its_offset_in_time(self):
        motion = (
            "double3 xformOp:translate.timeSamples = {0: (0, 0, 0), 8: (8, 0, 0)}\n" + TRANSLATES
        )
        self.write("b.usda", layer(card(more=motion)))
        metadata = "metersPerUnit = 1\nstartTimeCode = 103\nsubLayers = [@b.usda@ (offset = 100)]"
        self.assert_points(self.load("a.usda", layer("", metadata)), SQUARE + np.array([3, 0, 0]))

    def test_very_many_instances_load_and_keep_what_they_inherit(self):
        def copy(x):
            color = f"color3f[] primvars:displayColor = [({x % 2}, 0, 0)]\n"
            head = f'def Xform "I{x}" (\ninstanceable = true\nreferences = </P>)'
            return f"{head} {{\n{color}{moved(2 * x, 0, 0)}}}\n"

        parts = "".join(card(f"C{i}", moved(0, 0, -i)) for i in range(100))
        copies = "".join(map(copy, range(4000)))
        scene = self.load("a.usda", layer(f'class Xform "P" {{\n{parts}}}\n{copies}'))
        self.assertEqual((len(scene.meshes), len(scene.instances)), (200, 400_000))
        self.assert_close(front_view(scene, (2, 1), centre=(1, 0))[0, :, 0], [0, 1])

    def test_the_slips_of_exporters_lose_no_texture(self):
        self.write("t.png", LARGE_TEXTURE)
        binding = "rel material:binding = </A/M>"
        for old, new in (
            ("primvars:map", "primvars:UVMap"),
            ("float3 outputs:rgb", ""),
            ("float2 outputs:result", ""),
            (binding, f'def GeomSubset "G" {{\nint[] indices = [0]\n{binding}\n}}'),
        ):
            scene = self.load("a.usda", textured("t.png").replace(old, new))
            self.assert_close(quarters(scene), linear(TEXELS), 0.003)
        scene = self.load("a.usdz", zipped({"t.png": LARGE_TEXTURE, "a.usda": textured("t.png")}))
        self.assert_close(quarters(scene), linear(TEXELS), 0.003)
        self.load("a.usda", layer(card(more=binding)))
        self.assert_warned("do not exist")

    def test_points_have_their_width(self):
        body = 'def Points "A" {\npoint3f[] points = [(0, 0, 0)]\nfloat[] widths = [0.5]\n}'
        self.assert_close(self.load("a.usda", layer(body)).bounds[1], 0.25)

    def test_a_preview_surface_has_its_inputs(self):
        inputs = """color3f inputs:diffuseColor = (0.1, 0.2, 0.3)
          float inputs:metallic = 0.6\nfloat inputs:roughness = 0.3\nfloat inputs:clearcoat = 0.7"""
        found = (
            self.load(
                "a.usda", layer(card(more="rel material:binding = </A/M>\n" + material(inputs)))
            )
            .materials[0]
            .properties
        )
        self.assert_close(
            [*found["color"], found["metallic"], found["roughness"], found["clearcoat"]],
            [0.1, 0.2, 0.3, 0.6, 0.3, 0.7],
        )

    def test_textures_have_their_channel_scale_bias_and_colour_space(self):
        self.write("t.png", picture([[(51, 102, 204)]]))
        scaled = "float4 inputs:scale = (0.5, 0.5, 0.5, 1)\nfloat4 inputs:bias = (0.1, 0.1, 0.1, 0)"
        self.assert_close(
            front_view(self.load("a.usda", textured("t.png", scaled)), (1, 1)),
            0.1 + linear([51, 102, 204]) / 2,
            0.003,
        )
        raw = 'token inputs:sourceColorSpace = "raw"'
        self.assert_close(
            front_view(self.load("a.usda", textured("t.png", raw)), (1, 1)), [0.2, 0.4, 0.8], 1e-3
        )
        rough = self.load(
            "a.usda", textured("t.png", slot="float inputs:roughness.connect = </A/M/T.outputs:g>")
        )
        self.assert_close(front_view(rough, (1, 1), "roughness"), 0.4, 1e-3)

    def test_subsets_holes_handedness_and_display_colours(self):
        mesh = f"""def Mesh "A" {{
          point3f[] points = {[(x, y, 0) for y in (-1, 1) for x in (-3, -1, 1, 3)]}
          int[] faceVertexCounts = [4, 4, 4]
          int[] faceVertexIndices = [0, 4, 5, 1, 1, 5, 6, 2, 2, 6, 7, 3]
          uniform token orientation = "leftHanded"
          int[] holeIndices = [0]
          color3f[] primvars:displayColor = [(1, 1, 1), (0, 0.5, 0), (1, 1, 1)] (
            interpolation = "uniform")
          {material("color3f inputs:diffuseColor = (0.5, 0, 0)")}
          def GeomSubset "G" {{
            uniform token familyName = "materialBind"
            int[] indices = [2]
            rel material:binding = </A/M>
          }}
        }}"""
        scene = self.load("a.usda", layer(mesh))
        self.assert_warned("subdivision")
        self.assert_close(scene.bounds, [[-1, -1, 0], [3, 1, 0]])
        self.assert_close(
            front_view(scene, (2, 1), centre=(1, 0))[0], [[0, 0.5, 0], [0.5, 0, 0]], 1e-3
        )
        self.assert_close(scene.meshes[0].normals, [0, 0, 1])

    def test_shapes_points_cameras_and_lights(self):
        body = f"""def Cylinder "A" {{\ndouble height = 8\nuniform token axis = "X"\n}}
          def Cube "Hidden" {{\ndouble size = 99\ntoken visibility = "invisible"\n}}
          def Sphere "Proxy" {{\ndouble radius = 99\nuniform token purpose = "proxy"\n}}
          def Points "P" {{\npoint3f[] points = [(0, 0, 0), (0, 0.1, 0)]\n}}
          def BasisCurves "Hair" {{\n}}
          def Camera "C" {{\nfloat focalLength = 10\nfloat verticalAperture = 20\n{moved(0, 0, 9)}}}
          def SphereLight "L" {{\nfloat inputs:intensity = 3\nfloat inputs:radius = 2\n}}"""
        scene = self.load("a.usda", layer(body))
        self.assert_warned("BasisCurves")
        self.assertEqual([each.name for each in scene.instances], ["A", "P"])
        self.assert_close(scene.bounds, [[-4, -1, -1], [4, 1, 1]])
        self.assert_close([*scene.camera.look_at, scene.camera.fov], [0, 0, 8, 90])
        self.assert_close(scene.point_lights[0].properties["intensity"], 3 * np.pi * 2**2, 1e-4)

    def test_nothing_outside_the_models_folder_is_read(self):
        secret = self.write("secret.usda", layer(card()))
        self.write("secret.png", LARGE_TEXTURE)
        self.write("in/b.usda", referring("../secret.usda"))
        for contents in (
            referring(secret),
            referring("b.usda"),
            layer("", "subLayers = [@../secret.usda@]"),
            textured("../secret.png"),
        ):
            self.assert_refused("in/a.usda", contents, "--asset-root")
        self.assert_points(self.load("in/b.usda", asset_root=self.folder), SQUARE)
        variables = f'expressionVariables = {{string P = "{secret}"}}'
        self.assert_refused("in/a.usda", layer('def "A" (references = @`${P}`@) {\n}', variables))
        self.assert_refused("in/a.usdz", zipped({"a.usda": referring(secret)}), "cannot find")

    def test_damage_is_named(self):
        self.assert_refused("a.usda", layer(card())[:-20], "OpenUSD cannot read it")
        self.assert_refused("a.usdc", self.as_crate(layer(card()))[:200], "OpenUSD")
        self.assert_refused("a.usd", "<html>", "not USD")
        self.assert_refused("a.usda", layer(card().replace("2, 3]", "2, 9]")), "/A", "vertex")
        self.assert_refused(
            "a.usda",
            layer(
                'def PointInstancer "A" {\nrel prototypes = </A>\n'
                "int[] protoIndices = [0]\npoint3f[] positions = [(0, 0, 0)]\n}"
            ),
            "themselves",
        )

    def test_a_batch_notices_that_a_layer_has_changed(self):
        self.write("in/a.usda", referring("b.usda"))
        self.write("in/b.usda", layer(card()))
        self.assertEqual([self.count_made(*TINY, "in/a.usda") for _ in range(2)], [2, 0])
        self.write("in/b.usda", layer(card(more=moved(1, 0, 0))))
        self.assertEqual(self.count_made(*TINY, "in/a.usda"), 2)

    @needs_formats
    def test_conversions_of_gltf_samples_look_like_them(self):
        for name, height in (
            ("TextureCoordinateTest/TextureCoordinateTest.usda", 2.4),
            ("TextureTransformTest/TextureTransformTest.usd", 3.2),
        ):
            twin = min((DATA / "gltf" / Path(name).parent).glob("*/*.gl*"))
            found, expected = (
                front_view(self.load(each), (64, 64), height=height, spp=16)
                for each in (FORMATS / "usd" / name, twin)
            )
            self.assertLess(np.abs(found - expected).mean(), 0.01, name)

    @needs_formats
    def test_a_kit_of_layers_composes(self):
        kit = FORMATS / "usd/MiniCarKit"
        sedan = self.load(kit / "assets/vehicles/sedan/asset/sedanFullAsset.usda", asset_root=kit)
        self.assertEqual(
            len({each.transform.tobytes() for each in sedan.instances}), 5, "a body and four wheels"
        )


if __name__ == "__main__":
    main()
