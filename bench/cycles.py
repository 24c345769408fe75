"""Samples a second in clay on the CPU, against Cycles on the same cores."""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from rooms import ROOMS
from tables import median_and_spread, print_table

SHRINK, SAMPLES, MAX_DEPTH = 6, 32, 8


def cycles_seconds(blender: str, scene: Path, size: tuple[int, int], threads: int) -> float:
    """From its first sample to its last, by its own log."""
    script = (
        f"import sys; sys.path.append({str(Path(__file__).resolve().parent)!r}); "
        "from peers.cycles_clay import render; "
        f"render{(str(scene), size, SAMPLES, MAX_DEPTH, threads)!r}"
    )
    options = "--background", "--factory-startup", "--python-exit-code", "1"
    command = [blender, *options, "--python-expr", script]
    # Blender takes the library of the first Python on the path for its own.
    environment = os.environ | {"PATH": os.defpath}
    log = subprocess.run(
        command, env=environment, capture_output=True, text=True, check=True
    ).stdout
    stamps = re.findall(r"\| Time:(\d+):([\d.]+) \|.*\| Sample \d+/", log)
    times = [60 * int(minutes) + float(seconds) for minutes, seconds in stamps]
    return times[-1] - times[0]


def lambent_seconds(program: Path, scene: Path, size: tuple[int, int], threads: int) -> float:
    work = f"--clay --spp {SAMPLES} --max-depth {MAX_DEPTH} --size {size[0]}x{size[1]}"
    with tempfile.TemporaryDirectory() as folder:
        stats = Path(folder, "stats.json")
        command = [str(program), "render", str(scene), *work.split(), "--device", "cpu"]
        command += ["--threads", str(threads), "-o", f"{folder}/a.pfm", "--stats", str(stats)]
        subprocess.run(command, capture_output=True, check=True)
        return float(json.loads(stats.read_text())["render_seconds"])


def report_cycles(program: Path, data: Path, runs: int) -> None:
    if not (blender := shutil.which("blender")):
        print("Skipping Cycles: `scripts/setup compare` installs Blender", file=sys.stderr)
        return
    threads = len(os.sched_getaffinity(0))
    rows = [[f"Msamples/s, {threads} threads", "Lambent", "Cycles", "ratio"]]
    ratios = []
    for room in ROOMS:
        work = room.file(data), room.size(SHRINK), threads
        millions = work[1][0] * work[1][1] * SAMPLES / 1e6
        ours, theirs = [], []
        for _ in range(runs):
            ours.append(millions / lambent_seconds(program, *work))
            theirs.append(millions / cycles_seconds(blender, *work))
        ratios.append(statistics.median(ours) / statistics.median(theirs))
        rows.append([room.name, *map(median_and_spread, (ours, theirs)), f"{ratios[-1]:.2f}x"])
    print_table([*rows, ["geometric mean", "", "", f"{statistics.geometric_mean(ratios):.2f}x"]])
