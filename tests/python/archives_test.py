"""3MF, and ZIP archives that hold a model."""

import struct
import time

import numpy as np
from data_sets import TINY
from format_support import (
    FORMATS,
    FormatCase,
    front_view,
    linear,
    needs_formats,
    picture,
    upright,
    zipped,
)
from support import main

import lambent

RELATIONSHIPS = """<Relationships><Relationship Target="/3D/a.model"
  Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"""
SQUARE = np.array([[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1]])


def square(number=1, attributes="", first="", second=""):
    """Once upright, it faces +Z."""
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in SQUARE)
    return f"""<object id="{number}" {attributes}><mesh><vertices>{vertices}</vertices><triangles>
      <triangle v1="0" v2="1" v3="2" {first}/><triangle v1="0" v2="2" v3="3" {second}/>
      </triangles></mesh></object>"""


def group(number, *components):
    return f'<object id="{number}"><components>{"".join(components)}</components></object>'


def model(resources, build='<item objectid="1"/>', attributes='unit="meter"'):
    return f"<model {attributes}><resources>{resources}</resources><build>{build}</build></model>"


def package(*parts, files=None, **more):
    return zipped(
        {"_rels/.rels": RELATIONSHIPS, "3D/a.model": model(*parts, **more)} | (files or {})
    )


