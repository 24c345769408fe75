"""Building, reading and editing scenes."""

import copy
import json
import os
import pickle
import shutil
import time
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import DEVICE, ROOT, FolderCase, main

import lambent

CORNERS = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
FACES = [[0, 1, 2], [0, 2, 3]]
UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]
FRONT = lambent.Camera((0, 0, 3), orthographic_height=2)


def empty_scene():
    scene = lambent.Scene()
    scene.set_environment(1)
    scene.camera = FRONT
    return scene


def render(scene, **settings):
    usual = {"size": (8, 8), "spp": 2, "filter": "box"}
    return lambent.render(scene, device=DEVICE, **usual | settings)


def shifted(x, y, z):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


class Arrays(unittest.TestCase):
    def test_any_layout_and_type_gives_the_same_mesh(self):
        corners, faces = np.array(CORNERS), np.array(FACES)
        for positions, triangles in [
            (CORNERS, FACES),
            (corners.astype(np.float16), faces.astype(np.uint8)),
            (np.asfortranarray(corners, np.float32), np.asfortranarray(faces, np.uint32)),
            (corners.astype(">f4"), faces.astype(">u4")),
            (corners[::-1].astype("f")[::-1], np.repeat(faces, 2, axis=0)[::2]),
        ]:
            mesh = lambent.Scene().add_mesh(positions, triangles)
            assert_array_equal(mesh.positions, corners)
            assert_array_equal(mesh.triangles, faces)

    def test_arrays_are_copied_both_ways(self):
        given = np.array(CORNERS, np.float32)
        mesh = lambent.Scene().add_mesh(given, FACES)
        given[:] = 7
        read = mesh.positions
        mesh.update(positions=given)
        del mesh
        assert_array_equal(read, CORNERS)
        self.assertFalse(read.flags.writeable)

    def test_an_empty_array_removes_an_attribute(self):
        mesh = lambent.Scene().add_mesh(CORNERS, FACES, uvs=UVS, colors=np.ones((4, 3)))
        mesh.update(uvs=[])
        self.assertEqual((mesh.uvs.shape, mesh.colors.shape), ((0, 2), (4, 4)))

    def test_bytes_are_srgb(self):
        colors = np.full((4, 4), 188, np.uint8)
        mesh = lambent.Scene().add_mesh(CORNERS, FACES, colors=colors)
        assert_allclose(mesh.colors[0], [0.503, 0.503, 0.503, 0.737], atol=1e-3)

    def test_a_texture_is_upright_and_its_alpha_counts(self):
        texels = [[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [0, 0, 0, 0]]]
        texture = np.array(texels, np.uint8).repeat(8, axis=0).repeat(8, axis=1)
        scene = empty_scene()
        material = scene.add_material(type="unlit", texture=texture)
        scene.add_mesh(CORNERS, FACES, uvs=UVS, material=material)
        picture = render(scene, transparent=True)
        assert_allclose(picture.color[1::5, 1::5], np.array(texels)[..., :3] / 255, atol=1e-3)
        assert_array_equal(picture["alpha"][1::5, 1::5], [[1, 1], [1, 0]])

    def test_the_top_row_of_an_environment_is_up(self):
        radiances = np.zeros((8, 16, 3))
        radiances[:4] = 1, 2, 3
        scene = lambent.Scene()
        scene.set_environment(radiances, strength=np.float32(2))
        scene.camera = lambent.Camera((0, 0, 1), fov=90)
        assert_allclose(render(scene).color[::7, 4], [[2, 4, 6], [0, 0, 0]], atol=1e-3)

    def test_a_transform_multiplies_column_vectors(self):
        scene = lambent.Scene()
        matrix = np.array([[0, -2, 0, 10], [1, 0, 0, 20], [0, 0, 1, 30], [0, 0, 0, 1]])
        scene.add_mesh(np.add(CORNERS, 1), FACES, transform=matrix)
        assert_array_equal(scene.instances[0].transform, matrix)
        assert_array_equal(scene.bounds, [[6, 20, 31], [10, 22, 31]])
        scene.normalize()
        assert_allclose(scene.bounds, [[-0.5, -0.25, 0], [0.5, 0.25, 0]], atol=1e-12)


