"""What a scene pays for a clearcoat on one small object."""

import json
import statistics
import tempfile
from pathlib import Path

from tables import print_table
from waiting import timed

# A file, the index of a material that covers 1% or 2% of its picture, and the work.
CASES = (
    ("bench/bathroom.glb", 11, "--size=1440x1440 --spp=32 --env=none"),
    ("gltf/OrientationTest/glTF-Binary/OrientationTest.glb", 0, "--spp=256 --transparent"),
)


def report_clearcoat(program: Path, data: Path, runs: int, options: list[str]) -> None:
    rows = [["Msamples/s", "without", "with a clearcoat", "share"]]
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder, "scene.json")
        for file, material, work in CASES:
            speeds = []
            for weight in 0, 1:
                edits = {"materials": [{"index": material, "clearcoat": weight}]}
                base = {"file": str((data / file).resolve())}
                scene.write_text(json.dumps({"version": 1, "base": base, "edits": edits}))
                command = [str(program), "render", str(scene), *work.split(), "--guiding=off"]
                command += options
                results = [timed(command, folder) for _ in range(runs)]
                speeds.append(
                    statistics.median(r["samples"] / r["render_seconds"] for r in results)
                )
            figures = (f"{speed / 1e6:.0f}" for speed in speeds)
            rows.append([Path(file).stem, *figures, f"{speeds[1] / speeds[0]:.0%}"])
    print_table(rows)
