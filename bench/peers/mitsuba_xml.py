"""A scene file of Mitsuba's own, with only its film, its sampler and its roulette replaced."""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import mitsuba as mi


class XmlScene:
    def __init__(self, file: Path, sampler: str, roulette_depth: int) -> None:
        mi.file_resolver().prepend(str(file.resolve().parent))
        self._root = ElementTree.parse(file).getroot()
        sensor, integrator = self._root.find("sensor"), self._root.find("integrator")
        if sensor is None or integrator is None:
            raise ValueError(f"{file} must have its sensor and its integrator in itself")
        self._sensor = sensor
        _replace(sensor, "sampler", f'<sampler type="{sampler}"/>')
        roulette = f'<integer name="rr_depth" value="{roulette_depth}"/>'
        _replace(integrator, "integer[@name='rr_depth']", roulette)
        self._scenes: dict[tuple[int, int], Any] = {}

    def prepared(self, size: tuple[int, int], _spp: int) -> tuple[Any, Any]:
        """A scene and its sensor."""
        if size not in self._scenes:
            sides = zip(("width", "height"), size, strict=True)
            values = "".join(f'<integer name="{name}" value="{side}"/>' for name, side in sides)
            film = f'<film type="hdrfilm">{values}<rfilter type="box"/></film>'
            _replace(self._sensor, "film", film)
            self._scenes[size] = mi.load_string(ElementTree.tostring(self._root, "unicode"))
        return self._scenes[size], self._scenes[size].sensors()[0]


def _replace(parent: ElementTree.Element, pattern: str, text: str) -> None:
    for old in parent.findall(pattern):
        parent.remove(old)
    parent.append(ElementTree.fromstring(text))
