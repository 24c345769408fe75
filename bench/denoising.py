"""The error of a few denoised samples, against that of many plain ones."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from rooms import ROOMS
from tables import print_table

SHRINK = 3
REFERENCE = ("--spp", "4096", "--seed", "1")


def relative_mse(program: Path, picture: str, reference: str) -> float:
    command = [str(program), "diff", picture, reference]
    report = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return float(re.findall(r"relative MSE\s+(\S+)", report)[0])


def report_denoising(program: Path, data: Path, options: list[str]) -> None:
    rows = [["relative MSE", "16 samples", "128 samples", "16, denoised", "denoiser"]]
    with tempfile.TemporaryDirectory() as folder:
        picture, reference, stats = (f"{folder}/{name}" for name in ("a.pfm", "b.pfm", "s.json"))
        for room in ROOMS:
            size = "{}x{}".format(*room.size(SHRINK))
            render = [str(program), "render", str(room.file(data)), "--size", size, *options]
            denoised = [*render, "--spp", "16", "--denoise", "-o", picture, "--stats", stats]
            outcome = subprocess.run(denoised, capture_output=True, text=True, check=False)
            if outcome.returncode != 0:
                print(f"Skipping denoising: {outcome.stderr}", file=sys.stderr)
                return
            subprocess.run([*render, *REFERENCE, "-o", reference], capture_output=True, check=True)
            errors = [relative_mse(program, picture, reference)]
            for spp in ("128", "16"):
                subprocess.run(
                    [*render, "--spp", spp, "-o", picture], capture_output=True, check=True
                )
                errors.insert(0, relative_mse(program, picture, reference))
            device = json.loads(Path(stats).read_text())["denoiser"]
            rows.append([room.name, *(f"{error:.3g}" for error in errors), device])
    print_table(rows)
