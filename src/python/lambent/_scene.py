import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._camera import Camera, camera_from, native_camera
from ._dlpack import AnyArray
from ._errors import InputError, warn
from ._native import PartList
from ._parts import (
    Instance,
    Light,
    Material,
    Mesh,
    Model,
    Part,
    Parts,
    Property,
    Sphere,
    Volume,
    checked_name,
    material_id,
    mesh_arrays,
    property_values,
    remove_from,
)

FilePath = str | os.PathLike[str]
Bytes = bytes | bytearray | memoryview


class Normalization(NamedTuple):
    """A point has become `point * scale + offset`."""

    scale: float
    offset: NDArray[np.float64]


class Scene:
    """Shapes, materials, lights and cameras. A renderer follows the edits to it.

    An edit that raises an exception changes nothing.
    """

    # So that `scene.environment = ...` is refused, and not ignored.
    __slots__ = ("__weakref__", "_native")

    def __init__(self) -> None:
        self._native = _native.Scene()

    def __copy__(self) -> "Scene":
        copy = Scene()
        copy._native = self._native.copy()
        return copy

    def __deepcopy__(self, memo: object) -> "Scene":
        return self.__copy__()

    @property
    def cameras(self) -> tuple[Camera, ...]:
        return tuple(camera_from(camera) for camera in self._native.cameras())

    @property
    def camera(self) -> Camera | None:
        """The camera that renders. If there is none, the renderer frames the scene."""
        return next(iter(self.cameras), None)

    @camera.setter
    def camera(self, camera: Camera) -> None:
        self._native.set_camera(native_camera(camera))

    @property
    def materials(self) -> Sequence[Material]:
        return Parts(Material, self._native, PartList.materials)

    @property
    def meshes(self) -> Sequence[Mesh]:
        return Parts(Mesh, self._native, PartList.meshes)

    @property
    def instances(self) -> Sequence[Instance]:
        return Parts(Instance, self._native, PartList.instances)

    @property
    def spheres(self) -> Sequence[Sphere]:
        return Parts(Sphere, self._native, PartList.spheres)

    @property
    def volumes(self) -> Sequence[Volume]:
        return Parts(Volume, self._native, PartList.volumes)

    @property
    def point_lights(self) -> Sequence[Light]:
        return Parts(Light, self._native, PartList.point_lights)

    @property
    def suns(self) -> Sequence[Light]:
        return Parts(Light, self._native, PartList.suns)

    @property
    def lights(self) -> Sequence[Light]:
        """The point lights, and then the suns."""
        return (*self.point_lights, *self.suns)

    @property
    def bounds(self) -> NDArray[np.float64]:
        """The lowest and the highest corner of all shapes."""
        return np.array(self._native.bounds())

    def normalize(self) -> Normalization:
        """Fits the shapes into the unit cube about the origin. Cameras and lights go with them."""
        scale, offset = self._native.normalize()
        return Normalization(scale, np.array(offset))

    def add_material(
        self, name: str = "", *, texture: ArrayLike | None = None, **properties: Property
    ) -> Material:
        """Without a `type` it is "pbr", a plastic. `Material.update` takes the same arguments."""
        usual: dict[str, Property] = {"type": "pbr"}
        texels = _arrays.texels(texture)
        if texels is not None:
            usual["color"] = 1.0
        if "opacity" in properties or (texels is not None and (texels[..., 3] < 255).any()):
            usual["alpha_mode"] = "blend"
        values = property_values(usual | properties)
        added = self._native.set_material(None, checked_name(name), values, texels)
        return Material(self._native, PartList.materials, added)

    def add_mesh(
        self,
        positions: AnyArray,
        triangles: AnyArray,
        *,
        normals: AnyArray | None = None,
        uvs: AnyArray | None = None,
        colors: AnyArray | None = None,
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
        chosen = material_id(self._native, material)
        added = self._native.set_mesh(None, checked_name(name), *arrays, chosen)
        mesh = Mesh(self._native, PartList.meshes, added)
        mesh.place(rows)
        return mesh

    def add_sphere(
        self, center: ArrayLike, radius: float, *, material: Material | None = None, name: str = ""
    ) -> Sphere:
        values = property_values({"center": center, "radius": radius})
        chosen = material_id(self._native, material)
        added = self._native.set_sphere(None, checked_name(name), values, chosen)
        return Sphere(self._native, PartList.spheres, added)

    def add_volume(
        self,
        density: AnyArray,
        *,
        extinction: ArrayLike = 1.0,
        albedo: AnyArray = 0.9,
        emission: AnyArray = 0.0,
        anisotropy: float = 0.0,
        transform: ArrayLike | None = None,
        name: str = "",
    ) -> Volume:
        """Smoke whose voxels fill the unit cube about the origin, before the transform.

        A grid is indexed by z, y and x, and may have three channels after those. `albedo` and
        `emission` are colours or grids. A colour's emission is in proportion to the density.
        """
        added = self._native.add_volume(
            checked_name(name),
            _arrays.affine_rows("transform", transform),
            _arrays.voxels("density", density),
            _arrays.color("extinction", extinction),
            *_arrays.color_and_voxels("albedo", albedo),
            *_arrays.color_and_voxels("emission", emission),
            _arrays.number("anisotropy", anisotropy),
        )
        return Volume(self._native, PartList.volumes, added)

    def add_point_light(
        self, position: ArrayLike, intensity: ArrayLike = 1.0, range: float = 0.0, *, name: str = ""
    ) -> Light:
        """The light fades to zero at the distance `range`; 0 means no limit."""
        return self._add_light(
            PartList.point_lights, name, position=position, intensity=intensity, range=range
        )

    def add_sun(
        self,
        direction: ArrayLike,
        irradiance: ArrayLike = 1.0,
        diameter: float = 0.0,
        *,
        name: str = "",
    ) -> Light:
        """`direction` is that in which the light travels, and `diameter` is in degrees."""
        return self._add_light(
            PartList.suns, name, direction=direction, irradiance=irradiance, diameter=diameter
        )

    def add_model(
        self,
        model: "FilePath | Bytes | Scene",
        *,
        transform: ArrayLike | None = None,
        format: str | None = None,
    ) -> Model:
        """Copies in the shapes, materials and lights of a scene, or of what `load` takes."""
        rows = _arrays.affine_rows("transform", transform)
        contents = model if isinstance(model, Scene) else load(model, format=format)
        scene, ids = self._native, self._native.add_model(contents._native, rows)
        return Model(
            Parts(Material, scene, PartList.materials, ids[PartList.materials]),
            Parts(Mesh, scene, PartList.meshes, ids[PartList.meshes]),
            Parts(Instance, scene, PartList.instances, ids[PartList.instances]),
            Parts(Sphere, scene, PartList.spheres, ids[PartList.spheres]),
            Parts(Light, scene, PartList.point_lights, ids[PartList.point_lights]),
            Parts(Light, scene, PartList.suns, ids[PartList.suns]),
            Parts(Volume, scene, PartList.volumes, ids[PartList.volumes]),
        )

    def remove(self, parts: Part | Iterable[Part]) -> None:
        """Takes one part, or several, such as a `Model`. Those that are gone already are skipped.

        A mesh takes its instances along. A material is refused while a shape that stays has it.
        """
        remove_from(self._native, [parts] if isinstance(parts, Part) else parts)

    def set_environment(
        self, source: FilePath | ArrayLike, *, rotation: float = 0.0, strength: float = 1.0
    ) -> None:
        """Takes "studio", "sky", "none", a file, a colour, or an equirectangular array."""
        given: FilePath | NDArray[np.float32]
        if isinstance(source, str | os.PathLike):
            given = source
        elif (array := _arrays.numbers("environment", source)).ndim <= 1:
            given = ",".join(map(repr, _arrays.color("environment", array)))
        else:
            given = _arrays.radiances(array)
        self._native.set_environment(
            given, _arrays.number("rotation", rotation), _arrays.number("strength", strength)
        )

    def _add_light(self, to: PartList, name: str, **properties: Property) -> Light:
        added = self._native.set_light(to, None, checked_name(name), property_values(properties))
        return Light(self._native, to, added)


def native_scene(scene: Scene) -> _native.Scene:
    if not isinstance(scene, Scene):
        raise TypeError("expected a lambent.Scene, such as lambent.load(path) gives")
    return scene._native


def _choice(value: str | int | None) -> str | None:
    return None if value is None else str(value)


def _loaded(native: _native.Scene, messages: list[str]) -> Scene:
    scene = Scene()
    scene._native = native
    for message in messages:
        warn(message)
    return scene


def load(
    path: FilePath | Bytes,
    *,
    format: str | None = None,
    at: float | None = None,
    animation: str | int | None = None,
    scene: str | int | None = None,
    variant: str | int | None = None,
    allow_missing_textures: bool = False,
    asset_root: FilePath | None = None,
    model_up: Literal["y", "z"] | None = None,
    point_size: float | None = None,
    shutter: float | None = None,
    fps: float | None = None,
) -> Scene:
    """Reads a model or a JSON scene. The arguments are the command line's options.

    With `fps`, the frames before and after are posed too, which the AOVs of flow need.

    It also takes the bytes of a model. `format` is then an extension such as "glb", and has to be
    given only for "obj" and binary "stl". The files that such a model names are sought in
    `asset_root`, and are refused without one.
    """
    if not isinstance(path, str | os.PathLike | Bytes):
        raise TypeError(f"expected a path or a model's bytes, found {type(path).__name__}")
    if format is not None and not isinstance(path, Bytes):
        raise InputError("format: it is for bytes; a file's extension tells its format")
    source = (bytes(path), format) if isinstance(path, Bytes) else path
    choices = _choice(animation), _choice(scene), _choice(variant)
    return _loaded(
        *_native.load(
            source,
            at,
            *choices,
            bool(allow_missing_textures),
            asset_root,
            model_up,
            point_size,
            shutter,
            fps,
            None,
        )
    )


def load_poses(
    path: FilePath,
    times: Iterable[float],
    *,
    animation: str | int | None = None,
    scene: str | int | None = None,
    variant: str | int | None = None,
    allow_missing_textures: bool = False,
    asset_root: FilePath | None = None,
    model_up: Literal["y", "z"] | None = None,
    point_size: float | None = None,
    shutter: float | None = None,
    fps: float | None = None,
) -> Iterator[Scene]:
    """What `load` gives at each of the times, in seconds. The files are read and parsed once.

    The scenes share their textures, so a renderer that gets one after another uploads them once.
    """
    cache = _native.LoadCache()
    choices = _choice(animation), _choice(scene), _choice(variant)
    for index, at in enumerate(times):
        native, messages = _native.load(
            path,
            float(at),
            *choices,
            bool(allow_missing_textures),
            asset_root,
            model_up,
            point_size,
            shutter,
            fps,
            cache,
        )
        yield _loaded(native, messages if index == 0 else [])
