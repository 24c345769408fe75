#!/usr/bin/env python3
"""Makes the meshes, the texture, the sky and the cloud that the example scenes use."""

import argparse
from pathlib import Path

from asset_makers import cloud, formats, glass, knot, planks, sky


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--out",
        type=Path,
        default=Path(__file__).resolve().parent.parent / "assets",
        help="the folder to write to (default: the project's assets/)",
    )
    folder: Path = parser.parse_args().out
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "knot.glb").write_bytes(formats.encode_glb("knot", knot.make_mesh()))
    (folder / "glass.glb").write_bytes(formats.encode_glb("glass", glass.make_glass()))
    (folder / "water.glb").write_bytes(formats.encode_glb("water", glass.make_water()))
    (folder / "planks.png").write_bytes(formats.encode_png(planks.make_picture()))
    (folder / "sky.hdr").write_bytes(formats.encode_hdr(sky.make_picture()))
    grid = formats.encode_vol(cloud.SIZE, cloud.LOW, cloud.HIGH, cloud.make_densities())
    (folder / "cloud.vol").write_bytes(grid)


if __name__ == "__main__":
    main()
