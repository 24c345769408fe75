#!/usr/bin/env python3
"""Lambent's benchmark: renders each case several times, and prints medians and spreads."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from batches import report_batches, report_denoised_batches, report_heavy, report_memory
from builders import report_builders
from clearcoat import report_clearcoat
from cycles import report_cycles
from denoising import report_denoising
from rooms import DATA, ROOMS, ROOT, Room
from scaling import report_scaling
from tables import median_and_spread, print_table
from waiting import report_waiting

CLAY = ("--clay", "--max-depth", "8", "--spp", "32")
# These measure the speed of rays. equal_error.py measures guiding.
FULL = ("--max-depth", "64", "--spp", "32", "--guiding", "off")

Run = dict[str, float]


@dataclass(frozen=True)
class Case:
    name: str
    scene: Path
    options: tuple[str, ...] = ()
    # Millions a second on an H100; docs/performance.md says what made them.
    optix_rays: float | None = None
    tutorial_samples: float | None = None


def all_cases(data: Path) -> list[Case]:
    def sized(room: Room) -> tuple[str, str]:
        return "--size", f"{room.width}x{room.height}"

    cases = [
        Case(f"{room.name} clay", room.file(data), (*CLAY, *sized(room)), room.optix_rays)
        for room in ROOMS
        if room.optix_rays
    ]
    cases += [Case(room.name, room.file(data), (*FULL, *sized(room))) for room in ROOMS]
    return [*cases, Case("weekend", ROOT / "scenes/weekend.json", tutorial_samples=20.5)]


def render(program: Path, case: Case, options: list[str]) -> tuple[str, Run]:
    """Runs the program once. Returns the device's name and the figures."""
    with tempfile.TemporaryDirectory() as folder:
        stats_file, log_file = Path(folder, "stats.json"), Path(folder, "log")
        outputs = ["-o", f"{folder}/picture.pfm", "--stats", str(stats_file)]
        command = [str(program), "render", str(case.scene), *case.options, *options, *outputs]
        with log_file.open("w") as log, subprocess.Popen(command, stderr=log) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"{case.name} failed:\n{log_file.read_text()}")
        stats = json.loads(stats_file.read_text())
    return stats["device"], {
        "load s": stats["load_seconds"],
        "build s": stats["build_seconds"],
        "render s": stats["render_seconds"],
        "Mrays/s": stats["rays"] / stats["render_seconds"] / 1e6,
        "Msamples/s": stats["samples"] / stats["render_seconds"] / 1e6,
        "device MB": stats["device_bytes"] / 1e6,
        "host MB": usage.ru_maxrss * 1024 / 1e6,
        "non-finite": stats["nonfinite_samples"],
    }


def report(results: dict[Case, list[Run]]) -> None:
    columns = list(next(iter(results.values()))[0])
    rows = [["scene", *columns, "against baseline"]]
    optix_ratios = []
    for case, runs in results.items():
        values = {column: [run[column] for run in runs] for column in columns}
        ratio = ""
        if case.optix_rays:
            optix_ratios.append(statistics.median(values["Mrays/s"]) / case.optix_rays)
            ratio = f"{optix_ratios[-1]:.2f}x OptiX"
        elif case.tutorial_samples:
            speed = statistics.median(values["Msamples/s"])
            ratio = f"{speed / case.tutorial_samples:.3g}x tutorial"
        rows.append([case.name, *(median_and_spread(values[c]) for c in columns), ratio])
    print_table(rows)
    own = [
        statistics.median(run["Msamples/s"] for run in runs)
        for case, runs in results.items()
        if case.name in (room.name for room in ROOMS if room.optix_rays)
    ]
    if own:
        print(f"\nOwn materials: geometric mean {statistics.geometric_mean(own):.0f} Msamples/s")
    if optix_ratios:
        mean = statistics.geometric_mean(optix_ratios)
        print(f"\nAgainst OptiX: geometric mean {mean:.2f}x, least {min(optix_ratios):.2f}x")


def report_latency(program: Path, scene: Path, options: list[str]) -> None:
    """How soon the viewer's renderer answers a change."""
    timer = program.with_name("lambent-latency")
    for needed in (timer, scene):
        if not needed.is_file():
            print(f"Skipping latency: there is no {needed}", file=sys.stderr)
            return
    settings = ("--size", "1920x1080", "--spp", "1", "--max-depth", "4")
    subprocess.run([timer, scene, *settings, *options], check=True)


def report_tensors(program: Path, data: Path) -> None:
    """It needs the Python package, so it has a process of its own."""
    search = [str(program.with_name("python")), os.environ.get("PYTHONPATH", "")]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, search))}
    command = [sys.executable, str(ROOT / "bench/tensors.py"), str(data / "gltf")]
    if subprocess.run(command, env=environment, check=False).returncode != 0:
        print("Skipping tensors", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options, such as --device cpu, go to `lambent render`."
    )
    parser.add_argument("--program", type=Path, default=ROOT / "build/lambent")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder that holds bench/")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", default="", help="the cases and sections whose names match this")
    arguments, options = parser.parse_known_args()
    if not arguments.program.is_file():
        parser.error(f"{arguments.program} is missing; scripts/run builds it")

    results: dict[Case, list[Run]] = {}
    device = ""
    for case in all_cases(arguments.data):
        if not re.search(arguments.only, case.name):
            continue
        if not case.scene.is_file():
            print(f"Skipping {case.name}: there is no {case.scene}", file=sys.stderr)
            continue
        for _ in range(arguments.runs):
            device, run = render(arguments.program, case, options)
            results.setdefault(case, []).append(run)
    if results:
        print(f"{device}; median and half range of {arguments.runs} runs\n")
        report(results)

    program, data, runs = arguments.program, arguments.data, arguments.runs
    has_rooms = all(room.file(data).is_file() for room in ROOMS)
    sections: dict[str, Callable[[], None]] = {
        "latency": lambda: report_latency(program, ROOMS[0].file(data), options),
        "waiting": lambda: report_waiting(program, ROOMS[0].file(data), runs, options),
        "denoising": lambda: report_denoising(program, data, options),
        "batches": lambda: report_batches(program, data / "gltf", runs, options),
        "denoised": lambda: report_denoised_batches(program, data / "gltf", runs, options),
        "heavy": lambda: report_heavy(program, options),
        "builders": lambda: report_builders(program, data, runs, options),
        "clearcoat": lambda: report_clearcoat(program, data, runs, options),
        "tensors": lambda: report_tensors(program, data),
        "memory": lambda: report_memory(program, data / "gltf", options),
        "scaling": lambda: report_scaling(program, data, runs),
        "cycles": lambda: report_cycles(program, data, runs),
    }
    chosen = [
        section
        for name, section in sections.items()
        if re.search(arguments.only, name) and has_rooms
    ]
    if not results and not chosen:
        parser.error("there is nothing to run")
    for section in chosen:
        print(flush=True)
        section()


if __name__ == "__main__":
    main()