class ThreeMfTest(FormatCase):
    def test_it_stands_upright_in_metres(self):
        for unit, metres in {"": 1e-3, 'unit="inch"': 0.0254, 'unit="micron"': 1e-6}.items():
            scene = self.load("a.3mf", package(square(), attributes=unit))
            self.assert_points(scene, upright(SQUARE) * metres, 1e-12)
        self.assert_points(self.load("a.zip", package(square())), upright(SQUARE))
        self.assert_points(lambent.load(package(square())), upright(SQUARE))

    def test_what_a_slicer_does_not_print_is_not_drawn(self):
        config = """<config><object id="1"><volume firstid="1" lastid="1">
          <metadata key="volume_type" value="SupportBlocker"/></volume></object></config>"""
        files = {"Metadata/Slic3r_PE_model.config": config}
        scene = self.load("a.3mf", package(square(first='paint_color="8"'), files=files))
        self.assert_points(scene, upright(SQUARE[:3]))
        self.assert_warned("painted")

    def test_xml_that_is_out_of_proportion_to_its_package_is_refused(self):
        self.assert_refused("a.3mf", package(square() + "<a/>" * 5_000_000), "XML elements")

    def test_components_and_items_share_meshes_across_files(self):
        turned = (
            '<component p:path="/3D/B.model" objectid="7" transform="0 1 0 -1 0 0 0 0 1 5 0 0"/>'
        )
        items = '<item objectid="1"/><item objectid="1" transform="2 0 0 0 2 0 0 0 2 0 0 9"/>'
        files = {"3D/b.model": model(square(7) + square(8), "")}
        scene = self.load("a.3mf", package(group(1, turned), items, files=files))
        self.assertEqual((len(scene.meshes), len(scene.instances)), (1, 2))
        inner = SQUARE[:, [1, 0, 2]] * [-1, 1, 1] + [5, 0, 0]
        self.assert_points(scene, upright(np.vstack([inner, 2 * inner + [0, 0, 9]])))

    def halves(self, resources, **more):
        """The colours of the first triangle and of the second."""
        albedo = front_view(self.load("a.3mf", package(resources, **more)), (2, 2))
        return albedo[1, 1], albedo[0, 0]

    def test_a_triangle_has_its_own_property_or_its_objects(self):
        groups = """<basematerials id="2"><base name="oak" displaycolor="#C86432"/></basematerials>
          <m:colorgroup id="3"><m:color color="#000000"/><m:color color="#0080FFFF"/>
          </m:colorgroup>"""
        found = self.halves(groups + square(1, 'pid="2" pindex="0"', second='pid="3" p1="1"'))
        self.assert_close(found, linear([[200, 100, 50], [0, 128, 255]]), 1e-4)

    def test_composites_and_layers_are_mixed(self):
        groups = """<basematerials id="2"><base displaycolor="#FF0000"/>
          <base displaycolor="#0000FF"/></basematerials>
          <m:compositematerials id="3" matid="2" matindices="0 1"><m:composite values="0.75 0.25"/>
          </m:compositematerials>
          <m:colorgroup id="4"><m:color color="#00FF0033"/></m:colorgroup>
          <m:multiproperties id="5" pids="2 4"><m:multi pindices="1 0"/></m:multiproperties>"""
        found = self.halves(groups + square(1, "", 'pid="3" p1="0"', 'pid="5" p1="0"'))
        self.assert_close(found, [[0.75, 0, 0.25], [0, 0.2, 0.8]], 1e-4)

    def test_a_texture_stands_upright(self):
        points = "".join(
            f'<m:tex2coord u="{u}" v="{v}"/>' for u, v in [(0, 0), (1, 0), (1, 1), (0, 1)]
        )
        resources = f"""<m:texture2d id="2" path="/3D/Textures/t.png" filter="nearest"/>
          <m:texture2dgroup id="3" texid="2">{points}</m:texture2dgroup>"""
        resources += square(1, "", 'pid="3" p1="0" p2="1" p3="2"', 'pid="3" p1="0" p2="2" p3="3"')
        texels = [[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [50, 100, 200]]]
        scene = self.load("a.3mf", package(resources, files={"3D/Textures/t.png": picture(texels)}))
        self.assert_close(front_view(scene, (2, 2)), linear(texels), 0.005)
        self.assert_refused("a.3mf", package(resources), "cannot find", "t.png")

    def test_a_slicers_modifiers_are_not_drawn(self):
        parts = group(1, '<component objectid="2"/><component objectid="3"/>')
        scene = self.load("a.3mf", package(square(2) + square(3, 'type="other"') + parts))
        self.assertEqual(len(scene.instances), 1)

    def test_damage_is_named(self):
        self.assert_refused("a.3mf", package(square().replace('v3="3"', 'v3="4"')), 'id="1"', "v3")
        self.assert_refused("a.3mf", package(square(2)), "no resource with the id 1")
        self.assert_refused("a.3mf", package(group(1, '<component objectid="1"/>')), "itself")
        self.assert_refused("a.3mf", package(square()[:-20]), "not XML")
        self.assert_refused("a.3mf", package(square())[:-30], "cut short")
        lattice = 'requiredextensions="b" xmlns:b="beamlattice/2017/02"'
        self.assert_refused("a.3mf", package(square(), attributes=lattice), "beamlattice")

    def test_components_that_multiply_are_refused_at_once(self):
        levels = "".join(group(i, f'<component objectid="{i + 1}"/>' * 2) for i in range(1, 40))
        self.assert_refused("a.3mf", package(levels + square(40)), "instances", "limit")

    @needs_formats
    def test_real_files(self):
        self.assert_close(
            self.load(FORMATS / "3mf/box.3mf").bounds, [[0, 0, -0.02], [0.01, 0.03, 0]]
        )
        cylinders = self.load(FORMATS / "3mf/multiple_cylinders.3mf")
        self.assertEqual((len(cylinders.meshes), len(cylinders.instances)), (1, 6))
        colors = self.load(FORMATS / "3mf/pyramid_vertexcolor.3mf").meshes[0].colors
        self.assertEqual(len(np.unique(colors, axis=0)), 4)


CARD = (
    "mtllib a.mtl\nusemtl skin\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n"
)
TRIANGLE = "solid\nfacet\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 1\nendloop\nendsolid\n"
ORANGE = (200, 100, 50)


def textured(texture, folder=""):
    return {f"{folder}a.obj": CARD, f"{folder}a.mtl": f"newmtl skin\nmap_Kd {texture}\n"}


