"""pbrt-v4's scenes. Expected values follow from its file format's documentation."""

import gzip
import json

import numpy as np
from format_support import linear, picture, world_points
from scene_formats import PLY_TRIANGLE, SceneFormatCase, pfm
from support import DEVICE, main

import lambent

# It sees from -1 to 1, with +X to the right and +Y up, so the world is right-handed.
FRONT = """Scale -1 1 1  LookAt 0 0 5  0 0 0  0 1 0  Camera "orthographic"
Film "rgb" "integer xresolution" 6 "integer yresolution" 6  PixelFilter "box"
WorldBegin
"""
SKY = 'LightSource "infinite" "rgb L" [1 1 1]\n'
SQUARE = """Shape "trianglemesh" "point3 P" [-1 -1 0  1 -1 0  1 1 0  -1 1 0]
  "integer indices" [0 1 2 0 2 3] "point2 uv" [0 0 1 0 1 1 0 1]
"""
WHITE = 'Material "diffuse" "rgb reflectance" [1 1 1]\n'
BLACK = 'Material "diffuse" "rgb reflectance" [0 0 0]\n'


class PbrtCase(SceneFormatCase):
    def world(self, text, start=FRONT):
        return self.load("a.pbrt", start + text)

    def refuse(self, text, *parts):
        self.assert_refused("a.pbrt", FRONT + text, *parts)


class ViewTest(PbrtCase):
    def test_the_file_gives_the_size_the_samples_and_the_depth(self):
        start = """Film "rgb" "integer xresolution" [5] "integer yresolution" [3] "float iso" 200
            Sampler "stratified" "integer xsamples" 2 "integer ysamples" 3
            Integrator "path" "integer maxdepth" {} WorldBegin
            """
        wall = SKY + "Translate 0 0 1 Scale 9 9 1 " + SQUARE
        found = lambent.render(self.world(wall, start.format(1)), device=DEVICE)
        self.assertEqual(found.color.shape, (3, 5, 3))
        self.assertEqual(found.statistics["samples"], 5 * 3 * 6)
        self.assert_close(found.color, 2 * 0.5)
        self.assert_close(self.mean(self.world(wall, start.format(0))), 0)

    def test_the_field_of_view_is_that_of_the_shorter_side(self):
        for width, height, expected in ((8, 4, 90), (4, 8, 2 * np.degrees(np.arctan(2)))):
            film = f'Film "rgb" "integer xresolution" {width} "integer yresolution" {height}'
            camera = self.world("", film + ' Camera "perspective" WorldBegin').cameras[0]
            self.assertAlmostEqual(camera.fov, expected)

    def test_pbrt_is_left_handed(self):
        lamp = 'AreaLightSource "diffuse" Translate 1 1 0 ' + SQUARE
        self.assert_close(self.quarters(self.world(lamp))[..., 0], [[0, 1], [0, 0]])
        usual = FRONT.replace("Scale -1 1 1", "")
        self.assert_close(self.quarters(self.world(lamp, usual))[..., 0], [[1, 0], [0, 0]])

    def test_a_scene_without_lights_stays_black(self):
        self.assert_close(self.mean(self.world(SQUARE)), 0)


class ShapeTest(PbrtCase):
    def test_transforms_blocks_and_instances_nest(self):
        self.write("parts/a.ply.gz", gzip.compress(PLY_TRIANGLE.encode()))
        self.write("parts/part.pbrt", 'Shape "plymesh" "string filename" "parts/a.ply.gz"')
        scene = self.world("""
            AttributeBegin Scale 2 2 2
            ObjectBegin "part" Include "parts/part.pbrt" ObjectEnd AttributeEnd
            AttributeBegin Translate 0 0 1 Rotate 90 0 0 1 ObjectInstance "part" AttributeEnd
            ConcatTransform [1 0 0 0  0 1 0 0  0 0 1 0  5 0 0 1] ObjectInstance "part"
            """)
        self.assert_points(
            scene, [[0, 0, 1], [0, 2, 1], [-2, 0, 1], [5, 0, 0], [7, 0, 0], [5, 2, 0]]
        )
        self.assertEqual((len(scene.meshes), len(scene.instances)), (1, 2))
        self.assert_warned()

    def test_a_sphere_is_exact_until_it_is_cut(self):
        (sphere,) = self.world(
            'Translate 1 2 3 Scale 2 2 2 Shape "sphere" "float radius" 3'
        ).spheres
        self.assertEqual((sphere.center, sphere.radius), ((1, 2, 3), 6))
        points = world_points(self.world('Shape "sphere" "float zmin" 0.5 "float phimax" 90'))
        self.assert_close([points.min(0), points.max(0)], [[0, 0, 0.5], [0.75**0.5, 0.75**0.5, 1]])
        self.assert_warned("triangles")

    def test_a_disk_has_the_area_of_its_circle(self):
        disk = 'AreaLightSource "diffuse" Shape "disk" "float radius" 0.8 "float innerradius" 0.4'
        self.assert_close(self.mean(self.world(disk), spp=4096), np.pi * (0.64 - 0.16) / 4, 0.002)

    def test_subdivision_takes_a_tetrahedron_to_its_limit(self):
        corners = "1 1 1  1 -1 -1  -1 1 -1  -1 -1 1"
        shape = (
            f'Shape "loopsubdiv" "point3 P" [{corners}] "integer indices" [0 1 2 0 3 1 0 2 3 1 3 2]'
        )
        for levels in (0, 3):
            (mesh,) = self.world(f'{shape} "integer levels" {levels}').meshes
            self.assertEqual(len(mesh.triangles), 4 * 4**levels)
            # The limit mask of valence 3 is 2/5 and three times 1/5.
            self.assert_close(mesh.positions[0], 0.2)


