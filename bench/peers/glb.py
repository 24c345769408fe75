"""Reads as much of glTF as the benchmark's interiors use: packed arrays in world space."""

import json
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]

COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
COLUMNS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3}


@dataclass(frozen=True)
class Part:
    material: int
    triangles: NDArray[np.uint32]
    positions: NDArray[np.float32]
    normals: NDArray[np.float32] | None
    uvs: NDArray[np.float32] | None


def extension(material: Json, name: str) -> Json:
    found: Json = material.get("extensions", {}).get(f"KHR_materials_{name}", {})
    return found


def emission(material: Json) -> list[float]:
    strength = extension(material, "emissive_strength").get("emissiveStrength", 1)
    return [strength * channel for channel in material.get("emissiveFactor", [0, 0, 0])]


class Glb:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json: Json = json.loads(data[20 : 20 + length])
        self.binary = data[28 + length :]

    def camera(self) -> tuple[NDArray[np.float64], float]:
        """Its matrix, and its vertical field of view in radians."""
        node = next(node for node in self.json["nodes"] if "camera" in node)
        lens = self.json["cameras"][node["camera"]]["perspective"]
        return np.reshape(node["matrix"], (4, 4)).T, lens["yfov"]

    def image(self, texture: int) -> bytes:
        image = self.json["images"][self.json["textures"][texture]["source"]]
        return self._view(image["bufferView"])

    def parts(self) -> Iterator[Part]:
        for node in self.json["nodes"]:
            if "mesh" not in node:
                continue
            if node.keys() - {"name", "mesh"}:
                raise ValueError(f"the node {node} is not in world space")
            for primitive in self.json["meshes"][node["mesh"]]["primitives"]:
                arrays = {name: self._array(i) for name, i in primitive["attributes"].items()}
                yield Part(
                    primitive["material"],
                    self._array(primitive["indices"]).reshape(-1, 3).astype(np.uint32),
                    arrays["POSITION"],
                    arrays.get("NORMAL"),
                    arrays.get("TEXCOORD_0"),
                )

    def _view(self, index: int) -> bytes:
        view = self.json["bufferViews"][index]
        start = view.get("byteOffset", 0)
        return self.binary[start : start + view["byteLength"]]

    def _array(self, index: int) -> NDArray[Any]:
        accessor = self.json["accessors"][index]
        columns = COLUMNS[accessor["type"]]
        return np.frombuffer(
            self._view(accessor["bufferView"]),
            COMPONENTS[accessor["componentType"]],
            accessor["count"] * columns,
            accessor.get("byteOffset", 0),
        ).reshape(-1, columns)
