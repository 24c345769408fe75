"""Pictures from Python, against those of the command line and of a fresh renderer."""

import gc
import json
import re
import subprocess
import sys
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import DEVICE, ROOT, FolderCase, main

import lambent

KNOT = ROOT / "assets/knot.glb"
CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
FACES = [[0, 1, 2], [0, 2, 3]]
UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]
SMALL = {"device": DEVICE, "size": (16, 12), "spp": 2}
AOVS = ["albedo", "normal", "depth", "position", "uv", "object_id", "material_id"]
AOVS += ["variance", "samples"]


def small_scene():
    scene = lambent.Scene()
    scene.camera = lambent.Camera((0.5, 0.5, 4))
    scene.set_environment(0.5)
    scene.add_mesh(CORNERS, FACES, uvs=UVS, material=scene.add_material("paint"), name="wall")
    scene.add_sphere((0.5, 0, 0.5), 0.4, name="ball")
    return scene


def bits(picture):
    return {name: array.tobytes() for name, array in picture.items()}


def options(settings):
    for name, value in settings.items():
        yield "--" + name.replace("_", "-")
        if isinstance(value, tuple | list):
            yield ("x" if name == "size" else ",").join(map(str, value))
        elif value is not True:
            yield value


class LikeTheCommandLine(FolderCase):
    def assert_same_files(self, picture, *arguments):
        for name in "a.exr", "a.png":
            picture.save(self.folder / f"python-{name}")
        self.run_lambent("render", *arguments, "-o", "a.exr", "-o", "a.png")
        for name in "a.exr", "a.png":
            ours = (self.folder / f"python-{name}").read_bytes()
            self.assertTrue(ours == (self.folder / name).read_bytes(), name)

    def test_the_same_files(self):
        scene = lambent.load(KNOT)
        for settings in [
            SMALL,
            SMALL | {"aov": AOVS, "transparent": True, "shadow_catcher": True, "seed": 2**63},
            SMALL | {"clay": True, "exposure": -1.5, "tonemap": "srgb", "filter": "tent"},
        ]:
            with self.subTest(settings):
                self.assert_same_files(lambent.render(scene, **settings), KNOT, *options(settings))

    def test_the_same_arrays_with_a_camera_and_an_environment(self):
        scene = lambent.load(KNOT)
        scene.set_environment(ROOT / "assets/sky.hdr", rotation=30, strength=2)
        view = {"look_from": (1, 2, 5), "look_at": (0, 0.5, 0), "fov": 50}
        picture = lambent.render(scene, camera=lambent.Camera(**view), **SMALL)
        light = {"env": ROOT / "assets/sky.hdr", "env_rotation": 30, "env_strength": 2}
        outputs = ["-o", "a.pfm", "-o", "a.ppm", "--stats", "a.json"]
        self.run_lambent("render", KNOT, *options(SMALL | view | light), *outputs)

        def pixels(name, dtype):
            data = (self.folder / name).read_bytes()[-16 * 12 * 3 * np.dtype(dtype).itemsize :]
            return np.frombuffer(data, dtype).reshape(12, 16, 3)

        assert_array_equal(picture.color, pixels("a.pfm", "<f4")[::-1])
        assert_array_equal(picture.to_srgb(), pixels("a.ppm", np.uint8))
        statistics = json.loads((self.folder / "a.json").read_text())
        self.assertEqual(picture.statistics.keys(), statistics.keys())
        self.assertEqual(picture.statistics["rays"], statistics["rays"])

    def test_the_same_messages(self):
        (self.folder / "bad.glb").write_bytes(b"glTF")
        for path, settings in [
            (self.folder / "missing.glb", {}),
            (self.folder / "bad.glb", {}),
            (KNOT, {"spp": 0}),
            (KNOT, {"size": (0, 4)}),
            (KNOT, {"size": (65536, 65536)}),
            (KNOT, {"aov": ["dept"]}),
            (KNOT, {"device": "gpu"}),
            (KNOT, {"memory_limit": "much"}),
        ]:
            with self.subTest(path=path, **settings):
                with self.assertRaises(lambent.InputError) as caught:
                    lambent.render(lambent.load(path), **SMALL | settings)
                outcome = self.run_lambent(
                    "render", path, "-o", "a.exr", *options(SMALL | settings), status=2
                )
                message = re.sub(r"^\w+: ", "", str(caught.exception))
                self.assertGreater(len(message), 10)
                self.assertIn(message, outcome.stderr)

    def test_a_missing_device_is_the_fault_of_the_machine(self):
        with self.assertRaises(lambent.MachineError) as caught:
            lambent.Renderer(small_scene(), device="cuda:63")
        outcome = self.run_lambent("render", KNOT, "--device", "cuda:63", status=3)
        self.assertIn(str(caught.exception), outcome.stderr)

    def test_the_settings_type_lists_every_setting(self):
        schema = json.loads((ROOT / "docs/scene.schema.json").read_text())
        names = schema["definitions"]["render"]["properties"].keys()
        self.assertEqual(lambent.Settings.__annotations__.keys(), names)
        manual = (ROOT / "docs/python.md").read_text()
        self.assertEqual([name for name in names if f"`{name}`" not in manual], [])

    def test_the_module_is_the_program(self):
        def run(*arguments):
            command = [sys.executable, "-m", "lambent", *arguments]
            return subprocess.run(command, capture_output=True, text=True, check=False)

        self.assertIn(lambent.__version__, run("--version").stdout)
        self.assertEqual(run("info", KNOT).stdout, self.run_lambent("info", KNOT).stdout)
        self.assertEqual(run("info", self.folder / "missing.glb").returncode, 2)


