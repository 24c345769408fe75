"""Meshes, clouds of points and implicit shapes, with their primvars."""

from collections.abc import Hashable

import numpy as np
from link import Json, ModelError
from materials import MaterialWriter, Needs
from pxr import Usd, UsdGeom
from reply import Array, Reply
from shapes import Polygons, polygons_of_shape
from skins import Deformer


def array_of(attribute: Usd.Attribute, time: Usd.TimeCode, width: int | None = None) -> Array:
    value = attribute.Get(time) if attribute else None
    if width is None:
        return np.array(value if value is not None else [], dtype=np.int64)
    return np.array(value if value is not None else [], dtype=np.float32).reshape(-1, width)


class Surface:
    """One prim's polygons. Its attributes are arrays with a row for each corner, or each point."""

    def __init__(self, prim: Usd.Prim, time: Usd.TimeCode, warnings: set[str]) -> None:
        self._prim = prim
        self._time = time
        self._warnings = warnings
        if based := UsdGeom.PointBased(prim):
            self.polygons = Polygons(
                array_of(based.GetPointsAttr(), time, 3),
                array_of(prim.GetAttribute("faceVertexCounts"), time),
                array_of(prim.GetAttribute("faceVertexIndices"), time),
            )
        else:
            self.polygons = polygons_of_shape(prim, time)
        sizes, corners = self.polygons.face_sizes, self.polygons.corners
        count = len(self.polygons.positions)
        if (sizes < 0).any() or sizes.sum() != len(corners):
            raise ModelError(f"{prim.GetPath()}: its faces' sizes do not add up to its corners")
        if count > 0 and ((corners < 0) | (corners >= count)).any():
            raise ModelError(f"{prim.GetPath()}: a face has a vertex that does not exist")
        self.is_cloud = prim.GetTypeName() == "Points"
        self.is_empty = count == 0 or not (self.is_cloud or (sizes >= 3).any())
        self.vertices = np.arange(count) if self.is_cloud else corners

    def _spread(self, values: Array, interpolation: str, name: str) -> Array | None:
        sizes = self.polygons.face_sizes
        if interpolation == "constant" and len(values) > 0:
            return np.repeat(values[:1], len(self.vertices), axis=0)
        if interpolation == "uniform" and len(values) == len(sizes):
            return np.repeat(values, sizes, axis=0)
        if interpolation == "faceVarying" and len(values) == len(self.vertices):
            return values
        if len(values) == len(self.polygons.positions):
            return values[self.vertices]
        if len(values) > 0:
            self._warnings.add(f'primvars of the wrong length are ignored, such as "{name}"')
        return None

    def primvar(self, name: str | None, width: int) -> Array | None:
        api = UsdGeom.PrimvarsAPI(self._prim)
        primvar = api.FindPrimvarWithInheritance(name) if name else None
        values = primvar.ComputeFlattened(self._time) if primvar else None
        if primvar is None or values is None:
            return None
        rows = np.array(values, dtype=np.float32)
        if not primvar.GetTypeName().isArray:
            rows = rows[np.newaxis]
        rows = rows[:, np.newaxis] if rows.ndim == 1 else rows
        if rows.shape[1] < width:
            return None
        return self._spread(rows[:, :width], primvar.GetInterpolation(), str(name))

    def uvs(self, name: str) -> Array | None:
        """Exporters rename a mesh's only set, and forget its materials."""
        if (values := self.primvar(name, 2)) is not None:
            return values
        primvars = UsdGeom.PrimvarsAPI(self._prim).GetPrimvarsWithAuthoredValues()
        pairs = [
            each for each in primvars if each.GetTypeName().scalarType.cppTypeName == "GfVec2f"
        ]
        return self.primvar(pairs[0].GetPrimvarName(), 2) if len(pairs) == 1 else None

    def normals(self) -> Array | None:
        if self.polygons.normals is not None:
            return self.polygons.normals[self.vertices]
        normals = self.primvar("normals", 3)
        if normals is not None or not (based := UsdGeom.PointBased(self._prim)):
            return normals
        values = array_of(based.GetNormalsAttr(), self._time, 3)
        return self._spread(values, based.GetNormalsInterpolation(), "normals")

    def colors(self, needs: Needs) -> Array | None:
        parts = [self.primvar(needs.color, 3), self.primvar(needs.opacity, 1)]
        if parts[0] is None and needs.fallback is not None:
            parts[0] = np.tile(needs.fallback, (len(self.vertices), 1))
        if parts[0] is None and parts[1] is None:
            return None
        ones = [np.ones((len(self.vertices), width)) for width in (3, 1)]
        return np.hstack([ones[i] if part is None else part for i, part in enumerate(parts)])

    def drawn(self) -> tuple[Array, Array]:
        """Which faces are no holes, and the order of their corners that runs counter-clockwise."""
        sizes = self.polygons.face_sizes
        holes = array_of(self._prim.GetAttribute("holeIndices"), self._time)
        faces = ~np.isin(np.arange(len(sizes)), holes)
        order = np.arange(len(self.vertices))
        if self.is_cloud:
            return faces, order
        if self._prim.GetAttribute("orientation").Get() == "leftHanded":
            order = np.repeat(2 * np.cumsum(sizes) - sizes - 1, sizes) - order
        return faces, order[np.repeat(faces, sizes)]


