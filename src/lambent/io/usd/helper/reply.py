"""The answer to one request for a pose."""

from typing import Any

import numpy as np
from link import Json
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]

LISTS = ("images", "materials", "meshes", "instances", "cameras", "lights")


def finite(values: ArrayLike) -> Any:
    """A number or a list that JSON and a float can hold."""
    return np.clip(np.nan_to_num(np.array(values, dtype=np.float64)), -1e30, 1e30).tolist()


class Reply:
    def __init__(self, seconds: float) -> None:
        self._json: Json = {"seconds": finite(seconds)} | {name: [] for name in LISTS}
        self._data = bytearray()
        self.warnings: set[str] = set()

    def add(self, name: str, element: Json) -> int:
        """Appends to one of the lists, and returns the index."""
        self._json[name].append(element)
        return len(self._json[name]) - 1

    def store(self, values: ArrayLike, dtype: DTypeLike = np.float32) -> list[int]:
        """Returns where the values lie in the data."""
        start = len(self._data)
        self._data += np.asarray(values).astype(dtype).tobytes()
        return [start, len(self._data) - start]

    def finish(self) -> tuple[Json, bytearray]:
        return self._json | {"warnings": sorted(self.warnings)}, self._data
