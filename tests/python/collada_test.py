"""COLLADA."""

import numpy as np
from format_support import (
    FORMATS,
    SQUARE,
    TEXELS,
    FormatCase,
    front_view,
    linear,
    needs_formats,
    picture,
    quarters,
    upright,
)
from support import main


def source(name, values, *parameters):
    values = np.ravel(values)
    kind = (
        "Name"
        if parameters == ("JOINT",)
        else "IDREF"
        if parameters == ("MORPH_TARGET",)
        else "float"
    )
    stride = 16 if parameters == ("TRANSFORM",) else len(parameters)
    types = "float4x4" if stride == 16 else kind
    params = "".join(f'<param name="{each}" type="{types}"/>' for each in parameters)
    return f"""<source id="{name}"><{kind}_array id="{name}-a" count="{len(values)}">
      {" ".join(map(str, values))}</{kind}_array>
      <technique_common>
      <accessor source="#{name}-a" count="{len(values) // stride}" stride="{stride}">{params}
      </accessor></technique_common></source>"""


def geometry(name, points):
    return f"""<geometry id="{name}"><mesh>{source(f"{name}-p", points, *"XYZ")}
      <vertices id="{name}-v"><input semantic="POSITION" source="#{name}-p"/></vertices>
      <polylist count="1" material="slot"><input semantic="VERTEX" source="#{name}-v" offset="0"/>
      <vcount>4</vcount><p>0 1 2 3</p></polylist></mesh></geometry>"""


