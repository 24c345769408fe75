from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._errors import InputError


@dataclass(frozen=True)
class Camera:
    """A pinhole, or a thin lens if it has an aperture. `dataclasses.replace` gives a moved one."""

    look_from: ArrayLike
    look_at: ArrayLike = (0.0, 0.0, 0.0)
    up: ArrayLike = (0.0, 1.0, 0.0)
    fov: float = 40.0
    """Vertical, in degrees."""
    aperture: float = 0.0
    focus_distance: float | None = None
    orthographic_height: float | None = None
    aspect_ratio: float | None = None
    """Width over height, for when no size is given. No size crops a model's camera to less."""
    clip_near: float = 0.0
    """With `clip_far`, the depths along its axis between which it sees."""
    clip_far: float | None = None

    def __post_init__(self) -> None:
        for name in ("look_from", "look_at", "up"):
            object.__setattr__(self, name, _arrays.triple(name, getattr(self, name)))
        optional = ("focus_distance", "orthographic_height", "aspect_ratio", "clip_far")
        for name in ("fov", "aperture", "clip_near", *optional):
            if (value := getattr(self, name)) is not None or name not in optional:
                object.__setattr__(self, name, _arrays.number(name, value))
        if self.aspect_ratio is not None and self.aspect_ratio <= 0:
            raise InputError("aspect_ratio: expected a number above 0")

    @classmethod
    def from_matrix(cls, to_world: ArrayLike, fov: float = 40.0) -> "Camera":
        """From a camera-to-world matrix as in NeRF and glTF: it looks down its -Z, with +Y up."""
        right, up, back, position = np.array(_arrays.affine_rows("to_world", to_world)).T
        volume = np.linalg.norm(right) * np.linalg.norm(up) * np.linalg.norm(back)
        if not np.dot(np.cross(right, up), back) > 0.999 * volume:
            raise InputError("to_world: its axes must be at right angles, and right-handed")
        reach = max(float(np.linalg.norm(position)), 1.0) / np.linalg.norm(back)
        return cls(position, position - back * reach, up, fov)

    @property
    def matrix(self) -> NDArray[np.float64]:
        """The 4x4 matrix that `from_matrix` takes."""
        matrix = np.eye(4)
        matrix[:3] = np.array([*native_camera(self).axes(), self.look_from]).T
        if not np.isfinite(matrix).all():
            raise InputError("the camera must look from one point at another, and needs an up")
        return matrix


def native_camera(camera: Camera) -> _native.Camera:
    if not isinstance(camera, Camera):
        raise TypeError(f"expected a lambent.Camera, found {type(camera).__name__}")
    return _native.Camera(*astuple(camera))
