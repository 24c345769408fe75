"""Checks arrays on their way in, so that a mistake gets a message that names the argument."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._dlpack import AnyArray, to_numpy
from ._errors import InputError

_LARGEST = float(np.finfo(np.float32).max)


def numbers(name: str, values: AnyArray) -> NDArray[Any]:
    try:
        array = to_numpy(values)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except ValueError as error:
        raise InputError(f"{name}: expected an array of numbers; {error}") from None
    if array.dtype.kind not in "iuf":
        raise InputError(f"{name}: expected numbers, found {array.dtype}")
    if not float(np.abs(array).max(initial=0)) <= _LARGEST:
        raise InputError(f"{name}: not all numbers are finite in single precision")
    return array


def require_shape(name: str, array: NDArray[Any], *shapes: tuple[int | str, ...]) -> None:
    """A side that is given as a letter may have any length."""
    for shape in shapes:
        sides = zip(array.shape, shape, strict=False)
        if array.ndim == len(shape) and all(isinstance(b, str) or a == b for a, b in sides):
            return
    wanted = " or ".join(str(shape).replace("'", "") for shape in shapes)
    raise InputError(f"{name}: expected the shape {wanted}, found {array.shape}")


def _with_alpha(array: NDArray[Any], opaque: float) -> NDArray[Any]:
    if array.shape[-1] == 4:
        return array
    return np.concatenate([array, np.full((*array.shape[:-1], 1), opaque, array.dtype)], axis=-1)


def number(name: str, value: AnyArray) -> float:
    array = numbers(name, value)
    if array.ndim != 0:
        raise InputError(f"{name}: expected one number, found the shape {array.shape}")
    return float(array)


def triple(name: str, values: AnyArray) -> tuple[float, float, float]:
    array = numbers(name, values)
    require_shape(name, array, (3,))
    return float(array[0]), float(array[1]), float(array[2])


def color(name: str, values: AnyArray) -> tuple[float, float, float]:
    """One number serves as a grey."""
    array = numbers(name, values)
    return triple(name, array if array.ndim else np.repeat(array, 3))


def rows(name: str, values: AnyArray | None, columns: int) -> NDArray[np.float32] | None:
    if values is None:
        return None
    array = numbers(name, values)
    if array.size == 0:
        return np.empty((0, columns), np.float32)
    require_shape(name, array, ("N", columns))
    return np.ascontiguousarray(array, np.float32)


def triangles(values: AnyArray | None) -> NDArray[np.uint32] | None:
    if values is None:
        return None
    array = numbers("triangles", values)
    if array.size == 0:
        return np.empty((0, 3), np.uint32)
    require_shape("triangles", array, ("N", 3))
    if array.dtype.kind == "f" or not 0 <= array.min() <= array.max() < 2**32:
        raise InputError("triangles: expected whole numbers that count the vertices from 0")
    return np.ascontiguousarray(array, np.uint32)


def _from_srgb(encoded: NDArray[Any]) -> NDArray[Any]:
    curve: NDArray[Any] = ((encoded + 0.055) / 1.055) ** 2.4
    return np.where(encoded <= 0.04045, encoded / 12.92, curve)


def vertex_colors(values: AnyArray | None) -> NDArray[np.float32] | None:
    """Linear RGBA. Bytes are sRGB, as in a PLY file."""
    if values is None:
        return None
    array = numbers("colors", values)
    if array.size == 0:
        return np.empty((0, 4), np.float32)
    require_shape("colors", array, ("N", 3), ("N", 4))
    if array.dtype == np.uint8:
        array = array / 255
        array[:, :3] = _from_srgb(array[:, :3])
    if array.min() < 0 or array.max() > 1:
        raise InputError("colors: expected linear values from 0 to 1, or sRGB of the type uint8")
    return np.ascontiguousarray(_with_alpha(array, 1), np.float32)


def texels(values: AnyArray | None) -> NDArray[np.uint8] | None:
    if values is None:
        return None
    array = numbers("texture", values)
    require_shape("texture", array, ("H", "W", 3), ("H", "W", 4))
    if array.dtype != np.uint8:
        raise InputError(f"texture: expected sRGB of the type uint8, found {array.dtype}")
    return np.ascontiguousarray(_with_alpha(array, 255))


def radiances(values: AnyArray) -> NDArray[np.float32]:
    array = numbers("environment", values)
    require_shape("environment", array, ("H", "W", 3))
    return np.ascontiguousarray(_from_srgb(array / 255) if array.dtype == np.uint8 else array, "f")


def affine_rows(name: str, values: AnyArray | None) -> list[list[float]]:
    """The first three rows of a matrix that multiplies column vectors. None is the identity."""
    matrix = np.eye(4) if values is None else numbers(name, values).astype(float)
    require_shape(name, matrix, (4, 4), (3, 4))
    if len(matrix) == 4 and not np.allclose(matrix[3], [0, 0, 0, 1], rtol=0, atol=1e-6):
        raise InputError(f"{name}: the last row must be 0, 0, 0, 1; perhaps it is transposed")
    return [[float(value) for value in row] for row in matrix[:3]]


def voxels(name: str, values: AnyArray) -> NDArray[np.float32]:
    """By z, y, x and channel."""
    array = numbers(name, values)
    require_shape(name, array, ("Z", "Y", "X"), ("Z", "Y", "X", 1), ("Z", "Y", "X", 3))
    return np.ascontiguousarray(array[..., None] if array.ndim == 3 else array, np.float32)


def color_and_voxels(
    name: str, values: AnyArray
) -> tuple[tuple[float, float, float], NDArray[np.float32] | None]:
    """A colour, or else white and the grid that multiplies it."""
    array = numbers(name, values)
    return (color(name, array), None) if array.ndim < 2 else ((1, 1, 1), voxels(name, array))
