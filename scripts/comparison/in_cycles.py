"""Translates a case for Cycles and renders it. Runs inside Blender."""

import math
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import Matrix, Vector

from comparison import cases
from comparison.cases import Json
from comparison.cycles_nodes import cancel_cosine, make_material, make_world
from comparison.pictures import Picture, seed_file, write_pfm


def place(data: Any, position: Any = (0, 0, 0), direction: Any = (0, 0, -1)) -> Any:
    """Cameras and lights point down their own -Z."""
    back = -Vector(direction).normalized()
    right = Vector((0, 1, 0)).cross(back).normalized()
    rotation = Matrix((right, back.cross(right), back)).transposed()
    placed = bpy.data.objects.new("object", data)
    placed.matrix_world = Matrix.Translation(position) @ rotation.to_4x4()
    bpy.context.scene.collection.objects.link(placed)
    return placed


def add_camera(camera: Json) -> None:
    data = bpy.data.cameras.new("camera")
    data.sensor_fit = "VERTICAL"
    data.angle_y = math.radians(camera["fov"])
    if camera["aperture"] > 0:
        data.dof.use_dof = True
        data.dof.focus_distance = camera["focus_distance"]
        data.dof.aperture_fstop = data.lens / 1000 / camera["aperture"]
    view = Vector(camera["look_at"]) - Vector(camera["look_from"])
    bpy.context.scene.camera = place(data, camera["look_from"], view)


def add_shape(shape: Json) -> None:
    if shape["type"] == "sphere":
        # 20,480 triangles keep within 0.03% of the radius.
        bpy.ops.mesh.primitive_ico_sphere_add(
            subdivisions=6, radius=shape["radius"], location=shape["center"]
        )
        bpy.ops.object.shade_smooth()
        mesh = bpy.context.object.data
    else:
        corner, u, v = (Vector(shape[key]) for key in ("corner", "edge_u", "edge_v"))
        mesh = bpy.data.meshes.new("quad")
        mesh.from_pydata([corner, corner + u, corner + u + v, corner + v], [], [(0, 1, 2, 3)])
        place(mesh)
    mesh.materials.append(make_material(shape["material"]))


def add_light(light: Json) -> None:
    if "irradiance" in light:
        data = bpy.data.lights.new("light", "SUN")
        data.color, data.energy = light["irradiance"], 1
        data.angle = math.radians(light.get("diameter", 0))
    else:
        data = bpy.data.lights.new("light", light["type"].upper())
        # Its energy is the flux that it would have if it shone in all directions.
        data.color, data.energy = light["intensity"], 4 * math.pi
        data.shadow_soft_size = 0
    if light["type"] == "spot":
        data.spot_size = 2 * math.radians(cases.hard_edge_angle(light))
        data.spot_blend = 0
        cancel_cosine(data, Vector(light["direction"]).normalized())
    place(data, light.get("position", (0, 0, 0)), light.get("direction", (0, 0, -1)))


def configure(scene: Any) -> None:
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = cases.SIDE
    scene.render.use_persistent_data = True
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.image_settings.color_depth = "32"
    cycles = scene.cycles
    cycles.samples = cases.SAMPLES
    cycles.pixel_filter_type = "BOX"
    # Each of these trades bias for less noise, and is on by default.
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = cycles.light_sampling_threshold = 0
    for kind in ("max", "diffuse", "glossy", "transmission", "volume", "transparent_max"):
        setattr(cycles, f"{kind}_bounces", cases.MAX_DEPTH)


def render_picture(scratch: Path) -> Picture:
    # Python can read a render's pixels only from a file.
    bpy.context.scene.render.filepath = str(scratch)
    bpy.ops.render.render(write_still=True)
    rgba = numpy.reshape(bpy.data.images.load(str(scratch)).pixels[:], (-1, 4))
    scratch.unlink()
    return Picture(cases.SIDE, cases.SIDE, rgba[:, :3].ravel().tolist()).upside_down()


def render(case: str, folder: Path) -> None:
    description = cases.CASES[case]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    configure(scene)
    scene.world = make_world(description["environment"])
    add_camera(description["camera"])
    for shape in description["shapes"]:
        add_shape(shape)
    for light in description["lights"]:
        add_light(light)
    for seed in cases.SEEDS:
        scene.cycles.seed = seed
        write_pfm(seed_file(folder, seed), render_picture(folder / "render.exr"))
