#!/usr/bin/env python3
"""How near `render_views` into device arrays comes to the rate at which the kernel traces."""

import statistics
import sys
import time
from pathlib import Path

import lambent
from tables import print_table

VIEWS, SIDE, SAMPLES = 64, 256, 16
ROUNDS = 9


def seconds_of(file: Path) -> tuple[float, float]:
    """For the call, and for tracing as many samples of the same view in one large picture."""
    renderer = lambent.Renderer(lambent.load(file), transparent=True, spp=SAMPLES)
    large = (8 * SIDE, 8 * SIDE)
    camera = renderer.render(size=large).camera
    tracing = [renderer.render(size=large).statistics["render_seconds"] for _ in range(ROUNDS)]
    views = [lambent.View(camera, seed=seed) for seed in range(VIEWS)]
    calls = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        renderer.render_views(views, size=(SIDE, SIDE), on_device=True)
        calls.append(time.perf_counter() - start)
    return statistics.median(calls), statistics.median(tracing)


if __name__ == "__main__":
    rows = [[f"{VIEWS} views", "call ms", "tracing ms", "share of the kernel's rate"]]
    for name in "Box", "Fox", "GlamVelvetSofa":
        call, tracing = seconds_of(next(Path(sys.argv[1]).rglob(f"{name}.glb")))
        rows.append([name, f"{1000 * call:.1f}", f"{1000 * tracing:.1f}", f"{tracing / call:.0%}"])
    print_table(rows)
