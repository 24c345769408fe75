"""Listing, editing and removing parts; placing models; and what comes in as bytes or by DLPack."""

import copy
import gc
import json
import unittest
import weakref

import numpy as np
from gltf_models import Model, box, card, matte
from numpy.testing import assert_allclose, assert_array_equal
from support import DEVICE, ROOT, FolderCase, main

import lambent

KNOT = ROOT / "assets/knot.glb"
CAMERA = lambent.Camera((1, 2, 7))
CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]], np.float32)
OBJ = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
PLY = (
    b"ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
    b"property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
    b"0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"
)


def renderer_of(scene, camera=CAMERA):
    return lambent.Renderer(scene, camera=camera, device=DEVICE, size=(12, 9), spp=2)


def color_of(scene):
    return renderer_of(scene).render().color


def shifted(x, scale=1):
    return np.c_[np.eye(3) * scale, [x, 0, 0]]


def still_life(*names):
    """Each of the letters brings one part of every kind."""
    scene = lambent.Scene()
    scene.set_environment((0.1, 0.1, 0.1))
    parts = {}
    for name in names:
        x = "abc".index(name) - 1
        material = scene.add_material(name, color=np.roll([0.9, 0.4, 0.1], x))
        parts[name] = [
            material,
            scene.add_mesh(
                CORNERS, [[0, 1, 2]], material=material, transform=shifted(x), name=name
            ),
            scene.instances[-1],
            scene.add_sphere((x, -1, 0), 0.5, material=material, name=name),
            scene.add_point_light((x, 1, 2), 3, name=name),
            scene.add_sun((x, -1, -1), name=name),
        ]
    return scene, parts


class Removal(unittest.TestCase):
    def test_a_scene_is_as_if_the_parts_had_never_been_added(self):
        scene, parts = still_life("a", "b", "c")
        renderer = renderer_of(scene)
        renderer.render()
        scene.remove(parts["a"])
        assert_array_equal(renderer.render().color, color_of(still_life("b", "c")[0]))

    def test_a_renderer_notices_each_kind(self):
        scene, parts = still_life("a", "b")
        renderer = renderer_of(scene)
        for part in parts["b"][2:]:
            before = renderer.render().color
            part.remove()
            self.assertFalse(np.array_equal(renderer.render().color, before), part)
            assert_array_equal(renderer.render().color, color_of(scene))

    def test_handles_keep_their_parts(self):
        scene, parts = still_life("a", "b", "c")
        scene.remove(parts["a"] + parts["c"])
        scene.add_model(still_life("c")[0])
        material, mesh, instance, sphere, *lights = parts["b"]
        self.assertEqual({(part.name, part.index) for part in parts["b"]}, {("b", 0)})
        self.assertEqual(
            (instance.mesh, mesh.material, sphere.material), (mesh, material, material)
        )
        self.assertEqual(list(scene.lights[::2]), lights)
        for part in parts["a"] + parts["c"]:
            self.assertIn("removed", repr(part))
            part.remove()
            with self.assertRaisesRegex(lambent.InputError, "removed"):
                _ = part.name
        material, mesh, instance, sphere, bulb, sun = parts["c"]
        for use in [
            *(part.update for part in (material, mesh, sphere, bulb, sun)),
            mesh.place,
            lambda: instance.move(np.eye(4)),
            lambda: scene.add_sphere((0, 0, 0), 1, material=material),
        ]:
            self.assertRaisesRegex(lambent.InputError, "removed", use)
        self.assertEqual([each.name for each in scene.spheres], ["b", "c"])

    def test_a_loop_may_remove_what_it_lists(self):
        scene, _ = still_life("a", "b", "c")
        for sphere in scene.spheres:
            sphere.remove()
        self.assertEqual(len(scene.spheres), 0)

    def test_a_mesh_takes_its_instances_along(self):
        scene, parts = still_life("a", "b")
        parts["a"][1].place(shifted(3))
        parts["a"][1].remove()
        self.assertEqual(list(scene.instances), [parts["b"][2]])

    def test_a_refusal_changes_nothing(self):
        scene, parts = still_life("a")
        before = color_of(scene)
        material, mesh, *_, sun = parts["a"]
        with self.assertRaisesRegex(lambent.InputError, 'material "a".*shape "a"'):
            scene.remove([sun, mesh, material])
        with self.assertRaisesRegex(lambent.InputError, "this scene"):
            scene.remove([sun, copy.copy(scene).suns[0]])
        assert_array_equal(color_of(scene), before)


