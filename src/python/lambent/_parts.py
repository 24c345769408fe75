"""The parts of a scene. Each is a handle: the values stay in the scene."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._dlpack import AnyArray
from ._errors import InputError
from ._native import PartList

Property = bool | float | str | ArrayLike


def property_values(properties: dict[str, Property]) -> _native.Values:
    """The type comes first, because it decides which others there are."""

    def plain(name: str, value: Property) -> _native.Value:
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, str):
            return value
        array = _arrays.numbers(name, value)
        return float(array) if array.ndim == 0 else _arrays.triple(name, array)

    names = sorted(properties, key=lambda name: name != "type")
    return [(name, plain(name, properties[name])) for name in names]


@dataclass(frozen=True)
class Part:
    """It means the same part for ever. Once that is removed, using it is an InputError."""

    _scene: _native.Scene
    _list: PartList
    _id: int

    def __repr__(self) -> str:
        try:
            return f"<lambent.{type(self).__name__} {self.index}>"
        except InputError:
            return f"<lambent.{type(self).__name__}, removed>"

    @property
    def index(self) -> int:
        """Its present place in the scene's sequence."""
        return self._scene.index_of(self._list, self._id)

    @property
    def name(self) -> str:
        return self._scene.part_name(self._list, self._id)

    def remove(self) -> None:
        """As `Scene.remove`, which is quicker for many."""
        remove_from(self._scene, [self])


PartT = TypeVar("PartT", bound=Part)


class Parts(Sequence[PartT]):
    """Makes handles as they are asked for, so that `scene.meshes[i]` is quick in any scene.

    It has the parts of the moment when it was made, so a loop over it may remove them.
    """

    def __init__(
        self, kind: type[PartT], scene: _native.Scene, of: PartList, ids: list[int] | None = None
    ) -> None:
        self._kind, self._scene, self._list = kind, scene, of
        self._ids = scene.ids(of) if ids is None else np.array(ids, np.uint64)

    def __len__(self) -> int:
        return len(self._ids)

    @overload
    def __getitem__(self, index: int) -> PartT: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[PartT]: ...

    def __getitem__(self, index: int | slice) -> PartT | Sequence[PartT]:
        places = range(len(self))[index]
        if isinstance(places, range):
            return [self[place] for place in places]
        return self._kind(self._scene, self._list, int(self._ids[places]))

    def __repr__(self) -> str:
        return repr(self[:])


def remove_from(scene: _native.Scene, parts: Iterable[Part]) -> None:
    keys = []
    for part in parts:
        if not isinstance(part, Part) or part._scene is not scene:
            raise InputError(f"expected a part of this scene, found {part!r}")
        keys.append((part._list, part._id))
    scene.remove(keys)


def checked_name(name: str) -> str:
    """Replaces what is not UTF-8, since a name may come from a file name."""
    if not isinstance(name, str):
        raise TypeError(f"name: expected a string, found {type(name).__name__}")
    return name.encode(errors="replace").decode()


def material_id(scene: _native.Scene, material: Material | None) -> int | None:
    if material is None:
        return None
    if not isinstance(material, Material) or material._scene is not scene:
        raise InputError("material: expected one of this scene's materials")
    return material._id


# Each kind is frozen again, or `material.color = ...` would be accepted and do nothing.
@dataclass(frozen=True, repr=False)
class Material(Part):
    @property
    def properties(self) -> dict[str, Any]:
        """A copy of all that `update` takes for a material of this type."""
        return self._scene.part_values(self._list, self._id)

    def update(self, *, texture: ArrayLike | None = None, **properties: Property) -> None:
        """`texture` is sRGB bytes, which multiply the colour, and with alpha the opacity."""
        self._scene.set_material(self._id, "", property_values(properties), _arrays.texels(texture))


@dataclass(frozen=True, repr=False)
class Instance(Part):
    """A mesh placed in the world."""

    @property
    def mesh(self) -> Mesh:
        return Mesh(self._scene, PartList.meshes, self._scene.instance_fields(self._id)[0])

    @property
    def transform(self) -> NDArray[np.float64]:
        """A read-only copy of its 4x4 matrix."""
        matrix = np.array([*self._scene.instance_fields(self._id)[1], [0, 0, 0, 1]])
        matrix.flags.writeable = False
        return matrix

    def move(self, transform: ArrayLike) -> None:
        """Replaces its 4x4 matrix."""
        self._scene.move_instance(self._id, _arrays.affine_rows("transform", transform))


