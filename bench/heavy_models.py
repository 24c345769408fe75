#!/usr/bin/env python3
"""Writes models as heavy as those of real data sets. It needs NumPy and Pillow.

Each is a lumpy ring on a base, with 100,000 to 1,000,000 triangles and four textures of 2K or 4K.
Every other one has no tangents, as many exporters leave them out.
"""

import io
import json
import struct
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

COUNT = 16
Floats = NDArray[np.floating[Any]]


def texture(dice: np.random.Generator, side: int, middle: tuple[int, ...], kind: str) -> bytes:
    """Noise at several scales, which compresses about as well as a photograph."""
    image = Image.new("RGB", (8, 8), middle)
    for size, strength in (8, 40), (64, 20), (512, 8), (side // 2, 3):
        pixels = np.asarray(image.resize((size, size), Image.Resampling.BILINEAR), np.int16)
        noise = dice.integers(-strength, strength + 1, pixels.shape, np.int16)
        image = Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8))
    file = io.BytesIO()
    image.resize((side, side), Image.Resampling.BILINEAR).save(
        file, kind, quality=90, compress_level=1
    )
    return file.getvalue()


def unit(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / lengths


def ring(dice: np.random.Generator, triangles: int, height: float) -> dict[str, NDArray[Any]]:
    """The arrays of a torus with a wavy axis and ripples."""
    sides = round((triangles / 8) ** 0.5)
    uv = np.stack(np.meshgrid(np.linspace(0, 1, 4 * sides + 1), np.linspace(0, 1, sides + 1)), -1)
    u, v = np.moveaxis(uv * 2 * np.pi, -1, 0)
    waves, around, across = dice.integers((2, 10, 4), (6, 60, 20))
    thickness = 0.3 + 0.04 * np.sin(around * u) * np.sin(across * v)
    reach = 1 + thickness * np.cos(v)
    rise = thickness * np.sin(v) + height * (1 + 0.6 * np.sin(waves * u))
    positions = np.stack([reach * np.cos(u), rise, reach * np.sin(u)], -1)
    along_v, along_u = np.gradient(positions, axis=(0, 1))
    index = np.arange(u.size, dtype=np.uint32).reshape(u.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return {
        "indices": np.stack([a, b, c, a, c, d], -1)[..., None],
        "POSITION": positions,
        "NORMAL": unit(np.cross(along_v, along_u)),
        "TEXCOORD_0": uv,
        "TANGENT": np.concatenate([unit(along_u), np.ones_like(u)[..., None]], -1),
    }


class GlbWriter:
    def __init__(self) -> None:
        self.json: dict[str, list[Any]] = {}
        self.binary = bytearray()

    def add(self, collection: str, element: dict[str, Any]) -> int:
        self.json.setdefault(collection, []).append(element)
        return len(self.json[collection]) - 1

    def add_view(self, data: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def add_texture(self, data: bytes) -> dict[str, int]:
        kind = "image/png" if data.startswith(b"\x89PNG") else "image/jpeg"
        image = self.add("images", {"bufferView": self.add_view(data), "mimeType": kind})
        return {"index": self.add("textures", {"source": image})}

    def add_accessor(self, array: NDArray[Any]) -> int:
        is_float = array.dtype.kind == "f"
        rows = array.reshape(-1, array.shape[-1]).astype("<f4" if is_float else "<u4")
        accessor = {
            "bufferView": self.add_view(rows.tobytes()),
            "componentType": 5126 if is_float else 5125,
            "count": len(rows),
            "type": f"VEC{rows.shape[1]}" if is_float else "SCALAR",
            "min": rows.min(0).tolist(),
            "max": rows.max(0).tolist(),
        }
        return self.add("accessors", accessor)

    def add_mesh(self, arrays: dict[str, NDArray[Any]], material: dict[str, Any]) -> int:
        attributes = {name: self.add_accessor(array) for name, array in arrays.items()}
        primitive = {
            "indices": attributes.pop("indices"),
            "attributes": attributes,
            "material": self.add("materials", material),
        }
        return self.add("nodes", {"mesh": self.add("meshes", {"primitives": [primitive]})})

    def save(self, file: Path) -> None:
        self.add("buffers", {"byteLength": len(self.binary)})
        text = json.dumps({"asset": {"version": "2.0"}, **self.json}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        file.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def write_model(folder: Path, number: int) -> None:
    dice = np.random.default_rng(number)
    # The sizes are spread evenly on a logarithmic scale, in a shuffled order.
    triangles = round(1e5 * 10 ** (number * 7 % COUNT / (COUNT - 1)))
    glb = GlbWriter()
    normal_side = 4096 if number % 4 == 3 else 2048
    main = {
        "pbrMetallicRoughness": {
            "baseColorTexture": glb.add_texture(texture(dice, 4096, (170, 140, 110), "JPEG")),
            "metallicRoughnessTexture": glb.add_texture(texture(dice, 2048, (0, 130, 60), "PNG")),
        },
        "normalTexture": glb.add_texture(texture(dice, normal_side, (128, 128, 250), "PNG")),
    }
    color = glb.add_texture(texture(dice, 2048, (110, 120, 150), "JPEG"))
    base = {"pbrMetallicRoughness": {"baseColorTexture": color, "metallicFactor": 0}}
    upper, lower = ring(dice, triangles * 4 // 5, 0.9), ring(dice, triangles // 5, 0)
    del lower["TANGENT"]
    if number % 2 == 0:
        del upper["TANGENT"]
    glb.add("scenes", {"nodes": [glb.add_mesh(upper, main), glb.add_mesh(lower, base)]})
    glb.save(folder / f"ring{number:02}.glb")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: bench/heavy_models.py FOLDER")
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        list(pool.map(write_model, [target] * COUNT, range(COUNT)))
