"""How long the host and the GPU take to build a BVH, and how fast each one's is traced."""

import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from rooms import ROOMS
from tables import median_and_spread, print_table
from waiting import write_rippled_torus


def render_frame(command: list[str], folder: str) -> dict[str, float]:
    """A frame of an animation is built once the GPU is open, so the driver's start is left out."""
    outputs = ["--frames=0", "-o", f"{folder}/#.pfm", "--stats", f"{folder}/#.json"]
    subprocess.run([*command, *outputs], capture_output=True, check=True)
    stats: dict[str, float] = json.loads(Path(folder, "0.json").read_text())
    return stats


def report_builders(program: Path, data: Path, runs: int, options: list[str]) -> None:
    rows = [["scene", "builder", "BVH ms", "all baking ms", "Msamples/s", "of the host's"]]
    with tempfile.TemporaryDirectory() as folder:
        torus = Path(folder, "torus.ply")
        write_rippled_torus(torus)
        cases = {
            room.name: [str(room.file(data)), "--size={}x{}".format(*room.size()), "--env=none"]
            for room in ROOMS
            if room.optix_rays
        }
        cases["10 million triangles"] = [str(torus)]
        for name, scene in cases.items():
            best = 0.0
            for effort in "thorough", "quick":
                command = [str(program), "render", *scene, "--spp=32", "--guiding=off"]
                command.append(f"--build-effort={effort}")
                results = [render_frame([*command, *options], folder) for _ in range(runs)]
                times = ([1000 * r[f"{x}_seconds"] for r in results] for x in ("bvh", "build"))
                speeds = [r["samples"] / r["render_seconds"] / 1e6 for r in results]
                best = best or statistics.median(speeds)
                figures = map(median_and_spread, (*times, speeds))
                share = f"{statistics.median(speeds) / best:.0%}"
                rows.append([name, str(results[0]["builder"]), *figures, share])
    print_table(rows)