def collada(nodes, asset="", libraries=""):
    return f"""<?xml version="1.0"?><COLLADA version="1.4.1"><asset>{asset}</asset>{libraries}
      <library_geometries>{geometry("square", SQUARE)}{geometry("wide", SQUARE * [3, 1, 1])}
      </library_geometries>
      <library_visual_scenes><visual_scene id="s">{nodes}</visual_scene></library_visual_scenes>
      <scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


CARD = '<instance_geometry url="#square"/>'


class ColladaTest(FormatCase):
    def test_hierarchy_instances_unit_and_up_axis(self):
        nodes = f'<node id="a"><translate>0 0 5</translate>{CARD}'
        nodes += f'<node id="b"><scale>2 2 2</scale>{CARD}</node></node>'
        expected = (np.vstack([SQUARE, 2 * SQUARE]) + np.array([0, 0, 5])) * 0.1
        scene = self.load("a.dae", collada(nodes, '<unit meter="0.1"/><up_axis>Z_UP</up_axis>'))
        self.assertEqual((len(scene.meshes), len(scene.instances)), (1, 2))
        self.assert_points(scene, upright(expected))
        self.assert_warned()
        self.assert_points(self.load("a.dae", model_up="y"), expected)

    def test_a_skin_follows_its_animated_joint(self):
        libraries = f"""<library_controllers><controller id="c"><skin source="#square">
          {source("j", ["joint"], "JOINT")}{source("m", np.eye(4), "TRANSFORM")}
          {source("w", [1], "WEIGHT")}
          <joints><input semantic="JOINT" source="#j"/>
          <input semantic="INV_BIND_MATRIX" source="#m"/></joints>
          <vertex_weights count="4"><input semantic="JOINT" source="#j" offset="0"/>
          <input semantic="WEIGHT" source="#w" offset="1"/>
          <vcount>1 1 1 1</vcount><v>0 0 0 0 0 0 0 0</v></vertex_weights></skin></controller>
          </library_controllers>
          <library_animations><animation id="rise">{source("t", [0, 2], "TIME")}
          {source("y", [0, 8], "Y")}
          <sampler id="p"><input semantic="INPUT" source="#t"/>
          <input semantic="OUTPUT" source="#y"/></sampler>
          <channel source="#p" target="joint/move.Y"/></animation></library_animations>"""
        nodes = """<node id="joint" sid="joint" type="JOINT"><translate sid="move">1 0 0</translate>
          </node>
          <node id="skin"><instance_controller url="#c"><skeleton>#joint</skeleton>
          </instance_controller></node>"""
        self.assert_points(
            self.load("a.dae", collada(nodes, libraries=libraries)), SQUARE + np.array([1, 0, 0])
        )
        self.assert_points(self.load("a.dae", at=0.5), SQUARE + np.array([1, 2, 0]))

    def test_a_texture_finds_its_coordinates_however_they_are_named_and_numbered(self):
        self.write("t.png", picture(np.kron(TEXELS, np.ones((64, 64, 1)))))
        libraries = """<library_images><image id="i"><init_from>
          t.png
          </init_from></image></library_images><library_effects><effect id="e"><profile_COMMON>
          <technique sid="t"><lambert><diffuse><texture texture="i" texcoord="CHANNEL1"/></diffuse>
          </lambert></technique></profile_COMMON></effect></library_effects><library_materials>
          <material id="m"><instance_effect url="#e"/></material></library_materials>"""
        for number, is_bound in ((0, False), (0, True), (1, True)):
            binding = f'<bind_vertex_input semantic="CHANNEL1" input_set="{number}"/>' * is_bound
            nodes = f"""<node id="a"><instance_geometry url="#square"><bind_material>
              <technique_common><instance_material symbol="slot" target="#m">{binding}
              </instance_material></technique_common></bind_material></instance_geometry></node>"""
            uvs = source("uv", (SQUARE[:, :2] + 1) // 2, *"ST")
            inputs = f'<input semantic="TEXCOORD" source="#uv" offset="0" set="{number}"/>'
            text = collada(nodes, libraries=libraries).replace("<mesh>", "<mesh>" + uvs, 1)
            text = text.replace("<vcount>", inputs + "<vcount>", 1)
            self.assert_close(quarters(self.load("a.dae", text)), linear(TEXELS), 0.003)

    def test_copies_of_a_rig_and_of_a_lamp_keep_their_places(self):
        def skin(k):
            return f"""<controller id="c{k}"><skin source="#square">
              {source(f"j{k}", ["bone"], "JOINT")}{source(f"m{k}", np.eye(4), "TRANSFORM")}
              {source(f"w{k}", [1], "WEIGHT")}<joints><input semantic="JOINT" source="#j{k}"/>
              <input semantic="INV_BIND_MATRIX" source="#m{k}"/></joints><vertex_weights count="4">
              <input semantic="JOINT" source="#j{k}" offset="0"/>
              <input semantic="WEIGHT" source="#w{k}" offset="1"/>
              <vcount>1 1 1 1</vcount><v>0 0 0 0 0 0 0 0</v></vertex_weights></skin></controller>"""

        def rig(x):
            return f"""<node id="rig{x}"><translate>{x} 0 0</translate><instance_node url="#lamp"/>
              <node id="bone{x}" sid="bone" type="JOINT"/><node id="skin{x}">
              <instance_controller url="#c{x}"><skeleton>#bone{x}</skeleton></instance_controller>
              </node></node>"""

        libraries = f"""<library_controllers>{skin(0)}{skin(5)}</library_controllers>
          <library_lights><light id="l"><technique_common><point><color>1 1 1</color></point>
          </technique_common></light></library_lights><library_nodes><node id="lamp">
          <instance_light url="#l"/></node></library_nodes>"""
        scene = self.load("a.dae", collada(rig(0) + rig(5), libraries=libraries))
        self.assert_points(scene, np.vstack([SQUARE, SQUARE + np.array([5, 0, 0])]))
        self.assertEqual({each.properties["position"][0] for each in scene.point_lights}, {0, 5})

    def test_utf_16_white_space_and_lost_parts(self):
        nodes = f'<node id="a">{CARD}<instance_node url="other.dae#wheel"/></node>'
        text = collada(nodes, "<up_axis>\n Z_UP\n</up_axis>")
        self.assert_points(self.load("a.dae", text.encode("utf-16")), upright(SQUARE))
        self.assert_warned("other files")

    def test_a_morph_has_its_weight(self):
        libraries = f"""<library_controllers><controller id="c">
          <morph source="#square" method="NORMALIZED">
          {source("t", ["wide"], "MORPH_TARGET")}{source("w", [0.25], "MORPH_WEIGHT")}<targets>
          <input semantic="MORPH_TARGET" source="#t"/><input semantic="MORPH_WEIGHT" source="#w"/>
          </targets></morph></controller></library_controllers>"""
        scene = self.load("a.dae", collada(f'<node id="a">{CARD}</node>', libraries=libraries))
        self.assert_points(scene, SQUARE * [1.5, 1, 1])
        nodes = '<node id="a"><instance_controller url="#c"/></node>'
        self.assert_points(
            self.load("a.dae", collada(nodes, libraries=libraries)), SQUARE * [1.5, 1, 1]
        )
        self.assert_points(
            self.load(
                "a.dae", collada(nodes, libraries=libraries.replace("NORMALIZED", "RELATIVE"))
            ),
            SQUARE * [1.75, 1.25, 1.25],
        )
        libraries += f"""<library_animations><animation id="widen">{source("times", [0, 2], "TIME")}
          {source("x", [0, 1], "X")}
          <sampler id="p"><input semantic="INPUT" source="#times"/>
          <input semantic="OUTPUT" source="#x"/></sampler>
          <channel source="#p" target="w(0)"/></animation></library_animations>"""
        self.assert_points(
            self.load("a.dae", collada(nodes, libraries=libraries), at=1.5), SQUARE * [2.5, 1, 1]
        )
        self.assert_warned()

    @needs_formats
    def test_real_files(self):
        cube = self.load(FORMATS / "dae/blue_cube.dae")
        self.assert_close(cube.materials[0].properties["color"], [0, 0.0516, 0.379], 1e-3)
        # Blender's camera is 49.13 degrees wide, at 16:9.
        self.assert_close(
            [*cube.camera.look_from, cube.camera.fov], [7.481, 5.344, 6.508, 28.84], 0.01
        )
        lights = self.load(FORMATS / "dae/lights.dae")
        self.assertEqual((len(lights.point_lights), len(lights.suns)), (3, 1))
        drill = self.load(FORMATS / "dae/cordless_drill/meshes/cordless_drill.dae")
        self.assert_warned()
        albedo = front_view(drill, (32, 32), height=0.3)
        self.assertGreater((albedo[..., 0] > 4 * albedo[..., 1]).sum(), 10, "it is partly red")


if __name__ == "__main__":
    main()
