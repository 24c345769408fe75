"""Pictures a second in a batch, from the start of the program to its end, and its memory."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tables import median_and_spread, print_table

VIEWS = 24
WORK = ("--views", str(VIEWS), "--size", "512x512", "--spp", "64")
KINDS = {
    "PNG": (),
    "PNG with alpha, depth, normal and object_id": (
        "--transparent",
        "--aov=depth,normal,object_id",
    ),
    "EXR with alpha and a shadow": ("--format=exr", "--transparent", "--shadow-catcher"),
}


def resident_megabytes(process: int) -> float:
    for line in Path(f"/proc/{process}/status").read_text().splitlines():
        if line.startswith("VmRSS:"):
            return int(line.split()[1]) * 1024 / 1e6
    return 0


def run_batch(command: list[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
        memory = []
        start = time.monotonic()
        with subprocess.Popen([*command, "--out", f"{folder}/out"], stderr=log) as process:
            while process.poll() is None:
                memory.append(resident_megabytes(process.pid))
                time.sleep(0.02)
        seconds = time.monotonic() - start
        # Some of the samples have no faces, and fail as they should.
        if process.returncode not in (0, 2) or not Path(folder, "out/manifest.jsonl").exists():
            sys.exit(f"the batch failed:\n{Path(folder, 'log').read_text()}")
        lines = Path(folder, "out/manifest.jsonl").read_text().splitlines()
    pictures = VIEWS * sum(json.loads(line)["status"] == "ok" for line in lines)
    half = len(memory) // 2
    return {
        "pictures": pictures,
        "seconds": seconds,
        "pictures/s": pictures / seconds,
        "host MB, first half": max(memory[:half]),
        "second half": max(memory[half:]),
    }


def report_batches(program: Path, models: Path, runs: int, options: list[str]) -> None:
    rows: list[list[str]] = []
    for kind, more in KINDS.items():
        command = [str(program), "batch", str(models), *WORK, *more, *options]
        results = [run_batch(command) for _ in range(runs)]
        rows = rows or [["batch", *results[0]]]
        rows.append([kind, *(median_and_spread([r[key] for r in results]) for key in results[0])])
    print_table(rows)
