#!/usr/bin/env python3
"""How much sooner guiding reaches an error, with its training counted. It needs NumPy."""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rooms import DATA, ROOMS, ROOT
from tables import print_table

Picture = NDArray[np.float32]


@dataclass(frozen=True)
class Render:
    picture: Picture
    stats: dict[str, float]

    def seconds(self) -> float:
        return self.stats["render_seconds"] + self.stats.get("training_seconds", 0)


def render(command: Sequence[object], seconds: float, seed: int) -> Render:
    with tempfile.TemporaryDirectory() as folder:
        picture, stats = Path(folder, "picture.pfm"), Path(folder, "stats.json")
        words = [*command, "--time", seconds, "--seed", seed, "-o", picture, "--stats", stats]
        subprocess.run([str(word) for word in words], check=True, stderr=subprocess.DEVNULL)
        pixels = picture.read_bytes().split(b"\n", 3)[3]
        return Render(np.frombuffer(pixels, "<f4"), json.loads(stats.read_text()))


def relative_mse(renders: list[Render], reference: Picture) -> float:
    """From the differences between seeds, so the reference's own noise is not in it."""
    variance = np.var([each.picture for each in renders], axis=0, ddof=1)
    return float(np.mean(variance / (reference**2 + 0.01), dtype=float))


def scenes(data: Path, shrink: int) -> dict[str, list[object]]:
    def sized(width: int, height: int) -> list[str]:
        return ["--size", f"{width // shrink}x{height // shrink}"]

    found: dict[str, list[object]] = {
        room.name: [room.file(data), "--env", "none", *sized(room.width, room.height)]
        for room in ROOMS
        if room.file(data).is_file()
    }
    for file in sorted((ROOT / "scenes").glob("*.json")):
        found[file.stem] = [file, *sized(1280, 800)]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to `lambent render`, but not to the baseline."
    )
    parser.add_argument("--program", type=Path, default=ROOT / "build/lambent")
    parser.add_argument("--baseline", type=Path, help="another release, in place of --guiding off")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder that holds bench/")
    parser.add_argument("--only", default="", help="the scenes whose names match this")
    parser.add_argument("--seconds", type=float, default=1, help="for each render")
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--shrink", type=int, default=1, help="divides each side of the frames")
    arguments, options = parser.parse_known_args()

    rows = [
        ["scene", "baseline's error", "error", "Msamples/s", "training s", "brightness", "gain"]
    ]
    gains = {}
    for name, scene in scenes(arguments.data, arguments.shrink).items():
        if not re.search(arguments.only, name):
            continue
        common = ["render", *scene, "--filter", "box", "--spp", 2**31]
        ours = [arguments.program, *common, *options]
        unguided = [arguments.program, *common, "--guiding", "off"]
        theirs = [arguments.baseline, *common] if arguments.baseline else unguided
        reference = render(ours, arguments.seconds, arguments.seeds).picture
        before, after = (
            [render(command, arguments.seconds, seed) for seed in range(arguments.seeds)]
            for command in (theirs, ours)
        )
        errors = [relative_mse(renders, reference) for renders in (before, after)]
        times = [statistics.mean(map(Render.seconds, renders)) for renders in (before, after)]
        light = [np.mean([r.picture for r in renders], dtype=float) for renders in (before, after)]
        gains[name] = errors[0] * times[0] / (errors[1] * times[1])
        stats = after[0].stats
        speed = stats["samples"] / stats["render_seconds"] / 1e6
        figures = (*errors, speed, stats["training_seconds"], light[1] / light[0], gains[name])
        rows.append([name, *(f"{figure:.4g}" for figure in figures)])
    print_table(rows)
    if of_rooms := [gains[room.name] for room in ROOMS if room.optix_rays and room.name in gains]:
        print(f"\nRooms: geometric mean {statistics.geometric_mean(of_rooms):.2f}x")


if __name__ == "__main__":
    main()
