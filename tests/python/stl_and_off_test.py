"""STL and OFF."""

import json
import struct

import numpy as np
from data_sets import CORNERS, FACES
from format_support import FORMATS, FormatCase, linear, needs_formats, upright, world_points
from support import main

import lambent


def text_stl(name="part", shift=0):
    loops = (
        "".join(f"vertex {x} {y} {z}\n" for x, y, z in each) for each in CORNERS[FACES] + shift
    )
    facets = "".join(f"facet normal 0 0 0\nouter loop\n{each}endloop\nendfacet\n" for each in loops)
    return f"solid {name}\n{facets}endsolid {name}\n"


def binary_stl(header=b"", codes=(0, 0, 0, 0), count=4):
    facets = zip(CORNERS[FACES], codes, strict=True)
    body = b"".join(struct.pack("<12fH", 0, 0, 0, *each.ravel(), code) for each, code in facets)
    return header.ljust(80) + struct.pack("<I", count) + body


def face_colors(scene):
    (mesh,) = scene.meshes
    return mesh.colors[mesh.triangles[:, 0], :3]


class StlTest(FormatCase):
    def test_every_spelling_gives_the_same_upright_mesh(self):
        text = text_stl()
        for contents in (
            text,
            "\ufeff" + text.upper().replace("\n", "\r\n"),
            text.replace("\n", " "),
            text.replace("\n", "\r").replace(" ", "\t"),
            binary_stl(),
            binary_stl(b"solid made by a CAD program"),
            binary_stl(b"solid") + b"\n",
        ):
            with self.subTest(contents[:30]):
                scene = self.load("a.STL", contents)
                self.assert_points(scene, upright(CORNERS))
                self.assertEqual(
                    [(len(m.positions), len(m.triangles)) for m in scene.meshes], [(4, 4)]
                )
                self.assert_warned()

    def test_model_up_overrides_the_custom_everywhere(self):
        self.assert_points(self.load("a.stl", text_stl(), model_up="y"), CORNERS)
        self.assert_points(self.load("a.stl", model_up="z"), upright(CORNERS))
        models = [
            {"file": "a.stl"},
            {"file": "a.stl", "model_up": "y"},
            {"file": "a.stl", "model_up": "z"},
        ]
        scene = self.load("a.json", json.dumps({"version": 1, "models": models}))
        self.assert_points(scene, np.vstack([CORNERS, upright(CORNERS)]))
        based = {"version": 1, "base": {"file": "a.stl", "model_up": "y"}}
        self.assert_points(self.load("b.json", json.dumps(based)), CORNERS)

    def test_each_solid_is_an_object(self):
        scene = self.load("a.stl", text_stl("left wing") + text_stl("tail", 5))
        self.assertEqual([each.name for each in scene.instances], ["left wing", "tail"])
        self.assert_points(scene, upright(np.vstack([CORNERS, CORNERS + 5])))

    def test_viscam_has_blue_lowest_and_marks_a_colour(self):
        scene = self.load("a.stl", binary_stl(codes=(0x801F, 0xFC00, 0x8200, 0x001F)))
        expected = [[0, 0, 1], [1, 0, 0], [0, linear(16, 31), 0], [0.8] * 3]
        self.assert_close(face_colors(scene), expected, 0.002)

    def test_materialise_has_red_lowest_and_marks_the_headers_colour(self):
        header = b"x COLOR=" + bytes([255, 128, 0, 255])
        scene = self.load("a.stl", binary_stl(header, (0x001F, 0x7C00, 0x8000, 0)))
        self.assert_close(
            face_colors(scene), [[1, 0, 0], [0, 0, 1], linear([255, 128, 0]), [0, 0, 0]]
        )
        scene = self.load("a.stl", binary_stl(header))
        self.assert_close(scene.materials[0].properties["color"], linear([255, 128, 0]))

    def test_meshlab_has_red_lowest_but_marks_a_colour(self):
        scene = self.load(
            "a.stl", binary_stl(b"COLOR=\x7f\x7f\x7f MATERIAL=", (0x801F, 0xFC00) * 2)
        )
        self.assert_close(face_colors(scene), [[1, 0, 0], [0, 0, 1]] * 2)

    def test_a_count_of_zero_is_repaired(self):
        self.assert_points(self.load("a.stl", binary_stl(count=0)), upright(CORNERS))
        self.assert_warned("counts no facets")

    def test_a_facet_that_is_not_finite_is_dropped(self):
        scene = self.load("a.stl", text_stl().replace("vertex 0.0", "vertex nan", 1))
        self.assertEqual(len(scene.meshes[0].triangles), 3)
        self.assert_warned("not finite")

    def test_damage_is_named(self):
        self.assert_refused("a.stl", binary_stl()[:-20], "cut short", "4 facets")
        self.assert_refused("a.stl", binary_stl(count=2**32 - 1), "cut short")
        self.assert_refused("a.stl", text_stl()[:70], "cut short")
        self.assert_refused("a.stl", text_stl().replace("2.0", "two"), "line 6", '"two"')
        self.assert_refused("a.stl", "<html>Not found</html>", "not STL")
        self.assert_refused("a.stl", "solid a\nendsolid a\n", "no faces")
        self.assert_refused("a.stl", "", "empty")

    def test_bytes_load_too(self):
        self.assert_points(lambent.load(text_stl().encode()), upright(CORNERS))
        self.assert_points(lambent.load(binary_stl(), format="stl"), upright(CORNERS))

    @needs_formats
    def test_real_files(self):
        counts = {"angle_block.STL": 704, "multibody.stl": 32, "20mm-xyz-cube.stl": 260}
        for name, count in counts.items():
            scene = self.load(FORMATS / "stl" / name)
            self.assertEqual(sum(len(mesh.triangles) for mesh in scene.meshes), count)
        twin = world_points(self.load(FORMATS / "fbx/blender_282_suzanne.obj"))
        self.assert_points(self.load(FORMATS / "stl/suzanne.stl"), twin, 1e-5)