class MaterialTest(PbrtCase):
    def albedo(self, text):
        return self.quarters(self.world(text + SQUARE), "albedo")

    def test_a_picture_stands_upright_and_is_srgb(self):
        codes = np.array([[[255, 0, 0], [0, 128, 0]], [[0, 0, 64], [200, 200, 200]]])
        self.write("a.png", picture(codes))
        image = (
            'Texture "a" "spectrum" "imagemap" "string filename" "a.png" "string filter" "point" '
        )
        use = ' Material "diffuse" "texture reflectance" "b" '
        half = 'Texture "b" "spectrum" "scale" "texture tex" "a" "float scale" 0.5 '
        self.assert_close(self.albedo(use + image + half), linear(codes) / 2, 0.002)
        raw = image + '"string encoding" "linear" "float udelta" 0.5 '
        self.assert_close(self.albedo(raw + half + use), codes[:, ::-1] / 255 / 2, 0.003)

    def test_checks_are_a_unit_wide(self):
        checks = """Texture "a" "spectrum" "checkerboard" "float uscale" 2 "float vscale" 2
            "rgb tex1" [0.2 0.2 0.2] "rgb tex2" [0.6 0.6 0.6]
            Material "diffuse" "texture reflectance" "a" """
        self.assert_close(self.albedo(checks)[..., 0], [[0.6, 0.2], [0.2, 0.6]])

    def test_alpha_comes_from_a_picture_s_fourth_channel(self):
        self.write("a.png", picture([[[0, 0, 0, 255], [255, 255, 255, 0]]]))
        mask = 'Texture "a" "float" "imagemap" "string filename" "a.png" "string filter" "point" '
        scene = self.world(SKY + BLACK + mask + SQUARE + '"texture alpha" "a"')
        self.assert_close(self.quarters(scene)[..., 0], [[0, 1], [0, 1]])

    def test_roughness_is_remapped_unless_it_is_alpha(self):
        for remaps, expected in (("true", 0.0016**0.25), ("false", 0.04)):
            metal = f"""Material "conductor" "float roughness" 0.0016 "bool remaproughness" {remaps}
                "rgb eta" [2 2 2] "rgb k" [3 3 3] """
            found = self.world(metal + SQUARE).materials[0].properties
            self.assertAlmostEqual(found["roughness"], expected, 5)
            self.assert_close(found["color"], (1 + 9) / (9 + 9))
            self.assert_warned("Schlick")

    def test_a_coat_darkens_its_base_by_what_it_reflects_back(self):
        # Inside an index of 1.5, 59.6% of diffuse light is reflected.
        scene = self.world('Material "coateddiffuse" "float thickness" 0 ' + SQUARE)
        self.assert_close(scene.materials[0].properties["color"], 0.5 * 0.404 / (1 - 0.298), 0.002)

    def test_a_translucent_sheet_gives_back_both_its_shares(self):
        sheet = """Material "diffusetransmission" "rgb reflectance" [0.1 0.2 0.3]
            "rgb transmittance" [0.6 0.4 0.1] """
        self.assert_close(
            self.mean(self.world(SKY + sheet + SQUARE), spp=1024), [0.7, 0.6, 0.4], 0.01
        )

    def test_spectra_become_rgb(self):
        def color(spectrum):
            text = f'Material "diffuse" "spectrum reflectance" {spectrum} '
            return self.world(text + SQUARE).materials[0].properties["color"]

        self.write("red.spd", "# wavelength and value\n590 0\n600 1\n800 1\n")
        self.assert_close(color("[300 0.4 900 0.4]"), 0.4)
        self.assertGreater(color('"red.spd"')[0], 0.7)
        self.assertLess(max(color('"red.spd"')[1:]), 0.02)
        self.assert_warned("spectra")

    def test_what_is_dropped_is_named_once(self):
        text = 'Material "hair" "float eta" 2 Shape "curve" Shape "curve" ' + SQUARE
        self.world(text + 'Material "diffuse" "float displacement" 1 ' + SQUARE + SQUARE)
        self.assert_warned('a.pbrt:4: Shape "curve"', 'Material "hair"', '"displacement"')