class Pictures(unittest.TestCase):
    def test_shapes_and_types(self):
        picture = lambent.render(small_scene(), aov=iter(AOVS), transparent=True, **SMALL)
        wanted = dict.fromkeys(picture, ((12, 16, 3), "float32"))
        wanted |= dict.fromkeys(["alpha", "depth"], ((12, 16), "float32"))
        wanted |= dict.fromkeys(["object_id", "material_id", "samples"], ((12, 16), "int32"))
        wanted["uv"] = (12, 16, 2), "float32"
        self.assertEqual({name: (a.shape, a.dtype.name) for name, a in picture.items()}, wanted)
        self.assertEqual(picture.keys(), {"color", "alpha", *AOVS})
        self.assertEqual(picture.to_srgb().shape, (12, 16, 4))
        assert_array_equal(np.asarray(picture), picture.color)
        names = picture.names["object_id"]
        seen = {names[i] for i in np.unique(picture["object_id"]) if i}
        self.assertEqual(seen, {"wall", "ball"})

    def test_depth_and_the_camera_give_the_positions(self):
        picture = lambent.render(small_scene(), aov=["depth", "position", "object_id"], **SMALL)
        y, x = np.nonzero(picture["object_id"])
        focal = 6 / np.tan(np.radians(picture.camera.fov) / 2)
        rays = np.array([(x - 7.5) / focal, (5.5 - y) / focal, -np.ones(len(x))])
        matrix = picture.camera.matrix
        points = matrix[:3, :3] @ (rays * picture["depth"][y, x]) + matrix[:3, 3:]
        self.assertGreater(len(x), 20)
        assert_allclose(points.T, picture["position"][y, x], atol=1e-4)

    def test_arrays_outlive_everything_else(self):
        kept = dict(lambent.render(small_scene(), aov="normal", **SMALL))
        before = bits(kept)
        gc.collect()
        lambent.render(small_scene(), aov="normal", seed=1, **SMALL)
        self.assertEqual(bits(kept), before)

    def test_pictures_can_be_looked_for_in_a_list(self):
        pictures = [lambent.render(small_scene(), **SMALL) for _ in range(2)]
        self.assertEqual(pictures.index(pictures[1]), 1)

    def test_settings_may_be_numpy_values(self):
        given = {"size": np.array([16, 12]), "spp": np.array(2), "seed": np.int64(0)}
        picture = lambent.render(small_scene(), device=DEVICE, clay=np.False_, **given)
        self.assertEqual(bits(picture), bits(lambent.render(small_scene(), **SMALL)))


