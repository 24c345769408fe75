"""Clouds of points, in PLY and glTF."""

import json

import numpy as np
from data_sets import TINY
from format_support import FORMATS, FormatCase, front_view, linear, needs_formats, world_points
from gltf_models import Model, card, matte
from support import DEVICE, main

import lambent


def ply(points, names="x y z", more=""):
    rows = np.array(points, "<f4")
    fields = "".join(f"property float {name}\n" for name in names.split())
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(rows)}\n"
    header += f"{fields}{more}end_header\n"
    return header.encode() + rows.tobytes()


def grid(count):
    """It fills the square from -1 to 1."""
    steps = np.linspace(-1, 1, count)
    return np.array([[x, y, 0] for y in steps for x in steps])


PAIR = ply([[-0.5, 0, 0, 255, 51, 0], [0.5, 0, 0, 0, 102, 204]], "x y z red green blue")


class PointsTest(FormatCase):
    def test_they_are_coloured_spheres_of_the_given_size(self):
        scene = self.load("a.ply", PAIR, point_size=0.8)
        self.assert_warned()
        self.assert_close(scene.bounds, [[-0.9, -0.4, -0.4], [0.9, 0.4, 0.4]])
        self.assert_close(
            front_view(scene, (10, 5), height=1)[2, [2, 7]],
            linear([[255, 51, 0], [0, 102, 204]]),
            1e-3,
        )
        self.assert_close(
            front_view(scene, (1, 1), "depth", centre=(0.5, 0.3)),
            50 - np.sqrt(0.4**2 - 0.3**2),
            1e-3,
        )
        alpha = front_view(scene, (64, 32), "alpha", height=1, transparent=True, spp=16)
        self.assert_close(alpha.mean(), np.pi * 0.4**2, 0.003)

    def test_their_spacing_closes_a_surface_whatever_their_order_or_scale(self):
        shuffled = np.random.default_rng(1).permutation(np.repeat(grid(101), 3, axis=0))
        for points, scale in ((grid(101), 1), (shuffled, 1), (grid(101), 1e-4)):
            scene = self.load("a.ply", ply(points * scale))
            self.assert_close(np.ptp(scene.bounds, axis=0)[2] / scale, 1.5 * 0.02, 1e-4)
        self.assertEqual(
            front_view(
                self.load("a.ply", ply(grid(101))), (32, 32), "alpha", transparent=True
            ).min(),
            1,
        )

    def test_a_white_cloud_vanishes_under_a_white_sky(self):
        scene = self.load(
            "a.ply", ply(np.hstack([grid(8), np.ones((64, 3))]), "x y z r g b"), point_size=0.3
        )
        scene.set_environment((1, 1, 1))
        self.assert_close(
            front_view(scene, (16, 16), "color", spp=64, max_depth=64).mean(), 1, 0.01
        )

    def test_a_placed_cloud_is_scaled_and_stretched_with_its_colours(self):
        self.write("a.ply", PAIR)
        for scale in ([2, 2, 2], [2, 4, 1]):
            model = {"file": "a.ply", "point_size": 0.5, "transform": {"scale": scale}}
            scene = self.load("a.json", json.dumps({"version": 1, "models": [model]}))
            top = front_view(scene, (1, 1), "depth", centre=(1, 0.15 * scale[1]))
            self.assert_close(top, 50 - 0.2 * scale[2], 1e-3)
            spot = {"centre": (1, 0.15 * scale[1]), "height": 1e-4}
            self.assert_close(front_view(scene, (1, 1), **spot), linear([0, 102, 204]), 1e-3)
            normal = np.array([0, 0.6, 0.8]) / scale
            self.assert_close(
                front_view(scene, (1, 1), "normal", **spot), normal / np.linalg.norm(normal), 2e-3
            )

    def test_a_stray_point_does_not_spoil_the_framing(self):
        def covered(points):
            scene = self.load("a.ply", ply(points))
            return lambent.render(scene, size=(32, 32), spp=4, transparent=True, device=DEVICE)[
                "alpha"
            ].mean()

        self.assertAlmostEqual(
            covered([*grid(80), [900, 0, 0], [np.nan, 0, 0]]), covered(grid(80)), delta=0.01
        )

    def test_splats_are_drawn_as_points_with_a_warning(self):
        scene = self.load(
            "a.ply", ply([[0, 0, 0, 1, 0, -1, 2]], "x y z f_dc_0 f_dc_1 f_dc_2 opacity")
        )
        self.assert_warned("Gaussian splats")
        self.assert_close(
            scene.meshes[0].colors[0, :3], linear(0.5 + 0.28209479 * np.array([1, 0, -1]), 1)
        )

    def test_too_many_are_refused_from_the_header(self):
        path = self.write("a.ply", ply([[0, 0, 0]]).replace(b"vertex 1", b"vertex 140000000"))
        with path.open("r+b") as file:
            file.truncate(2**31)
        self.assert_refused("a.ply", None, "140000000 points", "limit")

    def test_gltf_has_points_only_if_it_has_no_triangles(self):
        model = Model().mesh(grid(3) * 10, matte((0.2, 0.4, 0.6)), scale=[0.1] * 3)
        model.root["meshes"][0]["primitives"][0]["mode"] = 0
        scene = self.load(model.write(self.folder / "a.gltf"), point_size=0.5)
        self.assert_warned()
        self.assert_close(scene.bounds, [[-1.25, -1.25, -0.25], [1.25, 1.25, 0.25]])
        self.assert_close(front_view(scene, (1, 1), height=0.1), [0.2, 0.4, 0.6], 1e-3)
        scene = self.load(model.mesh(card(0.1)).write(self.folder / "a.gltf"))
        self.assert_warned("points and lines are skipped")
        self.assertEqual(len(scene.meshes), 1)

    def test_the_command_line_and_a_batch_take_the_size(self):
        self.write("a.ply", PAIR)
        info = json.loads(self.run_lambent("info", "a.ply", "--json", "--point-size", 1).stdout)
        self.assertEqual((info["points"], info["bounds"]["max"]), (2, [1, 0.5, 0.5]))
        self.batch(*TINY, "a.ply", "--point-size", 1, "--mesh", "--points", 16)
        self.assert_close(self.transforms_of("a.ply")["bounds"][1], [1, 0.5, 0.5])
        for name in ("mesh.ply", "points.ply"):
            self.assert_points(
                self.load(self.folder_of("a.ply") / name), world_points(self.load("a.ply"))
            )
        self.assertIn(
            "--point-size",
            self.batch(
                *TINY, "a.ply", "--point-size", 2, "--mesh", "--points", 16, status=2
            ).stderr,
        )

    @needs_formats
    def test_real_files(self):
        counts = {"pond-quarter": 17513, "points": 4, "splats-sh3": 9, "unitCube-ascii": 20}
        for name, count in counts.items():
            self.assertEqual(
                self.load(FORMATS / f"points/{name}.ply").meshes[0].colors.shape, (count, 4)
            )


if __name__ == "__main__":
    main()
