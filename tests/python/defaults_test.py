"""What a model gets with no options: light, framing, colour and its camera's whole view."""

import json
import math
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from data_sets import ProgramCase, read_pfm, write_text
from gltf_models import (
    Faces,
    Model,
    box,
    card,
    floor,
    lamp,
    led_model,
    matte,
    pane,
    quad,
    solid_glass,
    unlit,
)
from numpy.typing import NDArray
from support import DATA, DEVICE, ROOT, main, needs_data

import lambent

NOTE = "so the studio is added"
Pixels = NDArray[Any]
SUN = {"type": "directional", "intensity": 3}


def turned(faces: Faces, axis: int, degrees: float) -> Faces:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    about_x = np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
    result: Faces = faces @ np.roll(about_x, (axis, axis), (0, 1)).T
    return result


def hills(half: float, height: float, cells: int = 10) -> Faces:
    steps = np.linspace(-1, 1, cells + 1)[:-1] + 1 / cells
    tiles = [floor(1 / cells) + np.array((x, 0, z)) for x in steps for z in steps]
    faces: Faces = np.concatenate(tiles).round(9) * half
    faces[..., 1] = height * np.sin(3 * faces[..., 0] + faces[..., 2])
    return faces


class RenderCase(ProgramCase):
    def render(self, model: Model | Path, *options: object, layer: str = "") -> Pixels:
        file = model if isinstance(model, Path) else model.write(self.folder / "model.gltf")
        usual = ("--device", DEVICE, "--size", "16x16", "--spp", 4, "--aov", layer or "none")
        outcome = self.run_lambent("render", file, "-o", "a.pfm", "-o", "a.ppm", *usual, *options)
        self.printed = outcome.stderr
        return read_pfm(self.folder / (f"a.{layer}.pfm" if layer else "a.pfm"))

    def shown(self, model: Model | Path, *options: object) -> bytes:
        self.render(model, *options)
        return (self.folder / "a.ppm").read_bytes()


