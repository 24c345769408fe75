"""Encoders for PNG, Radiance HDR and binary glTF."""

import itertools
import json
import math
import struct
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from .vector import Vector

Picture = list[list[Vector]]
"""Rows of linear colours, from the top."""


@dataclass
class Mesh:
    positions: list[Vector] = field(default_factory=list)
    normals: list[Vector] = field(default_factory=list)
    uvs: list[tuple[float, float]] = field(default_factory=list)
    triangles: list[tuple[int, int, int]] = field(default_factory=list)


def _srgb_byte(linear: float) -> int:
    encoded = 12.92 * linear if linear <= 0.0031308 else 1.055 * linear ** (1 / 2.4) - 0.055
    return round(255 * min(max(encoded, 0), 1))


def encode_png(picture: Picture) -> bytes:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    def filtered(row: list[Vector]) -> bytes:
        # Filter 1 stores each byte less that of the pixel to its left, which deflates far better.
        values = [_srgb_byte(channel) for pixel in row for channel in pixel]
        lefts = [0, 0, 0, *values[:-3]]
        return b"\1" + bytes(
            (value - left) % 256 for value, left in zip(values, lefts, strict=True)
        )

    bit_depth, rgb = 8, 2
    header = struct.pack(">IIBB3x", len(picture[0]), len(picture), bit_depth, rgb)
    pixels = zlib.compress(b"".join(map(filtered, picture)), level=9)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    )


def _rgbe(color: Vector) -> list[int]:
    _, exponent = math.frexp(max(color))
    return [*(int(math.ldexp(channel, 8 - exponent)) for channel in color), exponent + 128]


def _run_length_encoded(values: Sequence[int]) -> bytes:
    """Packets of a count and bytes. A count above 128 repeats one byte; others copy that many."""
    longest_packet, shortest_useful_run = 127, 3
    packets = bytearray()
    literal = bytearray()

    def flush_literal() -> None:
        for start in range(0, len(literal), longest_packet):
            part = literal[start : start + longest_packet]
            packets.extend([len(part), *part])
        literal.clear()

    for value, group in itertools.groupby(values):
        count = len(list(group))
        while count >= shortest_useful_run:
            flush_literal()
            run = min(count, longest_packet)
            packets.extend([128 + run, value])
            count -= run
        literal.extend([value] * count)
    flush_literal()
    return bytes(packets)


def encode_hdr(picture: Picture) -> bytes:
    width, height = len(picture[0]), len(picture)
    parts = [f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode()]
    for row in picture:
        parts.append(struct.pack(">BBH", 2, 2, width))
        parts.extend(_run_length_encoded(plane) for plane in zip(*map(_rgbe, row), strict=True))
    return b"".join(parts)


def _packed(code: str, rows: Iterable[Iterable[float]]) -> bytes:
    values = [value for row in rows for value in row]
    return struct.pack(f"<{len(values)}{code}", *values)


def _glb_chunk(kind: bytes, body: bytes, padding: bytes) -> bytes:
    body += padding * (-len(body) % 4)
    return struct.pack("<I", len(body)) + kind + body


def encode_glb(name: str, mesh: Mesh) -> bytes:
    """One mesh of fewer than 65,535 vertices, with a plain grey material."""
    gl_float, gl_unsigned_short, gl_array_buffer, gl_element_array_buffer = 5126, 5123, 34962, 34963
    binary = bytearray()
    views: list[dict[str, int]] = []

    def add_view(data: bytes, target: int) -> int:
        views.append(
            {"buffer": 0, "byteOffset": len(binary), "byteLength": len(data), "target": target}
        )
        binary.extend(data)
        return len(views) - 1

    def attribute(kind: str, rows: Sequence[Iterable[float]]) -> dict[str, object]:
        view = add_view(_packed("f", rows), gl_array_buffer)
        return {"bufferView": view, "componentType": gl_float, "type": kind, "count": len(rows)}

    # glTF wants the bounds of the positions as they are stored, in single precision.
    axes = list(zip(*struct.iter_unpack("<3f", _packed("f", mesh.positions)), strict=True))
    bounds = {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}
    accessors = [
        attribute("VEC3", mesh.positions) | bounds,
        attribute("VEC3", mesh.normals),
        attribute("VEC2", mesh.uvs),
        {
            "bufferView": add_view(_packed("H", mesh.triangles), gl_element_array_buffer),
            "componentType": gl_unsigned_short,
            "type": "SCALAR",
            "count": 3 * len(mesh.triangles),
        },
    ]
    attributes = {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}
    grey = {"baseColorFactor": [0.6, 0.6, 0.6, 1], "metallicFactor": 0, "roughnessFactor": 0.4}
    document = {
        "asset": {"version": "2.0", "generator": "Lambent's make_assets.py"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": name, "mesh": 0}],
        "meshes": [
            {"name": name, "primitives": [{"attributes": attributes, "indices": 3, "material": 0}]}
        ],
        "materials": [{"name": "grey", "pbrMetallicRoughness": grey}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    chunks = _glb_chunk(b"JSON", text, b" ") + _glb_chunk(b"BIN\0", bytes(binary), b"\0")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def encode_vol(size: tuple[int, int, int], low: Vector, high: Vector, values: list[float]) -> bytes:
    """Mitsuba's grid of one channel of floats."""
    return struct.pack(f"<3sB5i{6 + len(values)}f", b"VOL", 3, 1, *size, 1, *low, *high, *values)