class LightTest(PbrtCase):
    def test_lights_give_their_closed_forms(self):
        small = "Scale 0.01 0.01 0.01 " + WHITE + SQUARE
        camera = FRONT.replace(
            '"orthographic"', '"orthographic" "float screenwindow" [-.01 .01 -.01 .01]'
        )
        for light, irradiance in (
            ('"point" "point3 from" [0 0 2] "rgb I" [8 8 8]', 2),
            ('"point" "point3 from" [0 0 2] "float power" 100', 100 / (4 * np.pi) / 4),
            ('"spot" "point3 from" [0 0 2] "point3 to" [0 0 0] "float scale" 4', 1),
            ('"spot" "point3 from" [0 0 2] "point3 to" [2 0 0]', 0),
            ('"distant" "point3 from" [3 0 4] "point3 to" [0 0 0]', 0.8),
            ('"infinite" "float illuminance" 2', 2),
        ):
            scene = self.world(f"LightSource {light} {small}", camera)
            self.assert_close(self.mean(scene), irradiance / np.pi, 1e-3)

    def test_a_black_body_has_unit_luminance(self):
        for kelvins, expected in ((6504, [1.044, 0.983, 1.036]), (2856, [1.845, 0.826, 0.233])):
            scene = self.world(f'LightSource "infinite" "blackbody L" {kelvins}')
            # The fit to the matching functions is good to about 1%.
            np.testing.assert_allclose(self.mean(scene), expected, rtol=0.015)

    def test_an_area_light_shines_from_its_front_and_is_opaque_from_behind(self):
        lamp = SKY + BLACK + 'AreaLightSource "diffuse" "rgb L" [3 3 3] '
        backwards = SQUARE + '"normal N" [0 0 -1 0 0 -1 0 0 -1 0 0 -1]'
        for text, expected in (
            (SQUARE, 3),
            ("Scale -1 1 1 " + SQUARE, 3),
            ("ReverseOrientation " + SQUARE, 0),
            (backwards, 0),
            ("ReverseOrientation " + backwards, 3),
            ('"bool twosided" true ' + backwards, 3),
        ):
            self.assert_close(self.mean(self.world(lamp + text)), expected)

    def test_a_lamp_with_an_alpha_of_0_shines_unseen(self):
        lamp = """AreaLightSource "diffuse" "float scale" 100
            Translate 0 0 50 Shape "sphere" "float alpha" 0"""
        self.assert_close(self.mean(self.world(WHITE + SQUARE + lamp)), 100 / 50**2, 1e-4)
        self.assert_warned("point")

    def test_an_environment_map_is_an_equal_area_square(self):
        # +Z is in the middle, +X at the right edge, +Y at the last row and -Z in the corners.
        v, u = (np.mgrid[:64, :64] + 0.5) / 64
        self.write("a.pfm", pfm(np.dstack([u, v, abs(u - 0.5) + abs(v - 0.5)])))
        light = 'LightSource "infinite" "string filename" "a.pfm" "float scale" 2'
        for turn, target, expected in (
            ("", "0 0 1", [0.5, 0.5, 0]),
            ("", "1 0 0", [1, 0.5, 0.5]),
            ("", "-1 1 0", [0.25, 0.75, 0.5]),
            ("Rotate 90 0 1 0 ", "1 0 0", [0.5, 0.5, 0]),
        ):
            start = f'LookAt 0 0 0 {target} 1 2 3 Camera "perspective" "float fov" 1 WorldBegin '
            self.assert_close(self.mean(self.world(turn + light, start)) / 2, expected, 0.02)


