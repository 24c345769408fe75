"""Mitsuba's scenes. Expected values follow from its documentation."""

import struct
import zlib

import numpy as np
from format_support import linear, picture
from scene_formats import DEPTHS, PLY_TRIANGLE, SceneFormatCase, pfm, quartered, vol
from support import DEVICE, main

import lambent

# It sees from -1 to 1, with +X to the right and +Y up.
FRONT = """<sensor type="orthographic"><transform name="to_world">
  <lookat origin="0, 0, 5" target="0, 0, 0" up="0, 1, 0"/></transform>
  <film type="hdrfilm"><integer name="width" value="6"/><integer name="height" value="6"/>
  <rfilter type="box"/></film></sensor>"""
SKY = '<emitter type="constant"/>'
LAMP = '<emitter type="area"><rgb name="radiance" value="3"/></emitter>'
CODES = np.array([[[255, 0, 0], [0, 128, 0]], [[0, 0, 64], [200, 200, 200]]])


def tag(name, kind, *inner, **values):
    """Each of `values` is a parameter of the type that its Python type suggests."""
    types = {bool: "boolean", int: "integer", float: "float", str: "string", tuple: "rgb"}
    texts = {key: ", ".join(map(str, np.atleast_1d(value))) for key, value in values.items()}
    given = (f'<{types[type(values[key])]} name="{key}" value="{texts[key]}"/>' for key in values)
    return f'<{name} type="{kind}">{"".join([*given, *inner])}</{name.split()[0]}>'


def moved(*steps):
    return f'<transform name="to_world">{"".join(steps)}</transform>'


def serialized(*meshes):
    """Of version 4, in doubles. Each mesh is one triangle."""
    body, offsets = b"", []
    for corners in meshes:
        offsets.append(len(body))
        data = struct.pack("<I2s2Q9d3I", 0x2000, b"a", 3, 1, *np.ravel(corners), 0, 1, 2)
        body += struct.pack("<2H", 0x041C, 4) + zlib.compress(data)
    return body + struct.pack(f"<{len(offsets)}QI", *offsets, len(offsets))


class MitsubaCase(SceneFormatCase):
    def scene(self, *parts, sensor=FRONT):
        return self.load("a.xml", f'<scene version="3.0.0">{sensor}\n{"".join(parts)}</scene>')

    def refuse(self, text, *parts):
        self.assert_refused("a.xml", f'<scene version="3.0.0">\n{text}</scene>', *parts)


class ViewTest(MitsubaCase):
    def test_defaults_give_the_size_the_samples_and_the_depth(self):
        defaults = '<default name="res" value="3"/><default name="resx" value="5"/>'
        film = """<film type="hdrfilm"><integer name="width" value="$resx"/>
            <integer name="height" value="$res"/></film>"""
        sampler = tag("sampler", "independent", sample_count=7)
        sensor = defaults + tag("sensor", "perspective", film, sampler)
        wall = tag("shape", "rectangle", moved('<scale x="9" y="9" z="-1"/><translate z="1"/>'))
        for segments, expected in ((1, 0), (2, 0.5), (-1, 0.5)):
            scene = self.scene(
                SKY, wall, tag("integrator", "path", max_depth=segments), sensor=sensor
            )
            found = lambent.render(scene, device=DEVICE)
            self.assertEqual(found.statistics["samples"], 5 * 3 * 7)
            self.assert_close(found.color, np.full((3, 5, 3), expected))

    def test_the_field_of_view_is_along_the_axis_that_is_named(self):
        film = tag("film", "hdrfilm", width=4, height=3)
        for values, tangent in (
            ({"fov": 90.0}, 3 / 4),
            ({"fov": 90.0, "fov_axis": "y"}, 1),
            ({"fov": 90.0, "fov_axis": "diagonal"}, 3 / 5),
            ({"focal_length": "25mm"}, np.hypot(36, 24) / 50 * 3 / 5),
        ):
            camera = self.scene(sensor=tag("sensor", "perspective", film, **values)).cameras[0]
            self.assertAlmostEqual(camera.fov, 2 * np.degrees(np.arctan(tangent)))

    def test_the_picture_is_not_mirrored(self):
        scene = self.scene(tag("shape", "rectangle", LAMP, moved('<translate x="1" y="1"/>')))
        self.assert_close(self.quarters(scene)[..., 0], [[0, 3], [0, 0]])


