"""An afternoon sky as an equirectangular map, with the sun above its middle, towards -Z."""

import math

from .formats import Picture
from .noise import fractal_noise, smoothstep
from .vector import Vector

WIDTH = 512
HEIGHT = 256

ZENITH = Vector(0.09, 0.23, 0.62)
LOW_SKY = Vector(0.33, 0.55, 0.92)
HORIZON = Vector(1.1, 0.88, 0.68)
GROUND = Vector(0.24, 0.19, 0.15)
LIT_CLOUD = Vector(1.25, 1.16, 1.06)
SHADED_CLOUD = Vector(0.62, 0.65, 0.75)
SUNLIGHT = Vector(1.0, 0.84, 0.64)
LUMINANCE = Vector(0.2126, 0.7152, 0.0722)

SUN_ELEVATION = math.radians(35)
SUN = Vector(0, math.sin(SUN_ELEVATION), -math.cos(SUN_ELEVATION))
# A sun behind haze, much wider than the real one: its shadows are soft and its caustics converge.
SUN_RADIUS = math.radians(13)
SUN_RADIANCE = 18


def _direction(x: int, y: int) -> Vector:
    azimuth = math.tau * ((x + 0.5) / WIDTH - 0.5)
    polar = math.pi * (y + 0.5) / HEIGHT
    level = math.sin(polar)
    return Vector(level * math.sin(azimuth), math.cos(polar), -level * math.cos(azimuth))


def _with_clouds(clear: Vector, direction: Vector) -> Vector:
    # A layer overhead, bent down so that it stays finite at the horizon.
    reach = 2.4 / (direction.y + 0.3)
    density = fractal_noise(direction.x * reach, direction.z * reach, seed=3, octaves=5)
    cloud = LIT_CLOUD.mix(SHADED_CLOUD, smoothstep(0.62, 0.85, density))
    cover = smoothstep(0.5, 0.72, density) * smoothstep(0.01, 0.14, direction.y)
    return clear.mix(cloud, 0.9 * cover)


def _radiance(direction: Vector) -> Vector:
    if direction.y < 0:
        return GROUND.mix(HORIZON, math.exp(14 * direction.y))
    clear = ZENITH.mix(LOW_SKY, math.exp(-4 * direction.y)).mix(
        HORIZON, math.exp(-20 * direction.y)
    )
    from_sun = math.acos(min(direction.dot(SUN), 1))
    halo = 1.6 * math.exp(-7 * from_sun)
    disc = SUN_RADIANCE * (1 - smoothstep(0.6, 1.4, from_sun / SUN_RADIUS))
    return _with_clouds(clear, direction) + SUNLIGHT * (halo + disc)


def _white_ground_luminance(picture: Picture) -> float:
    """The irradiance from the upper half, over pi."""
    total = 0.0
    for y in range(HEIGHT // 2):
        polar = math.pi * (y + 0.5) / HEIGHT
        solid_angle = math.sin(polar) * (math.pi / HEIGHT) * (math.tau / WIDTH)
        total += math.fsum(map(LUMINANCE.dot, picture[y])) * math.cos(polar) * solid_angle
    return total / math.pi


def make_picture() -> Picture:
    """Exposed so that level white ground has luminance 1."""
    picture = [[_radiance(_direction(x, y)) for x in range(WIDTH)] for y in range(HEIGHT)]
    exposure = 1 / _white_ground_luminance(picture)
    return [[texel * exposure for texel in row] for row in picture]