class Light(RenderCase):
    def assert_lit_by(self, environment: str, model: Model | Path, *options: object) -> None:
        picture = self.render(model, *options)
        self.assertEqual(NOTE in self.printed, environment == "studio")
        np.testing.assert_array_equal(picture, self.render(model, *options, "--env", environment))

    def test_lights_that_light_nothing_in_view_get_the_studio(self) -> None:
        def facing_away(half: float, radiance: float) -> Model:
            one_sided = lamp(radiance) | {"doubleSided": False}
            return Model().mesh(box()).mesh(card(half, 1.01), one_sided).camera()

        def on_floor() -> Model:
            return Model().mesh(box()).mesh(floor(3, -1)).camera()

        cases = {
            "an LED": led_model(),
            "a glaring LED": facing_away(0.1, 1e5),
            "a screen": facing_away(0.7, 1),
            "a lamp shut in": Model().mesh(box()).point_light((0, 0, 0), 1e3).camera(),
            "a spark": Model().mesh(box()).point_light((0, 0, 3), 1e-3).camera(),
            "a lamp too dim": Model().mesh(box()).point_light((0, 0, 4), 0.5).camera(),
            "an LED over a floor": on_floor().mesh(box(0.01, (0, -0.5, 1.1)), lamp(100)),
            "an unlit backdrop": Model()
            .mesh(box(0.2))
            .mesh(card(9, -1), unlit())
            .mesh(card(0.002, 0.21), lamp(1))
            .camera(),
            "a sun on the top alone": Model()
            .mesh(turned(box(), 0, 15))
            .light(SUN, rotation=[-0.6428, 0, 0, 0.766])
            .camera(),
        }
        for name, model in cases.items():
            with self.subTest(name):
                self.assert_lit_by("studio", model)

    def test_lights_that_do_light_the_view_are_left_alone(self) -> None:
        def lit(intensity: float, material: dict[str, Any] | None = None) -> Model:
            return Model().mesh(box(), material).point_light((0, 0, 4), intensity).camera()

        bulb = box(0.05, (0, 1.5, 3))
        spot = {
            "type": "spot",
            "intensity": 50,
            "spot": {"outerConeAngle": 0.17, "innerConeAngle": 0.15},
        }
        cases = {
            "a lamp": lit(20),
            "a dim lamp": lit(2),
            "Blender's lamp": lit(54351),
            "a black thing": lit(20, matte((0, 0, 0))),
            "a lamp in a bulb": Model().mesh(box()).point_light((0, 1.5, 3), 9).camera(),
            "a spotlit stage": Model()
            .mesh(box(0.5))
            .mesh(card(9, -1))
            .light(spot, translation=[0, 0, 5])
            .camera(),
            "a filament": Model().mesh(box()).mesh(box(0.002, (0, 1.5, 3)), lamp(1e6)).camera(),
            "all aglow": Model().mesh(box(), lamp(0.3)).camera(),
            "a speck": Model().mesh(box(0.05)).point_light((0, 0, 4), 20).camera(),
        }
        cases["a lamp in a bulb"].mesh(bulb, pane())
        cases["a filament"].mesh(bulb, solid_glass())
        for name, model in cases.items():
            with self.subTest(name):
                self.assert_lit_by("none", model)

    def test_light_that_no_path_can_deliver_does_not_count(self) -> None:
        def behind(material: dict[str, Any]) -> Model:
            return Model().mesh(box()).mesh(box((9, 9, 0.1), (0, 0, 7)), material).camera()

        blockers = {
            "metal": pane(metallicFactor=1),
            "black glass": pane(baseColorFactor=[0, 0, 0, 1]),
        }
        for light in SUN, {"type": "point", "intensity": 99}:
            for name, material in blockers.items():
                with self.subTest(name, light=light):
                    model = behind(material).light(light, translation=[0, 0, 8])
                    self.assertEqual(self.render(model, "--env", "none").max(), 0)
                    self.assert_lit_by("studio", model)
            for glass in pane(), solid_glass():
                model = behind(glass).light(light, translation=[0, 0, 8])
                self.assert_lit_by("none", model)
                self.assertGreater(self.render(model, "--env", "none").mean(), 0.01)

    def test_it_is_the_rendering_camera_that_counts(self) -> None:
        room = Model().mesh(box(2)).point_light((0, 1, 0), 5).camera(1)
        self.assert_lit_by("none", room)
        self.assert_lit_by("studio", room, "--look-from", "0,0,9")

    def test_a_json_scene_is_taken_at_its_word(self) -> None:
        led_model().write(self.folder / "led.gltf")
        scene = json.dumps({"version": 1, "base": {"file": "led.gltf"}})
        self.assert_lit_by("none", write_text(self.folder / "scene.json", scene))

    def test_all_frames_are_lit_alike(self) -> None:
        model = Model().mesh(box()).camera().point_light((0, 0, 900), 20).moving_to((0, 0, 4))
        model.write(self.folder / "dawn.gltf")
        usual = ("--device", DEVICE, "--size", "8x8", "--spp", 1, "--fps", 1, "-o", "#.pfm")
        for frames in "0", "0:1":
            self.run_lambent("render", "dawn.gltf", *usual, "--frames", frames)
            self.assertEqual(read_pfm(self.folder / "0.pfm")[0, 0].max(), 0)
        led_model().moving_to((0, 0, 7)).write(self.folder / "led.gltf")
        printed = self.run_lambent("render", "led.gltf", *usual, "--frames", "0:1").stderr
        self.assertEqual(printed.count(NOTE), 1)
        self.assertGreater(read_pfm(self.folder / "1.pfm").min(), 0.05)

    def test_python_decides_alike_and_follows_edits(self) -> None:
        expected = self.render(led_model())
        scene = lambent.load(self.folder / "model.gltf")
        renderer = lambent.Renderer(scene, device=DEVICE, size=(16, 16), spp=4)
        with self.assertWarnsRegex(lambent.LambentWarning, NOTE):
            np.testing.assert_array_equal(renderer.render().color, expected)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            np.testing.assert_array_equal(renderer.render().color, expected)
            scene.add_point_light((0, 0, 4), 20)
            self.assertEqual(renderer.render().color[0, 0].max(), 0)

    @needs_data
    def test_the_benchmark_rooms_keep_their_light_and_their_walls(self) -> None:
        for room in "bathroom", "sponza", "staircase", "staircase2", "veach-bidir":
            with self.subTest(room):
                self.render(DATA / f"bench/{room}.glb", "-o", "a.exr", "--build-effort", "quick")
                self.assertNotIn(NOTE, self.printed)
                self.assertNotIn(b'"cutaway":true', (self.folder / "a.exr").read_bytes())