class ShapeTest(MitsubaCase):
    def test_steps_of_a_transform_apply_in_order_and_groups_are_shared(self):
        self.write("a.ply", PLY_TRIANGLE)
        part = tag("shape", "ply", moved('<scale value="2"/>'), filename="a.ply")
        self.write(
            "parts/group.xml", f"<scene>{tag('shape id=' + repr('g'), 'shapegroup', part)}</scene>"
        )
        turned = moved('<rotate z="1" angle="90"/><translate value="0 0 1"/>')
        shifted = moved('<matrix value="1 0 0 5  0 1 0 0  0 0 1 0  0 0 0 1"/>')
        instances = (tag("shape", "instance", '<ref id="g"/>', each) for each in (turned, shifted))
        scene = self.scene(*instances, '<include filename="parts/group.xml"/>')
        self.assert_points(
            scene, [[0, 0, 1], [0, 2, 1], [-2, 0, 1], [5, 0, 0], [7, 0, 0], [5, 2, 0]]
        )
        self.assertEqual((len(scene.meshes), len(scene.instances)), (1, 2))

    def test_meshes_are_smooth_unless_they_ask_for_face_normals(self):
        self.write(
            "a.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 4 2\n"
        )
        (smooth,) = self.scene(tag("shape", "obj", filename="a.obj")).meshes
        self.assert_warned()
        normal = smooth.normals[0]
        self.assert_close(normal / np.linalg.norm(normal), [0, 0.5**0.5, 0.5**0.5])
        (flat,) = self.scene(tag("shape", "obj", filename="a.obj", faceNormals=True)).meshes
        self.assertEqual(len(flat.normals), 0)

    def test_a_serialized_file_holds_several_meshes(self):
        self.write("a.serialized", serialized(np.eye(3), 2 * np.eye(3)))
        for index in (0, 1):
            scene = self.scene(
                tag("shape", "serialized", filename="a.serialized", shape_index=index)
            )
            self.assert_points(scene, (index + 1) * np.eye(3))
        self.refuse(
            tag("shape", "serialized", filename="a.serialized", shape_index=2), "no shape 2"
        )


