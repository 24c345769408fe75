"""What a user waits for besides a large frame: the start, a small frame, a huge mesh."""

import array
import itertools
import json
import math
import subprocess
import tempfile
import time
from pathlib import Path

from tables import median_and_spread, print_table

RINGS, SIDES = 2500, 2000


def timed(command: list[str], folder: str) -> dict[str, float]:
    """The program's statistics, and `wall_seconds` from its start to its end."""
    stats = Path(folder, "stats.json")
    start = time.monotonic()
    outputs = ["-o", f"{folder}/picture.png", "--stats", str(stats)]
    subprocess.run([*command, *outputs], capture_output=True, check=True)
    return {"wall_seconds": time.monotonic() - start, **json.loads(stats.read_text())}


def write_rippled_torus(file: Path) -> None:
    """A binary PLY of ten million triangles."""
    positions = array.array("f")
    for ring, side in itertools.product(range(RINGS), range(SIDES)):
        u, v = math.tau * ring / RINGS, math.tau * side / SIDES
        thickness = 0.4 + 0.03 * math.sin(40 * u) * math.sin(25 * v)
        reach = 1 + thickness * math.cos(v)
        positions.extend((reach * math.cos(u), thickness * math.sin(v), reach * math.sin(u)))
    faces = array.array("i")
    for ring, side in itertools.product(range(RINGS), range(SIDES)):
        here, there, onwards = ring * SIDES, (ring + 1) % RINGS * SIDES, (side + 1) % SIDES
        faces.extend((3, here + side, here + onwards, there + side))
        faces.extend((3, there + side, here + onwards, there + onwards))
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {RINGS * SIDES}"]
    header += [f"property float {axis}" for axis in "xyz"]
    header += [f"element face {2 * RINGS * SIDES}", "property list int int vertex_indices"]
    file.write_bytes("\n".join([*header, "end_header\n"]).encode() + positions + faces)


def report_waiting(program: Path, bathroom: Path, runs: int, options: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        torus = Path(folder, "torus.ply")
        write_rippled_torus(torus)
        cases = {
            "bathroom, 1024x1024, 64 samples": (
                bathroom,
                "--size 1024x1024 --spp 64 --guiding off",
            ),
            "bathroom, 256x256, 1,024 samples": (bathroom, "--size 256x256 --spp 1024"),
            "bathroom, 1440x1440, 32 samples": (bathroom, "--size 1440x1440 --spp 32"),
            "10 million triangles, one sample": (torus, "--size 256x256 --spp 1"),
        }
        stages = ("wall", "load", "build", "render")
        rows = [["case", *(f"{stage} s" for stage in stages), "Msamples/s"]]
        for name, (scene, work) in cases.items():
            command = [str(program), "render", str(scene), *work.split(), *options]
            results = [timed(command, folder) for _ in range(runs)]
            columns = [[result[f"{stage}_seconds"] for result in results] for stage in stages]
            columns.append([r["samples"] / r["render_seconds"] / 1e6 for r in results])
            rows.append([name, *map(median_and_spread, columns)])
    print_table(rows)