class Edits(unittest.TestCase):
    def test_a_refused_edit_names_its_cause_and_changes_nothing(self):
        scene = empty_scene()
        mesh = scene.add_mesh(CORNERS, FACES, uvs=UVS)
        foreign = lambent.Scene().add_material()

        def state():
            counts = len(scene.meshes), len(scene.materials), len(scene.instances)
            return counts, mesh.material.properties, render(scene).color.tobytes()

        before = state()
        for cause, edit in [
            ("positions", lambda: scene.add_mesh(np.transpose(CORNERS), FACES)),
            ("positions", lambda: scene.add_mesh(None, FACES)),
            ("positions", lambda: scene.add_mesh(iter(CORNERS), FACES)),
            ("positions", lambda: mesh.update(positions=np.full((4, 3), np.nan))),
            ("normals", lambda: mesh.update(normals=np.full((4, 3), 1e300))),
            ("triangles", lambda: scene.add_mesh(CORNERS, [[0, 1, -1]])),
            ("triangles", lambda: scene.add_mesh(CORNERS, [[0, 1, 2.5]])),
            ("triangles", lambda: scene.add_mesh(CORNERS, [[0, 1, 2**32]])),
            ("index out of range", lambda: scene.add_mesh(CORNERS, [[0, 1, 4]])),
            ("wrong length", lambda: mesh.update(positions=CORNERS * 2)),
            ("colors", lambda: mesh.update(colors=[[255, 0, 0]] * 4)),
            ("transposed", lambda: scene.add_mesh(CORNERS, FACES, transform=shifted(1, 2, 3).T)),
            ("material", lambda: mesh.update(material=foreign)),
            ("roughness", lambda: mesh.material.update(type="pbr", color=0, roughness=2)),
            ('did you mean "color"', lambda: scene.add_material(colour=1)),
            ("texture", lambda: mesh.material.update(color=0, texture=np.ones((2, 2, 3)))),
            ("radius", lambda: scene.add_sphere((0, 0, 0), 0)),
            ("intensity", lambda: scene.add_point_light((0, 0, 1), -1)),
            ("direction", lambda: scene.add_sun((0, 1e-200, 0))),
            ("negative", lambda: scene.set_environment(-np.ones((2, 4, 3)))),
            ("strength", lambda: scene.set_environment("sky", strength=-1)),
            ("sky", lambda: scene.set_environment(Path("sky"))),
        ]:
            with self.subTest(cause):
                self.assertRaisesRegex(lambent.InputError, cause, edit)
                self.assertEqual(state(), before)

    def test_an_assignment_that_would_do_nothing_is_refused(self):
        scene = empty_scene()
        mesh = scene.add_mesh(CORNERS, FACES)
        for owner, name in [
            (scene, "environment"),
            (mesh, "transform"),
            (mesh.material, "color"),
            (scene.instances[0], "material"),
            (scene.camera, "fov"),
            (lambent.Renderer(scene, device=DEVICE), "spp"),
        ]:
            self.assertRaises(AttributeError, setattr, owner, name, 1)

    def test_a_copy_is_a_scene_of_its_own(self):
        scene = empty_scene()
        scene.add_mesh(CORNERS, FACES)
        before = render(scene).color
        for duplicate in copy.copy(scene), copy.deepcopy(scene):
            assert_array_equal(render(duplicate).color, before)
            duplicate.materials[0].update(color=0)
            assert_array_equal(render(scene).color, before)

    def test_properties_can_be_given_back(self):
        scene = lambent.Scene()
        for kind in "diffuse", "conductor", "dielectric", "pbr", "unlit", "volume":
            properties = scene.add_material(type=kind).properties
            self.assertEqual(scene.add_material(**properties).properties, properties)

    def test_parts_are_sequences(self):
        scene = lambent.Scene()
        meshes = [scene.add_mesh(CORNERS, FACES, name=name) for name in "abc"]
        self.assertEqual(list(scene.meshes), meshes)
        self.assertEqual(scene.meshes[-1].name, "c")
        self.assertEqual(scene.meshes[1:], meshes[1:])
        self.assertEqual([instance.mesh for instance in scene.instances], meshes)
        self.assertRaises(IndexError, lambda: scene.meshes[3])

    def test_a_call_takes_no_longer_in_a_large_scene(self):
        scene = lambent.Scene()

        def seconds():
            start = time.process_time()
            for _ in range(100):
                scene.add_mesh(CORNERS, FACES, material=scene.add_material(anisotropy=0.5))
                scene.meshes[-1].update(uvs=UVS)
            return time.process_time() - start

        times = [seconds() for _ in range(20)]
        self.assertLess(min(times[-3:]), 3 * min(times[:3]))