class Editing(unittest.TestCase):
    def test_lights_and_spheres(self):
        scene, parts = still_life("a")
        renderer = renderer_of(scene)
        renderer.render()
        sphere, bulb, sun = parts["a"][3:]
        sphere.update(radius=0.75)
        bulb.update(intensity=(1, 2, 3), range=9)
        sun.update(diameter=5)
        self.assertEqual((sphere.center, sphere.radius), ((-1, -1, 0), 0.75))
        wanted = {"position": [-1, 1, 2], "intensity": [1, 2, 3], "range": 9}
        self.assertEqual(bulb.properties, wanted)
        self.assertEqual(sun.properties["diameter"], 5)
        assert_array_equal(renderer.render().color, color_of(scene))

    def test_mistakes_change_nothing(self):
        _, parts = still_life("a")
        sphere, bulb, sun = parts["a"][3:]
        before = sphere.center, bulb.properties, sun.properties
        for cause, part, values in [
            ("radius", sphere, {"center": (5, 5, 5), "radius": -1}),
            ("irradiance", bulb, {"intensity": 9, "irradiance": 1}),
            ("direction", sun, {"irradiance": 9, "direction": (0, 0, 0)}),
        ]:
            self.assertRaisesRegex(lambent.InputError, cause, part.update, **values)
        self.assertEqual((sphere.center, bulb.properties, sun.properties), before)

    def test_normalize_says_what_it_did(self):
        scene = lambent.Scene()
        scene.add_sphere((2, 4, 6), 2)
        scale, offset = scene.normalize()
        self.assertEqual((scale, offset.tolist()), (0.25, [-0.5, -1, -1.5]))
        self.assertEqual(lambent.Scene().normalize().scale, 1)


class Placing(FolderCase):
    def test_as_a_scene_file_places_it(self):
        model = Model().mesh(box(0.5), matte((0.8, 0.2, 0.1))).point_light((0, 2, 2), 900).camera()
        path = model.write(self.folder / "a.gltf")
        placement = {"file": "a.gltf", "transform": {"translate": [1, 0, 0], "scale": 2}}
        (self.folder / "a.json").write_text(json.dumps({"version": 1, "models": [placement]}))
        wanted = color_of(lambent.load(self.folder / "a.json"))
        for source in path, str(path), path.read_bytes(), lambent.load(path):
            scene = lambent.Scene()
            added = scene.add_model(source, transform=shifted(1, 2))
            assert_array_equal(color_of(scene), wanted)
            self.assertEqual(added.point_lights[0].properties["position"], [1, 4, 4])
            self.assertIsNone(scene.camera)

    def test_removing_a_model_leaves_nothing_of_it(self):
        scene, _ = still_life("b")
        before = color_of(scene)
        added = scene.add_model(scene, transform=shifted(1, 2))
        self.assertEqual((added.spheres[0].center, added.spheres[0].radius), ((1, -2, 0), 1))
        self.assertEqual(added.spheres[0].material, added.materials[0])
        self.assertEqual(added.instances[0].mesh.material, added.materials[0])
        scene.remove(added)
        self.assertEqual((len(scene.materials), len(scene.meshes), len(scene.lights)), (1, 1, 2))
        assert_array_equal(color_of(scene), before)

    def test_a_sphere_cannot_be_stretched(self):
        scene = lambent.Scene()
        with self.assertRaisesRegex(lambent.InputError, "sphere"):
            scene.add_model(still_life("a")[0], transform=np.diag([1, 2, 1, 1]))
        self.assertEqual((len(scene.materials), len(scene.instances)), (0, 0))


class SceneAfterScene(FolderCase):
    def test_each_is_rendered_as_by_a_new_renderer(self):
        lit = Model().mesh(card()).camera().point_light((0, 0, 2), 5000)
        dark = Model().mesh(card()).camera().point_light((0, 0, -2), 5000)
        scenes = [lambent.load(lit.write(self.folder / "a.gltf")), lambent.load(KNOT)]
        scenes += [lambent.load(Model().mesh(box()).write(self.folder / "b.gltf"))]
        scenes += [still_life("a")[0], still_life("c")[0], scenes[0]]
        renderer = renderer_of(lambent.Scene(), None)
        for renderer.scene in scenes:
            wanted = renderer_of(renderer.scene, None).render()
            assert_array_equal(renderer.render().to_srgb(), wanted.to_srgb())
        renderer.scene = lambent.load(dark.write(self.folder / "c.gltf"))
        self.assertWarnsRegex(lambent.LambentWarning, "studio", renderer.render)

    def test_the_old_one_is_let_go(self):
        renderer = renderer_of(lambent.load(KNOT))
        old = weakref.ref(renderer.scene)
        renderer.scene = lambent.Scene()
        gc.collect()
        self.assertIsNone(old())
        with self.assertRaises(TypeError):
            renderer.scene = str(KNOT)