class MaterialTest(MitsubaCase):
    def albedo(self, texture):
        bsdf = tag("bsdf", "twosided", tag("bsdf", "diffuse", texture))
        return self.quarters(self.scene(tag("shape", "rectangle", bsdf)), "albedo")

    def properties(self, *bsdf, **values):
        return (
            self.scene(tag("shape", "cube", tag("bsdf", *bsdf, **values))).materials[0].properties
        )

    def test_v_runs_down_a_picture(self):
        self.write("a.png", picture(CODES))
        for is_raw, values in ((False, linear(CODES)), (True, CODES / 255)):
            options = {"filename": "a.png", "filter_type": "nearest", "raw": is_raw}
            found = self.albedo(tag('texture name="reflectance"', "bitmap", **options))
            self.assert_close(found, values[::-1], 0.004)

    def test_only_obj_has_its_v_turned_over(self):
        self.write("a.ply", PLY_TRIANGLE)
        self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n")
        for kind, expected in (("ply", [0, 0, 1]), ("obj", [1, 1, 0])):
            (mesh,) = self.scene(tag("shape", kind, filename=f"a.{kind}")).meshes
            self.assert_close(mesh.uvs[:, 1], expected)

    def test_checks_are_half_a_unit_wide(self):
        found = self.albedo(tag('texture name="reflectance"', "checkerboard"))
        self.assert_close(found[..., 0], [[0.2, 0.4], [0.4, 0.2]])

    def test_bsdfs_keep_their_constants(self):
        glass = self.properties("roughdielectric", int_ior="water", alpha=0.09, distribution="ggx")
        self.assert_close([glass["ior"], glass["roughness"]], [1.333 / 1.000277, 0.3])
        self.assert_warned()
        self.assert_close(self.properties("conductor")["color"], 1)
        self.assert_warned()
        self.assert_close(
            self.properties("roughconductor", material="Au")["color"], [0.97, 0.8, 0.32], 0.01
        )
        self.assert_warned("beckmann", "Schlick")
        self.assert_close(
            self.properties("plastic", diffuse_reflectance=(0.1, 0.2, 0.3))["color"],
            [0.1, 0.2, 0.3],
        )
        self.assertAlmostEqual(self.properties("principled", specular=0.5)["ior"], 1.5, 5)

    def test_a_normal_map_s_green_leans_along_the_normal_crossed_with_u(self):
        self.write("a.png", picture([[[128, 218, 218]]]))
        normals = tag('texture name="normalmap"', "bitmap", filename="a.png", raw=True)
        bsdf = tag("bsdf", "normalmap", normals, tag("bsdf", "diffuse"))
        for scale, lean in (("1 1 1", 1), ("1 -1 1", 1), ("-1 1 1", -1)):
            scene = self.scene(tag("shape", "rectangle", bsdf, moved(f'<scale value="{scale}"/>')))
            self.assert_close(self.quarters(scene, "normal"), [0, lean * 0.707, 0.707], 0.01)

    def test_a_mask_lets_its_share_through(self):
        black = tag("bsdf", "diffuse", reflectance=0.0)
        scene = self.scene(SKY, tag("shape", "rectangle", tag("bsdf", "mask", black, opacity=0.25)))
        self.assert_close(self.mean(scene, spp=1024), 0.75, 0.01)

    def test_what_is_dropped_is_named_once(self):
        bumpy = tag("bsdf", "bumpmap", tag("bsdf", "diffuse", colour=1.0))
        self.scene(
            tag("shape", "sdfgrid") * 2, tag("emitter", "projector"), tag("shape", "cube", bumpy)
        )
        self.assert_warned('a.xml:5: shape "sdfgrid"', '"projector"', '"bumpmap"', '"colour"')


class LightTest(MitsubaCase):
    def test_lights_give_their_closed_forms(self):
        sensor = FRONT.replace("<lookat", '<scale x="0.01" y="0.01"/><lookat')
        above = moved('<lookat origin="0 0 2" target="0 0 0"/>')
        for light, irradiance in (
            (tag("emitter", "point", '<point name="position" z="2"/>', intensity=(8.0,)), 2),
            (tag("emitter", "spot", above, intensity=4.0), 1),
            (tag("emitter", "directional", '<vector name="direction" value="3, 0, -4"/>'), 0.8),
        ):
            scene = self.scene(light, tag("shape", "rectangle"), sensor=sensor)
            self.assert_close(self.mean(scene), 0.5 * irradiance / np.pi, 1e-3)

    def test_an_area_light_is_black_from_behind(self):
        for is_flipped, expected in ((False, 3), (True, 0)):
            lamp = tag("shape", "rectangle", LAMP, flip_normals=is_flipped)
            self.assert_close(self.mean(self.scene(SKY, lamp)), expected)

    def test_an_environment_map_starts_at_minus_z(self):
        v, u = (np.mgrid[:64, :128] + 0.5) / [[[64]], [[128]]]
        self.write("a.pfm", pfm(np.dstack([u, v, 0 * u])))
        for turn, target, expected in (
            ("", "1 0 0", [0.25, 0.5, 0]),
            ("", "0 1 1", [0.5, 0.25, 0]),
            ('<rotate y="1" angle="90"/>', "1 0 0", [0.5, 0.5, 0]),
        ):
            sensor = tag(
                "sensor",
                "perspective",
                moved(f'<lookat origin="0 0 0" target="{target}"/>'),
                fov=1.0,
            )
            scene = self.scene(
                tag("emitter", "envmap", moved(turn), filename="a.pfm", scale=2.0), sensor=sensor
            )
            self.assert_close(self.mean(scene) / 2, expected, 0.01)


