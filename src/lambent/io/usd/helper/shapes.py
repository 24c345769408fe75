"""Polygons for USD's implicit shapes."""

from dataclasses import dataclass

import numpy as np
from pxr import Usd
from reply import Array

SHAPES = ("Capsule", "Capsule_1", "Cone", "Cube", "Cylinder", "Cylinder_1", "Plane", "Sphere")
SECTORS = 64


@dataclass
class Polygons:
    positions: Array
    face_sizes: Array
    corners: Array
    normals: Array | None = None  # For each vertex.


def revolved(profile: list[tuple[float, float, float, float]]) -> Polygons:
    """Turns rows of radius, z and their normal about Z. Two rows in one place make an edge."""
    rows = np.array(profile)
    angles = np.arange(SECTORS) * (2 * np.pi / SECTORS)

    def rings(radius: Array, z: Array) -> Array:
        x, y = np.outer(radius, np.cos(angles)), np.outer(radius, np.sin(angles))
        return np.stack([x, y, np.outer(z, np.ones(SECTORS))], axis=-1).reshape(-1, 3)

    bands = np.flatnonzero((rows[1:, :2] != rows[:-1, :2]).any(axis=1))[:, np.newaxis] * SECTORS
    here = bands + np.arange(SECTORS)
    beside = bands + (np.arange(SECTORS) + 1) % SECTORS
    corners = np.stack([here, beside, beside + SECTORS, here + SECTORS], axis=-1).ravel()
    positions, normals = rings(rows[:, 0], rows[:, 1]), rings(rows[:, 2], rows[:, 3])
    return Polygons(positions, np.full(len(corners) // 4, 4), corners, normals)


def capsule(bottom: float, top: float, height: float) -> Polygons:
    rises = np.linspace(0, np.pi / 2, SECTORS // 4 + 1)
    arc = [(float(np.cos(rise)), float(np.sin(rise))) for rise in rises]
    lower = [(bottom * out, -height / 2 - bottom * up, out, -up) for out, up in reversed(arc)]
    return revolved(lower + [(top * out, height / 2 + top * up, out, up) for out, up in arc])


def frustum(bottom: float, top: float, height: float) -> Polygons:
    low, high, side = -height / 2, height / 2, (height, bottom - top)
    base = [(0.0, low, 0.0, -1.0), (bottom, low, 0.0, -1.0)]
    lid = [(top, high, 0.0, 1.0), (0.0, high, 0.0, 1.0)]
    return revolved([*base, (bottom, low, *side), (top, high, *side), *lid])


def cube(size: float) -> Polygons:
    positions = np.array([[i & 1, i >> 1 & 1, i >> 2] for i in range(8)]) * size - size / 2
    faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]
    return Polygons(positions, np.full(6, 4), np.ravel(faces))


def plane(across: float, along: float) -> Polygons:
    square = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
    return Polygons(square * [across / 2, along / 2, 0], np.array([4]), np.arange(4))


def polygons_of_shape(prim: Usd.Prim, time: Usd.TimeCode) -> Polygons:
    def get(name: str) -> float:
        return float(prim.GetAttribute(name).Get(time))

    kind = prim.GetTypeName()
    if kind == "Cube":
        return cube(get("size"))
    if kind == "Sphere":
        return capsule(get("radius"), get("radius"), 0)
    axis = "XYZ".index(prim.GetAttribute("axis").Get(time))
    if kind == "Plane":
        # Its width runs along X, or along Z if it faces X.
        shape = (
            plane(get("width"), get("length")) if axis == 2 else plane(get("length"), get("width"))
        )
    else:
        radii = ("radiusBottom", "radiusTop") if kind.endswith("_1") else ("radius", "radius")
        make = capsule if kind.startswith("Capsule") else frustum
        shape = make(get(radii[0]), 0 if kind == "Cone" else get(radii[1]), get("height"))
    shape.positions = np.roll(shape.positions, axis + 1, axis=1)
    if shape.normals is not None:
        shape.normals = np.roll(shape.normals, axis + 1, axis=1)
    return shape
