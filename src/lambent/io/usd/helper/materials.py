"""UsdPreviewSurface, and the nodes that feed it."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from layers import asset_in
from link import Json
from pxr import Usd, UsdGeom, UsdShade
from reply import Array, Reply, finite

CHANNELS = {"r": "red", "g": "green", "b": "blue", "a": "alpha"}
WRAPS = {"black": "clamp", "clamp": "clamp", "mirror": "mirror"}


@dataclass
class Needs:
    """The names of the primvars that a mesh's materials read."""

    uvs: list[str] = field(default_factory=list)
    color: str | None = None
    opacity: str | None = None
    fallback: Array | None = None  # The colour of a mesh that lacks the primvar.

    def uv_set(self, name: str) -> int | None:
        """None if two others are taken already."""
        if name not in self.uvs and len(self.uvs) < 2:
            self.uvs = [*self.uvs, name]
        return self.uvs.index(name) if name in self.uvs else None


@dataclass
class Node:
    """A shader, and the output of it that is in use."""

    shader: UsdShade.Shader
    time: Usd.TimeCode
    output: str = ""

    @property
    def kind(self) -> str:
        return str(self.shader.GetIdAttr().Get())

    def _producer(self, name: str) -> Usd.Attribute | None:
        given = self.shader.GetInput(name)
        return next(iter(given.GetValueProducingAttributes() if given else []), None)

    def source(self, name: str) -> "Node | None":
        producer = self._producer(name)
        if producer is not None and UsdShade.Output.IsOutput(producer):
            return Node(UsdShade.Shader(producer.GetPrim()), self.time, producer.GetBaseName())
        # Some exporters connect to outputs that they never declare.
        given = self.shader.GetInput(name)
        for path in given.GetAttr().GetConnections() if given else []:
            shader = UsdShade.Shader(given.GetPrim().GetStage().GetPrimAtPath(path.GetPrimPath()))
            if shader and path.name.startswith("outputs:"):
                return Node(shader, self.time, path.name.removeprefix("outputs:"))
        return None

    def value(self, name: str, otherwise: Any) -> Any:
        producer = self._producer(name)
        value = producer.Get(self.time) if producer else None
        return otherwise if value is None else value

    def numbers(self, name: str, otherwise: list[float]) -> Array:
        """As many as `otherwise` has, whatever type the file has given the input."""
        return np.resize(np.array(self.value(name, otherwise), dtype=np.float64), len(otherwise))

    def number(self, name: str, otherwise: float) -> float:
        return float(finite(self.numbers(name, [otherwise])[0]))


def preview_surface(material: UsdShade.Material, time: Usd.TimeCode) -> Node | None:
    for context in ("", "glslfx"):
        shader = material.ComputeSurfaceSource(context)[0]
        if shader and Node(shader, time).kind == "UsdPreviewSurface":
            return Node(shader, time)
    return None


class Converter:
    """Converts one material, and notes what that needs of its mesh."""

    def __init__(self, surface: Node, name: str, needs: Needs, writer: "MaterialWriter") -> None:
        self._surface = surface
        self._name = name
        self._needs = needs
        self._writer = writer
        self._reads_colors = False

    def convert(self) -> Json:
        surface = self._surface
        pbr: Json = {
            "metallic": self._input("metallic", [0]),
            "roughness": self._input("roughness", [0.5]),
            "ior": surface.number("ior", 1.5),
            "clearcoat": {
                "weight": self._input("clearcoat", [0]),
                "roughness": self._input("clearcoatRoughness", [0.01]),
            },
        }
        if surface.number("useSpecularWorkflow", 0):
            # With so high an index, the specular colour decides alone what is reflected.
            pbr |= {"metallic": 0, "ior": 1000}
            pbr["specular_color"] = self._input("specularColor", [0, 0, 0])
        cutoff = surface.number("opacityThreshold", 0)
        material: Json = {
            "pbr": pbr,
            "color": self._input("diffuseColor", [0.18] * 3),
            "emission": self._input("emissiveColor", [0, 0, 0]),
            "opacity": self._input("opacity", [1]),
            "alpha_mode": "mask" if cutoff > 0 else "blend",
            "alpha_cutoff": cutoff,
        }
        if (node := surface.source("normal")) and (texture := self._texture(node)):
            # The scale is 2 for the usual map, and files that forget it mean the same.
            scale = node.numbers("scale", [1] * 4)
            strength = scale[0] / scale[2] if scale[2] != 0 else 1
            texture.pop("is_srgb", None)
            flips = bool(scale[0] * scale[1] < 0)
            material["normal"] = {
                "texture": texture,
                "scale": finite(strength),
                "flips_green": flips,
            }
        if surface.source("displacement"):
            self._writer.warn("displacement maps are ignored")
        has_vertex_alpha = self._reads_colors and self._needs.opacity is not None
        return material | {
            "vertex_colors": self._reads_colors,
            "has_vertex_alpha": has_vertex_alpha,
        }

    def _input(self, name: str, otherwise: list[float]) -> Any:
        def shaped(values: Array) -> Any:
            return finite(values[0] if len(otherwise) == 1 else np.resize(values, 3))

        node = self._surface.source(name)
        if node is None:
            return shaped(self._surface.numbers(name, otherwise))
        if node.kind.startswith("UsdPrimvarReader") and name in ("diffuseColor", "opacity"):
            setattr(
                self._needs, "opacity" if name == "opacity" else "color", node.value("varname", "")
            )
            if name == "diffuseColor":
                self._needs.fallback = node.numbers("fallback", otherwise)
            self._reads_colors = True
            return shaped(np.ones(3))
        texture = self._texture(node)
        if texture is None:
            return shaped(node.numbers("fallback", otherwise))
        first = "rgba".index(node.output) if node.output in CHANNELS else 0
        part = slice(first, first + 1 if node.output in CHANNELS else 3)
        scale, bias = node.numbers("scale", [1] * 4)[part], node.numbers("bias", [0] * 4)[part]
        texture["channel"] = CHANNELS.get(node.output, "red")
        plain = shaped(
            np.array(otherwise if len(otherwise) == 1 or name != "diffuseColor" else [0.8])
        )
        return {
            "texture": texture,
            "value": shaped(scale + bias),
            "low": shaped(bias),
            "plain": plain,
        }

    def _texture(self, node: Node) -> Json | None:
        if node.kind != "UsdUVTexture":
            self._writer.warn(f'shader nodes such as "{node.kind}" are ignored')
            return None
        file = node.value("file", "")
        referrer, path = asset_in(getattr(file, "path", file))
        if not path:
            return None
        if "<UDIM>" in path:
            self._writer.warn("of UDIM textures only the first tile is drawn")
        texture: Json = {
            "image": self._writer.image_for(referrer, path.replace("<UDIM>", "1001"), self._name),
            "wrap_u": WRAPS.get(node.value("wrapS", ""), "repeat"),
            "wrap_v": WRAPS.get(node.value("wrapT", ""), "repeat"),
        }
        if (space := node.value("sourceColorSpace", "auto")) in ("raw", "sRGB"):
            texture["is_srgb"] = space == "sRGB"
        return texture | self._coordinates(node.source("st"))

    def _coordinates(self, node: Node | None) -> Json:
        matrix = np.eye(3)
        for _ in range(8):
            if node is None or node.kind != "UsdTransform2d":
                break
            angle = np.radians(node.number("rotation", 0))
            step = np.eye(3)
            turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
            step[:2, :2] = np.diag(node.numbers("scale", [1, 1])) @ turn
            step[2, :2] = node.numbers("translation", [0, 0])
            matrix, node = step @ matrix, node.source("in")
        uv_set = self._needs.uv_set(str(node.value("varname", "st")) if node else "st")
        if uv_set is None:
            self._writer.warn("a mesh may use two UV sets; textures on a third use the first")
        return {"transform": finite(matrix[:, :2].ravel()), "uv_set": uv_set or 0}


