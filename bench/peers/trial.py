"""What one program, set up in one way, does with one interior."""

import statistics
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rooms import Room

from peers.contestants import Contestant

# Errors are measured on a small frame, which can be made to converge, and times on the full one.
ERROR_SHRINK = 4
TIMED_SAMPLES = 16
COUNTS = (4, 16, 64)
# A program's converged picture is the mean of this many with the last count, from all its set-ups.
POOLED_RENDERS = 48
EARLY_RENDERS = 6


@dataclass(frozen=True)
class Conditions:
    data: Path
    device: str
    shrink: int
    runs: int
    all_compiled: threading.Barrier
    device_lock: threading.Lock


@dataclass(frozen=True)
class Trial:
    setup: str
    pictures: dict[int, NDArray[np.float32]]
    """For each count of samples, a stack of independent pictures."""
    compile_seconds: float
    seconds_per_spp: float


def run_trial(program: type[Contestant], setup: str, room: Room, conditions: Conditions) -> Trial:
    """Each runs in a process of its own, so that Mitsuba's many kernels compile side by side."""
    full, small = room.size(conditions.shrink), room.size(conditions.shrink * ERROR_SHRINK)
    share = POOLED_RENDERS // len(program.setups)
    first_seed = program.setups.index(setup) * len(COUNTS) * POOLED_RENDERS
    start = time.monotonic()
    try:
        render = program(room.file(conditions.data), conditions.device, setup).render
        compile_seconds = render(full, TIMED_SAMPLES, 0).compile_seconds
        pictures = {}
        for index, spp in enumerate(COUNTS):
            seed = first_seed + index * POOLED_RENDERS
            renders = range(share if spp == COUNTS[-1] else EARLY_RENDERS)
            pictures[spp] = np.array([render(small, spp, seed + i).color for i in renders])
        elapsed = time.monotonic() - start
        print(f"{room.name}, {program.name}, {setup}: ready in {elapsed:.0f} s", file=sys.stderr)
    finally:
        conditions.all_compiled.wait()
    with conditions.device_lock:
        seconds = [render(full, TIMED_SAMPLES, seed).seconds for seed in range(conditions.runs)]
    return Trial(setup, pictures, compile_seconds, statistics.median(seconds) / TIMED_SAMPLES)