class Bytes(FolderCase):
    def test_a_glb_is_as_its_file(self):
        data, wanted = KNOT.read_bytes(), color_of(lambent.load(KNOT))
        for given in data, bytearray(data), memoryview(data):
            assert_array_equal(color_of(lambent.load(given)), wanted)

    def test_ply_and_obj(self):
        for scene in lambent.load(PLY), lambent.load(OBJ, format="OBJ"):
            assert_array_equal(scene.meshes[0].positions, CORNERS)

    def test_a_model_that_has_z_up(self):
        assert_allclose(lambent.load(PLY, model_up="z").bounds, [[0, 0, -1], [1, 0, 0]])
        self.assertRaisesRegex(lambent.InputError, "model_up", lambent.load, PLY, model_up="x")

    def test_side_files_need_an_asset_root_and_stay_in_it(self):
        root = self.folder / "root"
        root.mkdir()
        for library in root / "a.mtl", self.folder / "b.mtl":
            library.write_text("newmtl red\nKd 1 0 0\n")

        def load(library, **options):
            start = f"mtllib {library}\nusemtl red\n".encode()
            return lambent.load(start + OBJ, format="obj", **options)

        self.assertEqual(load("a.mtl", asset_root=root).materials[0].properties["color"], [1, 0, 0])
        with self.assertRaisesRegex(lambent.InputError, "asset_root"):
            load(root / "a.mtl")
        with self.assertRaisesRegex(lambent.InputError, "leads out"):
            load("../b.mtl", asset_root=root)

    def test_a_gltf_with_a_buffer_beside_it(self):
        model = Model().mesh(card())
        root = json.loads(model.write(self.folder / "a.gltf").read_text())
        root["buffers"][0]["uri"] = "a.bin"
        (self.folder / "a.bin").write_bytes(model.data)
        data = json.dumps(root).encode()
        assert_allclose(lambent.load(data, asset_root=self.folder).bounds, [[-1, -1, 0], [1, 1, 0]])
        self.assertRaisesRegex(lambent.InputError, '"a.bin".*asset_root', lambent.load, data)

    def test_mistakes(self):
        for cause, data, options in [
            ("format", OBJ, {}),
            ("format", b"", {}),
            ("<bytes>", b"", {"format": "glb"}),
            ("<bytes>", KNOT.read_bytes()[:100], {}),
            ('unknown format "vox"', PLY, {"format": "vox"}),
            ("for bytes", KNOT, {"format": "glb"}),
        ]:
            self.assertRaisesRegex(lambent.InputError, cause, lambent.load, data, **options)


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


class Dlpack(unittest.TestCase):
    def test_any_layout_and_type(self):
        grid = np.arange(60).reshape(6, 10)
        triangles = OnlyDlpack(np.array([[0, 1, 2]]))
        for dtype in np.float16, np.float32, np.float64, np.int16:
            whole = grid.astype(dtype)
            for layout in whole[:4, :3], whole.T[2:7, ::2], whole[::-1, 8::-3]:
                mesh = lambent.Scene().add_mesh(OnlyDlpack(layout), triangles)
                assert_array_equal(mesh.positions, layout)
                mesh.update(normals=OnlyDlpack(layout))
                assert_array_equal(mesh.normals, layout)
                mesh.update(normals=OnlyDlpack(layout[:0]))
                self.assertEqual(len(mesh.normals), 0)

    def test_read_only_arrays_and_older_libraries(self):
        frozen, older = CORNERS.copy(), OnlyDlpack(CORNERS)
        frozen.flags.writeable = False
        older.__dlpack__ = lambda stream=None: CORNERS.__dlpack__()
        for array in OnlyDlpack(frozen), older:
            assert_array_equal(lambent.to_numpy(array), CORNERS)

    def test_from_the_memory_of_the_device(self):
        renderer = renderer_of(still_life("b")[0], lambent.Camera((0, -1, 1)))
        # A depth map that is three pixels wide serves as a list of points.
        settings = {"size": (3, 5), "aov": ["depth"]}
        points = renderer.render_on_device(**settings)["depth"]
        mesh = lambent.Scene().add_mesh(points, [[0, 1, 4]])
        self.assertTrue(mesh.positions.any())
        assert_array_equal(mesh.positions, renderer.render(**settings)["depth"])

    def test_what_cannot_be_read_names_the_argument_and_the_cause(self):
        def refuse(**_):
            raise BufferError("it requires a gradient")

        foreign, guarded = OnlyDlpack(CORNERS), OnlyDlpack(CORNERS)
        foreign.__dlpack_device__ = lambda: (8, 0)
        guarded.__dlpack__ = refuse
        for cause, array in ("device type 8", foreign), ("gradient", guarded):
            with self.assertRaisesRegex(lambent.InputError, f"^positions: .*{cause}"):
                lambent.Scene().add_mesh(array, [[0, 1, 2]])


class Notebook(FolderCase):
    def test_it_shows_the_png_that_save_writes(self):
        for transparent in False, True:
            picture = renderer_of(still_life("a")[0]).render(transparent=transparent)
            picture.save(self.folder / "a.png")
            self.assertEqual(picture._repr_png_(), (self.folder / "a.png").read_bytes())


if __name__ == "__main__":
    main()
