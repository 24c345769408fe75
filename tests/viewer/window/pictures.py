"""Screenshots and PNG files, and what can be measured in them."""

import struct
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

Color = tuple[int, ...]
RED, GREEN, BLUE = range(3)


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def at(self, x: float, y: float) -> tuple[int, int]:
        return self.x + round(x), self.y + round(y)

    @property
    def middle(self) -> tuple[int, int]:
        return self.at(self.width / 2, self.height / 2)


def hue(color: Color) -> int | None:
    """The channel that stands out, if the other two are alike and it is not a dim reflection."""
    low, middle, high = sorted(color)
    return color.index(high) if high > max(120, middle + 40) and middle - low < 25 else None


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    rgb: bytes = field(repr=False)

    def pixel(self, x: int, y: int) -> Color:
        start = 3 * (y * self.width + x)
        return tuple(self.rgb[start : start + 3])

    def colors(self) -> set[Color]:
        return set(zip(self.rgb[0::3], self.rgb[1::3], self.rgb[2::3], strict=True))

    def find(self, channel: int) -> Box | None:
        """The bounds of all that has this hue, to a hundredth of the height or so."""
        step = max(1, self.height // 100)
        points = [
            (x, y)
            for y in range(0, self.height, step)
            for x in range(0, self.width, step)
            if hue(self.pixel(x, y)) == channel
        ]
        if not points:
            return None
        xs, ys = zip(*points, strict=True)
        return Box(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)

    def brightness(self) -> float:
        return sum(self.rgb) / len(self.rgb)

    def noise(self) -> float:
        """The mean difference between neighbours."""
        return sum(abs(a - b) for a, b in zip(self.rgb, self.rgb[3:], strict=False)) / len(self.rgb)

    def largest_difference(self, other: "Picture") -> int:
        return max(abs(a - b) for a, b in zip(self.rgb, other.rgb, strict=True))


def read_xwd(path: Path, box: Box) -> Picture:
    """Reads part of the file in which Xvfb keeps its screen."""
    with path.open("rb") as file:
        header = struct.unpack(">25I", file.read(100))
        header_size, stride, palette_size = header[0], header[12], header[19]
        file.seek(header_size + 12 * palette_size + box.y * stride)
        rows = file.read(box.height * stride)
    starts = range(4 * box.x, len(rows), stride)
    bgrx = b"".join(rows[start : start + 4 * box.width] for start in starts)
    rgb = bytearray(3 * box.width * box.height)
    rgb[0::3], rgb[1::3], rgb[2::3] = bgrx[2::4], bgrx[1::4], bgrx[0::4]
    return Picture(box.width, box.height, bytes(rgb))


def _predict(method: int, left: int, above: int, corner: int) -> int:
    if method < 4:
        return (0, left, above, (left + above) // 2)[method]
    return min(left, above, corner, key=lambda value: abs(left + above - corner - value))


def read_png(path: Path) -> Picture:
    data = path.read_bytes()
    width, height, *form = struct.unpack_from(">IIBBBBB", data, 16)
    if form != [8, 2, 0, 0, 0]:
        raise ValueError(f"{path} is not plain 8-bit RGB")
    packed, start = b"", 8
    while start < len(data):
        size, kind = struct.unpack_from(">I4s", data, start)
        if kind == b"IDAT":
            packed += data[start + 8 : start + 8 + size]
        start += size + 12

    filtered, stride = zlib.decompress(packed), 3 * width + 1
    rgb, above = bytearray(), bytearray(stride + 2)
    for start in range(0, len(filtered), stride):
        method, row = filtered[start], bytearray(3) + filtered[start + 1 : start + stride]
        for i in range(3, len(row)):
            row[i] = (row[i] + _predict(method, row[i - 3], above[i], above[i - 3])) % 256
        rgb += row[3:]
        above = row
    return Picture(width, height, bytes(rgb))
