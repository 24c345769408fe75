#!/usr/bin/env python3
"""How near `render_views` into device arrays comes to the rate at which the kernel traces."""

import statistics
import sys
import time
from pathlib import Path

from tables import print_table

import lambent

VIEWS, SIDE, SAMPLES = 64, 256, 16
ROUNDS = 9


def seconds_of(file: Path) -> tuple[float, float]:
    """For a call, and for the tracing within it."""
    renderer = lambent.Renderer(
        lambent.load(file), transparent=True, size=(SIDE, SIDE), spp=SAMPLES
    )
    camera = renderer.render().camera
    views = [lambent.View(camera, seed=seed) for seed in range(VIEWS)]
    calls, tracing = [], []
    for _ in range(ROUNDS):
        traced, start = renderer.times["tracing"], time.perf_counter()
        renderer.render_views(views, on_device=True)
        calls.append(time.perf_counter() - start)
        tracing.append(renderer.times["tracing"] - traced)
    return statistics.median(calls), statistics.median(tracing)


if __name__ == "__main__":
    rows = [[f"{VIEWS} views", "call ms", "tracing ms", "share of the kernel's rate"]]
    for name in "Box", "Fox", "GlamVelvetSofa":
        call, tracing = seconds_of(next(Path(sys.argv[1]).rglob(f"{name}.glb")))
        rows.append([name, f"{1000 * call:.1f}", f"{1000 * tracing:.1f}", f"{tracing / call:.0%}"])
    print_table(rows)
