"""Pictures a second in a batch, from the start of the program to its end, and its memory."""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tables import median_and_spread, print_table

USUAL = ("--views", "24", "--size", "512x512", "--spp", "64")
# Each with Cycles' pictures a second, if that was measured; docs/performance.md says how.
KINDS = {
    "24 views, 512 px, 64 samples, white sky": ((*USUAL, "--env", "1,1,1"), 45),
    "in the studio": (USUAL, None),
    "with depth, normal and object_id": ((*USUAL, "--aov=depth,normal,object_id"), None),
    "as EXR": ((*USUAL, "--format=exr"), None),
    "150 views, 128 px, 8 samples": (("--views=150", "--size=128x128", "--spp=8"), None),
    "one view, 256 px, 16 samples": (("--views=1", "--size=256x256", "--spp=16"), None),
}
STAGES = (
    *("start", "loading", "building", "uploading", "tracing"),
    *("denoising", "developing", "waiting", "encoding"),
)
HEAVY_COPIES = 4
PASSES = 6


@dataclass(frozen=True)
class Batch:
    stats: dict[str, float]
    seconds: float
    megabytes: list[float]
    """What the program holds of the host's memory after each model that it rendered."""


def resident_megabytes(process: int) -> float:
    """With that of its children, since a worker process holds the models."""
    try:
        found = re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{process}/status").read_text())
        children = [x.read_text() for x in Path(f"/proc/{process}/task").glob("*/children")]
    except OSError:
        return 0
    own = int(found[1]) * 1024 / 1e6 if found else 0
    return own + sum(resident_megabytes(int(child)) for child in " ".join(children).split())


def run_batch(program: Path, models: Path, options: Sequence[str]) -> Batch:
    with tempfile.TemporaryDirectory() as folder:
        stats = Path(folder, "stats.json")
        command = [str(program), "batch", str(models), "--out", f"{folder}/out", "--transparent"]
        command += ["--stats", str(stats), *options]
        log, megabytes = [], []
        start = time.monotonic()
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            for line in process.stderr or ():
                log.append(line)
                if re.match(r"lambent: \d+/\d+: ", line):
                    megabytes.append(resident_megabytes(process.pid))
        seconds = time.monotonic() - start
        # Some of the samples have no faces, and fail as they should.
        if process.returncode not in (0, 2) or not stats.exists():
            sys.exit(f"the batch failed:\n{''.join(log[-5:])}")
        return Batch(json.loads(stats.read_text()), seconds, megabytes)


def print_batches(batches: dict[str, list[Batch]]) -> None:
    """The stages are sums over threads, in seconds."""
    rows = [["batch", "pictures", "seconds", "pictures/s", *STAGES]]
    for kind, runs in batches.items():
        pictures = runs[0].stats["pictures"]
        seconds = [run.seconds for run in runs]
        totals = map(median_and_spread, (seconds, [pictures / each for each in seconds]))
        stages = (statistics.median(run.stats[f"{x}_seconds"] for run in runs) for x in STAGES)
        rows.append([kind, str(pictures), *totals, *(f"{stage:.2f}" for stage in stages)])
    print_table(rows)


def report_batches(program: Path, models: Path, runs: int, options: list[str]) -> None:
    batches = {
        kind: [run_batch(program, models, [*work, *options]) for _ in range(runs)]
        for kind, (work, _) in KINDS.items()
    }
    print_batches(batches)
    for kind, (_, cycles) in KINDS.items():
        if cycles:
            speed = statistics.median(x.stats["pictures"] / x.seconds for x in batches[kind])
            print(f"\n{kind}: {speed / cycles:.1f}x Cycles")


def report_denoised_batches(program: Path, models: Path, runs: int, options: list[str]) -> None:
    trial = [
        str(program),
        "render",
        str(next(models.rglob("Box.glb"))),
        "--size=16x16",
        "--denoise",
    ]
    with tempfile.TemporaryDirectory() as folder:
        outcome = subprocess.run(
            [*trial, "-o", f"{folder}/a.png"], capture_output=True, text=True, check=False
        )
    if outcome.returncode != 0:
        print(f"Skipping denoised batches: {outcome.stderr}", file=sys.stderr)
        return
    cases = {"in the studio, denoised": (models, [*USUAL, "--denoise"])}
    for name in "Fox", "GlamVelvetSofa":
        cases[f"trellis, {name}"] = (next(models.rglob(f"{name}.glb")), ["--recipe=trellis"])
    print_batches(
        {
            kind: [run_batch(program, inputs, [*work, *options]) for _ in range(runs)]
            for kind, (inputs, work) in cases.items()
        }
    )


def report_heavy(program: Path, options: list[str]) -> None:
    """Also how much of the time a kernel runs, by the driver's count, and the host's memory."""
    with tempfile.TemporaryDirectory() as folder:
        maker = Path(__file__).with_name("heavy_models.py")
        subprocess.run([sys.executable, maker, f"{folder}/0"], check=True)
        for copy in range(1, HEAVY_COPIES):
            shutil.copytree(f"{folder}/0", f"{folder}/{copy}", copy_function=os.link)
        query = ["nvidia-smi", "--query-gpu=utilization.gpu", "--format=csv,noheader,nounits"]
        with subprocess.Popen([*query, "--id=0", "--loop-ms=50"], stdout=subprocess.PIPE) as meter:
            try:
                batch = run_batch(program, Path(folder), [*USUAL, *options])
            finally:
                meter.terminate()
            readings = [int(line) for line in meter.stdout or ()]
    print_batches({"heavy models": [batch]})
    busy = [i for i, reading in enumerate(readings) if reading > 20]
    if busy:
        share = statistics.mean(readings[busy[0] : busy[-1] + 1])
        print(f"\nFrom the first model to the last, the GPU is busy {share:.0f}% of the time.")
    print_peaks(batch.megabytes, HEAVY_COPIES)


def print_peaks(megabytes: list[float], passes: int) -> None:
    count = len(megabytes) // passes
    peaks = [f"{max(megabytes[i * count : (i + 1) * count]):.0f}" for i in range(passes)]
    header = ["pass over the models", *(str(number + 1) for number in range(passes))]
    print_table([header, ["most host MB", *peaks]])


def report_memory(program: Path, models: Path, options: list[str]) -> None:
    """Models differ in size, so growth shows only if the same ones come again."""
    with tempfile.TemporaryDirectory() as folder:
        for number in range(PASSES):
            shutil.copytree(models, Path(folder, str(number)))
        work = ["--views=1", "--size=512x512", "--spp=64", *options]
        print_peaks(run_batch(program, Path(folder), work).megabytes, PASSES)
