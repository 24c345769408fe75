import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._errors import InputError

# OpenCV's camera looks down +Z with +Y down, and ours down -Z with +Y up.
_FLIP_Y_AND_Z = np.diag([1.0, -1.0, -1.0, 1.0])
# How far skew, or unequal focal lengths, may move a point of the picture and still be ignored.
_NEGLIGIBLE_PIXELS = 0.01
_TO_WORLD_WITH = {
    "y": np.eye(4),
    "z": np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]]),
}

UpAxis = Literal["y", "z"]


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
    shift_x: float = 0.0
    """With `shift_y`, moves the view right and up by this share of its height."""
    shift_y: float = 0.0

    def __post_init__(self) -> None:
        for name in ("look_from", "look_at", "up"):
            object.__setattr__(self, name, _arrays.triple(name, getattr(self, name)))
        optional = ("focus_distance", "orthographic_height", "aspect_ratio", "clip_far")
        for name in ("fov", "aperture", "clip_near", "shift_x", "shift_y", *optional):
            if (value := getattr(self, name)) is not None or name not in optional:
                object.__setattr__(self, name, _arrays.number(name, value))
        if self.aspect_ratio is not None and self.aspect_ratio <= 0:
            raise InputError("aspect_ratio: expected a number above 0")

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @classmethod
    def from_matrix(
        cls, to_world: ArrayLike, fov: float = 40.0, *, world_up: UpAxis = "y"
    ) -> "Camera":
        """From a camera-to-world matrix as in NeRF and glTF: it looks down its -Z, with +Y up.

        `world_up` is that of the matrix's world. A camera's own fields always have +Y up.
        """
        rows = _to_world_with(world_up)[:3, :3].T @ _arrays.affine_rows("to_world", to_world)
        right, up, back, position = rows.T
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

    @classmethod
    def from_opencv(
        cls,
        intrinsics: ArrayLike,
        world_to_camera: ArrayLike | tuple[ArrayLike, ArrayLike],
        size: tuple[int, int],
        *,
        pixel_center: float = 0.0,
        world_up: UpAxis = "y",
    ) -> "Camera":
        """From the 3x3 matrix K, and a 4x4 or 3x4 matrix or the pair (R, t).

        `size` is the width and height that K is for. `pixel_center` is the coordinate of the
        middle of the top left pixel: 0 in OpenCV, and 0.5 in COLMAP and nerfstudio.
        """
        width, height = _checked_size(size)
        focal_length, x, y = _pinhole(intrinsics, width, height)
        to_corner = 0.5 - _arrays.number("pixel_center", pixel_center)
        to_world = np.linalg.inv(_rigid_motion(world_to_camera)) @ _FLIP_Y_AND_Z
        return replace(
            cls.from_matrix(
                to_world, math.degrees(2 * math.atan(height / 2 / focal_length)), world_up=world_up
            ),
            aspect_ratio=width / height,
            shift_x=(width / 2 - (x + to_corner)) / height,
            shift_y=(y + to_corner - height / 2) / height,
        )

    def to_opencv(
        self, size: tuple[int, int], *, pixel_center: float = 0.0, world_up: UpAxis = "y"
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The 3x3 matrix K for a picture of this size, and the 4x4 world-to-camera matrix."""
        width, height = _checked_size(size)
        if self.orthographic_height is not None:
            raise InputError("an orthographic camera has no focal length, so it has no matrix K")
        if not 0 < self.fov < 180:
            raise InputError("the camera needs a field of view between 0 and 180 degrees")
        focal_length = height / 2 / math.tan(math.radians(self.fov) / 2)
        to_corner = 0.5 - _arrays.number("pixel_center", pixel_center)
        x = width / 2 - self.shift_x * height - to_corner
        y = height / 2 + self.shift_y * height - to_corner
        intrinsics = np.array([[focal_length, 0, x], [0, focal_length, y], [0, 0, 1]])
        return intrinsics, np.linalg.inv(
            _to_world_with(world_up) @ self.matrix @ _FLIP_Y_AND_Z
        ).astype(np.float64)


def _to_world_with(world_up: UpAxis) -> NDArray[np.float64]:
    if world_up not in _TO_WORLD_WITH:
        raise InputError(f'world_up: expected "y" or "z", found {world_up!r}')
    return _TO_WORLD_WITH[world_up]


def _checked_size(size: tuple[int, int]) -> tuple[int, int]:
    sides = _arrays.numbers("size", size)
    if sides.shape != (2,) or (sides % 1).any() or sides.min() < 1:
        raise InputError("size: expected a width and a height, as whole numbers above 0")
    return int(sides[0]), int(sides[1])


def _pinhole(intrinsics: ArrayLike, width: int, height: int) -> tuple[float, float, float]:
    """The focal length and the principal point in K."""
    matrix = _arrays.numbers("intrinsics", intrinsics).astype(float)
    _arrays.require_shape("intrinsics", matrix, (3, 3))
    (fx, skew, x), (below, fy, y), last_row = matrix.tolist()
    if below != 0 or not np.allclose(last_row, [0, 0, 1], rtol=0, atol=1e-6):
        raise InputError(
            "intrinsics: expected [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]; perhaps it is transposed"
        )
    if min(fx, fy) <= 0:
        raise InputError(f"intrinsics: expected focal lengths above 0, found {fx:g} and {fy:g}")
    if abs(skew) / fy * max(abs(y), abs(height - y)) > _NEGLIGIBLE_PIXELS:
        raise InputError(f"intrinsics: a skew of {skew:g} cannot be rendered; it must be 0")
    if abs(fx - fy) / fy * max(abs(x), abs(width - x)) > _NEGLIGIBLE_PIXELS:
        raise InputError(
            f"intrinsics: the pixels must be square, but fx is {fx:g} and fy is {fy:g}; "
            "give both the same value, and resample the picture if the difference matters"
        )
    return fy, x, y


def _rigid_motion(given: ArrayLike | tuple[ArrayLike, ArrayLike]) -> NDArray[np.float64]:
    if isinstance(given, tuple | list) and len(given) == 2:
        rotation, translation = _arrays.numbers("R", given[0]), _arrays.numbers("t", given[1])
        _arrays.require_shape("R", rotation, (3, 3))
        _arrays.require_shape("t", translation, (3,), (3, 1))
        given = np.column_stack([rotation, translation])
    matrix = np.array([*_arrays.affine_rows("world_to_camera", given), [0, 0, 0, 1]])
    turn = matrix[:3, :3]
    if not np.allclose(turn @ turn.T, np.eye(3), rtol=0, atol=1e-3) or np.linalg.det(turn) < 0:
        raise InputError("world_to_camera: expected a rotation, with no scale, shear or mirroring")
    return matrix


def camera_from(native: _native.Camera) -> Camera:
    """One that moves keeps its motion, but its copies do not."""
    camera = Camera(*native.fields())
    if native.moves():
        object.__setattr__(camera, "_moving", native)
    return camera


def native_camera(camera: Camera) -> _native.Camera:
    if not isinstance(camera, Camera):
        raise TypeError(f"expected a lambent.Camera, found {type(camera).__name__}")
    if isinstance(moving := getattr(camera, "_moving", None), _native.Camera):
        return moving
    # `astuple` makes deep copies, which is too slow for a long list of small views.
    return _native.Camera(*(getattr(camera, name) for name in camera.__dataclass_fields__))
