"""A cumulus as a grid of densities: puffs on puffs, over a level base."""

import math

from .noise import hashed, smoothstep
from .vector import Vector

SIZE = (96, 48, 64)
VOXEL = 1 / 24
LOW = Vector(-2, 0, -SIZE[2] * VOXEL / 2)
HIGH = LOW + Vector(*SIZE) * VOXEL

Puff = tuple[Vector, float]
CORES: list[Puff] = [
    (Vector(-0.05, 0.85, 0), 0.62),
    (Vector(-0.85, 0.5, 0.15), 0.48),
    (Vector(0.75, 0.55, -0.1), 0.52),
    (Vector(1.3, 0.32, 0.2), 0.3),
    (Vector(-1.35, 0.3, -0.1), 0.27),
    (Vector(0.15, 0.35, 0.5), 0.38),
]


def _grown_on(parents: list[Puff], count: int, seed: int) -> list[Puff]:
    puffs = []
    for index in range(len(parents) * count):
        centre, radius = parents[index // count]
        up, turn = 1.4 * hashed(index, seed) - 0.4, math.tau * hashed(index, seed + 1)
        level = math.sqrt(1 - up * up)
        outwards = Vector(level * math.cos(turn), up, level * math.sin(turn))
        puffs.append((centre + outwards * radius, radius * (0.25 + 0.25 * hashed(index, seed + 2))))
    return puffs


def make_densities() -> list[float]:
    """From 0 to 1, with x changing fastest, then y."""
    middling = _grown_on(CORES, 16, seed=1)
    densities = [0.0] * math.prod(SIZE)
    for centre, radius in CORES + middling + _grown_on(middling, 9, seed=5):
        middle = (centre - LOW) * (1 / VOXEL)
        reach = radius / VOXEL + 1
        xs, ys, zs = (
            range(max(int(at - reach), 0), min(int(at + reach) + 1, count))
            for at, count in zip(middle, SIZE, strict=True)
        )
        for x, y, z in ((x, y, z) for z in zs for y in ys for x in xs):
            distance = math.dist((x + 0.5, y + 0.5, z + 0.5), tuple(middle))
            depth = smoothstep(0, 1, (reach - distance) / (1 + 0.3 * reach))
            density = round(64 * depth * smoothstep(1, 6, y)) / 64
            place = (z * SIZE[1] + y) * SIZE[0] + x
            densities[place] = max(densities[place], density)
    return densities
