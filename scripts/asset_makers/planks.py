"""Oak planks that run from left to right. Both pairs of edges tile."""

import math

from .formats import Picture
from .noise import fractal_noise, hashed, smoothstep, value_noise
from .vector import Vector

SIZE = 512
PLANK_WIDTH = 64
JOINTS = (40, 300, 150, 420, 230, 70, 350, 180)
"""Where the plank of each row starts. It wraps round the edge and ends there too."""

EARLY_WOOD = Vector(0.42, 0.26, 0.135)
LATE_WOOD = Vector(0.21, 0.11, 0.05)


def _wood(along: float, across: float, plank: int) -> Vector:
    # A plank is a slice, slightly askew, through cylindrical growth rings that wander a little.
    from_heart = across - PLANK_WIDTH * (2 * hashed(plank, 0) - 0.5)
    depth = 14 + along * (0.02 + 0.06 * hashed(plank, 1))
    wander = 14 * fractal_noise(along / 150, across / 30, plank, octaves=3)
    ring = (math.hypot(from_heart, depth) + wander) / 6.5 % 1
    late = smoothstep(0.2, 0.8, ring) - smoothstep(0.8, 1, ring)
    fibre = value_noise(along / 26, across / 1.2, plank)
    stain = fractal_noise(along / 200, across / 50, plank + len(JOINTS), octaves=2)
    shade = 0.62 + 0.36 * hashed(plank, 2) + 0.3 * stain
    return EARLY_WOOD.mix(LATE_WOOD, 0.42 * late + 0.4 * fibre) * shade


def _texel(x: int, y: int) -> Vector:
    plank = y // PLANK_WIDTH
    along = (x - JOINTS[plank]) % SIZE + 0.5
    across = y % PLANK_WIDTH + 0.5
    to_edge = min(along, SIZE - along, across, PLANK_WIDTH - across)
    return _wood(along, across, plank) * (0.2 + 0.8 * smoothstep(0, 1.6, to_edge))


def make_picture() -> Picture:
    return [[_texel(x, y) for x in range(SIZE)] for y in range(SIZE)]