class ZipTest(FormatCase):
    def test_a_textured_copy_is_preferred_and_what_is_left_out_is_named(self):
        files = {"a.stl": TRIANGLE, "obj/t.png": picture([[ORANGE]]), "docs.zip": "PK damaged"}
        scene = self.load("a.zip", zipped(files | textured("t.png", "obj/")))
        self.assert_close(front_view(scene, (1, 1)), linear(ORANGE), 0.003)
        self.assert_warned()
        self.load("a.zip", zipped({"a.stl": TRIANGLE, "lid/a.stl": TRIANGLE, "textures/t.png": ""}))
        self.assert_warned("lid/a.stl", "names none")

    def assert_orange(self, files):
        scene = self.load("a.zip", zipped(files))
        self.assert_close(front_view(scene, (1, 1))[0, 0], linear(ORANGE), 0.005)
        self.assertEqual([each.name for each in self.folder.iterdir()], ["a.zip"])

    def test_textures_are_found_as_sketchfab_leaves_them(self):
        orange, black = picture([[ORANGE]]), picture([[(0, 0, 0)]])
        self.assert_orange(textured("maps/é 1.png") | {"maps/é 1.png": orange, "é 1.png": black})
        self.assert_warned()
        self.assert_orange(textured(r"C:\art\Skin.PNG", "source/") | {"textures/skin.png": orange})
        self.assert_orange(
            textured(r"..\oak\a.png") | {"x/elm/a.png": black, "y/oak/a.png": orange}
        )
        inner = zipped(textured("old oak.tga"))
        self.assert_orange(
            {"source/a.zip": inner, "textures/old_oak.tga.png": orange, "__MACOSX/._b.obj": "x"}
        )
        self.assert_warned("old_oak.tga.png")
        self.assert_refused(
            "a.zip", zipped(textured("a.png") | {"x/a.png": black, "y/a.png": orange}), "could mean"
        )

    def test_no_reference_leaves_the_archive(self):
        secret = self.write("secret.png", picture([[ORANGE]]))
        for name in (secret, "../secret.png", "secret.png"):
            self.assert_refused(
                "a.zip", zipped(textured(name)), "cannot find", asset_root=self.folder
            )

    def test_its_model_is_turned_once(self):
        corners = [[0, 0, 0], [1, 0, 0], [0, 0, 1]]
        self.assert_points(self.load("a.zip", zipped({"a.stl": TRIANGLE})), upright(corners))
        self.assert_points(self.load("a.zip", model_up="z"), upright(corners))
        self.assert_points(self.load("a.zip", model_up="y"), corners)

    def test_one_of_several_models_is_chosen_or_asked_for(self):
        card = CARD.split("skin\n")[1]
        self.assertEqual(
            len(self.load("a.zip", zipped({"a.stl": TRIANGLE, "a.obj": card})).meshes[0].triangles),
            2,
        )
        self.assert_warned()
        self.load("a.zip", zipped({"a.stl": TRIANGLE, "parts/b.obj": card}))
        self.assert_warned('not "parts/b.obj"')
        self.assert_refused(
            "a.zip", zipped({"a.stl": TRIANGLE, "b.stl": TRIANGLE}), "--scene", "b.stl"
        )
        self.assertEqual(self.load("a.zip", scene="b.stl").instances[0].name, "b")
        self.assert_warned()

    def test_an_archive_without_a_model_says_what_it_has(self):
        self.assert_refused(
            "a.zip", zipped({"source/a.blend": "x"}), "a.blend", "export_scene.gltf"
        )
        self.assert_refused("a.zip", zipped({"source/a.rar": "x"}), "a.rar", "unpack")
        self.assert_refused("a.zip", zipped({"a.png": "x"}), "no model")
        self.assert_refused("a.zip", "<html>", "not a ZIP")

    def test_stated_sizes_are_checked_before_and_while_expanding(self):
        def stating(size):
            data = bytearray(zipped({"a.stl": TRIANGLE + " " * 100000}))
            for offset in (22, data.index(b"PK\1\2") + 24):
                struct.pack_into("<I", data, offset, size)
            return bytes(data)

        start = time.monotonic()
        self.assert_refused("a.zip", stating(2**32 - 2), "expanded", "limit")
        self.assertLess(time.monotonic() - start, 1)
        self.assert_refused("a.zip", stating(200), "a.stl")

    def test_a_batch_takes_it_and_notices_a_change(self):
        self.write("in/a.zip", zipped(textured("t.png") | {"t.png": picture([[ORANGE]])}))
        self.write("in/b.blend", "BLENDER")
        self.assertEqual(self.count_made(*TINY, "in"), 2)
        self.assertEqual(self.statuses(), {"in/a.zip": "ok", "in/b.blend": "skipped"})
        self.assertEqual(self.count_made(*TINY, "in"), 0)
        self.write("in/a.zip", zipped(textured("t.png") | {"t.png": picture([[(1, 2, 3)]])}))
        self.assertEqual(self.count_made(*TINY, "in"), 2)


if __name__ == "__main__":
    main()