class Cutaway(RenderCase):
    def is_on(self, file: Path, *options: object) -> bool:
        self.render(file, "-o", "a.exr", *options)
        return b'"cutaway":true' in (self.folder / "a.exr").read_bytes()

    def test_is_for_single_sided_models(self) -> None:
        room = Model().mesh(box()[:, ::-1], matte(double_sided=False))
        bare = room.write(self.folder / "bare.gltf")
        lit = room.point_light((0, 0, 0), 5).camera(0.5).write(self.folder / "lit.gltf")
        scene = json.dumps({"version": 1, "models": [{"file": "bare.gltf"}]})
        self.assertTrue(self.is_on(bare))
        self.assertTrue(self.is_on(lit, "--env", "sky"))
        self.assertTrue(self.is_on(lit))
        self.assertTrue(self.is_on(bare, "--env", "none"))
        self.assertFalse(self.is_on(lit, "--cutaway=false"))
        self.assertFalse(self.is_on(bare, "--cutaway=false"))
        self.assertFalse(self.is_on(Model().mesh(box()).write(self.folder / "two-sided.gltf")))
        self.assertFalse(self.is_on(write_text(self.folder / "scene.json", scene)))

    def test_lamps_call_for_it_only_under_an_environment(self) -> None:
        model = Model().mesh(box(), lamp(1) | {"doubleSided": False}).mesh(box(2), solid_glass())
        file = model.write(self.folder / "model.gltf")
        self.assertTrue(self.is_on(file))
        self.assertFalse(self.is_on(file, "--env", "none"))

    def test_a_sun_lights_a_model_in_an_outline_hull(self) -> None:
        hull = box(1.04)[:, ::-1], matte((0, 0, 0), double_sided=False)
        model = Model().mesh(box()).mesh(*hull).light(SUN).camera()
        picture = self.render(model)
        self.assertNotIn(NOTE, self.printed)
        self.assertAlmostEqual(picture[8, 8, 0], 0.5 * 3 / math.pi, delta=0.01)
        scene = lambent.load(self.folder / "model.gltf")
        same = lambent.render(scene, device=DEVICE, size=(16, 16), spp=4)
        np.testing.assert_array_equal(same.color, picture)
        self.render(model, "--cutaway=false")
        self.assertIn(NOTE, self.printed)
        self.assertEqual(self.render(model.mesh(card(9, -2)))[8, 8, 0].round(1), 0.5)


