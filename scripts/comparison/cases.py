"""The scenes, in Lambent's format. The other renderers translate them."""

import math
from typing import Any

from comparison.pictures import Picture

Json = dict[str, Any]

SIDE = 48
SAMPLES = 128
SEEDS = range(8)
MAX_DEPTH = 64
MAP_FILE = "map.pfm"


def diffuse(*color: float) -> Json:
    return {"type": "diffuse", "color": color}


def emissive(*radiance: float) -> Json:
    return {"type": "emissive", "emission": radiance}


def conductor(roughness: float) -> Json:
    # White, because no two of the renderers share a Fresnel term for metal.
    return {"type": "conductor", "roughness": roughness, "multiple_scattering": False}


def dielectric(roughness: float) -> Json:
    return {"type": "dielectric", "ior": 1.5, "roughness": roughness, "multiple_scattering": False}


def sphere(material: Json, center: tuple[float, ...] = (0, 1.05, 0), radius: float = 1) -> Json:
    return {"type": "sphere", "center": center, "radius": radius, "material": material}


def level_square(corner: tuple[float, ...], side: float, material: Json, *, up: bool) -> Json:
    along_x, along_z = (side, 0, 0), (0, 0, side)
    edge_u, edge_v = (along_z, along_x) if up else (along_x, along_z)
    edges = {"edge_u": edge_u, "edge_v": edge_v}
    return {"type": "quad", "corner": corner, **edges, "material": material}


CAMERA = {"look_from": (0.8, 2.6, 5), "look_at": (0, 0.8, 0), "fov": 34, "aperture": 0}
FLOOR = level_square((-3, 0, -3), 6, diffuse(0.6, 0.55, 0.45), up=True)
BALL = sphere(diffuse(0.8, 0.35, 0.2))
# Emitters stay out of view, where they would outweigh all that they light.
PANEL = level_square((-3, 4.5, -1), 3, emissive(7, 7, 7), up=False)
SMALL_PANEL = level_square((-2.5, 4, 1), 1, emissive(60, 50, 40), up=False)
GLOBE = sphere(emissive(60, 50, 40), (-2, 4, 1.5), 0.5)
FOG = {"scattering": (1.2, 1.6, 2), "absorption": (0.4, 0.15, 0.05), "anisotropy": 0.5}
POINT = {"type": "point", "position": (-2, 4, 2), "intensity": (60, 50, 40)}
CONE = {"direction": (2, -3.4, -2), "inner_angle": 21.7, "outer_angle": 22}
DISTANT = {"type": "directional", "direction": (1, -1.2, -0.4), "irradiance": (3, 2.6, 2.2)}


def scene(*shapes: Json, light: Json | None = None, **members: Json) -> Json:
    return {
        "version": 1,
        "camera": CAMERA,
        "environment": {"type": "none"},
        "shapes": [FLOOR, *shapes],
        "lights": [light] if light else [],
        "render": {"size": (SIDE, SIDE), "spp": SAMPLES, "max_depth": MAX_DEPTH, "filter": "box"},
        **members,
    }


def softly_lit(*shapes: Json, **camera: float) -> Json:
    surroundings = {"type": "constant", "color": (0.15, 0.2, 0.3)}
    return scene(PANEL, *shapes, environment=surroundings, camera=CAMERA | camera)


CASES = {
    "diffuse": softly_lit(BALL),
    "smooth conductor": softly_lit(sphere(conductor(0))),
    "rough conductor": softly_lit(sphere(conductor(0.4))),
    "smooth dielectric": softly_lit(sphere(dielectric(0))),
    "rough dielectric": softly_lit(sphere(dielectric(0.4))),
    "medium": softly_lit(sphere({"type": "volume", "interior": FOG})),
    "quad light": scene(BALL, SMALL_PANEL),
    "sphere light": scene(BALL, GLOBE),
    "point light": scene(BALL, light=POINT),
    "spot light": scene(BALL, light=POINT | CONE | {"type": "spot"}),
    "directional light": scene(BALL, light=DISTANT),
    "sun": scene(BALL, light=DISTANT | {"type": "sun", "diameter": 10}),
    "environment map": scene(sphere(conductor(0)), environment={"type": "map", "file": MAP_FILE}),
    "depth of field": softly_lit(BALL, aperture=0.6, focus_distance=3),
}


def environment_map() -> Picture:
    """Coarse and without symmetry, so that a turn, a mirroring or half a texel's shift shows."""
    width, height = 16, 8
    values: list[float] = []
    for y in range(height):
        for x in range(width):
            if y in (0, height - 1):
                # Cycles blends each pole with the other.
                values += (0.4, 0.4, 0.4)
            elif (x, y) == (2, 2):
                values += (12, 10, 7)
            else:
                values += (0.1 + x / width, 0.2 + 0.5 * ((x + y) % 2), 1 - y / height)
    return Picture(width, height, values)


def hard_edge_angle(spot: Json) -> float:
    """In degrees, of the cone without falloff that gives as much light as glTF's with it."""
    inner, outer = (math.cos(math.radians(spot[key])) for key in ("inner_angle", "outer_angle"))
    # The falloff is the square of a ramp in the cosine, so its mean is a third.
    return math.degrees(math.acos(inner + (outer - inner) / 3))