@dataclass(frozen=True, repr=False)
class Mesh(Part):
    """Triangles of one material. Its arrays are read-only copies, empty where it has none."""

    def _floats(self, field: str) -> NDArray[np.float32]:
        return np.asarray(self._scene.mesh_field(self._id, field))

    @property
    def material(self) -> Material:
        return Material(
            self._scene, PartList.materials, self._scene.mesh_field(self._id, "material")
        )

    @property
    def positions(self) -> NDArray[np.float32]:
        return self._floats("positions")

    @property
    def triangles(self) -> NDArray[np.uint32]:
        return np.asarray(self._scene.mesh_field(self._id, "triangles"))

    @property
    def normals(self) -> NDArray[np.float32]:
        return self._floats("normals")

    @property
    def uvs(self) -> NDArray[np.float32]:
        return self._floats("uvs")

    @property
    def colors(self) -> NDArray[np.float32]:
        return self._floats("colors")

    def update(
        self,
        *,
        positions: AnyArray | None = None,
        triangles: AnyArray | None = None,
        normals: AnyArray | None = None,
        uvs: AnyArray | None = None,
        colors: AnyArray | None = None,
        material: Material | None = None,
    ) -> None:
        """Replaces only the arrays given; normals are not recomputed. An empty one is removed."""
        self._scene.set_mesh(
            self._id,
            "",
            *mesh_arrays(positions, triangles, normals, uvs, colors),
            material_id(self._scene, material),
        )

    def place(self, transform: ArrayLike | None = None) -> Instance:
        """Adds an instance of it."""
        rows = _arrays.affine_rows("transform", transform)
        return Instance(self._scene, PartList.instances, self._scene.add_instance(self._id, rows))


@dataclass(frozen=True, repr=False)
class Sphere(Part):
    @property
    def center(self) -> tuple[float, float, float]:
        return _arrays.triple("center", self._scene.part_values(self._list, self._id)["center"])

    @property
    def radius(self) -> float:
        return float(self._scene.part_values(self._list, self._id)["radius"])

    @property
    def material(self) -> Material:
        return Material(self._scene, PartList.materials, self._scene.sphere_material(self._id))

    def update(
        self,
        *,
        center: ArrayLike | None = None,
        radius: float | None = None,
        material: Material | None = None,
    ) -> None:
        """Replaces only what is given."""
        given = {"center": center, "radius": radius}
        values = property_values({key: value for key, value in given.items() if value is not None})
        self._scene.set_sphere(self._id, "", values, material_id(self._scene, material))


@dataclass(frozen=True, repr=False)
class Volume(Part):
    """Smoke on a grid. To change it, remove it and add another."""


@dataclass(frozen=True, repr=False)
class Light(Part):
    """A point light or a sun."""

    @property
    def properties(self) -> dict[str, Any]:
        """A copy of all that `update` takes for this light."""
        return self._scene.part_values(self._list, self._id)

    def update(self, **properties: Property) -> None:
        self._scene.set_light(self._list, self._id, "", property_values(properties))


@dataclass(frozen=True)
class Model:
    """The parts that `Scene.add_model` has added. It iterates over all of them."""

    materials: Sequence[Material]
    meshes: Sequence[Mesh]
    instances: Sequence[Instance]
    spheres: Sequence[Sphere]
    point_lights: Sequence[Light]
    suns: Sequence[Light]
    volumes: Sequence[Volume]

    def __iter__(self) -> Iterator[Part]:
        for parts in vars(self).values():
            yield from parts


def mesh_arrays(
    positions: AnyArray | None,
    triangles: AnyArray | None,
    normals: AnyArray | None,
    uvs: AnyArray | None,
    colors: AnyArray | None,
) -> tuple[Any, Any, Any, Any, Any]:
    return (
        _arrays.rows("positions", positions, 3),
        _arrays.triangles(triangles),
        _arrays.rows("normals", normals, 3),
        _arrays.rows("uvs", uvs, 2),
        _arrays.vertex_colors(colors),
    )
