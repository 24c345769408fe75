"""An interior for Mitsuba 3. Each material becomes the cheapest plug-in that has its lobes."""

import math
from typing import Any

import mitsuba as mi
import numpy as np
from numpy.typing import NDArray

from peers.glb import Glb, Json, Part, emission, extension

LUMINANCE = (0.2126, 0.7152, 0.0722)


def rgb(color: list[float]) -> Json:
    return {"type": "rgb", "value": color[:3]}


def texture(texels: NDArray[np.float32]) -> Json:
    return {"type": "bitmap", "bitmap": mi.Bitmap(np.ascontiguousarray(texels)), "raw": True}


def linear_texels(file: bytes) -> NDArray[np.float32]:
    stream = mi.MemoryStream()
    stream.write(file)
    stream.seek(0)
    bitmap = mi.Bitmap(stream)
    return np.array(bitmap.convert(mi.Bitmap.PixelFormat.RGBA, mi.Struct.Type.Float32, False))


def scattering(material: Json, color: Json) -> Json:
    factors = material["pbrMetallicRoughness"]
    alpha = factors.get("roughnessFactor", 1) ** 2
    index = {"int_ior": extension(material, "ior").get("ior", 1.5), "ext_ior": 1.0}

    def glossy(kind: str, **parameters: object) -> Json:
        if alpha < 1e-3:
            return {"type": kind, **parameters}
        return {"type": f"rough{kind}", "distribution": "ggx", "alpha": alpha, **parameters}

    if extension(material, "transmission"):
        if extension(material, "volume"):
            return glossy("dielectric", specular_transmittance=color, **index)
        return {"type": "thindielectric", "specular_transmittance": color, **index}
    if factors.get("metallicFactor", 1) > 0.5:
        front = glossy("conductor", specular_reflectance=color)
    elif extension(material, "specular").get("specularFactor", 1) == 0:
        front = {"type": "diffuse", "reflectance": color}
    else:
        front = glossy("plastic", diffuse_reflectance=color, **index)
    return {"type": "twosided", "bsdf": front}


def bsdf(glb: Glb, material: Json) -> Json:
    factors = material["pbrMetallicRoughness"]
    color = factors.get("baseColorFactor", [1.0, 1.0, 1.0, 1.0])
    if "baseColorTexture" not in factors:
        return scattering(material, rgb(color))
    texels = linear_texels(glb.image(factors["baseColorTexture"]["index"])) * np.float32(color)
    opaque = scattering(material, texture(texels[..., :3]))
    if material.get("alphaMode") != "MASK":
        return opaque
    present = (texels[..., 3] >= material.get("alphaCutoff", 0.5)).astype(np.float32)
    return {"type": "mask", "opacity": texture(present), "bsdf": opaque}


def area(part: Part) -> float:
    a, b, c = (part.positions[part.triangles[:, corner]] for corner in range(3))
    return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2)


def mesh(name: str, part: Part, surface: Any, radiance: list[float]) -> Any:
    properties = mi.Properties()
    properties["bsdf"] = surface
    if any(radiance):
        # By default it would pick a dim lamp as often as a bright one.
        power = area(part) * float(np.dot(radiance, LUMINANCE))
        lamp = {"type": "area", "radiance": rgb(radiance), "sampling_weight": power}
        properties["emitter"] = mi.load_dict(lamp)
    made = mi.Mesh(
        name,
        len(part.positions),
        len(part.triangles),
        properties,
        has_vertex_normals=part.normals is not None,
        has_vertex_texcoords=part.uvs is not None,
    )
    arrays = mi.traverse(made)
    arrays["faces"] = part.triangles.ravel()
    arrays["vertex_positions"] = part.positions.ravel()
    if part.uvs is not None:
        arrays["vertex_texcoords"] = part.uvs.ravel()
    arrays.update()
    # New positions make it compute normals of its own, so the file's come after.
    if part.normals is not None:
        arrays["vertex_normals"] = part.normals.ravel()
        arrays.update()
    return made


def load_scene(glb: Glb, max_depth: int, roulette_depth: int) -> Any:
    materials = glb.json["materials"]
    surfaces = [mi.load_dict(bsdf(glb, material)) for material in materials]
    shapes = {
        f"part_{i}": mesh(str(i), part, surfaces[part.material], emission(materials[part.material]))
        for i, part in enumerate(glb.parts())
    }
    # Mitsuba counts a path's segments, which are one more than its scattering events.
    integrator = {"type": "path", "max_depth": max_depth + 1, "rr_depth": roulette_depth}
    return mi.load_dict({"type": "scene", "integrator": integrator, **shapes})


def load_sensor(glb: Glb, size: tuple[int, int], sampler: str, spp: int) -> Any:
    matrix, fov = glb.camera()
    film = {"type": "hdrfilm", "width": size[0], "height": size[1], "rfilter": {"type": "box"}}
    return mi.load_dict(
        {
            "type": "perspective",
            "fov": math.degrees(fov),
            "fov_axis": "y",
            "near_clip": 1e-3,
            # Its cameras look down +Z.
            "to_world": mi.ScalarTransform4f((matrix @ np.diag([-1, 1, -1, 1])).tolist()),
            "film": film,
            "sampler": {"type": sampler, "sample_count": spp},
        }
    )
