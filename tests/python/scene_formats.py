"""What the tests of other renderers' scenes and volumes share."""

import struct

import numpy as np
from format_support import FormatCase
from support import DEVICE

import lambent

DEPTHS = np.array([[0.25, 0.5], [0, 1]])
PLY_TRIANGLE = """ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
property float u
property float v
element face 1
property list uchar int vertex_indices
end_header
0 0 0 0 0
1 0 0 1 0
0 1 0 0 1
3 0 1 2
"""


def vol(values, low=(-1, -1, -1), high=(1, 1, 1)):
    values = np.array(values, "<f4")
    depth, height, width = values.shape[:3]
    channels = values.size // (depth * height * width)
    header = struct.pack("<3sB5i6f", b"VOL", 3, 1, width, height, depth, channels, *low, *high)
    return header + values.tobytes()


def quartered(depths):
    """A grid of 16 a side, whose quarters have these densities as seen from +Z."""
    return np.tile(np.kron(np.flipud(depths), np.ones((8, 8))), (16, 1, 1))


def pfm(colors):
    height, width = np.shape(colors)[:2]
    return f"PF\n{width} {height}\n-1\n".encode() + np.array(colors, "<f4")[::-1].tobytes()


class SceneFormatCase(FormatCase):
    """These render through the file's own camera."""

    def plane(self, scene, name, spp):
        aovs = [] if name == "color" else [name]
        return lambent.render(scene, size=(6, 6), spp=spp, aov=aovs, device=DEVICE)[name]

    def quarters(self, scene, name="color"):
        return self.plane(scene, name, 4)[1::3, 1::3]

    def mean(self, scene, spp=16):
        return self.plane(scene, "color", spp).mean((0, 1))
