"""Volumes from arrays and from files. render/grids_test.cpp has their physics."""

import json
import shutil
import struct
import subprocess
import unittest

import numpy as np
from format_support import FormatCase, front_view
from scene_formats import DEPTHS, quartered, vol
from support import DEVICE, main

import lambent

SYSTEM_PYTHON = "/usr/bin/python3"
WRITE_VDB = """import sys, numpy, pyopenvdb as vdb
grids = []
for name, values in numpy.load(sys.argv[1]).items():
    grid = vdb.FloatGrid() if values.ndim == 3 else vdb.Vec3SGrid()
    grid.copyFromArray(numpy.ascontiguousarray(values.swapaxes(0, 2)), ijk=(-12, -12, -12))
    grid.transform = vdb.createLinearTransform(voxelSize=1 / 16)
    grid.name = name
    grids.append(grid)
vdb.write(sys.argv[2], grids)
"""
needs_openvdb = unittest.skipUnless(shutil.which("nanovdb_convert"), "no OpenVDB and NanoVDB tools")


def optical_depths(scene, height=2):
    """Along Z through the middle of each quarter, from alpha."""
    alpha = front_view(scene, (6, 6), "alpha", height=height, spp=8192, transparent=True)
    return -np.log(1 - alpha[1::3, 1::3])


class ArrayTest(FormatCase):
    def test_an_array_is_indexed_by_z_y_and_x_and_fills_the_unit_cube(self):
        scene = lambent.Scene()
        volume = scene.add_volume(quartered(DEPTHS), extinction=1.5, name="smoke")
        self.assert_close(scene.bounds, [[-0.5] * 3, [0.5] * 3])
        self.assert_close(optical_depths(scene, 1), 1.5 * DEPTHS, 0.04)
        self.assertEqual([each.name for each in scene.volumes], ["smoke"])
        volume.remove()
        self.assertEqual(len(scene.volumes), 0)

    def test_a_grid_of_emission_has_colours(self):
        scene = lambent.Scene()
        scene.set_environment(np.zeros((1, 2, 3)))
        flame = quartered(DEPTHS)[..., None] * [1, 2, 3]
        scene.add_volume(np.zeros((1, 1, 1)), emission=flame, transform=np.diag([2, 2, 1, 1]))
        found = front_view(scene, (6, 6), "color", spp=8192)[1::3, 1::3]
        np.testing.assert_allclose(found, DEPTHS[..., None] * [1, 2, 3], rtol=0.04)

    def test_bad_arrays_are_refused_by_name(self):
        scene = lambent.Scene()
        for name, arguments in (
            ("density", {"density": np.ones((4, 4))}),
            ("density", {"density": -np.ones((2, 2, 2))}),
            ("density", {"density": np.ones((0, 2, 2))}),
            ("albedo", {"density": np.ones((2, 2, 2)), "albedo": np.ones((2, 2, 2, 2))}),
            ("albedo", {"density": np.ones((2, 2, 2)), "albedo": 1.5}),
            ("anisotropy", {"density": np.ones((2, 2, 2)), "anisotropy": 1}),
        ):
            with self.assertRaisesRegex(lambent.InputError, name):
                scene.add_volume(**arguments)
        self.assertEqual(len(scene.volumes), 0)


