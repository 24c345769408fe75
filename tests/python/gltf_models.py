"""Small glTF models that tests build for themselves."""

import base64
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Json = dict[str, Any]
Faces = NDArray[np.float64]


def quad(corner: ArrayLike, edge_u: ArrayLike, edge_v: ArrayLike) -> Faces:
    """Two triangles, whose front faces `cross(edge_u, edge_v)`."""
    a, u, v = (np.array(each, float) for each in (corner, edge_u, edge_v))
    return np.array([[a, a + u, a + u + v], [a, a + u + v, a + v]])


def card(half: float = 1, z: float = 0) -> Faces:
    """A square that faces +Z."""
    return quad((-half, -half, z), (2 * half, 0, 0), (0, 2 * half, 0))


def floor(half: float, y: float = 0) -> Faces:
    return quad((-half, y, half), (2 * half, 0, 0), (0, 0, -2 * half))


def box(half: ArrayLike = 1, centre: ArrayLike = 0) -> Faces:
    """Its faces look outwards."""
    front = card(1, 1)
    back = front[:, ::-1] * (1, 1, -1)
    sides = [np.roll(side, turn, axis=2) for side in (front, back) for turn in range(3)]
    faces: Faces = np.concatenate(sides) * np.array(half, float) + np.array(centre, float)
    return faces


def matte(color: Sequence[float] = (0.5, 0.5, 0.5), *, double_sided: bool = True) -> Json:
    return {
        "pbrMetallicRoughness": {"baseColorFactor": [*color, 1], "metallicFactor": 0},
        "extensions": {"KHR_materials_specular": {"specularFactor": 0}},
        "doubleSided": double_sided,
    }


def lamp(radiance: float) -> Json:
    strength = {"KHR_materials_emissive_strength": {"emissiveStrength": radiance}}
    return matte() | {"emissiveFactor": [1, 1, 1], "extensions": strength}


def unlit(color: Sequence[float] = (0.5, 0.5, 0.5)) -> Json:
    return matte(color) | {"extensions": {"KHR_materials_unlit": {}}}


def pane(**base: Any) -> Json:
    """Smooth thin-walled glass, unless `base` changes its `pbrMetallicRoughness`."""
    return {
        "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0} | base,
        "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}},
    }


def solid_glass() -> Json:
    return {
        "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
        "extensions": {
            "KHR_materials_transmission": {"transmissionFactor": 1},
            "KHR_materials_volume": {"thicknessFactor": 1},
        },
    }


class Model:
    """Each method adds a node, and returns the model."""

    def __init__(self) -> None:
        self.root: Json = {"asset": {"version": "2.0"}}
        self.data = b""

    def _append(self, key: str, value: Json) -> int:
        self.root.setdefault(key, []).append(value)
        return len(self.root[key]) - 1

    def _accessor(self, values: ArrayLike, kind: str) -> int:
        rows = np.asarray(values, "<f4").reshape(-1, 1 if kind == "SCALAR" else int(kind[-1]))
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes}
        self.data += rows.tobytes()
        accessor = {"componentType": 5126, "type": kind, "count": len(rows)}
        limits = {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
        place = {"bufferView": self._append("bufferViews", view)}
        return self._append("accessors", accessor | limits | place)

    def mesh(self, faces: Faces, material: Json | None = None, **node: Any) -> "Model":
        primitive = {
            "attributes": {"POSITION": self._accessor(faces, "VEC3")},
            "material": self._append("materials", material or matte()),
        }
        self._append("nodes", {"mesh": self._append("meshes", {"primitives": [primitive]})} | node)
        return self

    def camera(self, z: float = 6, **lens: float) -> "Model":
        """It looks down -Z. With `ymag` it is orthographic."""
        kind = "orthographic" if "ymag" in lens else "perspective"
        usual = {"znear": 0.01} | ({"zfar": 100} if "ymag" in lens else {"yfov": 0.7})
        index = self._append("cameras", {"type": kind, kind: usual | lens})
        self._append("nodes", {"camera": index, "translation": [0, 0, z]})
        return self

    def light(self, light: Json, **node: Any) -> "Model":
        """Unless the node turns it, it shines down -Z."""
        lights = self.root.setdefault("extensions", {}).setdefault("KHR_lights_punctual", {})
        lights.setdefault("lights", []).append(light)
        reference = {"KHR_lights_punctual": {"light": len(lights["lights"]) - 1}}
        self._append("nodes", node | {"extensions": reference})
        return self

    def point_light(self, position: Sequence[float], intensity: float, **more: float) -> "Model":
        light = {"type": "point", "intensity": intensity} | more
        return self.light(light, translation=list(position))

    def moving_to(self, position: Sequence[float]) -> "Model":
        """The last node goes there in one second."""
        start = self.root["nodes"][-1].get("translation", [0, 0, 0])
        return self.keyed("translation", [start, position])

    def keyed(self, path: str, values: ArrayLike) -> "Model":
        """A property of the last node goes from the first value to the second in one second."""
        return self._animated({"node": len(self.root["nodes"]) - 1, "path": path}, values)

    def morphing_by(self, offsets: Faces) -> "Model":
        """The last mesh's vertices move so far in one second."""
        target = {"POSITION": self._accessor(offsets, "VEC3")}
        self.root["meshes"][-1]["primitives"][0]["targets"] = [target]
        return self.keyed("weights", [0, 1])

    def skinned(self, weights: ArrayLike) -> "Model":
        """Adds two joints. The last mesh's vertices follow the second by these weights."""
        second = np.ravel(weights)
        shares = np.column_stack([1 - second, second, 0 * second, 0 * second])
        joints = self._accessor(np.full(len(second), np.frombuffer(b"\0\1\0\0", "<f4")), "SCALAR")
        described = self.root["accessors"][joints]
        self.root["accessors"][joints] = {"componentType": 5121, "type": "VEC4"} | {
            key: described[key] for key in ("count", "bufferView")
        }
        attributes = self.root["meshes"][-1]["primitives"][0]["attributes"]
        attributes |= {"JOINTS_0": joints, "WEIGHTS_0": self._accessor(shares, "VEC4")}
        node = self.root["nodes"][-1]
        node["skin"] = self._append("skins", {"joints": [self._append("nodes", {}) for _ in "ab"]})
        return self

    def animating(self, pointer: str, values: ArrayLike) -> "Model":
        """The property goes from the first value to the second in one second."""
        target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
        return self._animated(target, values)

    def _animated(self, target: Json, values: ArrayLike) -> "Model":
        kind = f"VEC{np.shape(values)[1]}" if np.ndim(values) == 2 else "SCALAR"
        sampler = {
            "input": self._accessor([0, 1], "SCALAR"),
            "output": self._accessor(values, kind),
        }
        self._append(
            "animations", {"samplers": [sampler], "channels": [{"sampler": 0, "target": target}]}
        )
        return self

    def write(self, path: Path) -> Path:
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        rest = {
            "buffers": [{"byteLength": len(self.data), "uri": uri}],
            "scenes": [{"nodes": list(range(len(self.root["nodes"])))}],
        }
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(self.root | rest))
        return path


def led_model(**lens: float) -> Model:
    """A cube with a camera, and a light too small to light it."""
    return Model().mesh(box()).mesh(card(0.01, 1.01), lamp(1)).camera(**lens)
