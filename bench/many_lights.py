#!/usr/bin/env python3
"""Compares the light tree with picking by power, by their errors after the same time."""

import argparse
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LIGHT_COUNT = 10_000
HALF_SIDE = 50


def night_field() -> dict[str, Any]:
    """Posts on a plain, under small lamps that face down and so are not seen from above."""
    numbers = random.Random(1)

    def somewhere(height: float) -> list[float]:
        return [
            numbers.uniform(-HALF_SIDE, HALF_SIDE),
            height,
            numbers.uniform(-HALF_SIDE, HALF_SIDE),
        ]

    shapes: list[dict[str, Any]] = [
        {"type": "box", "center": [0, -0.5, 0], "size": [2 * HALF_SIDE, 1, 2 * HALF_SIDE]}
    ]
    shapes += [
        {"type": "box", "center": somewhere(0.4), "size": [0.4, 0.8, 0.4]} for _ in range(1500)
    ]
    for _ in range(LIGHT_COUNT):
        color = [numbers.uniform(0.2, 1) for _ in range(3)]
        shapes.append(
            {
                "type": "quad",
                "corner": somewhere(numbers.uniform(1, 2)),
                "edge_u": [0.05, 0, 0],
                "edge_v": [0, 0, 0.05],
                "material": {"type": "emissive", "emission": color, "strength": 400},
            }
        )
    return {
        "version": 1,
        "camera": {"look_from": [0, 14, 30], "look_at": [0, 0, 10]},
        "shapes": shapes,
        "render": {"size": [640, 360], "max_depth": 4},
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to `lambent render`."
    )
    parser.add_argument("--program", type=Path, default=ROOT / "build/lambent")
    parser.add_argument("--seconds", type=float, default=0.1, help="for each way of picking")
    parser.add_argument("--keep", type=Path, help="a folder for the pictures")
    arguments, options = parser.parse_known_args()

    def run(*words: object) -> str:
        command = [str(word) for word in (arguments.program, *words)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scene = folder / "lights.json"
        scene.write_text(json.dumps(night_field()))

        def render(stem: str, picking: str, seconds: float, seed: int) -> Path:
            picture = folder / f"{stem}.pfm"
            outputs = ["-o", picture, "-o", (arguments.keep or folder) / f"{stem}.png"]
            settings = ["--light-picking", picking, "--time", seconds, "--seed", seed]
            run("render", scene, *settings, *options, *outputs)
            return picture

        reference = render("reference", "tree", 40 * arguments.seconds, seed=1)
        errors = {}
        for picking in ("tree", "power"):
            picture = render(picking, picking, arguments.seconds, seed=2)
            report = run("diff", picture, reference, "--threshold", 1e30)
            errors[picking] = float(re.findall(r"^RMSE +(\S+)", report, re.MULTILINE)[0])
    print(
        f"{LIGHT_COUNT} lamps, RMSE after {arguments.seconds} s: tree {errors['tree']:.4f}, "
        f"power {errors['power']:.4f}, ratio {errors['tree'] / errors['power']:.3f}"
    )


if __name__ == "__main__":
    main()