class FileTest(FormatCase):
    def write_vdb(self, **grids):
        np.savez(self.folder / "a.npz", **{key: np.float32(each) for key, each in grids.items()})
        subprocess.run(
            [SYSTEM_PYTHON, "-c", WRITE_VDB, "a.npz", "a.vdb"], cwd=self.folder, check=True
        )

    def test_a_vol_file_fills_the_box_in_its_header(self):
        scene = self.load("a.vol", vol(quartered(DEPTHS)))
        self.assert_close(optical_depths(scene), 2 * DEPTHS, 0.06)

    def test_a_volume_alone_is_framed_and_lit_as_a_model_is(self):
        self.write("a.vol", vol(4 * quartered(DEPTHS), (100, 0, 0), (102, 2, 2)))
        options = ("--size", "32x32", "--spp", "16", "--transparent", "--device", DEVICE)
        self.run_lambent("render", "a.vol", *options, "-o", "a.npy")
        picture = np.load(self.folder / "a.npy")
        self.assertGreater(picture[..., 3].mean(), 0.15)
        self.assertGreater(picture[..., :3].mean(), 0.05)
        for border in (picture[0], picture[-1], picture[:, 0], picture[:, -1]):
            self.assertEqual(border[:, 3].max(), 0)

    def test_a_scene_file_places_grids(self):
        self.write("a.vol", vol(quartered(DEPTHS)))
        self.write("glow.vol", vol([[[[1, 0.5, 0]]]]))
        volume = {"file": "a.vol", "extinction": 0.5, "transform": {"scale": [1, 1, 2]}}
        scene = self.load("a.json", json.dumps({"version": 1, "volumes": [volume]}))
        self.assert_close(optical_depths(scene), 2 * DEPTHS, 0.06)
        glowing = {"file": "a.vol", "extinction": 0, "emission_grid": {"file": "glow.vol"}}
        document = {"version": 1, "volumes": [glowing], "environment": {"type": "none"}}
        light = front_view(self.load("b.json", json.dumps(document)), (4, 4), "color", spp=1024)
        self.assert_close(light.mean((0, 1)), [2, 1, 0], 0.04)

    def test_damaged_files_are_refused(self):
        whole = vol(quartered(DEPTHS))
        self.assert_refused("a.vol", whole[:-4], "truncated")
        self.assert_refused("a.vol", vol(np.zeros((2, 2, 2))), "0 everywhere")
        huge = whole[:8] + struct.pack("<3i", *[2**31 - 1] * 3) + whole[20:]
        self.assert_refused("a.vol", huge)
        self.assert_refused("a.nvdb", b"NanoVDB0" + bytes(20))
        self.assert_refused("a.vdb", b"not a grid")

    @needs_openvdb
    def test_openvdb_and_each_encoding_of_nanovdb_give_the_same_smoke(self):
        # The voxels' middles are from -0.75 to 0.6875, so they span 1.5 along Z.
        self.write_vdb(density=np.kron(quartered(DEPTHS), np.ones((3, 3, 3)))[::2, ::2, ::2])
        self.assert_close(optical_depths(self.load("a.vdb"), 1.2), 1.5 * DEPTHS, 0.05)
        for options in ([], ["--zip"], ["--blosc"], ["--fp16"], ["--fp8"], ["--fp4"], ["--fpN"]):
            with self.subTest(options):
                command = ["nanovdb_convert", "-f", *options, "a.vdb", "a.nvdb"]
                subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
                self.assert_close(optical_depths(self.load("a.nvdb"), 1.2), 1.5 * DEPTHS, 0.05)
                self.assert_warned()

    @needs_openvdb
    def test_grids_are_picked_by_their_names(self):
        ones = np.ones((24, 24, 24))
        self.write_vdb(
            temperature=900 * ones, density=1e-4 * ones, flame=ones[..., None] * [1, 0.5, 0]
        )
        subprocess.run(["nanovdb_convert", "a.vdb", "a.nvdb"], cwd=self.folder, check=True)
        for name in ("a.vdb", "a.nvdb"):
            scene = self.load(name)
            self.assert_warned("temperature")
            scene.set_environment(np.zeros((1, 2, 3)))
            light = front_view(scene, (4, 4), "color", height=1, spp=1024)
            self.assert_close(light.mean((0, 1)), [1.5, 0.75, 0], 0.03)
            document = {"version": 1, "volumes": [{"file": name, "grid": "temprature"}]}
            self.assert_refused("a.json", json.dumps(document), 'did you mean "temperature"')


if __name__ == "__main__":
    main()
