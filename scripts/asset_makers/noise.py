"""Value noise. It hashes its coordinates, so it does not depend on Python's generator."""

import hashlib
import math
from functools import cache


@cache
def hashed(*keys: int) -> float:
    """A number in [0, 1) that depends on the keys alone."""
    digest = hashlib.sha256(repr(keys).encode()).digest()
    return int.from_bytes(digest[:4], "little") / 2**32


def smoothstep(low: float, high: float, value: float) -> float:
    fraction = min(max((value - low) / (high - low), 0), 1)
    return fraction * fraction * (3 - 2 * fraction)


def value_noise(x: float, y: float, seed: int) -> float:
    """Smooth, from 0 to 1, with features about one unit wide."""
    column, row = math.floor(x), math.floor(y)
    right, down = smoothstep(0, 1, x - column), smoothstep(0, 1, y - row)

    def along(line: int) -> float:
        return hashed(column, line, seed) * (1 - right) + hashed(column + 1, line, seed) * right

    return along(row) * (1 - down) + along(row + 1) * down


def fractal_noise(x: float, y: float, seed: int, octaves: int) -> float:
    """From 0 to 1. Each octave is twice as fine as the one before, and half as strong."""
    total = weights = 0.0
    for octave in range(octaves):
        weight = 0.5**octave
        total += weight * value_noise(x, y, seed * octaves + octave)
        weights += weight
        # Turning as well as scaling keeps the octaves' grids from lining up.
        x, y = 1.6 * x - 1.2 * y, 1.2 * x + 1.6 * y
    return total / weights
