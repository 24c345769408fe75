from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._camera import Camera, native_camera
from ._dlpack import DeviceArray
from ._errors import InputError, warn
from ._picture import Picture, with_whole_numbers
from ._scene import Scene, native_scene
from ._settings import Settings, as_typed
from ._views import View, native_views

if TYPE_CHECKING:
    from typing_extensions import Unpack


def is_srgb(dtype: DTypeLike) -> bool:
    """Whether the colour is asked for as bytes, and not as floats."""
    for known, answer in (np.float32, False), (np.uint8, True):
        name = np.dtype(known).name
        if str(dtype) in (name, f"torch.{name}") or dtype is known:
            return answer
    raise InputError(f'dtype: expected "float32" or "uint8", found {dtype!r}')


def view_arrays(arrays: dict[str, Any], on_device: bool) -> dict[str, Any]:
    """The library's arrays of views, with the names and types that `render_views` gives."""
    named = {"color" if name == "srgb" else name: array for name, array in arrays.items()}
    return named if on_device else with_whole_numbers(named)


def warn_of_dropped(samples: int) -> None:
    if samples:
        warn(f"{samples} samples were not finite, and were dropped")


class Renderer:
    """Keeps a scene on a device. Each picture bakes only what has been edited since the last."""

    # So that `renderer.spp = 4` is refused, and not ignored.
    __slots__ = ("__weakref__", "_native", "_scene", "_settings", "camera")

    def __init__(
        self,
        scene: Scene,
        *,
        camera: Camera | None = None,
        framing: Literal["tight", "sphere"] | None = None,
        device: str = "auto",
        threads: int | None = None,
        memory_limit: int | str | None = None,
        **settings: "Unpack[Settings]",
    ) -> None:
        native = native_scene(scene)
        self._scene = scene
        self.camera = camera
        """If it is not None, it takes the place of the scene's."""
        self._settings = as_typed({"framing": framing, **settings})
        limits = as_typed({"threads": threads, "memory": memory_limit})
        self._native = _native.Renderer(
            native, str(device), limits.get("threads"), limits.get("memory"), self._settings
        )
        self._pass_on_note()

    @property
    def scene(self) -> Scene:
        """Set it to render another one, with the same device, settings and camera."""
        return self._scene

    @scene.setter
    def scene(self, scene: Scene) -> None:
        self._native.set_scene(native_scene(scene))
        self._scene = scene

    @property
    def times(self) -> dict[str, float]:
        """The seconds so far of "uploading", "tracing", "denoising" and "developing"."""
        return self._native.times()

    def render(self, **settings: "Unpack[Settings]") -> Picture:
        """The settings are for this picture alone, and come before the renderer's."""
        picture = Picture(*self._native.render(*self._request(settings)))
        self._pass_on_note()
        warn_of_dropped(picture.statistics["nonfinite_samples"])
        return picture

    def render_on_device(
        self, *, srgb: bool = False, **settings: "Unpack[Settings]"
    ) -> dict[str, DeviceArray]:
        """The arrays of `render`, all float32, without a copy. Later pictures leave them be.

        With `srgb` there is one more of that name: the uint8 pixels that `Picture.to_srgb` gives.
        """
        arrays = self._native.render_on_device(*self._request(settings), bool(srgb))
        self._pass_on_note()
        return arrays

    @overload
    def render_views(
        self,
        views: Iterable[View | Camera],
        *,
        dtype: DTypeLike = ...,
        on_device: Literal[False] = ...,
        **settings: "Unpack[Settings]",
    ) -> dict[str, NDArray[Any]]: ...

    @overload
    def render_views(
        self,
        views: Iterable[View | Camera],
        *,
        dtype: DTypeLike = ...,
        on_device: Literal[True],
        **settings: "Unpack[Settings]",
    ) -> dict[str, DeviceArray]: ...

    @overload
    def render_views(
        self,
        views: Iterable[View | Camera],
        *,
        dtype: DTypeLike = ...,
        on_device: bool,
        **settings: "Unpack[Settings]",
    ) -> dict[str, Any]: ...

    def render_views(
        self,
        views: Iterable[View | Camera],
        *,
        dtype: DTypeLike = "float32",
        on_device: bool = False,
        **settings: "Unpack[Settings]",
    ) -> dict[str, Any]:
        """The arrays of `render` for all the views, dense and stacked along a new first side.

        With the `dtype` "uint8", "color" has the pixels of `Picture.to_srgb`, alpha included. With
        `on_device`, the arrays are as those of `render_on_device`.
        """
        arrays, dropped = self._native.render_views(
            self._merged(settings), native_views(views), is_srgb(dtype), bool(on_device)
        )
        self._pass_on_note()
        warn_of_dropped(dropped)
        return view_arrays(arrays, on_device)

    def _pass_on_note(self) -> None:
        if note := self._native.take_note():
            warn(note)

    def _request(self, settings: Settings) -> tuple[dict[str, str], _native.Camera | None]:
        return self._merged(settings), None if self.camera is None else native_camera(self.camera)

    def _merged(self, settings: Settings) -> dict[str, str]:
        given = as_typed(settings)
        # Either way of saying when to stop replaces both.
        stops = {"spp", "time"} if given.keys() & {"spp", "time"} else set()
        kept = {name: text for name, text in self._settings.items() if name not in stops}
        return kept | given


def render(
    scene: Scene,
    *,
    camera: Camera | None = None,
    framing: Literal["tight", "sphere"] | None = None,
    device: str = "auto",
    threads: int | None = None,
    memory_limit: int | str | None = None,
    **settings: "Unpack[Settings]",
) -> Picture:
    """One picture. For more of the same scene, keep a `Renderer`."""
    return Renderer(
        scene,
        camera=camera,
        framing=framing,
        device=device,
        threads=threads,
        memory_limit=memory_limit,
        **settings,
    ).render()
