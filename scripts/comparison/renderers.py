"""Gets each renderer's pictures of a case. Those of Mitsuba and Cycles are kept between runs."""

import hashlib
import json
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path

from comparison import cases, in_mitsuba
from comparison.agreement import Estimate, estimate
from comparison.pictures import read_pfm, seed_file, write_pfm

PACKAGE = Path(__file__).resolve().parent
WORK = PACKAGE.parents[1] / "build/compare_renderers"


def run(*command: str | Path) -> str:
    outcome = subprocess.run(command, capture_output=True, text=True, check=False)
    if outcome.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{outcome.stdout}{outcome.stderr}")
    return outcome.stdout


@cache
def blender_version() -> str:
    return run("blender", "--version").splitlines()[0]


def read_estimate(folder: Path) -> Estimate:
    return estimate([read_pfm(seed_file(folder, seed)) for seed in cases.SEEDS])


def cached(case: str, version: str, sources: str, render: Callable[[str, Path], None]) -> Estimate:
    """Renders again if the renderer, the scene or the translating `sources` have changed."""
    scene = cases.CASES[case], cases.environment_map()
    code = [file.read_text(encoding="utf-8") for file in sorted(PACKAGE.glob(sources))]
    digest = hashlib.sha256(repr((scene, code)).encode()).hexdigest()
    folder = WORK / version / f"{case} {digest[:12]}"
    if not all(seed_file(folder, seed).exists() for seed in cases.SEEDS):
        folder.mkdir(parents=True, exist_ok=True)
        render(case, folder)
    return read_estimate(folder)


def by_mitsuba(case: str) -> Estimate:
    return cached(case, in_mitsuba.version(), "*mitsuba*.py", in_mitsuba.render)


def run_blender(case: str, folder: Path) -> None:
    script = (
        f"import pathlib, sys; sys.path.append({str(PACKAGE.parent)!r}); "
        "from comparison import in_cycles; "
        f"in_cycles.render({case!r}, pathlib.Path({str(folder)!r}))"
    )
    options = "--background", "--factory-startup", "--python-exit-code", "1"
    run("blender", *options, "--python-expr", script)


def by_cycles(case: str) -> Estimate:
    return cached(case, blender_version(), "*cycles*.py", run_blender)


def by_lambent(case: str, program: Path, device: str) -> Estimate:
    folder = WORK / "Lambent" / case
    folder.mkdir(parents=True, exist_ok=True)
    scene = folder / "scene.json"
    scene.write_text(json.dumps(cases.CASES[case]), encoding="utf-8")
    write_pfm(folder / cases.MAP_FILE, cases.environment_map())
    for seed in cases.SEEDS:
        output = seed_file(folder, seed)
        run(program, "render", scene, "--device", device, "--seed", str(seed), "-o", output)
    return read_estimate(folder)