class Framing(RenderCase):
    def span(self, model: Model, size: str = "120x90", *options: object) -> float:
        """Of the first object, along the side that it fills most."""
        seen = self.render(model, "--size", size, "--spp", 1, *options, layer="object_id") == 1
        edges = seen[0], seen[-1], seen[:, 0], seen[:, -1]
        self.assertFalse(np.concatenate(edges).any())
        return float(max((np.ptp(np.flatnonzero(x)) + 1) / len(x) for x in map(seen.any, (0, 1))))

    def assert_tight(self, model: Model, *options: Any) -> None:
        self.assertAlmostEqual(self.span(model, *options), 0.85, delta=0.05)

    def test_the_silhouette_spans_most_of_the_limiting_side(self) -> None:
        cross = np.concatenate([box(np.roll((1, 0.05, 0.05), turn)) for turn in range(3)])
        shapes = {"cube": box(), "cross": cross, "card": card(), "far": box(0.01, 300)}
        for name, faces in shapes.items():
            for size in "120x90", "60x160":
                with self.subTest(name, size=size):
                    self.assert_tight(Model().mesh(faces), size)
        self.assert_tight(Model().mesh(box()), "120x90", "--fov", 80, "--up", "1,1,0")

    def test_what_cannot_be_seen_does_not_count(self) -> None:
        line = np.array([[[500, 0, 0], [501, 1, 1], [503, 3, 3]]], float)
        clear = {"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}, "alphaMode": "BLEND"}
        self.assert_tight(Model().mesh(np.concatenate([box(), line])))
        self.assert_tight(Model().mesh(box()).mesh(box(), scale=[0, 0, 0], translation=[500, 0, 0]))
        self.assert_tight(Model().mesh(box()).mesh(box(5), clear))

    def test_a_far_larger_ground_does_not_count(self) -> None:
        upright = {"rotation": [-0.7071068, 0, 0, 0.7071067], "translation": [0, -1, 0]}
        self.assert_tight(Model().mesh(box()).mesh(floor(10, -1)))
        self.assert_tight(Model().mesh(box()).mesh(box((50, 0.2, 50), (30, -1.2, 0))))
        self.assert_tight(Model().mesh(box()).mesh(card(1000), **upright))

    def test_a_base_or_a_flat_thing_does_count(self) -> None:
        self.assert_tight(Model().mesh(floor(1.5, -1)).mesh(box(0.5, (0, -0.5, 0))))
        self.assert_tight(Model().mesh(box((7, 0.4, 15))).mesh(box((1, 0.1, 1), (0, 0.5, 0))))

    def test_a_ground_need_not_be_one_level_square(self) -> None:
        cube = box(0.5, (0, 0.5, 0))
        wall = quad((-50, 0, -50), (100, 0, 0), (0, 40, 0))
        tiles = [
            floor(0.99) + np.array((x, 0, z)) for x in range(-9, 10, 2) for z in range(-9, 10, 2)
        ]
        grounds = {
            "two planes": [floor(50), floor(30, 0.01)],
            "tilted": [turned(floor(50), 0, 1)],
            "bumpy": [hills(50, 0.02)],
            "a turned strip": [turned(floor(1) * (100, 1, 10), 1, 45)],
            "a road": [floor(1) * (100, 1, 1.5)],
            "to one side": [floor(50) + np.array((49.5, 0, 0))],
            "a thick slab": [box((50, 1.5, 50), (0, -1.5, 0))],
            "a wall apart": [floor(50), wall],
            "a backdrop": [np.concatenate([floor(50), wall])],
            "tiles": [np.concatenate(tiles)],
            "a speck on it": [floor(50), box(1e-4, (40, 1, 0))],
        }
        for name, parts in grounds.items():
            with self.subTest(name):
                model = Model().mesh(cube)
                for part in parts:
                    model.mesh(part)
                self.assert_tight(model)
        self.assert_tight(Model().mesh(box((0.5, 0.005, 0.5), (0, 0.005, 0))).mesh(floor(50)))
        self.assert_tight(Model().mesh(box(0.5, (0, 0, 0.5))).mesh(card(50)))

    def test_a_ground_in_the_same_mesh_does_not_count(self) -> None:
        alone = self.render(Model().mesh(box()), layer="depth")
        both = np.concatenate([box(), turned(floor(99, -1.1), 0, 1)])
        depth = self.render(Model().mesh(both), layer="depth")
        np.testing.assert_allclose(depth[alone > 0], alone[alone > 0], rtol=1e-5)

    def test_a_far_speck_does_not_count_but_a_far_companion_does(self) -> None:
        self.assert_tight(
            Model().mesh(box()).mesh(box(), scale=[1e-5] * 3, translation=[500, 0, 0])
        )
        self.assert_tight(Model().mesh(np.concatenate([box(), box(0.5, (9, 0, 0))])))

    def test_a_flat_subject_is_not_the_ground_of_its_details(self) -> None:
        spots = [(x, 0.4, z) for x in (-40, 0, 40) for z in (-40, 0, 40)]
        scatter = np.concatenate([box(0.5, spot) for spot in spots])
        subjects = {
            "a rug with a tassel": (box((50, 0.3, 30)), box((1, 0.3, 0.3), (51, 0, 0))),
            "a painting with a nail": (box((50, 35, 1)), box((0.3, 0.3, 1), (0, 32, 2))),
            "a terrain with trees": (hills(50, 0.3), scatter),
            "a scan with a scrap": (hills(50, 0.3, 20), card(0.5) + np.array((0, 2, 0))),
            "a board with chips": (box((50, 0.8, 50), (0, -0.9, 0)), scatter),
            "a board with one chip": (box((50, 0.8, 40)), box((5, 0.5, 5), (0, 1.3, 0))),
            "a table top with a foot": (box((50, 1, 50)), box(5, (0, -6, 0))),
            "a card with a label": (floor(50), floor(5, 0.01)),
            "a crate with a knob": (box(50), box(1, (0, 51, 0))),
        }
        for name, (subject, detail) in subjects.items():
            with self.subTest(name):
                self.assert_tight(Model().mesh(subject).mesh(detail))
        painting, nail = (
            part + np.array((0, 36, 0)) for part in subjects["a painting with a nail"]
        )
        self.assert_tight(Model().mesh(painting).mesh(nail).mesh(floor(5000)))

    def test_a_camera_that_is_only_placed_looks_at_the_middle(self) -> None:
        model = Model().mesh(box((1, 2, 3)))
        placed = self.render(model, "--look-from", "0,0,9")
        aimed = self.render(model, "--look-from", "0,0,9", "--look-at", "0,0,0")
        np.testing.assert_array_equal(placed, aimed)

    def test_sphere_is_how_a_json_scene_is_framed_and_python_agrees(self) -> None:
        model = Model().mesh(box()).mesh(floor(10, -1))
        pictures = {how: self.render(model, "--framing", how) for how in ("tight", "sphere")}
        scene = json.dumps({"version": 1, "base": {"file": "model.gltf"}})
        composed = self.render(write_text(self.folder / "scene.json", scene))
        np.testing.assert_array_equal(composed, pictures["sphere"])
        loaded = lambent.load(self.folder / "model.gltf")
        for how, expected in (None, pictures["tight"]), ("sphere", pictures["sphere"]):
            picture = lambent.render(loaded, framing=how, device=DEVICE, size=(16, 16), spp=4)
            np.testing.assert_array_equal(picture.color, expected)


class Cameras(RenderCase):
    def test_no_size_crops_a_model(self) -> None:
        for lens in {"aspectRatio": 2, "yfov": 2 * math.atan(1 / 6)}, {"xmag": 2, "ymag": 1}:
            # The camera sees 4 by 2 of the card.
            model = Model().mesh(card(50)).camera(**lens)
            for size, half_extent in ("40x40", (2, 2)), ("20x40", (2, 4)), ("80x20", (4, 1)):
                with self.subTest(lens=lens, size=size):
                    points = self.render(model, "--size", size, layer="position")
                    height, width, _ = points.shape
                    last_centre = np.multiply(half_extent, (1 - 1 / width, 1 - 1 / height))
                    np.testing.assert_allclose(points.max((0, 1))[:2], last_centre, rtol=1e-4)

    def test_a_json_scene_keeps_its_height(self) -> None:
        Model().mesh(card(50)).camera(xmag=2, ymag=1).write(self.folder / "card.gltf")
        scene = json.dumps({"version": 1, "base": {"file": "card.gltf"}})
        points = self.render(write_text(self.folder / "scene.json", scene), layer="position")
        self.assertAlmostEqual(points[..., 1].max(), 15 / 16, places=4)

    def test_clipping_planes_stay_with_their_view(self) -> None:
        camera = {"look_from": [0, 0, 4], "look_at": [0, 0, 0], "clip_near": 1, "clip_far": 8}
        shapes = [{"type": "sphere", "radius": 2}]
        text = json.dumps({"version": 1, "camera": camera, "shapes": shapes})
        file = write_text(self.folder / "scene.json", text)

        def notes(*options: object) -> bytes:
            self.render(file, "-o", "a.exr", *options)
            return (self.folder / "a.exr").read_bytes()

        self.assertIn(b'"clip_near":1.0,"clip_far":8.0', notes("--fov", 30))
        self.assertNotIn(b"clip_", notes("--look-from", "0,0,5"))
        self.assertIn(b'"clip_near":2.0}', notes("--look-from", "0,0,5", "--clip-near", 2))
        self.run_lambent("render", file, "--clip-near", 9, status=2)
        scene = lambent.load(file)
        scene.normalize()
        self.assertEqual((scene.cameras[0].clip_near, scene.cameras[0].clip_far), (0.25, 2))


class Colour(RenderCase):
    def test_auto_is_neutral_in_lambents_light_and_else_agx(self) -> None:
        bare = Model().mesh(box()).write(self.folder / "bare.gltf")
        lit = Model().mesh(box()).point_light((0, 0, 4), 20).camera()
        scene = json.dumps({"version": 1, "models": [{"file": "bare.gltf"}]})
        cases: list[tuple[Model | Path, tuple[object, ...], str]] = [
            (bare, (), "neutral"),
            (bare, ("--env", "sky"), "neutral"),
            (bare, ("--env", "1,1,1"), "neutral"),
            (led_model(), (), "neutral"),
            (bare, ("--env", ROOT / "assets/sky.hdr"), "agx"),
            (lit, (), "agx"),
            (write_text(self.folder / "scene.json", scene), (), "agx"),
        ]
        for model, options, curve in cases:
            with self.subTest(model=model, options=options):
                expected = self.shown(model, *options, "--tonemap", curve)
                self.assertEqual(self.shown(model, *options), expected)
                self.assertEqual(self.shown(model, *options, "--tonemap", "auto"), expected)

    def test_a_base_colour_comes_out_as_it_went_in(self) -> None:
        codes = np.array([40, 70, 190])
        linear = ((codes / 255 + 0.055) / 1.055) ** 2.4
        plastic = {"pbrMetallicRoughness": {"baseColorFactor": [*linear, 1], "metallicFactor": 0}}
        plastic["pbrMetallicRoughness"]["roughnessFactor"] = 0.3
        file = Model().mesh(card(9), plastic).camera(yfov=0.1).write(self.folder / "blue.gltf")
        scene = lambent.load(file)
        scene.set_environment(1)
        picture = lambent.render(scene, device=DEVICE, size=(1, 1), spp=4096)
        # Neutral takes away a reflection of 4%, but not all of it from so dark a red.
        np.testing.assert_allclose(picture.to_srgb()[0, 0], codes, atol=6)

    def test_an_unlit_model_keeps_its_colours_exactly(self) -> None:
        clear = {"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}, "alphaMode": "BLEND"}
        for codes in (40, 70, 190), (30, 30, 30), (255, 255, 255):
            linear = ((np.array(codes) / 255 + 0.055) / 1.055) ** 2.4
            model = Model().mesh(card(9), unlit(linear.tolist())).mesh(box(), clear).camera()
            self.assertEqual(tuple(self.shown(model)[-3:]), codes)
        neutral = self.shown(model, "--clay", "--tonemap", "neutral")
        self.assertEqual(self.shown(model, "--clay"), neutral)
        model.mesh(box())
        self.assertEqual(self.shown(model), self.shown(model, "--tonemap", "neutral"))


class Showcase(RenderCase):
    def test_its_own_samples_leave_no_bright_specks(self) -> None:
        scene = lambent.load(ROOT / "scenes/showcase.json")
        renderer = lambent.Renderer(scene, device=DEVICE, size=(48, 27))
        first, second = (renderer.render(seed=seed).to_srgb().astype(int) for seed in (0, 1))
        # At 64 samples, one pixel in twenty is this far from its twin.
        self.assertLess((abs(first - second).max(2) > 32).mean(), 0.01)


if __name__ == "__main__":
    main()