def off(header="OFF\n4 4 0", vertex="", face=""):
    vertices = "".join(f"{x} {y} {z} {vertex}\n" for x, y, z in CORNERS)
    return f"{header}\n{vertices}" + "".join(f"3 {a} {b} {c} {face}\n" for a, b, c in FACES)


class OffTest(FormatCase):
    def test_every_spelling_gives_the_same_mesh(self):
        faces = b"".join(struct.pack(">5I", 3, *face, 0) for face in FACES)
        for contents in (
            off(),
            off("OFF4 4 0"),
            off("OFF 4 4"),
            off("4 4 6"),
            "\ufeff" + off("# made by hand\n\nOFF # so\n4 4 0", "# a vertex").replace("\n", "\r\n"),
            off("STNOFF\n4 4 0", "0 0 1 0.5 0.5"),
            off("4OFF\n4 4 0", "1"),
            b"OFF BINARY\n" + struct.pack(">3I12f", 4, 4, 0, *CORNERS.ravel()) + faces,
        ):
            with self.subTest(contents[:30]):
                scene = self.load("a.off", contents)
                self.assert_points(scene, CORNERS)
                self.assertEqual(scene.meshes[0].triangles.tolist(), FACES.tolist())
                self.assert_warned()

    def test_colours_run_to_one_or_to_255(self):
        for contents in (
            off(face="255 51 0"),
            off(face="1.0 0.2 0 0.75"),
            off("COFF\n4 4 0", "255 51 0 255"),
            off("STCOFF\n4 4 0", "1 0.2 0 0.5 0.5"),
        ):
            self.assert_close(face_colors(self.load("a.off", contents)), linear([255, 51, 0]))

    def test_a_concave_polygon_keeps_its_area(self):
        (mesh,) = self.load("a.off", "OFF\n4 1 0\n2 0 0\n1 1 0\n0 0 0\n1 0.5 0\n4 0 1 2 3\n").meshes
        a, b, c = mesh.positions[mesh.triangles].transpose(1, 0, 2)
        self.assertAlmostEqual(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2, 0.5)

    def test_without_faces_it_is_a_cloud(self):
        scene = self.load("a.off", "OFF\n2 0 0\n0 0 0\n1 0 0\n", point_size=0.5)
        self.assert_close(scene.bounds, [[-0.25] * 3, [1.25, 0.25, 0.25]])

    def test_damage_is_named(self):
        self.assert_refused("a.off", off().replace("3 1 2 3", "3 1 2 4"), "line 10", "no vertex 4")
        self.assert_refused("a.off", off("OFF\n4 5 0"), "cut short")
        self.assert_refused("a.off", off("OFF\n90000000 4 0"), "cut short")
        self.assert_refused("a.off", off("OFF\n4 9000000000 0"), "limit")
        self.assert_refused("a.off", "ply\n", "not OFF")

    @needs_formats
    def test_real_files(self):
        (mesh,) = self.load(FORMATS / "off/ballA.off").meshes
        self.assertEqual((len(mesh.positions), len(mesh.triangles)), (1900, 3796))
        self.assert_close(face_colors(self.load(FORMATS / "off/comments.off"))[0], [1, 0, 0])


if __name__ == "__main__":
    main()
