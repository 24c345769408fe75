"""A drinking glass that stands on y = 0, 11 cm tall, and the water in it. Units are metres."""

import math
from collections.abc import Sequence
from itertools import pairwise

from .formats import Mesh
from .vector import Vector

SIDES = 96
HEIGHT = 0.11
BASE = 0.012
LEVEL = 0.075
WALL = 0.0025

# A radius and a height. The solid is on the left of a line from one point to the next.
Point = tuple[float, float]


def _outer(height: float) -> Point:
    return 0.029 + 0.008 * height / HEIGHT, height


def _inner(height: float) -> Point:
    return _outer(height)[0] - WALL, height


def _turn(profile: Sequence[Point]) -> Mesh:
    """Each line of the profile becomes a band that is smooth around the axis."""
    mesh = Mesh()
    for start, end in pairwise(profile):
        first = len(mesh.positions)
        outwards, upwards = end[1] - start[1], start[0] - end[0]
        for side in range(SIDES):
            x, z = math.cos(math.tau * side / SIDES), -math.sin(math.tau * side / SIDES)
            for radius, height in start, end:
                mesh.positions.append(Vector(radius * x, height, radius * z))
                mesh.normals.append(Vector(outwards * x, upwards, outwards * z).normalized())
                mesh.uvs.append((side / SIDES, 1 - height / HEIGHT))
            here, ahead = first + 2 * side, first + 2 * ((side + 1) % SIDES)
            if start[0] > 0:
                mesh.triangles.append((here, ahead, ahead + 1))
            if end[0] > 0:
                mesh.triangles.append((here, ahead + 1, here + 1))
    return mesh


def make_glass() -> Mesh:
    inside = [_inner(HEIGHT), _inner(LEVEL), _inner(BASE), (0, BASE)]
    return _turn([(0, 0), _outer(0), _outer(HEIGHT), *inside])


def make_water() -> Mesh:
    """Its sides and bottom coincide with the glass, so no air lies between them."""
    return _turn([(0, BASE), _inner(BASE), _inner(LEVEL), (0, LEVEL)])
