"""A trefoil knot that stands on y = 0 and faces +Z, about two units tall."""

import math

from .formats import Mesh
from .vector import Vector

RINGS = 256
SIDES = 30
TUBE_RADIUS = 0.18
TEXTURE_REPEATS = 8


def _curve(angle: float) -> Vector:
    return Vector(
        (math.sin(angle) + 2 * math.sin(2 * angle)) * 0.33,
        (2 * math.cos(2 * angle) - math.cos(angle)) * 0.33,
        math.sin(3 * angle) * 0.3,
    )


def _frame(angle: float) -> tuple[Vector, Vector]:
    """Two directions across the tube. The curve never runs along z, so they close with no twist."""
    step = 1e-4
    tangent = (_curve(angle + step) - _curve(angle - step)).normalized()
    sideways = tangent.cross(Vector(0, 0, 1)).normalized()
    return sideways, tangent.cross(sideways)


def make_mesh() -> Mesh:
    mesh = Mesh()
    # The seams repeat their vertices for the texture's sake. The remainders make the copies equal
    # to the last bit, so that the surface has no crack.
    for ring in range(RINGS + 1):
        along = math.tau * (ring % RINGS) / RINGS
        sideways, forwards = _frame(along)
        for side in range(SIDES + 1):
            around = math.tau * (side % SIDES) / SIDES
            normal = sideways * math.cos(around) + forwards * math.sin(around)
            mesh.positions.append(_curve(along) + normal * TUBE_RADIUS)
            mesh.normals.append(normal)
            mesh.uvs.append((TEXTURE_REPEATS * ring / RINGS, side / SIDES))

    for ring in range(RINGS):
        for side in range(SIDES):
            here = ring * (SIDES + 1) + side
            ahead = here + SIDES + 1
            mesh.triangles += [(here, here + 1, ahead + 1), (here, ahead + 1, ahead)]

    lift = Vector(0, -min(position.y for position in mesh.positions), 0)
    mesh.positions = [position + lift for position in mesh.positions]
    return mesh