class KeptRenderer(unittest.TestCase):
    def test_it_follows_each_kind_of_edit(self):
        scene = small_scene()
        mesh, paint = scene.meshes[0], scene.materials[0]
        random = np.random.default_rng(1)
        texture = random.integers(0, 256, (4, 4, 4), np.uint8)
        moved = np.eye(4)
        moved[:3, 3] = -0.3, 0.2, 0.1
        settings = SMALL | {"aov": ["object_id", "material_id"], "shadow_catcher": True}
        kept = lambent.Renderer(scene, **settings)
        last = bits(kept.render())
        for name, edit in {
            "colour": lambda: paint.update(color=(0.9, 0.5, 0.2)),
            "anisotropy": lambda: paint.update(metallic=1, anisotropy=0.9),
            "texture": lambda: paint.update(texture=texture),
            "alpha": lambda: paint.update(alpha_mode="blend"),
            "emission": lambda: paint.update(emission=2),
            "positions": lambda: mesh.update(positions=CORNERS * 1.2),
            "normals": lambda: mesh.update(normals=CORNERS + np.array([0, 0, 3])),
            "uvs": lambda: mesh.update(uvs=UVS[::-1]),
            "colors": lambda: mesh.update(colors=random.random((4, 3))),
            "move": lambda: scene.instances[0].move(moved),
            "place": lambda: mesh.place(np.diag([2, 2, 1, 1])),
            "triangles": lambda: mesh.update(triangles=FACES[:1]),
            "glass": lambda: scene.materials[1].update(type="dielectric"),
            "fog": lambda: scene.materials[1].update(type="volume", scattering=3),
            "material": lambda: mesh.update(material=scene.add_material()),
            "mesh": lambda: scene.add_mesh(CORNERS - 0.5, FACES),
            "sphere": lambda: scene.add_sphere((-0.5, 0, 1), 0.3),
            "lamp": lambda: scene.add_point_light((0, 1, 2), 5),
            "sun": lambda: scene.add_sun((0, -1, -1)),
            "map": lambda: scene.set_environment(random.random((4, 8, 3))),
            "another map": lambda: scene.set_environment(random.random((4, 8, 3))),
            "no map": lambda: scene.set_environment("none"),
            "camera": lambda: setattr(scene, "camera", lambent.Camera((1, 1, 5))),
            "normalize": scene.normalize,
        }.items():
            with self.subTest(name):
                edit()
                before, last = last, bits(kept.render())
                self.assertTrue(last == bits(lambent.render(scene, **settings)))
                self.assertTrue(last != before)

    def test_its_times_add_up(self):
        renderer = lambent.Renderer(small_scene(), **SMALL)
        first = renderer.render().statistics["render_seconds"]
        second = renderer.render().statistics["render_seconds"]
        times = renderer.times
        self.assertEqual(set(times), {"uploading", "tracing", "denoising", "developing"})
        self.assertGreaterEqual(times["tracing"], 0.999 * (first + second))
        self.assertGreater(times["developing"], 0)
        self.assertEqual(times["denoising"], 0)

    def test_settings_and_a_camera_last_only_while_they_are_given(self):
        scene = small_scene()
        kept = lambent.Renderer(scene, **SMALL)
        first = bits(kept.render())
        for settings in {"clay": True}, {"size": (5, 7)}, {"aov": AOVS}, {"transparent": True}:
            fresh = lambent.render(scene, **SMALL | settings)
            self.assertEqual(bits(kept.render(**settings)), bits(fresh))
            self.assertEqual(bits(kept.render()), first)
        kept.camera = lambent.Camera((2, 0, 3))
        fresh = lambent.render(scene, camera=kept.camera, **SMALL)
        self.assertEqual(bits(kept.render()), bits(fresh))
        self.assertEqual(fresh.camera, kept.camera)
        kept.camera = None
        self.assertEqual(bits(kept.render()), first)

    def test_a_time_replaces_its_sample_count(self):
        kept = lambent.Renderer(small_scene(), device=DEVICE, size=(2, 2), spp=1)
        self.assertGreater(kept.render(time=0.2).statistics["spp"], 1)

    def test_edits_before_a_refused_picture_are_not_lost(self):
        scene = small_scene()
        kept = lambent.Renderer(scene, **SMALL)
        kept.render()
        scene.meshes[0].update(positions=CORNERS / 2)
        scene.set_environment(2)
        kept.camera = lambent.Camera((0, 0, 4), fov=200)
        self.assertRaisesRegex(lambent.InputError, "field of view", kept.render)
        kept.camera = None
        self.assertEqual(bits(kept.render()), bits(lambent.render(scene, **SMALL)))

    def test_a_scene_without_a_camera_is_framed_anew(self):
        scene = lambent.Scene()
        scene.set_environment(1)
        scene.add_sphere((0, 0, 0), 1)
        kept = lambent.Renderer(scene, **SMALL)
        kept.render()
        scene.add_sphere((10, 0, 0), 1)
        assert_allclose(kept.render().camera.look_at, (5, 0, 0))
        self.assertIsNone(scene.camera)


if __name__ == "__main__":
    main()