class MediumTest(PbrtCase):
    GAS = '"rgb sigma_a" [0.1 0.2 0.4] "rgb sigma_s" [0 0 0] "float scale" 2 '
    BOX = "".join(
        f"AttributeBegin {turn} Translate 0 0 1 {SQUARE} AttributeEnd "
        for turn in ("", "Rotate 180 0 1 0")
    )

    def test_a_medium_fills_the_shape_that_has_it_inside(self):
        start = (
            SKY
            + f'MakeNamedMedium "gas" "string type" "homogeneous" {self.GAS} Material "interface" '
        )
        for sides in ('MediumInterface "gas" "" ', 'MediumInterface "" "gas" ReverseOrientation '):
            found = self.mean(self.world(start + sides + self.BOX), spp=512)
            self.assert_close(found, np.exp([-0.4, -0.8, -1.6]), 0.01)

    def test_a_grid_fades_to_nothing_half_a_voxel_beyond_its_box(self):
        grid = f"""MakeNamedMedium "gas" "string type" "uniformgrid" {self.GAS}
            "integer nx" 2 "integer ny" 2 "integer nz" 2 "float density" [1 1 1 1 1 1 1 1]
            "point3 p0" [-2 -2 -1] "point3 p1" [2 2 1]
            MediumInterface "gas" "" Material "interface" """
        # Each outer half voxel holds 3/4 of its value on average.
        found = self.mean(self.world(SKY + grid + 'Shape "sphere" "float radius" 3'), spp=512)
        self.assert_close(found, np.exp(np.multiply([-0.2, -0.4, -0.8], 1.75)), 0.01)
        self.assert_warned()


class InputTest(PbrtCase):
    def test_every_spelling_gives_the_same_scene(self):
        text = FRONT + "# a comment\n" + WHITE + SQUARE
        for spelling in (
            "\ufeff" + text.replace("\n", "\r\n"),
            text.replace("\n", "\r").replace(" ", "\t"),
            text.replace(" [", "[").replace("] ", "]") + "WorldEnd # done",
        ):
            self.assert_points(
                self.load("a.pbrt", spelling), [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
            )
            self.assert_warned()

    def test_mistakes_are_named_with_their_line(self):
        self.refuse('Shap "sphere"', "a.pbrt:4", '"Shap"')
        self.refuse('\nShape "sphere" "float radius" [1,5]', "a.pbrt:5", '"1,5"')
        self.refuse('Shape "sphere" "radius" 1', "a type and a name")
        self.refuse('Shape "sphere', "not closed")
        self.refuse('Shape "sphere" "float radius" [1', "ends")
        self.refuse('NamedMaterial "oak" Shape "sphere"', '"oak"')
        self.refuse('Material "matte" Shape "sphere"', "--upgrade")
        self.refuse(SQUARE.replace("0 2 3", "0 2 4"), "4 is not the index")
        self.refuse('Shape "plymesh" "string filename" "gone.ply"', "gone.ply")
        self.refuse("AttributeEnd", "ends nothing")
        self.assert_refused("b.pbrt", SQUARE, "WorldBegin")

    def test_loops_and_bombs_are_refused(self):
        self.refuse('Include "a.pbrt"', "levels of included files")
        texture = 'Texture "a" "spectrum" "scale" "texture tex" "a" '
        self.refuse(texture + 'Material "diffuse" "texture reflectance" "a" ' + SQUARE, "levels")
        disks = (f'Shape "sphere" "float phimax" {i / 10} ' for i in range(1, 1200))
        self.refuse("".join(disks), "round shapes")
        for level in range(8):
            self.write(f"{level}.pbrt", f'Include "{level + 1}.pbrt" ' * 10)
        self.write("8.pbrt", "")
        with self.assertRaisesRegex(lambent.InputError, "included files are past the limit"):
            self.world('Include "0.pbrt"')

    def test_only_a_scene_that_the_user_names_may_leave_its_folder(self):
        self.write("private/a.ply", PLY_TRIANGLE)
        self.write(
            "set/a/a.pbrt", FRONT + 'Shape "plymesh" "string filename" "../../private/a.ply"'
        )
        self.write("set/a/part.pbrt", SQUARE)
        self.write("list.txt", "set/a/a.pbrt")
        for number, (given, status) in enumerate(
            (("set/a/a.pbrt", 0), ("set", 2), ("list.txt", 2))
        ):
            options = ("--out", number, "--views", 1, "--spp", 1, "--device", DEVICE)
            self.run_lambent("batch", given, *options, status=status)
            (line,) = (self.folder / f"{number}/manifest.jsonl").read_text().splitlines()
            self.assertEqual("asset-root" in json.loads(line).get("error", ""), status != 0, line)


if __name__ == "__main__":
    main()