def deformed(surface: Surface, deformer: Deformer | None) -> tuple[Array, Array | None]:
    """Its positions and its normals."""
    positions, normals = surface.polygons.positions, surface.normals()
    if deformer is None:
        return positions, normals
    positions = deformer.morphed(positions)
    matrices = deformer.vertex_matrices(len(positions))
    if matrices is None:
        return positions, normals
    linear = matrices[:, :3, :3]
    if normals is not None:
        cofactors = np.cross(linear[:, [1, 2, 0]], linear[:, [2, 0, 1]])
        normals = np.einsum("ni,nij->nj", normals, cofactors[surface.vertices])
    return np.einsum("ni,nij->nj", positions, linear) + matrices[:, 3, :3], normals


def children_of(prim: Usd.Prim) -> list[Usd.Prim]:
    return list(prim.GetFilteredChildren(Usd.TraverseInstanceProxies()))


def has_material(subset: UsdGeom.Subset) -> bool:
    """Not all exporters put such subsets in the family that is meant for them."""
    if not subset or subset.GetElementTypeAttr().Get() != "face":
        return False
    names = subset.GetPrim().GetAuthoredPropertyNames()
    return any(name.startswith("material:binding") for name in names)


class MeshWriter:
    """Adds meshes to a reply. The instances of a prototype share one, if they look alike."""

    def __init__(self, time: Usd.TimeCode, reply: Reply) -> None:
        self._time = time
        self._reply = reply
        self._materials = MaterialWriter(time, reply)
        self._known: dict[Hashable, int | None] = {}

    def index_for(self, prim: Usd.Prim, deformer: Deformer | None) -> int | None:
        """None if it has nothing to draw."""
        subsets = [each for each in map(UsdGeom.Subset, children_of(prim)) if has_material(each)]
        needs = Needs()
        owners = [prim, *(subset.GetPrim() for subset in subsets)]
        materials = [self._materials.index_for(owner, prim, needs) for owner in owners]
        is_shared = prim.IsInstanceProxy() and deformer is None
        original = prim.GetPrimInPrototype() if is_shared else prim
        # An instance may get its colour from a primvar above it.
        color = UsdGeom.PrimvarsAPI(prim).FindPrimvarWithInheritance(needs.color or "displayColor")
        giver = color.GetAttr().GetPrim() if color else prim
        giver = giver.GetPrimInPrototype() if giver.IsInstanceProxy() else giver
        key = (original.GetPath(), giver.GetPath(), *materials)
        if key not in self._known:
            surface = Surface(prim, self._time, self._reply.warnings)
            if surface.is_empty:
                self._known[key] = None
            else:
                mesh = self._describe(prim, surface, deformer, needs, subsets)
                self._known[key] = self._reply.add("meshes", mesh | {"materials": materials})
        return self._known[key]

    def _describe(
        self,
        prim: Usd.Prim,
        surface: Surface,
        deformer: Deformer | None,
        needs: Needs,
        subsets: list[UsdGeom.Subset],
    ) -> Json:
        store = self._reply.store
        faces, order = surface.drawn()
        positions, normals = deformed(surface, deformer)
        mesh: Json = {"name": prim.GetName(), "positions": store(positions)}
        uvs = [surface.uvs(name) for name in [*needs.uvs, "st"][: max(len(needs.uvs), 1)]]
        attributes = {"normals": normals, "colors": surface.colors(needs)}
        attributes.update(zip(("uvs", "second_uvs"), uvs, strict=False))
        for name, values in attributes.items():
            if values is not None:
                mesh[name if surface.is_cloud else f"corner_{name}"] = store(values[order])
        if surface.is_cloud:
            widths = array_of(prim.GetAttribute("widths"), self._time, 1)
            widths = np.sort(widths[widths > 0])
            if len(widths) > 0:
                mesh["point_size"] = float(np.clip(widths[len(widths) // 2], 1e-12, 1e12))
            return mesh

        mesh["face_sizes"] = store(surface.polygons.face_sizes[faces], np.uint32)
        mesh["corners"] = store(surface.vertices[order], np.uint32)
        if subsets:
            parts = np.zeros(len(faces))
            for part, subset in enumerate(subsets, 1):
                indices = array_of(subset.GetIndicesAttr(), self._time)
                parts[indices[(indices >= 0) & (indices < len(parts))]] = part
            mesh["face_materials"] = store(parts[faces], np.uint32)
        scheme = prim.GetAttribute("subdivisionScheme")
        if normals is None and scheme and scheme.Get() in ("catmullClark", "loop"):
            mesh["is_smooth"] = True
            self._reply.warnings.add("subdivision surfaces are drawn as their smooth-shaded cages")
        return mesh
