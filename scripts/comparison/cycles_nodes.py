"""Translates materials and environments into Cycles's shader nodes. Runs inside Blender."""

from typing import Any

import bpy
import numpy

from comparison import cases
from comparison.cases import Json
from comparison.cycles_glass import RoughGlass
from comparison.cycles_graph import add_node, empty_tree


def surface(tree: Any, material: Json) -> Any:
    white = (1, 1, 1)
    match material["type"]:
        case "diffuse":
            return add_node(tree, "BsdfDiffuse", material["color"])[0]
        case "conductor":
            return add_node(tree, "BsdfGlossy", white, material["roughness"], distribution="GGX")[0]
        case "dielectric" if material["roughness"] > 0:
            return RoughGlass(tree, material["roughness"], material["ior"]).shader()
        case "dielectric":
            inputs = white, material["roughness"], material["ior"]
            return add_node(tree, "BsdfGlass", *inputs, distribution="GGX")[0]
        case "emissive":
            # Cycles's emitters shine from both sides.
            back = add_node(tree, "NewGeometry")["Backfacing"]
            front = add_node(tree, "Math", 1, back, operation="SUBTRACT")[0]
            return add_node(tree, "Emission", material["emission"], front)[0]
    raise ValueError(f"no translation for {material}")


def volume(tree: Any, interior: Json) -> Any:
    scattering = add_node(tree, "VolumeScatter", interior["scattering"], 1, interior["anisotropy"])
    # The node's colour is what it does not absorb.
    spared = [1 - coefficient for coefficient in interior["absorption"]]
    absorption = add_node(tree, "VolumeAbsorption", spared, 1)
    return add_node(tree, "AddShader", scattering[0], absorption[0])[0]


def make_material(material: Json) -> Any:
    made = bpy.data.materials.new("material")
    tree = empty_tree(made)
    if material["type"] == "volume":
        add_node(tree, "OutputMaterial", None, volume(tree, material["interior"]))
    else:
        add_node(tree, "OutputMaterial", surface(tree, material))
    return made


def cancel_cosine(spot: Any, axis: Any) -> None:
    """Cycles 3.4's spot is a disc, which dims with the cosine of the angle from its axis."""
    tree = empty_tree(spot)
    outwards = add_node(tree, "NewGeometry")["Incoming"]
    cosine = add_node(tree, "VectorMath", outwards, axis, operation="DOT_PRODUCT")["Value"]
    gain = add_node(tree, "Math", 1, cosine, operation="DIVIDE")[0]
    add_node(tree, "OutputLight", add_node(tree, "Emission", (1, 1, 1), gain)[0])


def map_color(tree: Any) -> Any:
    picture = cases.environment_map().upside_down()
    image = bpy.data.images.new("map", picture.width, picture.height, float_buffer=True)
    texels = numpy.reshape(picture.values, (-1, 3))
    image.pixels = numpy.pad(texels, ((0, 0), (0, 1)), constant_values=1).ravel().tolist()
    # Scenes keep Lambent's axes, but Cycles's maps have +Z at the top and +X in the middle.
    direction = add_node(tree, "TexCoord")["Generated"]
    components = [
        add_node(tree, "VectorMath", direction, axis, operation="DOT_PRODUCT")["Value"]
        for axis in ((0, 0, -1), (-1, 0, 0), (0, 1, 0))
    ]
    turned = add_node(tree, "CombineXYZ", *components)[0]
    return add_node(tree, "TexEnvironment", turned, image=image)[0]


def make_world(environment: Json) -> Any:
    world = bpy.data.worlds.new("world")
    tree = empty_tree(world)
    is_map = environment["type"] == "map"
    color = map_color(tree) if is_map else environment.get("color", (0, 0, 0))
    add_node(tree, "OutputWorld", add_node(tree, "Background", color, 1)[0])
    return world
