"""FBX, and the helper process that reads it."""

import base64
import os
import struct

import numpy as np
from collada_test import collada
from data_sets import TINY
from format_support import (
    FORMATS,
    SQUARE,
    TEXELS,
    FormatCase,
    distance_between,
    front_view,
    linear,
    needs_formats,
    picture,
    quarters,
    upright,
    world_points,
    zipped,
)
from support import main

import lambent

SECOND = 46186158000


def array(name, values):
    values = np.ravel(values)
    return f"{name}: *{len(values)} {{\na: {','.join(map(str, values))}\n}}\n"


def properties(values):
    def line(name, value):
        kind = "int" if isinstance(value, int) else "Number" if np.isscalar(value) else "Color"
        return f'P: "{name}", "{kind}", "", "A",{",".join(map(str, np.ravel(value)))}\n'

    return f"Properties70: {{\n{''.join(line(*each) for each in (values or {}).items())}}}\n"


class Fbx:
    """A text file, whose unit is the metre unless the settings say otherwise."""

    def __init__(self, **settings):
        self.settings = {"UnitScaleFactor": 100.0} | settings
        self.objects, self.connections = [], []

    def add(self, record, kind, target, values=None, body="", name="it", slot=None):
        number = len(self.objects) + 1
        self.objects.append(
            f'{record}: {number}, "{record}::{name}", "{kind}" {{\n{properties(values)}{body}}}\n'
        )
        if target is not None:
            self.connect(number, target, slot)
        return number

    def connect(self, source, target, slot=None):
        self.connections.append(
            f'C: "OP",{source},{target}, "{slot}"\n' if slot else f'C: "OO",{source},{target}\n'
        )

    def square(self, parent=0, name="card", **values):
        """Returns the model. Its geometry has the next number."""
        model = self.add(
            "Model",
            "Mesh",
            parent,
            {k.replace("_", " "): v for k, v in values.items()},
            "Version: 232\n",
            name,
        )
        mapping = 'MappingInformationType: "{}"\nReferenceInformationType: "{}"\n'.format
        uvs = mapping("ByPolygonVertex", "Direct") + array("UV", (SQUARE[:, :2] + 1) // 2)
        material = mapping("AllSame", "IndexToDirect") + array("Materials", [0])
        body = array("Vertices", SQUARE) + array("PolygonVertexIndex", [0, 1, 2, -4])
        body += f"LayerElementUV: 0 {{\n{uvs}}}\n"
        body += f"LayerElementMaterial: 0 {{\n{material}}}\nLayer: 0 {{\n"
        for layer in ("LayerElementUV", "LayerElementMaterial"):
            body += f'LayerElement: {{\nType: "{layer}"\nTypedIndex: 0\n}}\n'
        self.add("Geometry", "Mesh", model, body=body + "}\n")
        return model

    def material(self, model, values=None):
        return self.add("Material", "", model, values, 'ShadingModel: "lambert"\n', "skin")

    def texture(self, material, slot, file, embedded=None):
        names = f'FileName: "{file}"\nRelativeFilename: "{file}"\n'
        texture = self.add("Texture", "", material, body=names, slot=slot)
        if embedded:
            self.add(
                "Video",
                "Clip",
                texture,
                body=f'{names}Content: ,\n"{base64.b64encode(embedded).decode()}"\n',
            )

    def take(self, name, target, slot, channel, values, flags=4):
        """One key each second, from 1 s on. Cubic keys are level."""
        stack = self.add("AnimationStack", "", None, name=name)
        node = self.add("AnimationCurveNode", "", self.add("AnimationLayer", "", stack))
        self.connect(node, target, slot)
        body = array("KeyTime", SECOND * np.arange(1, len(values) + 1)) + array(
            "KeyValueFloat", values
        )
        body += (
            array("KeyAttrFlags", [flags])
            + array("KeyAttrDataFloat", [0] * 4)
            + array("KeyAttrRefCount", [len(values)])
        )
        self.add("AnimationCurve", "", node, body=body, slot=channel)

    def text(self, version=7400, creator="a test"):
        return (
            f"; FBX 7.4.0 project file\nFBXHeaderExtension: {{\n"
            f'FBXVersion: {version}\nCreator: "{creator}"\n}}\n'
            f"GlobalSettings: {{\n{properties(self.settings)}}}\n"
            f"Objects: {{\n{''.join(self.objects)}}}\n"
            f"Connections: {{\n{''.join(self.connections)}}}\n"
        )


def turned(points, degrees):
    """About +Z."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]])


class FbxTest(FormatCase):
    def test_its_own_axes_and_unit_hold_unless_overridden(self):
        fbx = Fbx(UpAxis=2, FrontAxis=1, FrontAxisSign=-1, UnitScaleFactor=2.54)
        fbx.square(Lcl_Translation=[0, 0, 5])
        in_metres = (SQUARE + np.array([0, 0, 5])) * 0.0254
        self.assert_points(self.load("a.fbx", fbx.text()), upright(in_metres))
        self.assert_warned()
        self.assert_points(self.load("a.fbx", model_up="z"), upright(in_metres))
        self.assert_points(self.load("a.fbx", model_up="y"), in_metres)
        self.assert_points(lambent.load(fbx.text().encode()), upright(in_metres))
        self.assert_points(
            self.load("a.fbx", "\ufeff" + fbx.text().replace("\n", "\r\n")), upright(in_metres)
        )

    def test_models_share_geometry_and_hidden_ones_are_left_out(self):
        fbx = Fbx()
        parent = fbx.square(Lcl_Rotation=[0, 0, 90], GeometricTranslation=[0, 0, 7])
        for name, visibility in (("child", 1.0), ("hidden", 0.0)):
            values = {"Lcl Translation": [5, 0, 0], "Visibility": visibility}
            fbx.connect(
                parent + 1, fbx.add("Model", "Mesh", parent, values, "Version: 232\n", name)
            )
        scene = self.load("a.fbx", fbx.text())
        self.assertEqual(
            (len(scene.meshes), [each.name for each in scene.instances]), (1, ["card", "child"])
        )
        self.assert_points(
            scene, np.vstack([SQUARE + np.array([0, 0, 7]), SQUARE + np.array([0, 5, 0])])
        )

    def test_a_joint_may_take_none_of_its_parents_scale(self):
        for inheritance, size in ((1, 3), (2, 1)):
            fbx = Fbx()
            parent = fbx.add("Model", "Null", 0, {"Lcl Scaling": [3, 3, 3]}, "Version: 232\n")
            fbx.square(parent, Lcl_Translation=[2, 0, 0], InheritType=inheritance)
            self.assert_points(self.load("a.fbx", fbx.text()), SQUARE * size + [6, 0, 0])

    def test_keys_keep_their_times_their_shapes_and_whole_turns(self):
        fbx = Fbx()
        model = fbx.square(RotationPivot=[2, 0, 0])
        fbx.take("card|spin", model, "Lcl Rotation", "d|Z", [0, 360])
        fbx.take("ease", model, "Lcl Translation", "d|Y", [0, 32], flags=8)
        fbx.take("jump", model, "Lcl Translation", "d|Y", [1, 9], flags=2)
        self.assert_points(self.load("a.fbx", fbx.text()), SQUARE)
        spun = turned(SQUARE - [2, 0, 0], 90) + np.array([2, 0, 0])
        self.assert_points(self.load("a.fbx", at=1.25, animation="spin"), spun)
        self.assert_points(self.load("a.fbx", at=1.25, animation=1), SQUARE + np.array([0, 5, 0]))
        self.assert_points(
            self.load("a.fbx", at=1.9, animation="jump"), SQUARE + np.array([0, 1, 0])
        )
        first, second = lambent.load_poses(self.folder / "a.fbx", [0, 1.25])
        self.assert_points(first, SQUARE)
        self.assert_points(second, spun + np.array([0, 5, 0]))
        self.assert_refused("a.fbx", None, 'did you mean "jump"', animation="jumb")

    def test_a_texture_is_embedded_or_confined(self):
        def with_texture(file, embedded=None):
            fbx = Fbx()
            fbx.texture(fbx.material(fbx.square()), "DiffuseColor", file, embedded)
            return fbx.text()

        large = picture(np.kron(TEXELS, np.ones((64, 64, 1))))
        self.write("in/textures/t.png", large)
        for name, contents in {
            "in/a.fbx": with_texture(r"C:\gone.png", large),
            "in/b.fbx": with_texture(r"C:\art\t.png"),
            "c.zip": zipped({"source/c.fbx": with_texture("t.png"), "textures/t.png": large}),
        }.items():
            self.assert_close(quarters(self.load(name, contents)), linear(TEXELS), 0.005)
        secret = self.write("secret.png", large)
        self.assert_refused("in/deep/a.fbx", with_texture(secret), "--asset-root", '"skin"')
        self.load("in/deep/a.fbx", allow_missing_textures=True)
        self.assert_warned("secret.png")

    def test_physical_materials_come_through(self):
        for creator, values in {
            "Blender (stable FBX IO) - 3.6.0": {
                "DiffuseColor": [0.1, 0.2, 0.3],
                "ShininessExponent": 49.0,
                "ReflectionFactor": 0.6,
            },
            "3ds Max": {
                "3dsMax|Parameters|base_color": [0.1, 0.2, 0.3],
                "3dsMax|Parameters|metalness": 0.6,
                "3dsMax|Parameters|roughness": 0.7,
                "3dsMax|Parameters|roughness_inv": 1,
            },
            "Stingray": {
                "Maya|base_color": [0.1, 0.2, 0.3],
                "Maya|metallic": 0.6,
                "Maya|roughness": 0.3,
            },
            "Arnold": {
                "Maya|baseColor": [0.2, 0.4, 0.6],
                "Maya|base": 0.5,
                "Maya|metalness": 0.6,
                "Maya|specularRoughness": 0.3,
            },
        }.items():
            with self.subTest(creator):
                fbx = Fbx()
                fbx.material(fbx.square(), values)
                found = self.load("a.fbx", fbx.text(creator=creator)).materials[0].properties
                self.assert_close(
                    [*found["color"], found["metallic"], found["roughness"]],
                    [0.1, 0.2, 0.3, 0.6, 0.3],
                )

    def test_cameras_and_lights_face_as_fbx_has_it(self):
        fbx = Fbx()
        fbx.square()
        lens = {"FocalLength": 25.4, "FilmWidth": 2.0, "AspectWidth": 2.0, "AspectHeight": 1.0}
        fbx.add(
            "NodeAttribute",
            "Camera",
            fbx.add(
                "Model", "Camera", 0, {"Lcl Translation": [0, 0, 4], "Lcl Rotation": [0, 90, 0]}
            ),
            lens,
        )
        fbx.add(
            "NodeAttribute",
            "Light",
            fbx.add("Model", "Light", 0, {"Lcl Translation": [0, 0, 3]}),
            {"Intensity": 50.0},
        )
        fbx.add("NodeAttribute", "Light", fbx.add("Model", "Light", 0), {"LightType": 1})
        scene = self.load("a.fbx", fbx.text())
        self.assert_close([*scene.camera.look_from, *scene.camera.look_at], [0, 0, 4, 0, 0, 3])
        self.assertAlmostEqual(scene.camera.fov, 2 * np.degrees(np.arctan(0.5)))
        # Without decay, an intensity of 50 shows a white surface as half white.
        self.assert_close(scene.point_lights[0].properties["intensity"], 0.5 * np.pi * 3**2, 1e-4)
        self.assert_close(scene.suns[0].properties["direction"], [0, -1, 0])

    def test_models_that_share_geometry_keep_their_own_materials(self):
        fbx = Fbx()
        first = fbx.square()
        second = fbx.add("Model", "Mesh", 0, {"Lcl Translation": [2, 0, 0]}, "Version: 232\n")
        fbx.connect(first + 1, second)
        for model, color in ((first, [1.0, 0, 0]), (second, [0, 0, 1.0])):
            fbx.add(
                "Material",
                "",
                model,
                {"DiffuseColor": color},
                'ShadingModel: "lambert"\n',
                f"m{model}",
            )
        seen = front_view(self.load("a.fbx", fbx.text()), (2, 1), centre=(1, 0))
        self.assert_close(seen[0], [[1, 0, 0], [0, 0, 1]])

    def test_a_colour_texture_is_found_in_any_renderers_slot_and_others_are_named(self):
        self.write("t.png", picture([[(200, 100, 50)]]))
        physical = {"3dsMax|Parameters|base_color": [0.5] * 3, "3dsMax|Parameters|metalness": 0.0}
        for slot, values in (
            ("3dsMax|maps|texmap_diffuse", None),
            ("Maya|baseColor", None),
            ("DiffuseColor", physical),
        ):
            fbx = Fbx()
            material = fbx.material(fbx.square(), values)
            fbx.texture(material, slot, "t.png")
            fbx.texture(material, "Other|fuzz", "t.png")
            text = fbx.text().replace('RelativeFilename: "t.png"', 'RelativeFilename: ""')
            self.assert_close(
                front_view(self.load("a.fbx", text), (1, 1)), linear([200, 100, 50]), 0.003
            )
            self.assert_warned("other|fuzz")

    def test_only_the_finest_level_of_detail_is_drawn_and_no_collision_hull(self):
        fbx = Fbx()
        levels = fbx.add("Model", "LodGroup", 0, None, "Version: 232\n")
        for name in ("fine", "coarse"):
            fbx.square(levels, name)
        fbx.square(name="UCX_rock")
        self.assertEqual([each.name for each in self.load("a.fbx", fbx.text()).instances], ["fine"])
        self.assert_warned("collision")

    def test_other_files_are_refused_with_the_way_to_convert_them(self):
        self.assert_refused("a.fbx", Fbx().text(6100), "FBX 6.1", "FBX Converter")
        self.assert_refused(
            "a.fbx", b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 6100), "FBX Converter"
        )
        self.assert_refused("a.blend", "BLENDER", "export_scene.gltf")
        self.assert_refused("a.abc", "Ogawa", "Alembic", "export")

    def test_damage_costs_one_model_of_a_batch(self):
        fbx = Fbx()
        fbx.square()
        self.write("in/good.fbx", fbx.text())
        self.assert_refused("in/cut.fbx", fbx.text()[:400], "cut short")
        self.assert_refused("in/page.fbx", "<html></html>", "not FBX")
        looped = '<node id="loop"><instance_node url="#loop"/></node>'
        self.assert_refused("in/loop.dae", collada(looped), "Assimp")
        self.batch(*TINY, "in", status=2)
        self.assertEqual(
            [name for name, status in self.statuses().items() if status == "ok"], ["in/good.fbx"]
        )
        with self.assertRaises(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)

    @needs_formats
    def test_real_files_match_their_twins(self):
        def check(name, twin, metres, *, is_z_up=False, **options):
            with self.subTest(twin):
                expected = world_points(self.load(FORMATS / f"fbx/{twin}.obj")) * metres
                found = world_points(self.load(FORMATS / f"fbx/{name}.fbx", **options))
                error = distance_between(found, upright(expected) if is_z_up else expected)
                self.assertLess(error, 1e-4 * np.ptp(expected, axis=0).max())

        check("blender_279_default_7400_binary", "blender_279_default", 1)
        check("blender_282_suzanne_7400_binary", "blender_282_suzanne", 1)
        for up in "yz":
            check(f"blender_340_{up}_up_7400_binary", "blender_340_y_up", 1, is_z_up=True)
        check("maya_cube_7100_ascii", "maya_cube", 0.01)
        check("maya_pivots_7500_ascii", "maya_pivots", 0.01)
        check("max_geometry_transform_7700_binary", "max_geometry_transform", 0.0254, is_z_up=True)
        for take, frame in (("Base", 0), ("Spin", 15), ("Wiggle", 20)):
            twin = f"blender_279_sausage_{take.lower()}_{frame}"
            check("blender_279_sausage_7400_binary", twin, 1, animation=take, at=frame / 24)
        for frame in (10, 18):
            check(
                "maya_game_sausage_7500_binary_wiggle",
                f"maya_game_sausage_wiggle_{frame}",
                0.01,
                at=frame / 24,
            )
        for frame in (1, 30, 60):
            check(
                "maya_blend_inbetween_7500_binary",
                f"maya_blend_inbetween_{frame}",
                0.01,
                at=frame / 24,
            )


if __name__ == "__main__":
    main()