class Cameras(unittest.TestCase):
    def test_a_matrix_goes_there_and_back(self):
        matrix = lambent.Camera((1, 2, 3), (0, 1, 0), up=(0, 0, 1)).matrix
        assert_allclose(matrix[:3, 2:].T, [np.array([1, 1, 3]) / 11**0.5, [1, 2, 3]])
        assert_allclose(lambent.Camera.from_matrix(matrix).matrix, matrix, atol=1e-12)

    def test_mistakes(self):
        for mistake in [
            lambda: lambent.Camera((0, 1)),
            lambda: lambent.Camera((0, 0, 1), fov=None),
            lambda: lambent.Camera((0, 0, 1), aperture=np.inf),
            lambda: lambent.Camera((0, 0, 1), aspect_ratio=-1),
            lambda: lambent.Camera((0, 0, 0)).matrix,
            lambda: lambent.Camera.from_matrix(np.diag([1, 1, -1, 1])),
        ]:
            self.assertRaises(lambent.InputError, mistake)

    def test_a_pickle_names_no_private_module(self):
        camera = lambent.Camera(np.arange(3), fov=np.float32(30))
        pickled = pickle.dumps(camera)
        self.assertEqual(pickle.loads(pickled), camera)
        self.assertNotIn(b"lambent._", pickled)


class Files(FolderCase):
    def test_a_material_has_the_defaults_of_a_scene_file(self):
        for given in [
            {"type": "diffuse", "opacity": 0.5},
            {"type": "conductor"},
            {"type": "dielectric"},
            {"type": "pbr"},
            {"type": "unlit"},
        ]:
            path = self.folder / "scene.json"
            path.write_text(json.dumps({"version": 1, "materials": {"a": given}}))
            loaded = next(each for each in lambent.load(path).materials if each.name == "a")
            self.assertEqual(lambent.Scene().add_material(**given).properties, loaded.properties)

    def test_names_need_not_be_utf8(self):
        stem = os.fsdecode(b"caf\xe9")
        base = str(self.folder / stem)
        scene = lambent.load(shutil.copy(ROOT / "assets/knot.glb", base + ".glb"))
        scene.set_environment(shutil.copy(ROOT / "assets/sky.hdr", base + ".hdr"))
        self.assertEqual(scene.add_mesh(CORNERS, FACES, name=stem).name, "caf?")
        render(scene).save(base + ".png")
        self.assertTrue(Path(base + ".png").exists())
        self.assertRaisesRegex(lambent.InputError, "caf", lambent.load, base + ".obj")

    def test_a_warning_blames_the_caller(self):
        with self.assertWarnsRegex(lambent.LambentWarning, "no animations") as caught:
            lambent.load(ROOT / "assets/knot.glb", at=1)
        self.assertEqual(caught.filename, __file__)


if __name__ == "__main__":
    main()