class MediumTest(MitsubaCase):
    def filled(self, medium):
        return self.scene(SKY, tag("shape", "cube", tag("bsdf", "null"), medium))

    def test_a_homogeneous_medium_fills_its_shape(self):
        medium = tag(
            'medium name="interior"', "homogeneous", sigma_t=(0.1, 0.2, 0.4), albedo=0.0, scale=2.0
        )
        self.assert_close(self.mean(self.filled(medium), spp=512), np.exp([-0.4, -0.8, -1.6]), 0.01)

    def test_a_grid_fills_the_unit_cube_whatever_its_header_says(self):
        self.write("a.vol", vol(quartered(DEPTHS), (7, 7, 7), (9, 9, 9)))
        place = moved('<scale value="2"/><translate value="-1"/>')
        density = tag('volume name="sigma_t"', "gridvolume", place, filename="a.vol")
        scene = self.filled(tag('medium name="interior"', "heterogeneous", density, albedo=0.0))
        self.assert_close(
            self.plane(scene, "color", 8192)[1::3, 1::3, 0], np.exp(-2 * DEPTHS), 0.015
        )
        self.assert_warned()

    def test_a_medium_may_be_the_exterior_of_a_flipped_shape(self):
        medium = tag('medium name="exterior"', "homogeneous", sigma_t=0.5, albedo=0.0)
        scene = self.scene(
            SKY, tag("shape", "cube", tag("bsdf", "null"), medium, flip_normals=True)
        )
        self.assert_close(self.mean(scene, spp=512), np.exp(-1), 0.01)

    def test_the_sensor_may_be_in_a_medium(self):
        medium = tag("medium", "homogeneous", sigma_t=0.2, albedo=0.0)
        sensor = FRONT.replace("</sensor>", medium + "</sensor>")
        scene = self.scene(tag("shape", "rectangle", LAMP), sensor=sensor)
        self.assert_close(self.mean(scene, spp=512), 3 * np.exp(-0.2 * 4.99), 0.02)


class InputTest(MitsubaCase):
    def test_mistakes_are_named_with_their_line(self):
        self.refuse('<shape type="cube">', "a.xml:2", "not XML")
        self.refuse('\n<shape type="$kind"/>', "a.xml:3", "$kind", "<default>")
        self.refuse(tag("shape", "cube", '<ref id="oak"/>'), '"oak"')
        self.refuse(tag("shape", "sphere", '<float name="radius" value="1,5"/>'), "2 numbers")
        self.refuse(tag("shape", "sphere", radius="one"), '"radius" must be one number')
        self.refuse(tag("shape", "cube", tag("bsdf", "dielectric", int_ior="watr")), '"water"')
        self.assert_refused("a.xml", "<mujoco/>", "not a scene of Mitsuba")

    def test_files_are_sought_beside_an_included_one_and_along_paths(self):
        self.write("parts/a.xml", '<scene><include filename="b.xml"/></scene>')
        self.write("parts/b.xml", tag("shape", "ply", filename="a.ply"))
        self.write("more/a.ply", PLY_TRIANGLE)
        scene = self.scene('<path value="more"/><include filename="parts/a.xml"/>')
        self.assertEqual(len(scene.instances), 1)

    def test_loops_and_bombs_are_refused(self):
        self.refuse('<include filename="a.xml"/>', "levels")
        self.refuse(tag("shape", "cube", tag('bsdf id="a"', "twosided", '<ref id="a"/>')), "levels")
        self.refuse('<bsdf type="a">' * 100_000 + "</bsdf>" * 100_000, "levels")
        doubling = "".join(f'<default name="v{i + 1}x" value="$v{i}x$v{i}x"/>' for i in range(64))
        self.refuse('<default name="v0x" value="a"/>' + doubling, "substituted")

    def test_a_batch_passes_over_other_xml(self):
        self.scene(tag("shape", "cube"))
        self.write("robot.xml", "<mujoco><sensor/></mujoco>")
        self.run_lambent("batch", ".", "--out", "out", "--views", 1, "--spp", 1, "--device", DEVICE)
        self.assertEqual(len((self.folder / "out/manifest.jsonl").read_text().splitlines()), 1)


if __name__ == "__main__":
    main()