class MaterialWriter:
    """Adds materials and their images to a reply, each when it is first used."""

    def __init__(self, time: Usd.TimeCode, reply: Reply) -> None:
        self._time = time
        self._reply = reply
        self._images: dict[tuple[int, str], int] = {}
        self._materials: dict[Hashable, tuple[int, Needs]] = {}

    def warn(self, text: str) -> None:
        self._reply.warnings.add(text)

    def image_for(self, referrer: int, path: str, material: str) -> int:
        if (referrer, path) not in self._images:
            image = {"name": path, "from": referrer, "material": material}
            self._images[referrer, path] = self._reply.add("images", image)
        return self._images[referrer, path]

    def index_for(self, owner: Usd.Prim, mesh: Usd.Prim, needs: Needs) -> int:
        """The material of a mesh, or of a subset of it. It adds to `needs`."""
        bindings = UsdShade.MaterialBindingAPI(owner)
        bound = [bindings.ComputeBoundMaterial(purpose)[0] for purpose in ("full", "preview")]
        materials = [each for each in bound if each]
        for material in materials:
            if surface := preview_surface(material, self._time):
                return self._add_surface(material.GetPrim(), surface, needs)
        if materials:
            self.warn("materials without a UsdPreviewSurface show their meshes' display colours")
        elif bindings.GetDirectBindingRel() and bindings.GetDirectBindingRel().GetTargets():
            self.warn("some materials are bound but do not exist")
        return self._add_plain(mesh, needs)

    def _add_surface(self, prim: Usd.Prim, surface: Node, needs: Needs) -> int:
        original = prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim
        key = (original.GetPath(), *needs.uvs)
        if key not in self._materials:
            own = Needs(needs.uvs)
            material = Converter(surface, prim.GetName(), own, self).convert()
            self._materials[key] = (
                self._reply.add("materials", material | {"name": prim.GetName()}),
                own,
            )
        index, own = self._materials[key]
        needs.uvs = own.uvs
        needs.color, needs.opacity = needs.color or own.color, needs.opacity or own.opacity
        needs.fallback = own.fallback if needs.fallback is None else needs.fallback
        return index

    def _add_plain(self, mesh: Usd.Prim, needs: Needs) -> int:
        def has(name: str) -> bool:
            primvar = UsdGeom.PrimvarsAPI(mesh).FindPrimvarWithInheritance(name)
            return bool(primvar) and bool(primvar.HasAuthoredValue())

        key = has_color, has_opacity = has("displayColor"), has("displayOpacity")
        if has_color:
            needs.color = needs.color or "displayColor"
        if has_opacity:
            needs.opacity = needs.opacity or "displayOpacity"
        if key not in self._materials:
            material = {
                "color": [1.0 if has_color else 0.8] * 3,
                "alpha_mode": "blend",
                "vertex_colors": has_color or has_opacity,
                "has_vertex_alpha": has_opacity,
            }
            self._materials[key] = self._reply.add("materials", material), replace(needs)
        return self._materials[key][0]
