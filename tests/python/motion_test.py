"""Motion blur and flow."""

import json
import struct

import numpy as np
from aov_support import SceneCase, centre_rays, unit
from gltf_models import Model, box, card, floor, lamp, matte, unlit
from support import DEVICE, main

import lambent

WHITE = unlit((1, 1, 1))
QUARTER_TURN = [[0, 0, 0, 1], [0, 0, np.sqrt(0.5), np.sqrt(0.5)]]
# A frame lasts the whole second of the animation, and its middle is the scene's own time.
WHOLE_SECOND = {"at": 0.5, "fps": 1, "shutter": 1}
FLAT = {"xmag": 2, "ymag": 2}


def about_z(degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def moving_models():
    """One of each kind of thing that moves, over a lit floor."""

    def stage():
        return Model().mesh(floor(4, -1)).point_light((1, 3, 3), 30)

    cube = box(0.5)
    upper = cube[..., 1:2] > 0
    return {
        "rigid": stage().camera().mesh(cube, translation=[-1, 0, 0]).moving_to((1, 0.5, 0)),
        "turning": stage().camera().mesh(box((1.2, 0.1, 0.3))).keyed("rotation", QUARTER_TURN),
        "morph": stage().camera().mesh(cube).morphing_by(upper * np.array([1.5, 0, 0])),
        "skin": stage().camera().mesh(cube).skinned(upper).keyed("rotation", QUARTER_TURN),
        "camera": stage().mesh(cube).camera().moving_to((1, 0.5, 5)),
        "lamp": stage().camera().mesh(box(0.2), lamp(20)).moving_to((2, 0, 0)),
    }


class MotionCase(SceneCase):
    def picture(self, model, loading, sky=0, **settings):
        scene = lambent.load(model.write(self.folder / "a.gltf"), **loading)
        scene.set_environment(np.full((1, 2, 3), sky, np.float32))
        usual = {"size": (32, 32), "spp": 1, "filter": "box", "device": DEVICE}
        return lambent.render(scene, **usual | settings)


class BlurTest(MotionCase):
    def test_a_square_at_constant_speed_leaves_a_linear_ramp(self):
        model = Model().camera(**FLAT).mesh(card(), WHITE, translation=[-1, 0, 0])
        model.moving_to((1, 0, 0))
        x = (np.arange(32) + 0.5) / 8 - 2
        for shutter in (1, 0.5):
            picture = self.picture(model, WHOLE_SECOND | {"shutter": shutter}, spp=1024)
            covered = np.clip((1 + shutter - abs(x)) / (2 * shutter), 0, 1)
            np.testing.assert_allclose(picture.color[8:24, :, 0].mean(0), covered, atol=0.004)

    def test_a_rotation_sweeps_an_arc(self):
        model = Model().camera(**FLAT).mesh(np.add(card(0.1), (1.5, 0, 0)), WHITE)
        picture = self.picture(model.keyed("rotation", QUARTER_TURN), WHOLE_SECOND, spp=4096)
        light = picture.color[..., 0]
        y, x = (np.mgrid[:32, :32] + 0.5) / 8 - 2
        self.assertAlmostEqual(light.sum() / 64, 0.04, delta=0.001)
        # A chord would pass at a radius of 1.06.
        self.assertAlmostEqual((light * np.hypot(x, y)).sum() / light.sum(), 1.5, delta=0.01)

    def test_a_blurred_frame_is_the_mean_of_64_still_ones(self):
        settings = {"size": (8, 8), "sky": 0.3}
        for name, model in moving_models().items():
            with self.subTest(name):
                times = (np.arange(64) + 0.5) / 64
                stills = [
                    self.picture(model, {"at": at}, spp=512, seed=seed, **settings).color
                    for seed, at in enumerate(times)
                ]
                mean = np.mean(stills, 0)
                blurred = self.picture(model, WHOLE_SECOND, spp=32768, **settings).color
                tolerance = 0.04 if name == "lamp" else 0.01
                np.testing.assert_allclose(blurred, mean, rtol=tolerance)
                self.assertAlmostEqual(blurred.mean() / mean.mean(), 1, delta=0.005)
                still = self.picture(model, {"at": 0.5}, spp=2048, **settings).color
                self.assertGreater(abs(still / mean - 1).max(), 2 * tolerance)

    def test_a_closed_shutter_or_a_still_model_changes_no_bit(self):
        model = moving_models()["rigid"]
        sharp = self.picture(model, {"at": 0.5}, spp=4).color
        closed = self.picture(model, WHOLE_SECOND | {"shutter": 0}, spp=4).color
        np.testing.assert_array_equal(closed, sharp)
        still = Model().camera().mesh(box())
        np.testing.assert_array_equal(
            self.picture(still, {"shutter": 1}, sky=1).color, self.picture(still, {}, sky=1).color
        )

    def test_the_bits_depend_on_neither_the_bvh_nor_the_memory(self):
        for name, model in moving_models().items():
            with self.subTest(name):
                settings = {"spp": 4, "sky": 0.3, "aov": ["albedo", "depth", "flow"]}
                first = self.picture(model, WHOLE_SECOND, build_effort="quick", **settings)
                small = self.picture(model, WHOLE_SECOND, **settings | {"size": (1, 1)})
                limit = small.statistics["device_bytes"] + 60_000
                for other in ({"build_effort": "thorough"}, {"memory_limit": limit}):
                    found = self.picture(model, WHOLE_SECOND, **settings | other)
                    for plane in ("color", *settings["aov"]):
                        np.testing.assert_array_equal(found[plane], first[plane])

    def test_alpha_is_the_share_of_the_time_that_a_pixel_is_covered(self):
        model = Model().camera(**FLAT).mesh(card(), matte(), translation=[-1, 0, 0])
        picture = self.picture(model.moving_to((1, 0, 0)), WHOLE_SECOND, spp=256, transparent=True)
        x = (np.arange(32) + 0.5) / 8 - 2
        np.testing.assert_allclose(picture["alpha"][8:24].mean(0), 1 - abs(x) / 2, atol=0.01)

    def test_a_shutter_past_a_whole_frame_is_refused(self):
        with self.assertRaisesRegex(lambent.InputError, "shutter"):
            self.picture(moving_models()["rigid"], {"shutter": 1.5})


class FlowTest(MotionCase):
    CAMERA = {"look_from": [0, 0, 6], "look_at": [0, 0, 0], "fov": np.degrees(0.7)}  # noqa: RUF012

    def projected(self, points, eye=(0, 0, 6)):
        """In pixels from the middle of a picture of 32 by 32."""
        x, y, z = np.moveaxis(points - eye, -1, 0)
        return np.stack([x, -y], -1) / -z[..., None] * 16 / np.tan(0.35)

    def assert_flow(self, model, moved, eye=lambda frames: (0, 0, 6)):
        """`moved(points, frames)` is for points of the plane z = 0, and a frame is 0.1 s."""
        picture = self.picture(model, {"at": 0.5, "fps": 10}, aov=["flow", "backward_flow"])
        origins, directions = centre_rays(self.CAMERA, 32, 32)
        points = origins + 6 * directions
        for name, frames in (("flow", 1), ("backward_flow", -1)):
            expected = self.projected(moved(points, frames), eye(frames)) - self.projected(points)
            self.assertGreater(abs(expected).max(), 0.3)
            np.testing.assert_allclose(picture[name], expected, atol=0.01)

    def test_of_a_translation(self):
        model = Model().camera().mesh(card(9), translation=[-1, 2, -3]).moving_to((1, -2, 3))
        self.assert_flow(model, lambda points, frames: points + frames * np.array([0.2, -0.4, 0.6]))

    def test_of_a_rotation_and_of_a_skin(self):
        wall = card(9)
        for model in (Model().camera().mesh(wall), Model().camera().mesh(wall).skinned([1] * 6)):
            model.keyed("rotation", QUARTER_TURN)
            self.assert_flow(model, lambda points, frames: points @ about_z(9 * frames).T)

    def test_of_a_morph(self):
        model = Model().camera().mesh(card(9)).morphing_by(card(9))
        self.assert_flow(model, lambda points, frames: points * (1.5 + 0.1 * frames) / 1.5)

    def test_of_a_camera(self):
        model = Model().mesh(card(9)).camera().keyed("translation", [[-1, 0, 8], [1, 0, 4]])
        self.assert_flow(model, lambda points, _: points, lambda n: (0.2 * n, 0, 6 - 0.4 * n))

    def test_the_background_moves_only_when_the_camera_turns(self):
        aside = Model().mesh(card(1, 99)).camera()
        picture = self.picture(aside.moving_to((1, 0, 6)), {"at": 0.5, "fps": 10}, aov=["flow"])
        np.testing.assert_allclose(picture["flow"], 0, atol=1e-3)
        half = np.radians(10) / 2
        rolls = [[0, 0, -np.sin(half), np.cos(half)], [0, 0, np.sin(half), np.cos(half)]]
        rolling = Model().mesh(card(1, 99)).camera().keyed("rotation", rolls)
        picture = self.picture(rolling, {"at": 0.5, "fps": 10}, aov=["flow"])
        directions = unit(centre_rays(self.CAMERA, 32, 32)[1])
        turned = self.projected(directions @ about_z(2), 0) - self.projected(directions, 0)
        np.testing.assert_allclose(picture["flow"], turned, atol=0.01)

    def test_a_camera_that_is_chosen_keeps_its_motion(self):
        model = Model().mesh(card(9)).camera(**FLAT).camera(**FLAT).moving_to((10, 0, 6))
        scene = lambent.load(model.write(self.folder / "a.gltf"), at=0.1, fps=10)
        settings = {"size": (8, 8), "spp": 1, "aov": ["flow"], "device": DEVICE}
        flow = lambent.render(scene, camera=scene.cameras[1], **settings)["flow"]
        np.testing.assert_allclose(flow[4, 4], [-2, 0], atol=0.01)
        options = ("--size", "8x8", "--at", 0.1, "--fps", 10, "--camera", 1, "--up", "1,0,0")
        self.run_lambent("render", "a.gltf", *options, "--aov", "flow", "-o", "a.npy")
        np.testing.assert_allclose(np.load(self.folder / "a.flow.npy")[4, 4], [0, 2], atol=0.01)

    def test_a_still_scene_has_none(self):
        picture = self.picture(Model().camera().mesh(box()), {}, aov=["flow"])
        np.testing.assert_allclose(picture["flow"], 0, atol=1e-4)

    def test_an_animation_that_was_loaded_without_a_rate_is_refused(self):
        with self.assertRaisesRegex(lambent.InputError, "fps"):
            self.picture(moving_models()["rigid"], {"at": 0.5}, aov=["flow"])


class FilesTest(SceneCase):
    def setUp(self):
        super().setUp()
        Model().camera(**FLAT).mesh(card(9)).moving_to((3, 6, 0)).write(self.folder / "a.gltf")
        self.quick = ("--device", DEVICE, "--size", "8x8", "--spp", "1")

    def read_flo(self, path):
        data = (self.folder / path).read_bytes()
        self.assertEqual(struct.unpack("<f2i", data[:12]), (202021.25, 8, 8))
        return np.frombuffer(data[12:], "<f4").reshape(8, 8, 2)

    def assert_everywhere(self, flow, expected):
        np.testing.assert_allclose(flow, np.broadcast_to(expected, flow.shape), atol=1e-4)

    def test_render_writes_flo_at_24_frames_a_second(self):
        aovs = ("--aov", "flow,backward_flow")
        self.run_lambent("render", "a.gltf", *self.quick, "--at", 0.5, *aovs, "-o", "a.flo")
        self.assert_everywhere(self.read_flo("a.flo"), [0.25, -0.5])
        self.assert_everywhere(self.read_flo("a.backward_flow.flo"), [-0.25, 0.5])

    def test_frames_have_the_flow_of_their_rate(self):
        frames = ("--frames", "0:2", "--fps", 3)
        self.run_lambent("render", "a.gltf", *self.quick, *frames, "-o", "a#.flo")
        files = sorted(self.folder.glob("a*.flo"))
        self.assertEqual(len(files), 3)
        for file in files:
            self.assert_everywhere(self.read_flo(file), [2, -4])

    def test_a_batch_writes_flo_beside_its_other_formats(self):
        options = ("--views", 2, "--at", 0.25, "--fps", 12, "--aov", "flow,position")
        self.run_lambent(
            "batch", "a.gltf", "--out", "out", *self.quick, *options, "--format", "npy,flo"
        )
        files = sorted((self.folder / "out").rglob("*.flo"))
        self.assertEqual(len(files), 2)
        for file in files:
            flow = self.read_flo(file)
            self.assertGreater(abs(flow).max(), 0.01)
            np.testing.assert_array_equal(flow, np.load(file.with_suffix(".flow.npy")))

    def test_a_scene_file_keeps_the_shutter_of_its_base(self):
        Model().camera().mesh(box()).moving_to((24, 0, 0)).write(self.folder / "b.gltf")
        base = {"file": "b.gltf", "at": 0.03, "shutter": 1}
        (self.folder / "b.json").write_text(json.dumps({"version": 1, "base": base}))
        self.run_lambent("render", "b.json", *self.quick, "-o", "saved.npy")
        for name, shutter in (("open.npy", 1), ("closed.npy", 0)):
            self.run_lambent(
                "render", "b.gltf", *self.quick, "--at", 0.03, "--shutter", shutter, "-o", name
            )
        self.assertEqual(self.read("saved.npy"), self.read("open.npy"))
        self.assertNotEqual(self.read("saved.npy"), self.read("closed.npy"))


if __name__ == "__main__":
    main()
