"""Renders an interior in clay with Cycles. Runs inside Blender."""

from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from peers.glb import Glb, Json, Part, emission


def clay(material: Json) -> Any:
    """A lamp stays a lamp, though here it shines from both sides."""
    made = bpy.data.materials.new("clay")
    made.use_nodes = True
    nodes, radiance = made.node_tree.nodes, emission(material)
    shader = nodes.new("ShaderNodeEmission" if any(radiance) else "ShaderNodeBsdfDiffuse")
    shader.inputs["Color"].default_value = (*radiance, 1) if any(radiance) else (0.6, 0.6, 0.6, 1)
    made.node_tree.links.new(shader.outputs[0], nodes["Material Output"].inputs["Surface"])
    return made


def add(data: Any) -> Any:
    added = bpy.data.objects.new("object", data)
    bpy.context.scene.collection.objects.link(added)
    return added


def add_part(part: Part, material: Any) -> None:
    mesh = bpy.data.meshes.new("part")
    mesh.from_pydata(part.positions.tolist(), [], part.triangles.tolist())
    mesh.polygons.foreach_set("use_smooth", [part.normals is not None] * len(part.triangles))
    mesh.materials.append(material)
    add(mesh)


def set_up(glb: Glb, size: tuple[int, int], max_depth: int, threads: int) -> Any:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    materials = [clay(material) for material in glb.json["materials"]]
    for part in glb.parts():
        add_part(part, materials[part.material])
    scene, camera = bpy.context.scene, bpy.data.cameras.new("camera")
    matrix, fov = glb.camera()
    camera.sensor_fit, camera.clip_start, camera.clip_end = "VERTICAL", 1e-3, 1e4
    camera.angle_y = fov
    scene.camera = add(camera)
    scene.camera.matrix_world = Matrix(matrix.tolist())
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.threads_mode, scene.render.threads = "FIXED", threads
    cycles = scene.cycles
    cycles.debug_use_spatial_splits = True
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.sample_clamp_indirect = cycles.light_sampling_threshold = 0
    # It does not count the first scattering event as a bounce.
    cycles.max_bounces = cycles.diffuse_bounces = max_depth - 1
    # It adds one to this, so roulette spares three events. In a closed room both programs then
    # trace nine rays a sample.
    cycles.min_light_bounces = 1
    return scene


def render(file: str, size: tuple[int, int], spp: int, max_depth: int, threads: int) -> None:
    set_up(Glb(Path(file)), size, max_depth, threads).cycles.samples = spp
    bpy.ops.render.render()
