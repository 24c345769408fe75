"""All the pictures side by side, for a person to look at."""

from collections.abc import Sequence
from pathlib import Path

from asset_makers.formats import encode_png
from asset_makers.vector import Vector

from comparison.pictures import Picture


def write_contact_sheet(path: Path, columns: Sequence[Sequence[Picture]]) -> None:
    rows = []
    for neighbours in zip(*columns, strict=True):
        for y in range(neighbours[0].height):
            values = [value for picture in neighbours for value in picture.row(y)]
            rows.append([Vector(*values[i : i + 3]) for i in range(0, len(values), 3)])
    path.write_bytes(encode_png(rows))
