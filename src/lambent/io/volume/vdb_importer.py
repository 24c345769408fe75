"""The importer for OpenVDB. It lists a file's grids, and then sends those that are asked for."""

import importlib
import importlib.util
import itertools
import os
import resource
from typing import Any

from link import Json, Link, ModelError

SIDE = 8
CHUNK = 16  # Blocks on a side of what is copied out of a grid at once.
MOST_BLOCKS = 1 << 25
CHANNELS = {"float": 1, "vec3s": 3}


def read_grids(data: bytes, advice: str) -> list[Any]:
    # OpenVDB 12 renamed its module.
    name = next(filter(importlib.util.find_spec, ("openvdb", "pyopenvdb")), None)
    if name is None or importlib.util.find_spec("numpy") is None:
        raise ModelError(advice)
    os.environ["OPENVDB_DISABLE_DELAYED_LOAD"] = "1"
    with os.fdopen(os.memfd_create("volume"), "wb") as memory:
        memory.write(data)
        memory.flush()
        return list(importlib.import_module(name).readAll(f"/proc/self/fd/{memory.fileno()}")[0])


def blocks_of(grid: Any) -> tuple[Json, bytearray]:
    import numpy as np

    if not grid.transform.isLinear:
        raise ModelError(f'the grid "{grid.name}" is a frustum, and not a box')
    origin = np.array(grid.transform.indexToWorld((0, 0, 0)))
    axes = [np.array(grid.transform.indexToWorld(tuple(each))) - origin for each in np.eye(3)]
    first, last = np.array(grid.evalActiveVoxelBoundingBox() if not grid.empty() else [[0] * 3] * 2)
    if np.prod((last - first) / SIDE) > MOST_BLOCKS:
        raise ModelError(f"the grid's box is past the limit of {MOST_BLOCKS * SIDE**3} voxels")
    is_level_set = "level" in str(grid.gridClass).lower()
    channels = CHANNELS[grid.valueTypeName]
    record = np.dtype([("corner", "<i4", 3), ("samples", "<f4", channels * SIDE**3)])
    data = bytearray()
    chunk = np.empty((CHUNK * SIDE,) * 3 + (3,) * (channels == 3), np.float32)
    starts = (
        range(a // SIDE * SIDE, b + 1, CHUNK * SIDE) for a, b in zip(first, last, strict=True)
    )
    for corner in itertools.product(*starts):
        grid.copyToArray(chunk, ijk=corner)
        values = (
            np.clip(0.5 - chunk / grid.transform.voxelSize()[0], 0, 1) if is_level_set else chunk
        )
        if not values.any():
            continue
        blocks = values.reshape((CHUNK, SIDE) * 3 + (channels,)).transpose(0, 2, 4, 6, 5, 3, 1)
        is_used = blocks.any(axis=(3, 4, 5, 6))
        records = np.empty(is_used.sum(), record)
        records["corner"] = np.argwhere(is_used) * SIDE + corner
        records["samples"] = blocks[is_used].reshape(len(records), -1)
        data += records.tobytes()
    keys = ("x_axis", "y_axis", "z_axis", "origin", "first", "last")
    vectors = zip(keys, (*axes, origin, first, last), strict=True)
    return {key: each.tolist() for key, each in vectors} | {"is_level_set": is_level_set}, data


def serve(link: Link) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    request, data = link.receive()
    grids = read_grids(data, request["advice"])
    importlib.import_module("numpy")
    resource.setrlimit(resource.RLIMIT_NOFILE, (0, 0))
    link.send(
        {
            "grids": [
                {"name": each.name, "channels": CHANNELS.get(each.valueTypeName, 0)}
                for each in grids
            ]
        }
    )
    while True:
        link.send(*blocks_of(grids[link.receive()[0]["grid"]]))


Link().run(serve, "OpenVDB")
