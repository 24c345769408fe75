"""Linear RGB pictures, and the PFM files in which the renderers hand them over."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    values: Sequence[float]
    """Three for each pixel, from the top left."""

    def row(self, y: int) -> Sequence[float]:
        return self.values[3 * self.width * y : 3 * self.width * (y + 1)]

    def upside_down(self) -> "Picture":
        values = [value for y in reversed(range(self.height)) for value in self.row(y)]
        return Picture(self.width, self.height, values)


def read_pfm(path: Path) -> Picture:
    _, size, scale, data = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    byte_order = "<" if float(scale) < 0 else ">"
    values = struct.unpack(f"{byte_order}{3 * width * height}f", data)
    return Picture(width, height, values).upside_down()


def write_pfm(path: Path, picture: Picture) -> None:
    header = f"PF\n{picture.width} {picture.height}\n-1\n".encode()
    data = struct.pack(f"<{len(picture.values)}f", *picture.upside_down().values)
    # An interrupted run must not leave half a file for the next one to trust.
    partial = path.with_suffix(".partial")
    partial.write_bytes(header + data)
    partial.replace(path)


def seed_file(folder: Path, seed: int) -> Path:
    return folder / f"{seed}.pfm"
