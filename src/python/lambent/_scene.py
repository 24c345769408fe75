import os
import warnings

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._camera import Camera, native_camera
from ._errors import LambentWarning
from ._parts import Instance, Material, Mesh, Property, index_in, mesh_arrays, property_values

FilePath = str | os.PathLike[str]


class Scene:
    """Shapes, materials, lights and cameras. A renderer follows the edits to it.

    An edit that raises an exception changes nothing.
    """

    def __init__(self) -> None:
        self._native = _native.Scene()

    @property
    def cameras(self) -> tuple[Camera, ...]:
        return tuple(Camera(*camera.fields()) for camera in self._native.cameras())

    @property
    def camera(self) -> Camera | None:
        """The first, which renders. With none, a renderer frames the scene."""
        return next(iter(self.cameras), None)

    @camera.setter
    def camera(self, camera: Camera) -> None:
        self._native.set_camera(native_camera(camera))

    @property
    def materials(self) -> tuple[Material, ...]:
        return tuple(Material(self._native, i) for i in range(self._native.counts()[0]))

    @property
    def meshes(self) -> tuple[Mesh, ...]:
        return tuple(Mesh(self._native, i) for i in range(self._native.counts()[1]))

    @property
    def instances(self) -> tuple[Instance, ...]:
        return tuple(Instance(self._native, i) for i in range(self._native.counts()[2]))

    @property
    def bounds(self) -> NDArray[np.float64]:
        """The lowest and the highest corner of all shapes."""
        return np.array(self._native.bounds())

    def normalize(self) -> None:
        """Fits the shapes into the unit cube about the origin. Cameras and lights go with them."""
        self._native.normalize()

    def add_material(
        self, name: str = "", *, texture: ArrayLike | None = None, **properties: Property
    ) -> Material:
        """Without a `type` it is "pbr", a plastic. `Material.update` takes the same arguments."""
        usual: dict[str, Property] = {"type": "pbr"}
        if texture is not None and "color" not in properties:
            usual["color"] = 1.0
        values = property_values(usual | properties)
        index = self._native.set_material(None, name, values, _arrays.texels(texture))
        return Material(self._native, index)

    def add_mesh(
        self,
        positions: ArrayLike,
        triangles: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        material: Material | None = None,
        transform: ArrayLike | None = None,
        name: str = "",
    ) -> Mesh:
        """Adds a mesh and one instance of it. Without a material it is matte."""
        arrays = mesh_arrays(
            _arrays.numbers("positions", positions),
            _arrays.numbers("triangles", triangles),
            normals,
            uvs,
            colors,
        )
        rows = _arrays.affine_rows("transform", transform)
        chosen = self._index_of(material)
        mesh = Mesh(self._native, self._native.set_mesh(None, name, *arrays, chosen))
        mesh.place(rows)
        return mesh

    def add_sphere(
        self, center: ArrayLike, radius: float, *, material: Material | None = None, name: str = ""
    ) -> None:
        values = property_values({"center": center, "radius": radius})
        self._native.add_sphere(name, values, self._index_of(material))

    def add_point_light(self, position: ArrayLike, intensity: ArrayLike = 1.0) -> None:
        self._native.add_point_light(
            property_values({"position": position, "intensity": intensity})
        )

    def add_sun(
        self, direction: ArrayLike, irradiance: ArrayLike = 1.0, diameter: float = 0.0
    ) -> None:
        """`direction` is that in which the light travels, and `diameter` is in degrees."""
        given = {"direction": direction, "irradiance": irradiance, "diameter": diameter}
        self._native.add_sun(property_values(dict(given)))

    def set_environment(
        self, source: FilePath | ArrayLike, *, rotation: float = 0.0, strength: float = 1.0
    ) -> None:
        """Takes "studio", "sky", "none", a file, a colour, or an equirectangular array."""
        given: str | NDArray[np.float32]
        if isinstance(source, str | os.PathLike):
            given = os.fspath(source)
        elif (array := _arrays.numbers("environment", source)).ndim <= 1:
            color = _arrays.triple("environment", array if array.ndim else np.repeat(array, 3))
            given = ",".join(map(repr, color))
        else:
            given = _arrays.radiances(array)
        self._native.set_environment(given, rotation, strength)

    def _index_of(self, material: Material | None) -> int | None:
        return None if material is None else index_in(self._native, material)


def load(
    path: FilePath,
    *,
    at: float | None = None,
    animation: str | int | None = None,
    scene: str | int | None = None,
    variant: str | int | None = None,
    allow_missing_textures: bool = False,
    asset_root: FilePath | None = None,
) -> Scene:
    """Reads a glTF, OBJ, PLY or JSON file. The arguments are the command line's options."""

    def choice(value: str | int | None) -> str | None:
        return None if value is None else str(value)

    loaded = Scene()
    loaded._native, messages = _native.load(
        path,
        at,
        choice(animation),
        choice(scene),
        choice(variant),
        bool(allow_missing_textures),
        asset_root,
    )
    for message in messages:
        warnings.warn(message, LambentWarning, stacklevel=2)
    return loaded
