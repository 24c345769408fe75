"""How much sooner two ranks of one CPU thread finish than one does, from start to end."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tables import median_and_spread, print_table

MPIRUN = ("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none")


def seconds_on(ranks: int, program: Path, work: list[str]) -> float:
    command = [*MPIRUN, "-n", str(ranks), str(program), *work, "--device", "cpu", "--threads", "1"]
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        outcome = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        seconds = time.monotonic() - start
    # Some of the samples have no faces, and fail as they should.
    if "lambent: rendered:" not in outcome.stderr:
        sys.exit(f"the job failed:\n{outcome.stderr}")
    return seconds


def report_scaling(program: Path, data: Path, runs: int) -> None:
    program, data = program.with_name("lambent-mpi").resolve(), data.resolve()
    if not program.is_file() or not shutil.which("mpirun"):
        print(f"Skipping scaling: it needs {program} and mpirun", file=sys.stderr)
        return
    frame = ["render", f"{data}/bench/staircase2.glb", "--size", "256x256", "--spp", "96"]
    batch = ["batch", f"{data}/gltf", "--out", "out", "--size", "128x128", "--spp", "8"]
    rows = [["seconds", "one rank", "two ranks", "speed-up"]]
    for name, work in (("a frame", frame), ("a batch", batch)):
        pairs = [[seconds_on(ranks, program, work) for ranks in (1, 2)] for _ in range(runs)]
        one, two = ([pair[i] for pair in pairs] for i in (0, 1))
        ratio = statistics.median(one) / statistics.median(two)
        rows.append([name, median_and_spread(one), median_and_spread(two), f"{ratio:.2f}x"])
    print_table(rows)
